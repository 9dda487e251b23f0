"""One identity per club: from fixtures first, from spelling second, and never by a guess."""

import csv
from datetime import date
from itertools import pairwise

import pytest

from tests.support.feed import publish
from tests.support.homes import column, configure, query, recorded, strengths
from tests.support.leagues import TINY, as_csv, as_season, invented, provider_files
from updater.demo.invented import CLUBS
from updater.home.settings import Settings
from updater.league.names import plain
from updater.league.table import standings
from updater.steps.decisions import doubts
from updater.steps.setup import league_setup

UNLIKE = dict(zip(CLUBS, ("Reds", "Blues", "Greens", "Golds", "Blacks", "Whites"), strict=False))


def renamed(matches, names):
    return [
        m._replace(home=names.get(m.home, m.home), away=names.get(m.away, m.away)) for m in matches
    ]


def import_csv(cli, home, matches, code=0):
    (home.path / "results.csv").write_text(as_csv(matches))
    return cli("import", TINY, home.path / "results.csv", code=code)


def teams(home, season="2023-24"):
    return set(column(home, "SELECT team FROM standings WHERE season = ?", season))


def test_two_sources_are_joined_by_their_matches_whatever_the_spelling(cli, running):
    before = strengths(running)[0]
    shifted = [m._replace(day=date.fromordinal(m.day.toordinal() + 1)) for m in invented()[:15]]
    import_csv(cli, running, renamed(invented()[:14] + shifted[14:], UNLIKE))
    assert teams(running) == set(CLUBS[:6])
    assert column(running, "SELECT count(*) FROM matches WHERE len(sources) = 2") == [15]
    assert {row[2] for row in strengths(running)[0]} == {row[2] for row in before}
    assert cli.rows("match", TINY, "reds", "BLUES")[0]["home"] == CLUBS[0]


def test_a_doubtful_name_is_held_back_until_alias_settles_it(cli, running):
    first = invented()[0]
    message = import_csv(cli, running, renamed([first], UNLIKE), code=1).err
    assert "seasoncast alias tiny" in message and teams(running) == set(CLUBS[:6])
    assert "set aside" in cli("status").out
    cli("alias", TINY, UNLIKE[first.home], first.home)
    assert column(running, "SELECT count(*) FROM matches WHERE len(sources) = 2") == [1]
    assert "set aside" not in cli("status").out


def test_names_that_make_one_schedule_are_one_club(cli, feed, home):
    configure(home)
    matches = invented()
    publish(
        feed, matches[:15] + renamed(matches[15:], {CLUBS[0]: "Ashmere", CLUBS[2]: "The Embers"})
    )
    cli("update", TINY)
    assert {row["played"] for row in cli.rows("table", TINY)} == {10}


def test_a_source_that_rewrites_every_name_changes_no_result(cli, feed, running):
    table = cli.rows("table", TINY)
    publish(feed, renamed(invented(), UNLIKE), date(2023, 9, 12))
    cli("update")
    assert cli.rows("table", TINY) == table


@pytest.fixture
def finishers():
    return [row.team for row in standings(as_season(invented(2022)))]


def two_seasons(cli, feed, home, names):
    configure(home)
    publish(feed, invented(2022))
    publish(feed, renamed(invented(2023), names))
    return cli("update", TINY).err


def test_a_name_that_leaves_as_a_like_one_arrives_is_a_rename(cli, feed, home, finishers):
    two_seasons(cli, feed, home, {finishers[0]: f"{finishers[0]} 1899 FC"})
    assert teams(home) == teams(home, "2022-23")


def test_a_relegated_club_is_not_its_promoted_namesake(cli, feed, home, finishers):
    message = two_seasons(cli, feed, home, {finishers[-1]: f"{finishers[-1]} Reserves"})
    assert finishers[-1] not in teams(home) and "seasoncast alias" in message
    cli("alias", TINY, f"{finishers[-1]} Reserves", "--separate")
    assert "seasoncast alias" not in cli("status").out


def test_an_unlike_rename_is_asked_about_and_alias_can_be_undone(cli, feed, home, finishers):
    assert "alias tiny Phoenix" in two_seasons(cli, feed, home, {finishers[0]: "Phoenix"})
    apart = strengths(home)
    cli("alias", TINY, "phoenix", finishers[0])
    assert teams(home) == teams(home, "2022-23")
    cli("undo", column(home, "SELECT max(seq) FROM entries")[0])
    assert strengths(home)[0] == apart[0] and (strengths(home)[1] == apart[1]).all()


