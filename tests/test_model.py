from datetime import date
from math import factorial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import multivariate_normal, poisson

from tests.support.leagues import PLAIN_LEAGUE, as_season, invented
from updater.demo.invented import CLUBS, invent_season, invent_truth
from updater.model import odds
from updater.model.filter import posteriors
from updater.model.parameters import parameters_from
from updater.model.scores import log_likelihood
from updater.model.state import from_bytes, rate_loadings, summarise, to_bytes
from updater.model.timeline import timeline

DEFAULTS = parameters_from({})


def run_filter(seasons, parameters=DEFAULTS):
    steps = timeline(PLAIN_LEAGUE, seasons)
    return steps, list(posteriors(None, steps, parameters))


def fixed_rates(home, away):
    return odds.Rates(np.log([[home, away]]), 1e-14 * np.eye(2)[None])


def test_without_gates_the_distribution_is_dixon_and_coles():
    home, away, rho = 1.6, 1.1, -0.1
    expected = np.outer(poisson.pmf(odds.GOALS, home), poisson.pmf(odds.GOALS, away))
    expected[:2, :2] *= [[1 - home * away * rho, 1 + home * rho], [1 + away * rho, 1 - rho]]
    parameters = DEFAULTS._replace(gate_home=0, gate_away=0, low_score=rho)
    np.testing.assert_allclose(
        odds.scorelines(fixed_rates(home, away), parameters)[0], expected, 1e-6
    )


@given(st.floats(0.05, 3), st.floats(0.05, 3), st.floats(0, 0.4), st.floats(-2, 2))
def test_the_update_and_the_odds_share_one_distribution(home, away, gate, rho):
    parameters = DEFAULTS._replace(gate_home=gate, gate_away=gate / 2, low_score=rho)
    grid = odds.scorelines(fixed_rates(home, away), parameters)[0]
    assert grid.min() >= 0
    assert grid[0].sum() == pytest.approx(gate + (1 - gate) * np.exp(-home), abs=1e-6)
    for h, a in np.ndindex(4, 4):
        log_chance = log_likelihood(np.log([home, away]), np.array([h, a]), parameters.scoring)
        assert np.exp(log_chance) / factorial(h) / factorial(a) == pytest.approx(grid[h, a], 1e-5)


@pytest.mark.parametrize("score", [(0, 0), (1, 0), (2, 3), (9, 0), (25, 0)])
def test_one_update_equals_brute_force_integration(score):
    season = as_season(invented())
    season = season._replace(matches=(season.matches[0]._replace(score=score),))
    _, (prior, posterior) = run_filter([season])
    pair = [np.array([season.teams.index(team)]) for team in season.matches[0][:2]]
    rates = odds.rates_ahead(prior, DEFAULTS, *pair, np.array([1]), np.zeros(6))
    grid = np.stack(np.meshgrid(*[np.linspace(-4, 5, 500)] * 2), axis=-1).reshape(-1, 2)
    weights = multivariate_normal(rates.mean[0], rates.covariance[0]).pdf(grid)
    weights *= np.exp(log_likelihood(grid, np.array(score), DEFAULTS.scoring))
    loadings = rate_loadings(prior.slots, *pair)[0]
    np.testing.assert_allclose(loadings @ posterior.mean, np.average(grid, 0, weights), atol=0.005)
    covariance = loadings @ posterior.covariance @ loadings.T
    np.testing.assert_allclose(covariance, np.cov(grid.T, aweights=weights), atol=0.005)


def test_the_covariance_stays_positive_definite_under_heavy_zero_inflation():
    goalless = [match._replace(score=(0, 9 * (match.round % 2))) for match in invented()]
    _, states = run_filter([as_season(goalless)], DEFAULTS._replace(gate_home=0.4, gate_away=0.4))
    assert min(np.linalg.eigvalsh(state.covariance).min() for state in states) > 0


def test_the_order_of_a_days_matches_does_not_matter():
    matches = invented()
    reverse = dict(zip(CLUBS[:6], CLUBS[5::-1], strict=True))
    mirrored = [m._replace(home=reverse[m.home], away=reverse[m.away]) for m in matches]
    ours, theirs = (summarise(run_filter([as_season(m)])[1][-1], 6) for m in (matches, mirrored))
    np.testing.assert_allclose(ours["attack"], theirs["attack"][::-1], atol=1e-12)


def test_a_day_with_more_matches_than_a_round_counts_them_all():
    crowded = [match._replace(day=date(2023, 8, 12)) for match in invented()]
    steps, states = run_filter([as_season(crowded)])
    spread_out = run_filter([as_season(invented())])[1][-1]
    assert len(steps) == len(states) == 2
    np.testing.assert_allclose(states[-1].mean, spread_out.mean, atol=0.05)


def test_a_state_survives_storage_exactly():
    for state in run_filter([as_season(invented())])[1][:2]:
        assert all(map(np.array_equal, state, from_bytes(to_bytes(state))))


def test_the_summer_shrinks_widens_and_gives_a_promoted_team_its_prior():
    first, promoted = as_season(invented(2022)), (*CLUBS[:5], CLUBS[6])
    lasting = DEFAULTS._replace(quality_carry=0.8, spell_spread=1e-9, like_the_leavers=0)
    summaries = {}
    for year in (2023, 2026):
        steps, states = run_filter([first, as_season(invented(year, promoted))], lasting)
        opening = max(n for n, step in enumerate(steps) if step.opening)
        may, summaries[year] = (summarise(states[n], 6) for n in (opening - 1, opening))
    quality = {year: (s["attack"] + s["defence"]) / 2 for year, s in summaries.items()}
    old = (may["attack"] + may["defence"])[:5] / 2
    assert np.ptp(quality[2023][:5]) == pytest.approx(lasting.quality_carry * np.ptp(old))
    assert np.ptp(quality[2026][:5]) == pytest.approx(lasting.quality_carry**4 * np.ptp(old))
    stayers = quality[2023][:5].mean() - lasting.quality_carry * old.mean()
    assert quality[2023][5] - stayers == pytest.approx(DEFAULTS.promoted_quality)


def generated(seasons, gate=0.0):
    rng = np.random.default_rng(3)
    truth = invent_truth(CLUBS[:20], rng)
    return truth, [as_season(invent_season(truth, 2000 + n, rng, gate)) for n in range(seasons)]


def test_the_filter_recovers_known_strengths():
    truth, seasons = generated(5)
    found = summarise(run_filter(seasons)[1][-1], 20)
    for name in ("attack", "defence"):
        errors = found[name] - getattr(truth, name)
        assert np.corrcoef(found[name], getattr(truth, name))[0, 1] > 0.9
        assert np.sqrt(np.mean(errors**2)) < 0.1
        assert np.all(np.abs(errors) < 3 * found[f"{name}_sd"])
    assert found["home_advantage"] == pytest.approx(0.25, abs=3 * found["home_advantage_sd"])
