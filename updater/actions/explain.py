"""Stores why each league's odds moved. It takes a dozen simulations, so it waits for the report."""

from collections.abc import Collection

from storage import history, log
from storage.store import transaction
from updater.queries.moves import worked_out_moves
from updater.queries.opening import opening
from updater.steps.job import Job


def explain(job: Job, skipped: Collection[str] = ()) -> None:
    """The work is done on the published copy, so that other commands can write meanwhile."""
    with job.amending() as db:
        leagues = (league for league in log.leagues(db) if league not in skipped)
        newest = (history.newest_forecast(db, league) for league in leagues)
        due = [made for made in newest if made and not history.is_explained(db, made["forecast"])]
    found = {}
    for done, made in enumerate(due):
        job.progress(f"{made['league']}: working out why the odds moved", done, len(due))
        with opening(job.home) as db:
            if moves := worked_out_moves(db, made):
                found[made["forecast"]] = moves
    if found:
        with job.writing() as db, transaction(db):
            for forecast, moves in found.items():
                if not history.is_explained(db, forecast):
                    history.add_explanation(db, forecast, moves)
