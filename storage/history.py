"""State versions and forecasts. Once written, neither is ever changed."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from storage.tables import Connection, Row, insert, next_id, select

LAST_ID = 2**63 - 1
# Each kind of record: the column that numbers it, and its tables.
SEALED = {
    "version": ("version", ("versions", "strengths", "opening_states")),
    "forecast": (
        "forecast",
        ("forecasts", "forecast_teams", "forecast_zones", "forecast_matches", "forecast_stakes"),
    ),
    "explanation": ("forecast", ("forecast_moves",)),
}


class NewVersion(NamedTuple):
    columns: Row
    strengths: list[Row]
    opening_state: bytes | None


def current_versions(db: Connection, league: str) -> list[Row]:
    """The current branch, oldest first."""
    return select(
        db,
        "SELECT version, fingerprint FROM stored.current_versions"
        " JOIN stored.versions USING (league, version) WHERE league = ? ORDER BY version",
        league,
    )


def extend_branch(
    db: Connection, league: str, parent: int | None, versions: Sequence[NewVersion]
) -> list[int]:
    """Make these versions the current ones after `parent`. Those that they replace are kept."""
    first = next_id(db, "versions", "version")
    ids = list(range(first, first + len(versions)))
    numbered = list(zip(ids, [parent, *ids], versions, strict=False))
    rows = [
        new.columns | {"league": league, "version": id_, "parent_version": before}
        for id_, before, new in numbered
    ]
    insert(db, "versions", rows)
    strengths = [row | {"version": id_} for id_, _, new in numbered for row in new.strengths]
    insert(db, "strengths", strengths)
    for id_, _, new in numbered:
        if new.opening_state:
            db.execute("INSERT INTO stored.opening_states VALUES (?, ?)", [id_, new.opening_state])
    db.execute(
        "DELETE FROM stored.current_versions WHERE league = ? AND version > ?",
        [league, parent or 0],
    )
    insert(db, "current_versions", rows)
    _seal(db, "version", first)
    return ids


def keep_latest_state(db: Connection, league: str, version: int, state: bytes) -> None:
    db.execute("DELETE FROM stored.latest_states WHERE league = ?", [league])
    db.execute("INSERT INTO stored.latest_states VALUES (?, ?, ?)", [league, version, state])


def versions_with_state(db: Connection) -> set[int]:
    return {row["version"] for row in select(db, "SELECT version FROM stored.states")}


def state_of(db: Connection, version: int) -> bytes:
    state: bytes = select(db, "FROM stored.states WHERE version = ?", version)[0]["state"]
    return state


def standing_forecasts(db: Connection, league: str) -> list[Row]:
    """Oldest first, without those that counted an entry that has since been undone."""
    return select(db, "FROM stored.standing_forecasts WHERE league = ? ORDER BY forecast", league)


def last_published(db: Connection, league: str) -> Row | None:
    query = (
        "FROM stored.forecasts WHERE league = ? AND NOT backfilled ORDER BY forecast DESC LIMIT 1"
    )
    return next(iter(select(db, query, league)), None)


def add_forecasts(
    db: Connection, forecasts: Sequence[tuple[Row, Mapping[str, Sequence[Row]]]]
) -> None:
    """Each forecast is its own columns and its parts, by the name that ends a part's table."""
    tables: dict[str, list[Row]] = {"forecasts": []}
    first = next_id(db, "forecasts", "forecast")
    for id_, (columns, parts) in enumerate(forecasts, first):
        tables["forecasts"].append(columns | {"forecast": id_})
        for part, rows in parts.items():
            tables.setdefault(f"forecast_{part}", []).extend(r | {"forecast": id_} for r in rows)
    for table, rows in tables.items():
        insert(db, table, rows)
    _seal(db, "forecast", first)


def is_explained(db: Connection, forecast: int) -> bool:
    return bool(select(db, "FROM stored.forecast_moves WHERE forecast = ? LIMIT 1", forecast))


def add_explanation(db: Connection, forecast: int, moves: Sequence[Row]) -> None:
    insert(db, "forecast_moves", moves)
    _seal(db, "explanation", forecast, forecast)


def _seal(db: Connection, kind: str, first: int, last: int = LAST_ID) -> None:
    query = f"INSERT INTO stored.checksums SELECT '{kind}', * FROM ({_checksums(kind)})"
    db.execute(query, [first, last])


def altered(db: Connection, kind: str) -> list[int]:
    """The records that no longer match the checksum that was stored with them."""
    query = (
        f"SELECT id FROM ({_checksums(kind)}) AS now"
        f" FULL JOIN (FROM stored.checksums WHERE kind = '{kind}') AS written USING (id)"
        " WHERE now.checksum IS DISTINCT FROM written.checksum ORDER BY id"
    )
    return [row["id"] for row in select(db, query, 0, LAST_ID)]


def _checksums(kind: str) -> str:
    """Rows' digests are combined by XOR, so that their order on disk does not matter."""
    column, tables = SEALED[kind]
    rows = " UNION ALL ".join(
        f"SELECT {column} AS id, md5_number(to_json(t)::VARCHAR) AS digest"
        f" FROM stored.{table} AS t WHERE {column} BETWEEN $1 AND $2"
        for table in tables
    )
    return f"SELECT id, count(*) || ':' || bit_xor(digest) AS checksum FROM ({rows}) GROUP BY id"


def newest_forecast(db: Connection, league: str) -> Row | None:
    rows = select(db, "FROM stored.newest_forecasts WHERE league = ?", league)
    return rows[0] if rows else None
