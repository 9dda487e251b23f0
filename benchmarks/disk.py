"""How much a home grows while it follows a real season, with a forecast after every kick-off time.

python -m benchmarks.disk DATA FOLDER [LEAGUE...]
"""

import json
import os
import shutil
import sys
from datetime import UTC, datetime, timedelta
from itertools import groupby
from pathlib import Path

from tests.support import Feed, column, job_for, loopback_settings
from updater.actions.explain import explain
from updater.actions.update import update
from updater.cli.work import keep_compiled_code
from updater.home import Home
from updater.league import catalogue

PAST, SEASON = "2022-23", "2023-24"


def kickoff(match):
    return datetime.fromisoformat(f"{match['date']}T{match.get('time', '15:00')}").replace(
        tzinfo=UTC
    )


def megabytes(home):
    return (home.store.stat().st_size + home.history.stat().st_size) / 1e6


def follow(feed, home, data, league):
    name = f"{catalogue.entry(league)['codes']['openfootball']}.json"
    feed.documents = {f"{PAST}/{name}": (data / "openfootball" / PAST / name).read_bytes()}
    final = json.loads((data / "openfootball" / SEASON / name).read_bytes())
    kickoffs = sorted({kickoff(match) for match in final["matches"]})
    update(job_for(home, kickoffs[0] - timedelta(60)), [league])
    before = peak = megabytes(home)
    for _, times in groupby([kickoffs[0] - timedelta(30), *kickoffs], key=datetime.date):
        for time in times:
            matches = [m if kickoff(m) <= time else m | {"score": {}} for m in final["matches"]]
            feed.documents[f"{SEASON}/{name}"] = json.dumps(final | {"matches": matches}).encode()
            job = job_for(home, time + timedelta(hours=2))
            assert not update(job, [league])[0].problems
            peak = max(peak, megabytes(home))
        explain(job)  # as the nightly report does
    (forecasts,) = column(home, "SELECT count(*) FROM forecasts WHERE season = ?", SEASON)
    print(
        f"| {league} | {forecasts} | {megabytes(home) - before:.1f} | {peak - before:.1f} |",
        flush=True,
    )


if __name__ == "__main__":
    keep_compiled_code()
    print("| League | Forecasts | Growth, MB | At its highest |\n|---|---|---|---|")
    with Feed() as server:
        os.environ.update(loopback_settings(server))
        for slug in sys.argv[3:] or ["premier-league", "la-liga", "championship"]:
            folder = Path(sys.argv[2]).absolute() / slug
            shutil.rmtree(folder, ignore_errors=True)
            follow(server, Home(folder), Path(sys.argv[1]), slug)
