"""What a forecast starts from, and the exact odds of its matches. Neither needs JAX."""

from collections.abc import Mapping, Sequence
from datetime import date
from functools import lru_cache
from types import MappingProxyType
from typing import Any, NamedTuple

import numpy as np

from updater.arrays import Array
from updater.league.fixtures import Fixture
from updater.league.matches import Season
from updater.league.stakes import coasting_now
from updater.model import odds
from updater.model.parameters import Parameters
from updater.model.state import State

Row = dict[str, Any]
CHANCE_DECIMALS, GOAL_DECIMALS = 8, 6  # as the history keeps them


class Outlook(NamedTuple):
    """Everything that a forecast depends on."""

    season: Season
    state: State
    day: date  # of the state
    parameters: Parameters
    seed: int
    simulations: int
    # Assumed: the sign of the host's lead, by host, visitor and meeting.
    outcomes: Mapping[tuple[str, str, int], int] = MappingProxyType({})


def slots_and_days(outlook: Outlook, fixtures: Sequence[Fixture]) -> Array:
    """[3, fixture]: the host, the visitor and the days from the state."""
    slot = {team: index for index, team in enumerate(outlook.season.teams)}
    entries = [(slot[f.home], slot[f.away], max((f.day - outlook.day).days, 0)) for f in fixtures]
    return np.array(entries, int).reshape(-1, 3).T


@lru_cache(1)
def coasting(season: Season) -> Array:
    return np.isin(season.teams, list(coasting_now(season)))


def rates_for(outlook: Outlook, home: Array, away: Array, days: Array) -> odds.Rates:
    return odds.rates_ahead(
        outlook.state, outlook.parameters, home, away, days, coasting(outlook.season)
    )


def _scorelines(outlook: Outlook, home: Array, away: Array, days: Array) -> Array:
    return odds.scorelines(rates_for(outlook, home, away, days), outlook.parameters)


def assumed_scorelines(outlook: Outlook, fixture: Fixture) -> Array:
    (grid,) = _scorelines(outlook, *slots_and_days(outlook, [fixture]))
    grid *= np.sign(odds.MARGIN) == outlook.outcomes[fixture[:3]]
    return grid / grid.sum()


def match_odds(outlook: Outlook, fixtures: Sequence[Fixture]) -> list[Row]:
    grids = _scorelines(outlook, *slots_and_days(outlook, fixtures))
    for index, fixture in enumerate(fixtures):
        if fixture[:3] in outlook.outcomes:
            grids[index] = assumed_scorelines(outlook, fixture)
    return [
        {
            "home": f.home,
            "away": f.away,
            "meeting": f.meeting,
            "day": f.day if f.scheduled else None,
        }
        | row
        for f, row in zip(fixtures, odds_rows(grids), strict=True)
    ]


def difficulty(outlook: Outlook, fixtures: Sequence[Fixture]) -> list[float | None]:
    """By team: the points a match that its run-in would cost the league's teams, on average."""
    rules, teams = outlook.season.rules, len(outlook.season.teams)
    home, away = np.nonzero(~np.eye(teams, dtype=bool))
    chances = odds.outcomes(_scorelines(outlook, home, away, np.zeros(len(home))))
    from_visitor = np.bincount(away, chances @ [rules.win, rules.draw, 0]) / (teams - 1)
    from_host = np.bincount(home, chances @ [0, rules.draw, rules.win]) / (teams - 1)
    balanced = (from_visitor + from_host).mean() / 2
    host, visitor, _ = slots_and_days(outlook, fixtures)
    sides, offered = np.r_[host, visitor], np.r_[from_visitor[visitor], from_host[host]]
    return [
        float(balanced - offered[sides == team].mean()) if team in sides else None
        for team in range(teams)
    ]


def odds_rows(scorelines: Array) -> list[Row]:
    names = ("p_home", "p_draw", "p_away", "expected_home_goals", "expected_away_goals")
    # Rounding the running total keeps the three chances summing to one.
    running = odds.outcomes(scorelines).cumsum(axis=1).round(CHANCE_DECIMALS)
    chances = np.diff(running, prepend=0).round(CHANCE_DECIMALS)
    values = np.hstack([chances, odds.expected_goals(scorelines).round(GOAL_DECIMALS)]).tolist()
    return [dict(zip(names, numbers, strict=True)) for numbers in values]
