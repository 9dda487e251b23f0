"""Whatever needs the operator. The health check and the notifications tell the same story."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from storage.errors import StorageError
from storage.reader import reading
from storage.tables import Row
from updater.home import Home
from updater.queries.status import status


class Account(NamedTuple):
    """What only the daemon knows."""

    faults: Mapping[str, str]  # its own, by cause
    polled: Mapping[str, Sequence[str]]  # the last poll's problems, for each league it follows


class Trouble(NamedTuple):
    league: str  # empty for the daemon itself
    cause: str  # stays the same while the trouble lasts, though its text may change
    text: str


def troubles(home: Home, account: Account, now: datetime) -> tuple[list[Trouble], list[Row]]:
    """With the status of each followed league that has one."""
    found, rows = [Trouble("", *fault) for fault in account.faults.items()], {}
    try:
        with reading(home.history) as db:
            rows = {row["league"]: row for row in status(db, home, now)}
    except StorageError as error:
        explained = not home.has_log and any(account.polled.values())
        found += [] if explained else [Trouble("", "history", str(error))]
    for league, problems in account.polled.items():
        if row := rows.get(league):
            found += [Trouble(league, *p) for p in zip(row["causes"], row["problems"], strict=True)]
        else:
            found += [Trouble(league, "poll", problem) for problem in problems]
    return found, [rows[league] for league in rows if league in account.polled]
