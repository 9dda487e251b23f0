from datetime import date

import numpy as np
import pytest

from tests.support.leagues import as_season, invented
from tests.test_model import DEFAULTS, run_filter
from updater.league.fixtures import remaining_fixtures
from updater.league.rules import Rules
from updater.league.table import standings
from updater.model import odds
from updater.simulation.counts import simulate
from updater.simulation.forecast import forecast
from updater.simulation.goals import draw_scores
from updater.simulation.outlook import Outlook

INFLATED = DEFAULTS._replace(gate_home=0.1, gate_away=0.2, low_score=-0.15, form_spread=0.15)
MID_SEASON = date(2023, 9, 5)


def outlook_of(season, parameters=DEFAULTS, simulations=20_000, seed=1):
    steps, states = run_filter([season], parameters)
    return Outlook(season, states[-1], steps[-1].day, parameters, seed, simulations)


def within_monte_carlo_error(found, exact, count):
    return np.all(np.abs(found - exact) <= 4.5 * np.sqrt(exact * (1 - exact) / count))


def test_drawn_scores_follow_the_exact_distribution():
    count, log_rates = 1_000_000, np.log([1.7, 1.0])
    luck = np.random.default_rng(0).random((1, 2, count))
    scoring = np.array([INFLATED.gate_home, INFLATED.gate_away, INFLATED.low_score])
    home, away = draw_scores(log_rates, luck, scoring)
    found = np.histogram2d(home[0], away[0], [np.arange(8) - 0.5] * 2)[0] / count
    exact = odds.scorelines(odds.Rates(log_rates[None], 1e-14 * np.eye(2)[None]), INFLATED)
    assert within_monte_carlo_error(found, exact[0, :7, :7], count)


def test_simulated_outcomes_and_points_agree_with_the_exact_odds():
    outlook = outlook_of(as_season(invented(), known_by=MID_SEASON), INFLATED, 400_000)
    season, made = outlook.season, forecast(outlook)
    found = (
        simulate(outlook, remaining_fixtures(season, outlook.day)).next_outcomes
        / outlook.simulations
    )
    exact = np.array([[row["p_home"], row["p_draw"], row["p_away"]] for row in made.matches[:6]])
    assert within_monte_carlo_error(found, exact, outlook.simulations)
    for team in made.teams:
        gains = [
            3 * row[f"p_{side}"] + row["p_draw"]
            for row in made.matches
            for side in ("home", "away")
            if row[side] == team["team"]
        ]
        assert team["expected_points"] == pytest.approx(team["points"] + sum(gains), abs=0.025)


@pytest.mark.parametrize(("teams", "meetings"), [(2, 1), (5, 2), (6, 3), (4, 4)])
def test_any_format_fills_every_place_once(teams, meetings):
    matches = invented(clubs="ABCDEF"[:teams], meetings=meetings)
    season = as_season(matches, Rules(teams=teams, meetings=meetings, relegated=1))
    half_known = season._replace(matches=season.matches[: len(matches) // 2])
    made = forecast(outlook_of(half_known, simulations=777))
    positions = np.array([row["positions"] for row in made.teams])
    np.testing.assert_array_equal([positions.sum(axis=0), positions.sum(axis=1)], 777)
    assert len(made.matches) == len(matches) - len(matches) // 2


def test_a_finished_season_ends_as_it_stands():
    season = as_season(invented())
    for row, real in zip(forecast(outlook_of(season)).teams, standings(season), strict=True):
        assert row["positions"][real.position - 1] == sum(row["positions"]) > 0
        assert row["points_p05"] == row["expected_points"] == row["points_p95"] == real.points


def test_uncertainty_and_drift_widen_the_range_of_points():
    def width(outlook):
        return sum(row["points_p95"] - row["points_p05"] for row in forecast(outlook).teams)

    uncertain = outlook_of(as_season(invented(), known_by=date.min))
    sure = uncertain._replace(
        state=uncertain.state._replace(covariance=1e-9 * uncertain.state.covariance)
    )
    drifting = sure._replace(parameters=DEFAULTS._replace(quality_drift=0.05))
    assert width(sure) + 6 < min(width(uncertain), width(drifting))


def test_one_seed_ties_the_random_numbers_to_each_fixture():
    outlook = outlook_of(as_season(invented(), known_by=MID_SEASON), simulations=500)
    matches = list(outlook.season.matches)
    matches[15] = matches[15]._replace(day=date(2023, 10, 20))  # reorders what is left to play

    def points(outlook):
        return np.array([row["expected_points"] for row in forecast(outlook).teams])

    moved = outlook._replace(season=outlook.season._replace(matches=tuple(matches)))
    assert np.array_equal(points(outlook), points(outlook))
    noise = np.abs(points(outlook._replace(seed=2)) - points(outlook)).mean()
    assert np.abs(points(moved) - points(outlook)).mean() < noise / 4


def test_overdue_and_undated_fixtures_are_placed_in_the_remaining_calendar():
    season = as_season(invented(), known_by=MID_SEASON)
    overdue = season.matches[0]._replace(score=None)
    fixtures = remaining_fixtures(
        season._replace(matches=(overdue, *season.matches[1:-1])), MID_SEASON
    )
    placed = [fixture for fixture in fixtures if not fixture.scheduled]
    assert {f[:2] for f in placed} == {overdue[:2], season.matches[-1][:2]}
    assert all(MID_SEASON < fixture.day <= season.matches[-1].day for fixture in placed)
