"""The full runs.

python -m tests.faults kills [COUNT]
python -m tests.faults soak DATA
python -m tests.faults full VOLUME
"""

import logging
import os
import sys
import tempfile
from datetime import date
from pathlib import Path

from tests.faults.full import fill_during_updates
from tests.faults.kills import kill_during_updates
from tests.faults.soak import soak
from tests.support.feed import Feed, loopback_settings
from tests.support.homes import configure, job_for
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


def real_seasons(feed, home, data):
    seasons = ("2021-22", "2022-23", "2023-24")
    paths = [f"{season}/{code}.json" for season in seasons for code in CODES.values()]
    documents = {path: (data / "openfootball" / path).read_bytes() for path in paths}
    configure(home, "[service]\nport = 0\nkeep_reports = 30\n[sources.openligadb]\nenabled = false")
    found = soak(feed, home, list(CODES), documents, date(2021, 8, 1), date(2024, 6, 5))
    assert verify(job_for(home)) == []
    return found


if __name__ == "__main__":
    prepare_for_heavy_work()
    logging.getLogger("apscheduler").setLevel(logging.ERROR)
    with Feed() as feed, tempfile.TemporaryDirectory() as folder:
        os.environ.update(
            loopback_settings(feed),
            SEASONCAST_SIMULATIONS="1024",
            SEASONCAST_TIMEZONE="Europe/London",
        )
        match sys.argv[1:]:
            case ["kills", *count]:
                print(kill_during_updates(feed, Path(folder), int(count[0]) if count else 200))
            case ["soak", data]:
                print(real_seasons(feed, Home(Path(folder)), Path(data)))
            case ["full", volume]:
                print(fill_during_updates(feed, Path(volume)))
            case _:
                sys.exit(__doc__)
