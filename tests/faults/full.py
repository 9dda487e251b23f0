"""Updates and reports on a volume that is really full."""

import shutil
import subprocess
from collections import Counter

from tests.support.feed import publish
from tests.support.homes import column, configure, job_for
from tests.support.leagues import invented
from tests.support.processes import COMMAND
from updater.actions.report import publish_report
from updater.actions.update import update
from updater.actions.verify import verify
from updater.home import Home

LARGEST_VOLUME = 100e6


def fill_during_updates(feed, volume):
    """Returns how the commands ended. Each day leaves them a little more room than the last."""
    assert shutil.disk_usage(volume).total < LARGEST_VOLUME, "name a small volume of its own"
    home, ballast, matches, endings = (
        Home(volume / "home"),
        volume / "ballast",
        invented(),
        Counter(),
    )
    configure(home)
    first, *days = sorted({match.day for match in matches})
    publish(feed, matches, first)
    update(job_for(home))
    for number, day in enumerate(days):
        publish(feed, matches, day)
        ballast.write_bytes(bytes(max(shutil.disk_usage(volume).free - 6000 * number**2, 0)))
        for name in ("update", "report"):
            done = subprocess.run(
                [*COMMAND, name, "--home", home.path], capture_output=True, text=True
            )
            assert "Traceback" not in done.stderr, done.stderr
            assert done.returncode == 0 or "No space left" in done.stderr, done.stderr
            endings[name, "said that the disk is full" if done.returncode else "succeeded"] += 1
        ballast.unlink()
        assert not update(job_for(home))[0].problems
        assert not publish_report(job_for(home)).failures
        assert verify(job_for(home)) == []
        assert column(home, "SELECT played FROM seasons") == [sum(m.day <= day for m in matches)]
    shutil.rmtree(home.path)
    return endings
