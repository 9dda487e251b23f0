"""OpenLigaDB, football-data.org and football-data.co.uk, and how sources are merged."""

import asyncio
import json
from datetime import UTC, date, datetime, timedelta

import pytest

from tests.support.feed import publish
from tests.support.homes import column, configure, job_for, points, query
from tests.support.leagues import TINY, as_csv, invented
from updater.actions.update import update
from updater.demo.invented import CLUBS
from updater.sources import client, fetch, football_data_uk

CONFIG = """
[leagues.tiny]
timezone = "America/Sao_Paulo"
codes = { openfootball = "tiny", openligadb = "tl", football-data-org = "TL", football-data-uk = "T9" }
rules = { teams = 6, relegated = 1 }
"""
TOKEN = "s3cret-t0ken"
ORG_PATH = "competitions/TL/matches?season=2023"
MATCHES = invented()
NOW = datetime(2024, 1, 10, tzinfo=UTC)


def org_match(match, status="FINISHED", **fields):
    return {
        "season": {"startDate": "2023-08-12"},
        "utcDate": f"{match.day}T18:00:00Z",
        "status": status,
        "matchday": match.round,
        "homeTeam": {"name": f"{match.home} FC"},
        "awayTeam": {"name": f"{match.away} FC"},
        "score": {
            "duration": "REGULAR",
            "fullTime": dict(zip(("home", "away"), match.score, strict=True)),
        },
    } | fields


def serve_org(feed, listings):
    feed.documents[ORG_PATH] = json.dumps(
        {"competition": {"code": "TL"}, "matches": listings}
    ).encode()


def run(home):
    (outcome,) = update(job_for(home, NOW), [TINY])
    return outcome


@pytest.fixture
def with_token(home, monkeypatch):
    configure(home, CONFIG.replace('openligadb = "tl", ', ""))
    monkeypatch.setenv("SEASONCAST_PAST_SEASONS", "0")
    monkeypatch.setenv("SEASONCAST_SOURCES__FOOTBALL_DATA_ORG__TOKEN", TOKEN)


def match_row(home, match, stage="regular"):
    where = "WHERE home LIKE ? || '%' AND away LIKE ? || '%' AND stage = ?"
    return query(home, f"FROM matches {where}", match.home, match.away, stage)[0]


def test_only_finished_league_matches_count(feed, home, with_token):
    statuses = [
        "FINISHED",
        "AWARDED",
        "IN_PLAY",
        "PAUSED",
        "SUSPENDED",
        "POSTPONED",
        "CANCELLED",
        "TIMED",
    ]
    shootout = {
        "duration": "PENALTY_SHOOTOUT", "winner": "AWAY_TEAM",
        "fullTime": {"home": 4, "away": 6}, "regularTime": {"home": 1, "away": 1},
    }  # fmt: skip
    final = org_match(MATCHES[0], stage="FINAL", score=shootout)
    serve_org(feed, [*map(org_match, MATCHES, statuses), final])
    publish(feed, MATCHES, date.min)
    assert not run(home).problems
    assert [match_row(home, match)["status"] for match in MATCHES[:8]] == [
        "played", "awarded", "in_play", "in_play", "abandoned", "postponed", "cancelled", "scheduled"
    ]  # fmt: skip
    assert column(home, "SELECT sum(played) FROM standings") == [4]
    assert match_row(home, MATCHES[1])["home_goals_played"] is None
    assert match_row(home, MATCHES[0], "playoff")["away_goals"] == 1


def test_sources_are_merged_field_by_field(cli, feed, home, with_token):
    moved = org_match(MATCHES[0], utcDate="2023-08-16T01:30:00Z")  # the evening before, in Brazil
    disputed = org_match(MATCHES[1]._replace(score=(9, 9)))
    serve_org(feed, [moved, disputed, *(org_match(m, "TIMED") for m in MATCHES[2:])])
    publish(feed, MATCHES, date(2023, 8, 28))
    assert not run(home).problems
    assert column(home, "SELECT count(*) FROM matches") == [30]
    row = match_row(home, MATCHES[0])
    assert (row["day"], row["kickoff"]) == (
        date(2023, 8, 15),
        datetime(2023, 8, 16, 1, 30, tzinfo=UTC),
    )
    assert match_row(home, MATCHES[2])["status"] == "played"  # only the second source has it yet
    assert match_row(home, MATCHES[1])["home_goals"] == 9
    assert "football-data-org 9-9" in cli.rows("status")[0]["questions"][0]
    configure(home, '[sources]\norder = ["openfootball"]\n' + home.config.read_text())
    run(home)
    assert match_row(home, MATCHES[1])["home_goals"] == MATCHES[1].score[0]


