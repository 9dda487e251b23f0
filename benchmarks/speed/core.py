"""The update and the simulator in process, each against a yardstick in the same run."""

import runpy
from datetime import date, timedelta
from itertools import groupby
from statistics import mean

from benchmarks import peer
from benchmarks.corpus import files_of
from benchmarks.speed.timing import in_process, typical
from benchmarks.tables import table
from tests.support.homes import recorded
from updater.demo.invented import CLUBS
from updater.evaluation.backtest import walk
from updater.home.settings import Settings
from updater.league.matches import Season
from updater.model.filter import posteriors
from updater.model.parameters import parameters_from
from updater.model.timeline import timeline
from updater.queries.accuracy import without_evidence
from updater.simulation.forecast import forecast
from updater.simulation.outlook import Outlook
from updater.steps.setup import league_setup

SIMULATED = ("premier-league", "la-liga", "serie-a", "championship", "scottish-premiership")
UPDATED = ("premier-league", "bundesliga", "championship")
SEASONS = 100_000
PARAMETERS = parameters_from({})


def whole_season(slug):
    league = league_setup(slug, Settings()).league
    rules = league.rules_in(2026)
    season = Season("2026-27", 2026, rules, CLUBS[: rules.teams], ())
    (state,) = posteriors(None, timeline(league, [season]), PARAMETERS)
    return Outlook(season, state, date(2026, 8, 1), PARAMETERS, 1, SEASONS)


def simulator(yardstick):
    """The best of five, as the yardstick takes it. The two take turns."""
    seasons_per_second = runpy.run_path(yardstick)["seasons_per_second"]
    rows = []
    for slug in SIMULATED:
        outlook = whole_season(slug)
        forecast(outlook)
        baseline = seasons_per_second()
        speed = SEASONS / min(in_process(forecast, outlook) for _ in range(5)).seconds
        figures = f"{baseline:,.0f}", f"{speed:,.0f}", f"{speed / baseline:.1f}"
        rows.append([slug, outlook.season.match_count, *figures])
    table("Simulation", ["Rules", "Matches", "Yardstick", "Seasons a second", "×"], rows)


def rounds_of_last_season(league, seasons):
    """Each round's prior and days."""
    history = walk(timeline(league, seasons), PARAMETERS)
    played = [
        n for n, (step, _) in enumerate(history) if step.season == seasons[-1].name and step.round
    ]
    for _, (first, *others) in groupby(played, key=lambda n: history[n][0].round):
        yield history[first - 1][1], [history[n][0] for n in (first, *others)]


def one_round(data, home):
    """The mean over a season's rounds, with the two taking turns."""

    def ours(prior, days):
        return typical(
            in_process, lambda: list(posteriors(prior, days, PARAMETERS)), runs=21
        ).seconds

    rows = []
    for slug in UPDATED:
        known, _ = recorded(home, slug, files_of(data, slug))
        matches = [m for season in known.seasons for m in season.league_matches if m.score]
        plain = rounds_of_last_season(known.league, [*map(without_evidence, known.seasons)])
        rounds = [
            (
                len(days),
                typical(in_process, peer.refit, matches, days[-1].day + timedelta(1), 3).seconds,
                ours(prior, days),
                ours(*with_evidence),
            )
            for (prior, days), with_evidence in zip(
                plain, rounds_of_last_season(known.league, known.seasons), strict=True
            )
        ]
        days, theirs, *own = map(mean, zip(*rounds, strict=True))
        cells = (f"{1000 * seconds:.2f} ms, {theirs / seconds:.0f}×" for seconds in own)
        rows.append([slug, f"{days:.1f}", f"{1000 * theirs:.1f} ms", *cells])
    table(
        "One round's update",
        ["League", "Days", "penaltyblog's refit", "From goals", "With all evidence"],
        rows,
    )
