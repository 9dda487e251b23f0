"""NUTS with two chains side by side, compiled once for each model and shape."""

import gc
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache, partial
from typing import Any

import jax
import numpy as np
from numpyro.infer import MCMC, NUTS, init_to_median

from updater.arrays import Array
from updater.jit import COMPILER_OPTIONS

CHAINS, WARMUP = 2, 300


def sample(model: Callable[..., None], data: Any, draws: int) -> tuple[dict[str, Array], int]:
    """Draws [chain, draw, ...] of each site whose name has no leading `_`, and the divergences."""
    compiled = _compiled(model, draws // CHAINS, *map(np.shape, jax.tree.leaves(data)))

    def chain(seed: int) -> Any:
        return jax.tree.map(np.asarray, compiled(jax.random.key(seed), data))

    with ThreadPoolExecutor(CHAINS) as pool:
        samples, diverged = jax.tree.map(lambda *c: np.stack(c), *pool.map(chain, range(CHAINS)))
    return samples, int(diverged.sum())


@lru_cache(1)
def _compiled(model: Callable[..., None], draws: int, *shapes: tuple[int, ...]) -> Any:
    """Only the last is kept, since each takes some hundreds of megabytes."""
    jax.clear_caches()
    gc.collect()
    return jax.jit(partial(_chain, model, draws), compiler_options=COMPILER_OPTIONS)


def _chain(model: Callable[..., None], draws: int, key: Array, data: Any) -> Any:
    kernel = NUTS(model, init_strategy=init_to_median, target_accept_prob=0.85)
    sampler = MCMC(kernel, num_warmup=WARMUP, num_samples=draws, progress_bar=False)
    sampler.run(key, data)
    kept = {name: draws for name, draws in sampler.get_samples().items() if name[0] != "_"}
    return kept, sampler.get_extra_fields()["diverging"]
