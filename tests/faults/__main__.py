"""The full runs.

python -m tests.faults kills [COUNT]
python -m tests.faults soak DATA
"""

import logging
import os
import sys
import tempfile
from datetime import date
from pathlib import Path

from tests.faults.kills import kill_during_updates
from tests.faults.soak import soak
from tests.support import Feed, configure, job_for, loopback_settings
from updater.actions.verify import verify
from updater.home import Home
from updater.process import prepare_for_heavy_work

CODES = {
    "premier-league": "en.1",
    "la-liga": "es.1",
    "serie-a": "it.1",
    "bundesliga": "de.1",
    "ligue-1": "fr.1",
}

if __name__ == "__main__":
    prepare_for_heavy_work()
    logging.getLogger("apscheduler").setLevel(logging.ERROR)
    with Feed() as feed, tempfile.TemporaryDirectory() as folder:
        os.environ.update(
            loopback_settings(feed),
            SEASONCAST_SIMULATIONS="1024",
            SEASONCAST_TIMEZONE="Europe/London",
        )
        if sys.argv[1] == "kills":
            print(
                dict(
                    kill_during_updates(
                        feed, Path(folder), int(sys.argv[2]) if sys.argv[2:] else 200
                    )
                )
            )
        else:
            root, home = Path(sys.argv[2]) / "openfootball", Home(Path(folder))
            paths = [
                f"{season}/{code}.json"
                for season in ("2021-22", "2022-23", "2023-24")
                for code in CODES.values()
            ]
            configure(
                home,
                "[service]\nport = 0\nkeep_reports = 30\n[sources.openligadb]\nenabled = false",
            )
            documents = {path: (root / path).read_bytes() for path in paths}
            print(
                soak(feed, home, list(CODES), documents, date(2021, 8, 1), date(2024, 6, 5)),
                flush=True,
            )
            print("verify:", verify(job_for(home)))
