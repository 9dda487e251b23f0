"""The same model for one season, written plainly in numpyro and fitted all at once by NUTS."""

from collections.abc import Sequence
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import numpyro
import numpyro.distributions as dist
from numpyro.diagnostics import effective_sample_size, split_gelman_rubin

from updater.arrays import Array
from updater.evaluation.nuts import sample
from updater.model.batches import Matchday, matchdays
from updater.model.dynamics import transition
from updater.model.evidence import Signs, read_signs
from updater.model.gaussian import times
from updater.model.odds import coasting_offsets
from updater.model.parameters import Parameters
from updater.model.scores import log_likelihood
from updater.model.state import State, rate_loadings
from updater.model.timeline import Step


class Refit(NamedTuple):
    state: State  # the moments of the draws on the last day
    r_hat: float  # the worst over the state
    effective_samples: float
    divergences: int


def refit(opening: State, steps: Sequence[Step], parameters: Parameters, draws: int) -> Refit:
    """`steps` are the days with results that follow the opening state."""
    days = matchdays(steps, opening.slots, 1)
    samples, divergences = sample(lambda _: _season_model(opening, days, parameters), None, draws)
    chains = samples["last"]
    pooled = chains.reshape(-1, len(opening.mean))
    return Refit(
        State(pooled.mean(axis=0), np.cov(pooled.T)),
        float(split_gelman_rubin(chains).max()),
        float(effective_sample_size(chains).min()),
        divergences,
    )


def _season_model(opening: State, days: Matchday, parameters: Parameters) -> None:
    kept, gained = transition(opening.slots, days.elapsed, parameters)
    noise = numpyro.sample(
        "_noise", dist.Normal().expand([len(kept) + 1, len(opening.mean)]).to_event()
    )
    first = opening.mean + np.linalg.cholesky(opening.covariance) @ noise[0]

    def move(state: Array, day: tuple[Array, Array]) -> tuple[Array, Array]:
        return (day[0] * state + day[1],) * 2

    last, path = jax.lax.scan(move, first, (kept, np.sqrt(gained + days.shock) * noise[1:]))
    numpyro.deterministic("last", last)
    day, match = np.nonzero(days.played)
    loadings = rate_loadings(opening.slots, days.home[day, match], days.away[day, match])
    slack, goals = coasting_offsets(days.coasting[day, match], parameters), days.goals[day, match]
    used = np.argsort(loadings == 0)[..., : np.count_nonzero(loadings, axis=-1).max()]
    weights = np.take_along_axis(loadings, used, axis=-1)  # the rest are zero
    log_rates = jnp.sum(weights * path[day[:, None, None], used], axis=-1) + slack
    numpyro.factor("scores", log_likelihood(log_rates, goals, parameters.scoring).sum())
    signs = Signs._make(field[day, match] for field in days.signs)
    precision, pull = read_signs(np.zeros_like(goals), signs, goals, parameters)
    numpyro.factor("evidence", (log_rates * (pull - times(precision, log_rates) / 2)).sum())
