"""One joint Gaussian over a league: scoring level, home advantage and every team.

A team is held in four parts, because each moves at its own pace: quality (attack and defence
together), style (attack at the cost of defence), a spell above or below its quality that lasts a
season or so, and form that fades in weeks. Attack is quality + spell + style, and defence is
quality + spell − style.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from updater.arrays import Array, namespace

LEVEL, HOME_ADVANTAGE = 0, 1
SHARED = 2  # the teams' blocks follow
BLOCKS = 4
QUALITY, STYLE, SPELL, FORM = range(BLOCKS)


class State(NamedTuple):
    mean: Array  # [dimension]
    covariance: Array  # [dimension, dimension]

    @property
    def slots(self) -> int:
        return (len(self.mean) - SHARED) // BLOCKS


def slots_for(teams: int) -> int:
    """Leagues are padded to a few sizes, since every new size compiles again."""
    return max(12, -(-teams // 4) * 4)


def assemble(slots: int, like: Array, shared: Sequence[Array], blocks: Sequence[Array]) -> Array:
    """Vectors in the state's layout, from two shared values and a value or array per block.

    The result has the type of `like`, and all its axes but the last.
    """
    xp, widths = namespace(like), [1] * SHARED + [slots] * BLOCKS
    parts = zip((*shared, *blocks), widths, strict=True)
    return xp.concatenate([xp.full((*like.shape[:-1], n), v, like.dtype) for v, n in parts], -1)


def rate_loadings(slots: int, home: Array, away: Array) -> Array:
    """The linear map [match, side, dimension] from the state to both log goal rates."""
    xp = namespace(home)
    host, visitor = ((team[:, None] == xp.arange(slots)).astype("float64") for team in (home, away))
    edge, openness, one = host - visitor, host + visitor, xp.ones((len(home), 1))
    home_rate = xp.concatenate([one, one, edge, openness, edge, edge], axis=1)
    away_rate = xp.concatenate([one, 0 * one, -edge, openness, -edge, -edge], axis=1)
    return xp.stack([home_rate, away_rate], axis=1)


def summarise(state: State, teams: int) -> dict[str, Array]:
    """Means and standard deviations, with each team measured against the league's average."""
    identity = np.eye(len(state.mean))
    quality, style, spell, form = identity[SHARED:].reshape(BLOCKS, state.slots, -1)[:, :teams]
    rows = {"attack": quality + spell + style, "defence": quality + spell - style, "form": form}
    rows = {name: row - row.mean(axis=0) for name, row in rows.items()}
    rows["level"] = identity[LEVEL] + 2 * style.mean(axis=0)
    rows["home_advantage"] = identity[HOME_ADVANTAGE]
    summary = {}
    for name, row in rows.items():
        summary[name] = row @ state.mean
        summary[f"{name}_sd"] = np.sqrt((row @ state.covariance * row).sum(axis=-1))
    return summary


def to_bytes(state: State) -> bytes:
    """The mean, then the covariance's lower triangle by rows, as little-endian doubles."""
    triangle = state.covariance[np.tril_indices(len(state.mean))]
    return np.concatenate([state.mean, triangle]).astype("<f8").tobytes()


def from_bytes(data: bytes) -> State:
    values = np.frombuffer(data, "<f8")
    dimension = round((np.sqrt(9 + 8 * len(values)) - 3) / 2)
    covariance = np.zeros((dimension, dimension))
    rows, columns = np.tril_indices(dimension)
    covariance[rows, columns] = covariance[columns, rows] = values[dimension:]
    return State(values[:dimension], covariance)
