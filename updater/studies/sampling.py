"""NUTS for the studies: two chains side by side, compiled once for each model and shape."""

import gc
import warnings
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache, partial
from typing import Any, NamedTuple

import jax
import numpy as np
from numpyro.infer import MCMC, NUTS, init_to_median

from updater.arrays import Array
from updater.errors import SeasoncastError
from updater.jit import COMPILER_OPTIONS

try:
    with warnings.catch_warnings(action="ignore"):  # it announces its next major version
        import arviz
    import sklearn  # noqa: F401
except ImportError as missing:
    raise SeasoncastError(
        f"Studies need {missing.name}. From the checkout: pip install '.[study]'"
    ) from None

CHAINS, WARMUP = 2, 300


class Fit(NamedTuple):
    chains: dict[str, Array]  # [chain, draw, ...]
    divergences: int

    def draws(self, name: str) -> Array:
        return self.chains[name].reshape(-1, *self.chains[name].shape[2:])

    def diagnostics(self, *names: str) -> dict[str, Any]:
        """The worst over these quantities, leaving out any that are pinned."""
        values = np.concatenate(
            [self.chains[n].reshape(*self.chains[n].shape[:2], -1) for n in names], 2
        )
        dataset = arviz.convert_to_dataset(values[..., values.std(axis=(0, 1)) > 1e-9])
        return {
            "r_hat": float(arviz.rhat(dataset)["x"].max()),
            "effective_samples": int(arviz.ess(dataset)["x"].min()),
            "divergences": self.divergences,
        }


def fit(model: Callable[..., None], data: Any, draws: int) -> Fit:
    compiled = _compiled(model, draws // CHAINS, *map(np.shape, jax.tree.leaves(data)))

    def chain(seed: int) -> Any:
        return jax.tree.map(np.asarray, compiled(jax.random.key(seed), data))

    with ThreadPoolExecutor(CHAINS) as pool:
        samples, diverged = jax.tree.map(lambda *c: np.stack(c), *pool.map(chain, range(CHAINS)))
    return Fit(samples, int(diverged.sum()))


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


def leave_one_out(log_likelihood: Array) -> Array:
    """Each match's expected log predictive density, by Pareto-smoothed importance sampling."""
    with warnings.catch_warnings(action="ignore"):
        log_weights, _ = arviz.psislw(-log_likelihood.T)
    return np.logaddexp.reduce(log_weights + log_likelihood.T, axis=1)
