"""The operator's entries. Each is an event, and `undo` withdraws it with another."""

from collections.abc import Callable
from datetime import date
from pathlib import Path
from typing import NamedTuple

from storage import events
from storage.events import OPERATOR, Event, Payload
from storage.tables import Connection, next_id, replace, select
from updater.actions.files import saved_replies
from updater.actions.leagues import setups_for
from updater.actions.outcome import Outcome, outcome_of
from updater.errors import SeasoncastError, UsageError
from updater.league.definition import start_year
from updater.league.matches import Season
from updater.league.names import find_team, plain
from updater.pipeline import run_league
from updater.sources.replies import read_file
from updater.sources.sheets.squad_values import read_squad_values
from updater.sources.source import Unreadable, local_day, tidy_name
from updater.steps.decisions import describe
from updater.steps.job import Job
from updater.steps.seasons import Known, load_known


class Desk(NamedTuple):
    """Checks what the operator typed against what is known."""

    known: Known
    today: date
    waiting_names: set[str]  # in replies that were set aside

    def season(self, typed: str | None, day: date | None = None) -> Season:
        """The season named, else the one that a day belongs to, else the current one."""
        seasons = self.known.seasons
        if not seasons:
            raise UsageError(
                f"{self.known.league.name} has no matches here. Update or import first."
            )
        if day and day > self.today:
            raise UsageError(f"{day} is in the future. For a what-if, use `forecast --assume`.")
        if typed is None and day is None:
            return seasons[-1]
        if typed is None and day:
            holding = [
                s for s in seasons if self.known.league.opening(s.year) <= day <= _last_day(s)
            ]
            year = self.known.league.year_of(day)
            if found := holding or [season for season in seasons if season.year == year]:
                return found[0]
            raise UsageError(f"{day} is in no season here. Check it, or give --season.")
        if found := [season for season in seasons if season.year == start_year(typed or "")]:
            return found[0]
        raise UsageError(f"There is no season {typed} here: {', '.join(s.name for s in seasons)}.")

    def team(self, typed: str, season: Season | None = None) -> str:
        if season:
            return find_team(typed, self.known.names, season.teams, season.name)
        return find_team(
            typed, self.known.names, {*self.known.ledger.clubs.values()}, "any season here"
        )


def _last_day(season: Season) -> date:
    return max((match.day for match in season.matches if match.day), default=date.min)


def enter(job: Job, league: str, make: Callable[[Desk], Payload]) -> Outcome:
    with job.amending() as db:
        return _enter(db, job, league, make)


def _enter(db: Connection, job: Job, league: str, make: Callable[[Desk], Payload]) -> Outcome:
    (setup,) = setups_for(db, job.settings, [league])
    slug = setup.league.slug
    known, waiting = load_known(db, slug), saved_replies(job.home, slug)
    reports = (report for reply in waiting for report in reply.read(setup.league)[1])
    names = {name for report in reports for name in (report.home, report.away)}
    entry = make(Desk(known, local_day(job.clock(), setup.league), names))
    seq = next_id(db, "events", "seq")
    # The entry may be just what a reply that was set aside is waiting for.
    changes = run_league(db, job, setup, waiting, [Event(OPERATOR, entry)])
    outcome = outcome_of(db, slug, changes._replace(refusals=()))
    if isinstance(entry, events.EntryWithdrawn):
        done = f"entry {entry.seq} is withdrawn"
    else:
        done = f"{describe(entry)}. This is entry {seq}; `seasoncast undo {seq}` withdraws it"
    still_waiting = [held.describe(slug) for held in changes.refusals]
    return outcome._replace(
        summary=f"{done}.\n{slug}: {outcome.summary}", doubts=[*outcome.doubts, *still_waiting]
    )


def undo(job: Job, seq: int) -> Outcome:
    with job.amending() as db:
        found = select(db, "FROM entries WHERE seq = ?", seq)
        if not found:
            raise UsageError(f"No entry {seq} is in force. `seasoncast entries` lists them.")
        if found[0]["type"] == events.FileImported.type:
            _make_way_for_withdrawal(db, found[0]["league"], seq)
        return _enter(db, job, found[0]["league"], lambda _: events.EntryWithdrawn(seq=seq))


def _make_way_for_withdrawal(db: Connection, league: str, seq: int) -> None:
    """Later replies logged only what differed from this file, so they have to be read again."""
    query = "SELECT max(seq) AS seq FROM entries WHERE league = ? AND type = ?"
    if (newest := select(db, query, league, events.FileImported.type)[0]["seq"]) != seq:
        raise UsageError(f"Imports are undone newest first. Undo entry {newest} before this one.")
    replace(db, "replies", [], league=league)


def adjustment(
    desk: Desk, team: str, points: int, day: date, season: str | None, reason: str
) -> Payload:
    chosen = desk.season(season, day)
    entry = events.PointsAdjusted(
        season=chosen.name, team=desk.team(team, chosen), points=points, day=day, reason=reason
    )
    for event, other in desk.known.ledger.entries_of(events.PointsAdjusted):
        if event.source == OPERATOR and other == entry:
            raise UsageError(
                f"That is already entry {event.seq}. A second one needs its own --reason."
            )
    return entry


def shock(
    desk: Desk, team: str | None, size: float, day: date, season: str | None, reason: str
) -> Payload:
    league = desk.known.league
    begun = [found for found in desk.known.seasons if league.opening(found.year) <= day]
    over = bool(begun) and begun[-1].status != "running" and day > _last_day(begun[-1])
    if over and not season and day <= desk.today:  # it waits for the next season, listed or not
        name, club = league.season_name(begun[-1].year + 1), team and desk.team(team)
    else:
        chosen = desk.season(season, day)
        name, club = chosen.name, team and desk.team(team, chosen)
    return events.ShockEntered(season=name, team=club, size=size, day=day, reason=reason)


def alias(desk: Desk, name: str, club: str | None) -> Payload:
    """With no club, the name is a club of its own."""
    ledger = desk.known.ledger
    try:
        spellings = {plain(known): known for known in (*ledger.links, *desk.waiting_names)}
        name = name if name in ledger.links else spellings.get(plain(name)) or tidy_name(name)
    except ValueError as error:
        raise UsageError(str(error)) from None
    target = spellings.get(plain(club or name)) or (desk.team(club) if club else name)
    entry = events.NameLinked(name=name, club=target, basis="the operator's word")
    draft = ledger.copy()
    draft.apply(Event(OPERATOR, entry))
    for season, by_source in ledger.reports.items():
        if any(key.home == key.away for s in by_source for key in draft.last_reports(season, s)):
            raise UsageError(
                f"{name} and {target} played each other in {season}: they are two clubs."
            )
    return entry


def squad_values(desk: Desk, path: Path, season: str | None) -> Payload:
    chosen = desk.season(season)
    try:
        listed = read_squad_values(read_file(path))
    except Unreadable as error:
        raise SeasoncastError(f"{path} was refused: {error}.") from None
    values = {desk.team(name, chosen): value for name, value in listed.items()}
    if len(values) < len(listed):
        raise SeasoncastError(f"{path} lists one team under two names.")
    if missing := sorted(set(chosen.teams) - set(values)):
        raise SeasoncastError(f"{path} has no value for {', '.join(missing)}.")
    return events.SquadValuesSet(season=chosen.name, values=values)
