"""Play-offs, what-ifs and the other questions that people ask about a run-in."""

from datetime import date

import numpy as np
import pytest

from tests.support.feed import publish
from tests.support.homes import column, configure, query, sizes
from tests.support.leagues import TINY, TINY_CONFIG, as_season, invented
from tests.test_ranking import DAY
from tests.test_simulation import MID_SEASON, outlook_of
from updater.league.fixtures import Fixture
from updater.league.matches import Adjustment, Match
from updater.league.rules import Rules
from updater.league.table import standings
from updater.simulation.forecast import forecast
from updater.simulation.outlook import match_odds

SEMIS_AND_FINAL = {"teams": 4, "rounds": [{"teams": 4, "legs": 2}, {"teams": 2, "neutral": True}]}
JUNE = date(2024, 6, 1)


def zone(made, name):
    return {
        row["team"]: (row["probability"], row["certain"])
        for row in made.zones
        if row["zone"] == name
    }


def with_playoffs(season, *results):
    extra = [
        Match(h, a, JUNE, score, stage="playoff", winner=winner) for h, a, score, winner in results
    ]
    return season._replace(matches=(*season.matches, *extra))


@pytest.mark.parametrize(
    ("playoff", "places"),
    [
        (SEMIS_AND_FINAL, 2),
        ({"teams": 5, "rounds": [{"teams": 2}, {"teams": 4, "legs": 2}, {"teams": 2}]}, 2),
        ({"teams": 4, "rounds": [{"teams": 4, "legs": 2, "if_level": "better_placed"}]}, 3),
    ],
)
def test_promotion_odds_fill_the_places(playoff, places):
    season = as_season(invented(), Rules(teams=6, promoted=1, playoff=playoff), MID_SEASON)
    made = forecast(outlook_of(season))
    promoted, direct, entered = (
        zone(made, z) for z in ("promotion", "automatic promotion", "play-offs")
    )
    assert sum(chance for chance, _ in promoted.values()) == pytest.approx(places)
    for team, (chance, _) in promoted.items():
        assert direct[team][0] <= chance <= direct[team][0] + entered[team][0] + 1e-12


def test_real_playoff_results_count_and_prove_the_outcome():
    season = as_season(invented(), Rules(teams=6, promoted=1, playoff=SEMIS_AND_FINAL))
    first, a, b, c, d, last = (row.team for row in standings(season))
    semis = [(d, a, (2, 0), None), (a, d, (1, 0), None), (c, b, (1, 1), None), (b, c, (0, 0), b)]

    def chances(*results):
        return zone(forecast(outlook_of(with_playoffs(season, *results))), "promotion")

    start = chances()
    assert (start[first], start[last]) == ((1, True), (0, True)) and not start[d][1]
    assert chances(semis[0])[d][0] > 1.5 * start[d][0]
    finalists = chances(*semis)
    assert finalists[a] == finalists[c] == (0, True) and 0.1 < finalists[d][0] < 0.9
    assert chances(*semis, (d, b, (1, 1), d))[d] == (1, True)


def test_a_decider_is_simulated_from_the_match_odds_until_it_is_played():
    decider = {"name": "title decider", "place": 1, "if_level": "shootout"}
    season = as_season(invented(), Rules(teams=6, deciders=[decider]))
    top, second, *_ = standings(season)
    season = season._replace(
        adjustments=(Adjustment(second.team, top.points - second.points, DAY),)
    )
    upper, lower = (row.team for row in standings(season)[:2])
    assert standings(season)[0].tie_unresolved
    outlook = outlook_of(season, simulations=100_000)
    (exact,) = match_odds(outlook, [Fixture(upper, lower, 1, outlook.day, True)])
    made = forecast(outlook)
    assert zone(made, "title")[upper] == (
        pytest.approx(exact["p_home"] + exact["p_draw"] / 2, abs=0.007),
        False,
    )
    assert zone(made, "title decider won")[upper] == zone(made, "title")[upper]
    upset = with_playoffs(season, (upper, lower, (0, 0), lower))
    assert standings(upset)[0].team == lower
    assert zone(forecast(outlook_of(upset)), "title")[lower] == (1, True)


