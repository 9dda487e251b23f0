"""Short, seeded versions of the fault runs, and the faults that need no long run."""

import shutil
import subprocess
import sys
from datetime import date

import pytest

from tests.faults.kills import kill_during_updates
from tests.faults.soak import soak
from tests.support.feed import publish
from tests.support.homes import column, configure, damage, sizes
from tests.support.leagues import TINY, TINY_CONFIG, invented
from tests.support.processes import COMMAND, process
from updater.demo.invented import as_openfootball


def test_kills_lose_and_double_nothing(feed, tmp_path):
    assert sum(kill_during_updates(feed, tmp_path / "kills", kills=3).values()) == 3


def test_the_daemon_rolls_over_a_season_on_a_fast_clock(feed, home):
    configure(home, f"{TINY_CONFIG}\n[service]\nport = 0\nkeep_reports = 5")
    documents = {f"{y}-{y - 1999}/tiny.json": as_openfootball(invented(y)) for y in (2022, 2023)}
    found = soak(feed, home, [TINY], documents, date(2023, 6, 25), date(2023, 8, 15), seed=3)
    assert [row["status"] for row in found["seasons"]] == ["complete", "running"]


@pytest.mark.parametrize("share", [0.001, 0.05, 0.5])
def test_a_disk_that_fills_gives_a_clear_error_and_then_recovers(cli, feed, running, share):
    room = int(share * running.store.stat().st_size)
    before = sizes(running)
    publish(feed, invented())
    failed = subprocess.run(
        ["prlimit", f"--fsize={room}", *COMMAND, "update"], capture_output=True, text=True
    )
    assert (
        failed.returncode == 1 and "too large" in failed.stderr and "Traceback" not in failed.stderr
    )
    assert sizes(running) == before
    cli("update")
    cli("verify")
    assert column(running, "SELECT played FROM seasons WHERE season = '2023-24'") == [30]


@pytest.mark.parametrize("remains", [b"", b"not a database" * 1000, None])
def test_a_damaged_or_deleted_copy_is_published_again(cli, running, remains):
    before = sizes(running)
    running.history.unlink()
    if remains is not None:
        running.history.write_bytes(remains)
        assert "rebuild" in cli("table", TINY, code=1).err
    assert "published again" in cli("update").err
    assert sizes(running) == before


def test_a_damaged_store_never_replaces_the_good_copy(cli, running):
    before = running.history.read_bytes()
    damage(running.store, "opening_states")
    failed = cli("alias", TINY, "The Cinders", "Cindervale", code=1)
    assert "Corrupt" in failed.err and "aside" in failed.err
    assert running.history.read_bytes() == before
    shutil.rmtree(running.private)
    cli("verify")


def test_rot_in_the_copy_reaches_no_backup(cli, running, tmp_path):
    damage(running.history, "forecast_matches")
    assert "Corrupt" in cli("forecast", TINY, "--show", "matches", code=1).err
    assert "published again" in cli("backup", tmp_path / "backup").err
    cli("verify", "--home", tmp_path / "backup")


def test_a_user_who_writes_to_the_copy_taints_nothing(cli, feed, running):
    running.history.chmod(0o644)
    script = "import duckdb, sys; db = duckdb.connect(sys.argv[1]); db.sql('DELETE FROM stored.standings'); print(flush=True); input()"
    with process(
        sys.executable, "-c", script, running.history, stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as user:
        user.stdout.readline()
        assert "lock" in cli("table", TINY, code=1).err
        publish(feed, invented())
        cli("update")
        assert len(cli.rows("table", TINY)) == 6
        user.communicate("\n")
    cli("verify")
