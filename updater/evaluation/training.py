"""League histories as arrays, and how well the filter forecasts them, as a differentiable score."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from functools import partial
from itertools import groupby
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


class Seasons(NamedTuple):
    """One league. Every array starts with [season]."""

    elapsed: Array
    turnover: Turnover
    days: Matchday
    weight: Array  # 0 for padding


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


def stack(seasons: list[list[Step]], slots: int, rounds: int, length: int) -> Seasons:
    """Padded to this many slots, rounds and seasons, so that leagues share their compiled code."""
    parts = [
        Seasons(
            np.float64(first.elapsed),
            turnover_of(first.teams, first.opening, slots, slots),
            matchdays(days, slots, rounds),
            np.float64(1),
        )
        for first, *days in seasons
        if first.opening
    ]
    parts += [parts[-1]._replace(weight=np.float64(0))] * (length - len(parts))
    stacked: Seasons = jax.tree.map(lambda *leaves: np.stack(leaves), *parts)
    return stacked


def with_evidence_withheld(seasons: Seasons) -> Iterator[tuple[Seasons, float]]:
    """The league as it is, on goals alone, and on statistics without odds, each with its weight.

    Parameters that are fitted only with everything present are wrong when some of it is missing.
    """
    has = seasons.days.signs.has
    masks = [(1, 1, 1), (0, 0, 0), *[(1, 1, 0), (1, 0, 0), (0, 1, 0)] * bool(has[..., 1].any())]
    masks += [(1, 0, 0)] * bool(has[..., 0].mean() > 0.5)
    distinct = {(has * mask).tobytes(): mask for mask in masks}.values()
    for mask in distinct:
        days = seasons.days._replace(signs=seasons.days.signs._replace(has=has * mask))
        share = 1.0 if len(distinct) == 1 else 0.5 if len(set(mask)) == 1 else 0.15
        yield seasons._replace(days=days), share


@partial(jax.jit, compiler_options=COMPILER_OPTIONS)
@jax.value_and_grad
def skill(parameters: Parameters, seasons: Seasons, points_weight: float) -> Array:
    """The weighted log score of every forecast, and its gradient."""

    def one_round(state: State, day: Matchday) -> tuple[State, tuple[State, update.Diagnostics]]:
        posterior, diagnostics = update.step(state, day, parameters)
        return posterior, (state, diagnostics)

    def one_season(state: State, season: Seasons) -> tuple[State, Array]:
        state = open_season(advance(state, season.elapsed, parameters), season.turnover, parameters)
        days = season.days
        state, history = jax.lax.scan(one_round, state, days)
        priors, (rates, log_scores) = history
        variance = (rates.covariance * np.outer([0.5, -0.5], [0.5, -0.5])).sum(axis=(-2, -1))
        chances = outcome_chances(rates.mean, variance, parameters)[..., :3]
        lead = jnp.sign(days.goals[..., :1] - days.goals[..., 1:])
        outcomes = jnp.log((chances * (lead == np.array([1, 0, -1]))).sum(-1)) * days.played
        anchors = (np.array(SHARES) * days.played[:, 0].sum()).astype(int)
        at_anchors = jax.tree.map(lambda leaf: leaf[anchors], priors)
        points = jax.vmap(months_ahead_score, (0, 0, None, None))(
            at_anchors, anchors, days, parameters
        )
        total = SCORE_WEIGHT * log_scores.sum() + OUTCOME_WEIGHT * outcomes.sum()
        return state, season.weight * (total + points_weight * points.sum())

    # Recomputing each season on the way back keeps memory level, however many there are.
    start = blank_state(seasons.turnover.arrival.shape[-1])
    return jax.lax.scan(jax.checkpoint(one_season), start, seasons)[1].sum()
