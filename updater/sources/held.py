"""Replies that were set aside, kept whole so that the operator can look at them or accept them."""

import json
import zlib
from pathlib import Path
from typing import Any, NamedTuple

from storage.files import read_note, replacing
from updater.home import Home


class Held(NamedTuple):
    source: str
    document: str
    reason: str
    acceptable: bool  # false if it could not even be read
    hints: list[Any]
    imported: bool

    def describe(self, league: str) -> str:
        name = self.document if self.imported else f"{self.source}'s {self.document}"
        if not self.acceptable:
            return f"{name} was refused: {self.reason}."
        way_out = f"If it is right as it stands, run `seasoncast accept {league}`."
        return f"{name} was set aside: {self.reason}. {way_out}"

    def path(self, home: Home, league: str) -> Path:
        return _stem(home, league, self.source, self.document).with_suffix(".reply")


def _stem(home: Home, league: str, source: str, document: str) -> Path:
    return home.private / "held" / league / f"{source}-{zlib.crc32(document.encode()):08x}"


def hold(home: Home, league: str, held: Held, body: bytes) -> None:
    path = held.path(home, league)
    with replacing(path) as draft:
        draft.write_bytes(body)
    with replacing(path.with_suffix(".json")) as draft:
        draft.write_text(json.dumps(held._asdict()))


def release(home: Home, league: str, source: str, document: str) -> None:
    for suffix in (".json", ".reply"):
        _stem(home, league, source, document).with_suffix(suffix).unlink(missing_ok=True)


def held_replies(home: Home, league: str) -> list[Held]:
    paths = sorted((home.private / "held" / league).glob("[!.]*.json"))
    return [Held(**note) for note in map(read_note, paths) if note]
