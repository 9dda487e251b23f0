"""The same model for one season, written plainly in numpyro and fitted all at once by NUTS."""

from collections.abc import Sequence
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import numpyro
import numpyro.distributions as dist
from numpyro.diagnostics import effective_sample_size, split_gelman_rubin
from numpyro.infer import MCMC, NUTS

from updater import jit  # noqa: F401  (turns on double precision)
from updater.arrays import Array
from updater.model.batches import Matchday, matchdays
from updater.model.dynamics import transition
from updater.model.evidence import Signs, read_signs
from updater.model.gaussian import times
from updater.model.odds import coasting_offsets
from updater.model.parameters import Parameters
from updater.model.scores import log_likelihood
from updater.model.state import State, rate_loadings
from updater.model.timeline import Step

CHAINS = 2


class Refit(NamedTuple):
    state: State  # the moments of the draws on the last day
    r_hat: float  # the worst over the state
    effective_samples: float
    divergences: int


def refit(opening: State, steps: Sequence[Step], parameters: Parameters, draws: int) -> Refit:
    """`steps` are the days with results that follow the opening state."""
    days = matchdays(steps, opening.slots, 1)
    sampler = MCMC(
        NUTS(_season_model),
        num_warmup=300,
        num_samples=draws // CHAINS,
        num_chains=CHAINS,
        chain_method="vectorized",
        progress_bar=False,
    )
    sampler.run(jax.random.key(0), opening, days, parameters)
    chains = np.asarray(sampler.get_samples(group_by_chain=True)["last"])
    pooled = chains.reshape(-1, len(opening.mean))
    return Refit(
        State(pooled.mean(axis=0), np.cov(pooled.T)),
        float(split_gelman_rubin(chains).max()),
        float(effective_sample_size(chains).min()),
        int(sampler.get_extra_fields()["diverging"].sum()),
    )


def _season_model(opening: State, days: Matchday, parameters: Parameters) -> None:
    kept, gained = transition(opening.slots, days.elapsed, parameters)
    noise = numpyro.sample(
        "noise", dist.Normal().expand([len(kept) + 1, len(opening.mean)]).to_event()
    )
    first = opening.mean + np.linalg.cholesky(opening.covariance) @ noise[0]

    def move(state: Array, day: tuple[Array, Array]) -> tuple[Array, Array]:
        return (day[0] * state + day[1],) * 2

    last, path = jax.lax.scan(move, first, (kept, np.sqrt(gained + days.shock) * noise[1:]))
    numpyro.deterministic("last", last)
    day, match = np.nonzero(days.played)
    loadings = rate_loadings(opening.slots, days.home[day, match], days.away[day, match])
    slack, goals = coasting_offsets(days.coasting[day, match], parameters), days.goals[day, match]
    log_rates = jnp.sum(loadings * path[day, None], axis=-1) + slack
    numpyro.factor("scores", log_likelihood(log_rates, goals, parameters.scoring).sum())
    signs = Signs._make(field[day, match] for field in days.signs)
    precision, pull = read_signs(np.zeros_like(goals), signs, goals, parameters)
    numpyro.factor("evidence", (log_rates * (pull - times(precision, log_rates) / 2)).sum())
