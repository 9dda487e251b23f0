"""A loopback provider."""

import hashlib
import json
import threading
from contextlib import suppress
from datetime import date
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.leagues import PLAIN_LEAGUE
from updater.demo.invented import as_openfootball
from updater.sources.registry import PROVIDERS


class Feed(ThreadingHTTPServer):
    """`documents` maps a path to its bytes, or to a function that answers the request itself."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.documents, self.requests = {}, []
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=[0.005], daemon=True).start()

    def __exit__(self, *details):
        self.shutdown()
        super().__exit__(*details)

    def serve_folder(self, folder, pattern):
        for path in folder.glob(pattern):
            self.documents[path.relative_to(folder).as_posix()] = path.read_bytes()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path[1:], self.headers))
        document = self.server.documents.get(self.path[1:])
        with suppress(ConnectionError):
            if callable(document):
                document(self)
            elif document is None:
                self.answer(404)
            else:
                etag = f'"{hashlib.sha1(document).hexdigest()}"'
                unchanged = self.headers["If-None-Match"] == etag
                self.answer(*((304, b"") if unchanged else (200, document)), {"ETag": etag})

    def answer(self, status, body=b"", headers=()):
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | dict(headers)).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_GET

    def log_message(self, *details):
        pass


def publish(feed, matches, known_by=date.max, code="tiny"):
    year = min(match.day for match in matches).year
    path = f"{PLAIN_LEAGUE.season_name(year)}/{code}.json"
    feed.documents[path] = as_openfootball(matches, known_by)
    return path


def as_it_stood(body, is_played):
    """An openfootball file, without the scores of the matches that had not been played."""
    document = json.loads(body)
    matches = [m if is_played(m) else m | {"score": {}} for m in document["matches"]]
    return json.dumps(document | {"matches": matches}).encode()


def loopback_settings(feed):
    """Variables that point every source at the feed."""
    keys = (source.name.upper().replace("-", "_") for source in PROVIDERS)
    return {f"SEASONCAST_SOURCES__{key}__BASE_URL": feed.url for key in keys}
