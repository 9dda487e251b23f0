"""The report's files, and its pages in a real browser."""

import csv
import html
import json
import re
import shutil
from datetime import UTC, date, datetime, timedelta
from itertools import groupby
from types import SimpleNamespace

import numpy as np
import pytest
from markdown_it import MarkdownIt
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from tests.support.feed import publish
from tests.support.homes import configure, job_for, query
from tests.support.leagues import TINY, TINY_CONFIG, invented
from updater.actions.report import publish_report
from updater.actions.update import update
from updater.home.settings import load_settings
from updater.report import pages
from updater.report.text import percent
from updater.service.web import serving

ODD_NAMES = [
    "<script>alert(1)</script>",
    "=1+1",
    "../x",
    'Beşiktaş | "A"',
    "[a](www.b.c) *d*",
    "Plain Town",
]
pytestmark = pytest.mark.usefixtures("bundled")
NIGHT = datetime(2023, 9, 5, 3, tzinfo=UTC)


def night(feed, home, days_on=0, clubs=ODD_NAMES):
    now = NIGHT + timedelta(days_on)
    publish(feed, invented(clubs=clubs), now.date())
    update(job_for(home, now), [TINY])
    return publish_report(job_for(home, now)).path.parent


@pytest.fixture
def latest(feed, home):
    configure(home, f"{TINY_CONFIG}\n[service]\nport = 0\nkeep_reports = 3")
    night(feed, home)
    return night(feed, home, 7)


