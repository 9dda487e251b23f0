"""What the daemon asks of its worker. Heavy modules are imported here, in the worker alone."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta
from typing import NamedTuple

from updater.home import Home, system_clock
from updater.home.settings import Settings
from updater.service.notifications import Memory, send_what_is_new
from updater.service.troubles import Account
from updater.steps.job import Job


class Order(NamedTuple):
    home: Home
    settings: Settings
    clock_offset: timedelta  # from the system's clock to the daemon's

    @property
    def job(self) -> Job:
        return Job(self.home, self.settings, lambda: system_clock() + self.clock_offset)


class Polled(NamedTuple):
    league: str
    summary: str
    changed: bool
    problems: Sequence[str]
    doubts: Sequence[str]
    match_ends: Sequence[datetime]


def followed(order: Order, named: Sequence[str], scrub: bool) -> tuple[list[str], list[str]]:
    """The leagues, and remarks: opening the store publishes a lost or touched copy again."""
    from updater.actions.leagues import setups_for

    remarks: list[str] = []
    with order.job._replace(remark=remarks.append).writing_if_any(scrub=scrub) as db:
        return [setup.league.slug for setup in setups_for(db, order.settings, named)], remarks


def poll(order: Order, leagues: Sequence[str]) -> list[Polled]:
    from updater.actions.update import update
    from updater.queries.opening import opening
    from updater.queries.status import awaited

    outcomes = update(order.job, leagues)
    ends: dict[str, list[datetime]] = {league: [] for league in leagues}
    if order.home.has_log:
        with opening(order.home) as db:
            ends |= {league: [m["ends"] for m in coming] for league, coming in awaited(db).items()}
    return [
        Polled(o.league, o.summary, any(o.changes[:2]), o.problems, o.doubts, ends[o.league])
        for o in outcomes
    ]


def report(order: Order, night: date | None) -> tuple[str, list[str]]:
    """Without a night, only `latest` is written."""
    from updater.actions.report import publish_report

    path, failures = publish_report(order.job, day=night, dated=night is not None)
    return str(path), failures


def notify(
    order: Order, account: Account, night: date | None, memory: Memory | None
) -> tuple[list[str], Memory]:
    return send_what_is_new(order.job, account, night, memory)
