"""One HTTP attempt, and the one transport that every SDK sends through.

The transport reads a response to its end and notes when each chunk came. Codecs parse those bytes, so no SDK
spends time on them or hides what arrived.
"""

from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Protocol

import httpx2


@dataclass
class Exchange:
    """Times are seconds from the moment that the request was sent."""

    url: str = ""
    request_headers: dict[str, str] = field(default_factory=dict)
    request_body: bytes = b""
    status: int = 0
    headers: dict[str, str] = field(default_factory=dict)
    chunks: list[tuple[float, bytes]] = field(default_factory=list)
    elapsed_s: float = 0.0
    failure: str | None = None  # why the response did not arrive whole
    connected: bool = True
    too_large: bool = False
    on_chunk: Callable[[bytes, float], None] | None = None
    method: str = "POST"
    start: float | None = None  # through the proxy: when it came from the agent, in seconds since 1970
    end: float | None = None

    def receive(self, chunk: bytes, at: float) -> None:
        self.elapsed_s = round(at, 6)
        self.chunks.append((self.elapsed_s, chunk))
        if self.on_chunk and self.succeeded:
            self.on_chunk(chunk, self.elapsed_s)

    @property
    def succeeded(self) -> bool:
        return 200 <= self.status < 300

    @property
    def body(self) -> bytes:
        return b"".join(chunk for _, chunk in self.chunks)


class Source(Protocol):
    """Where responses come from: the network, a cassette or the simulator."""

    async def respond(self, exchange: Exchange) -> None:
        """Fill in the response, or the failure."""


CURRENT: ContextVar[tuple[Source, Exchange]] = ContextVar("evalkit_exchange")


class Transport(httpx2.AsyncBaseTransport):
    """Has no connection of its own, so a request can only go to the source that its trial chose."""

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        source, exchange = CURRENT.get()
        exchange.url = str(request.url)
        exchange.request_headers = dict(request.headers.items())
        exchange.request_body = await request.aread()
        await source.respond(exchange)
        if exchange.failure:
            raise httpx2.TransportError(exchange.failure)
        return httpx2.Response(exchange.status, stream=httpx2.ByteStream(b"" if exchange.succeeded else exchange.body))


def http_client() -> httpx2.AsyncClient:
    # With trust_env, a proxy variable would mount a second transport that goes around this one.
    return httpx2.AsyncClient(transport=Transport(), trust_env=False, timeout=None)
