"""One request to a model, through as many attempts as its endpoint or cassette allows."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from evalkit.json_values import Json
from evalkit.models.senders import Sender
from evalkit.protocols.codec import Codec, Reply
from evalkit.protocols.failures import AttemptFailed, http_failure
from evalkit.protocols.response import ResponseParser
from evalkit.transport.exchange import Exchange, Source
from evalkit.trial import Block, Turn


class GaveUp(Exception):
    """The trial ends as an `error`."""

    failure: AttemptFailed | None = None  # of the last attempt


class HistoryRefused(Exception):
    """The host will not read back the model's own broken arguments."""


class Line(Protocol):
    """One trial's way to its model: an endpoint, or a cassette."""

    source: Source

    async def before_send(self, exchange: Exchange, request: Json) -> None:
        """Wait for this attempt's turn. Raises GaveUp."""

    def returned(self) -> None: ...

    async def after_failure(self, failure: AttemptFailed, attempts: int) -> None:
        """Return when the request should be sent again. Raises GaveUp."""

    def after_success(self, turn: Turn) -> None:
        """Price the turn."""


@dataclass
class ModelClient:
    """Sends a request down a line, and parses the reply."""

    sender: Sender
    codec: Codec
    line: Line
    on_failure: Callable[[AttemptFailed], None] = lambda failure: None
    on_block: Callable[[Block], None] | None = None  # as soon as one has streamed in whole

    async def ask(self, request: Json, *, sends_broken_arguments: bool = False) -> Reply:
        attempts = 0
        while True:
            attempts += 1
            exchange = Exchange()
            await self.line.before_send(exchange, request)
            try:
                reply = await self._attempt(request, exchange)
            except AttemptFailed as failure:
                if sends_broken_arguments and failure.could_be_a_parse_error:
                    raise HistoryRefused(failure) from None
                if failure.kind not in ("malformed", "refused"):
                    self.on_failure(failure)
                    try:
                        await self.line.after_failure(failure, attempts)
                    except GaveUp as gave_up:
                        gave_up.failure = failure
                        raise
                    continue
                # It is about what the model wrote, so it is scored. Asking again would hide it.
                reply = Reply(Turn(stop=failure.kind, detail=str(failure)), [], [])
            reply.turn.model_s = exchange.elapsed_s
            self.line.after_success(reply.turn)
            return reply

    async def _attempt(self, request: Json, exchange: Exchange) -> Reply:
        parser = ResponseParser(self.codec)
        if on_block := self.on_block:

            def read_at_once(chunk: bytes, at: float) -> None:
                for block in parser.feed(chunk, at):
                    on_block(block)

            exchange.on_chunk = read_at_once
        try:
            await self._send(request, exchange)
            # Let the other responses that have just arrived be timed before this one is worked on.
            await asyncio.sleep(0)
        finally:
            exchange.on_chunk = None
            self.line.returned()
        if not on_block:
            for at, chunk in exchange.chunks:
                parser.feed(chunk, at)
        return parser.finish()

    async def _send(self, request: Json, exchange: Exchange) -> None:
        try:
            await self.sender.send(request, self.line.source, exchange)
        except Exception as error:
            if exchange.url:
                raise
            raise AttemptFailed("access", f"the SDK could not send the request: {error}") from None
        if exchange.too_large:
            raise AttemptFailed("bad_request", str(exchange.failure))
        if exchange.failure:
            raise AttemptFailed("transient" if exchange.connected else "unreachable", exchange.failure)
        if not exchange.succeeded:
            raise http_failure(exchange.status, exchange.headers, exchange.body.decode(errors="replace"))
