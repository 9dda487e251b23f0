"""What the daemon must remember across restarts: small JSON files beside the database."""

import json
from pathlib import Path
from typing import Any

from storage.files import read_note, replacing
from updater.home import Home


def recall(home: Home, name: str) -> dict[str, Any]:
    return read_note(_path(home, name)) or {}


def remember(home: Home, name: str, values: dict[str, Any]) -> None:
    with replacing(_path(home, name)) as draft:
        draft.write_text(json.dumps(values))


def forget(home: Home, name: str) -> None:
    _path(home, name).unlink(missing_ok=True)


def _path(home: Home, name: str) -> Path:
    return home.private / f"{name}.json"
