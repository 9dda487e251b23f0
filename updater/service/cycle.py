"""One look at the clock: do whatever has fallen due, and nothing if nothing has."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime, timedelta
from time import monotonic
from zoneinfo import ZoneInfo

import structlog

from updater.errors import SeasoncastError, UsageError
from updater.home import Clock, Home, system_clock
from updater.home.settings import Settings, load_settings
from updater.service import schedule, tasks
from updater.service.memory import remember
from updater.service.nightly import Nightly
from updater.service.notifications import Memory, check_destinations
from updater.service.troubles import Account
from updater.service.worker import CutShort, Worker, explained

logger = structlog.get_logger()
WORKER_LINGERS_SECONDS = 20  # for work that comes in quick succession


class Service:
    def __init__(self, home: Home, named: Sequence[str], clock: Clock = system_clock) -> None:
        self.home, self.named, self.clock = home, named, clock
        self.settings = _checked_settings(home)
        self.worker = Worker()
        self.fault: str | None = None  # why the last cycle failed
        self.config_fault: str | None = None
        self.problems: dict[str, Sequence[str]] = {}  # from each league's last poll
        self.polls: Counter[tuple[str, bool]] = Counter()  # by league and success
        self._due: dict[str, datetime] = {}
        self._failures: Counter[str] = Counter()  # in a row; "" is the cycle itself
        self._files, self._config = self._signatures()
        self._last_look, self._last_work = clock(), monotonic()
        self._nightly = Nightly(home, lambda day: self.worker.run(tasks.report, self._order(), day))
        self._night = self._night_of(self._last_look)
        self._retry_at: datetime | None = None
        self._notified: Memory | None = None  # for when the disk is too full to keep it
        try:
            self._follow(scrub=True)
        except BaseException:
            self.worker.stop()  # it ignores the signal that Python would end it with
            raise

    def account(self) -> Account:
        faults = {"cycle": self.fault, "config": self.config_fault, "report": self._nightly.fault}
        return Account({cause: text for cause, text in faults.items() if text}, dict(self.problems))

    def cycle(self) -> None:
        now = self.clock()
        if now < self._last_look:  # the clock was set back, so every plan lies too far ahead
            self._due = dict.fromkeys(self._due, now)
            self._retry_at = self._nightly.retry_at = None
        self._last_look = now
        try:
            if now >= (self._retry_at or now) and self._attempt(now):
                self._tell()
                self._last_work = monotonic()
        except CutShort:
            logger.info("work cut short")
        if monotonic() - self._last_work > WORKER_LINGERS_SECONDS:
            self.worker.stop()

    def _attempt(self, now: datetime) -> bool:
        """Whether there may be something to tell."""
        try:
            worked = self._work(now)
        except Exception as error:
            self._failures[""] += 1
            self.fault = str(explained(error))
            longest = timedelta(minutes=self.settings.service.poll_minutes)
            self._retry_at = now + min(schedule.backoff(self._failures[""]), longest)
            self.worker.stop()
            logger.error("cycle failed", problem=self.fault, retry_at=self._retry_at.isoformat())
            return self._failures[""] > 1  # a single failure usually mends itself
        self.fault, self._retry_at, self._failures[""] = None, None, 0
        return worked

    def _work(self, now: datetime) -> bool:
        files, config = self._signatures()
        if reloaded := config != self._config:
            self._config = config
            self._reload()
        night, zone = self._night_of(now), ZoneInfo(self.settings.timezone)
        self._nightly.forget_the_future(now.astimezone(zone).date())
        scrub = night != self._night or bool(self.fault)
        # The CLI touches the files, and so do accidents.
        if followed := scrub or files != self._files:
            self._follow(scrub=scrub)
        if night != self._night:  # the report gets fresh results
            self._night, self._due = night, dict.fromkeys(self._due, now)
        if due := [league for league, at in self._due.items() if at <= now]:
            self._poll(due)
        if report_due := self._nightly.is_due(night, now):
            self._nightly.report(night, now, zone)
        if worked := bool(reloaded or followed or due or report_due):
            self._files = self._signatures()[0]
        return worked

    def _night_of(self, now: datetime) -> date:
        return schedule.report_date(now, self.settings.service, self.settings.timezone)

    def _order(self) -> tasks.Order:
        return tasks.Order(self.home, self.settings, self.clock() - system_clock())

    def _signatures(self) -> list[tuple[int, int] | None]:
        paths = (self.home.history, self.home.config)
        return [(p.stat().st_mtime_ns, p.stat().st_size) if p.exists() else None for p in paths]

    def _reload(self) -> None:
        """The CLI reads the new file at once, and the two must not undo each other's events."""
        before = self.settings
        try:
            self.settings, self.config_fault, self._due = _checked_settings(self.home), None, {}
            self._follow(scrub=False)
            logger.info("settings reloaded")
        except UsageError as error:
            self.settings, self.config_fault = before, str(error)
            logger.error("settings kept as they were", problem=self.config_fault)
            self._follow(scrub=False)

    def _follow(self, *, scrub: bool) -> None:
        leagues, remarks = self.worker.run(tasks.followed, self._order(), self.named, scrub)
        for remark in remarks:
            logger.info("noticed", remark=remark)
        self._due = {league: self._due.get(league, self._last_look) for league in leagues}
        self.problems = {league: self.problems.get(league, ()) for league in leagues}

    def _poll(self, leagues: list[str]) -> None:
        for polled in self.worker.run(tasks.poll, self._order(), leagues):
            league = polled.league
            self._failures[league] = self._failures[league] + 1 if polled.problems else 0
            self.polls[league, not polled.problems] += 1
            self._due[league] = schedule.next_poll(
                self.clock(), polled.match_ends, self._failures[league], self.settings.service
            )
            if polled.changed:
                logger.info("updated", league=league, summary=polled.summary)
                if not (self.home.reports / "latest" / league).exists():
                    self._nightly.latest_is_wanted = True
            for problem in (*polled.problems, *polled.doubts):
                if problem not in self.problems[league]:
                    logger.warning("needs attention", league=league, problem=problem)
            self.problems[league] = polled.problems

    def _tell(self) -> None:
        account = self.account()
        with suppress(OSError):
            remember(self.home, "faults", dict(account.faults))  # for `status`
        if self.settings.notifications.urls:
            night = self._night if self._nightly.has_report(self._night) else None
            # If the worker dies, the disk knows best what it has sent.
            memory, self._notified = self._notified, None
            try:
                failed, self._notified = self.worker.run(
                    tasks.notify, self._order(), account, night, memory
                )
            except SeasoncastError as error:
                failed = [str(error)]
            for problem in failed:
                logger.warning("not notified", problem=problem)


def _checked_settings(home: Home) -> Settings:
    settings = load_settings(home)
    check_destinations(settings.notifications)
    return settings
