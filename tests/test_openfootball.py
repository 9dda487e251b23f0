import json
from datetime import UTC, date, datetime

import pytest

from tests.support.feed import publish
from tests.support.homes import column, configure, query, sizes
from tests.support.leagues import PLAIN_LEAGUE, TINY, invented
from updater.demo.invented import CLUBS, as_openfootball
from updater.sources import openfootball
from updater.sources.source import Hints

LONDON = PLAIN_LEAGUE.model_copy(update={"timezone": "Europe/London"})


def read_one(**fields):
    listing = {"round": "Matchday 3", "date": "2023-08-26", "team1": "A", "team2": "B"} | fields
    body = json.dumps({"name": "Plain 2023/24", "matches": [listing]}).encode()
    return openfootball.read(body, LONDON, Hints())[0]


@pytest.mark.parametrize(
    ("fields", "status", "goals"),
    [
        ({"score": {"ht": [0, 0], "ft": [2, 1]}}, "played", (2, 1)),
        ({"score": [0, 0]}, "played", (0, 0)),
        ({"score": {}}, "scheduled", None),
        ({}, "scheduled", None),
        ({"score": {"ht": [1, 0]}}, "scheduled", None),
        ({"score": {"ft": [3, 0]}, "status": "awarded"}, "awarded", (3, 0)),
        ({"score": {"ft": [1, 0]}, "status": "abandoned"}, "abandoned", None),
        ({"status": "canceled"}, "cancelled", None),
    ],
)
def test_score_shapes(fields, status, goals):
    report = read_one(**fields)
    assert (report.status, report.goals) == (status, goals)


@pytest.mark.parametrize(
    ("fields", "stage"),
    [
        ({"round": "3. Round"}, "regular"),
        ({"round": "Regular, Matchday 3"}, "regular"),
        ({"round": "Relegation, Matchday 35"}, "regular"),
        ({"round": "Matchday 35", "stage": "Playoffs - Championship"}, "regular"),
        ({"round": "Finals, Final"}, "playoff"),
        ({"round": "", "stage": "Playoffs"}, "playoff"),
    ],
)
def test_stages(fields, stage):
    assert read_one(**fields).stage == stage


def test_local_times_become_utc():
    assert read_one(time="15:00").kickoff == datetime(2023, 8, 26, 14, tzinfo=UTC)
    assert read_one().kickoff is None


def test_wrong_years_are_mended_from_the_round():
    matches = invented(clubs=CLUBS[:20])
    misdated = [m._replace(day=m.day.replace(year=2023)) if m.round > 32 else m for m in matches]
    reports = openfootball.read(as_openfootball(misdated), LONDON, Hints(2023))
    assert [report.day for report in reports] == [match.day for match in matches]
    assert reports[-1].listed_date.startswith("2023")


def test_the_first_run_loads_five_past_seasons_and_backfills_the_newest(cli, feed, home):
    configure(home)
    for year in (2014, 2015, 2016, 2017, 2019, 2020, 2021):
        publish(feed, invented(year))
    publish(feed, invented(2022), date(2022, 9, 5))
    cli("update", TINY)
    seasons = column(home, "SELECT season FROM seasons ORDER BY season")
    assert seasons == ["2016-17", "2017-18", "2019-20", "2020-21", "2021-22", "2022-23"]
    forecasts = query(home, "SELECT round, backfilled FROM forecasts ORDER BY forecast")
    assert [tuple(row.values()) for row in forecasts] == [(n, n < 4) for n in range(5)]


def test_a_backfilled_forecast_sees_no_later_match(cli, feed, home, tmp_path):
    odds = "SELECT team, p_title, expected_points FROM season_odds WHERE round = 3 ORDER BY team"
    configure(home)
    publish(feed, invented())
    cli("update", TINY)
    early = home._replace(path=tmp_path / "early")
    configure(early)
    publish(feed, invented(), date(2023, 8, 28))
    cli("update", TINY, "--home", early.path)
    assert query(home, odds) == query(early, odds)


def test_an_unchanged_reordered_or_shrunken_file_changes_nothing(cli, feed, home):
    configure(home)
    matches = invented()
    publish(feed, matches)
    cli("update", TINY)
    before = sizes(home)
    for version in (matches, matches[::-1], matches[:9], matches):
        publish(feed, version)
        assert "nothing new" in cli("update").err
        assert sizes(home) == before


def test_an_unfinished_season_names_no_champion_and_does_not_block_the_next(cli, feed, home):
    configure(home)
    publish(feed, invented(2022), date(2022, 10, 10))
    cli("update", TINY)
    publish(feed, invented(2023), date.min)
    cli("update")
    rows = query(home, "SELECT status, champion FROM seasons ORDER BY season")
    assert [tuple(row.values()) for row in rows] == [("incomplete", None), ("upcoming", None)]
    assert set(column(home, "SELECT season FROM latest_odds")) == {"2023-24"}


def test_offline_update_says_so_and_changes_nothing(cli, feed, home):
    feed.__exit__()
    message = cli("update", "premier-league", code=1).err
    assert all(word in message for word in ("network", "seasoncast import", "seasoncast demo"))
    assert not home.path.exists()
