"""Whatever a feed answers, the last good data stands and `status` names the cause."""

import gzip
import json
import time
from datetime import date

import pytest

from tests.support.feed import Feed, publish
from tests.support.homes import column, configure, query, sizes
from tests.support.leagues import TINY, invented
from updater.demo.invented import CLUBS, as_openfootball
from updater.sources.source import MAX_BYTES

PATH = "2023-24/tiny.json"
WHOLE = as_openfootball(invented())


def drip(request):
    request.answer(200, b"", {"Content-Length": 1000})
    for _ in range(40):
        request.wfile.write(b" ")
        time.sleep(0.05)


def endless(request):
    request.send_response(200)
    request.end_headers()
    for _ in range(30):
        request.wfile.write(b" " * 1_000_000)


def answering(*answer):
    return lambda request: request.answer(*answer)


ZIPPED = {"Content-Encoding": "gzip"}
FAILURES = {
    **{f"HTTP {status}": answering(status, b"<html>") for status in (300, 400, 403, 404, 429, 500)},
    "timed out": drip,
    "cut off (": answering(200, WHOLE[:500], {"Content-Length": len(WHOLE)}),
    "cut off inside": answering(200, gzip.compress(WHOLE)[:-30], ZIPPED),
    "cut off or is not JSON": WHOLE[:500],
    "too large": endless,
    "over the limit": answering(200, gzip.compress(b" " * 2 * MAX_BYTES, 1), ZIPPED),
    "HTML page": b"<!DOCTYPE html><title>Sign in</title>",
    "not in openfootball's layout": b'{"matches": [{"team1": 3}]}',
    "holds 2021-22": json.dumps(json.loads(WHOLE) | {"name": "Tiny 2021/22"}).encode(),
    "is empty": b"",
}


@pytest.mark.parametrize("cause", FAILURES)
def test_a_failure_changes_nothing_and_is_named(cli, feed, running, monkeypatch, cause):
    monkeypatch.setenv(
        "SEASONCAST_SOURCES__DEADLINE_SECONDS", "0.5" if cause == "timed out" else "20"
    )
    before, good = running.history.read_bytes(), feed.documents[PATH]
    feed.documents[PATH] = FAILURES[cause]
    assert cause in cli("update", code=1).err
    assert cause in cli.rows("status")[0]["problems"][0]
    assert running.history.read_bytes() == before
    feed.documents[PATH] = good
    cli("update")
    assert not any(cause in problem for problem in cli.rows("status")[0]["problems"])


def test_a_redirect_is_followed_only_on_the_same_host(cli, feed, running):
    with Feed() as elsewhere:
        feed.documents[PATH] = answering(302, b"", {"Location": f"{elsewhere.url}/{PATH}"})
        cli("update", code=1)
        assert "redirect to another host" in cli.rows("status")[0]["problems"][0]
        assert not elsewhere.requests
    feed.documents |= {PATH: answering(301, b"", {"Location": "/moved"}), "moved": WHOLE}
    assert "30 of 30" in cli("update").err


def test_passing_faults_are_retried_after_the_wait_that_is_asked(cli, feed, running):
    answers = iter(
        [(429, b"", {"X-RequestCounter-Reset": 0}), (503,), (200, gzip.compress(WHOLE), ZIPPED)]
    )
    feed.documents[PATH] = lambda request: request.answer(*next(answers))
    assert "30 of 30" in cli("update").err


def test_requests_are_conditional_and_finished_seasons_are_rarely_read(cli, feed, running):
    feed.requests.clear()
    cli("update")
    asked = dict(feed.requests)
    assert asked[PATH]["If-None-Match"] and "2022-23/tiny.json" not in asked
    publish(feed, [m._replace(score=(9, 0)) if n == 0 else m for n, m in enumerate(invented(2022))])
    assert "1 new event" in cli("update", "--reread").err


def edited(change, count=1):
    return [change(match) if n < count else match for n, match in enumerate(invented())]


@pytest.mark.parametrize(
    ("matches", "cause"),
    [
        (edited(lambda m: m._replace(away=m.home)), "plays itself"),
        (edited(lambda m: m._replace(score=(8, 8)), 6), "many results changed"),
        (
            [
                *invented(),
                invented()[0]._replace(home="Gatecrashers", round=11, day=date(2023, 11, 1)),
            ],
            "7 clubs",
        ),
    ],
)
def test_an_implausible_reply_is_set_aside_until_accepted(cli, feed, running, matches, cause):
    before = sizes(running)
    publish(feed, matches)
    for _ in range(2):
        assert cause in cli("update", code=1).err
    assert sizes(running) == before and cause in cli.rows("status")[0]["problems"][0]
    cli("accept", TINY)
    assert sizes(running) > before and not query(running, "FROM matches WHERE home = away")
    assert "nothing new" in cli("update").err


def test_results_from_the_future_are_set_aside(cli, feed, home, tmp_path):
    configure(home)
    (tmp_path / "future.json").write_bytes(as_openfootball(invented(2090)))
    assert "in the future" in cli("import", TINY, tmp_path / "future.json", code=1).err
    cli("accept", TINY, "--discard")
    assert not query(home, "FROM events") and "No such reply" in cli("accept", TINY, code=2).err


def test_another_leagues_clubs_are_set_aside(cli, feed, home):
    configure(home, '[leagues.tiny]\ncodes = { openfootball = "tiny" }\nrules = { teams = 10 }')
    publish(feed, invented(2022, CLUBS[:10]))
    publish(feed, invented(2023, CLUBS[10:20]))
    assert "another league" in cli("update", code=1).err
    assert column(home, "SELECT season FROM seasons") == ["2022-23"]


def test_one_failure_stops_no_other_source_or_league(cli, feed, home):
    league = (
        '[leagues.{0}]\ncodes = {{ openfootball = "{0}", openligadb = "x" }}\nrules.teams = 6\n'
    )
    configure(home, league.format("tiny") + league.format("broken"))
    publish(feed, invented())
    feed.documents["2023-24/broken.json"] = b"{"
    feed.documents["getmatchdata/x/2023"] = answering(400)
    cli("update", code=1)
    assert column(home, "SELECT DISTINCT league FROM latest_odds") == [TINY]


@pytest.mark.parametrize(
    ("league", "path", "cause"),
    [
        ("primeira-liga", "football-data/odd/asked-for-P1-got-SP1.csv", "another league, SP1"),
        ("premier-league", "football-data/odd/missing-season-answered-with-html.csv", "HTML page"),
        ("premier-league", "openfootball/2023-24/es.1.json", "clubs are from Spain"),
        ("bundesliga", "openfootball/2023-24/de.2.json", "another league"),
    ],
)
def test_real_bad_replies_are_refused_by_cause(cli, data, home, league, path, cause):
    assert cause in cli("import", league, data / path, code=1).err
    assert not query(home, "FROM events")
