"""The backtest and the audit, on the data that is already in the home."""

from typing import NamedTuple

import numpy as np

from storage.events import OPERATOR
from storage.tables import Connection, Row
from updater.errors import SeasoncastError, UsageError
from updater.evaluation import backtest as walking
from updater.evaluation.scores import SHARES, calibration
from updater.league.definition import start_year
from updater.league.matches import Evidence, Season
from updater.model.state import summarise
from updater.model.timeline import timeline
from updater.queries.lookup import league_row
from updater.steps.job import Progress
from updater.steps.seasons import Known, load_known


class Backtest(NamedTuple):
    predictions: list[Row]
    matches: list[Row]
    calibration: list[Row]
    seasons: list[Row]
    hindsight: list[str]  # what the model knew that it could not have known at the time


def backtest(
    db: Connection,
    league: str,
    span: tuple[str, str | None],
    *,
    goals_only: bool,
    simulations: int,
    progress: Progress,
) -> Backtest:
    """With no simulations, seasons are not forecast."""
    known = load_known(db, league_row(db, league)["league"])
    first, last = start_year(span[0]), start_year(span[1]) if span[1] else 9999
    seasons = [season for season in known.seasons if season.year <= last]
    tested = [s for s in seasons if s.year >= first and any(m.score for m in s.league_matches)]
    if not tested:
        held = ", ".join(season.name for season in known.seasons)
        raise UsageError(f"There are no results in those seasons. {known.league.name} has {held}.")
    steps = timeline(known.league, [without_evidence(s) if goals_only else s for s in seasons])
    history = walking.walk(steps, known.parameters)
    made = walking.predict_matches(history, known.parameters, {season.name for season in tested})
    real = {(m.home, m.away, m.day): m for season in tested for m in season.league_matches}
    made = made._replace(matches=[real[match[:3]] for match in made.matches])  # with their odds
    rows = [
        {"season": season, "date": match.day, "home": match.home, "away": match.away}
        | dict(zip(("home_goals", "away_goals"), match.score or (), strict=True))
        | dict(zip(("p_home", "p_draw", "p_away"), chances, strict=True))
        for season, match, chances in zip(
            made.seasons, made.matches, made.chances.tolist(), strict=True
        )
    ]
    by_season = walking.predict_seasons(
        history,
        tested if simulations else [],
        known.parameters,
        simulations,
        lambda done: progress("Forecasting seasons", done, len(tested)),
    )
    return Backtest(
        rows,
        walking.compare(made),
        calibration(made.chances, made.outcomes),
        _by_share(by_season),
        _hindsight(known, tested),
    )


def _hindsight(known: Known, tested: list[Season]) -> list[str]:
    notes = {
        "The shipped parameters were fitted on seasons up to 2020-21": tested[0].year <= 2020,
        "Your tuned parameters may have been fitted on these seasons": OPERATOR
        in known.ledger.parameters,
        "Squad values count from a season's start, whenever you entered them": any(
            s.squad_values for s in tested
        ),
        "Shocks count from their dates, whenever you entered them": any(s.shocks for s in tested),
    }
    return [f"{note}." for note, applies in notes.items() if applies]


def without_evidence(season: Season) -> Season:
    return season._replace(matches=tuple(m._replace(evidence=Evidence()) for m in season.matches))


def _by_share(rows: list[Row]) -> list[Row]:
    groups = {f"{share:.0%}": [row for row in rows if row["played"] == share] for share in SHARES}
    return [
        {"played": label, "seasons": len({row["season"] for row in group})}
        | {name: np.mean([row[name] for row in group]) for name in list(group[0])[2:]}
        for label, group in (groups | {"all": rows}).items()
        if group
    ]


def audit(db: Connection, league: str, draws: int) -> list[Row]:
    """The current season refitted by NUTS from its opening state, beside the stored posterior."""
    from updater.evaluation.reference import refit

    known = load_known(db, league_row(db, league)["league"])
    history = walking.walk(timeline(known.league, known.seasons), known.parameters)
    played = [step.season for step, _ in history if step.results]
    if not played:
        raise SeasoncastError(f"{known.league.name} has no results to audit yet.")
    (opening, prior), *days = [
        (step, state) for step, state in history if step.season == played[-1]
    ]
    fitted = refit(prior, [step for step, _ in days], known.parameters, draws)
    ours, theirs = (summarise(state, len(opening.teams)) for state in (days[-1][1], fitted.state))
    return [
        {
            "season": opening.season,
            "quantity": name,
            "mean_gap": float(np.abs(ours[name] - theirs[name]).max()),
            "sd_gap": float(np.abs(ours[f"{name}_sd"] / theirs[f"{name}_sd"] - 1).max()),
            "r_hat": fitted.r_hat,
            "effective_samples": round(fitted.effective_samples),
            "divergences": fitted.divergences,
        }
        for name in ("attack", "defence", "form", "home_advantage", "level")
    ]
