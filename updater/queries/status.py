"""Each league's state, and whatever needs the operator's attention."""

from collections import defaultdict
from datetime import datetime, timedelta

from storage.tables import Connection, Row, saved_query, select
from updater.home import Home
from updater.sources.checks import ANY_SOURCE, checked_leagues, load_checks
from updater.sources.held import held_replies

LONGEST_BREAK = timedelta(days=45)
GIVEN_UP_AFTER = timedelta(days=2)  # since the last try at a league that has never loaded


def status(db: Connection, home: Home, now: datetime) -> list[Row]:
    rows = select(db, saved_query("league_progress"), _being_tried(home, now))
    coming, doubts = awaited(db), _by_league(db, "FROM stored.doubts")
    disputed = _by_league(db, "FROM matches WHERE disagreement IS NOT NULL ORDER BY day DESC")
    for row in rows:
        league = row["league"]
        checked = load_checks(home, league)
        if row["season"]:
            checked.pop(ANY_SOURCE, None)  # matches have been imported since
        checks = checked.values()
        row["checked_at"] = max((check.at for check in checks), default=None)
        failing, held = [check for check in checks if check.problem], held_replies(home, league)
        overdue = _overdue(row, coming[league], now)
        row["problems"] = [
            *(c.describe() for c in failing),
            *(h.describe(league) for h in held),
            *overdue,
        ]
        row["causes"] = [
            *(f"{check.source} failing" for check in failing),
            *(f"{reply.source} held back" for reply in held),
            *("overdue" for _ in overdue),
        ]
        # For the public: no paths, addresses or commands.
        row["warnings"] = [
            *overdue,
            *sorted({f"The latest update from {check.source} failed." for check in failing}),
            *sorted({f"Data from {reply.source} is held back for checking." for reply in held}),
        ]
        row["questions"] = [
            *(doubt["doubt"] for doubt in doubts[league]),
            *(
                f"Sources disagree on {m['home']} v {m['away']}, {m['season']}: "
                f"{m['disagreement']}. The first counts; `seasoncast result` settles it."
                for m in disputed[league]
            ),
        ]
    return rows


def _being_tried(home: Home, now: datetime) -> list[str]:
    return [
        league
        for league in checked_leagues(home)
        if any(now - check.at < GIVEN_UP_AFTER for check in load_checks(home, league).values())
    ]


def awaited(db: Connection) -> dict[str, list[Row]]:
    """By league, this season's dated matches without a result, with when they should end."""
    return _by_league(db, saved_query("awaited_matches"))


def _by_league(db: Connection, query: str) -> dict[str, list[Row]]:
    found = defaultdict(list)
    for row in select(db, query):
        found[row["league"]].append(row)
    return found


def _overdue(league: Row, coming: list[Row], now: datetime) -> list[str]:
    due = now - timedelta(hours=league.pop("usual_lag_hours") or 0)
    if late := [match for match in coming if match["ends"] < due]:
        count = "A result is" if len(late) == 1 else f"{len(late)} results are"
        return ["{} overdue, from {home} v {away} on {day}.".format(count, **late[0])]
    # With no schedule, only a silence longer than any winter break says that results are missing.
    last = league["last_result"] or due.date()
    if not coming and league["status"] == "running" and last + LONGEST_BREAK < due.date():
        return [f"Results are overdue: there has been none since {last}."]
    return []
