"""However the results arrive, the current strengths are those of a fresh run."""

from datetime import date
from itertools import pairwise

import duckdb
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.feed import publish
from tests.support.homes import assert_same_strengths, column, configure, job_for, query, sizes
from tests.support.leagues import TINY, as_csv, invented
from updater.actions.files import accept, import_files
from updater.actions.update import update
from updater.demo.invented import CLUBS
from updater.home import Home
from updater.sources.source import Hints

PAST, CURRENT = invented(2022, CLUBS[1:7]), invented(2023)


def load(folder, *batches):
    home = Home(folder)
    configure(home)
    for batch in batches:
        (folder / "results.csv").write_text(as_csv(batch))
        outcome = import_files(job_for(home), TINY, [folder / "results.csv"], Hints(dates=None))
        if any("is unfinished" in problem for problem in outcome.problems):
            # A lone match from the next season looks like a mistyped year, and must be confirmed.
            outcome = accept(job_for(home), TINY, None, discard=False)
        assert not outcome.problems
    return home


@settings(max_examples=8)
@given(st.permutations(PAST + CURRENT), st.sets(st.integers(1, 59), max_size=3), st.integers(0, 59))
def test_any_order_of_arrival_with_a_correction(tmp_path_factory, shuffled, cuts, wrong):
    first_heard = [m._replace(score=(7, 7)) if n == wrong else m for n, m in enumerate(shuffled)]
    edges = [0, *sorted(cuts), len(shuffled)]
    batches = [first_heard[start:end] for start, end in pairwise(edges)]
    piecemeal = load(tmp_path_factory.mktemp("piecemeal"), *batches, [shuffled[wrong]])
    assert_same_strengths(piecemeal, load(tmp_path_factory.mktemp("fresh"), PAST + CURRENT))


def test_day_by_day_equals_all_at_once_and_never_replays(cli, feed, home, tmp_path):
    configure(home)
    configure(Home(tmp_path / "once"))
    publish(feed, PAST)
    for day in sorted({match.day for match in CURRENT}):
        publish(feed, CURRENT, day)
        cli("update", TINY)
    cli("update", TINY, "--home", tmp_path / "once")
    assert_same_strengths(home, Home(tmp_path / "once"))
    assert all(column(home, "SELECT is_current FROM state_versions"))


@pytest.mark.parametrize("index", [10, 40], ids=["past season", "this season"])
def test_a_correction_branches_from_before_it_and_keeps_the_old_versions(tmp_path, index):
    home, wrong = load(tmp_path, PAST + CURRENT), (PAST + CURRENT)[index]
    before = query(home, "FROM team_strengths ORDER BY version, team")
    forecasts = query(home, "FROM season_odds ORDER BY forecast, team")
    load(tmp_path, [wrong._replace(score=(8, 0))])

    versions = query(home, "FROM state_versions ORDER BY version")
    assert min(row["as_of"] for row in versions if not row["is_current"]) == wrong.day
    current = [row for row in versions if row["is_current"]]
    assert [row["parent_version"] for row in current] == [None] + [
        r["version"] for r in current[:-1]
    ]
    kept = query(
        home,
        "SELECT * EXCLUDE (created_at, is_current) FROM strength_history ORDER BY version, team",
    )
    assert kept[: len(before)] == before
    assert query(home, "FROM season_odds ORDER BY forecast, team")[: len(forecasts)] == forecasts


def test_rebuild_needs_only_the_log(cli, home, tmp_path):
    original, bare = (
        load(tmp_path / "original", PAST, CURRENT[:20]),
        load(home.path, PAST, CURRENT[:20]),
    )
    bare.config.unlink()
    with duckdb.connect(bare.store) as db:
        for (table,) in db.sql("SELECT table_name FROM duckdb_tables()").fetchall():
            if table not in ("events", "format"):
                db.execute(f"DELETE FROM stored.{table}")
    cli("rebuild")
    assert_same_strengths(original, bare)
    for view in ("standings", "matches"):
        assert query(original, f"FROM {view} ORDER BY ALL") == query(
            bare, f"FROM {view} ORDER BY ALL"
        )


def test_rebuild_mends_a_damaged_version_and_otherwise_adds_nothing(cli, home, tmp_path):
    original, damaged = (load(path, PAST + CURRENT) for path in (tmp_path / "original", home.path))
    cli("rebuild")
    assert sizes(damaged) == sizes(original)
    with duckdb.connect(damaged.store) as db:
        db.execute("UPDATE stored.strengths SET attack = 9 WHERE version = 5")
    cli("rebuild")
    assert_same_strengths(original, damaged)
    assert query(damaged, "SELECT count(*) FROM forecasts") == query(
        original, "SELECT count(*) FROM forecasts"
    )


def test_a_crash_after_the_events_are_logged_is_caught_up(cli, feed, home):
    configure(home)
    publish(feed, CURRENT, date(2023, 9, 5))

    def crash(what, done, total):
        if "simulating" in what:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        update(job_for(home)._replace(progress=crash), [TINY])
    assert "0 new events, 5 new forecasts" in cli("update").err
    assert column(home, "SELECT max(event_seq) FROM forecasts") == column(
        home, "SELECT max(seq) FROM events"
    )
