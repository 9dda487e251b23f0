"""League histories as arrays, and how well the filter forecasts them, as a differentiable score."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from functools import partial
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

from updater.arrays import Array
from updater.evaluation.months_ahead import months_ahead_score, outcome_chances
from updater.evaluation.scores import SHARES
from updater.jit import COMPILER_OPTIONS
from updater.model import update
from updater.model.batches import Matchday, matchdays, turnover_of
from updater.model.dynamics import Turnover, advance, blank_state, open_season
from updater.model.parameters import Parameters
from updater.model.state import State
from updater.model.timeline import Step

# Outcomes are what is published, exact scores carry more information, and points keep the odds of a
# season honest: tuned on the next match alone, the model mistakes form for strength.
SCORE_WEIGHT, OUTCOME_WEIGHT, POINTS_WEIGHT = 0.5, 1.0, 1.5


class Season(NamedTuple):
    elapsed: Array
    turnover: Turnover
    days: Matchday


class Forecasts(NamedTuple):
    matches: update.Diagnostics  # [round, match]
    at_anchors: State  # [anchor]


def in_rounds(steps: Sequence[Step]) -> list[list[Step]]:
    """By season, with days gathered into rounds, which is three times faster and sees no more."""
    seasons = []
    for _, (opening, *days) in groupby(steps, key=lambda step: step.season):
        results = [(step, match) for step in days for match in step.results]
        size, season = len(opening.teams) // 2, [opening]
        shocks = [shock for step in days for shock in step.shocks]
        for start in range(0, len(results), size):
            dated, matches = zip(*results[start : start + size], strict=True)
            day = dated[0].day + sum(
                (step.day - dated[0].day for step in dated), timedelta()
            ) / len(dated)
            due = tuple(shock for shock in shocks if shock.day <= day)
            shocks = shocks[len(due) :]
            coasting = tuple(team for step in dated for team in step.coasting)
            elapsed = (day - season[-1].day).days
            season.append(
                Step(opening.season, opening.teams, day, elapsed, 0, None, matches, coasting, due)
            )
        seasons += [season] * bool(results)
    return seasons


def padded(seasons: list[list[Step]], slots: int, rounds: int) -> list[Season]:
    """To this many slots and rounds, so that seasons and leagues share their compiled code."""
    return [
        Season(
            np.float64(first.elapsed),
            turnover_of(first.teams, first.opening, slots, slots),
            matchdays(days, slots, rounds),
        )
        for first, *days in seasons
        if first.opening
    ]


def with_evidence_withheld(seasons: list[Season]) -> Iterator[tuple[list[Season], float]]:
    """The league as it is, on goals alone, and on statistics without odds, each with its weight.

    Parameters that are fitted only with everything present are wrong when some of it is missing.
    """
    has = np.array([season.days.signs.has for season in seasons])
    masks = [(1, 1, 1), (0, 0, 0), *[(1, 1, 0), (1, 0, 0), (0, 1, 0)] * bool(has[..., 1].any())]
    masks += [(1, 0, 0)] * bool(has[..., 0].mean() > 0.5)
    distinct = {(has * mask).tobytes(): mask for mask in masks}.values()
    for mask in distinct:
        share = 1.0 if len(distinct) == 1 else 0.5 if len(set(mask)) == 1 else 0.15
        yield list(map(_having, seasons, has * mask)), share


def _having(season: Season, has: Array) -> Season:
    return season._replace(days=season.days._replace(signs=season.days.signs._replace(has=has)))


def skill(values: Array, seasons: Sequence[Season], points_weight: float) -> tuple[float, Array]:
    """The weighted log score of every forecast, and its slope along each parameter's value.

    The chain rule is taken a season at a time, so neither memory nor code grows with their number.
    It is also taken in three programs, since compiling them as one needs over a gigabyte.
    """
    state, passed = blank_state(len(seasons[0].turnover.arrival)), []
    for season in seasons:
        end, forecasts = _forward(values, state, season)
        passed.append((state, season, forecasts))
        state = end
    total, slopes, later = 0.0, np.zeros(len(values)), State(*map(np.zeros_like, state))
    for start, season, forecasts in reversed(passed):
        score, (direct, wanted) = _score(values, forecasts, season.days, points_weight)
        through_filter, later = _backward(values, start, season, (later, wanted))
        total += float(score)
        slopes += np.asarray(direct) + np.asarray(through_filter)
    return total, slopes


@partial(jax.jit, compiler_options=COMPILER_OPTIONS)
@partial(jax.value_and_grad, argnums=(0, 1))
def _score(values: Array, forecasts: Forecasts, days: Matchday, points_weight: float) -> Array:
    parameters, (rates, log_scores) = Parameters(*values), forecasts.matches
    variance = (rates.covariance * np.outer([0.5, -0.5], [0.5, -0.5])).sum(axis=(-2, -1))
    chances = outcome_chances(rates.mean, variance, parameters)[..., :3]
    lead = jnp.sign(days.goals[..., :1] - days.goals[..., 1:])
    outcomes = jnp.log((chances * (lead == np.array([1, 0, -1]))).sum(-1)) * days.played
    points = jax.vmap(months_ahead_score, (0, 0, None, None))(
        forecasts.at_anchors, _anchors(days), days, parameters
    )
    total = SCORE_WEIGHT * log_scores.sum() + OUTCOME_WEIGHT * outcomes.sum()
    return total + points_weight * points.sum()


def _filtered(values: Array, start: State, season: Season) -> tuple[State, Forecasts]:
    parameters = Parameters(*values)

    def one_round(state: State, day: Matchday) -> tuple[State, tuple[State, update.Diagnostics]]:
        posterior, diagnostics = update.step(state, day, parameters)
        return posterior, (state, diagnostics)

    opening = open_season(advance(start, season.elapsed, parameters), season.turnover, parameters)
    end, history = jax.lax.scan(one_round, opening, season.days)
    priors, matches = history
    return end, Forecasts(matches, jax.tree.map(itemgetter(_anchors(season.days)), priors))


_forward = jax.jit(_filtered, compiler_options=COMPILER_OPTIONS)


@partial(jax.jit, compiler_options=COMPILER_OPTIONS)
def _backward(
    values: Array, start: State, season: Season, slopes: tuple[State, Forecasts]
) -> Array:
    """From slopes along a season's end and forecasts, those along the values and its start."""
    return jax.vjp(partial(_filtered, season=season), values, start)[1](slopes)


def _anchors(days: Matchday) -> Array:
    """The rounds before which the rest of the season is forecast."""
    return (np.array(SHARES) * days.played[:, 0].sum()).astype(int)
