"""The studies' fits, with ArviZ's diagnostics."""

import warnings
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from updater.arrays import Array
from updater.errors import SeasoncastError
from updater.evaluation.nuts import sample

try:
    with warnings.catch_warnings(action="ignore"):  # it announces its next major version
        import arviz
    import sklearn  # noqa: F401
except ImportError as missing:
    raise SeasoncastError(
        f"Studies need {missing.name}. From the checkout: pip install '.[study]'"
    ) from None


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
    return Fit(*sample(model, data, draws))


def leave_one_out(log_likelihood: Array) -> Array:
    """Each match's expected log predictive density, by Pareto-smoothed importance sampling."""
    with warnings.catch_warnings(action="ignore"):
        log_weights, _ = arviz.psislw(-log_likelihood.T)
    return np.logaddexp.reduce(log_weights + log_likelihood.T, axis=1)