def test_official_points_reveal_a_deduction(cli, feed, home, with_token):
    serve_org(feed, [*map(org_match, MATCHES)])
    table = [{"team": {"name": f"{CLUBS[2]} FC"}, "won": 4, "draw": 1, "points": 7}]
    feed.documents["competitions/TL/standings"] = json.dumps(
        {
            "competition": {"code": "TL"},
            "season": {"startDate": "2023-08-12"},
            "standings": [{"type": "TOTAL", "table": table}],
        }
    ).encode()
    assert "seasoncast deduct tiny 'Cindervale FC' 6 --season 2023-24" in run(home).doubts[0]
    before = points(cli, TINY)
    cli("deduct", TINY, "Cindervale FC", 6, "--season", "2023-24", "--date", "2023-10-01")
    assert points(cli, TINY)["Cindervale FC"] == before["Cindervale FC"] - 6
    assert not cli.rows("status")[0]["questions"]


def test_the_token_goes_only_to_its_provider_and_is_written_nowhere(cli, feed, home, with_token):
    publish(feed, MATCHES)
    echo = json.dumps({"message": f"Your API token {TOKEN} is invalid."}).encode()
    feed.documents[ORG_PATH] = lambda request: request.answer(400, echo)
    (problem,) = run(home).problems
    assert "is invalid" in problem and TOKEN not in problem
    for path, headers in feed.requests:
        assert (headers["X-Auth-Token"] == TOKEN) == path.startswith("competitions/")
    assert not any(
        TOKEN.encode() in path.read_bytes() for path in home.path.rglob("*") if path.is_file()
    )


def test_the_eleventh_request_in_a_minute_waits(monkeypatch):
    waits = []

    async def sleep(seconds):
        waits.append(seconds)

    monkeypatch.setattr(asyncio, "sleep", sleep)
    for _ in range(11):
        asyncio.run(client._keep_within_limit("provider", 10))
    assert len(waits) == 1 and waits[0] > 0


def test_openligadb_gives_the_score_after_90_minutes(feed, home):
    def listing(match, finished, *results):
        return {
            "leagueSeason": 2023, "leagueShortcut": "tl", "matchDateTimeUTC": f"{match.day}T18:00:00Z",
            "group": {"groupName": "1. Spieltag", "groupOrderID": 1}, "matchIsFinished": finished,
            "team1": {"teamName": match.home}, "team2": {"teamName": match.away},
            "matchResults": [{"pointsTeam1": n, "pointsTeam2": 0} | kind for n, kind in results],
        }  # fmt: skip

    listings = [
        listing(MATCHES[0], True, (3, {"resultTypeID": 2}), (1, {"resultTypeID": 1})),
        listing(
            MATCHES[1],
            True,
            (1, {"resultTypeID": 2, "resultTypeKind": "HalfTime"}),
            (2, {"resultTypeKind": "After90Minutes"}),
        ),
        listing(MATCHES[2], False, (1, {"resultTypeID": 2})),
    ]
    configure(home, CONFIG)
    feed.documents |= {
        "getmatchdata/tl/2023": json.dumps(listings).encode(),
        "getmatchdata/tl/2022": b"[]",
    }
    run(home)
    assert [match_row(home, match)["home_goals"] for match in MATCHES[:3]] == [3, 2, None]


