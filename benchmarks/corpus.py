"""Builds a home from a folder of real files, laid out as the providers serve them.

python -m benchmarks.corpus DATA HOME
"""

import sys
from pathlib import Path

from updater.actions.files import import_files
from updater.actions.rebuild import rebuild
from updater.home import Home
from updater.home.settings import Settings
from updater.league import catalogue
from updater.sources.source import Hints
from updater.steps.job import Job

BIG_FIVE = ("premier-league", "la-liga", "serie-a", "bundesliga", "ligue-1")
FIRST, LAST = "1011", "2223"


def files_of(data: Path, slug: str) -> list[Path]:
    code = catalogue.entry(slug)["codes"].get("football-data-uk", "").partition(":")[0]
    seasons = [
        p
        for p in data.glob(f"football-data/mmz4281/*/{code}.csv")
        if FIRST <= p.parent.name <= LAST
    ]
    xg = [data / "understat/xg.csv"] * (slug in BIG_FIVE)
    return [*sorted(seasons), *data.glob(f"football-data/new/{code}.csv"), *xg]


def build(data: Path, home: Home) -> None:
    job = Job(home, Settings(simulations=512))
    for slug in catalogue.slugs():
        if files := files_of(data, slug):
            outcome = import_files(job, slug, files, Hints())
            print(slug, outcome.summary, *outcome.problems)
    rebuild(job)  # each division takes in what its neighbours know of entering teams


if __name__ == "__main__":
    build(Path(sys.argv[1]), Home.find(sys.argv[2]))
