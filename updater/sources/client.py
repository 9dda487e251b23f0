"""The one HTTP client: conditional requests, retries, rate limits, a deadline and a size cap."""

import asyncio
import json
import time
import zlib
from collections import defaultdict, deque
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from typing import NamedTuple

import httpx
import stamina

from updater.errors import SeasoncastError
from updater.sources.source import MAX_BYTES, Source

CONNECT_SECONDS = 4
LONGEST_WAIT = 65  # providers count requests by the minute
MAX_REDIRECTS = 4

stamina.instrumentation.set_on_retry_hooks([])
_request_times: defaultdict[str, deque[float]] = defaultdict(deque)  # by source, across updates


class FetchError(SeasoncastError):
    def __init__(self, cause: str, status: int | None = None, retry: bool | float = False) -> None:
        super().__init__(cause)
        self.status = status
        self.retry = retry  # true for the usual backoff, or the seconds that the server asks for


class Unreachable(FetchError):
    """No connection could be made."""


class Request(NamedTuple):
    source: Source
    url: str
    token: str = ""
    etag: str | None = None
    last_modified: str | None = None


class Response(NamedTuple):
    body: bytes | None  # None if unchanged
    etag: str | None = None
    last_modified: str | None = None


_ssl_context = cache(httpx.create_ssl_context)  # loading the certificates outlasts a quiet poll


class Client:
    def __init__(self, deadline_seconds: float) -> None:
        self.deadline = deadline_seconds
        self.http = httpx.AsyncClient(
            headers={
                "User-Agent": f"seasoncast/{version('seasoncast')}",
                "Accept-Encoding": "gzip",
            },
            timeout=httpx.Timeout(None, connect=CONNECT_SECONDS),
            verify=_ssl_context(),
        )
        self._turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._halted: dict[str, FetchError] = {}

    async def get(self, request: Request) -> Response:
        """One request at a time per host. One that is down, or limits us, is left alone."""
        try:
            host = httpx.URL(request.url).netloc.decode()
        except httpx.InvalidURL as error:
            raise FetchError(f"the address is not valid: {error}") from None
        server = f"{request.source.name} {host}"
        async with self._turns[server]:
            if server in self._halted:
                raise self._halted[server]
            try:
                return await self._get_with_retries(request, server)
            except FetchError as error:
                if request.token:
                    error.args = (str(error).replace(request.token, "[token]"),)
                if isinstance(error, Unreachable) or error.status == 429:
                    self._halted[server] = error
                raise error from None

    async def _get_with_retries(self, request: Request, server: str) -> Response:
        attempts = 0

        def wait(error: BaseException) -> bool | float:
            limited_again = attempts > 1 and getattr(error, "status", None) == 429
            return isinstance(error, FetchError) and not limited_again and error.retry

        @stamina.retry(on=wait, attempts=3, timeout=None, wait_initial=0.3, wait_jitter=0.2)
        async def attempt() -> Response:
            nonlocal attempts
            attempts += 1
            await _keep_within_limit(server, request.source.requests_per_minute)
            try:
                async with asyncio.timeout(self.deadline):
                    return await self._follow(request)
            except TimeoutError:
                raise FetchError(f"timed out: no whole reply in {self.deadline:g} s") from None
            except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
                cause = f"cannot connect to {server.split()[-1]} ({str(error) or 'timed out'})"
                raise Unreachable(cause, retry=True) from None
            except (httpx.LocalProtocolError, UnicodeEncodeError):
                raise FetchError("the token has characters that cannot be sent") from None
            except httpx.HTTPError as error:
                raise FetchError(f"the reply was cut off ({error})", retry=True) from None

        return await attempt()

    async def _follow(self, request: Request) -> Response:
        headers = {"If-None-Match": request.etag, "If-Modified-Since": request.last_modified}
        if request.source.token_header:
            headers[request.source.token_header] = request.token
        sent = {name: value for name, value in headers.items() if value}
        url = httpx.URL(request.url)
        for _ in range(MAX_REDIRECTS):
            async with self.http.stream("GET", url, headers=sent) as reply:
                if reply.status_code == 304:
                    return Response(None)
                if reply.next_request is None:
                    return await _accept(reply)
                target = reply.next_request.url
            # A user's own address may lead anywhere secure, as shared spreadsheets' do.
            roams = not request.source.base_url and target.scheme == "https"
            if (target.scheme, target.netloc) != (url.scheme, url.netloc) and not roams:
                raise FetchError(f"refused a redirect to another host, {target.netloc.decode()}")
            url = target
        raise FetchError("too many redirects")


async def _keep_within_limit(server: str, per_minute: int) -> None:
    recent = _request_times[server]
    if len(recent) >= per_minute:
        await asyncio.sleep(recent.popleft() + 61 - time.monotonic())
    recent.append(time.monotonic())


async def _accept(reply: httpx.Response) -> Response:
    if reply.status_code == 200:
        body = await _read_capped(reply)
        return Response(body, reply.headers.get("ETag"), reply.headers.get("Last-Modified"))
    cause = f"HTTP {reply.status_code} {httpx.codes.get_reason_phrase(reply.status_code)}"
    with suppress(FetchError, ValueError, KeyError, TypeError):
        cause += f": {json.loads(await _read_capped(reply))['message'][:200]!r}"
    retry: bool | float = reply.status_code >= 500 or reply.status_code == 429
    asked = reply.headers.get("X-RequestCounter-Reset") or reply.headers.get("Retry-After", "")
    if reply.status_code in (429, 503) and asked.isdecimal():
        retry = float(asked) + 0.5 if int(asked) < LONGEST_WAIT else False
    raise FetchError(cause, reply.status_code, retry)


async def _read_capped(reply: httpx.Response) -> bytes:
    """Unpacked here, since httpx neither limits a gzip stream nor notices that it was cut."""
    too_large = FetchError(f"the reply is too large: over the limit of {MAX_BYTES // 10**6} MB")
    if int(reply.headers.get("Content-Length", 0)) > MAX_BYTES:
        raise too_large
    body = bytearray()
    async for chunk in reply.aiter_raw():
        body += chunk
        if len(body) > MAX_BYTES:
            raise too_large
    if reply.headers.get("Content-Encoding", "").lower() != "gzip":
        return bytes(body)
    unpacker, unpacked = zlib.decompressobj(zlib.MAX_WBITS | 16), b""
    with suppress(zlib.error):
        unpacked = unpacker.decompress(body, MAX_BYTES + 1)
    if len(unpacked) > MAX_BYTES:
        raise too_large
    if not unpacker.eof:
        raise FetchError("the reply was cut off inside its gzip stream", retry=True)
    return unpacked
