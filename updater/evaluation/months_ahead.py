"""Scores a forecast of each team's remaining points, in closed form so that it has a gradient."""

from functools import partial

import jax
import jax.numpy as jnp
import numpy as np

from updater.arrays import Array
from updater.model import odds
from updater.model.batches import Matchday
from updater.model.dynamics import transition
from updater.model.parameters import Parameters
from updater.model.state import State, rate_loadings

MOST_GOALS = 9
_margin = odds.MARGIN[: MOST_GOALS + 1, : MOST_GOALS + 1].ravel()
KINDS = np.stack([_margin > 0, _margin == 0, _margin < 0, _margin == 1, _margin == -1], 1) * 1.0


def outcome_chances(log_rates: Array, edge_variance: Array, parameters: Parameters) -> Array:
    """[..., 5]: home win, draw, away win, and each side's win by one goal.

    Outcomes turn on the gap between the rates, so two points along it stand in for the quadrature.
    """
    spread = jnp.sqrt(edge_variance)[..., None, None] * np.array([[1, -1], [-1, 1]])
    nodes = (log_rates[..., None, :] + spread).reshape(-1, 2, 2)
    grid = odds.mixture(nodes, np.full(2, 0.5), parameters.scoring, MOST_GOALS)
    return (grid.reshape(len(grid), -1) @ KINDS).reshape(*edge_variance.shape, 5)


def months_ahead_score(
    state: State, anchor: Array, days: Matchday, parameters: Parameters
) -> Array:
    """The normal log density of the points won from round `anchor` on, given the prior state."""
    rounds, width = days.home.shape
    slots, ahead = state.slots, jnp.arange(rounds) >= anchor
    moves = partial(transition, slots, parameters=parameters)
    kept, gained = moves(jnp.cumsum(days.elapsed * ahead))
    loadings = rate_loadings(slots, days.home.ravel(), days.away.ravel()).reshape(
        rounds, width, 2, -1
    )
    edge = (loadings[:, :, 0] - loadings[:, :, 1]) / 2  # [round, match, dimension]
    faded = edge * kept[:, None]
    variance = (faded @ state.covariance * faded).sum(-1) + (edge**2 * gained[:, None]).sum(-1)
    log_rates = (loadings * (kept * state.mean)[:, None, None]).sum(-1)
    win, draw, loss, narrow_win, narrow_loss = jnp.moveaxis(
        outcome_chances(log_rates, variance, parameters), -1, 0
    )
    home_rate, away_rate = jnp.moveaxis(jnp.exp(log_rates), -1, 0)
    # For Poisson goals, these are how fast a win grows and a defeat shrinks with the edge.
    more_wins = home_rate * draw + away_rate * narrow_win
    fewer_losses = away_rate * draw + home_rate * narrow_loss
    lead = days.goals[..., 0] - days.goals[..., 1]
    surprise, luck, matches = jnp.zeros((3, slots))
    exposure = jnp.zeros((rounds, slots, len(state.mean)))
    for team, chance, won, slope in (
        (days.home, win, lead > 0, 2 * more_wins + fewer_losses),
        (days.away, loss, lead < 0, -2 * fewer_losses - more_wins),
    ):
        own = jax.nn.one_hot(team, slots) * (days.played * ahead[:, None])[..., None]
        expected = 3 * chance + draw
        surprise += jnp.einsum("rm,rmt->t", 3 * won + (lead == 0) - expected, own)
        luck += jnp.einsum("rm,rmt->t", 9 * chance + draw - expected**2, own)
        exposure += (own * slope[..., None]).mT @ edge  # [round, team, dimension]
        matches += own.sum(axis=(0, 1))

    def back(later: Array, round_: tuple[Array, Array, Array]) -> tuple[Array, Array]:
        now, kept, gained = round_
        return (later + now) * kept, (later + now) ** 2 @ gained

    start = jnp.zeros((slots, len(state.mean)))
    to_state, drift = jax.lax.scan(
        back, start, (exposure, *moves(days.elapsed * ahead)), reverse=True
    )
    total = luck + drift.sum(axis=0) + (to_state @ state.covariance * to_state).sum(-1) + 1e-6
    return -((surprise**2 / total + jnp.log(total)) * (matches > 0)).sum() / 2
