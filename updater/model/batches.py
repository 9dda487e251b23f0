"""A timeline's steps as padded arrays."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from updater.arrays import Array
from updater.league.matches import Match
from updater.model.dynamics import FOUNDER, Turnover
from updater.model.evidence import Signs, signs_of
from updater.model.state import BLOCKS, HOME_ADVANTAGE, SHARED
from updater.model.timeline import Opening, Step


class Matchday(NamedTuple):
    """One day. Several stack along a first axis."""

    elapsed: Array  # days since the state
    shock: Array  # [dimension]: variance added before the results
    home: Array  # [match]: slots
    away: Array
    played: Array  # [match]: 0 for padding
    coasting: Array  # [match]: 1 if only the host has nothing to play for, −1 if only the visitor
    goals: Array  # [match, side]
    signs: Signs


def turnover_of(teams: Sequence[str], opening: Opening, slots: int, old_slots: int) -> Turnover:
    previous, old_share = np.zeros((slots, old_slots)), np.zeros(old_slots)
    for old_slot, team in enumerate(opening.previous_teams):
        old_share[old_slot] = 1 / len(opening.previous_teams)
        if team in teams:
            previous[teams.index(team), old_slot] = 1
    arrival, (brought, valued, log_value) = np.full(slots, FOUNDER), np.zeros((3, slots))
    for slot, value in enumerate(opening.squad_values):
        arrival[slot], brought[slot] = opening.arrivals[slot]
        valued[slot], log_value[slot] = bool(value), np.log(value or 1)
    summers = np.float64(opening.summers)
    return Turnover(previous, old_share, arrival, brought, valued, log_value, summers)


def rows_of(step: Step, slots: int) -> list[Sequence[Match]]:
    """A day fills one row of a `Matchday`, or more if some team played twice on it."""
    starts = range(0, max(len(step.results), 1), slots // 2)
    return [step.results[start : start + slots // 2] for start in starts]


def matchdays(steps: Sequence[Step], slots: int, multiple: int) -> Matchday:
    """One season's days, padded with empty ones to a multiple of this many."""
    rows = [(step, n, results) for step in steps for n, results in enumerate(rows_of(step, slots))]
    shape = (-(-len(rows) // multiple) * multiple, slots // 2)
    elapsed, shock = np.zeros(shape[0]), np.zeros((shape[0], SHARED + BLOCKS * slots))
    played, entries = np.zeros(shape, bool), []
    slot = {team: index for index, team in enumerate(steps[0].teams)} if steps else {}
    for row, (step, n, results) in enumerate(rows):
        elapsed[row], played[row, : len(results)] = step.elapsed * (n == 0), True
        for team, size, _ in step.shocks if n == 0 else ():
            shock[row, SHARED + slot[team] if team else HOME_ADVANTAGE] += size**2
        for home, away, _, score, *_ in results:
            coasting = (home in step.coasting) - (away in step.coasting)
            entries.append((slot[home], slot[away], coasting, *(score or ())))

    def spread(values: Array, padding: int = 0) -> Array:
        padded = np.full((*shape, *values.shape[1:]), padding, values.dtype)
        padded[played] = values
        return padded

    table = np.array(entries, np.int32).reshape(-1, 5)
    signs = signs_of([match for *_, results in rows for match in results])
    return Matchday(
        elapsed=elapsed,
        shock=shock,
        home=spread(table[:, 0]),
        away=spread(table[:, 1], padding=1),
        played=played.astype(float),
        coasting=spread(table[:, 2]).astype(float),
        goals=spread(table[:, 3:]).astype(float),
        signs=Signs._make(map(spread, signs)),
    )
