"""Made-up leagues and seasons, and where the real ones are."""

from datetime import date

import numpy as np

from updater.demo.invented import CLUBS, invent_season, invent_truth
from updater.league import catalogue
from updater.league.definition import League
from updater.league.matches import Match, Season
from updater.league.rules import Rules

TINY = "tiny"


TINY_CONFIG = """
[leagues.tiny]
name = "Tiny League"
codes = { openfootball = "tiny" }
rules = { teams = 6, relegated = 1 }
"""


PLAIN_LEAGUE = League(slug="plain", name="Plain League", rules=Rules(teams=6))


def invented(year=2023, clubs=CLUBS[:6], seed=0, **options):
    rng = np.random.default_rng([seed, year])
    return invent_season(invent_truth(clubs, rng), year, rng, **options)


def as_csv(matches):
    rows = [f"{m.day},{m.home},{m.away},{m.score[0]},{m.score[1]}" for m in matches]
    return "\n".join(["Date,Home,Away,Home Goals,Away Goals", *rows, ""])


def as_season(matches, rules=None, known_by=date.max):
    teams = tuple(sorted({team for match in matches for team in (match.home, match.away)}))
    year, met, listed = matches[0].day.year, {}, []
    for m in matches:
        met[m.home, m.away] = meeting = met.get((m.home, m.away), 0) + 1
        score = m.score if m.day <= known_by else None
        listed.append(Match(m.home, m.away, m.day, score, round=m.round, meeting=meeting))
    rules = rules or Rules(teams=len(teams), relegated=1)
    return Season(PLAIN_LEAGUE.season_name(year), year, rules, teams, tuple(listed))


def provider_files(data, slug):
    """A catalogue league's real files: openfootball's, then football-data.co.uk's."""
    codes = catalogue.entry(slug)["codes"]
    division = codes.get("football-data-uk", "none").partition(":")[0]
    open_files = sorted(data.glob(f"openfootball/2*/{codes['openfootball']}.json"))
    return open_files, sorted(data.glob(f"football-data/**/{division}.csv"))
