"""Runs chunks of seasons on every core and keeps only counts, so memory never grows."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import jax
import numpy as np

from updater.arrays import Array
from updater.league.fixtures import Fixture
from updater.league.rules import Rules
from updater.simulation import noise
from updater.simulation.outlook import Outlook
from updater.simulation.plan import Plan, make_plan
from updater.simulation.play import Outcomes, play_seasons

STRIDE = 8 * noise.CHUNK  # seasons that one thread plays before it counts them


class Counts(NamedTuple):
    finishes: Array  # [team, points still to be won, place]
    zones: dict[str, Array]  # [team]
    next_outcomes: Array  # [fixture, home win / draw / away win], for the next two rounds
    zones_by_outcome: dict[str, Array]  # [fixture, outcome, team]


def simulate(
    outlook: Outlook,
    fixtures: Sequence[Fixture],
    on_progress: Callable[[int], None] = lambda done: None,
) -> Counts:
    """The result depends on the seed, and not on the number of cores."""
    plan, given = make_plan(outlook, fixtures)
    on_device, seasons = jax.device_put(plan), outlook.simulations
    rules = outlook.season.rules
    # Only what changes the play is compiled in, so that seasons and leagues share their code.
    unplayed = {
        "zones",
        "relegated",
        "relegation_playoff",
        "promotion_playoff",
        "ending",
        "last_day",
    }
    played_rules = Rules(**rules.model_dump(exclude=unplayed))

    def task(start: int) -> Counts:
        numbers = range(start // noise.CHUNK, -(-min(start + STRIDE, seasons) // noise.CHUNK))
        noises = (noise.draw(plan, given, outlook.seed, number) for number in numbers)
        chunks = [play_seasons(on_device, bits, rules=played_rules) for bits in noises]
        joined = jax.tree.map(lambda *parts: np.hstack(parts)[:, : seasons - start], *chunks)
        return _count(plan, rules, joined)

    pool = ThreadPoolExecutor(os.cpu_count())
    try:
        results = pool.map(task, range(0, seasons, STRIDE))
        total = next(results)
        for done, counts in enumerate(results, start=1):
            on_progress(done * STRIDE)
            total = jax.tree.map(np.add, total, counts)
    finally:
        pool.shutdown(cancel_futures=True)
    return total


def _count(plan: Plan, rules: Rules, outcomes: Outcomes) -> Counts:
    places, margins = outcomes.places, outcomes.next_margins
    teams = len(places)
    shape = (teams, rules.win * int((plan.rows >= 0).sum(axis=(0, 1)).max()) + 1, teams)
    gained = outcomes.points - plan.so_far.totals["points"]
    cells = (np.arange(teams)[:, None] * shape[1] + gained) * teams + places
    zones = {
        name: (places >= span.start) & (places < span.stop)
        for name, span in rules.zone_places(teams).items()
    }
    zones |= outcomes.knockouts if zones else {}
    results = _packed(np.stack([margins > 0, margins == 0, margins < 0], axis=1))
    packed = {name: _packed(inside) for name, inside in zones.items()}
    return Counts(
        finishes=np.bincount(cells.ravel(), minlength=np.prod(shape)).reshape(shape),
        zones={name: _ones(bits) for name, bits in packed.items()},
        next_outcomes=_ones(results),
        zones_by_outcome={name: _ones(results[:, :, None] & bits) for name, bits in packed.items()},
    )


def _packed(flags: Array) -> Array:
    """Sixty-four seasons to a word."""
    words = np.zeros((*flags.shape[:-1], STRIDE // 8), np.uint8)
    words[..., : -(-flags.shape[-1] // 8)] = np.packbits(flags, axis=-1)
    return words.view(np.uint64)


def _ones(words: Array) -> Array:
    return np.bitwise_count(words).sum(axis=-1, dtype=np.int64)
