"""Learns the hyperparameters: a numpyro model whose likelihood is the filter's predictive score."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import jax
import numpy as np
import numpyro
from jax.flatten_util import ravel_pytree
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


def tune(
    timelines: Sequence[Sequence[Step]],
    start: Parameters,
    on_progress: Callable[[int], None] = lambda done: None,
) -> Parameters:
    """The posterior mode, given these leagues' histories."""
    sets, iterations = _training_sets(timelines), count(1)

    def count_iteration() -> None:
        on_progress(min(next(iterations), MAX_ITERATIONS))

    total_skill = _summed_in_threads(sets, POINTS_WEIGHT)
    # What these leagues say nothing about, such as xG where they have none, stays as it was.
    slopes = jax.grad(total_skill)(jax.tree.map(np.float64, start))._asdict()
    joint = _mode(total_skill, start, [name for name in slopes if slopes[name]], count_iteration)
    # Points say little about shut-outs, and bend the gates to make up for other misfits.
    return _mode(_summed_in_threads(sets, 0.0), joint, ("gate_home", "gate_away"), count_iteration)


def _mode(
    total_skill: Callable[[Parameters], Array],
    start: Parameters,
    free: Sequence[str],
    on_iteration: Callable[[], None],
) -> Parameters:
    def model() -> None:
        numpyro.factor("forecasts", total_skill(sample_parameters()))

    initial = {name: np.float64(value) for name, value in start._asdict().items()}
    point, unravel = ravel_pytree(unconstrain_fn(sample_parameters, (), {}, initial))
    scale = np.asarray(ravel_pytree(step_sizes())[0])
    is_free = np.asarray(ravel_pytree({name: name in free for name in initial})[0])
    energy = jax.value_and_grad(lambda x: potential_energy(model, (), {}, unravel(x * scale)))

    def objective(x: Array) -> tuple[float, Array]:
        value, gradient = energy(x)
        return float(value), np.asarray(gradient) * is_free

    best = minimize(
        objective,
        np.asarray(point) / scale,
        jac=True,
        method="L-BFGS-B",
        callback=lambda x: on_iteration(),
        options={"maxiter": MAX_ITERATIONS, "maxcor": 40, "ftol": 5e-7},
    )
    values = constrain_fn(sample_parameters, (), {}, unravel(jax.numpy.asarray(best.x * scale)))
    return Parameters(**{name: float(f"{float(value):.4g}") for name, value in values.items()})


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
    sets: list[tuple[Seasons, float]], points_weight: float
) -> Callable[[Parameters], Array]:
    """Leagues are independent, so each core takes its own and hands back a value and a gradient."""

    def value_and_gradient(parameters: Parameters) -> tuple[Array, Parameters]:
        def one(entry: tuple[Seasons, float]) -> Array:
            return jax.tree.map(
                lambda part: entry[1] * np.asarray(part), skill(parameters, entry[0], points_weight)
            )

        with ThreadPoolExecutor(os.cpu_count()) as pool:
            total: tuple[Array, Parameters] = jax.tree.map(lambda *p: sum(p), *pool.map(one, sets))
        return total

    summed = jax.custom_vjp(lambda parameters: value_and_gradient(parameters)[0])
    summed.defvjp(value_and_gradient, lambda slope, up: (jax.tree.map(lambda s: s * up, slope),))
    return summed
