"""Stores a forecast when its inputs have changed, and backfills rounds that have none."""

import zlib
from datetime import date

from storage import history
from storage.tables import Connection, Row, select
from updater.league.matches import Season
from updater.model.timeline import timeline
from updater.simulation.outlook import Outlook
from updater.sources.source import local_day
from updater.steps.job import Job, fingerprint
from updater.steps.seasons import Known, load_known
from updater.steps.versions import Version, last_state, state_after


def seed_for(league: str, season: str) -> int:
    """One seed for a whole season, so that its forecasts differ by news and not by noise."""
    return zlib.crc32(f"{league} {season}".encode())


def outlook_behind(db: Connection, stored: Row) -> Outlook:
    """The inputs of a stored forecast, from the log as it stood then."""
    known = load_known(db, stored["league"], stored["event_seq"])
    season = next(season for season in known.seasons if season.name == stored["season"])
    day = select(db, "FROM stored.versions WHERE version = ?", stored["version"])[0]["as_of"]
    steps = timeline(known.league, known.seasons)
    state, _ = state_after(db, known, [s for s in steps if (s.season, s.day) <= (season.name, day)])
    season = season.as_of(day) if stored["backfilled"] else season
    return Outlook(season, state, day, known.parameters, stored["seed"], stored["simulations"])


def update_forecasts(
    db: Connection, job: Job, known: Known, branch: list[Version], stamp: Row
) -> int:
    """Returns how many were stored."""
    if not known.seasons or not known.seasons[-1].has_all_teams:
        return 0
    league, season, simulations = known.league, known.seasons[-1], job.settings.simulations
    stored = [f for f in history.standing_forecasts(db, league.slug) if f["season"] == season.name]
    round_ends = {v.step.round: v for v in branch if v.step.season == season.name}
    *past, head = round_ends.values()
    covered = {(row["round"], row["as_of"]) for row in stored}
    first_live = min((row["round"] for row in stored if not row["backfilled"]), default=None)
    due = [
        (version, season.as_of(version.step.day), True)
        for version in past
        if (version.step.round, version.step.day) not in covered
        and not version.step.round == first_live == 0
    ]
    last = history.last_published(db, league.slug)
    if not (
        last and last in stored and last["fingerprint"] == _fingerprint(head, season, simulations)
    ):
        due.append((head, season, False))
    if not due:
        return 0

    from updater.simulation.forecast import forecast  # JAX

    made, seed = [], seed_for(league.slug, season.name)
    for number, (version, standing, backfilled) in enumerate(due):

        def show(done: int, before: int = number * simulations) -> None:
            job.progress(f"{league.name}: simulating", before + done, len(due) * simulations)

        show(0)
        ids, _, steps = zip(*branch[: branch.index(version) + 1], strict=True)
        state = last_state(db, ids, steps, known.parameters)
        outlook = Outlook(standing, state, version.step.day, known.parameters, seed, simulations)
        columns = stamp | {
            "league": league.slug,
            "season": season.name,
            "as_of": _as_of(version, standing, local_day(stamp["created_at"], league)),
            "round": version.step.round,
            "backfilled": backfilled,
            "version": version.id,
            "seed": seed,
            "simulations": simulations,
            "fingerprint": _fingerprint(version, standing, simulations),
        }
        made.append((columns, forecast(outlook, show)._asdict()))
    history.add_forecasts(db, made)
    return len(made)


def _fingerprint(version: Version, season: Season, simulations: int) -> str:
    matches = [
        (m.stage, m.home, m.away, m.meeting, m.day, m.counted, m.winner) for m in season.matches
    ]
    return fingerprint(version.fingerprint, season._replace(matches=()), matches, simulations)


def _as_of(version: Version, season: Season, today: date) -> date:
    """The day of the latest news: a result, a ruling or a deduction."""
    rulings = [match.ruling.day or match.day for match in season.matches if match.ruling]
    decisions = [day for day in (*rulings, *(a.day for a in season.adjustments)) if day]
    return min(max([version.step.day, *(day for day in decisions if day <= today)]), today)
