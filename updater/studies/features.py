"""Three sets of features from the season before, through five classifiers and score sampling."""

from collections.abc import Callable, Mapping, Sequence
from datetime import date
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from updater.arrays import Array
from updater.errors import UsageError
from updater.evaluation.scores import outcome_of, outcome_shares
from updater.league.matches import Season
from updater.league.table import standings
from updater.studies.results import Row, scored
from updater.studies.skill import SkillFit, fit_skill, periods_of, sample_scores

RECORD = ("won", "drawn", "lost", "goals_for", "goals_against", "points")


class Examples(NamedTuple):
    sets: list[Array]  # three, each [match, feature]
    outcomes: Array
    is_test: Array
    sampled: list[Array]  # for sets 2 and 3, each [test match, 3]


def classifiers() -> dict[str, Any]:
    """With the paper's settings, on standardised features."""
    from sklearn import calibration, ensemble, linear_model, naive_bayes, neural_network, svm

    return {
        "logistic-regression": linear_model.LogisticRegression(C=10, max_iter=1000),
        "mlp": neural_network.MLPClassifier((3, 3), max_iter=500, random_state=0),
        "random-forest": ensemble.RandomForestClassifier(
            100, max_features=5, random_state=0, n_jobs=-1
        ),
        "linear-svm": calibration.CalibratedClassifierCV(svm.LinearSVC(C=1)),
        "naive-bayes": naive_bayes.GaussianNB(),
    }


def examples_of(seasons: Sequence[Season], break_day: date, draws: int) -> Examples:
    """The last season is the test. The skill models are fitted without it."""
    periods = periods_of(seasons[:-1], break_day)
    fits = [fit_skill(periods, draws, fixed_home=fixed) for fixed in (True, False)]
    rows: list[list[list[float]]] = [[], [], []]
    sampled: list[list[Array]] = [[], []]
    goals, is_test, rng = [], [], np.random.default_rng(0)
    for before, season in pairwise(seasons):
        table = {
            row.team: [*(getattr(row, name) for name in RECORD), 0] for row in standings(before)
        }
        last_match = max(
            (m for m in before.league_matches if m.score), key=lambda m: m.day or date.min
        )
        period = next(n for n, matches in enumerate(periods.values()) if last_match in matches)
        skills = [_skills_for(made, period, season) for made in fits]
        shared = [
            [*made.intercepts(period).mean(axis=0), made.home_advantage()[:, period].mean()]
            for made in fits
        ]
        for match in (match for match in season.league_matches if match.score):
            record = [
                value for team in match[:2] for value in table.get(team, [0] * len(RECORD) + [1])
            ]
            rows[0].append(record)
            goals.append(match.score)
            is_test.append(season is seasons[-1])
            for n, made in enumerate(fits):
                home, away = skills[n][match.home], skills[n][match.away]
                rows[n + 1].append([*record, *shared[n], home.mean(), away.mean()])
                if is_test[-1]:
                    scores = sample_scores(made.intercepts(period), home - away, rng)
                    sampled[n].append(outcome_shares(scores))
    return Examples(
        [*map(np.array, rows)],
        outcome_of(np.array(goals)),
        np.array(is_test),
        [*map(np.array, sampled)],
    )


def _skills_for(made: SkillFit, period: int, season: Season) -> dict[str, Array]:
    """A promoted team is taken to be like those that it replaced."""
    skills = made.skills(period)
    leavers = [draws for team, draws in skills.items() if team not in season.teams]
    newcomer = np.mean(leavers or list(skills.values()), axis=0)
    return {team: skills.get(team, newcomer) for team in season.teams}


def compare_features(
    leagues: Mapping[str, Sequence[Season]],
    break_day: date,
    draws: int,
    on_progress: Callable[[str], None],
) -> list[Row]:
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    found = []
    for league, seasons in leagues.items():
        if len(seasons) < 3:
            raise UsageError(f"{league} needs two seasons of results before the test season.")
        on_progress(league)
        found.append(examples_of(seasons, break_day, draws))
    on_progress("the classifiers")
    outcomes, test = (
        np.concatenate([getattr(e, name) for e in found]) for name in ("outcomes", "is_test")
    )
    rows = []
    for n in range(3):
        features, results = np.concatenate([examples.sets[n] for examples in found]), {}
        for name, classifier in classifiers().items():
            model = make_pipeline(StandardScaler(), classifier).fit(
                features[~test], outcomes[~test]
            )
            results[name] = scored(model.predict_proba(features[test]), outcomes[test])
        results["mean-of-five"] = {
            key: np.mean([r[key] for r in results.values()]) for key in results[name]
        }
        if n:
            chances = np.concatenate([examples.sampled[n - 1] for examples in found])
            results["score-sampling"] = scored(chances, outcomes[test])
        rows += [{"model": name, "feature_set": n + 1} | scores for name, scores in results.items()]
    return rows