def test_alias_refuses_two_clubs_that_have_met(cli, running):
    assert "two clubs" in cli("alias", TINY, *CLUBS[:2], code=2).err


BOTH_FEEDS = ["premier-league", "la-liga", "serie-a", "bundesliga", "ligue-1", "brasileirao"]


@pytest.mark.parametrize("slug", BOTH_FEEDS)
@pytest.mark.parametrize("order", [1, -1], ids=["openfootball first", "openfootball last"])
def test_real_feeds_agree_on_clubs_even_without_shipped_aliases(data, home, slug, order):
    real = league_setup(slug, Settings()).league.clubs
    open_files, uk_files = provider_files(data, slug)
    recent = [
        path for path in uk_files if not path.parent.name < "1718" and path.parent.name != "9394"
    ]
    files = [path for group in (open_files, recent)[::order] for path in group]
    files += data.glob("football-data-org/PL_*") if slug == "premier-league" else []
    shipped, refusals = recorded(home, slug, files)
    assert not refusals and all(
        shipped.ledger.club(n) == real[plain(n)] for n in shipped.ledger.links
    )

    configure(home, f"[leagues.{slug}]\nshipped_names = false")
    bare, refusals = recorded(home, slug, files)
    assert not refusals
    assert all(
        real[plain(name)] == real[plain(bare.ledger.club(name))] for name in bare.ledger.links
    )
    for ours, theirs in zip(bare.seasons, shipped.seasons, strict=True):
        assert sorted(real[plain(team)] for team in ours.teams) == list(theirs.teams)
        assert (
            len(list(ours.league_matches)) == len(list(theirs.league_matches)) <= ours.match_count
        )
    for before, after in pairwise(bare.seasons):
        if after.year == before.year + 1:
            stayed = {real[plain(t)] for t in before.teams} & {real[plain(t)] for t in after.teams}
            lost = {t for t in after.teams if real[plain(t)] in stayed and t not in before.teams}
            assert all(any(repr(team) in doubt for doubt in doubts(bare)) for team in lost)
            assert not lost or len(bare.ledger.reports[after.name]) == 1


def test_union_berlin_v_bochum_changes_in_one_feed(cli, data, home, tmp_path):
    final = data / "football-data/mmz4281/2425/D1.csv"
    rows = list(csv.DictReader(final.read_text("utf-8-sig").splitlines()))
    for row in rows:
        if (row["HomeTeam"], row["AwayTeam"]) == ("Union Berlin", "Bochum"):
            row.update(FTHG=1, FTAG=1, HTHG=1, HTAG=1)
    with (tmp_path / "earlier.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    cli("import", "bundesliga", tmp_path / "earlier.csv")
    cli(
        "undo", column(home, "SELECT seq FROM entries WHERE source = 'catalogue'")[0]
    )  # leave it to the feed alone
    cli("import", "bundesliga", final)
    where = "WHERE home = 'Union Berlin' AND away = 'Bochum'"
    said = query(home, f"FROM match_reports {where} ORDER BY recorded_at")
    assert [(r["status"], r["home_goals"], r["away_goals"]) for r in said] == [
        ("played", 1, 1),
        ("awarded", 0, 2),
    ]
    assert column(
        home, f"SELECT [home_goals, away_goals, home_goals_played] FROM matches {where}"
    ) == [[0, 2, 1]]
    assert column(home, "SELECT points FROM standings WHERE team = 'Bochum'") == [25]


def test_verona_v_roma_differs_between_two_feeds(cli, data, home):
    cli(
        "import",
        "serie-a",
        data / "football-data/mmz4281/2021/I1.csv",
        data / "openfootball/2020-21/it.1.json",
    )
    cli(
        "undo",
        column(home, "SELECT seq FROM entries WHERE description LIKE '%v Roma played 0-0%'")[0],
    )
    where = "WHERE home = 'Hellas Verona' AND away = 'Roma'"
    assert column(home, f"SELECT home_goals FROM match_reports {where} ORDER BY source") == [0, 3]
    assert column(home, f"SELECT [home_goals, home_goals_played] FROM matches {where}") == [[3, 0]]
    assert column(home, "SELECT points FROM standings WHERE team = 'Roma'") == [62]
