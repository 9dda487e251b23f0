"""The daemon: its schedule, its server, and starting and stopping."""

import json
import shutil
import signal
import subprocess
from datetime import UTC, date, datetime, time, timedelta

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families
from structlog.testing import capture_logs

from tests.support.feed import publish
from tests.support.homes import column, configure, damage
from tests.support.leagues import TINY, TINY_CONFIG, as_csv, invented
from tests.support.processes import COMMAND, process, wait_until
from tests.support.service import NOW
from updater.home.settings import Service as ServiceSettings
from updater.service.health import health
from updater.service.presence import only_daemon
from updater.service.schedule import next_poll, report_date
from updater.service.web import serving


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
    with capture_logs() as logs:
        played.after(seconds=15)
    assert "published again" in logs[0]["remark"]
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


def test_catching_up_leaves_the_date_to_that_nights_report(played, feed, home):
    configure(home, f'{TINY_CONFIG}\n[service]\nreport_time = "23:00"')
    played.now += timedelta(hours=2)
    played.restart()
    assert played.after() == [] and (home.reports / "latest/tiny").exists()
    publish(feed, invented(), date(2023, 9, 18))
    assert played.after(hours=10) == ["2023-09-12"]
    dated, latest = (home.reports / name / "tiny/odds.csv" for name in ("2023-09-12", "latest"))
    assert dated.read_text() == latest.read_text()


def test_lost_reports_and_a_new_league_do_not_wait_for_the_night(played, feed, home):
    played.after()
    shutil.rmtree(home.reports)
    assert played.after(seconds=15) == [] and (home.reports / "latest/tiny").exists()
    configure(home, TINY_CONFIG + TINY_CONFIG.replace("leagues.tiny", "leagues.twin"))
    played.after(seconds=15)
    assert (home.reports / "latest/twin").exists()


def test_a_followed_league_without_a_source_is_a_problem(cli, played, home, tmp_path):
    played.after()
    configure(home, f"{TINY_CONFIG}\n[leagues.bare]\nrules = {{ teams = 6, relegated = 1 }}")
    played.after(seconds=15)
    (problem,) = health(played.service)["problems"]
    assert problem.startswith("bare: no source is on") and problem in cli("update", code=1).err
    assert "no source is on" in cli("status").out
    (tmp_path / "results.csv").write_text(as_csv(invented()))
    cli("import", "bare", tmp_path / "results.csv")
    assert "no source" not in cli("status").out


def test_damaged_notes_stop_nothing(cli, played, home):
    played.after()
    notes = list(home.private.rglob("*.json"))
    assert {"nightly.json", "tiny.json"} <= {note.name for note in notes}
    for note in notes:
        note.write_bytes(b"[[\xff")
    cli("status")
    played.restart()
    assert played.after(hours=1) == ["2023-09-12"] and health(played.service)["healthy"]


def test_a_copy_that_has_rotted_is_replaced(played, home):
    played.after()
    damage(home.history, "leagues")
    assert "damaged" in health(played.service)["problems"][0]
    played.after(days=1)
    assert health(played.service)["healthy"]


def test_the_daemons_lock_outlives_the_private_folder(cli, running):
    with only_daemon(running):
        shutil.rmtree(running.private)
        assert "already served" in cli("run", code=1).err


def test_once_the_grace_is_over_no_work_starts_and_nothing_has_failed(played, feed):
    played.service.worker.dismiss()
    assert played.after() == [] and not feed.requests and not played.service.account().faults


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
        assert cli("status").err == ""
        daemon.send_signal(number)
        assert daemon.wait() == 0
        assert "stopping" in [json.loads(line)["event"] for line in daemon.stderr]
    assert cli("status").err == ""
    cli("verify")


def test_status_tells_of_a_daemon_that_was_killed(cli, running, monkeypatch):
    monkeypatch.setenv("SEASONCAST_SERVICE__PORT", "0")
    with process(*COMMAND, "run", stderr=subprocess.PIPE) as daemon:
        daemon.stderr.readline()
        daemon.kill()
        daemon.wait()
    assert "was killed" in cli("status").err
    with monkeypatch.context() as mistaken:
        mistaken.setenv("SEASONCAST_TIMEZONE", "london")
        assert subprocess.run([*COMMAND, "run"], capture_output=True).returncode
    assert "was killed" in cli("status").err
    with only_daemon(running):
        assert cli("status").err == ""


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
