"""The only code that connects to a model. It times a request from its last byte sent to the last byte received."""

import asyncio
import os
import ssl
import urllib.request
from collections.abc import Awaitable
from functools import lru_cache
from typing import Any

import aiohttp
import httpx2
from aiohttp.abc import AbstractStreamWriter
from yarl import URL

from evalkit.transport.exchange import Exchange

_CONNECT_TIMEOUT_S = 15
_MAX_RESPONSE_BYTES = 64 * 2**20
_MOST_KEPT_OF_A_FAILURE = 2**20
_SET_BY_THE_CLIENT = ("host", "content-length", "accept-encoding", "connection")


class _TimedBody(aiohttp.BytesPayload):
    """Notes when it is written, which is after the connection and its TLS are set up."""

    sent_at: float | None = None

    def write(self, writer: AbstractStreamWriter) -> Awaitable[None]:  # type: ignore[override]
        return self.write_with_length(writer, None)

    async def write_with_length(self, writer: AbstractStreamWriter, content_length: int | None) -> None:
        # Before the write, because the server may be scheduled and start its work before the write returns.
        self.sent_at = asyncio.get_running_loop().time()
        await super().write_with_length(writer, content_length)


class Network:
    """aiohttp carries the bytes: its parser is compiled and its pool takes constant time, which keeps the loop free."""

    def __init__(self, timeout_s: float) -> None:
        self._timeout_s = timeout_s
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(
                limit=0, ssl=_ssl_context(os.environ.get("SSL_CERT_FILE"), os.environ.get("SSL_CERT_DIR"))
            ),
            timeout=aiohttp.ClientTimeout(total=None, sock_connect=_CONNECT_TIMEOUT_S),
            cookie_jar=aiohttp.DummyCookieJar(),
        )
        self._route = lru_cache(maxsize=256)(_route)

    async def aclose(self) -> None:
        await self._session.close()

    async def respond(self, exchange: Exchange) -> None:
        clock = asyncio.get_running_loop().time
        url, proxy = self._route(exchange.url)
        headers = {name: value for name, value in exchange.request_headers.items() if name not in _SET_BY_THE_CLIENT}
        if headers.get("authorization", "").startswith("AWS4-"):  # its signature covers these too
            headers = exchange.request_headers
        body = _TimedBody(exchange.request_body)
        began = clock()
        try:
            async with (
                asyncio.timeout(self._timeout_s),
                self._session.request(
                    exchange.method,
                    url,
                    data=body if exchange.request_body else None,
                    headers=headers,
                    proxy=proxy,
                    allow_redirects=False,
                ) as response,
            ):
                began, arrived = body.sent_at or began, clock()
                exchange.status, exchange.elapsed_s = response.status, round(arrived - began, 6)
                exchange.headers = {name.lower(): value for name, value in response.headers.items()}
                size = 0
                while chunk := await response.content.readany():
                    if (size := size + len(chunk)) > _MAX_RESPONSE_BYTES:
                        exchange.chunks, exchange.too_large = [], True
                        exchange.failure = f"the response passed the limit of {_MAX_RESPONSE_BYTES >> 20} MB"
                        return
                    exchange.receive(chunk, clock() - began)
        except (aiohttp.ClientError, OSError) as error:
            exchange.connected = body.sent_at is not None
            exchange.elapsed_s = round(clock() - (body.sent_at or began), 6)
            exchange.failure = self._describe(error, url, exchange.connected)
            if sum(len(chunk) for _, chunk in exchange.chunks) > _MOST_KEPT_OF_A_FAILURE:
                exchange.chunks = []

    def _describe(self, error: Any, url: URL, connected: bool) -> str:
        if not connected:
            return f"could not connect to {url.origin()} ({getattr(error, 'os_error', None) or type(error).__name__})"
        if isinstance(error, TimeoutError):
            return f"timed out after {self._timeout_s:g} s"
        return f"the connection dropped ({type(error).__name__}: {error})"


@lru_cache(maxsize=1)
def _ssl_context(*certificates: str | None) -> ssl.SSLContext:
    """Loading the certificates takes longer than a short run."""
    return httpx2.create_ssl_context()


def _route(address: str) -> tuple[URL, str | None]:
    # A user and a password in the address are by now in the Authorization header.
    url, proxies = URL(address, encoded=True).with_user(None), urllib.request.getproxies()
    direct = url.host in ("localhost", "127.0.0.1", "::1") or urllib.request.proxy_bypass(url.host or "")
    return url, None if direct else proxies.get(url.scheme) or proxies.get("all")
