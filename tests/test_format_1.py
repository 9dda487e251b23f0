"""A home that format 1 wrote must open whole, and verify, in every later release.

`format_1/history.duckdb.xz` must not be written again once it is released. It holds an invented league with every type of
event, a superseded branch, backfilled and published forecasts, and an explanation of the last round.
"""

import json
import lzma
import shutil
from pathlib import Path

import pytest

from storage.tables import select
from tests.support.feed import publish
from tests.support.leagues import TINY, invented
from updater.demo.invented import CLUBS
from updater.queries.opening import opening
from updater.report.formats import json_value

FROZEN = Path(__file__).with_name("format_1")


@pytest.fixture
def frozen(home):
    home.path.mkdir()
    shutil.copy(FROZEN / "config.toml", home.config)
    home.history.write_bytes(lzma.decompress((FROZEN / "history.duckdb.xz").read_bytes()))
    return home


def assert_holds_what_it_held(home, *, except_for=()):
    with opening(home) as db:
        for query, rows in json.loads((FROZEN / "answers.json").read_bytes()).items():
            if not any(view in query for view in except_for):
                assert json_value(select(db, query))[: len(rows)] == rows, query


def test_it_opens_whole_and_verifies(cli, frozen):
    assert_holds_what_it_held(frozen)
    cli("verify")
    assert cli.rows("forecast", TINY) and cli.rows("match", TINY, "Cindervale", "Elverstone")


def test_it_carries_on_without_losing_its_past(cli, feed, frozen):
    publish(feed, invented(2022, CLUBS[1:7]))
    publish(feed, invented())
    cli("update", TINY)
    cli("verify")
    assert_holds_what_it_held(frozen, except_for=["standings"])
    assert {row["played"] for row in cli.rows("table", TINY)} == {10}
