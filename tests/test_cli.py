import csv
import io
import subprocess
import sys

import pytest

from tests.support.feed import publish
from tests.support.homes import column, configure, query, sizes
from tests.support.leagues import TINY, as_csv, invented
from tests.support.processes import COMMAND
from updater.demo.invented import CLUBS


def test_the_three_formats_agree(cli, running):
    rows = cli.rows("table", TINY)
    assert rows == query(running, "FROM standings WHERE season = '2023-24' ORDER BY position")
    as_text = list(csv.DictReader(io.StringIO(cli("table", TINY, "--format", "csv").out)))
    assert [(r["team"], int(r["points"])) for r in as_text] == [
        (r["team"], r["points"]) for r in rows
    ]
    assert rows[0]["team"] in cli("table", TINY).out.splitlines()[3]


def test_tables_of_other_seasons_and_days(cli, running):
    assert {row["played"] for row in cli.rows("table", TINY, "--season", "2022/23")} == {10}
    assert {row["played"] for row in cli.rows("table", TINY, "--as-of", "2022-08-22")} == {2}


def test_forecast_shows_the_stored_odds(cli, running):
    stored = {row["team"]: row for row in query(running, "FROM latest_odds")}
    for row in cli.rows("forecast", TINY):
        assert row.keys() == stored[row["team"]].keys()
        assert row["p_title"] == stored[row["team"]]["p_title"]


def test_a_computed_forecast_reproduces_a_stored_one_and_is_not_kept(cli, running):
    before = sizes(running)
    stored = cli.rows("forecast", TINY, "--as-of", "2023-08-29")
    larger = cli.rows("forecast", TINY, "--as-of", "2023-08-29", "--simulations", 1001)
    assert stored[0]["backfilled"] and stored[0]["forecast"] and larger[0]["forecast"] is None
    chances = [{row["team"]: row["p_title"] for row in rows} for rows in (stored, larger)]
    assert chances[0] == pytest.approx(chances[1], abs=0.0011)
    past = cli.rows("forecast", TINY, "--as-of", "2022-09-05")
    assert {(row["season"], row["played"]) for row in past} == {("2022-23", 4)}
    assert sizes(running) == before


def test_match_odds_equal_the_stored_ones_under_any_spelling(cli, running):
    stored = query(running, "FROM match_odds WHERE NOT backfilled")[0]
    (row,) = cli.rows("match", TINY, stored["home"].upper(), stored["away"].split()[0].lower())
    assert row["p_home"] == pytest.approx(stored["p_home"])
    scores = cli.rows("match", TINY, stored["home"], stored["away"], "--scores")
    draws = sum(s["probability"] for s in scores if s["home_goals"] == s["away_goals"])
    assert draws == pytest.approx(stored["p_draw"])


def test_wrong_calls_name_the_cause_and_the_way_out(cli, running):
    for arguments, words in [
        (["update", "premier-leage"], "Did you mean premier-league?"),
        (["table", "nowhere"], "It has tiny"),
        (["table", TINY, "--season", "1999"], "It has 2022-23, 2023-24"),
        (["table", TINY, "--season", "soon"], "like 2025-26"),
        (["forecast", TINY, "--as-of", "1999-01-01"], "starts on 2022-08-12"),
        (["forecast", TINY, "--as-of", "March"], "like 2025-03-01"),
        (["match", TINY, "Cindervael", "Elverstone"], "Did you mean Cindervale?"),
        (["match", TINY, "Cindervale", "cindervale"], "cannot play itself"),
        (["sql", "FROM nothing_here"], "does not exist"),
    ]:
        assert words in cli(*arguments, code=2).err


def test_an_empty_home_says_how_to_start(cli):
    assert "seasoncast demo" in cli("table", "premier-league", code=1).err
    assert "Name one" in cli("update", code=2).err


def test_sql_can_change_nothing_and_reach_no_file(cli, running, tmp_path):
    for statement in (
        "DELETE FROM stored.events",
        f"COPY events TO '{tmp_path}/out.csv'",
        f"FROM read_text('{running.config}')",
        "SET enable_external_access = true",
    ):
        cli("sql", statement, code=2)
    assert not (tmp_path / "out.csv").exists()
    assert cli.rows("sql", "SELECT count(*) AS n FROM latest_odds") == [{"n": 6}]


def test_odds_known_at_gives_only_what_had_been_published(cli, feed, running):
    publish(feed, invented(2023))
    cli("update")
    first, second = query(running, "FROM forecasts WHERE NOT backfilled ORDER BY forecast")
    known = "SELECT DISTINCT forecast FROM odds_known_at(?)"
    assert column(running, known, "2023-09-01") == []
    assert column(running, known, first["created_at"]) == [first["forecast"]]
    assert column(running, known, second["created_at"]) == [second["forecast"]]


def test_every_view_and_column_has_a_comment(running):
    views = "SELECT view_name FROM duckdb_views() WHERE schema_name = 'main' AND NOT internal"
    assert not column(running, f"{views} AND comment IS NULL")
    columns = f"FROM duckdb_columns() WHERE schema_name = 'main' AND table_name IN ({views})"
    assert query(running, columns) and not query(running, f"{columns} AND comment IS NULL")


def modules_loaded_by(arguments):
    script = (
        "import sys, atexit; from updater.cli import main;"
        "atexit.register(lambda: print(*sys.modules)); main()"
    )
    output = subprocess.check_output([sys.executable, "-c", script, *arguments], text=True)
    loaded = set(output.splitlines()[-1].split())
    assert "duckdb" in loaded
    return loaded


def test_light_commands_never_import_jax(running):
    for arguments in (["update"], ["table", TINY], ["forecast", TINY], ["match", TINY, *CLUBS[:2]]):
        assert "jax" not in modules_loaded_by(arguments), arguments


def test_reads_load_neither_pydantic_nor_numpy(running):
    for arguments in (["table", TINY], ["forecast", TINY], ["sql", "FROM seasons"], ["status"]):
        assert not {"pydantic", "numpy"} & modules_loaded_by(arguments), arguments


def test_odds_wait_until_every_club_has_appeared(cli, home, tmp_path):
    configure(home)
    (tmp_path / "first.csv").write_text(as_csv(invented()[:1]))
    assert "once every club has appeared" in cli("import", TINY, tmp_path / "first.csv").err
    assert "not every club" in cli("forecast", TINY, code=1).err


def test_the_demo_runs_in_a_home_of_its_own(home, feed, tmp_path):
    own = home._replace(path=tmp_path / "demo")
    output = subprocess.check_output([*COMMAND, "demo", "--home", own.path], text=True)
    assert "invented" in output and "seasoncast sql" in output and str(own.reports) in output
    assert not home.path.exists() and not feed.requests
    favourites = column(own, "SELECT team FROM latest_odds ORDER BY p_title DESC LIMIT 3")
    assert any(f"truly strongest club is {team}" in output for team in favourites)
