"""Moves rows between Python and the stored tables."""

import json
from collections.abc import Mapping, Sequence
from importlib.resources import files
from typing import Any, TypeAlias

import duckdb

Connection: TypeAlias = duckdb.DuckDBPyConnection
Row: TypeAlias = dict[str, Any]

ROWS_AT_ONCE = 2048  # parsing takes many times the memory of the text

# Extensions are downloads, and nothing here needs one.
NO_DOWNLOADS: dict[str, Any] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
}


def resource(name: str) -> str:
    return files("storage").joinpath(name).read_text("utf-8")


def saved_query(name: str) -> str:
    return resource(f"queries/{name}.sql")


def select(db: Connection, query: str, *parameters: object) -> list[Row]:
    result = db.execute(query, parameters)
    names = [column[0] for column in result.description]
    return [dict(zip(names, row, strict=True)) for row in result.fetchall()]


def insert(db: Connection, table: str, rows: Sequence[Mapping[str, Any]]) -> None:
    """Insert by column name. One JSON value is far faster than binding row by row."""
    if not rows:
        return
    columns = db.execute(f"FROM stored.{table} LIMIT 0").description
    types = {name: "VARCHAR" if kind == "JSON" else str(kind) for name, kind, *_ in columns}
    for start in range(0, len(rows), ROWS_AT_ONCE):
        some = [
            {name: row.get(name) for name in types} for row in rows[start : start + ROWS_AT_ONCE]
        ]
        db.execute(
            f"INSERT INTO stored.{table} SELECT unnest(from_json_strict(?, ?), max_depth := 2)",
            [json.dumps(some, default=str), json.dumps([types])],
        )


def replace(db: Connection, table: str, rows: Sequence[Mapping[str, Any]], **scope: str) -> None:
    """Replace the rows that have these values. Only for tables that can be derived again."""
    condition = " AND ".join(f"{column} = ?" for column in scope)
    db.execute(f"DELETE FROM stored.{table} WHERE {condition}", list(scope.values()))
    insert(db, table, [{**row, **scope} for row in rows])


def next_id(db: Connection, table: str, column: str) -> int:
    """Safe without a sequence, because one writer holds the lock."""
    query = f"SELECT coalesce(max({column}), 0) + 1 FROM stored.{table}"
    return int(db.execute(query).fetchall()[0][0])
