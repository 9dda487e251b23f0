"""Every league here has twenty teams, so that the tests share their compiled code."""

import numpy as np
import pytest

from tests.support.feed import publish
from tests.support.homes import column, configure, sizes
from tests.support.leagues import PLAIN_LEAGUE, TINY, TINY_CONFIG, invented
from tests.test_model import DEFAULTS, generated
from updater.demo.invented import CLUBS
from updater.evaluation.training import POINTS_WEIGHT, in_rounds, padded, skill
from updater.evaluation.tuning import tune
from updater.model.timeline import timeline


def test_tune_recovers_a_known_gate():
    _, seasons = generated(8, gate=0.15)
    tuned = tune([timeline(PLAIN_LEAGUE, seasons)], DEFAULTS)
    assert (tuned.gate_home, tuned.gate_away) == pytest.approx((0.15, 0.15), abs=0.035)


def test_the_slopes_of_the_score_equal_finite_differences():
    seasons = padded(in_rounds(timeline(PLAIN_LEAGUE, generated(3)[1])), slots=20, rounds=38)
    values = np.array(DEFAULTS._replace(gate_home=0.02, gate_away=0.03))
    _, slopes = skill(values, seasons, POINTS_WEIGHT)
    for direction in values * np.random.default_rng(0).normal(size=(4, len(values))):
        up, down = (
            skill(values + by * direction, seasons, POINTS_WEIGHT)[0] for by in (1e-6, -1e-6)
        )
        assert slopes @ direction == pytest.approx((up - down) / 2e-6, rel=1e-4)


def test_tune_starts_a_new_branch_and_keeps_old_forecasts(cli, feed, home):
    configure(home, TINY_CONFIG.replace("teams = 6", "teams = 20"))
    for year in (2021, 2022):
        publish(feed, invented(year, CLUBS[:20]))
    cli("update", TINY)
    events, versions, forecasts = sizes(home)
    rows = cli.rows("tune")
    assert sizes(home) == [events + 1, 2 * versions, forecasts + 1]
    assert column(home, "SELECT parameters.gate_home::DOUBLE FROM leagues") == [rows[0]["value"]]
    kept = {row["parameter"] for row in rows if row["value"] == row["before"]}
    assert kept >= {"xg_weight", "odds_noise", "brought_share"} and "form_spread" not in kept
