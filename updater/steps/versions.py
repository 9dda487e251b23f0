"""Keeps the current branch of state versions equal to a fresh run over the timeline.

Each version's fingerprint covers its parent's and its own inputs. Whatever changed (a new day, a
late result, a correction, a rename, new parameters), the branch is kept as far as the fingerprints
agree, and replayed from there.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import accumulate, takewhile
from typing import NamedTuple

import numpy as np

from storage import history
from storage.tables import Connection, Row, select
from updater.model import ENGINE
from updater.model.parameters import Parameters
from updater.model.state import State, from_bytes, summarise, to_bytes
from updater.model.timeline import Step, timeline
from updater.steps.job import Progress, fingerprint
from updater.steps.seasons import Known

TEAM_COLUMNS = ("attack", "attack_sd", "defence", "defence_sd", "form", "form_sd")
TOLERANCE = 1e-9


class Version(NamedTuple):
    id: int
    fingerprint: str
    step: Step


def fingerprints(steps: Sequence[Step], parameters: Parameters) -> list[str]:
    def link(parent: str, step: Step) -> str:
        results = [(match.home, match.away, match.score, match.evidence) for match in step.results]
        return fingerprint(parent, step._replace(results=()), results)

    return list(accumulate(steps, link, initial=fingerprint(ENGINE, parameters)))[1:]


def update_versions(
    db: Connection, known: Known, stamp: Row, progress: Progress, *, recheck: bool
) -> list[Version]:
    """`recheck` trusts no stored version until it has been computed again."""
    slug, steps = known.league.slug, timeline(known.league, known.seasons)
    marks = fingerprints(steps, known.parameters)
    stored = history.current_versions(db, slug)
    ids = _agreeing(stored, marks)
    if recheck:
        del ids[reproduced(db, ids, steps, known.parameters) :]
    kept, new = len(ids), []
    start, state = _last_stored_state(db, ids)
    if start < len(steps):
        states = replay(state, steps[start:], known.parameters)
        for index, state in enumerate(states, start):
            progress(f"{known.league.name}: updating strengths", index - start, len(steps) - start)
            if index >= kept:
                new.append(_new_version(steps[index], state, stamp | {"fingerprint": marks[index]}))
    if new or kept < len(stored):
        ids += history.extend_branch(db, slug, ids[-1] if ids else None, new)
    if state and start < len(steps):
        history.keep_latest_state(db, slug, ids[-1], to_bytes(state))
    return list(map(Version, ids, marks, steps))


def state_after(db: Connection, known: Known, steps: Sequence[Step]) -> tuple[State, int | None]:
    """The state after any timeline, even an imagined one, and its version if it has one."""
    stored = history.current_versions(db, known.league.slug)
    ids = _agreeing(stored, fingerprints(steps, known.parameters))
    return last_state(db, ids, steps, known.parameters), ids[-1] if len(ids) == len(steps) else None


def last_state(
    db: Connection, ids: Sequence[int], steps: Sequence[Step], parameters: Parameters
) -> State:
    """`ids` are the versions of the first steps."""
    start, state = _last_stored_state(db, ids)
    if state is None or start < len(steps):
        (state,) = deque(replay(state, steps[start:], parameters), maxlen=1)
    return state


def _agreeing(stored: list[Row], marks: list[str]) -> list[int]:
    pairs = zip(stored, marks, strict=False)
    return [row["version"] for row, _ in takewhile(lambda p: p[0]["fingerprint"] == p[1], pairs)]


def _last_stored_state(db: Connection, ids: Sequence[int]) -> tuple[int, State | None]:
    """Where a replay after these versions has to start, and from what."""
    stored = history.versions_with_state(db)
    start = max((n for n, version in enumerate(ids, 1) if version in stored), default=0)
    return start, from_bytes(history.state_of(db, ids[start - 1])) if start else None


def replay(prior: State | None, steps: Sequence[Step], parameters: Parameters) -> Iterator[State]:
    from updater.model.filter import posteriors  # JAX is imported only when there is work for it

    return posteriors(prior, steps, parameters)


def reproduced(
    db: Connection, ids: list[int], steps: Sequence[Step], parameters: Parameters
) -> int:
    """How many of these versions, from the first, a fresh run agrees with."""
    rows = select(
        db,
        f"SELECT version, list([{', '.join(TEAM_COLUMNS)}] ORDER BY team) AS strengths"
        " FROM stored.strengths WHERE version IN (SELECT unnest(?::BIGINT[])) GROUP BY version",
        ids,
    )
    strengths = {row["version"]: np.transpose(row["strengths"]) for row in rows}
    with_state = history.versions_with_state(db)
    for index, state in enumerate(replay(None, steps[: len(ids)], parameters)):
        summary = summarise(state, len(steps[index].teams))
        pairs = [
            (strengths.get(ids[index], np.empty(0)), np.array([summary[c] for c in TEAM_COLUMNS]))
        ]
        if ids[index] in with_state:
            pairs += zip(from_bytes(history.state_of(db, ids[index])), state, strict=True)
        if not all(a.shape == b.shape and np.allclose(a, b, 0, TOLERANCE) for a, b in pairs):
            return index
    return len(ids)


def _new_version(step: Step, state: State, columns: Row) -> history.NewVersion:
    summary = {name: value.tolist() for name, value in summarise(state, len(step.teams)).items()}
    by_team = zip(step.teams, *(summary.pop(name) for name in TEAM_COLUMNS), strict=True)
    when = {"season": step.season, "as_of": step.day, "round": step.round}
    return history.NewVersion(
        columns | summary | when | {"results": len(step.results)},
        [dict(zip(("team", *TEAM_COLUMNS), values, strict=True)) for values in by_team],
        to_bytes(state) if step.opening else None,
    )
