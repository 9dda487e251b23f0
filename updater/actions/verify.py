"""Checks that the history is what its log implies."""

from collections.abc import Iterator, Sequence

import numpy as np

from storage import history, log
from storage.fold import fold
from storage.history import newest_forecast
from storage.scratch import blank
from storage.tables import Connection, select
from updater.model import ENGINE
from updater.model.timeline import timeline
from updater.queries.lookup import league_row
from updater.queries.opening import opening
from updater.simulation.forecast import forecast
from updater.steps.forecasts import outlook_behind
from updater.steps.job import Job
from updater.steps.seasons import Known, known_from
from updater.steps.tables import store_tables
from updater.steps.versions import fingerprints, reproduced

REBUILD = "`seasoncast rebuild` mends this."
RESTORE = "Restore a backup to recover it."


def verify(job: Job, leagues: Sequence[str] = ()) -> list[str]:
    """The faults found. Only this engine's work is recomputed; the rest is checked by checksum."""
    with job.amending(scrub=True):
        pass  # so that the copy equals the store, which then need not be held
    with opening(job.home) as db:
        rows = [league_row(db, slug) for slug in leagues] or select(
            db, "FROM leagues ORDER BY league"
        )
        faults = list(_record_faults(db))
    for done, row in enumerate(rows):
        job.progress(f"Verifying {row['name']}", done, len(rows))
        with opening(job.home) as db:  # afresh, so that DuckDB lets go of what it has read
            faults += [f"{row['league']}: {fault}" for fault in _league_faults(db, row["league"])]
    return faults


def _league_faults(db: Connection, slug: str) -> Iterator[str]:
    (league,) = select(db, "FROM leagues WHERE league = ?", slug)
    # After a crash the log can be ahead. That is no fault: the next update catches up.
    known = known_from(fold([e for e in log.read(db, slug) if e.seq <= league["event_seq"]]))
    yield from _table_faults(db, known)
    yield from _version_faults(db, known)
    yield from _forecast_faults(db, slug)


def _record_faults(db: Connection) -> Iterator[str]:
    query = (
        "SELECT count(*) = count(DISTINCT seq) AND count(*) = coalesce(max(seq), 0) AS whole"
        " FROM events"
    )
    if not select(db, query)[0]["whole"]:
        yield f"The log has missing or doubled events. {RESTORE}"
    for kind in history.SEALED:
        if ids := history.altered(db, kind):
            yield f"{kind.title()} {ids[0]} has been altered ({len(ids)} in all). {RESTORE}"


def _table_faults(db: Connection, known: Known) -> Iterator[str]:
    with blank() as fresh:
        store_tables(fresh, known, 0, "", anew=True)
        for view in ("matches", "standings", "seasons", "team_names"):
            query = f"FROM {view} WHERE league = ? ORDER BY ALL"
            if select(db, query, known.league.slug) != select(fresh, query, known.league.slug):
                yield f"{view} differs from the log. {REBUILD}"


def _version_faults(db: Connection, known: Known) -> Iterator[str]:
    query = "FROM state_versions WHERE league = ? AND is_current ORDER BY version"
    current = select(db, query, known.league.slug)
    ids = [row["version"] for row in current]
    if [row["parent_version"] for row in current] != [None, *ids][: len(ids)]:
        yield f"the current versions do not form one branch. {REBUILD}"
    if all(row["engine"] == ENGINE for row in current):
        steps = timeline(known.league, known.seasons)
        marks = [row["fingerprint"] for row in history.current_versions(db, known.league.slug)]
        if marks != fingerprints(steps, known.parameters):
            yield f"the current versions were not made from these results. {REBUILD}"
        elif (good := reproduced(db, ids, steps, known.parameters)) < len(ids):
            yield f"version {ids[good]} differs from a fresh run. {REBUILD}"


def _forecast_faults(db: Connection, slug: str) -> Iterator[str]:
    newest = newest_forecast(db, slug)
    if newest and newest["engine"] == ENGINE:
        query = "FROM stored.forecast_teams WHERE forecast = ?"
        stored, again = (
            np.array([row["positions"] for row in sorted(rows, key=lambda row: row["team"])])
            for rows in (
                select(db, query, newest["forecast"]),
                forecast(outlook_behind(db, newest)).teams,
            )
        )
        # Another processor rounds differently, which can tip a few seasons in a hundred thousand.
        tolerance = 2 + 1e-4 * newest["simulations"]
        if stored.shape != again.shape or np.abs(stored - again).max() > tolerance:
            yield f"forecast {newest['forecast']} cannot be reproduced from its seed. {RESTORE}"
