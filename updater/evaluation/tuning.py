"""Learns the hyperparameters: a numpyro model whose likelihood is the filter's predictive score."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import count

import jax
import jax.numpy as jnp
import numpy as np
import numpyro
from jax.lax import stop_gradient
from numpyro.infer.util import constrain_fn, potential_energy, unconstrain_fn
from scipy.optimize import minimize

from updater.arrays import Array
from updater.evaluation.priors import sample_parameters, step_sizes
from updater.evaluation.training import (
    POINTS_WEIGHT,
    Season,
    in_rounds,
    padded,
    skill,
    with_evidence_withheld,
)
from updater.model.parameters import Parameters
from updater.model.state import slots_for
from updater.model.timeline import Step

MAX_ITERATIONS = 50
Skill = tuple[float, Array]  # the score, and its slope along each parameter
Weighted = tuple[list[Season], float]


def tune(
    timelines: Sequence[Sequence[Step]],
    start: Parameters,
    on_progress: Callable[[int], None] = lambda done: None,
) -> Parameters:
    """The posterior mode, given these leagues' histories."""
    sets, iterations = _training_sets(timelines), count(1)

    def count_iteration() -> None:
        on_progress(min(next(iterations), MAX_ITERATIONS))

    total_skill = partial(_summed_in_threads, sets, POINTS_WEIGHT)
    # What these leagues say nothing about, such as xG where they have none, stays as it was.
    informed = total_skill(np.array(start, float))[1] != 0
    joint = _mode(total_skill, start, informed, count_iteration)
    # Points say little about shut-outs, and bend the gates to make up for other misfits.
    gates = np.isin(Parameters._fields, ("gate_home", "gate_away"))
    return _mode(partial(_summed_in_threads, sets, 0.0), joint, gates, count_iteration)


def _mode(
    total_skill: Callable[[Array], Skill],
    start: Parameters,
    is_free: Array,
    on_iteration: Callable[[], None],
) -> Parameters:
    def objective(point: Array) -> tuple[float, Array]:
        energy, gradient = _energy(point, *total_skill(_values_at(point)))
        return float(energy), np.asarray(gradient) * is_free

    best = minimize(
        objective,
        _point_of(start),
        jac=True,
        method="L-BFGS-B",
        callback=lambda x: on_iteration(),
        options={"maxiter": MAX_ITERATIONS, "maxcor": 40, "ftol": 5e-7},
    )
    return Parameters(*(float(f"{value:.4g}") for value in _values_at(best.x).tolist()))


@jax.jit
@jax.value_and_grad
def _energy(point: Array, score: float, slopes: Array) -> Array:
    """The negative log posterior and its gradient, given the skill and its slopes at this point."""

    def model() -> None:
        values = jnp.array(sample_parameters())
        numpyro.factor("forecasts", score + slopes @ (values - stop_gradient(values)))

    return potential_energy(model, (), {}, _unconstrained(point))


def _unconstrained(point: Array) -> dict[str, Array]:
    return dict(zip(Parameters._fields, point * step_sizes(), strict=True))


@jax.jit
def _values_at(point: Array) -> Array:
    return jnp.array(Parameters(**constrain_fn(sample_parameters, (), {}, _unconstrained(point))))


def _point_of(parameters: Parameters) -> Array:
    values = unconstrain_fn(sample_parameters, (), {}, parameters._asdict())
    return np.array(Parameters(**values)) / step_sizes()


def _training_sets(timelines: Sequence[Sequence[Step]]) -> list[Weighted]:
    leagues = [in_rounds(steps) for steps in timelines]
    sizes = [slots_for(max(len(season[0].teams) for season in league)) for league in leagues]
    sets: list[Weighted] = []
    for league, slots in zip(leagues, sizes, strict=True):
        alike = [other for other, size in zip(leagues, sizes, strict=True) if size == slots]
        rounds = max(len(season) - 1 for other in alike for season in other)
        sets += with_evidence_withheld(padded(league, slots, rounds))
    return sets


def _summed_in_threads(sets: list[Weighted], points_weight: float, values: Array) -> Skill:
    """Leagues are independent, so each core takes its own."""
    histories, shares = zip(*sets, strict=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        found = pool.map(lambda seasons: skill(values, seasons, points_weight), histories)
        scores, slopes = zip(*found, strict=True)
    return np.dot(shares, scores), np.dot(shares, slopes)
