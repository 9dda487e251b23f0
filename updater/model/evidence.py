"""Shots, xG and the odds of matches already played, as noisy readings of a match's two log rates.

Each is read along the edge (half the gap between the rates) and, if its scale is the same in every
league, along the openness (their mean). Statistics overlap with each other and with the goals, so
each combination that a feed can give has its own weights, and a missing one does no harm.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from updater.arrays import Array, namespace
from updater.league.matches import Match
from updater.model import gaussian
from updater.model.market import implied_log_rates, without_margin
from updater.model.parameters import Parameters

ON_TARGET_SHARE = 0.35  # stands in where a file has only one kind of shot
USUAL_LOG_RATE = 0.25
COUNT_FLOORS = np.array([[0.4], [0.4], [0.1]])  # shots, shots on target and xG


class Signs(NamedTuple):
    """Each starts with [match]. Square roots give counts about the same noise at any size."""

    has: Array  # [match, shots / xG / odds]: 0 or 1
    shots: Array  # [match, side]
    on_target: Array
    xg: Array
    market: Array  # log rates


class Reading(NamedTuple):
    """exp(pull·d − d·precision·d / 2), where d is the log rates less their prior mean."""

    precision: Array  # [match, side, side]
    pull: Array  # [match, side]


def signs_of(matches: Sequence[Match]) -> Signs:
    has, counts, prices = [], [], []
    for match in matches:
        shots, on_target, xg, odds, _ = match.evidence
        all_shots = shots or [count / ON_TARGET_SHARE for count in on_target or (0, 0)]
        has.append((any(all_shots), any(xg or ()), odds is not None))
        on_target_shots = on_target or [count * ON_TARGET_SHARE for count in all_shots]
        counts.append((*all_shots, *on_target_shots, *(xg or (0, 0))))
        prices += [odds] if odds else []
    present, market = np.array(has, float).reshape(-1, 3), np.zeros((len(matches), 2))
    if prices:
        market[present[:, 2] > 0] = implied_log_rates(without_margin(np.array(prices)))
    roots = np.sqrt(np.array(counts).reshape(-1, 3, 2) + COUNT_FLOORS)
    return Signs(present, roots[:, 0], roots[:, 1], roots[:, 2], market)


def read_signs(prior_mean: Array, signs: Signs, goals: Array, parameters: Parameters) -> Reading:
    xp, p = namespace(prior_mean), parameters
    has_shots, has_xg, has_odds = signs.has.T
    shots, on_target, xg, market, margin = (v[:, 0] - v[:, 1] for v in (*signs[1:], goals))

    def by_combination(shots_alone: Array, xg_alone: Array, both: Array) -> Array:
        return xp.where(has_xg > 0, xp.where(has_shots > 0, both, xg_alone), shots_alone)

    play = by_combination(
        p.shots_weight * shots + p.on_target_weight * on_target + p.shots_goals * margin,
        p.xg_weight * xg + p.xg_goals * margin,
        p.both_shots * shots
        + p.both_on_target * on_target
        + p.both_xg * xg
        + p.both_goals * margin,
    )
    play_noise = by_combination(p.shots_noise, p.xg_noise, p.both_noise)
    play = (play - p.play_home) * p.priced_play_weight**has_odds
    play_noise *= p.priced_play_noise**has_odds
    edges = [
        (play, xp.maximum(has_shots, has_xg) / play_noise**2),
        (p.odds_weight * market / 2 - p.odds_home, has_odds / p.odds_noise**2),
    ]
    usual_root = np.exp(USUAL_LOG_RATE / 2)
    opennesses = [
        (p.xg_level + 2 * (signs.xg.mean(axis=1) / usual_root - 1), has_xg / p.xg_level_noise**2),
        (p.odds_level + signs.market.mean(axis=1), has_odds / p.odds_level_noise**2),
    ]
    precisions, pulls = [], []
    for readings, direction in ((edges, [0.5, -0.5]), (opennesses, [0.5, 0.5])):
        expected = prior_mean @ np.array(direction)
        precisions.append(sum(weight for _, weight in readings) / 4)
        pulls.append(sum(weight * (value - expected) for value, weight in readings) / 2)
    (edge, openness), (edge_pull, openness_pull) = precisions, pulls
    return Reading(
        gaussian.matrix(openness + edge, openness - edge, openness + edge),
        xp.stack([openness_pull + edge_pull, openness_pull - edge_pull], axis=1),
    )
