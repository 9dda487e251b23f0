"""Whether a daemon serves a home. There is at most one, which holds a lock while it lives."""

import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from updater.errors import SeasoncastError
from updater.home import Home, system_clock
from updater.service.memory import forget, recall, remember

if TYPE_CHECKING:
    from filelock import BaseFileLock


@contextmanager
def only_daemon(home: Home) -> Iterator[None]:
    home.path.mkdir(parents=True, exist_ok=True)
    lock = _lock(home)
    try:
        lock.acquire(timeout=0.5)  # `status` holds it for a moment
    except TimeoutError:
        other = recall(home, "daemon").get("name", "another daemon")
        raise SeasoncastError(
            f"{home.path} is already served by {other}. Stop that first."
        ) from None
    killed = recall(home, "daemon")
    try:
        name = f"process {os.getpid()} on {socket.gethostname()}, since {system_clock():%F %R} UTC"
        remember(home, "daemon", {"name": name})
        yield
        killed = {}
    finally:
        forget(home, "faults")
        if killed:  # and this one failed to take its place
            remember(home, "daemon", killed)
        else:
            forget(home, "daemon")
        lock.release()


def daemon_faults(home: Home) -> list[str]:
    """As another process sees them. A daemon that was stopped properly has none."""
    if recall(home, "daemon"):
        with suppress(OSError), _lock(home).acquire(blocking=False):
            if name := recall(home, "daemon").get("name"):
                return [f"It was killed, or its machine went down ({name}). Start it again."]
    return list(recall(home, "faults").values())


def _lock(home: Home) -> "BaseFileLock":
    from filelock import FileLock  # slow to import, and `status` often has no need of it

    return FileLock(home.path / ".daemon.lock")  # not in `private`, which may be moved aside
