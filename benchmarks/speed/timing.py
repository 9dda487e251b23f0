"""Seconds and peak memory. As a script, it runs a command and prints both."""

import os
import resource
import subprocess
import sys
import time
from collections import defaultdict
from statistics import median
from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float
    megabytes: float = 0  # unknown for work in this process

    def __str__(self):
        memory = f", {self.megabytes:.0f} MB" if self.megabytes else ""
        return f"{self.seconds:.{2 if self.seconds < 10 else 0}f} s{memory}"


def command(home, *arguments, code=0, **variables):
    """A small process in between keeps our own memory out of the peak."""
    words = [sys.executable, __file__, sys.executable, "-m", "updater.cli", *map(str, arguments)]
    environment = os.environ | {"SEASONCAST_HOME": str(home.path)} | variables
    done = subprocess.run(words, env=environment, capture_output=True, text=True)
    assert done.returncode == code, done.stderr
    return Cost(*map(float, done.stdout.split()))


def in_process(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return Cost(time.perf_counter() - start)


def typical(measure, *arguments, runs=3):
    """The median, after one run that warms the caches."""
    return middle([cost for _, cost in repeated("", measure, *arguments, runs=runs)])


def repeated(label, measure, *arguments, runs=3):
    measure(*arguments)  # warms the caches
    for _ in range(runs):
        yield label, measure(*arguments)


def middle(costs):
    return Cost(*map(median, zip(*costs, strict=True)))


def in_turns(columns):
    """A row for each label. The columns take turns, so that a busy spell slows them all alike."""
    runs = defaultdict(list)
    for turn in zip(*columns, strict=True):
        (label, *_), costs = zip(*turn, strict=True)
        runs[label].append(costs)
    return [[label, *map(middle, zip(*costs, strict=True))] for label, costs in runs.items()]


if __name__ == "__main__":
    started = time.perf_counter()
    status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
    print(
        time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    )
    sys.exit(status)
