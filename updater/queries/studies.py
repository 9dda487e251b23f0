"""Runs the papers' studies on the data in the home, beside the live model."""

from collections.abc import Callable, Sequence
from datetime import date

import numpy as np

from storage.tables import Connection, Row, select
from updater.errors import UsageError
from updater.evaluation import backtest
from updater.evaluation.scores import outcome_of
from updater.league.definition import start_year
from updater.league.matches import REGULAR, Match, Season
from updater.league.names import find_team
from updater.model.timeline import timeline
from updater.queries.lookup import league_row, season_name
from updater.steps.seasons import Known, load_known
from updater.studies import plots
from updater.studies.features import compare_features
from updater.studies.home_advantage import study_home_advantage
from updater.studies.models import Split, compare_variants
from updater.studies.results import Section, Study, scored
from updater.studies.variants import VARIANTS

OnProgress = Callable[[str], None]
SEASONS_BEFORE = 8  # before that of the break, as in the paper


def models(
    db: Connection,
    league: str,
    season: str,
    holdout: int,
    only: Sequence[str],
    *,
    published: bool,
    draws: int,
    on_progress: OnProgress,
) -> Study:
    if unknown := [slug for slug in only if slug not in VARIANTS]:
        raise UsageError(f"There is no model {unknown[0]!r}. Choose from {', '.join(VARIANTS)}.")
    found = league_row(db, league)
    known, year = load_known(db, found["league"]), start_year(season_name(db, found, season))
    by_year = {season.year: season for season in known.seasons}
    split = Split(by_year[year], _by_kickoff(known, by_year[year]), holdout)
    before = by_year.get(year - 1)
    previous = Split(before, _by_kickoff(known, before), 0) if before else None
    fitted = compare_variants(
        split,
        previous,
        only or list(VARIANTS),
        published=published,
        draws=draws,
        on_progress=on_progress,
    )
    held_out = split.matches[-holdout:]
    outcomes = outcome_of(np.array([match.score for match in held_out]))
    live = _live(known, split.season)
    chances = {slug: made.chances for slug, made in fitted.items()}
    chances["live"] = live.chances[[live.matches.index(match) for match in held_out]]
    rows = [made.row for made in fitted.values()]
    rows.append(
        {"model": "live"} | scored(chances["live"], outcomes) | {"note": "updates every day"}
    )
    traces = [
        (
            slug,
            plots.trace(
                made.fit.chains["strengths"][:, :, 0, 0], f"Attack, {split.season.teams[0]}"[:24]
            ),
        )
        for slug, made in fitted.items()
    ]
    how = "with the authors' settings" if published else "with home advantage and gates learned"
    text = f"Fitted {how} to all but the last {holdout} matches, and scored on those."
    triangles = [(slug, plots.triangle(forecasts, outcomes)) for slug, forecasts in chances.items()]
    return Study(
        f"Poisson models: {known.league.name} {split.season.name}",
        [
            Section(
                "Comparison", f"{text} elpd is leave-one-out, on the matches fitted.", _filled(rows)
            ),
            Section(
                "Forecasts",
                "Each held-out match on de Finetti's triangle, marked by its result.",
                plots=triangles,
            ),
            Section("Traces", "Both chains, after warm-up.", plots=traces),
        ],
    )


def home_advantage(
    db: Connection,
    leagues: Sequence[str],
    break_day: date,
    span: tuple[str | None, str | None],
    pairing: tuple[str, str] | None,
    draws: int,
    on_progress: OnProgress,
) -> Study:
    chosen, pair = {}, None
    for known in _load(db, leagues):
        year = known.league.year_of(break_day)
        first, last = (
            start_year(span[0] or str(year - SEASONS_BEFORE)),
            start_year(span[1] or str(year + 1)),
        )
        chosen[known.league.slug] = [s for s in known.seasons if first <= s.year <= last]
        if pairing and not pair:
            teams = {team for season in chosen[known.league.slug] for team in season.teams}
            home, away = (
                find_team(typed, known.names, teams, "these seasons") for typed in pairing
            )
            pair = known.league.slug, home, away
    return study_home_advantage(chosen, break_day, pair, draws, on_progress)


def features(
    db: Connection,
    leagues: Sequence[str],
    test_season: str,
    first_season: str | None,
    break_day: date,
    draws: int,
    on_progress: OnProgress,
) -> Study:
    year, chosen, live = start_year(test_season), {}, []
    first = start_year(first_season) if first_season else year - SEASONS_BEFORE - 1
    for known in _load(db, leagues):
        seasons = [
            s for s in known.seasons if first <= s.year <= year and any(m.score for m in s.matches)
        ]
        if not seasons or seasons[-1].year != year:
            raise UsageError(f"{known.league.name} has no results in {test_season} here.")
        chosen[known.league.slug] = seasons
        live.append(_live(known, seasons[-1]))
    rows = compare_features(chosen, break_day, draws, on_progress)
    together = scored(
        np.concatenate([p.chances for p in live]), np.concatenate([p.outcomes for p in live])
    )
    rows.append({"model": "live", "feature_set": None} | together)
    text = (
        "Set 1 is each team's record in the season before. Set 2 adds skill under one home "
        "advantage, and set 3 under one for each period. The live model also sees the test "
        "season's earlier days."
    )
    figures = [
        (title, plots.by_feature_set(rows, score))
        for title, score in (("Accuracy", "accuracy"), ("RPS", "rps"))
    ]
    return Study(f"Features for {test_season}", [Section("Comparison", text, rows, figures)])


def credits(db: Connection, leagues: Sequence[str]) -> list[str]:
    rows = select(db, "FROM leagues WHERE league IN ?", [league.lower() for league in leagues])
    return sorted({credit for row in rows for credit in row["credits"]})


def _load(db: Connection, leagues: Sequence[str]) -> list[Known]:
    return [
        load_known(db, slug)
        for slug in dict.fromkeys(league_row(db, name)["league"] for name in leagues)
    ]


def _by_kickoff(known: Known, season: Season) -> list[Match]:
    pairs = zip(season.matches, known.details[season.name], strict=True)
    timed = [
        (str(m.day), str(d.kickoff), n)
        for n, (m, d) in enumerate(pairs)
        if m.score and m.stage == REGULAR
    ]
    return [season.matches[n] for *_, n in sorted(timed)]


def _live(known: Known, season: Season) -> backtest.Predictions:
    steps = timeline(known.league, [s for s in known.seasons if s.year <= season.year])
    return backtest.predict_matches(
        backtest.walk(steps, known.parameters), known.parameters, {season.name}
    )


def _filled(rows: list[Row]) -> list[Row]:
    names = sorted(dict.fromkeys(name for row in rows for name in row), key="note".__eq__)
    return [{name: row.get(name) for name in names} for row in rows]
