"""Backs a home up."""

import shutil
from pathlib import Path

from storage.damage import read_everything
from storage.files import replacing
from storage.reader import reading
from updater.errors import UsageError
from updater.home import Home
from updater.steps.job import Job


def backup(job: Job, folder: Path) -> None:
    """The published copy holds the whole log, and is replaced but never changed."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UsageError(f"{folder} is not an empty folder. Name a new one for each backup.")
    with job.amending(scrub=True):
        pass  # publishes whatever a crash left unpublished
    target = Home(folder)
    with replacing(target.history) as draft:
        shutil.copyfile(job.home.history, draft)
        with reading(draft) as db:
            read_everything(db)
    for name in ("config.toml", "private/notified.json", "private/nightly.json"):
        if (job.home.path / name).exists():
            (folder / name).parent.mkdir(exist_ok=True)
            shutil.copy(job.home.path / name, folder / name)
