"""The daemon's service on a clock that tests move, and somewhere for it to send its news."""

import json
from datetime import UTC, datetime, timedelta

from updater.service.cycle import Service

NOW = datetime(2023, 9, 12, 12, tzinfo=UTC)


class Played:
    def __init__(self, home):
        self.home, self.now, self.service = home, NOW, None
        self.restart()

    def restart(self):
        if self.service:
            self.service.worker.stop()
        self.service = Service(self.home, [], lambda: self.now)

    def after(self, **wait):
        self.now += timedelta(**wait)
        self.service.cycle()
        return sorted(path.name for path in self.home.reports.glob("2*"))


class Inbox:
    def __init__(self, feed):
        self.status, self._received = 200, []
        self.config = f'\n[notifications]\nurls = ["{feed.url.replace("http", "json")}/inbox"]\n'
        feed.documents["inbox"] = self._receive

    def _receive(self, request):
        body = json.loads(request.rfile.read(int(request.headers["Content-Length"])))
        self._received += [(body["title"], body["message"])] * (self.status == 200)
        request.answer(self.status)

    def messages(self):
        """The titles and bodies since the last look."""
        received, self._received = self._received, []
        return sorted(received)

    def titles(self):
        return [title for title, _ in self.messages()]
