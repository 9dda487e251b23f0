"""Fetches from every source, then runs the pipeline for each league."""

from collections.abc import Sequence

import duckdb

from storage.tables import Connection, select
from updater.actions.leagues import setups_for
from updater.actions.outcome import Outcome, outcome_of
from updater.pipeline import Changes, run_league
from updater.sources import held
from updater.sources.checks import ANY_SOURCE, Check, load_checks, save_checks
from updater.sources.fetch import Trip, enabled_sources, fetch
from updater.steps.job import Job
from updater.steps.setup import Setup

PIPELINE = ("seasoncast", "update")  # checked like a document, so that its failure shows too


def update(
    job: Job,
    leagues: Sequence[str] = (),
    *,
    reread: bool = False,
) -> list[Outcome]:
    """The database is not held during the fetch, nor created unless something arrives."""
    with job.writing_if_any() as db:
        setups = setups_for(db, job.settings, leagues)
        trips = [_plan_trip(db, job, setup, reread) for setup in setups]
    job.progress("Fetching", 0, 1)
    fetch(trips, job.home, job.settings, job.clock())
    if not (job.home.has_log or any(trip.replies for trip in trips)):
        for trip in trips:
            _insist_on_a_source(job, trip)
        return [_with_fetch_problems(Outcome(t.league.slug, Changes(), ""), t) for t in trips]
    with job.writing() as db:
        outcomes = [_finish(db, job, *pair) for pair in zip(setups, trips, strict=True)]
        for setup, outcome in zip(setups[:-1], outcomes, strict=False):
            if not outcome.problems and any(other.changes.events for other in outcomes):
                run_league(db, job, setup)  # a division later in the list may have sent it teams
        return outcomes


def _plan_trip(db: Connection | None, job: Job, setup: Setup, reread: bool) -> Trip:
    slug = setup.league.slug
    seen = select(db, "FROM stored.replies WHERE league = ?", slug) if db else []
    query = "FROM seasons WHERE league = ? AND played < matches AND last_result > ?::DATE - 120"
    unfinished = select(db, query, slug, job.clock().date()) if db else []
    checks = load_checks(job.home, slug)
    for refusal in held.held_replies(job.home, slug):
        checks.pop((refusal.source, refusal.document), None)  # so it is asked for again
    return Trip(
        setup.league,
        {(row["source"], row["document"]): row for row in seen},
        checks,
        {row["season"] for row in unfinished},
        reread,
    )


def _finish(db: Connection, job: Job, setup: Setup, trip: Trip) -> Outcome:
    slug = setup.league.slug
    # Oldest first, and in the sources' own order, so that the log does not depend on timing.
    order = {source: place for place, source in enumerate(setup.source_order)}
    replies = sorted(trip.replies, key=lambda r: (r.hints.year or 9999, order.get(r.source, 99)))
    for key in trip.asked - {(reply.source, reply.document) for reply in replies}:
        if not trip.checks[key].problem:
            held.release(job.home, slug, *key)  # the source has gone back to its last good reply
    trip.asked.add(PIPELINE)
    trip.checks[PIPELINE] = Check(*PIPELINE, job.clock())
    try:
        changes = run_league(db, job, setup, replies)
    except (duckdb.IOException, duckdb.FatalException, duckdb.TransactionException, OSError):
        raise  # the disk's fault, which the other leagues would meet too
    except Exception as error:
        changes = Changes()
        trip.checks[PIPELINE] = Check(*PIPELINE, job.clock(), f"it failed with {error!r}")
    outcome = outcome_of(db, slug, changes)
    if not outcome.has_matches:
        _insist_on_a_source(job, trip)
    enabled = {source.name for source in enabled_sources(setup.league, job.settings)}
    resting = enabled - {source for source, _ in trip.asked}
    current = {
        key: check
        for key, check in trip.checks.items()
        if key in trip.asked or key[0] in resting or not check.problem
    }
    save_checks(job.home, slug, current)
    return _with_fetch_problems(outcome, trip)


def _insist_on_a_source(job: Job, trip: Trip) -> None:
    own_files = job.settings.league(trip.league.slug).files
    if not (own_files or enabled_sources(trip.league, job.settings)):
        problem = "no source is on for it. Use `seasoncast import`, or set `files` for it"
        trip.asked.add(ANY_SOURCE)
        trip.checks[ANY_SOURCE] = Check(*ANY_SOURCE, job.clock(), problem)


def _with_fetch_problems(outcome: Outcome, trip: Trip) -> Outcome:
    problems = [
        trip.checks[key].describe() for key in sorted(trip.asked) if trip.checks[key].problem
    ]
    checks = [trip.checks[key] for key in trip.asked - {PIPELINE}]
    offline = bool(checks) and all(check.unreachable for check in checks)
    return outcome._replace(problems=[*problems, *outcome.problems], offline=offline)