@pytest.fixture
def browser():
    if not (
        path := shutil.which("chromium")
        or shutil.which("chromium-browser")
        or shutil.which("google-chrome")
    ):
        pytest.skip("no Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser):
    """Fails the test on a console error, a dialog, or a request that leaves the report."""
    page, faults = browser.new_page(), []
    page.on(
        "console",
        lambda message: (
            faults.append(message.text) if message.type in ("error", "warning") else None
        ),
    )
    for event in ("pageerror", "dialog", "requestfailed"):
        page.on(event, lambda what: faults.append(what))
    own = ("file://", "http://127.0.0.1:", "data:")
    page.route(
        "**",
        lambda route: route.continue_() if route.request.url.startswith(own) else route.abort(),
    )
    yield page
    page.close()
    assert not faults


@pytest.mark.parametrize("where", ["disk", "archive", "daemon"])
def test_the_pages_work_and_show_the_views_numbers(latest, page, home, where):
    with serving(SimpleNamespace(home=home, settings=load_settings(home))) as url:
        page.goto(
            {
                "disk": (latest / "index.html").as_uri(),
                "archive": (home.reports / "2023-09-12/index.html").as_uri(),
                "daemon": url,
            }[where]
        )
        page.click("text=Tiny League")
        expect(page.locator(".chart svg")).to_have_count(2)
        odds = {row["team"]: row for row in query(home, "FROM latest_odds")}
        changes = {
            row["team"]: row["change"]
            for row in query(home, "FROM odds_moves WHERE zone = 'title' ORDER BY forecast")
        }
        for line in page.locator(".odds tbody tr").all():
            row = odds[line.locator("th").inner_text()]
            shown = [
                percent(row[f"p_{zone}"], row[f"{zone}_certain"])
                for zone in ("title", "relegation")
            ]
            assert line.locator(".zone b").all_inner_texts() == shown
            assert line.locator(".points").inner_text() == str(row["points"])
            if abs(change := changes[row["team"]]) >= 0.001:
                for since in ("round", "night"):  # a week passed between the two reports
                    assert (
                        line.locator(f".zone .{since}").first.text_content()
                        == f"{'▲' if change > 0 else '▼'}{100 * abs(change):.1f}"
                    )
        expect(page.locator(".night").first).to_be_hidden()
        page.check("#since-night")
        expect(page.locator(".night").first).to_be_visible()

        page.click("nav >> text=Teams")
        expect(page.locator(".run-in:visible")).to_have_count(2)
        for name in ODD_NAMES:
            page.get_by_label(name, exact=True).check()
        expect(page.locator(".run-in:visible")).to_have_count(6)
        for name in ODD_NAMES:
            expect(page.locator("[data-chart=attack] svg")).to_contain_text(name[:12])

        page.click("nav >> text=Any match")
        expect(page.locator(".chart svg")).to_have_count(2)
        fixture = query(home, "FROM match_odds ORDER BY forecast DESC, home LIMIT 1")[0]
        page.select_option("#host", label=fixture["home"])
        page.select_option("#visitor", label=fixture["away"])
        expect(page.locator("#outcomes dt + dd")).to_have_text(
            [percent(fixture[f"p_{side}"]) for side in ("home", "draw", "away")]
        )
        expect(page.locator("#outcomes dt").first).to_have_text(f"{fixture['home']} win")
        expect(page.locator(".chart svg")).to_have_count(2)

        page.click("nav >> text=The model")
        (record,) = query(home, "SELECT avg(rps) AS rps FROM track_record WHERE is_last")
        expect(page.locator("#record tbody tr").first).to_contain_text(f"{record['rps']:.4f}")
        expect(page.locator("#record")).to_contain_text("Backfilled")
        expect(page.locator("[data-chart=home] svg")).to_be_visible()


def test_tables_need_no_javascript_and_fit_a_phone(latest, browser):
    page = browser.new_page(java_script_enabled=False, viewport={"width": 390, "height": 800})
    for name, rows in (
        ("index", ".odds tbody tr"),
        ("index", ".matrix tbody tr"),
        ("teams", ".run-in"),
    ):
        page.goto((latest / TINY / f"{name}.html").as_uri())
        expect(page.locator(f"{rows}:visible")).to_have_count(6)
        assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_odd_names_stay_text_in_every_file_and_the_terminal(cli, latest, home, tmp_path):
    rendered = (
        MarkdownIt("commonmark")
        .enable("table")
        .render((latest / TINY / "report.md").read_text("utf-8"))
    )
    assert all(f">{html.escape(name)}</td>" in rendered for name in ODD_NAMES)
    assert "<script" not in rendered and "<a " not in rendered
    guarded = {name.replace("=1+1", "'=1+1") for name in ODD_NAMES}
    cli("export", tmp_path / "out", "--format", "csv", "--view", "latest_odds")
    texts = [
        path.read_text("utf-8")
        for path in (latest / TINY / "odds.csv", tmp_path / "out/latest_odds.csv")
    ]
    for text in (*texts, cli("table", TINY, "--format", "csv").out):
        assert {row["team"] for row in csv.DictReader(text.splitlines())} == guarded
    data = json.loads((latest / TINY / "report.json").read_text("utf-8"))
    assert {row["team"]: row["p_title"] for row in data["odds"]} == {
        row["team"]: row["p_title"] for row in query(home, "FROM latest_odds")
    }
    assert all(name in cli("table", TINY).out for name in ODD_NAMES)
    assert not any(path.name in ("x", "=1+1") for path in home.path.rglob("*"))
    assert "\x1b" not in cli("sql", "SELECT chr(27) || '[2J'").out
    assert (latest / TINY / "title.png").read_bytes().startswith(b"\x89PNG")


def contents(folder):
    return {
        path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


def test_the_archive_is_never_rewritten_and_is_pruned_by_count(cli, feed, latest, home):
    archived = contents(home.reports / "2023-09-12")
    cli("deduct", TINY, "Plain Town", 5, "--date", "2023-09-11")
    night(feed, home, 7)
    assert contents(home.reports / "2023-09-12") == archived != contents(latest)
    for days_on in (8, 9):
        night(feed, home, days_on)
    assert sorted(path.name for path in home.reports.iterdir()) == [
        "2023-09-12",
        "2023-09-13",
        "2023-09-14",
        "assets",
        "index.html",
        "latest",
    ]


def test_a_report_of_one_league_keeps_the_others_and_is_not_archived(feed, home):
    configure(home, TINY_CONFIG + TINY_CONFIG.replace("s.tiny", "s.other").replace("Tiny", "Other"))
    first, later = (job_for(home, NIGHT + timedelta(days_on)) for days_on in (0, 7))
    publish(feed, invented(clubs=ODD_NAMES), NIGHT.date())
    update(first, [TINY, "other"])
    latest = publish_report(first, [TINY, "other"]).path.parent
    other = contents(latest / "other")
    publish(feed, invented(clubs=ODD_NAMES), later.clock().date())
    update(later, [TINY, "other"])
    front = publish_report(later, [TINY]).path.read_text("utf-8")
    assert contents(latest / "other") == other
    assert re.findall(r">(\w+) League</a>.*?(\d+) of 30", front, re.S) == [
        ("Other", "12"),
        ("Tiny", "15"),
    ]
    assert "<script>alert" not in front and "&lt;script&gt;alert" in front
    assert [path.name for path in home.reports.glob("2023-*")] == ["2023-09-05"]


def test_a_report_that_fails_leaves_no_part_of_itself(feed, latest, home, monkeypatch):
    def full_disk(*arguments):
        raise OSError(28, "No space left on device")

    before = contents(latest)
    monkeypatch.setattr(pages, "site_files", full_disk)
    with pytest.raises(OSError):
        night(feed, home, 14)
    assert contents(latest) == before and not (home.reports / "2023-09-19").exists()


@pytest.mark.parametrize(
    ("known_by", "rules", "words"),
    [
        (date.min, "", "best chance of the title"),
        (date.max, "", "are champions"),
        (date(2023, 9, 1), ', ending = "void"', "declared void"),
    ],
)
def test_reports_at_the_edges_of_a_season(cli, feed, home, request, known_by, rules, words):
    configure(home, TINY_CONFIG.replace("relegated = 1", f"relegated = 1{rules}"))
    publish(feed, invented(), known_by)
    cli("update")
    cli("report")
    page = request.getfixturevalue("page")  # only now: the browser's event loop would block ours
    for name in reversed(pages.PAGES):
        page.goto((home.reports / "latest" / TINY / name).as_uri())
        expect(page.locator(".chart svg")).to_have_count(page.locator(".chart").count())
    expect(page.locator(".lede")).to_contain_text(words)


def test_last_seasons_odds_stand_until_every_club_of_the_next_has_appeared(cli, feed, home):
    configure(home)
    publish(feed, invented(2022))
    cli("update")
    publish(feed, invented(2023)[:2])
    assert "Odds start once" in cli("update").err
    cli("report")
    assert "2022-23" in (home.reports / "latest" / TINY / "match.html").read_text("utf-8")
    cli("verify")


def test_race_images_shade_every_stretch_that_was_backfilled(feed, home):
    configure(home)
    for days_on in (0, 7, 35):
        folder = night(feed, home, days_on)
    image = np.array(Image.open(folder / TINY / "title.png").convert("L"))
    background = np.median(image[len(image) // 4 : len(image) // 2], axis=0)
    runs = [(shade, len(list(run))) for shade, run in groupby(background)]
    assert [shade < 250 for shade, width in runs if width > 30][:4] == [False, True, False, True]
