"""One day's update: yesterday's posterior + today's results → today's posterior.

Each match is boiled down to a Gaussian reading of its two log rates, by matching moments against
the morning's state. The readings are then applied together, so their order cannot matter.
"""

from typing import NamedTuple

import jax
import jax.numpy as jnp
from jax.scipy.special import gammaln

from updater.arrays import Array
from updater.model import gaussian
from updater.model.batches import Matchday
from updater.model.dynamics import advance
from updater.model.evidence import Reading, read_signs
from updater.model.odds import Rates, coasting_offsets
from updater.model.parameters import Parameters
from updater.model.scores import log_likelihood
from updater.model.state import State, rate_loadings


class Diagnostics(NamedTuple):
    rates: Rates  # as forecast before any of the day's results
    log_score: Array  # [match]: the log probability that this forecast gave to the score


def step(state: State, day: Matchday, parameters: Parameters) -> tuple[State, Diagnostics]:
    state = advance(state, day.elapsed, parameters)
    state = state._replace(covariance=state.covariance + jnp.diag(day.shock))
    width = len(day.home)
    loadings = rate_loadings(state.slots, day.home, day.away).reshape(2 * width, -1)
    reach = loadings @ state.covariance
    joint = reach @ loadings.T
    own = jnp.diagonal(joint.reshape(width, 2, width, 2), axis1=0, axis2=2).transpose(2, 0, 1)
    rates = Rates(
        (loadings @ state.mean).reshape(width, 2) + coasting_offsets(day.coasting, parameters), own
    )

    from_goals, log_score = read_scores(rates, day.goals, parameters)
    reading = Reading(
        *map(jnp.add, from_goals, read_signs(rates.mean, day.signs, day.goals, parameters))
    )
    pull = (reading.pull * day.played[:, None]).ravel()
    blocks = reading.precision[:, :, None] * jnp.diag(day.played)[:, None, :, None]
    precision = blocks.reshape(2 * width, 2 * width)
    solved = jnp.linalg.solve(
        jnp.eye(2 * width) + precision @ joint, jnp.column_stack([pull, precision])
    )
    covariance = state.covariance - reach.T @ (solved[:, 1:] @ reach)
    posterior = State(state.mean + solved[:, 0] @ reach, (covariance + covariance.T) / 2)
    return posterior, Diagnostics(rates, log_score * day.played)


def read_scores(rates: Rates, goals: Array, parameters: Parameters) -> tuple[Reading, Array]:
    """Match the mean and covariance of prior × likelihood, by adaptive quadrature."""
    prior_precision = gaussian.inverse(rates.covariance)
    centre, spread = _rough_posterior(rates, prior_precision, goals)
    offsets = gaussian.nodes(centre, spread)  # [match, node, side]
    log_prior = -(offsets * gaussian.times(prior_precision[:, None], offsets)).sum(-1) / 2
    log_volume = jnp.log(gaussian.determinant(spread) * gaussian.determinant(prior_precision)) / 2
    log_weights = (
        log_likelihood(rates.mean[:, None] + offsets, goals[:, None], parameters.scoring)
        + log_prior
        + (gaussian.NODES**2).sum(-1) / 2
        + jnp.log(gaussian.WEIGHTS)
    )
    log_total = jax.nn.logsumexp(log_weights, axis=1)
    weights = jnp.exp(log_weights - log_total[:, None])[..., None]
    shift = (weights * offsets).sum(axis=1)
    residuals = offsets - shift[:, None]
    covariance = ((weights * residuals)[..., None] * residuals[:, :, None]).sum(axis=1)
    # A zero-inflated zero can widen a posterior; allowing that could break positive definiteness.
    precision = gaussian.without_negative_curvature(gaussian.inverse(covariance) - prior_precision)
    reading = Reading(precision, gaussian.times(prior_precision + precision, shift))
    return reading, log_total + log_volume - gammaln(goals + 1.0).sum(axis=-1)


def _rough_posterior(rates: Rates, prior_precision: Array, counts: Array) -> tuple[Array, Array]:
    """Where to put the nodes, so that even 25-0 falls among them: near a plain Poisson's mode."""
    variance = jnp.diagonal(rates.covariance, axis1=1, axis2=2)
    shift = jnp.log1p(variance * counts) - jnp.log1p(variance * jnp.exp(rates.mean))
    for _ in range(2):  # Newton steps from the gamma-Poisson answer
        expected = jnp.exp(rates.mean + shift)
        spread = gaussian.inverse(prior_precision + expected[..., None] * jnp.eye(2))
        shift += gaussian.times(spread, counts - expected - gaussian.times(prior_precision, shift))
    return shift, spread
