"""Writes the report, after working out why the odds moved."""

from collections.abc import Sequence
from datetime import date
from zoneinfo import ZoneInfo

from updater.actions.explain import explain
from updater.queries.opening import opening
from updater.queries.status import status
from updater.report.site import Edition, Written, reported_leagues, write_report
from updater.steps.forecasts import outlook_behind
from updater.steps.job import Job


def publish_report(
    job: Job, leagues: Sequence[str] = (), day: date | None = None, *, dated: bool = True
) -> Written:
    now = job.clock()
    untouched = reported_leagues(job.home).difference(leagues) if leagues else set()
    explain(job, untouched)
    with opening(job.home) as db:
        problems = {row["league"]: row["warnings"] for row in status(db, job.home, now)}
    day = day or now.astimezone(ZoneInfo(job.settings.timezone)).date()
    keep = job.settings.service.keep_reports
    return write_report(
        job.home, Edition(day, dated, now, problems, untouched, keep, outlook_behind)
    )
