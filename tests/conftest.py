import json
import os
import shutil
import sys
from datetime import date
from pathlib import Path
from typing import NamedTuple

import pytest
import structlog
from hypothesis import HealthCheck, settings

from tests.support.feed import Feed, loopback_settings, publish
from tests.support.homes import configure
from tests.support.leagues import TINY, invented
from tests.support.service import NOW, Played
from updater.cli import main
from updater.home import Home
from updater.process import prepare_for_heavy_work
from updater.report.site import shared_library
from updater.sources import client

prepare_for_heavy_work()
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture
def data():
    """Real files from the providers, which are not part of the project."""
    folder = os.environ.get("SEASONCAST_TEST_DATA")
    if not folder:
        pytest.skip("SEASONCAST_TEST_DATA does not name a folder of real results")
    return Path(folder).absolute()


@pytest.fixture(autouse=True)
def feed(monkeypatch):
    """Every source points at this loopback server, so no test can reach a provider."""
    for name in list(os.environ):
        if name.startswith("SEASONCAST_") and not name.startswith("SEASONCAST_TEST_"):
            monkeypatch.delenv(name)
    client._request_times.clear()
    with Feed() as server:
        for name, value in loopback_settings(server).items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.fixture(autouse=True)
def home(feed, tmp_path, monkeypatch):
    monkeypatch.setenv("SEASONCAST_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("SEASONCAST_SIMULATIONS", "1000")
    monkeypatch.setenv("SEASONCAST_TIMEZONE", "UTC")
    return Home.find()


class Result(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def cli(monkeypatch, capsys):
    """Runs the command in this process, and expects success unless given another `code`."""

    def run(*arguments, code=0):
        capsys.readouterr()
        monkeypatch.setattr(sys, "argv", ["seasoncast", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        result = Result(stopped.value.code or 0, *capsys.readouterr())
        assert result.code == code, result
        return result

    run.rows = lambda *arguments: json.loads(run(*arguments, "--format", "json").out)
    return run


@pytest.fixture
def running(cli, feed, home, tmp_path_factory):
    """A home with one finished season of a six-team league, and five rounds of the next."""
    publish(feed, invented(2022))
    publish(feed, invented(2023), date(2023, 9, 12))
    first = tmp_path_factory.getbasetemp() / "running"
    if not first.exists():
        configure(home)
        cli("update", TINY)
        shutil.copytree(home.path, first)
    shutil.copytree(first, home.path, dirs_exist_ok=True)
    feed.requests.clear()
    return home


@pytest.fixture(scope="session")
def chart_library(tmp_path_factory):
    return shared_library(Home(tmp_path_factory.mktemp("charts")))


@pytest.fixture
def bundled(home, chart_library):
    """Spares a home's first report the second that it takes to bundle Vega."""
    shutil.copytree(chart_library.parent, home.reports / "assets")


@pytest.fixture
def played(feed, home, bundled, monkeypatch):
    monkeypatch.setenv("SEASONCAST_SERVICE__PORT", "0")
    configure(home)
    publish(feed, invented(), NOW.date())
    playing = Played(home)
    yield playing
    playing.service.worker.stop()


@pytest.fixture(autouse=True)
def usual_logs():
    """`run` binds the logs to the standard error of its own test."""
    structlog.reset_defaults()