def test_a_simulated_split_plays_the_right_number_of_matches_within_each_half():
    rules = Rules(teams=6, meetings=1, split=True, win=1, draw=1)  # points then count matches
    season = as_season(invented(meetings=1), rules, date(2023, 8, 21))
    made = forecast(outlook_of(season))
    assert len(made.matches) == 9
    assert max(row["fewest_points"] + len(row["totals"]) - 1 for row in made.teams) == 7
    split = as_season(invented(meetings=1), rules)
    made = forecast(outlook_of(split))
    assert len(made.matches) == 6
    assert [sum(row["positions"][:3]) for row in made.teams] == [20_000] * 3 + [0] * 3


def test_stopped_seasons_leave_nothing_to_simulate():
    matches = invented()[:14]
    curtailed = as_season(matches, Rules(teams=6, relegated=1, ending="curtailed"))
    table = standings(curtailed)
    per_match = [row.points / row.played for row in table]
    assert per_match == sorted(per_match, reverse=True)
    made = forecast(outlook_of(curtailed))
    assert not made.matches and zone(made, "title")[table[0].team] == (1, True)
    void = forecast(outlook_of(as_season(matches, Rules(teams=6, relegated=1, ending="void"))))
    assert not void.zones and not any(row["p_title"] or row["p_relegation"] for row in void.teams)


def test_points_and_importance_average_back_to_the_odds(running):
    odds = {row["team"]: row for row in query(running, "FROM latest_odds")}
    for row in query(
        running,
        """SELECT team, sum(probability) AS whole, sum(probability * p_title) AS title,
            sum(probability * p_survival) AS survival, sum(probability * final_points) AS points
        FROM points_odds WHERE NOT backfilled GROUP BY team""",
    ):
        ours = odds[row.pop("team")]
        expected = [1, ours["p_title"], 1 - ours["p_relegation"], ours["expected_points"]]
        assert list(row.values()) == pytest.approx(expected)
    averaged = query(
        running,
        """SELECT team, p_if_draw * p_draw + p_if_win * if(team = home, p_home, p_away)
            + p_if_loss * if(team = home, p_away, p_home) AS title
        FROM match_importance JOIN match_odds USING (forecast, home, away, backfilled)
        WHERE zone = 'title' AND NOT backfilled""",
    )
    assert len(averaged) == 12
    assert all(r["title"] == pytest.approx(odds[r["team"]]["p_title"], abs=0.02) for r in averaged)


def test_the_hardest_run_in_is_against_the_strongest_team():
    season = as_season(invented(), known_by=date(2023, 10, 10))
    made = forecast(outlook_of(season))
    difficulty = {row["team"]: row["difficulty"] for row in made.teams}
    best, *_, worst = (row["team"] for row in made.teams)
    pairs = [(row["home"], row["away"]) for row in made.matches]
    opponent = dict(pairs) | {away: home for home, away in pairs}
    assert difficulty[opponent[best]] > 0 > difficulty[opponent[worst]]


def test_what_ifs(cli, running):
    before = sizes(running)
    fixture = query(running, "FROM match_odds WHERE NOT backfilled ORDER BY day")[0]
    host, visitor = fixture["home"], fixture["away"]

    def assuming(*assumptions, team=host):
        options = [word for text in assumptions for word in ("--assume", text)]
        return cli.rows("forecast", TINY, "--team", team, *options)[0]

    base = assuming()
    narrow, rout = assuming(f"{host} 1-0 {visitor}"), assuming(f"{host.lower()} 7-0 {visitor}")
    assert narrow["points"] == rout["points"] == base["points"] + 3
    assert rout["expected_points"] > narrow["expected_points"] + 0.2  # it says more about strength
    win, draw, loss = (
        assuming(text)["expected_points"]
        for text in (
            f"{host} beats {visitor}",
            f"{visitor} draws with {host}",
            f"{visitor} beats {host}",
        )
    )
    assert (win - loss, draw - loss) == pytest.approx((3, 1))
    docked = assuming(f"{host} -6", f"{host} beats {visitor}")
    assert docked["expected_points"] == pytest.approx(win - 6) and docked["forecast"] is None
    old = query(running, "FROM matches WHERE season = '2023-24' AND home_goals > away_goals")[0]
    rewritten = assuming(f"{old['home']} 0-1 {old['away']}", team=old["home"])
    assert rewritten["points"] == assuming(team=old["home"])["points"] - 3
    assert sizes(running) == before
    assert "HOME 2-1 AWAY" in cli("forecast", TINY, "--assume", "rain", code=2).err
    twice = ["--assume", f"{host} 1-0 {visitor}"] * 2
    assert "no other home match" in cli("forecast", TINY, *twice, code=2).err


