"""Finds damage in a database file. DuckDB notices it only in the blocks that it reads."""

import duckdb

from storage.tables import Connection, select


def is_damage(error: duckdb.Error) -> bool:
    """A failed checksum has no class of its own."""
    kinds = duckdb.IOException | duckdb.SerializationException
    return isinstance(error, kinds) or "Corrupt database file" in str(error)


def read_everything(db: Connection) -> None:
    tables = select(db, "FROM duckdb_tables() WHERE schema_name = 'stored'")
    for table in tables:
        db.execute(f"SELECT max(hash(COLUMNS(*))) FROM stored.{table['table_name']}").fetchall()
