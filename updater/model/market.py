"""Turns bookmakers' odds into probabilities, and those into two log goal rates."""

import numpy as np

from updater.arrays import Array
from updater.model import odds
from updater.model.scores import Scoring

# Fixed, so that a match's reading does not depend on the parameters that are tuned on it.
USUAL_SCORING = Scoring(gate_home=0, gate_away=0, low_score=-0.06)
NUDGE = 1e-5
NUDGES = NUDGE * np.array([[0, 0], [1, 0], [0, 1]])  # no change, then one to each side's rate


def without_margin(prices: Array) -> Array:
    """[match, 3] by the power method, which takes most off long shots, where the margin is."""
    implied, power = 1 / prices, np.ones((len(prices), 1))
    for _ in range(8):
        chances = implied**power
        excess, slope = chances.sum(axis=1) - 1, (chances * np.log(implied)).sum(axis=1)
        power -= (excess / slope)[:, None]
    return implied**power


def implied_log_rates(chances: Array) -> Array:
    """[match, side]: the rates that give these chances of a home win, draw and away win."""

    def shape(outcomes: Array) -> Array:
        return np.log(np.stack([outcomes[:, 0] / outcomes[:, 2], outcomes[:, 1]], axis=1))

    def shape_at(log_rates: Array) -> Array:
        return shape(odds.outcomes(odds.mixture(log_rates[:, None], np.ones(1), USUAL_SCORING)))

    target = shape(chances)
    log_rates = 0.25 + target[:, :1] * [0.2, -0.2]
    for _ in range(4):  # Newton steps
        shapes = shape_at((log_rates + NUDGES[:, None]).reshape(-1, 2)).reshape(3, -1, 2)
        here, slopes = shapes[0], (shapes[1:] - shapes[0]).transpose(1, 2, 0) / NUDGE
        step = np.linalg.solve(slopes, (target - here)[..., None])[..., 0]
        log_rates = (log_rates + step.clip(-0.4, 0.4)).clip(-2, 1.8)
    return log_rates
