"""Opens the published copy. Everything that only reads comes through here."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from storage import schema
from storage.damage import is_damage
from storage.errors import StorageError
from storage.tables import NO_DOWNLOADS, Connection

REPAIR = "`seasoncast rebuild`, or the daemon, publishes a fresh copy."


@contextmanager
def reading(published: Path, writable_folder: Path | None = None) -> Iterator[Connection]:
    """A connection that can change nothing and reach no other file, so it is fit for users' SQL."""
    if not published.exists():
        raise StorageError(
            f"There is no history in {published.parent}. Start with "
            "`seasoncast update LEAGUE`, `seasoncast import LEAGUE FILE` or `seasoncast demo`."
            f"\nIf {published.name} was deleted, {REPAIR}"
        )
    # Attached, because connecting by path would return an older copy that is still open.
    with duckdb.connect(config=NO_DOWNLOADS | {"temp_directory": ""}) as db:
        quoted = str(published).replace("'", "''")
        try:
            db.execute(f"ATTACH '{quoted}' AS history (READ_ONLY); USE history")
            schema.stored_format(db)  # refuses a newer release's file
        except duckdb.Error as error:
            raise StorageError(f"Cannot read {published}: {error}\n{REPAIR}") from error
        if writable_folder:
            db.execute("SET allowed_directories = ?", [[str(writable_folder)]])
        db.execute(
            "SET TimeZone = 'UTC'; SET enable_progress_bar = false;"
            "SET enable_external_access = false; SET lock_configuration = true"
        )
        try:
            yield db
        except duckdb.Error as error:
            if not is_damage(error):
                raise
            raise StorageError(f"{published} is damaged: {error}\n{REPAIR}") from error
