"""What the commands that do real work share: settings, progress and the closing words."""

import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from updater.cli.output import say
from updater.home import Home
from updater.process import prepare_for_heavy_work

if TYPE_CHECKING:
    from updater.actions.outcome import Outcome
    from updater.steps.job import Job, Progress

QUIET_SECONDS = 2  # between lines of progress in a log


@contextmanager
def showing_progress() -> Iterator["Progress"]:
    prepare_for_heavy_work()
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

        columns = TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
        with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
            task = bar.add_task("Working", total=None)
            yield lambda what, done, total: bar.update(
                task, description=what, completed=done, total=total + 1
            )
        return
    last_said = time.monotonic()

    def now_and_then(what: str, done: int, total: int) -> None:
        nonlocal last_said
        if time.monotonic() - last_said > QUIET_SECONDS or what.startswith("Waiting"):
            last_said = time.monotonic()
            say(f"{what}: {done / total:.0%}" if done else what)

    yield now_and_then


@contextmanager
def working(home: Path | None) -> Iterator["Job"]:
    from updater.home.settings import load_settings
    from updater.steps.job import Job

    found = Home.find(home)
    settings = load_settings(found)
    with showing_progress() as progress:
        yield Job(found, settings, progress=progress, remark=say)


def conclude(outcomes: Sequence["Outcome"]) -> None:
    for outcome in outcomes:
        for line in (*outcome.problems, outcome.summary, *outcome.doubts):
            if line:
                say(f"{outcome.league}: {line}")
    if all(outcome.offline for outcome in outcomes):
        say(
            "No source could be reached; is the network down? No results were changed.\n"
            "Offline, `seasoncast import LEAGUE FILE` reads files and `seasoncast demo` "
            "plays an invented league."
        )
    if any(outcome.problems for outcome in outcomes):
        raise typer.Exit(1)
