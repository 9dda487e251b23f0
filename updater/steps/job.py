"""What every step needs from whoever started the work."""

import hashlib
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import NamedTuple

from storage.store import writing
from storage.tables import Connection
from updater.errors import SeasoncastError
from updater.home import Clock, Home, system_clock
from updater.home.settings import Settings

Progress = Callable[[str, int, int], None]  # what, done, total


class Job(NamedTuple):
    home: Home
    settings: Settings
    clock: Clock = system_clock
    progress: Progress = lambda what, done, total: None
    remark: Callable[[str], None] = lambda text: None  # to whoever is watching

    def writing(self, *, scrub: bool = False) -> AbstractContextManager[Connection]:
        return writing(self.home.store, self.home.history, self.remark, scrub=scrub)

    def writing_if_any(self, *, scrub: bool = False) -> AbstractContextManager[Connection | None]:
        """None where there is no log yet, so that looking creates nothing."""
        return self.writing(scrub=scrub) if self.home.has_log else nullcontext()

    def amending(self, *, scrub: bool = False) -> AbstractContextManager[Connection]:
        """For work that needs a log to be there already."""
        if not self.home.has_log:
            raise SeasoncastError(
                f"There is no history in {self.home.path}. Start with `seasoncast update LEAGUE`."
            )
        return self.writing(scrub=scrub)


def fingerprint(*inputs: object) -> str:
    """Equal inputs give equal fingerprints, so stored work can be recognised and kept."""
    return hashlib.blake2b(repr(inputs).encode(), digest_size=12).hexdigest()
