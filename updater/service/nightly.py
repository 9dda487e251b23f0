"""Keeps track of which nights have had their report, and has the next one written."""

from collections.abc import Callable
from datetime import date, datetime, timedelta
from uuid import uuid4
from zoneinfo import ZoneInfo

import structlog

from updater.errors import SeasoncastError
from updater.home import Home
from updater.service import schedule
from updater.service.memory import recall, remember

logger = structlog.get_logger()
REMEMBERED_NIGHTS = 60
LATE_BY = timedelta(hours=12)  # a report for yesterday is still yesterday's before noon


class Nightly:
    """A failure is retried on its own schedule, so that polls and notifications go on."""

    def __init__(self, home: Home, write: Callable[[date | None], tuple[str, list[str]]]) -> None:
        self.home, self._write = home, write
        self.fault: str | None = None
        self.retry_at: datetime | None = None
        self.latest_is_wanted = False  # before the next night
        self._failures = 0
        self._done: list[str] = recall(home, "nightly").get("dates", [])

    def is_due(self, night: date, now: datetime) -> bool:
        wanted = self.latest_is_wanted or not (self.home.reports / "latest").exists()
        waiting = now < (self.retry_at or now)
        return (wanted or str(night) not in self._done) and self.home.has_log and not waiting

    def has_report(self, night: date) -> bool:
        return str(night) in self._done and (self.home.reports / str(night)).exists()

    def report(self, night: date, now: datetime, zone: ZoneInfo) -> None:
        # After downtime the results are today's, and today's dated report has its own time.
        dated = str(night) not in self._done and (now - LATE_BY).astimezone(zone).date() <= night
        try:
            path, left_out = self._write(night if dated else None)
        except SeasoncastError as error:
            self._failures += 1
            self.retry_at = now + schedule.backoff(self._failures)
            self.fault = f"The report failed: {error}"
            logger.error("report failed", problem=str(error))
            return
        self._failures, self.retry_at, self.latest_is_wanted = 0, None, False
        self.fault = "\n".join(left_out) or None
        if str(night) not in self._done:
            self._remember([*self._done, str(night)])
        details = {"path": path} | ({"left_out": left_out} if left_out else {})
        if dated:
            logger.info("reported", date=str(night), **details)
        else:
            logger.info("latest report renewed", **details)

    def forget_the_future(self, today: date) -> None:
        """A clock that was ahead has used up these dates, and their real nights are still to come.

        Their folders are renamed, never deleted, in case it is now that the clock is wrong.
        """
        if ahead := [name for name in self._done if name > str(today)]:
            for folder in (self.home.reports / name for name in ahead):
                if folder.exists():
                    folder.rename(folder.with_name(f"early-{folder.name}-{uuid4().hex[:4]}"))
            self._remember([name for name in self._done if name not in ahead])

    def _remember(self, dates: list[str]) -> None:
        remember(self.home, "nightly", {"dates": dates[-REMEMBERED_NIGHTS:]})
        self._done = dates[-REMEMBERED_NIGHTS:]
