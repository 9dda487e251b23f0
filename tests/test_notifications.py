"""What the daemon tells its operator, and that it tells it once."""

import shutil
from datetime import date, timedelta

import pytest

from tests.support.feed import publish
from tests.support.homes import configure, job_for
from tests.support.leagues import TINY, TINY_CONFIG, invented
from tests.support.service import NOW, Inbox
from updater.actions.update import update
from updater.service.notifications import send_what_is_new
from updater.service.troubles import Account

ALARM = "Tiny League needs attention"


@pytest.fixture
def inbox(feed, home):
    made = Inbox(feed)
    configure(home, TINY_CONFIG + made.config)
    return made


@pytest.fixture
def alarmed(played, inbox, home):
    """A service that sends only alarms."""
    configure(home, f'{TINY_CONFIG}{inbox.config}on = ["stale"]')
    return played


def test_notifications_are_sent_once_and_a_failure_is_tried_again(cli, feed, home, inbox):
    def news(known_by, now):
        publish(feed, invented(), known_by)
        job = job_for(home, now)
        update(job)
        return send_what_is_new(job, Account({}, {TINY: ()}), now.date())[0], inbox.titles()

    assert news(NOW.date(), NOW) == ([], ["Odds on 2023-09-12"])
    assert news(NOW.date(), NOW) == ([], [])
    later = NOW + timedelta(40)
    assert news(NOW.date(), later)[1] == ["Odds on 2023-10-22", ALARM]
    inbox.status = 500
    failures, _ = news(date.max, later)
    assert len(failures) == 3 and feed.url not in str(failures)
    inbox.status = 200
    cli("deduct", TINY, "Cindervale", 1, "--date", "2023-09-01")  # a newer forecast in between
    assert news(date.max, later) == (
        [],
        ["Tiny League: decided", "Tiny League: the odds have swung"],
    )


def test_a_lasting_trouble_is_told_once_and_hides_no_other(alarmed, inbox, feed):
    alarmed.after(days=15)
    ((title, body),) = inbox.messages()
    assert title == ALARM and "overdue" in body
    feed.documents["2023-24/tiny.json"] = b"<html>"
    alarmed.after(days=7)  # by when more results are overdue
    ((title, body),) = inbox.messages()
    assert title == ALARM and "HTML page" in body


def test_the_all_clear_comes_once_and_a_relapse_is_told_again(alarmed, inbox, feed):
    good = feed.documents["2023-24/tiny.json"]
    alarmed.after()
    for reply, titles in [(b"<html>", [ALARM]), (good, ["Tiny League is back to normal"])] * 2:
        feed.documents["2023-24/tiny.json"] = reply
        alarmed.after(hours=7)
        alarmed.after(hours=7)
        assert inbox.titles() == titles


def test_a_league_that_is_not_followed_raises_no_alarm(running, inbox):
    job = job_for(running, NOW + timedelta(400))
    send_what_is_new(job, Account({}, {}), None)
    assert inbox.titles() == []
    send_what_is_new(job, Account({}, {TINY: ()}), None)
    assert inbox.titles() == [ALARM]


@pytest.mark.parametrize("reply", [b"<html>", lambda request: request.answer(400)])
def test_a_league_that_never_loads_raises_an_alarm(alarmed, inbox, feed, reply):
    feed.documents["2023-24/tiny.json"] = reply
    alarmed.after()
    alarmed.after(minutes=5)
    assert inbox.titles() == ["tiny needs attention"]


def test_status_lists_a_league_that_never_loads(cli, running, feed):
    configure(running, TINY_CONFIG.replace("tiny", "twin"))
    cli("update", "twin", code=1)
    assert [(row["league"], bool(row["problems"])) for row in cli.rows("status")][1:] == [
        ("twin", True)
    ]


def test_a_daemon_that_cannot_work_says_so_once(cli, alarmed, inbox, home):
    alarmed.after()
    home.store.write_bytes(b"not a database" * 1000)
    for _ in range(3):
        alarmed.after(hours=7)
    ((title, body),) = inbox.messages()
    assert title == "The Seasoncast daemon needs attention" and "store.duckdb" in body
    assert "store.duckdb" in cli("status").err
    shutil.rmtree(home.private)
    alarmed.after(hours=7)
    assert inbox.titles() == ["The Seasoncast daemon is back to normal"] and cli("status").err == ""


def test_a_memory_that_cannot_be_written_repeats_nothing(running, inbox):
    (running.private / ".notified.json.draft").mkdir()
    job, account = job_for(running, NOW), Account({"cycle": "No space left on device"}, {})
    _, memory = send_what_is_new(job, account, None)
    send_what_is_new(job, account, None, memory)
    assert inbox.titles() == ["The Seasoncast daemon needs attention"]


def test_a_mistyped_url_is_reported_to_the_old_one(alarmed, inbox, home):
    alarmed.after()
    configure(home, home.config.read_text().replace("json://", "jsno://") + "\n")
    alarmed.after(seconds=15)
    ((_, body),) = inbox.messages()
    assert "does not understand URL 1" in body
