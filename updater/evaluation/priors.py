"""Priors for the hyperparameters: wide enough for a few seasons to move, too narrow to run away."""

from math import log
from operator import itemgetter

import numpy as np
import numpyro
import numpyro.distributions as dist

from updater.arrays import Array
from updater.model.parameters import Parameters


def _about(value: float, log_spread: float = 0.5) -> dist.Distribution:
    return dist.LogNormal(log(value), log_spread)


def priors() -> dict[str, dist.Distribution]:
    return {
        "gate_home": dist.Beta(0.5, 8),
        "gate_away": dist.Beta(0.5, 8),
        "low_score": dist.Normal(-0.06, 0.03),
        "coasting": dist.Normal(0.1, 0.04),
        "quality_drift": _about(0.002),
        "style_drift": _about(0.002),
        "level_drift": _about(0.0015),
        "home_drift": _about(0.0015),
        "spell_spread": _about(0.06),
        "spell_half_life": _about(300),
        "form_spread": _about(0.045),
        "form_half_life": _about(30),
        "quality_carry": dist.Beta(40, 1.5),
        "style_carry": dist.Beta(12, 4),
        "quality_shock": _about(0.07),
        "style_shock": _about(0.035),
        "quality_spread": _about(0.2, 0.3),
        "style_spread": _about(0.07, 0.3),
        "like_the_leavers": dist.Normal(0.4, 0.15),
        "promoted_quality": dist.Normal(-0.1, 0.05),
        "promoted_spread": _about(0.11, 0.3),
        "newcomer_quality": dist.Normal(0, 0.05),
        "newcomer_spread": _about(0.13, 0.3),
        "from_below_quality": dist.Normal(-0.2, 0.06),
        "from_above_quality": dist.Normal(0.25, 0.06),
        "brought_share": dist.Normal(0.5, 0.2),
        "entrant_spread": _about(0.11, 0.3),
        "value_weight": _about(0.27, 0.3),
        "value_noise": _about(0.13, 0.3),
        "shots_weight": dist.Normal(0.2, 0.06),
        "on_target_weight": dist.Normal(0.22, 0.06),
        "shots_goals": dist.Normal(0, 0.03),
        "shots_noise": _about(0.3),
        "xg_weight": dist.Normal(0.65, 0.12),
        "xg_goals": dist.Normal(0, 0.03),
        "xg_noise": _about(0.25),
        "both_shots": dist.Normal(0.09, 0.05),
        "both_on_target": dist.Normal(0.09, 0.05),
        "both_xg": dist.Normal(0.35, 0.1),
        "both_goals": dist.Normal(0.02, 0.03),
        "both_noise": _about(0.2),
        "play_home": dist.Normal(0, 0.02),
        "priced_play_weight": _about(1, 0.2),
        "priced_play_noise": _about(0.5),
        "xg_level": dist.Normal(0.25, 0.05),
        "xg_level_noise": _about(0.5),
        "odds_weight": dist.Normal(1.05, 0.08),
        "odds_home": dist.Normal(0.01, 0.02),
        "odds_noise": _about(0.07),
        "odds_level": dist.Normal(0, 0.03),
        "odds_level_noise": _about(0.12),
    }


def sample_parameters() -> Parameters:
    return Parameters(**{name: numpyro.sample(name, prior) for name, prior in priors().items()})


def step_sizes() -> Array:
    """L-BFGS works best where a unit step means about as much along every unconstrained axis."""
    in_order = itemgetter(*Parameters._fields)(priors())
    return np.array([p.scale / 5 if isinstance(p, dist.Normal) else 0.2 for p in in_order])
