"""Ways to set a home up and look into it."""

import os

import duckdb
import numpy as np

from storage import schema
from storage.reader import reading
from storage.tables import select
from tests.support.leagues import TINY_CONFIG
from updater.home.settings import load_settings
from updater.sources.replies import Reply
from updater.steps.job import Job
from updater.steps.record import record
from updater.steps.setup import league_setup


def configure(home, text=TINY_CONFIG):
    home.path.mkdir(parents=True, exist_ok=True)
    home.config.write_text(text, "utf-8")


def job_for(home, now=None):
    job = Job(home, load_settings(home))
    return job._replace(clock=lambda: now) if now else job


def query(home, sql, *parameters):
    with reading(home.history) as db:
        return select(db, sql, *parameters)


def column(home, sql, *parameters):
    return [next(iter(row.values())) for row in query(home, sql, *parameters)]


def sizes(home):
    views = ("events", "state_versions", "forecasts")
    return [column(home, f"SELECT count(*) FROM {view}")[0] for view in views]


def damage(path, table):
    """Rot in one of a table's blocks, which leaves the file's size and time as they were."""
    with reading(path) as db:
        query = f"FROM pragma_storage_info('stored.{table}') WHERE block_id >= 0"
        block = select(db, query)[0]["block_id"]
    before = path.stat()
    path.chmod(0o644)
    with path.open("r+b") as file:
        file.seek(3 * 4096 + block * 32768 + 200)  # three headers come first
        file.write(b"bit rot!")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def strengths(home):
    """The current branch, as labels and an array."""
    rows = query(home, "FROM team_strengths ORDER BY league, season, as_of, team")
    numbers = [[r["attack"], r["attack_sd"], r["defence"], r["defence_sd"]] for r in rows]
    return [(row["as_of"], row["round"], row["team"]) for row in rows], np.array(numbers)


def assert_same_strengths(first, second):
    (labels, numbers), (other_labels, other_numbers) = strengths(first), strengths(second)
    assert labels == other_labels
    np.testing.assert_allclose(numbers, other_numbers, rtol=0, atol=1e-9)


def recorded(home, slug, paths):
    """Take files in one by one, up to the fold and no further. Returns it, and the refusals."""
    job = job_for(home)
    with duckdb.connect() as db:
        schema.migrate(db, comments=False)
        replies = [Reply("file", str(path), path.read_bytes(), imported=True) for path in paths]
        known, _, refusals = record(db, job, league_setup(slug, job.settings), replies, [])
    return known, refusals


def points(cli, *arguments):
    return {row["team"]: row["points"] for row in cli.rows("table", *arguments)}


def undo_last(cli):
    cli("undo", cli.rows("entries")[-1]["seq"])
