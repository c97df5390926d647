"""Carries one address's requests to their model and back, with a strategy applied on the way."""

import asyncio
import contextlib
import json
import re
import time
from typing import Protocol

from aiohttp import web

from evalkit.json_values import Json
from evalkit.proxy.client import Client, is_a_stream
from evalkit.proxy.routes import Route
from evalkit.proxy.upstreams import Refusal, Upstreams
from evalkit.rewriting.adjusting import NotApplicable
from evalkit.rewriting.applying import Applied, Applier
from evalkit.rewriting.passage import MOST_SENDINGS, Passage
from evalkit.rewriting.streams import HeldStream
from evalkit.transport.exchange import Exchange, Source

_WRONG_SHAPE = (LookupError, TypeError, AttributeError, ValueError)


class Watcher(Protocol):
    """Is told of each request that passes, and may refuse it."""

    source: Source

    async def before_send(self, route: Route, request: Json, exchange: Exchange) -> None:
        """Raises Refusal."""

    def after_send(self, route: Route, exchange: Exchange) -> None: ...

    def refused(self, route: Route, reason: Exception) -> None: ...


class Relay:
    """Answers the requests of one trial, or of one application."""

    def __init__(self, upstreams: Upstreams, applier: Applier, watcher: Watcher) -> None:
        self._upstreams, self._applier, self._watcher = upstreams, applier, watcher

    async def answer(self, route: Route, raw: bytes, client: Client) -> web.StreamResponse:
        try:
            return await self._answer(route, raw, client)
        except (Refusal, NotApplicable) as reason:
            return self.refuse(route, reason, client)

    def refuse(self, route: Route, reason: Exception, client: Client) -> web.StreamResponse:
        self._watcher.refused(route, reason)
        return client.fail(route.vendor, getattr(reason, "status", 400), str(reason))

    async def _answer(self, route: Route, raw: bytes, client: Client) -> web.StreamResponse:
        self._upstreams.of(route)
        body = _parsed(raw)
        request = self._upstreams.for_the_model(route, body)
        try:
            applied = self._applier.apply(route.protocol, request) if route.protocol and body else None
        except _WRONG_SHAPE as error:  # sent as it is, it would count as a trial of the strategy
            raise Refusal(
                f"The request is not in the form of {route.protocol and route.protocol.name} ({error!r})."
            ) from None
        if applied and applied.reader:
            return await self._rewrite(route, applied, client)
        request = applied.request if applied else request
        exchange = await self._send(route, request, _encoded(request, body, raw), client, None)
        return await _passed_on(route, exchange, b"" if is_a_stream(exchange) else exchange.body, client)

    async def _rewrite(self, route: Route, applied: Applied, client: Client) -> web.StreamResponse:
        passage = Passage(self._applier, applied)
        for _ in range(MOST_SENDINGS):
            request = passage.begin()
            exchange = await self._send(route, request, json.dumps(request).encode(), client, passage.stream)
            rest = (
                b""
                if exchange.failure
                else passage.end(exchange.status, exchange.body, is_a_stream=is_a_stream(exchange))
            )
            if rest is not None:
                return await _passed_on(route, exchange, rest, client)
        raise Refusal(f"The model sent {MOST_SENDINGS} messages in a row with no call that could be read.")

    async def _send(
        self, route: Route, request: Json, body: bytes, client: Client, held: HeldStream | None
    ) -> Exchange:
        """A stream goes on to the client as it arrives."""
        chunks: asyncio.Queue[bytes | None] = asyncio.Queue()
        exchange = Exchange(method=client.method, request_headers=client.headers, request_body=body, start=time.time())

        def on_chunk(chunk: bytes, at: float) -> None:
            exchange.end = time.time()
            if is_a_stream(exchange):
                chunks.put_nowait(chunk)

        exchange.on_chunk = on_chunk
        await self._watcher.before_send(route, request, exchange)
        sending = asyncio.create_task(self._upstreams.of(route).send(route, exchange, self._watcher.source))
        sending.add_done_callback(lambda _: chunks.put_nowait(None))
        try:
            while (chunk := await chunks.get()) is not None:
                await client.stream(exchange, held.feed(chunk) if held else chunk)
            await sending
        finally:
            if not sending.done() and not exchange.chunks:
                exchange.failure = "the agent hung up before the reply came"
            sending.cancel()
            exchange.on_chunk, exchange.end = None, exchange.end or time.time()
            self._watcher.after_send(route, exchange)
        return exchange


def _parsed(raw: bytes) -> Json:
    with contextlib.suppress(ValueError, RecursionError):
        return body if raw.lstrip().startswith(b"{") and (body := json.loads(raw)) else {}
    return {}


def _encoded(request: Json, body: Json, raw: bytes) -> bytes:
    """The bytes that came, if no more than the model's name has changed."""
    if request is body:
        return raw
    if "model" in body and request == body | {"model": request["model"]}:
        old, new = (json.dumps(each["model"]).encode() for each in (body, request))
        renamed, times = re.subn(rb'("model"\s*:\s*)' + re.escape(old), lambda found: found[1] + new, raw)
        if times == 1:
            return renamed
    return json.dumps(request).encode()


async def _passed_on(route: Route, exchange: Exchange, rest: bytes, client: Client) -> web.StreamResponse:
    if exchange.failure or (client.has_begun and not is_a_stream(exchange)):
        return client.fail(route.vendor, 502, exchange.failure or "")
    return await client.end(exchange, rest)
