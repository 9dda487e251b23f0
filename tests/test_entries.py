"""What the operator enters is an event, outranks the feeds, and can be withdrawn."""

from datetime import date

import pytest

from tests.support.feed import publish
from tests.support.homes import column, points, query, strengths, undo_last
from tests.support.leagues import TINY, invented
from updater.demo.invented import CLUBS
from updater.sources.sheets.squad_values import read_squad_values
from updater.sources.source import Unreadable

PLAYED, COMING = invented()[0], invented()[-1]


def row_of(home, match):
    where = "WHERE season = '2023-24' AND stage = 'regular' AND home = ? AND away = ?"
    return query(home, f"FROM matches {where}", match.home, match.away)[0]


def test_a_deduction_counts_from_its_date_and_can_be_undone(cli, running):
    before, early = points(cli, TINY), points(cli, TINY, "--as-of", "2023-08-30")
    cli("deduct", TINY, "cindervale", 20, "--date", "2023-09-01", "--reason", "unpaid wages")
    assert points(cli, TINY) == before | {"Cindervale": before["Cindervale"] - 20}
    assert points(cli, TINY, "--as-of", "2023-08-30") == early
    assert cli.rows("forecast", TINY, "--team", "cindervale")[0]["p_relegation"] > 0.99
    assert (
        cli.rows("forecast", TINY, "--as-of", "2023-09-05", "--team", "cindervale")[0]["points"] < 0
    )
    assert cli.rows("entries")[0]["description"] == "Cindervale -20 points in 2023-24: unpaid wages"
    undo_last(cli)
    assert points(cli, TINY) == before and not cli.rows("entries")
    assert column(running, "SELECT count(*) FROM events WHERE source = 'operator'") == [2]


def test_a_deduction_finds_its_season_by_date(cli, running):
    cli("deduct", TINY, "Cindervale", 3, "--date", "2022-09-01")
    assert column(running, "SELECT season FROM standings WHERE adjustment = -3") == ["2022-23"]


def test_a_result_outranks_the_feed_until_undone(cli, feed, running):
    before = strengths(running)[1]
    cli("result", TINY, PLAYED.home, PLAYED.away, "7 x 7")
    publish(feed, invented())
    cli("update")
    assert row_of(running, PLAYED)["home_goals_played"] == 7
    undo_last(cli)
    assert row_of(running, PLAYED)["home_goals"] == PLAYED.score[0]
    assert (strengths(running)[1][: len(before)] == before).all()


@pytest.mark.parametrize(
    ("options", "counted"),
    [
        (["--awarded", "0-3"], ["loss", "win", 0, 3]),
        (["--outcome", "away"], ["loss", "win", 0, 0]),
        (["--outcome", "both-lose", "--awarded", "0-3"], ["loss", "loss", 0, 0]),
    ],
)
def test_a_ruling_changes_the_table_and_not_the_strengths(cli, running, options, counted):
    versions = column(running, "SELECT count(*) FROM state_versions")
    for match in (PLAYED, COMING):
        cli("result", TINY, match.home, match.away, *options, "--date", match.day)
        row = row_of(running, match)
        assert [
            row[f"{side}_{field}"] for field in ("outcome", "goals") for side in ("home", "away")
        ] == counted
    assert column(running, "SELECT count(*) FROM state_versions") == versions


def test_a_playoff_result_stays_out_of_the_table(cli, running):
    before = points(cli, TINY)
    cli(
        "result",
        TINY,
        *CLUBS[:2],
        "1-1",
        "--stage",
        "playoff",
        "--winner",
        "away",
        "--date",
        "2023-11-01",
    )
    assert points(cli, TINY) == before and query(running, "FROM matches WHERE stage = 'playoff'")


def test_wrong_entries_are_refused(cli, running):
    cli("deduct", TINY, "Cindervale", 3, "--date", "2023-09-01")
    for arguments, words in [
        (["deduct", TINY, "Cindervale", "-3", "--date", "2023-09-01"], "--restore"),
        (["deduct", TINY, "Cindervale", 3, "--date", "2999-01-01"], "in the future"),
        (["deduct", TINY, "Cindervale", 3, "--date", "2023-09-01"], "already entry"),
        (["deduct", TINY, "Nobody", 3, "--date", "2023-09-01"], "No team is called"),
        (["result", TINY, *CLUBS[:2]], "Give the score"),
        (["result", TINY, *CLUBS[:2], "two-one"], "like 2-1"),
        (["result", TINY, *CLUBS[:2], "2-1", "--stage", "playoff"], "Give --date"),
        (["result", TINY, *CLUBS[:2], "2-1", "--date", "2024-08-15"], "in no season here"),
        (
            ["result", TINY, *CLUBS[:2], "2-1", "--date", "2015-08-15", "--season", "2023-24"],
            "outside 2023-24",
        ),
        (["undo", 1], "No entry 1"),
    ]:
        assert words in cli(*arguments, code=2).err
    assert len(cli.rows("entries")) == 1


def test_a_deduction_that_the_catalogue_also_ships_counts_once(cli, data):
    cli("import", "premier-league", data / "openfootball/2023-24/en.1.json")
    cli("deduct", "premier-league", "Everton", 10, "--date", "2023-11-18")
    assert points(cli, "premier-league")["Everton"] == 40


def test_squad_values_must_cover_the_league(cli, running, tmp_path):
    lines = ["Clube;Valor", *(f"{club.upper()};€{n + 1}0,5m" for n, club in enumerate(CLUBS[:6]))]
    (tmp_path / "values.csv").write_text("\n".join(lines[:-1]))
    assert (
        f"no value for {CLUBS[5]}" in cli("squad-values", TINY, tmp_path / "values.csv", code=1).err
    )
    (tmp_path / "values.csv").write_text("\n".join(lines))
    cli("squad-values", TINY, tmp_path / "values.csv")
    stored = "SELECT payload.values.Cindervale::DOUBLE FROM events WHERE type = 'squad_values_set'"
    assert column(running, stored) == [30.5]


@pytest.mark.parametrize(
    "amounts",
    [("1.2bn", "€250m"), ("1200", "250.0"), ("1.200,0", "250"), ("1,200,000,000", "250000000")],
)
def test_amounts_as_people_write_them(amounts):
    body = "Team\tMarket value\nA\t{}\nB\t{}\n".format(*amounts).encode()
    assert read_squad_values(body) == pytest.approx({"A": 1200, "B": 250})


def test_an_ambiguous_amount_is_refused():
    with pytest.raises(Unreadable, match="decimal mark"):
        read_squad_values(b"Team;Value\nA;1.200\nB;250\n")


def test_a_shipped_name_follows_its_club_through_a_rename(cli, feed):
    publish(feed, invented(clubs=("Tottenham Hotspur", *CLUBS[:19])), date(2023, 8, 20), "en.1")
    cli("update", "premier-league")
    cli("alias", "premier-league", "Lilywhites", "spurs")
    cli("alias", "premier-league", "Tottenham Hotspur", "Lilywhites")
    assert cli.rows("match", "premier-league", "spurs", CLUBS[0])[0]["home"] == "Lilywhites"
    assert (
        "Lilywhites -1" in cli("deduct", "premier-league", "spurs", 1, "--date", "2023-08-20").err
    )
