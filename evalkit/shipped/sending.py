"""A fix that adds tools: the model's calls through them reach the agent as ordinary calls."""

import contextlib
import datetime
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from typing import Any

from evalkit.json_values import Json
from evalkit.rewriting.applying import Applied, Applier
from evalkit.rewriting.passage import MOST_SENDINGS, Passage
from evalkit.rewriting.technique import Technique
from evalkit.shipped.fix import Fix, headers_of, log
from evalkit.shipped.recall import Recall


class FixWithTools(Fix):
    """`settings` also have each technique's wording, and `side_effects` by tool."""

    def __init__(self, settings: Json, kinds: Sequence[type[Technique]]) -> None:
        super().__init__(settings)
        techniques, declared = [kind(settings[kind.key]) for kind in kinds], settings.get("side_effects", {})
        self.applier = Applier(
            Recall(self.items.once), self.adjuster, techniques, declared, settings.get("strict", False)
        )

    def sender(self, http: Any, inner: Any, vendor: str) -> Callable[..., Any]:
        return (_async_sender if hasattr(inner, "aclose") else _blocking_sender)(http, inner, self, vendor)


class _Exchange:
    """All that is the same for a blocking client and an async one."""

    def __init__(self, http: Any, fix: FixWithTools, applied: Applied, request: Any) -> None:
        self._http, self._fix, self._request, self._applied = http, fix, request, applied
        self._passage, self._sendings, self._chunks = Passage(fix.applier, applied), 0, list[bytes]()

    def next_request(self) -> Any:
        self._sendings, self._chunks = self._sendings + 1, []
        return self._fix.request_with(self._passage.begin(), self._http, self._request)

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
            like.status_code, headers=headers_of(like), request=self._request, extensions=like.extensions, **body
        )
        made.elapsed = like.elapsed if like.is_closed else datetime.timedelta()
        return made


def _is_a_stream(response: Any) -> bool:
    return "event-stream" in response.headers.get("content-type", "")


def _blocking_sender(http: Any, inner: Any, fix: FixWithTools, vendor: str) -> Callable[..., Any]:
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

    def send(request: Any, *, stream: bool = False, **options: Any) -> Any:
        if not (applied := fix.rewritten(vendor, request, fix.applier.apply)):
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

    return send


def _async_sender(http: Any, inner: Any, fix: FixWithTools, vendor: str) -> Callable[..., Any]:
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

    async def send(request: Any, *, stream: bool = False, **options: Any) -> Any:
        if not (applied := fix.rewritten(vendor, request, fix.applier.apply)):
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

    return send