def test_football_data_uk_is_opt_in_and_brings_statistics_and_fixtures(cli, feed, home):
    configure(home, CONFIG)
    first, coming = MATCHES[0], MATCHES[1]
    feed.documents["mmz4281/2324/T9.csv"] = (
        "Div,Date,Time,HomeTeam,AwayTeam,FTHG,FTAG,HS,AS,HST,AST,HxG,AxG,AvgCH,AvgCD,AvgCA,PSCH,PSCD,PSCA\n"
        f"T9,13/08/2023,01:00,{first.home},{first.away},2,1,14,9,6,3,1.9,0.8,0,0,0,2.0,3.5,4.0\n"
    ).encode()
    feed.documents["fixtures.csv"] = (
        "Div,Date,Time,HomeTeam,AwayTeam,AvgH,AvgD,AvgA\nX1,20/08/2023,20:00,Other,League,2,3,4\n"
        f"T9,20/08/2023,20:00,{coming.home},{coming.away},1.5,4,7\n"
    ).encode()
    run(home)
    assert not any(path.endswith(".csv") for path, _ in feed.requests)
    assert "no commercial" in " ".join(cli("init", "--source", "football-data-uk").out.split())
    run(home)
    row = match_row(home, first)
    assert (row["day"], row["home_shots"], row["away_xg"]) == (date(2023, 8, 12), 14, 0.8)
    assert row["closing_odds"] == [2, 3.5, 4] and match_row(home, coming)["odds"] == [1.5, 4, 7]
    assert column(home, "SELECT count(*) FROM matches") == [2]


def test_a_providers_limit_on_visits_is_kept(feed, home, monkeypatch):
    own_site = football_data_uk.SOURCE._replace(base_url=feed.url)
    monkeypatch.setattr(fetch, "PROVIDERS", [own_site])
    monkeypatch.delenv("SEASONCAST_SOURCES__FOOTBALL_DATA_UK__BASE_URL")
    configure(home, CONFIG + "[sources.football-data-uk]\nenabled = true")
    feed.documents["mmz4281/2324/T9.csv"] = (
        b"Div,Date,HomeTeam,AwayTeam,FTHG,FTAG\nT9,13/08/23,A,B,1,0\n"
    )
    visited = []
    for days in (0, 1, 3, 4):
        feed.requests.clear()
        update(job_for(home, NOW + timedelta(days)))
        visited.append(bool(feed.requests))
    assert visited == [True, False, False, True]


def test_own_files_by_path_and_by_url(cli, feed, home):
    configure(
        home, f'[leagues.tiny]\nrules.teams = 6\nfiles = ["old.csv", "{feed.url}/new.csv?key=hush"]'
    )
    (home.path / "old.csv").write_text(as_csv(invented(2022)))
    feed.documents["new.csv?key=hush"] = as_csv(MATCHES[:9]).encode()
    assert "9 of 30" in cli("update").err and "nothing new" in cli("update").err
    assert b"hush" not in home.history.read_bytes()


def test_init_says_what_other_sources_would_gain_and_keeps_what_is_there(cli, home):
    said = " ".join(cli("init", "premier-league").out.split())
    assert "free token" in said and "football-data.co.uk would add" in said
    home.config.write_text("simulations = 5 # mine\n" + home.config.read_text())
    cli("init", "serie-a", "premier-league")
    assert job_for(home).settings.league_slugs == ["premier-league", "serie-a"]
    assert "# mine" in home.config.read_text()
    assert len(cli.rows("leagues")) == 14


def test_real_openligadb_and_football_data_org_replies(cli, data, home):
    cli(
        "import",
        "bundesliga",
        *data.glob("openligadb/*.json"),
        data / "openfootball/2022-23/de.1.json",
    )
    assert column(home, "SELECT count(*) FROM matches WHERE 'openligadb' IN sources") == [18]
    cli(
        "import",
        "premier-league",
        *data.glob("football-data-org/PL_*"),
        data / "fixturedownload/epl-2026.csv",
        "--timezone",
        "UTC",
    )
    seasons = query(
        home, "SELECT teams, played FROM seasons WHERE league = 'premier-league' ORDER BY season"
    )
    assert seasons == [{"teams": 20, "played": 291}, {"teams": 20, "played": 0}]
    assert not query(home, "FROM matches WHERE disagreement IS NOT NULL")