@pytest.mark.usefixtures("bundled")
def test_the_parts_of_a_move_sum_to_it_and_a_deduction_is_the_rest(cli, running):
    plain = cli.rows("forecast", TINY, "--show", "why")
    assert all(row["rest"] == pytest.approx(0, abs=1e-12) for row in plain)
    last_round = query(running, "FROM matches WHERE season = '2023-24' AND round = 5")
    winners = {
        m[side] for m in last_round for side in ("home", "away") if m[f"{side}_outcome"] == "win"
    }
    assert all(
        r["own_results"] >= 0 for r in plain if r["zone"] == "title" and r["team"] in winners
    )
    leader = cli.rows("forecast", TINY)[0]["team"]
    cli("deduct", TINY, leader, 9, "--date", "2023-09-11")
    assert not query(running, "FROM odds_moves")
    cli("report")
    for row in query(running, "FROM odds_moves"):
        parts = row["own_results"] + row["other_results"] + row["strengths"] + row["rest"]
        assert parts == pytest.approx(row["change"])
    assert (
        column(running, "SELECT rest FROM odds_moves WHERE team = ? AND zone = 'title'", leader)[0]
        < -0.2
    )


@pytest.mark.parametrize(
    "part",
    [
        "odds",
        "zones",
        "positions",
        "points",
        "team-points",
        "matches",
        "importance",
        "schedule",
        "why",
    ],
)
def test_each_part_prints_within_80_columns(cli, running, part):
    lines = cli("forecast", TINY, "--show", part).out.splitlines()
    assert len(lines) > 5 and max(map(len, lines)) <= 80


def test_only_proof_shows_as_0_or_100(cli, feed, running):
    leader = cli.rows("table", TINY)[0]
    lead = leader["points"] - cli.rows("table", TINY)[1]["points"]
    cli("deduct", TINY, leader["team"], 15 - lead, "--restore", "--date", "2023-09-11")
    assert (
        ">99.9%" in cli("forecast", TINY, "--team", leader["team"]).out
    )  # 15 ahead, 15 to play for
    cli("deduct", TINY, leader["team"], 1, "--restore", "--date", "2023-09-11")
    assert "100%" in cli("forecast", TINY, "--team", leader["team"]).out


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        ("teams = 6, halve_points = true", "halve_points: unknown key"),
        ("teams = 6, tiebreakers = ['cards']", "not a supported tie-breaker"),
        ("teams = 7, split = true", "two equal halves"),
        ("teams = 6, relegated = 4, promoted = 3", "than the league has"),
        ("relegated = 1", "rules.teams is missing"),
        ("teams = 6, relgated = 1", "did you mean relegated?"),
    ],
)
def test_an_unsupported_format_is_refused(cli, home, rules, words):
    configure(home, TINY_CONFIG.replace("teams = 6, relegated = 1", rules))
    assert words in cli("update", TINY, code=2).err


def test_changed_rules_are_an_event_and_a_new_forecast(cli, running):
    events, versions, forecasts = sizes(running)
    configure(running, TINY_CONFIG.replace("relegated = 1", "relegated = 2"))
    cli("update")
    assert sizes(running) == [events + 1, versions, forecasts + 1]
    assert np.isclose(column(running, "SELECT sum(p_relegation) FROM latest_odds"), 2)


def test_a_what_if_after_the_last_round_is_about_the_playoffs(cli, feed, home):
    configure(
        home,
        TINY_CONFIG.replace("relegated = 1", "playoff = { teams = 2, rounds = [{ teams = 2 }] }"),
    )
    publish(feed, invented())
    cli("update", TINY)
    first, second, third = (row["team"] for row in cli.rows("table", TINY)[:3])
    rows = cli.rows(
        "forecast", TINY, "--assume", f"{first} 0-1 {second}", "--show", "zones", "--team", second
    )
    assert [row["probability"] for row in rows if row["zone"] == "promotion"] == [1]
    assert "instead of" in cli("forecast", TINY, "--assume", f"{first} 0-9 {third}").out
