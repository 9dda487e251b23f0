"""Exact odds for single matches, averaged over the uncertainty in both goal rates."""

from typing import NamedTuple

import numpy as np

from updater.arrays import Array, namespace
from updater.model import gaussian
from updater.model.dynamics import transition
from updater.model.parameters import Parameters
from updater.model.scores import Scoring, goal_chances, low_score_shift, shift_direction
from updater.model.state import State, rate_loadings

MOST_GOALS = 15
GOALS = np.arange(MOST_GOALS + 1)
MARGIN = GOALS[:, None] - GOALS
OUTCOMES = 1.0 * (np.sign(MARGIN).reshape(-1, 1) == [1, 0, -1])  # [score, outcome]


class Rates(NamedTuple):
    """The Gaussian over each match's two log goal rates."""

    mean: Array  # [match, side]
    covariance: Array  # [match, side, side]


def rates_ahead(
    state: State, parameters: Parameters, home: Array, away: Array, days: Array, coasting: Array
) -> Rates:
    """Rates for matches [match] between these slots, each so many days after the state.

    `coasting` is [team]: true for a team with nothing to play for.
    """
    kept, gained = transition(state.slots, np.asarray(days), parameters)
    loadings = rate_loadings(state.slots, home, away)
    faded = loadings * kept[:, None]
    reach = np.tensordot(faded, state.covariance, 1)  # one product, not one for each match
    covariance = reach @ faded.mT + loadings * gained[:, None] @ loadings.mT
    slack = coasting_offsets(1.0 * coasting[home] - coasting[away], parameters)
    return Rates(faded @ state.mean + slack, covariance)


def coasting_offsets(coasting: Array, parameters: Parameters) -> Array:
    """[..., side], given 1 where only the host is coasting and −1 where only the visitor is."""
    return parameters.coasting * coasting[..., None] * np.array([-1, 1])


def scorelines(rates: Rates, parameters: Parameters) -> Array:
    """P(score) as [match, home goals, away goals]."""
    return mixture(gaussian.nodes(*rates), gaussian.WEIGHTS, parameters.scoring)


def mixture(log_rates: Array, weights: Array, scoring: Scoring, most: int = MOST_GOALS) -> Array:
    """The weighted mean of the score distributions at log rates [match, node, side]."""
    xp = namespace(log_rates)
    home = goal_chances(log_rates[..., 0], scoring.gate_home, most)
    away = goal_chances(log_rates[..., 1], scoring.gate_away, most)
    grid = (xp.stack(home, axis=1) * weights) @ xp.stack(away, axis=2)
    shift = low_score_shift(home, away, scoring.low_score) @ weights
    grid += shift[:, None, None] * shift_direction(GOALS[: most + 1, None], GOALS[: most + 1])
    return grid / grid.sum(axis=(1, 2), keepdims=True)


def outcomes(grid: Array) -> Array:
    """Home win, draw and away win as [match, 3], from `scorelines`."""
    return grid.reshape(len(grid), MARGIN.size) @ OUTCOMES


def expected_goals(grid: Array) -> Array:
    """[match, side], from `scorelines`."""
    return np.stack([grid.sum(axis=2) @ GOALS, grid.sum(axis=1) @ GOALS], axis=-1)
