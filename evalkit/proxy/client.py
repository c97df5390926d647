"""The agent's side of one request."""

import json

from aiohttp import web

from evalkit.protocols.protocol import protocols
from evalkit.transport.exchange import Exchange

_OF_ONE_HOP = frozenset(
    "connection keep-alive transfer-encoding content-length content-encoding accept-encoding host te trailer upgrade "
    "expect proxy-authorization proxy-connection".split()
)


def is_a_stream(exchange: Exchange) -> bool:
    starts_as_one = bool(exchange.chunks) and exchange.chunks[0][1].startswith((b"data:", b"event:"))
    return exchange.succeeded and (starts_as_one or "event-stream" in exchange.headers.get("content-type", ""))


def error_response(vendor: str, status: int, message: str) -> web.Response:
    """In the vendor's form, so that its SDK shows the message."""
    rewriter = next(each.rewriter for each in protocols().values() if each.rewriter and each.vendor == vendor)
    body = rewriter.error(status, f"evalkit's proxy: {message}")
    return web.Response(status=status, text=json.dumps(body), content_type="application/json")


class Client:
    """Sends the agent its reply, whole or as a stream."""

    def __init__(self, request: web.BaseRequest) -> None:
        self._request, self._stream = request, web.StreamResponse()
        self.headers = {
            name.lower(): value for name, value in request.headers.items() if name.lower() not in _OF_ONE_HOP
        }
        self.method = request.method

    @property
    def has_begun(self) -> bool:
        return self._stream.prepared

    async def stream(self, exchange: Exchange, data: bytes) -> None:
        if not self.has_begun:
            self._stream.set_status(exchange.status)
            self._stream.headers.update(_passed_on(exchange))
            await self._stream.prepare(self._request)
        if data:
            await self._stream.write(data)

    async def end(self, exchange: Exchange, data: bytes) -> web.StreamResponse:
        """With the rest of a stream, or a whole body."""
        if not (self.has_begun or is_a_stream(exchange)):
            return web.Response(status=exchange.status, headers=_passed_on(exchange), body=data)
        await self.stream(exchange, data)
        await self._stream.write_eof()
        return self._stream

    def fail(self, vendor: str, status: int, message: str) -> web.StreamResponse:
        """A stream that has begun can only be broken off."""
        if self.has_begun and self._request.transport:
            self._request.transport.close()
        return self._stream if self.has_begun else error_response(vendor, status, message)


def _passed_on(exchange: Exchange) -> dict[str, str]:
    return {name: value for name, value in exchange.headers.items() if name not in _OF_ONE_HOP}
