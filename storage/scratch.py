"""Throwaway histories in memory, so that unstored work is read through the same views."""

from collections.abc import Mapping, Sequence

import duckdb

from storage import history, schema
from storage.tables import NO_DOWNLOADS, Connection, Row

UNSTORED = {"version": 0, "event_seq": 0, "seed": 0, "engine": 0, "fingerprint": ""}


def blank() -> Connection:
    db = duckdb.connect(config=NO_DOWNLOADS)
    db.execute("SET TimeZone = 'UTC'")
    schema.migrate(db, comments=False)
    return db


def hold(db: Connection, about: Row, parts: Mapping[str, Sequence[Row]]) -> None:
    """In a blank history, the forecast is number 1."""
    history.add_forecasts(db, [(about | UNSTORED, parts)])
