"""Forecasts that nobody has stored. They come from the log in the published copy."""

from collections.abc import Callable

from storage.history import newest_forecast
from storage.tables import Connection, Row
from updater.errors import SeasoncastError
from updater.home import system_clock
from updater.league.assumptions import assume
from updater.model.timeline import timeline
from updater.queries.forecast import Question, SeasonForecast
from updater.queries.lookup import team_name
from updater.queries.table import season_on
from updater.simulation import USUAL_SIMULATIONS
from updater.simulation.forecast import forecast
from updater.simulation.outlook import Outlook
from updater.steps.forecasts import seed_for
from updater.steps.seasons import load_known
from updater.steps.versions import state_after


def computed_forecast(
    db: Connection, league: Row, question: Question, on_progress: Callable[[int, int], None]
) -> SeasonForecast:
    slug, as_of = league["league"], question.as_of
    known = load_known(db, slug, league["event_seq"])
    name = season_on(db, league, as_of) if as_of else league["season"]
    *past, season = [season for season in known.seasons if season.name <= name]
    if not season.has_all_teams:
        raise SeasoncastError(f"There are no odds for {name}: not every club has appeared in it.")
    steps = timeline(known.league, [*past, season])
    steps = [step for step in steps if step.day <= (as_of or step.day)]
    last = steps[-1]
    season, outcomes, understood = assume(
        season.as_of(as_of) if as_of else season,
        question.assumptions,
        last.day,
        lambda typed: team_name(db, league, name, typed),
    )
    if question.assumptions:
        steps = timeline(known.league, [*past, season])
    state, version = state_after(db, known, steps)
    usual = newest_forecast(db, slug)
    count = question.simulations or (usual["simulations"] if usual else USUAL_SIMULATIONS)
    outlook = Outlook(
        season, state, last.day, known.parameters, seed_for(slug, name), count, outcomes
    )
    about = {
        "forecast": None,
        "league": slug,
        "season": name,
        "as_of": as_of or min(last.day, system_clock().date()),
        "round": last.round,
        "created_at": system_clock(),
        "backfilled": as_of is not None,
        "version": version,
        "simulations": count,
        "assumptions": understood,
    }
    return SeasonForecast(about, forecast(outlook, lambda n: on_progress(n, count))._asdict())
