"""The cache of traced and compiled code, through whole processes."""

import re
import shutil
import subprocess
import sys
from datetime import date
from pathlib import Path

import pytest

import updater
from tests.support.feed import publish
from tests.support.leagues import TINY, invented
from tests.support.processes import COMMAND
from updater.process import TRACED_SOURCE

WHAT_IF = ("forecast", TINY, "--assume", "Cindervale 9-0 Elverstone", "--format", "csv")


@pytest.fixture
def cache(running, tmp_path, monkeypatch):
    monkeypatch.setenv("JAX_COMPILATION_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


def odds(*command, **options):
    lines = subprocess.check_output([*command, *WHAT_IF], text=True, **options).splitlines()
    created_at = lines[0].split(",").index("created_at")
    return [[cell for n, cell in enumerate(line.split(",")) if n != created_at] for line in lines]


def stamps(cache):
    return {path: path.stat().st_mtime_ns for path in cache.rglob("*") if path.is_file()}


def test_a_new_round_traces_and_compiles_nothing_and_damage_is_mended(cache, feed):
    cold, kept = odds(*COMMAND), stamps(cache)
    assert odds(*COMMAND) == cold
    traces = {path: path.read_bytes() for path in cache.glob("traces-*/*")}
    assert len(traces) == 2 and stamps(cache) == kept
    for path, content in traces.items():
        path.write_bytes(content[:-9])
    assert odds(*COMMAND) == cold and all(p.read_bytes() == traces[p] for p in traces)
    kept = stamps(cache)
    publish(feed, invented(2023), date(2023, 9, 18))
    assert (
        "1 new forecast"
        in subprocess.run([*COMMAND, "update"], capture_output=True, text=True).stderr
    )
    assert stamps(cache) == kept


def test_changed_source_never_meets_an_older_trace(running, tmp_path):
    before = odds(*COMMAND)
    shutil.copytree(Path(updater.__file__).parent, tmp_path / "updater")
    goals = tmp_path / "updater/simulation/goals.py"
    goals.write_text(goals.read_text("utf-8").replace("MOST_GOALS = 10", "MOST_GOALS = 3"), "utf-8")
    assert odds(sys.executable, "-m", "updater.cli", cwd=tmp_path) != before


def test_the_traced_source_includes_all_that_it_imports():
    root = Path(updater.__file__).parent
    texts = [path.read_text("utf-8") for each in TRACED_SOURCE for path in root.glob(each)]
    imported = set(re.findall(r"(?:from|import) updater(?:\.| import )(\w+)", "".join(texts)))
    assert imported - {"errors", "process"} == {re.match(r"\w+", each)[0] for each in TRACED_SOURCE}
