"""Seasons played through the daemon on a fast clock, with outages, while readers query without pause."""

import gc
import random
import subprocess
import sys
import threading
from collections import Counter
from datetime import UTC, date, datetime, time, timedelta

import psutil
import structlog

from tests.support.feed import as_it_stood
from tests.support.homes import column, query
from tests.support.processes import process
from updater.service.cycle import Service
from updater.service.daemon import keep_running

READER = """
import duckdb, os, sys
os.nice(15)
count = 0
while not os.path.exists(sys.argv[2]):
    with duckdb.connect(sys.argv[1], read_only=True) as db:
        for (total,) in db.sql("SELECT sum(p_title) FROM latest_odds GROUP BY league").fetchall():
            assert abs(total - 1) < 1e-9
    count += 1
print(count)
"""


def soak(feed, home, leagues, documents, first, last, seed=0):
    """`documents` are whole seasons by path. Each appears on 1 July, and fills in each Tuesday."""
    rng, usage, reports = random.Random(seed), [], Counter()
    now, stop, outage = [datetime.combine(first, time(4), UTC)], threading.Event(), [0]

    def note(logger, method, event):
        reports[event.get("date")] += event["event"] == "reported"
        if event["event"].endswith("failed") or "left_out" in event:
            reports["failures"] += 1
            print(event, file=sys.stderr)
        raise structlog.DropEvent

    def serve(path):
        def answer(request):
            if date(int(path[:4]), 7, 1) > now[0].date():
                request.answer(404)
            elif outage[0]:
                request.answer(*[(400,), (200, b"<html>"), (200, b'{"matches": [')][outage[0] % 3])
            else:
                tuesday = str(now[0].date() - timedelta((now[0].weekday() - 1) % 7))
                request.answer(200, as_it_stood(documents[path], lambda m: m["date"] < tuesday))

        return answer

    class Hurried(Service):
        def cycle(self):
            if stop.is_set():
                return
            super().cycle()
            feed.requests.clear()
            gc.collect()
            us = psutil.Process()
            usage.append((us.memory_info().rss, threading.active_count(), us.num_fds()))
            outage[0] = max(outage[0] - 1, 0) or (rng.random() < 0.02) * rng.randint(1, 5)
            outage[0] *= (last - now[0].date()).days > 2
            now[0] += timedelta(1)
            if now[0].date() > last:
                stop.set()

    structlog.configure(processors=[note])
    feed.documents |= {path: serve(path) for path in documents}
    service = Hurried(home, leagues, lambda: now[0])
    service.cycle()
    gc.freeze()  # so that each night's collection sweeps only what the daemon has made since
    done = home.path / "done"
    with process(
        sys.executable, "-c", READER, home.history, done, stdout=subprocess.PIPE
    ) as reader:
        keep_running(service, stop, tick_seconds=0.02)
        done.touch()
        reads = reader.communicate()[0]
    gc.unfreeze()
    structlog.reset_defaults()
    assert reader.returncode == 0 and int(reads) > 0
    nights = [str(first + timedelta(n)) for n in range((last - first).days + 1)]
    assert +reports == Counter(nights)
    assert (
        sorted(path.name for path in home.reports.glob("2*"))
        == nights[-(service.settings.service.keep_reports or 0) :]
    )
    early, late = usage[len(usage) // 5 : len(usage) // 2], usage[len(usage) // 2 :]
    memory, threads, files = (min(u[n] for u in late) - max(u[n] for u in early) for n in range(3))
    assert memory < 5e6 and threads <= 0 and files <= 0
    return {
        "nights": len(nights),
        "reads": int(reads),
        "memory, threads, files: early": usage[len(usage) // 5],
        "memory, threads, files: end": usage[-1],
        "seasons": query(
            home, "SELECT status, count(*) AS n FROM seasons GROUP BY ALL ORDER BY ALL"
        ),
        "live forecasts": column(home, "SELECT count(*) FROM forecasts WHERE NOT backfilled")[0],
    }
