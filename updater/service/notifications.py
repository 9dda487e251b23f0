"""Sends news through apprise. What has been sent is remembered, so a restart repeats nothing."""

import logging
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date
from typing import Any, NamedTuple

from storage.history import newest_forecast
from storage.tables import Connection, Row, saved_query, select
from updater.errors import UsageError
from updater.home.settings import NoticeKind, Notifications
from updater.queries.opening import opening
from updater.report.text import is_goal, percent
from updater.service.memory import recall, remember
from updater.service.troubles import Account, Trouble, troubles
from updater.steps.job import Job

MOST_WAITING = 20  # swings and clinches kept for a destination that is down
Memory = dict[str, Any]


class Notice(NamedTuple):
    kind: NoticeKind
    key: str  # the same news always has the same key
    title: str
    body: str


def check_destinations(settings: Notifications) -> list[Any]:
    if not settings.urls:
        return []
    try:
        import apprise
    except ImportError:
        raise UsageError("notifications.urls needs apprise: install the 'notify' extra.") from None
    logging.getLogger("apprise").disabled = True  # its messages can quote a URL's secrets
    destinations = [apprise.Apprise(url.get_secret_value()) for url in settings.urls]
    for number, destination in enumerate(destinations, 1):
        if not len(destination):
            raise UsageError(f"notifications.urls: apprise does not understand URL {number}.")
    return destinations


def send_what_is_new(
    job: Job, account: Account, report_day: date | None, memory: Memory | None = None
) -> tuple[list[str], Memory]:
    """Returns what could not be sent, which is tried again for as long as it is news.

    The memory is kept on disk, and is returned too, so that a full disk can be reported once.
    """
    settings, memory = job.settings.notifications, memory or recall(job.home, "notified")
    seen: dict[str, int] = memory.get("forecasts", {})  # the last that was looked at, by league
    notices = [Notice(*waiting) for waiting in memory.get("waiting", ())][-MOST_WAITING:]
    found, leagues = troubles(job.home, account, job.clock())
    notices += _alarms(found, leagues, memory.get("sent", ()))
    if leagues:
        with opening(job.home) as db:
            for league in leagues:
                if newest := newest_forecast(db, slug := league["league"]):
                    pair = [seen.get(slug) or newest["forecast"], newest["forecast"]]
                    notices += _changes(db, league, pair, settings.swing)
                    seen[slug] = newest["forecast"]
            if report_day:
                title = f"Odds on {report_day}"
                notices.append(Notice("summary", f"summary {report_day}", title, _summary(db)))
    deliveries = {
        f"{zlib.crc32(url.get_secret_value().encode())} {notice.key}": (number, destination, notice)
        for number, (url, destination) in enumerate(
            zip(settings.urls, check_destinations(settings), strict=True), 1
        )
        for notice in notices
        if notice.kind in settings.on
    }
    sent, failed = set(memory.get("sent", ())), []
    if leagues:  # otherwise the history cannot be read, and old news may come up again
        sent &= deliveries.keys()

    def save(keys: set[str]) -> None:
        unsent = (notice for key, (*_, notice) in deliveries.items() if key not in keys)
        waiting = list(dict.fromkeys(n for n in unsent if n.kind in ("clinch", "swing")))
        memory.update(forecasts=seen, sent=sorted(keys), waiting=waiting)
        with suppress(OSError):
            remember(job.home, "notified", memory)

    for key, (number, destination, notice) in deliveries.items():
        if key not in sent:
            save(sent | {key})  # first, since a crash had better lose a message than repeat it
            if destination.notify(title=notice.title, body=notice.body, body_format="text"):
                sent.add(key)
            else:
                failed.append(f"URL {number} did not take {notice.title!r}")
    save(sent)
    return failed, memory


def _alarms(found: list[Trouble], leagues: list[Row], sent: Sequence[str]) -> Iterator[Notice]:
    """One for each cause, so that a trouble that drags on hides no new one. Then the all-clear."""
    names = {"": "The Seasoncast daemon"} | {row["league"]: row["name"] for row in leagues}
    for league in names if leagues else ():
        was_raised = any(f" stale {league} " in key for key in sent)
        if was_raised and all(trouble.league != league for trouble in found):
            title = f"{names[league]} is back to normal"
            yield Notice("stale", f"clear {league}", title, "The trouble is over.")
    for league, cause in dict.fromkeys(trouble[:2] for trouble in found):
        body = "\n".join(trouble.text for trouble in found if trouble[:2] == (league, cause))
        title = f"{names.get(league, league)} needs attention"
        yield Notice("stale", f"stale {league} {cause}", title, body)


def _changes(db: Connection, league: Row, forecasts: list[int], swing: float) -> Iterator[Notice]:
    rows = select(db, saved_query("zone_changes"), *forecasts)
    lines: dict[NoticeKind, list[str]] = {"clinch": [], "swing": []}
    for row in (row for row in rows if is_goal(row["zone"])):
        now = percent(row["probability"], row["certain"])
        if row["proved"] and row["probability"]:
            lines["clinch"].append(f"{row['team']}: {row['zone']} is certain.")
        elif abs(row["probability"] - row["was"]) >= swing:
            lines["swing"].append(f"{row['team']}: {row['zone']} {percent(row['was'])} → {now}")
    for kind in lines:
        if lines[kind]:
            title = "decided" if kind == "clinch" else "the odds have swung"
            yield Notice(
                kind,
                f"{kind} {forecasts[-1]}",
                f"{league['name']}: {title}",
                "\n".join(lines[kind]),
            )


def _summary(db: Connection) -> str:
    lines = []
    for league in select(
        db, "FROM leagues WHERE league IN (SELECT league FROM latest_odds) ORDER BY name"
    ):
        lines.append(league["name"])
        for zone in ("title", "relegation"):
            query = f"FROM latest_odds WHERE league = ? AND p_{zone} >= 0.01 ORDER BY -p_{zone}"
            rows = select(db, query, league["league"])[:4]
            chances = (f"{r['team']} {percent(r[f'p_{zone}'], r[f'{zone}_certain'])}" for r in rows)
            lines += [f"  {zone.title()}: {', '.join(chances)}"] * bool(rows)
    return "\n".join(lines) or "No league has odds yet."
