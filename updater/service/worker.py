"""Runs heavy work in a child process, so that the idle daemon holds no JAX and survives a crash."""

import multiprocessing
import os
import signal
import threading
import traceback
from collections.abc import Callable
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any, TypeVar

from storage.errors import StorageError
from updater.errors import SeasoncastError
from updater.process import prepare_for_heavy_work

T = TypeVar("T")
LONGEST_TASK_SECONDS = 3 * 3600


class CutShort(BaseException):
    """The daemon is stopping. Like Ctrl-C, this passes by the handlers of failures."""


class Worker:
    """Started on demand. Killing it is safe: whatever it had not committed is done again."""

    def __init__(self) -> None:
        self._child: tuple[BaseProcess, Connection] | None = None
        self._dismissed = False

    def run(self, task: Callable[..., T], *arguments: object) -> T:
        process, pipe = self._child = self._child or _start()
        try:
            if self._dismissed:
                raise EOFError
            pipe.send((task, arguments))
            if not pipe.poll(LONGEST_TASK_SECONDS):
                raise TimeoutError
            result: T
            result, problem = pipe.recv()
        except (EOFError, OSError):
            self.stop()
            if self._dismissed:
                raise CutShort from None
            raise SeasoncastError(f"The worker stopped with code {process.exitcode}.") from None
        if problem:
            raise problem
        return result

    def interrupt(self) -> None:
        """From another thread: end the task in hand."""
        if child := self._child:
            child[0].kill()

    def dismiss(self) -> None:
        """From another thread: end the task in hand, and take no other."""
        self._dismissed = True
        self.interrupt()

    def stop(self) -> None:
        if self._child:
            (process, pipe), self._child = self._child, None
            pipe.close()
            process.kill()
            process.join()


def _start() -> tuple[BaseProcess, Connection]:
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_serve, args=[theirs], name="seasoncast-worker", daemon=True)
    process.start()
    theirs.close()
    return process, ours


def _serve(pipe: Connection) -> None:
    prepare_for_heavy_work()
    for number in (signal.SIGINT, signal.SIGTERM):  # the daemon decides when this stops
        signal.signal(number, signal.SIG_IGN)
    threading.Thread(target=_end_with_the_daemon, daemon=True).start()
    while True:
        answer: tuple[Any, SeasoncastError | None]
        try:
            task, arguments = pipe.recv()
        except EOFError:
            return
        try:
            answer = task(*arguments), None
        except Exception as error:
            answer = None, explained(error)
        pipe.send(answer)


def explained(error: Exception) -> SeasoncastError:
    """In one line, with the place if it is a bug."""
    if isinstance(error, SeasoncastError):
        return error
    if isinstance(error, StorageError | OSError):
        return SeasoncastError(str(error))
    place = traceback.extract_tb(error.__traceback__)[-1]
    return SeasoncastError(f"{error!r} in {place.name}, {Path(place.filename).name}:{place.lineno}")


def _end_with_the_daemon() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
