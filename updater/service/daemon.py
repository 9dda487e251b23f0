"""Runs the service until it is told to stop."""

import logging
import signal
import sys
import threading
from collections.abc import Sequence
from contextlib import ExitStack
from datetime import UTC, timedelta

import structlog
from apscheduler.schedulers.background import BackgroundScheduler

from updater.home import Home, system_clock
from updater.service.cycle import Service
from updater.service.presence import only_daemon
from updater.service.web import serving

logger = structlog.get_logger()
TICK_SECONDS = 15
GRACE_SECONDS = 8  # for the work in hand; Docker allows ten


def run(home: Home, leagues: Sequence[str]) -> None:
    configure_logs()
    stop = threading.Event()
    with only_daemon(home):
        service = Service(home, leagues)
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: stop.set())
        keep_running(service, stop, min(TICK_SECONDS, service.settings.service.poll_minutes * 60))


def keep_running(service: Service, stop: threading.Event, tick_seconds: float) -> None:
    """Each tick works out afresh what is due, so a missed tick or a restart loses nothing."""
    scheduler = BackgroundScheduler(timezone=UTC)
    tick = scheduler.add_job(
        service.cycle,
        "interval",
        seconds=tick_seconds,
        next_run_time=system_clock(),
        misfire_grace_time=None,
        coalesce=True,
    )
    with ExitStack() as running:
        running.callback(service.worker.stop)
        address = running.enter_context(serving(service))
        logger.info(
            "started", home=str(service.home.path), leagues=list(service.problems), url=address
        )
        scheduler.start()
        while not stop.wait(TICK_SECONDS):
            # APScheduler sleeps by the wall clock, and would sit out the whole of a jump backwards.
            if scheduler.get_job(tick.id).next_run_time > system_clock() + timedelta(
                seconds=2 * TICK_SECONDS
            ):
                tick.modify(next_run_time=system_clock())
        logger.info("stopping")
        impatience = threading.Timer(GRACE_SECONDS, service.worker.dismiss)
        impatience.start()
        scheduler.shutdown()
        impatience.cancel()


def configure_logs() -> None:
    """Readable in a terminal, and one JSON object to a line anywhere else."""
    logging.getLogger("apscheduler").setLevel(logging.ERROR)  # it warns of each tick that it skips
    renderer = (
        structlog.dev.ConsoleRenderer()
        if sys.stderr.isatty()
        else structlog.processors.JSONRenderer()
    )
    structlog.configure(
        processors=[
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper("iso"),
            renderer,
        ],
        logger_factory=structlog.PrintLoggerFactory(sys.stderr),
    )
