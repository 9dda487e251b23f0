"""Runs the update along a timeline. One new day and twenty seasons take the same path."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby
from operator import itemgetter

import jax
import jax.numpy as jnp
import numpy as np

from updater.arrays import Array
from updater.jit import traced_once
from updater.model import update
from updater.model.batches import Matchday, matchdays, rows_of, turnover_of
from updater.model.dynamics import advance, blank_state, open_season
from updater.model.parameters import Parameters
from updater.model.state import State, slots_for
from updater.model.timeline import Step

DAYS_PER_CALL = 4  # one compiled shape serves any number of days


@partial(traced_once, returns=State)
def _run_days(state: State, days: Matchday, count: Array, values: Array) -> State:
    """The states [day, ...] after the first `count` days. The padding after them costs nothing."""
    parameters = Parameters(*values)

    def one_day(index: Array, carry: tuple[State, State]) -> tuple[State, State]:
        prior, states = carry
        posterior, _ = update.step(prior, jax.tree.map(itemgetter(index), days), parameters)
        return posterior, jax.tree.map(lambda kept, new: kept.at[index].set(new), states, posterior)

    states = jax.tree.map(lambda part: jnp.zeros((DAYS_PER_CALL, *part.shape)), state)
    found: State = jax.lax.fori_loop(0, count, one_day, (state, states))[1]
    return found


def posteriors(
    prior: State | None, steps: Sequence[Step], parameters: Parameters
) -> Iterator[State]:
    """The state after each step. `prior` is None at the very start of a history."""
    state = prior or blank_state(slots_for(0))
    for _, season in groupby(steps, key=lambda step: step.season):
        days = list(season)
        if opening := days[0].opening:
            first = days.pop(0)
            turnover = turnover_of(first.teams, opening, slots_for(len(first.teams)), state.slots)
            state = open_season(advance(state, first.elapsed, parameters), turnover, parameters)
            yield state
        rows = _rows(state, days, parameters)
        for day in days:
            for _ in rows_of(day, state.slots):
                state = next(rows)
            yield state


def _rows(state: State, steps: Sequence[Step], parameters: Parameters) -> Iterator[State]:
    days = matchdays(steps, state.slots, DAYS_PER_CALL)
    total = sum(len(rows_of(step, state.slots)) for step in steps)
    values = np.array(parameters, float)  # one array reaches XLA far sooner than fifty numbers
    for start in range(0, total, DAYS_PER_CALL):
        count = min(total - start, DAYS_PER_CALL)
        block = jax.tree.map(itemgetter(slice(start, start + DAYS_PER_CALL)), days)
        means, covariances = map(np.asarray, _run_days(state, block, count, values))
        yield from map(State, means[:count], covariances)
        state = State(means[-1], covariances[-1])
