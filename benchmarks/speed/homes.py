"""Leagues on a loopback feed, and homes to time the product in."""

from pathlib import Path

import numpy as np

from benchmarks.corpus import files_of
from tests.support.feed import as_it_stood
from tests.support.homes import job_for
from tests.support.leagues import PLAIN_LEAGUE
from updater.actions.files import import_files
from updater.actions.update import update
from updater.demo.invented import CLUBS, as_openfootball, invent_season, invent_truth
from updater.league import catalogue
from updater.sources.source import Hints

YEAR, FIRST_ROUNDS = 2024, 10
CROWD, CROWD_SEASONS, CROWD_SIZES = 50, 20, (10, 14, 16, 18, 20, 22, 24)
season_name = PLAIN_LEAGUE.season_name


class FedLeague:
    """A league whose last season is revealed round by round."""

    def __init__(self, feed, slug, documents, config):
        self.feed, self.slug, self.documents, self.config = feed, slug, documents, config
        self.rewind()

    def rewind(self):
        self.feed.documents |= self.documents
        self.rounds = FIRST_ROUNDS - 1
        self.next_round()

    def next_round(self):
        self.rounds += 1
        path, played = max(self.documents), {f"Matchday {n + 1}" for n in range(self.rounds)}
        self.feed.documents[path] = as_it_stood(
            self.documents[path], lambda m: m["round"] in played
        )


def real(feed, data: Path, slug):
    """Five past seasons, as a first load has."""
    name = f"{catalogue.entry(slug)['codes']['openfootball']}.json"
    paths = [f"{season_name(year)}/{name}" for year in range(YEAR - 5, YEAR + 1)]
    return FedLeague(feed, slug, {p: (data / "openfootball" / p).read_bytes() for p in paths}, "")


def invented(feed, slug, teams, seasons):
    rng = np.random.default_rng(list(slug.encode()))
    truth = invent_truth(CLUBS[:teams], rng)
    documents = {
        f"{season_name(year)}/{slug}.json": as_openfootball(invent_season(truth, year, rng))
        for year in range(YEAR + 1 - seasons, YEAR + 1)
    }
    rules = f"rules = {{ teams = {teams}, relegated = 2 }}"
    return FedLeague(
        feed, slug, documents, f'[leagues.{slug}]\ncodes.openfootball = "{slug}"\n{rules}\n'
    )


def follow(home, *leagues):
    home.path.mkdir(parents=True, exist_ok=True)
    past = max(len(league.documents) for league in leagues) - 1
    home.config.write_text(f"past_seasons = {past}\n" + "".join(each.config for each in leagues))


def fifty_leagues(home, feed, data: Path, *timed):
    """Fifty leagues: those to be timed, the real ones that the data has, and invented ones.

    The home is built if it is not there. Returns the leagues that the feed serves.
    """
    taken = {league.slug for league in timed}
    filed = [slug for slug in catalogue.slugs() if slug not in taken and files_of(data, slug)]
    others = [
        invented(feed, f"invented-{n}", CROWD_SIZES[n % len(CROWD_SIZES)], CROWD_SEASONS)
        for n in range(CROWD - len(timed) - len(filed))
    ]
    if not home.has_log:
        follow(home, *timed, *others)
        for slug in filed:
            import_files(job_for(home), slug, files_of(data, slug), Hints())
        assert not any(
            done.problems
            for done in update(job_for(home), [each.slug for each in (*others, *timed)])
        )
        with home.config.open("a") as config:
            config.writelines(f"[leagues.{slug}]\nfollow = false\n" for slug in filed)
    return [*others, *timed]
