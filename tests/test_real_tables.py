"""Our tables against published ones, and the cases where the rules decided something."""

import csv
from datetime import date, timedelta

import pytest

from tests.support.homes import recorded
from tests.support.leagues import provider_files
from updater.league import catalogue
from updater.league.certainty import place_bounds
from updater.league.names import plain
from updater.league.table import standings

BIG_FIVE = {"premier league": "premier-league", "la liga": "la-liga", "serie a": "serie-a",
            "bundesliga": "bundesliga", "ligue 1": "ligue-1"}  # fmt: skip
ENGLISH_TIERS = {"1": "premier-league", "2": "championship", "3": "league-one"}
_loaded = {}


@pytest.fixture
def load(data, home):
    def league(slug):
        if slug not in _loaded:
            open_files, uk_files = provider_files(data, slug)
            _loaded[slug], refusals = recorded(home, slug, open_files + uk_files)
            assert not refusals
        return _loaded[slug]

    return league


def season_of(known, year):
    return next(season for season in known.seasons if season.year == year)


def published_tables(data):
    """League, year, position, team and points."""

    def rows(name):
        return csv.DictReader((data / "tables" / name).read_text("utf-8-sig").splitlines())

    for r in rows("big-five-2010-2021.csv"):
        slug = next(slug for name, slug in BIG_FIVE.items() if name in r["competition"].lower())
        yield slug, int(r["season"][:4]), int(r["rank"]), r["squad"], int(r["points"])
    for r in rows("england-1888-2024.csv"):
        if r["tier"] in ENGLISH_TIERS and int(r["season"]) > 1992 and int(r["played"]):
            reborn = r["team_name"] == "Wimbledon" and int(r["season"]) > 2004
            team = "AFC Wimbledon" if reborn else r["team_name"]
            yield (
                ENGLISH_TIERS[r["tier"]],
                int(r["season"]),
                int(r["position"]),
                team,
                int(r["points"]),
            )
    for r in rows("brazil-2003-2024.csv"):
        yield "brasileirao", int(r["season"]), int(r["place"]), r["team"], int(r["points"])


@pytest.mark.parametrize("slug", [*BIG_FIVE.values(), "championship", "league-one", "brasileirao"])
def test_final_tables_equal_the_published_ones(data, load, slug):
    known = load(slug)
    ours = {(s.year, row.position): row for s in known.seasons for row in standings(s)}
    compared, differences = 0, []
    for league, year, position, team, points in published_tables(data):
        if league == slug and (row := ours.get((year, position))):
            compared += 1
            if (row.team, row.points) != (known.league.clubs.get(plain(team), team), points):
                differences.append((year, position, team, points, row.team, row.points))
    assert compared >= 198
    assert differences == FAULTS_IN_PUBLISHED_TABLES.get(slug, [])


FAULTS_IN_PUBLISHED_TABLES = {
    # It lacks the three points that Wigan lost after the last match.
    "championship": [(2022, 24, "Wigan Athletic", 42, "Wigan Athletic", 39)],
}


@pytest.mark.parametrize("slug", catalogue.slugs())
def test_every_file_loads_with_the_right_clubs_and_matches(load, slug):
    known = load(slug)
    for season in known.seasons:
        assert len(season.teams) == (season.rules.teams or len(season.teams))
        if season.year < 2024 and season.rules.ending == "played":
            assert season.status == "complete"
            assert len(list(season.league_matches)) == season.match_count


@pytest.mark.parametrize("slug", catalogue.slugs())
def test_no_real_ending_contradicts_a_proof(load, slug):
    for season in (season for season in load(slug).seasons if season.status == "complete"):
        end = max(match.day for match in season.league_matches)
        for day in (end - timedelta(days) for days in (1, 4, 8, 15, 22, 36, 60)):
            then = season.as_of(day)
            if any(m.ruling and m.score and (m.ruling.day or day) > day for m in season.matches):
                continue
            best, worst = place_bounds(then)
            for row in standings(season._replace(adjustments=then.adjustments)):
                assert best[season.teams.index(row.team)] < row.position
                assert row.position <= worst[season.teams.index(row.team)] + 1


