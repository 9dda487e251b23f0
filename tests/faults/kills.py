"""`kill -9` at random moments during updates."""

import random
import shutil
import subprocess
import time
from collections import Counter

from tests.support.feed import publish
from tests.support.homes import assert_same_strengths, column, configure, job_for, query
from tests.support.leagues import TINY, invented
from tests.support.processes import COMMAND
from updater.actions.update import update
from updater.actions.verify import verify
from updater.home import Home

LOG = "SELECT seq, type, source, payload FROM events ORDER BY seq"


def kill_during_updates(feed, folder, kills, seed=0):
    """Returns where the kills fell. Each season starts from nothing, so first loads are hit too."""
    rng, fell, durations = random.Random(seed), Counter(), []
    while sum(fell.values()) < kills:
        shutil.rmtree(folder, ignore_errors=True)
        disturbed, calm = Home(folder / "disturbed"), Home(folder / "calm")
        matches = invented(seed=rng.randrange(1000))
        for home in (disturbed, calm):
            configure(home)
        for day in sorted({match.day for match in matches})[1::2]:
            publish(feed, matches, day)
            before = query(calm, LOG) if calm.has_log else []
            if len(durations) < 2:  # of a first load, and of a later update
                started = time.monotonic()
                subprocess.run(
                    [*COMMAND, "update", "--home", calm.path], check=True, capture_output=True
                )
                durations.append(time.monotonic() - started)
            update(job_for(calm))
            usual = durations[bool(before)]
            if where := _kill_once(disturbed, rng, usual, [before, query(calm, LOG)]):
                fell[where] += 1
            assert not update(job_for(disturbed), [TINY])[0].problems
            assert verify(job_for(disturbed)) == []
            for view in (
                LOG,
                "FROM standings ORDER BY ALL",
                "SELECT * EXCLUDE (created_at) FROM season_odds ORDER BY ALL",
            ):
                assert query(disturbed, view) == query(calm, view)
            assert_same_strengths(disturbed, calm)
            if sum(fell.values()) == kills:
                break
    return fell


def _kill_once(home, rng, usual, whole_logs):
    with subprocess.Popen(
        [*COMMAND, "update", "--home", home.path], stderr=subprocess.DEVNULL
    ) as running:
        # Half the kills aim at the last moments, when it commits, checkpoints and publishes.
        time.sleep(usual * rng.uniform(rng.choice([0.15, 0.8]), 1))
        running.kill()
    if running.returncode == 0:
        return None
    if not home.has_log:
        return "before any write"
    if home.history.exists():
        assert query(home, LOG) in whole_logs  # the copy that readers see is never torn
    assert verify(job_for(home)) == []
    log = query(home, LOG)
    assert log in whole_logs
    if log == whole_logs[0]:
        return "before the events were committed"
    caught_up = column(home, "SELECT max(event_seq) FROM leagues") == [log[-1]["seq"]]
    return "after the forecast was committed" if caught_up else "between the two commits"
