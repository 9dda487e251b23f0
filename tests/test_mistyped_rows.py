"""A slip in a hand-typed file is stopped, or can be taken back."""

import pytest

from tests.support.homes import column, configure, points, query
from tests.support.leagues import TINY, as_csv, invented

FIRST_ROUND = ["2023-08-12,Oak,Pine,2-1", "2023-08-12,Elm,Ash,1-3"]


@pytest.fixture
def load(cli, home):
    configure(home, "[leagues.sun]\nrules = { teams = 4 }")

    def run(*rows, code=0):
        (home.path / "typed.csv").write_text("\n".join(["Date,Home,Away,Score", *rows, ""]))
        return cli("import", "sun", home.path / "typed.csv", code=code).err

    return run


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("2024-11-20,Oak,Elm,", "would start 2024-25 while 2023-24 is unfinished"),
        ("2023-08-12,Oak,Elm,2-1", "clashes with Oak 2-1 Pine"),
        ("2023-08-26,Oak,Pine,0-4", "would replace Oak 2-1 Pine"),
        ("2023-08-19,Oak Reserves,Elm,0-4", "seasoncast alias sun 'Oak Reserves' Oak"),
        ("2023-08-19,Pyne,Elm,0-4", "seasoncast alias sun Pyne Pine"),
    ],
)
def test_a_slip_is_set_aside(cli, load, row, cause):
    load(*FIRST_ROUND)
    before = points(cli, "sun")
    assert cause in load(row, code=1)
    assert points(cli, "sun") == before


def test_turning_a_match_round_corrects_it(cli, load):
    load(*FIRST_ROUND)
    load(FIRST_ROUND[0], "2023-08-12,Ash,Elm,3-1")
    assert points(cli, "sun") == {"Oak": 3, "Ash": 3, "Pine": 0, "Elm": 0}


def test_an_import_can_be_undone_newest_first(cli, home, load):
    load(*FIRST_ROUND)
    before = points(cli, "sun")
    load("2024-11-20,Oak,Elm,", code=1)
    cli("accept", "sun")
    first, second = column(home, "SELECT seq FROM entries ORDER BY seq")
    assert f"Undo entry {second}" in cli("undo", first, code=2).err
    cli("undo", second)
    assert points(cli, "sun") == before and len(cli.rows("forecast", "sun")) == 4


def test_an_overfull_season_is_flagged(cli, load):
    load(*FIRST_ROUND)
    load("2023-08-19,Pyne,Elm,0-4", code=1)
    cli("accept", "sun")
    assert "has 5 clubs" in cli.rows("status")[0]["questions"][0]


def test_repeated_meetings_are_told_apart_in_partial_files(home, load):
    configure(home, "[leagues.sun]\nrules = { teams = 4, meetings = 4 }")
    load(*FIRST_ROUND)
    load(FIRST_ROUND[1], "2023-11-04,Oak,Pine,0-0")
    load("2023-08-19,Oak,Pine,2-1")  # a corrected date
    rows = query(
        home, "SELECT day::VARCHAR, home_goals FROM matches WHERE home = 'Oak' ORDER BY day"
    )
    assert [tuple(row.values()) for row in rows] == [("2023-08-19", 2), ("2023-11-04", 0)]


@pytest.mark.usefixtures("bundled")
def test_undoing_the_import_that_began_a_season_brings_back_the_last_one(cli, home, tmp_path):
    configure(home)
    for year in (2022, 2023):
        (tmp_path / "season.csv").write_text(as_csv(invented(year)))
        cli("import", TINY, tmp_path / "season.csv")
    for seasons in (["2022-23"], []):
        cli("undo", cli.rows("entries")[-1]["seq"])
        assert column(home, "SELECT DISTINCT season FROM latest_odds") == seasons
        cli("report")
        cli("verify")
