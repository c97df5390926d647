"""Sends a rewritten request through an SDK's own HTTP client, and gives the SDK the reply that the agent is to see."""

import contextlib
import datetime
import sys
from collections.abc import AsyncIterator, Iterator
from typing import Any

from evalkit.rewriting.applying import Applied
from evalkit.rewriting.passage import MOST_SENDINGS, Passage
from evalkit.shipped.fix import Fix, log

_OF_THE_OLD_BODY = (b"content-length", b"content-encoding", b"transfer-encoding")


class _Exchange:
    """All that is the same for a blocking client and an async one. `http` is httpx or httpx2."""

    def __init__(self, http: Any, fix: Fix, applied: Applied, request: Any) -> None:
        self._http, self._items, self._request, self._applied = http, fix.items, request, applied
        self._passage, self._sendings, self._chunks = Passage(fix.applier, applied), 0, list[bytes]()

    def next_request(self) -> Any:
        request, self._sendings, self._chunks = self._request, self._sendings + 1, []
        body = self._items.written(self._passage.begin())
        return self._http.Request(
            "POST", request.url, headers=_headers(request), content=body, extensions=request.extensions
        )

    def is_rewritten(self, response: Any) -> bool:
        return bool(self._applied.reader and response.is_success)

    def feed(self, chunk: bytes) -> bytes:
        self._chunks.append(chunk)
        return self._passage.stream.feed(chunk)

    def end(self, response: Any) -> bytes | None:
        """None where the request must be sent again."""
        is_a_stream = _is_a_stream(response)
        body = b"".join(self._chunks) if is_a_stream else response.content
        with contextlib.suppress(Exception):  # the agent must get its reply, whatever this makes of it
            rest = self._passage.end(response.status_code, body, is_a_stream=is_a_stream)
            if rest is not None or self._sendings < MOST_SENDINGS:
                return rest
        log.warning("A reply could not be rewritten, and went on as it came.")
        return self._passage.stream.rest() if is_a_stream else body

    def check(self, response: Any) -> None:
        """A stream that has begun can only be broken off."""
        if not (response.is_success and _is_a_stream(response)):
            raise self._http.RemoteProtocolError(f"HTTP {response.status_code} in a stream.", request=self._request)

    def response(self, like: Any, **body: Any) -> Any:
        made = self._http.Response(
            like.status_code, headers=_headers(like), request=self._request, extensions=like.extensions, **body
        )
        made.elapsed = like.elapsed if like.is_closed else datetime.timedelta()
        return made


def _headers(message: Any) -> list[tuple[bytes, bytes]]:
    return [(name, value) for name, value in message.headers.raw if name.lower() not in _OF_THE_OLD_BODY]


def _is_a_stream(response: Any) -> bool:
    return "event-stream" in response.headers.get("content-type", "")


def through(inner: Any, fix: Fix, vendor: str) -> Any:
    """A client with the settings and the connections of `inner`, which stays as it is."""
    base = next(each for each in type(inner).__mro__ if each.__module__.partition(".")[0] in ("httpx", "httpx2"))
    http = sys.modules[base.__module__.partition(".")[0]]
    members = (_async_members if hasattr(base, "aclose") else _blocking_members)(http, inner, fix, vendor)
    outer: Any = object.__new__(type("Fixed", (base,), members | {"applies_a_fix": fix}))
    outer.__dict__ = inner.__dict__
    return outer


def _blocking_members(http: Any, inner: Any, fix: Fix, vendor: str) -> dict[str, Any]:
    class Stream(http.SyncByteStream):  # type: ignore[misc]
        def __init__(self, exchange: _Exchange, response: Any, options: Any) -> None:
            self._exchange, self._response, self._options = exchange, response, options

        def __iter__(self) -> Iterator[bytes]:
            while True:
                yield from filter(None, map(self._exchange.feed, self._response.iter_bytes()))
                if (rest := self._exchange.end(self._response)) is not None:
                    yield rest
                    return
                self._response = inner.send(self._exchange.next_request(), stream=True, **self._options)
                self._exchange.check(self._response)

        def close(self) -> None:
            self._response.close()

    def send(_: Any, request: Any, *, stream: bool = False, **options: Any) -> Any:
        if not (applied := fix.applied_to(vendor, request)):
            return inner.send(request, stream=stream, **options)
        exchange = _Exchange(http, fix, applied, request)
        while exchange.is_rewritten(response := inner.send(exchange.next_request(), stream=True, **options)):
            if _is_a_stream(response):
                response = exchange.response(response, stream=Stream(exchange, response, options))
                break
            with contextlib.closing(response):
                response.read()
            if (body := exchange.end(response)) is not None:
                return exchange.response(response, content=body)
        if not stream:
            with contextlib.closing(response):
                response.read()
        return response

    return {"send": send, "close": lambda _: inner.close()}


def _async_members(http: Any, inner: Any, fix: Fix, vendor: str) -> dict[str, Any]:
    class Stream(http.AsyncByteStream):  # type: ignore[misc]
        def __init__(self, exchange: _Exchange, response: Any, options: Any) -> None:
            self._exchange, self._response, self._options = exchange, response, options

        async def __aiter__(self) -> AsyncIterator[bytes]:
            while True:
                async for chunk in self._response.aiter_bytes():
                    if passed := self._exchange.feed(chunk):
                        yield passed
                if (rest := self._exchange.end(self._response)) is not None:
                    yield rest
                    return
                self._response = await inner.send(self._exchange.next_request(), stream=True, **self._options)
                self._exchange.check(self._response)

        async def aclose(self) -> None:
            await self._response.aclose()

    async def send(_: Any, request: Any, *, stream: bool = False, **options: Any) -> Any:
        if not (applied := fix.applied_to(vendor, request)):
            return await inner.send(request, stream=stream, **options)
        exchange = _Exchange(http, fix, applied, request)
        while exchange.is_rewritten(response := await inner.send(exchange.next_request(), stream=True, **options)):
            if _is_a_stream(response):
                response = exchange.response(response, stream=Stream(exchange, response, options))
                break
            async with contextlib.aclosing(response):
                await response.aread()
            if (body := exchange.end(response)) is not None:
                return exchange.response(response, content=body)
        if not stream:
            async with contextlib.aclosing(response):
                await response.aread()
        return response

    return {"send": send, "aclose": lambda _: inner.aclose()}
