"""Running the command, and other programs, beside a test."""

import subprocess
import sys
import time
from contextlib import contextmanager

COMMAND = [sys.executable, "-m", "updater.cli"]


def wait_until(condition, what):
    deadline = time.monotonic() + 60
    while not (outcome := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return outcome


@contextmanager
def process(*command, **options):
    with subprocess.Popen(command, text=True, **options) as running:
        try:
            yield running
        finally:
            running.kill()
