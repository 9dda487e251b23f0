"""Home advantage by league and period, before and after a break."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from datetime import date

import numpy as np
from scipy.stats import ttest_ind

from updater.arrays import Array
from updater.errors import UsageError
from updater.evaluation.scores import outcome_of, outcome_shares
from updater.league.matches import Season
from updater.studies import plots
from updater.studies.results import Row, Section, Study
from updater.studies.skill import AFTER, SkillFit, fit_skill, periods_of, sample_scores


def study_home_advantage(
    leagues: Mapping[str, Sequence[Season]],
    break_day: date,
    pairing: tuple[str, str, str] | None,
    draws: int,
    on_progress: Callable[[str], None],
) -> Study:
    """`pairing` is a league, a host and a visitor."""
    periods = {league: periods_of(seasons, break_day) for league, seasons in leagues.items()}
    for league, found in periods.items():
        if AFTER not in found or len(found) < 2:
            raise UsageError(
                f"{league} needs results on both sides of {break_day}. Give another --break."
            )
    fits = {}
    for league in leagues:
        on_progress(league)
        fits[league] = fit_skill(periods[league], draws)
    advantages = {league: made.home_advantage() for league, made in fits.items()}
    sides = {
        league: np.stack([a[:, :-1].mean(axis=1), a[:, -1]], 1) for league, a in advantages.items()
    }
    sides |= {"all": np.mean(list(sides.values()), axis=0)} if len(sides) > 1 else {}
    summary = [
        {"league": league, "period": period} | _interval("home_advantage", values)
        for league, both in sides.items()
        for period, values in zip(("before", "after"), both.T, strict=True)
    ]
    by_period = [
        (
            league,
            plots.intervals(
                _intervals(dict(zip(made.periods, advantages[league].T, strict=True))), "Goals"
            ),
        )
        for league, made in fits.items()
    ]
    skills = [(league, plots.intervals(_ranked(made), "Skill")) for league, made in fits.items()]
    checks = [
        {"league": league} | made.fit.diagnostics("intercepts", "spreads")
        for league, made in fits.items()
    ]
    sections = [
        Section(
            "Home advantage",
            "In goals a match between equal teams, with 95% intervals.",
            summary,
            by_period,
        ),
        Section(
            "Welch's test",
            "Hosts' averages in each league-season, before less after.",
            _welch(leagues, break_day),
        ),
        *([_pairing(fits[pairing[0]], *pairing[1:])] if pairing else []),
        Section(
            "Skill after the break",
            "Against the league's average, with 95% intervals.",
            plots=skills,
        ),
        Section("Sampling", "The worst R̂ and effective sample size.", checks),
    ]
    return Study(f"Home advantage before and after {break_day}", sections)


def _interval(name: str, draws: Array) -> Row:
    return dict(
        zip((name, "low", "high"), (draws.mean(), *np.quantile(draws, [0.025, 0.975])), strict=True)
    )


def _intervals(draws: Mapping[str, Array]) -> list[Row]:
    return [{"label": label} | _interval("mean", values) for label, values in draws.items()]


def _ranked(made: SkillFit) -> list[Row]:
    return sorted(_intervals(made.skills(-1)), key=lambda row: -row["mean"])


def _welch(leagues: Mapping[str, Sequence[Season]], break_day: date) -> list[Row]:
    groups: tuple[list[Array], list[Array]] = ([], [])
    for season in (season for seasons in leagues.values() for season in seasons):
        for period, matches in periods_of([season], break_day).items():
            goals = np.array([match.score for match in matches])
            points = np.array([season.rules.win, season.rules.draw, 0])[outcome_of(goals)]
            groups[period == AFTER].append(np.array([points.mean(), (goals @ [1, -1]).mean()]))
    if min(map(len, groups)) < 2:
        return []
    rows = []
    for n, measure in enumerate(("points", "goal difference")):
        before, after = (np.array(group)[:, n] for group in groups)
        test = ttest_ind(before, after, equal_var=False)
        squares = len(before) * before.var() + len(after) * after.var()
        effect = (before.mean() - after.mean()) / np.sqrt(squares / (len(before) + len(after) - 2))
        low, high = test.confidence_interval()
        rows.append(
            {
                "measure": measure,
                "before": before.mean(),
                "after": after.mean(),
                "t": test.statistic,
            }
            | {"df": test.df, "p": test.pvalue, "low": low, "high": high, "cohens_d": effect}
        )
    return rows


def _pairing(made: SkillFit, home: str, away: str) -> Section:
    skills = made.skills(-1)
    if absent := {home, away} - skills.keys():
        raise UsageError(f"{absent.pop()} played no match in this league after the break.")
    scores = sample_scores(
        made.intercepts(-1), skills[home] - skills[away], np.random.default_rng(0)
    )
    counts = Counter(map(tuple, scores.tolist()))
    chances = outcome_shares(scores)
    row: Row = dict(zip(("p_home", "p_draw", "p_away"), chances, strict=True))
    row["likeliest_score"] = "{}-{}".format(*counts.most_common(1)[0][0])
    plot = plots.scorelines({score: count / len(scores) for score, count in counts.items()})
    return Section(
        f"{home} v {away}",
        f"{len(scores):,} sampled scores, after the break.",
        [row],
        [("Per cent", plot)],
    )
