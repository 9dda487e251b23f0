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
    Seasons,
    in_rounds,
    skill,
    stack,
    with_evidence_withheld,
)
from updater.model.parameters import Parameters
from updater.model.state import slots_for
from updater.model.timeline import Step

MAX_ITERATIONS = 50
Skill = tuple[Array, Parameters]  # the score, and its slope along each parameter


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
    slopes = total_skill(start)[1]._asdict()
    joint = _mode(total_skill, start, [name for name in slopes if slopes[name]], count_iteration)
    # Points say little about shut-outs, and bend the gates to make up for other misfits.
    match_skill = partial(_summed_in_threads, sets, 0.0)
    return _mode(match_skill, joint, ("gate_home", "gate_away"), count_iteration)


def _mode(
    total_skill: Callable[[Parameters], Skill],
    start: Parameters,
    free: Sequence[str],
    on_iteration: Callable[[], None],
) -> Parameters:
    is_free = np.isin(Parameters._fields, free)

    def objective(point: Array) -> tuple[float, Array]:
        energy, gradient = _energy(point, *total_skill(_parameters_at(point)))
        return float(energy), np.asarray(gradient) * is_free

    best = minimize(
        objective,
        _point_of(start),
        jac=True,
        method="L-BFGS-B",
        callback=lambda x: on_iteration(),
        options={"maxiter": MAX_ITERATIONS, "maxcor": 40, "ftol": 5e-7},
    )
    return Parameters(*(float(f"{float(value):.4g}") for value in _parameters_at(best.x)))


@jax.jit
@jax.value_and_grad
def _energy(point: Array, score: Array, slopes: Parameters) -> Array:
    """The negative log posterior and its gradient, given the skill and its slopes at this point."""

    def model() -> None:
        values = jnp.array(sample_parameters())
        numpyro.factor("forecasts", score + jnp.array(slopes) @ (values - stop_gradient(values)))

    return potential_energy(model, (), {}, _unconstrained(point))


def _unconstrained(point: Array) -> dict[str, Array]:
    return dict(zip(Parameters._fields, point * step_sizes(), strict=True))


@jax.jit
def _parameters_at(point: Array) -> Parameters:
    return Parameters(**constrain_fn(sample_parameters, (), {}, _unconstrained(point)))


def _point_of(parameters: Parameters) -> Array:
    values = unconstrain_fn(sample_parameters, (), {}, parameters._asdict())
    return np.array(Parameters(**values)) / step_sizes()


def _training_sets(timelines: Sequence[Sequence[Step]]) -> list[tuple[Seasons, float]]:
    leagues = [in_rounds(steps) for steps in timelines]
    sizes = [slots_for(max(len(season[0].teams) for season in league)) for league in leagues]
    sets: list[tuple[Seasons, float]] = []
    for league, slots in zip(leagues, sizes, strict=True):
        alike = [other for other, size in zip(leagues, sizes, strict=True) if size == slots]
        rounds = max(len(season) - 1 for other in alike for season in other)
        sets += with_evidence_withheld(stack(league, slots, rounds, max(map(len, alike))))
    return sets


def _summed_in_threads(
    sets: list[tuple[Seasons, float]], points_weight: float, parameters: Parameters
) -> Skill:
    """Leagues are independent, so each core takes its own."""
    values = jax.tree.map(np.float64, parameters)

    def one(seasons: Seasons, share: float) -> Array:
        found = skill(values, seasons, points_weight)
        return jax.tree.map(lambda part: share * np.asarray(part), found)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        parts = pool.map(one, *zip(*sets, strict=True))
        total: Skill = jax.tree.map(lambda *each: sum(each), *parts)
    return total
