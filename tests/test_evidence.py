"""What the model is told apart from scores: statistics, odds, shocks, squads and other divisions."""

from datetime import date

import numpy as np
import pytest

from tests.support.feed import publish
from tests.support.homes import column, configure
from tests.support.leagues import PLAIN_LEAGUE, TINY, as_season, invented
from tests.test_model import DEFAULTS, fixed_rates, run_filter
from updater.demo.invented import CLUBS
from updater.evaluation import backtest
from updater.league.matches import Adjustment, Evidence, Shock
from updater.league.rules import Rules
from updater.league.stakes import coasting_now
from updater.league.table import standings
from updater.model import odds
from updater.model.market import USUAL_SCORING, implied_log_rates, without_margin
from updater.model.state import summarise
from updater.model.timeline import timeline

ONE_SIDED = Evidence((25, 3), (10, 1), (3.1, 0.2), (1.2, 7.0, 15.0), closing=True)


def quality(season, *earlier):
    summary = summarise(run_filter([*earlier, season])[1][-1], len(season.teams))
    return dict(
        zip(season.teams, (summary["attack"] + summary["defence"]) / 2, strict=True)
    ), summary


@pytest.mark.parametrize("rates", [(1.5, 1.1), (0.5, 2.9), (3.4, 0.4)])
def test_odds_give_back_the_rates_that_made_them(rates):
    fair = odds.outcomes(
        odds.scorelines(fixed_rates(*rates), DEFAULTS._replace(**USUAL_SCORING._asdict()))
    )
    np.testing.assert_allclose(without_margin(1 / fair**0.93), fair, atol=1e-9)
    np.testing.assert_allclose(np.exp(implied_log_rates(fair))[0], rates, rtol=1e-3)


@pytest.mark.parametrize(
    "fields", [["shots"], ["on_target"], ["xg"], ["odds"], list(Evidence._fields)]
)
def test_each_kind_of_evidence_counts_and_none_is_needed(fields):
    season = as_season(invented())
    *rest, last = season.matches
    shown = last._replace(evidence=Evidence(**{name: getattr(ONE_SIDED, name) for name in fields}))
    (plain, loose), (informed, tight) = (
        quality(season),
        quality(season._replace(matches=(*rest, shown))),
    )
    assert informed[last.home] > plain[last.home] and informed[last.away] < plain[last.away]
    assert np.all(tight["attack_sd"] <= loose["attack_sd"])


def test_no_forecast_sees_its_own_day_or_any_later_one():
    past, season = as_season(invented(2022)), as_season(invented())

    def forecasts(season):
        history = backtest.walk(timeline(PLAIN_LEAGUE, [past, season]), DEFAULTS)
        return backtest.predict_matches(history, DEFAULTS, {season.name})

    honest = forecasts(season)
    for day in sorted({match.day for match in season.matches}):
        changed = tuple(
            m._replace(score=(0, 6), evidence=ONE_SIDED) if m.day >= day else m
            for m in season.matches
        )
        docked = (Adjustment(season.teams[0], -30, day),)
        tampered = forecasts(season._replace(matches=changed, adjustments=docked))
        so_far = np.array([match.day <= day for match in honest.matches])
        assert np.array_equal(honest.chances[so_far], tampered.chances[so_far])
        assert np.array_equal(honest.base_rate[so_far], tampered.base_rate[so_far])
        assert so_far.all() or not np.allclose(honest.chances[~so_far], tampered.chances[~so_far])


def test_a_shock_lets_the_model_follow_a_change_sooner():
    past, change = as_season(invented(2022, CLUBS[:12])), date(2023, 8, 1)
    season = as_season([m._replace(score=(0, 2)) for m in invented(2023, CLUBS[:12])[:18]])
    shaken = season._replace(shocks=(Shock(None, 0.3, change),))
    assert (
        quality(shaken, past)[1]["home_advantage"]
        < quality(season, past)[1]["home_advantage"] - 0.2
    )


def test_a_team_shock_widens_the_odds_at_once_and_can_be_undone(cli, running):
    def spread():
        return column(
            running,
            "SELECT arg_max(attack_sd, version) FROM team_strengths WHERE team = 'Cindervale'",
        )[0]

    before = spread()
    cli("shock", TINY, "cindervale", "--date", "2023-09-11", "--size", 0.4)
    assert spread() > before + 0.1 and cli.rows("forecast", TINY)[0]["as_of"] == "2023-09-11"
    cli("undo", cli.rows("entries")[-1]["seq"])
    assert spread() == before


def test_squad_values_shape_the_opening_strengths():
    season = as_season(invented(), known_by=date.min)
    valued = season._replace(
        squad_values=tuple((team, 10.0 * 2**n) for n, team in enumerate(season.teams))
    )
    strengths = list(quality(valued)[0].values())
    assert strengths == sorted(strengths) and np.ptp(strengths) > 0.4
    in_pennies = valued._replace(squad_values=tuple((t, 1e8 * v) for t, v in valued.squad_values))
    assert list(quality(in_pennies)[0].values()) == pytest.approx(strengths)


def test_only_a_team_far_from_every_line_late_on_is_coasting():
    season = as_season(invented(), Rules(teams=6, relegated=1), known_by=date(2023, 10, 10))
    gaps = dict(zip(season.teams, (40, 39, 30, 20, 10, 10), strict=True))
    changes = tuple(
        Adjustment(row.team, gaps[row.team] - row.points, date.min) for row in standings(season)
    )
    assert coasting_now(season._replace(adjustments=changes)) == set(season.teams[2:4])
    assert not coasting_now(season._replace(adjustments=changes).as_of(date(2023, 9, 20)))


def test_what_a_team_brings_from_another_division_is_frozen(cli, feed, home):
    division = '[leagues.{0}]\ncountry = "Nowhere"\ntier = {1}\ncodes.openfootball = "{0}"\nrules.teams = 6\n'
    configure(home, division.format("upper", 1) + division.format("lower", 2))
    lower = [
        m._replace(
            score=(4, 0) if m.home == CLUBS[6] else (0, 4) if m.away == CLUBS[6] else m.score
        )
        for m in invented(2022, CLUBS[6:12])
    ]
    publish(feed, invented(2022), code="upper")
    publish(feed, invented(2023, CLUBS[1:7]), date.min, code="upper")
    publish(feed, lower, code="lower")
    opening = f"SELECT attack + defence FROM team_strengths WHERE league = 'upper' AND team = '{CLUBS[6]}'"
    cli("update", "upper")
    (unknown,) = column(home, opening)
    cli("update", "upper", "lower")
    (known,) = column(home, opening)
    assert known > unknown + 0.1
    cli("result", "lower", CLUBS[6], CLUBS[7], "0-9")
    cli("update")
    cli("rebuild")
    assert column(home, opening) == [known]


def test_a_summer_shock_waits_for_the_next_season(cli, feed, home):
    configure(home)
    publish(feed, invented(2022))
    cli("update", TINY)
    cli("shock", TINY, "Cindervale", "--date", "2023-07-15", "--size", 0.5)
    publish(feed, invented(2023), date.min)
    cli("update")
    spreads = "SELECT team FROM team_strengths WHERE season = '2023-24' AND attack_sd > 0.4"
    assert column(home, spreads) == ["Cindervale"]
