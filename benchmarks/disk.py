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

from benchmarks.tables import table
from tests.support.feed import Feed, as_it_stood, loopback_settings
from tests.support.homes import column, job_for
from updater.actions.explain import explain
from updater.actions.update import update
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
    shutil.rmtree(home.path, ignore_errors=True)
    name = f"{catalogue.entry(league)['codes']['openfootball']}.json"
    feed.documents = {f"{PAST}/{name}": (data / "openfootball" / PAST / name).read_bytes()}
    final = (data / "openfootball" / SEASON / name).read_bytes()
    kickoffs = sorted({kickoff(match) for match in json.loads(final)["matches"]})
    update(job_for(home, kickoffs[0] - timedelta(60)), [league])
    before = peak = megabytes(home)
    for _, times in groupby([kickoffs[0] - timedelta(30), *kickoffs], key=datetime.date):
        for time in times:
            feed.documents[f"{SEASON}/{name}"] = as_it_stood(
                final, lambda m, now=time: kickoff(m) <= now
            )
            job = job_for(home, time + timedelta(hours=2))
            assert not update(job, [league])[0].problems
            peak = max(peak, megabytes(home))
        explain(job)  # as the nightly report does
    (forecasts,) = column(home, "SELECT count(*) FROM forecasts WHERE season = ?", SEASON)
    return league, forecasts, f"{megabytes(home) - before:.1f}", f"{peak - before:.1f}"


if __name__ == "__main__":
    data, folder = Path(sys.argv[1]), Path(sys.argv[2]).absolute()
    slugs = sys.argv[3:] or ["premier-league", "la-liga", "championship"]
    with Feed() as server:
        os.environ.update(loopback_settings(server))
        rows = (follow(server, Home(folder / slug), data, slug) for slug in slugs)
        table("Growth in MB", ["League", "Forecasts", "At the end", "At the highest"], rows)
