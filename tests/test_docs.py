"""The reference is up to date, and the manual's examples run."""

import re
import shlex
import tomllib
from datetime import UTC, date, datetime
from pathlib import Path

import pytest

from docs.generate import PAGES
from tests.support.feed import publish
from tests.support.homes import configure, job_for, query
from tests.support.leagues import invented
from updater.actions.leagues import setups_for
from updater.actions.update import update
from updater.demo.invented import CLUBS
from updater.home.settings import Notifications, Service, Settings, Sources
from updater.league.rules import Rules

ROOT = Path(__file__).parent.parent
MANUAL = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
NAMED_CLUBS = [
    "Arsenal",
    "Chelsea",
    "Everton",
    "Fulham",
    "Manchester City",
    "Tottenham Hotspur",
    "Nottingham Forest",
]
# These take minutes, never end, or need other leagues. Tests of their own cover them.
ONLY_PARSED = {"demo", "run", "tune", "audit", "study"}


def examples(language):
    return [
        block
        for page in MANUAL
        for block in re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.S)
    ]


def documented_queries():
    return examples("sql")


@pytest.mark.parametrize("page", PAGES)
def test_the_reference_is_up_to_date(page):
    assert (ROOT / "docs" / page).read_text("utf-8") == PAGES[page](), "run python -m docs.generate"


def test_every_setting_and_rule_is_documented_and_every_link_leads_somewhere():
    text = "".join(page.read_text("utf-8") for page in MANUAL)
    for model in (Settings, Service, Sources, Notifications, Rules):
        assert not [
            key
            for key in model.model_fields
            if not re.search(rf"[`.\[]{key.replace('_', '[-_]')}[`.\]]", text)
        ]
    for page in MANUAL:
        links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
        assert all((page.parent / link).exists() for link in links), page


@pytest.mark.parametrize("config", examples("toml"))
def test_settings_examples_load(home, config):
    configure(home, config)
    leagues = list(tomllib.loads(config).get("leagues", ["serie-a"]))
    assert [
        setup.league.slug for setup in setups_for(None, job_for(home).settings, leagues)
    ] == leagues


def test_commands_queries_and_python_examples_run(cli, feed, home, tmp_path, monkeypatch):
    """On invented results, under the names that the examples use."""
    monkeypatch.chdir(tmp_path)
    clubs = [*NAMED_CLUBS, *CLUBS[:13]]
    publish(feed, invented(2024, clubs), code="en.1")
    for day in (date(2026, 2, 10), date(2026, 2, 17)):
        matches = invented(2025, clubs)
        publish(feed, [matches[0]._replace(score=(day.day, 0)), *matches[1:]], day, code="en.1")
        update(
            job_for(home, datetime(day.year, day.month, day.day, tzinfo=UTC)), ["premier-league"]
        )
    lines = [line for block in examples("sh") for line in block.replace("\\\n", "").splitlines()]
    commands = [
        shlex.split(line, comments=True)[1:] for line in lines if line.startswith("seasoncast ")
    ]
    assert len(commands) > 20
    for command in commands:
        cli(*command, *["--help"] * (command[0] in ONLY_PARSED))
    cli("report")
    for text in documented_queries():
        assert query(home, text), text
    for code in examples("python"):
        exec(code, {})
