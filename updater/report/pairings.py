"""The odds of every pairing, for the page on which readers pick one."""

from itertools import permutations

import numpy as np

from storage.tables import Row
from updater.league.fixtures import Fixture
from updater.model import odds
from updater.report.facts import Facts
from updater.report.text import long_date, percent
from updater.simulation.outlook import Outlook, rates_for, slots_and_days

GRID = 6  # scorelines up to five goals a side


def pairings(facts: Facts, outlook: Outlook) -> list[list[Row | None]]:
    """By host and visitor, in the table's order. A pairing that has a fixture is for its day."""
    teams = [team["team"] for team in facts.teams]
    next_fixture = {(fixture["home"], fixture["away"]): fixture for fixture in facts.fixtures[::-1]}
    dates = {pair: next_fixture.get(pair, {}).get("day") for pair in permutations(teams, 2)}
    fixtures = [
        Fixture(home, away, 1, day or outlook.day, bool(day)) for (home, away), day in dates.items()
    ]
    rates = rates_for(outlook, *slots_and_days(outlook, fixtures))
    grids = odds.scorelines(rates, outlook.parameters)
    chances, goals = odds.outcomes(grids).tolist(), odds.expected_goals(grids).tolist()
    spreads, found = np.sqrt(rates.covariance.diagonal(axis1=1, axis2=2)), {}
    for n, (pair, day) in enumerate(dates.items()):
        if stored := next_fixture.get(pair):
            chances[n] = [stored[f"p_{side}"] for side in ("home", "draw", "away")]
        found[pair] = {
            "day": day and long_date(day),
            "odds": [percent(chance) for chance in chances[n]],
            "goals": [f"{mean:.2f}" for mean in goals[n]],
            "grid": np.rint(1000 * grids[n, :GRID, :GRID]).astype(int).ravel().tolist(),
            "rates": np.column_stack([rates.mean[n], spreads[n]]).tolist(),
        }
    return [[found.get((home, away)) for away in teams] for home in teams]
