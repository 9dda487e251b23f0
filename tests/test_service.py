"""The daemon: its schedule, its server, its notifications, and starting and stopping."""

import json
import signal
import subprocess
from datetime import UTC, date, datetime, time, timedelta

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.support.feed import publish
from tests.support.homes import column, configure, job_for
from tests.support.leagues import TINY, TINY_CONFIG, invented
from tests.support.processes import COMMAND, process, wait_until
from updater.actions.update import update
from updater.home.settings import Service as ServiceSettings
from updater.service.cycle import Service
from updater.service.notifications import send_what_is_new
from updater.service.schedule import next_poll, report_date
from updater.service.web import serving

NOW = datetime(2023, 9, 12, 12, tzinfo=UTC)


@pytest.mark.parametrize(
    ("hours_to_the_end", "failures", "minutes"),
    [
        ([], 0, 360),
        ([2], 0, 120),
        ([-0.1], 0, 10),
        ([-3, 30], 0, 60),
        ([-100], 0, 360),
        ([], 1, 1),
        ([], 4, 8),
        ([], 99, 256),
    ],
)
def test_polls_follow_the_fixtures_and_back_off(hours_to_the_end, failures, minutes):
    ends = [NOW + timedelta(hours=hours) for hours in hours_to_the_end]
    assert next_poll(NOW, ends, failures, ServiceSettings()) - NOW == timedelta(minutes=minutes)


@pytest.mark.parametrize(
    "start", [datetime(2024, 3, 29, 12, tzinfo=UTC), datetime(2024, 10, 25, 12, tzinfo=UTC)]
)
def test_each_date_falls_due_once_through_a_clock_change(start):
    settings = ServiceSettings(report_time=time(1, 30))  # skipped in spring, repeated in autumn
    dates = [
        report_date(start + timedelta(minutes=10 * n), settings, "Europe/London")
        for n in range(576)
    ]
    assert dates == sorted(dates) and sorted(set(dates)) == [
        start.date() + timedelta(n) for n in range(5)
    ]


class Played:
    """A service on a clock that the test moves."""

    def __init__(self, home):
        self.home, self.now, self.service = home, NOW, None
        self.restart()

    def restart(self):
        if self.service:
            self.service.worker.stop()
        self.service = Service(self.home, [], lambda: self.now)

    def after(self, **wait):
        self.now += timedelta(**wait)
        self.service.cycle()
        return sorted(path.name for path in self.home.reports.glob("2*"))


@pytest.fixture
def played(feed, home, monkeypatch):
    monkeypatch.setenv("SEASONCAST_SERVICE__PORT", "0")
    configure(home)
    publish(feed, invented(), NOW.date())
    playing = Played(home)
    yield playing
    playing.service.worker.stop()


def test_the_service_rests_reports_once_a_night_and_survives_its_clock(played, feed, home):
    assert played.after() == ["2023-09-12"]
    feed.requests.clear()
    played.after(hours=1)
    assert not feed.requests
    written = (home.reports / "latest/index.html").stat().st_mtime_ns
    played.restart()
    played.after(hours=1)
    assert (home.reports / "latest/index.html").stat().st_mtime_ns == written
    assert played.after(days=3) == ["2023-09-12", "2023-09-15"]  # caught up after downtime
    played.after(days=3650)
    publish(feed, invented(), date(2023, 9, 18))
    assert played.after(days=-3646)[-2:] == ["2023-09-15", "2023-09-19"]
    assert list(home.reports.glob("early-2033-09-12*"))
    assert column(home, "SELECT played FROM seasons") == [18]


def test_a_lost_copy_a_dead_worker_and_a_new_config_need_no_help(played, home):
    played.after()
    home.history.unlink()
    played.after(seconds=15)
    assert column(home, "SELECT count(*) FROM latest_odds") == [6]
    played.service.worker.interrupt()
    played.after(hours=7)
    assert "worker stopped" in played.service.fault
    configure(home, "simulatons = 5\n")
    played.after(minutes=2)
    assert not played.service.fault and "did you mean simulations?" in played.service.config_fault
    configure(home, TINY_CONFIG.replace("relegated = 1", "relegated = 2"))
    played.after(seconds=15)
    assert column(home, "SELECT round(sum(p_relegation)) FROM latest_odds") == [2]


