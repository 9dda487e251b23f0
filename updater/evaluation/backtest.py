"""Walks forward through a history with the production model and simulator.

Each match is forecast from the state of the day before, so it cannot see itself or its own day.
"""

from collections.abc import Callable, Container, Iterator, Sequence
from datetime import date, timedelta
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from updater.arrays import Array
from updater.evaluation.scores import SHARES, match_scores, outcome_of, paired, ranked_score
from updater.league.matches import REGULAR, Match, Season
from updater.league.table import standings
from updater.model import odds
from updater.model.filter import posteriors
from updater.model.market import without_margin
from updater.model.parameters import Parameters
from updater.model.state import State
from updater.model.timeline import Step
from updater.simulation.forecast import forecast
from updater.simulation.outlook import Outlook

Row = dict[str, Any]
Walk = list[tuple[Step, State]]


class Predictions(NamedTuple):
    seasons: list[str]
    matches: list[Match]
    chances: Array  # [match, 3]
    base_rate: Array  # [match, 3]: the league's outcomes on earlier days

    @property
    def outcomes(self) -> Array:
        return outcome_of(np.array([match.score for match in self.matches]))

    @property
    def market(self) -> Array:
        """[match, 3] from closing odds; NaN where there are none."""
        prices = [m.evidence.odds if m.evidence.closing else [np.nan] * 3 for m in self.matches]
        return without_margin(np.array(prices))


def walk(steps: Sequence[Step], parameters: Parameters) -> Walk:
    return list(zip(steps, posteriors(None, steps, parameters), strict=True))


def predict_matches(history: Walk, parameters: Parameters, seasons: Container[str]) -> Predictions:
    found, rates, base_rates, seen = [], [], [], np.array([4.5, 2.5, 3.0])
    for (_, state), (step, _) in pairwise(history):
        matches = [match for match in step.results if match.stage == REGULAR]
        if matches and step.season in seasons:
            home, away = np.array([[step.teams.index(team) for team in m[:2]] for m in matches]).T
            days, coasting = np.full(len(home), step.elapsed), np.isin(step.teams, step.coasting)
            rates.append(odds.rates_ahead(state, parameters, home, away, days, coasting))
            found += [(step.season, match) for match in matches]
            base_rates += [seen / seen.sum()] * len(matches)
        goals = np.array([match.score for match in matches]).reshape(-1, 2)
        seen = seen + np.bincount(outcome_of(goals), minlength=3)
    joined = odds.Rates(*map(np.concatenate, zip(*rates, strict=True)))
    chances = odds.outcomes(odds.scorelines(joined, parameters))
    return Predictions([s for s, _ in found], [m for _, m in found], chances, np.array(base_rates))


def compare(predictions: Predictions) -> list[Row]:
    """A row for each score and rival, on the matches that the rival forecasts."""
    rows, outcomes = [], predictions.outcomes
    for rival, chances in (("base rate", predictions.base_rate), ("market", predictions.market)):
        shared = ~np.isnan(chances[:, 0])
        ours, theirs = (
            match_scores(c[shared], outcomes[shared]) for c in (predictions.chances, chances)
        )
        rows += [
            {"score": name, "against": rival, "matches": int(shared.sum())}
            | {"ours": ours[name].mean(), "theirs": theirs[name].mean()}
            | paired(ours[name], theirs[name])
            for name in (ours if shared.any() else ())
        ]
    return rows


def checkpoints(season: Season) -> Iterator[tuple[float, date]]:
    """The last day by which no more than each share of the matches had been played."""
    days = sorted(match.day for match in season.league_matches if match.day and match.score)
    for share in SHARES:
        yield share, days[int(share * len(days))] - timedelta(1)


def outlook_on(
    history: Walk, season: Season, day: date, parameters: Parameters, simulations: int
) -> Outlook:
    step, state = [(s, state) for s, state in history if s.season == season.name and s.day <= day][
        -1
    ]
    return Outlook(season.as_of(day), state, step.day, parameters, season.year, simulations)


def score_season(season: Season, then: Season, teams: Sequence[Row]) -> Row:
    """`teams` are a forecast's rows. Deductions that it could not know of are left out."""
    final = {row.team: row for row in standings(season._replace(adjustments=then.adjustments))}
    places, points = np.array(
        [(final[t["team"]].position - 1, final[t["team"]].points) for t in teams]
    ).T
    relegated = np.isin(places, season.rules.zone_places(len(teams)).get("relegation", ()))

    def column(name: str) -> Array:
        return np.array([team[name] for team in teams])

    return {
        "position_rps": ranked_score(
            column("positions") / sum(teams[0]["positions"]), places
        ).mean(),
        "title_brier": ((column("p_title") - (places == 0)) ** 2).mean(),
        "relegation_brier": ((column("p_relegation") - relegated) ** 2).mean(),
        "points_error": np.abs(column("expected_points") - points).mean(),
        "cover": ((column("points_p05") <= points) & (points <= column("points_p95"))).mean(),
    }


def predict_seasons(
    history: Walk,
    seasons: Sequence[Season],
    parameters: Parameters,
    simulations: int,
    on_progress: Callable[[int], None] = lambda done: None,
) -> list[Row]:
    """A row for each complete season and checkpoint."""
    rows = []
    for done, season in enumerate(seasons):
        on_progress(done)
        for share, day in checkpoints(season) if season.status == "complete" else ():
            outlook = outlook_on(history, season, day, parameters, simulations)
            scores = score_season(season, outlook.season, forecast(outlook).teams)
            rows.append({"season": season.name, "played": share} | scores)
    return rows
