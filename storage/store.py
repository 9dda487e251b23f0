"""The one writer. It works on a private file, then publishes a read-only copy.

In DuckDB a reader and a writer in different processes lock each other out, so they share no file.
"""

import shutil
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import duckdb
from filelock import FileLock, Timeout

from storage import schema
from storage.damage import is_damage, read_everything
from storage.errors import StorageError
from storage.files import replacing
from storage.reader import reading
from storage.tables import NO_DOWNLOADS, Connection, select

FILE_FORMAT: dict[str, Any] = {
    "storage_compatibility_version": "v1.4.0",  # the oldest client that can read it
    # Each table's newest rows take whole blocks, which at the usual size are mostly empty.
    "default_block_size": 32768,
}


@contextmanager
def writing(
    private: Path,
    published: Path,
    remark: Callable[[str], None] = lambda text: None,
    *,
    scrub: bool = False,
) -> Iterator[Connection]:
    """Hold the lock and the private file. Whatever was committed is published on the way out.

    `scrub` reads the whole of a copy that looks untouched, and replaces it if it has rotted.
    """
    private.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(private.with_suffix(".lock"))
    try:
        lock.acquire(blocking=False)
    except Timeout:
        remark("Waiting for another Seasoncast to finish writing")
        lock.acquire()
    try:
        if not private.exists():
            _create(private, published)
        with _up_to_date(private) as db:
            yield db
            revision = str(select(db, "FROM stored.format")[0]["revision"])
            db.execute("CHECKPOINT")
        # Only now: touching the file while DuckDB holds it would drop DuckDB's own lock.
        _publish(private, published, revision, remark, scrub)
    except duckdb.Error as error:
        if is_damage(error) or isinstance(
            error, duckdb.FatalException | duckdb.TransactionException
        ):
            raise _unusable(private, published, error) from error
        raise
    finally:
        lock.release()


def _unusable(private: Path, published: Path, cause: BaseException) -> StorageError:
    return StorageError(
        f"Cannot use {private}: {cause}\nIf it is damaged, stop the daemon and move "
        f"{private.parent} aside. It will be made again from {published.name}."
    )


def _damage_in(path: Path) -> BaseException | None:
    try:
        with reading(path) as db:
            read_everything(db)
    except StorageError as error:
        return error.__cause__ or error
    return None


def _connect(path: Path) -> Connection:
    return duckdb.connect(path, config=NO_DOWNLOADS | FILE_FORMAT).execute("SET TimeZone = 'UTC'")


def _create(private: Path, published: Path) -> None:
    """A published copy holds everything, so a home that has only that (a backup) starts from it."""
    if Path(f"{private}.wal").exists():
        raise StorageError(f"{private} is missing, but its .wal is there. Restore both or neither.")
    with replacing(private) as draft:
        if published.exists():
            if damage := _damage_in(published):
                raise StorageError(f"Cannot use {published}: {damage}")
            shutil.copyfile(published, draft)
        else:
            _connect(draft).close()


def _up_to_date(private: Path) -> Connection:
    with ExitStack() as closing:
        db = closing.enter_context(_connect(private))
        if schema.is_current(db):
            closing.pop_all()
            return db
        found = schema.stored_format(db)
        db.execute("CHECKPOINT")
    if 0 < found < len(schema.migrations()):
        with replacing(private.with_name(f"before-migration-from-{found}.duckdb")) as backup:
            shutil.copyfile(private, backup)
    with _connect(private) as db, transaction(db):
        schema.migrate(db)
    return _connect(private)


@contextmanager
def transaction(db: Connection) -> Iterator[None]:
    db.begin()
    try:
        yield
        db.execute("UPDATE stored.format SET revision = uuid()")
    except BaseException:
        with suppress(duckdb.Error):
            db.rollback()
        raise
    db.commit()


def _publish(
    private: Path, published: Path, revision: str, remark: Callable[[str], None], scrub: bool
) -> None:
    if Path(f"{private}.wal").exists():
        raise StorageError(f"{private} could not be written in full. Is the disk full?")
    # A user who opened the copy for writing leaves a log that would taint the next copy.
    Path(f"{published}.wal").unlink(missing_ok=True)
    stamp = private.with_suffix(".published")
    last = stamp.read_bytes() if stamp.exists() else b""
    intact = published.exists() and last == _describe(published, revision)
    if intact and not (scrub and _damage_in(published)):
        return
    with replacing(published) as copy:
        shutil.copyfile(private, copy)
        if damage := _damage_in(copy):  # the last good copy is the way back
            raise _unusable(private, published, damage)
        copy.chmod(0o444)
    stamp.write_bytes(_describe(published, revision))
    if last.startswith(revision.encode()):
        remark(f"{published} was lost or changed, and has been published again from {private}")


def _describe(published: Path, revision: str) -> bytes:
    """Changes if the copy is out of date, or if anything has touched it."""
    status = published.stat()
    return f"{revision} {status.st_size} {status.st_mtime_ns}".encode()
