"""Season odds: a stored forecast, or one that is computed and not stored."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from typing import NamedTuple

from storage.history import newest_forecast
from storage.scratch import blank, hold
from storage.tables import Connection, Row, saved_query, select
from updater.errors import SeasoncastError, UsageError
from updater.queries.lookup import league_row
from updater.queries.moves import worked_out_moves
from updater.queries.parts import VIEWS
from updater.simulation import MAX_SIMULATIONS


class Question(NamedTuple):
    as_of: date | None = None
    simulations: int | None = None
    assumptions: Sequence[str] = ()


class SeasonForecast(NamedTuple):
    about: Row  # as in the `forecasts` view; `forecast` is None if it was never stored
    parts: dict[str, list[Row]]


def forecast(
    db: Connection,
    league: str,
    question: Question,
    wanted: Sequence[str],
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> SeasonForecast:
    """The parts are the wanted keys of `VIEWS`, with the rows that each view gives."""
    if not VIEWS.keys() >= set(wanted):
        raise UsageError(f"A forecast has these parts: {', '.join(VIEWS)}.")
    if question.simulations is not None and not 1 <= question.simulations <= MAX_SIMULATIONS:
        raise UsageError(f"Simulate from 1 to {MAX_SIMULATIONS:,} seasons.")
    found = league_row(db, league)
    stored = _stored_for(db, found, question.as_of)
    if (
        stored
        and question.simulations in (None, stored["simulations"])
        and not question.assumptions
    ):
        parts = _parts(db, stored["forecast"], stored, wanted)
        if parts.get("why") == []:  # no report has stored it yet
            with blank() as scratch:
                hold(scratch, stored, {"moves": worked_out_moves(db, stored)})
                parts |= _parts(scratch, 1, stored, ["why"])
        return SeasonForecast(stored, parts)
    if not stored and question.as_of is None:
        raise SeasoncastError(
            f"There are no odds for {found['name']} {found['season']} yet, because not every club "
            "has appeared. Import its schedule, or wait for the first round."
        )
    if "why" in wanted:
        raise UsageError("Only a stored forecast can be explained. Drop the other options.")
    from updater.queries.computed import computed_forecast

    with ThreadPoolExecutor(1) as pool:
        prepared = pool.submit(blank)  # on the core that is idle while JAX traces
        about, parts = computed_forecast(db, found, question, on_progress)
    with prepared.result() as scratch:
        hold(scratch, about, parts)
        return SeasonForecast(about, _parts(scratch, 1, about, wanted))


def _parts(db: Connection, number: int, about: Row, wanted: Sequence[str]) -> dict[str, list[Row]]:
    parts = {}
    for part in wanted:
        view, order = VIEWS[part]
        rows = select(db, f"FROM {view} WHERE forecast = ? {order and 'ORDER BY'} {order}", number)
        parts[part] = [
            row | {"forecast": about["forecast"], "version": about["version"]} for row in rows
        ]
    return parts


def _stored_for(db: Connection, league: Row, day: date | None) -> Row | None:
    """The newest forecast, or the one that takes in all that had happened by a day."""
    if day is None:
        newest = newest_forecast(db, league["league"])
        return newest if newest and newest["season"] == league["season"] else None
    rows = select(db, saved_query("forecast_on_day"), league["league"], day)
    return rows[0] if rows else None
