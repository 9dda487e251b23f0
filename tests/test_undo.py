"""Forecasts that counted an undone entry stay on record, and shape nothing that comes after."""

import json
from datetime import date

import pytest

from tests.support.feed import publish
from tests.support.homes import column, query, undo_last
from tests.support.leagues import TINY, as_csv, invented
from updater.home import Home


def races(home):
    script = (home.reports / "latest" / TINY / "data.js").read_text("utf-8")
    return json.loads(script.removeprefix("window.league = ").rstrip(";\n"))["specs"]["title"]


@pytest.mark.usefixtures("bundled")
def test_an_undone_import_is_no_baseline_and_is_not_drawn(cli, feed, running, tmp_path):
    spared = Home(tmp_path / "spared")
    cli("backup", spared.path)
    later = [match._replace(score=(0, 5)) for match in invented() if match.day > date(2023, 9, 12)]
    (tmp_path / "wrong.csv").write_text(as_csv(later))
    before = column(running, "SELECT max(forecast) FROM forecasts")[0]
    cli("import", TINY, tmp_path / "wrong.csv")
    tainted = column(
        running, "SELECT forecast FROM forecasts WHERE forecast > ? ORDER BY ALL", before
    )
    undo_last(cli)
    assert column(running, "SELECT forecast FROM withdrawn_forecasts ORDER BY ALL") == tainted
    publish(feed, invented(), date(2023, 10, 3))
    for home in (running, spared):
        for command in ("update", "report", "verify"):
            cli(command, "--home", home.path)
    moves = "SELECT team, zone, p_before, own_results FROM odds_moves ORDER BY ALL"
    assert query(running, moves) == query(spared, moves) != []
    assert races(running) == races(spared)


def test_an_undone_deduction_is_gone_from_earlier_days_too(cli, feed, running):
    def on_the_day():
        rows = cli.rows("forecast", TINY, "--as-of", "2023-09-12")
        return {row["team"]: (row["points"], row["p_title"]) for row in rows}

    publish(feed, invented(), date(2023, 9, 19))
    before = on_the_day()
    cli("deduct", TINY, "Cindervale", 12, "--date", "2023-09-01")
    cli("update")
    assert on_the_day() != before
    undo_last(cli)
    assert on_the_day() == before


def test_undoing_a_wrong_season_publishes_the_right_one_again(cli, running, tmp_path):
    (tmp_path / "next.csv").write_text(as_csv(invented(2024)))
    cli("import", TINY, tmp_path / "next.csv")
    undo_last(cli)
    known = query(running, "FROM odds_known_at(now()) ORDER BY team")
    assert known == query(running, "FROM latest_odds ORDER BY team")
    assert {row["season"] for row in known} == {"2023-24"}


def test_why_says_when_it_has_nothing_to_compare_with(cli, running):
    cli("alias", TINY, "The Embers", "Cindervale")
    cli("alias", TINY, "Cindervale", "The Embers")
    assert "Nothing to compare with" in cli("forecast", TINY, "--show", "why").out