@pytest.mark.parametrize(
    ("slug", "year", "first", "expected"),
    [
        ("la-liga", 2014, 16, "Deportivo La Coruña 35, Granada 35, Eibar 35"),
        ("serie-a", 2017, 4, "Inter 72, Lazio 72"),
        ("serie-a", 2018, 17, "Genoa 38, Empoli 38"),
        ("serie-a", 2022, 17, "Hellas Verona 31, Spezia 31"),
        ("serie-a", 2022, 7, "Juventus 62"),
        ("ligue-1", 2023, 16, "Metz 29, Lorient 29"),
        ("ligue-1", 2019, 5, "Nice 41, Reims 41"),
        ("premier-league", 2011, 1, "Manchester City 89, Manchester United 89"),
        ("premier-league", 2023, 15, "Everton 40, Brentford 39, Nottingham Forest 32"),
        ("championship", 2021, 23, "Derby County 34"),
        ("brasileirao", 2013, 14, "Criciúma 46, Fluminense 46, Flamengo 45, Portuguesa 44"),
        ("league-one", 2019, 3, "Wycombe Wanderers 59, Oxford United 60"),
        ("scottish-premiership", 2019, 6, "St. Johnstone 36, Hibernian 37"),
    ],
)
def test_real_cases(load, slug, year, first, expected):
    rows = standings(season_of(load(slug), year))[first - 1 : first + expected.count(",")]
    assert ", ".join(f"{row.team} {row.points}" for row in rows) == expected


@pytest.mark.parametrize(
    ("slug", "year", "pair", "played", "counted"),
    [
        ("serie-a", 2020, ("Hellas Verona", "Roma"), (0, 0), ("win", "loss", 3, 0)),
        ("bundesliga", 2024, ("Union Berlin", "Bochum"), (1, 1), ("loss", "win", 0, 2)),
        ("ligue-1", 2013, ("Nantes", "Bastia"), (2, 0), ("loss", "win", 0, 0)),
        ("ligue-1", 2016, ("Bastia", "Lyon"), None, ("loss", "win", 0, 0)),
        ("brasileirao", 2016, ("Chapecoense", "Atlético Mineiro"), None, ("loss", "loss", 0, 0)),
        ("super-lig", 2022, ("Hatayspor", "Galatasaray"), None, ("loss", "win", 0, 3)),
    ],
)
def test_rulings_feed_the_table_and_not_the_model(load, slug, year, pair, played, counted):
    (match,) = [m for m in season_of(load(slug), year).league_matches if m[:2] == pair]
    assert (match.score, match.counted[:4]) == (played, counted)


def test_both_sides_of_a_double_walkover_concede_three(load):
    (row,) = [r for r in standings(season_of(load("brasileirao"), 2016)) if r.team == "Chapecoense"]
    assert (row.played, row.lost, row.goals_for, row.goals_against) == (38, 12, 49, 56)


@pytest.mark.parametrize(
    ("slug", "year", "team", "by_day"),
    [
        (
            "premier-league",
            2023,
            "Everton",
            {"2023-11-16": 0, "2023-11-17": -10, "2024-02-26": -6, "2024-04-08": -8},
        ),
        ("serie-a", 2022, "Juventus", {"2023-02-01": -15, "2023-05-01": 0, "2023-06-01": -10}),
    ],
)
def test_deductions_count_from_their_dates(load, slug, year, team, by_day):
    for day, adjustment in by_day.items():
        table = standings(season_of(load(slug), year).as_of(date.fromisoformat(day)))
        assert [row.adjustment for row in table if row.team == team] == [adjustment]


def test_a_total_can_be_negative(load):
    assert standings(season_of(load("championship"), 2021).as_of(date(2021, 11, 17)))[-1].points < 0


def test_stopped_seasons(load):
    statuses = [
        season_of(load(s), 2019).status
        for s in ("ligue-1", "league-one", "scottish-premiership", "eredivisie")
    ]
    assert statuses == ["curtailed", "curtailed", "curtailed", "void"]


def test_a_file_cut_short_sees_no_later_ruling_or_stoppage(data, home, tmp_path):
    for slug, path in (
        ("ligue-1", "1920/F1.csv"),
        ("bundesliga", "2425/D1.csv"),
        ("premier-league", "2324/E0.csv"),
    ):
        lines = (data / "football-data/mmz4281" / path).read_bytes().splitlines(True)
        (tmp_path / "cut.csv").write_bytes(b"".join(lines[:91]))
        (season,) = recorded(home, slug, [tmp_path / "cut.csv"])[0].seasons
        assert (season.status, len(season.matches), season.adjustments) == ("running", 90, ())
