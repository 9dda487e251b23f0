"""Verify, backup, export and migrations."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import duckdb
import pandas as pd
import pytest

from storage import schema
from tests.support.feed import publish
from tests.support.homes import assert_same_strengths, column, query, sizes
from tests.support.leagues import TINY, invented
from updater.home import Home


def tamper(home, statement):
    with duckdb.connect(home.store) as db:
        db.execute(f"{statement}; UPDATE stored.format SET revision = uuid()")


@pytest.mark.parametrize(
    ("statement", "fault"),
    [
        ("UPDATE stored.standings SET points = 99 WHERE position = 1", "standings differs"),
        ("UPDATE stored.strengths SET attack = 1 WHERE version = 7", "version 7 differs"),
        (
            "UPDATE stored.forecast_teams SET p_title = 0.5 WHERE forecast = 2",
            "Forecast 2 has been altered",
        ),
        ("UPDATE stored.forecasts SET seed = 5 WHERE NOT backfilled", "cannot be reproduced"),
        ("DELETE FROM stored.events WHERE seq = 30", "missing or doubled"),
    ],
)
def test_verify_finds_what_was_changed(cli, running, statement, fault):
    cli("verify")
    tamper(running, statement)
    assert fault in cli("verify", code=1).err


@pytest.mark.usefixtures("bundled")
def test_verify_finds_an_altered_explanation(cli, running):
    cli("report")
    cli("verify")
    tamper(running, "UPDATE stored.forecast_moves SET own_results = 0.5")
    assert "Explanation" in cli("verify", code=1).err


def test_a_backup_is_a_home_that_carries_on(cli, feed, running, tmp_path):
    cli("backup", tmp_path / "backup")
    assert "not an empty folder" in cli("backup", tmp_path / "backup", code=2).err
    restored = Home(shutil.copytree(tmp_path / "backup", tmp_path / "restored"))
    publish(feed, invented())
    for home in (running, restored):
        cli("--home", home.path, "update")
    cli("verify", "--home", restored.path)
    assert sizes(restored) == sizes(running)
    assert_same_strengths(restored, running)


def test_losing_the_private_folder_loses_nothing(cli, running):
    before = sizes(running)
    shutil.rmtree(running.private)
    cli("update")
    assert sizes(running) == before


def test_export_gives_each_view_whole(cli, running, tmp_path):
    for format, read in (("parquet", duckdb.read_parquet), ("csv", duckdb.read_csv)):
        paths = [
            Path(line)
            for line in cli("export", tmp_path / "out", "--format", format).out.splitlines()
        ]
        assert len(paths) > 15
        for path in paths:
            assert len(read(str(path))) == column(running, f"SELECT count(*) FROM {path.stem}")[0]
    assert pd.read_csv(tmp_path / "out/latest_odds.csv").p_title.sum() == pytest.approx(1)


def test_a_newer_database_is_refused_untouched(cli, running):
    tamper(running, "UPDATE stored.format SET format = 99")
    running.history.unlink()
    shutil.copy(running.store, running.history)
    before = running.store.read_bytes(), running.history.read_bytes()
    for command in (["update"], ["rebuild"], ["table", TINY]):
        assert "newer Seasoncast" in cli(*command, code=1).err
    assert (running.store.read_bytes(), running.history.read_bytes()) == before


def test_a_migration_backs_up_first_and_is_all_or_nothing(cli, running, monkeypatch):
    shipped, read = schema.migrations(), schema.resource
    script = ["CREATE TABLE stored.extra (n INTEGER); SELECT error('halfway')"]
    monkeypatch.setattr(schema, "migrations", lambda: [*shipped, "next"])
    monkeypatch.setattr(
        schema, "resource", lambda name: script[0] if name.endswith("next") else read(name)
    )
    table = query(running, "FROM standings")
    with pytest.raises(duckdb.Error):
        cli("update")
    script[0] = "CREATE TABLE stored.extra (n INTEGER)"
    cli("table", TINY)
    assert query(running, "FROM standings") == table and query(running, "FROM stored.extra") == []
    with duckdb.connect(
        running.private / f"before-migration-from-{len(shipped)}.duckdb", read_only=True
    ) as db:
        assert db.sql("SELECT format FROM stored.format").fetchall() == [(len(shipped),)]


@pytest.mark.usefixtures("bundled")
def test_duckdb_1_4_reads_every_view_and_documented_query(cli, running):
    from tests.test_docs import documented_queries

    if not (folder := os.environ.get("SEASONCAST_TEST_OLD_DUCKDB")):
        pytest.skip("SEASONCAST_TEST_OLD_DUCKDB does not name a folder that holds duckdb 1.4")
    cli("report")
    views = column(
        running,
        "SELECT 'FROM ' || view_name FROM duckdb_views() WHERE schema_name = 'main' AND NOT internal",
    )
    queries = views + [
        text.replace("premier-league", TINY).replace("Arsenal", "Cindervale")
        for text in documented_queries()
    ]
    script = (
        "import duckdb, sys; db = duckdb.connect(sys.argv[1], read_only=True); print(duckdb.__version__[:3]);"
        "[print(len(db.sql(query).fetchall())) for query in sys.argv[2:]]"
    )
    output = subprocess.check_output(
        [sys.executable, "-c", script, running.history, *queries],
        env={"PYTHONPATH": folder},
        text=True,
    )
    assert output.split() == ["1.4", *(str(len(query(running, text))) for text in queries)]
