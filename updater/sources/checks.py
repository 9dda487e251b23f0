"""When each document was last asked for, and what went wrong.

This changes on every poll and shapes no forecast, so it is kept beside the database and not in it.
"""

import json
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from storage.files import read_note, replacing
from updater.home import Home


class Check(NamedTuple):
    source: str
    document: str
    at: datetime
    problem: str | None = None
    unreachable: bool = False

    def describe(self) -> str:
        subject = f"{self.source}'s {self.document}: " if self.document else ""
        return f"{subject}{self.problem}."


Checks = dict[tuple[str, str], Check]  # by source and document
ANY_SOURCE = ("seasoncast", "")  # fails for a league that has neither a source nor a match


def _path(home: Home, league: str) -> Path:
    return home.private / "checks" / f"{league}.json"


def checked_leagues(home: Home) -> set[str]:
    return {path.stem for path in _path(home, "any").parent.glob("[!.]*.json")}


def load_checks(home: Home, league: str) -> Checks:
    rows = read_note(_path(home, league)) or []
    return {(s, d): Check(s, d, datetime.fromisoformat(at), *rest) for s, d, at, *rest in rows}


def save_checks(home: Home, league: str, checks: Checks) -> None:
    with replacing(_path(home, league)) as draft:
        draft.write_text(json.dumps(list(checks.values()), default=str))
