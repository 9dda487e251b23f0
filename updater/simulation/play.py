"""Plays one chunk of seasons in JAX, with seasons on the last axis."""

from functools import partial
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax.scipy.special import ndtri

from updater.arrays import Array
from updater.jit import traced_once
from updater.league.ranking import Records, Refinement, rank, separate, side_statistics
from updater.league.rules import Rules
from updater.simulation.goals import draw_scores, log_rates, uniform
from updater.simulation.knockouts import Setting, play_knockouts
from updater.simulation.noise import CHUNK, Noise
from updater.simulation.plan import Batches, Plan


class Outcomes(NamedTuple):
    places: Array  # [team, season], from zero
    points: Array  # [team, season]
    next_margins: Array  # [fixture, season]: the host's lead in the first fixtures to be played
    knockouts: dict[str, Array]  # [team, season] by zone


@partial(traced_once, returns=Outcomes)
def play_seasons(plan: Plan, noise: Noise, rules: Rules) -> Outcomes:
    deviation, goals = _play_fixtures(plan, noise)
    to_play = (plan.rows >= 0)[..., None]
    half = plan.so_far.half
    if half is not None:
        before_split = to_play.at[-1].set(False)
        places = _final_places(_records(plan, goals, before_split, rules), noise.lots[0], rules)
        half = jnp.where(half < 0, places >= len(places) // 2, half)
        to_play = jnp.concatenate(
            [to_play[:-1] & np.ones(CHUNK, bool), to_play[-1:] & (half == half[:, None])]
        )
    records = _records(plan, goals, to_play, rules)._replace(half=half)
    points = records.totals["points"]
    setting = Setting(plan.final_mean[:, None] + deviation, plan.ties, plan.scoring)
    places = _final_places(records, noise.lots[1], rules)
    places, knockouts = play_knockouts(places, points, setting, noise.ties, rules)
    margins = goals[plan.next_rows] - goals[plan.next_rows + len(places)]
    return Outcomes(places, points, margins, knockouts)


def _play_fixtures(plan: Plan, noise: Noise) -> tuple[Array, Array]:
    """How far each season's state ends from the mean, and goals as [row, season]."""

    def play_batch(index: Array, carry: tuple[Array, Array]) -> tuple[Array, Array]:
        deviation, goals = carry
        batch = Batches(*(field[index] for field in plan.batches))
        # Steps are uniform with unit variance; their sum over a season is as good as normal.
        step = (noise.drift[index].astype(jnp.float32) - 127.5) / 73.9
        deviation = batch.kept[:, None] * deviation + batch.spread[:, None] * step
        offsets = log_rates(deviation, batch.home, batch.away)
        rates = [batch.log_rates[side, :, None] + offsets[side] for side in (0, 1)]
        bits = noise.goals[batch.stream]
        # Sides are written one by one: XLA does not vectorise a loop that also stacks them.
        for side, drawn in enumerate(draw_scores(rates, uniform(bits), plan.scoring)):
            scored = jnp.where(batch.given[:, None], bits[:, side].astype(jnp.int8), drawn)
            corner = (index, *np.array([side, 0, 0], np.int32))
            goals = jax.lax.dynamic_update_slice(goals, scored[None, None], corner)
        return deviation, goals

    batches, teams = plan.batches.home.shape
    deviation = plan.root @ ndtri(uniform(noise.strengths))
    goals = jnp.zeros((batches, 2, teams, CHUNK), jnp.int8)
    deviation, goals = jax.lax.fori_loop(plan.first_batch, batches, play_batch, (deviation, goals))
    return deviation, goals.reshape(-1, CHUNK)


def _records(plan: Plan, goals: Array, to_play: Array, rules: Rules) -> Records:
    """The real matches and the simulated ones, which are [meeting, opponent, team, season]."""
    played = to_play.astype(jnp.int16)
    scored = goals[plan.rows] * played
    conceded = scored.swapaxes(1, 2)
    won, drawn = (scored > conceded) * played, (scored == conceded) * played
    taken = side_statistics(rules, scored, conceded, won, drawn, played, plan.away[..., None])
    added: dict[str, Array] = {name: sum(values) for name, values in taken.items()}
    return plan.so_far._replace(
        totals={name: plan.so_far.totals[name] + sum(values) for name, values in added.items()},
        against={name: plan.so_far.against[name] + values for name, values in added.items()},
        half=None,
    )


def _final_places(records: Records, lots: Array, rules: Rules) -> Array:
    distinct = lots.astype(jnp.int32) * len(lots) + np.arange(len(lots), dtype=np.int32)[:, None]
    # The branch is always taken. It stops XLA from fusing the sums of goals into every comparison,
    # which is five times slower; an optimisation barrier is dropped too early to do that.
    return jax.lax.cond(
        distinct[0, 0] >= 0,
        lambda: separate(rank(records, rules, until_stable), distinct),
        lambda: jnp.zeros(lots.shape, jnp.int8),
    )


def until_stable(refine: Refinement, place: Array) -> Array:
    return jax.lax.while_loop(
        lambda pair: (pair[0] != pair[1]).any(),
        lambda pair: (refine(pair[0]), pair[0]),
        (place, place - 1),
    )[0]
