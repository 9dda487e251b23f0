"""How the state moves when nobody plays: drift by the day, and the break between seasons."""

from typing import NamedTuple

import numpy as np

from updater.arrays import Array, namespace
from updater.model.parameters import Parameters
from updater.model.state import BLOCKS, LEVEL, QUALITY, SHARED, SPELL, STYLE, State, assemble

# Before any result: about 1.15 goals for a visitor, and a quarter more for a host.
FIRST_MEAN = (0.15, 0.25)
FIRST_SPREAD = (0.25, 0.12)

# How a team comes to a season. The last two come from a division that is followed.
STAYED, FOUNDER, PROMOTED, NEWCOMER, FROM_BELOW, FROM_ABOVE = range(6)


class Turnover(NamedTuple):
    """Who starts a season, in the new season's slots."""

    previous: Array  # [slot, old slot]: 1 where a team stays
    old_share: Array  # [old slot]: 1 / teams for each of last season's teams
    arrival: Array  # [slot]
    brought: Array  # [slot]: its quality in the division that it left
    valued: Array  # [slot]: 1 where the squad's value is known
    log_value: Array  # [slot]
    summers: Array  # more than one where seasons are missing


def blank_state(slots: int) -> State:
    zero = np.zeros(1)
    variance = assemble(slots, zero, np.square(FIRST_SPREAD).tolist(), [1.0] * BLOCKS)
    return State(assemble(slots, zero, FIRST_MEAN, [0.0] * BLOCKS), np.diag(variance))


def transition(slots: int, days: Array, parameters: Parameters) -> tuple[Array, Array]:
    """Over this many days, the share [..., dimension] that is kept and the variance gained."""
    p, days = parameters, days[..., None].astype("float64")
    spell_kept, form_kept = (0.5 ** (days / life) for life in (p.spell_half_life, p.form_half_life))
    kept = assemble(slots, days, [1.0, 1.0], [1.0, 1.0, spell_kept, form_kept])
    gained = assemble(
        slots,
        days,
        [days * p.level_drift**2, days * p.home_drift**2],
        [
            days * p.quality_drift**2,
            days * p.style_drift**2,
            (1 - spell_kept**2) * p.spell_spread**2,
            (1 - form_kept**2) * p.form_spread**2,
        ],
    )
    return kept, gained


def advance(state: State, days: Array, parameters: Parameters) -> State:
    xp = namespace(state.mean)
    kept, gained = transition(state.slots, xp.asarray(days), parameters)
    return State(kept * state.mean, xp.outer(kept, kept) * state.covariance + xp.diag(gained))


def open_season(state: State, turnover: Turnover, parameters: Parameters) -> State:
    """Carry the teams that stay across the summer, and give the others their prior."""
    xp, p = namespace(state.mean), parameters
    slots = len(turnover.arrival)
    stayed = turnover.arrival == STAYED
    # Priors are relative to last season's average team, so that is moved to zero first.
    centred = turnover.previous - stayed[:, None] * turnover.old_share
    # Where the weak are very weak, so are their replacements.
    left = (turnover.old_share > 0) * (1 - turnover.previous.sum(axis=0))
    leavers = (left / xp.maximum(left.sum(), 1) - turnover.old_share) * (left.sum() > 0)
    inherited = p.like_the_leavers * (turnover.arrival == PROMOTED)[:, None] * leavers
    blocks = [
        p.quality_carry**turnover.summers * centred + inherited,
        p.style_carry**turnover.summers * centred,
        turnover.previous,
        turnover.previous,
    ]
    teams = sum(xp.kron(xp.diag(xp.eye(BLOCKS)[n]), block) for n, block in enumerate(blocks))
    average_style = xp.kron(xp.eye(BLOCKS)[STYLE], turnover.old_share)
    to_level = xp.outer(xp.eye(SHARED)[LEVEL], 2 * average_style)
    carry = xp.block([[xp.eye(SHARED), to_level], [xp.zeros((BLOCKS * slots, SHARED)), teams]])

    def summer_variance(shock: float, kept: float) -> Array:
        return shock**2 * (1 - kept ** (2 * turnover.summers)) / (1 - kept**2)

    means = [
        0.0,
        0.0,
        p.promoted_quality,
        p.newcomer_quality,
        p.from_below_quality,
        p.from_above_quality,
    ]
    quality = xp.asarray(means)[turnover.arrival] + p.brought_share * turnover.brought
    spread = xp.asarray(
        [0.0, p.quality_spread, p.promoted_spread, p.newcomer_spread, *[p.entrant_spread] * 2]
    )
    variances = [
        spread[turnover.arrival] ** 2 + stayed * summer_variance(p.quality_shock, p.quality_carry),
        xp.where(stayed, summer_variance(p.style_shock, p.style_carry), p.style_spread**2),
        ~stayed * p.spell_spread**2,
        ~stayed * p.form_spread**2,
    ]
    mean = carry @ state.mean + assemble(slots, state.mean, [0.0, 0.0], [quality, 0.0, 0.0, 0.0])
    covariance = carry @ state.covariance @ carry.T
    gained = xp.diag(assemble(slots, state.mean, [0.0, 0.0], variances))
    return _read_squad_values(State(mean, covariance + gained), turnover, p)


def _read_squad_values(state: State, turnover: Turnover, p: Parameters) -> State:
    """Log value, against the league's mean, is a noisy reading of quality: a Kalman update."""
    xp, valued = namespace(state.mean), turnover.valued
    centring = xp.diag(valued) - xp.outer(valued, valued) / xp.maximum(valued.sum(), 1)
    blocks = xp.eye(len(state.mean))[SHARED:].reshape(BLOCKS, len(valued), -1)
    loadings = centring @ (blocks[QUALITY] + blocks[SPELL])
    reach = loadings @ state.covariance
    gain = xp.linalg.solve(reach @ loadings.T + p.value_noise**2 * xp.eye(len(valued)), reach).T
    surprise = p.value_weight * centring @ turnover.log_value - loadings @ state.mean
    covariance = state.covariance - gain @ reach
    return State(state.mean + gain @ surprise, (covariance + covariance.T) / 2)