def test_the_server_gives_health_metrics_and_reports_and_nothing_else(played, feed, home):
    played.after()
    (home.reports / "way-out").symlink_to(home.config)
    with serving(played.service) as url, httpx.Client(base_url=url, trust_env=False) as web:
        assert url.startswith("http://127.0.0.1:") and web.get("/healthz").json()["healthy"]
        assert "Tiny League" in web.get("/", follow_redirects=True).text
        for path in (
            "/config.toml",
            "/history.duckdb",
            "/reports/%2e%2e/config.toml",
            "/reports/way-out",
            f"/reports/{home.config}",
            "/reports/%00",
        ):
            assert web.get(path).status_code == 404
        assert web.post("/healthz").status_code == 501
        feed.documents["2023-24/tiny.json"] = b"<html>"
        played.after(days=15)
        health = web.get("/healthz")
        assert health.status_code == 503 and all(
            cause in health.text for cause in ("HTML page", "overdue")
        )
        families = text_string_to_metric_families(web.get("/metrics").text)
        values = {sample.name: sample.value for family in families for sample in family.samples}
        assert (
            values["seasoncast_healthy"],
            values["seasoncast_matches_played"],
            values["seasoncast_problems"],
        ) == (0, 15, 2)
        page = web.get("/reports/latest/tiny/index.html").text
        assert (
            page.index("may be out of date") < page.index("<header>")
            and "seasoncast accept" not in page
        )


def test_notifications_are_sent_once_and_a_failure_is_tried_again(cli, feed, home):
    received, status = [], [200]

    def inbox(request):
        body = json.loads(request.rfile.read(int(request.headers["Content-Length"])))
        received.extend([body["title"]] * (status[0] == 200))
        request.answer(status[0])

    feed.documents["inbox"] = inbox
    configure(
        home, f'{TINY_CONFIG}\n[notifications]\nurls = ["{feed.url.replace("http", "json")}/inbox"]'
    )

    def news(known_by, now):
        received.clear()
        publish(feed, invented(), known_by)
        job = job_for(home, now)
        update(job)
        return send_what_is_new(job, now.date()), sorted(received)

    assert news(NOW.date(), NOW) == ([], ["Odds on 2023-09-12"])
    assert news(NOW.date(), NOW) == ([], [])
    later = NOW + timedelta(40)
    assert news(NOW.date(), later)[1] == ["Odds on 2023-10-22", "Tiny League needs attention"]
    status[0] = 500
    failures, _ = news(date.max, later)
    assert len(failures) == 2 and feed.url not in str(failures)
    status[0] = 200
    cli("deduct", TINY, "Cindervale", 1, "--date", "2023-09-01")  # a newer forecast in between
    assert news(date.max, later) == (
        [],
        ["Tiny League: decided", "Tiny League: the odds have swung"],
    )


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_one_daemon_to_a_home_with_writes_beside_it_and_a_clean_stop(
    cli, running, monkeypatch, number
):
    monkeypatch.setenv("SEASONCAST_SERVICE__PORT", "0")
    with process(*COMMAND, "run", stderr=subprocess.PIPE) as daemon:
        started = json.loads(daemon.stderr.readline())
        assert (started["event"], started["leagues"]) == ("started", [TINY])
        assert f"process {daemon.pid}" in cli("run", code=1).err
        cli("deduct", TINY, "Cindervale", 3, "--date", "2023-09-01")
        wait_until((running.reports / "latest").exists, "the report")
        daemon.send_signal(number)
        assert daemon.wait() == 0
        assert "stopping" in [json.loads(line)["event"] for line in daemon.stderr]
    cli("verify")


@pytest.mark.parametrize(
    ("config", "words"),
    [
        (
            "[service]\nreport_tme = '04:00'",
            "service.report_tme: unknown key; did you mean report_time?",
        ),
        ("timezone = 'london'", "write it like 'Europe/London'"),
        ("[sources.openfootball]\nenabled = 'perhaps'", "sources.openfootball.enabled"),
        ("simulations = ", "not valid TOML"),
        ("[leagues.premier-leage]", "Did you mean premier-league?"),
        ("[leagues.serie-a]\n[notifications]\nurls = ['nonsense']", "does not understand URL 1"),
    ],
)
def test_a_wrong_config_names_its_key_and_the_fix(cli, home, monkeypatch, config, words):
    monkeypatch.delenv("SEASONCAST_TIMEZONE")
    configure(home, config)
    assert words in cli("run", code=2).err
