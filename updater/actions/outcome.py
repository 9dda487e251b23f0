"""What an action did to a league, in the words that the CLI and the daemon both use."""

from collections.abc import Sequence
from typing import NamedTuple

from storage.tables import Connection, select
from updater.pipeline import Changes


class Outcome(NamedTuple):
    league: str
    changes: Changes
    summary: str
    problems: Sequence[str] = ()  # any of these makes the command fail
    doubts: Sequence[str] = ()
    offline: bool = False
    has_matches: bool = False


def outcome_of(
    db: Connection, league: str, changes: Changes, problems: Sequence[str] = ()
) -> Outcome:
    problems = [*problems, *(held.describe(league) for held in changes.refusals)]
    current = select(
        db, "FROM seasons JOIN leagues USING (league, season) WHERE league = ?", league
    )
    if not current:
        return Outcome(league, changes, "no matches yet", problems)
    season = current[0]
    summary = f"{season['season']}, {season['played']} of {season['matches']} matches played; "
    if changes.events or changes.forecasts:
        summary += (
            f"{_count(changes.events, 'new event')}, {_count(changes.forecasts, 'new forecast')}"
        )
    else:
        summary += "nothing new"
    if not select(db, "FROM forecasts WHERE league = ? AND season = ?", league, season["season"]):
        summary += f". Odds start once every club has appeared; {season['teams']} have so far"
    doubts = [row["doubt"] for row in select(db, "FROM stored.doubts WHERE league = ?", league)]
    doubts = doubts if changes.events else []
    return Outcome(league, changes, summary, problems, doubts, has_matches=True)


def _count(number: int, thing: str) -> str:
    return f"{number} {thing}{'' if number == 1 else 's'}"
