"""The tool loop. It is the same for a live trial and a replay; a driver supplies what differs."""

import asyncio
from collections.abc import Sequence
from typing import Protocol

from evalkit.messages import Message
from evalkit.providers.codecs.base import Reply
from evalkit.providers.failures import AttemptFailed, http_failure
from evalkit.providers.response import ResponseParser
from evalkit.providers.senders import Sender
from evalkit.store.planned import PlannedTrial
from evalkit.strategies.answering import BlockReader, ReadBlock, answer_all
from evalkit.trace import Call, Json, Trial, Turn
from evalkit.transport.exchange import Exchange, Source


class GaveUp(Exception):
    """The trial ends as an `error`."""


class _HistoryRefused(Exception):
    """The host will not read back the model's own broken arguments."""


class Driver(Protocol):
    source: Source
    starts_early: bool

    async def before_send(self, exchange: Exchange) -> None:
        """Wait for this attempt's turn. Raises GaveUp."""

    async def after_failure(self, failure: AttemptFailed, attempts: int) -> None:
        """Return when the request should be sent again. Raises GaveUp."""

    def after_success(self, turn: Turn, number: int) -> None: ...

    def start_early(self, call: Call) -> None: ...

    def abandon_calls(self) -> None: ...

    async def run_calls(self, calls: Sequence[Call], start_s: float, number: int) -> None: ...


def _end_of(calls: Sequence[Call]) -> float:
    return max((call.ended_s or 0.0 for call in calls), default=0.0)


class Conversation:
    def __init__(self, planned: PlannedTrial, trial: Trial, sender: Sender, driver: Driver) -> None:
        self._planned, self._trial, self._sender, self._driver = planned, trial, sender, driver
        self._codec, self._settings = planned.model.codec, planned.model.settings
        names = [tool.name for tool in planned.case.tools]
        self._blocks = BlockReader(planned.strategy, names, strict=self._settings.strict)

    async def run(self) -> None:
        """Fill in the trial's turns and status."""
        try:
            await self._loop()
        except GaveUp as reason:
            self._trial.status, self._trial.detail = "error", str(reason)
        except _HistoryRefused as reason:
            last = self._trial.turns[-1]
            self._trial.status = last.stop = "malformed"
            last.detail = f"The host refused the history that holds its broken arguments. {reason}"
        finally:
            self._driver.abandon_calls()

    async def _loop(self) -> None:
        trial, request = self._trial, self._planned.first_request()
        sends_broken_arguments = False
        for number in range(1, self._settings.max_turns + 1):
            reply = await self._ask(request, sends_broken_arguments)
            turn = reply.turn
            trial.turns.append(turn)
            self._driver.after_success(turn, number)
            self._codec.give_missing_ids(reply, number)
            for position, block in enumerate(turn.blocks, 1):
                block.id = f"t{number}b{position}"
            blocks = [self._blocks.read(block) for block in turn.blocks]
            turn.calls = [call for block in blocks for call in block.calls]
            if turn.stop != "tool_calls":
                for call in turn.calls:
                    call.fail("cancelled", f"Cancelled, because the message was {turn.stop}.")
                trial.status = "completed" if turn.stop == "end" else turn.stop
                return
            request = self._codec.next_request(request, reply, await self._results(reply, blocks, number))
            sends_broken_arguments = reply.echoes_broken_arguments
        trial.status = "max_turns"

    async def _results(self, reply: Reply, blocks: list[ReadBlock], number: int) -> Message:
        turn = reply.turn
        message_end_s = turn.model_s or 0.0

        async def run_together(calls: Sequence[Call]) -> None:
            known = set(map(id, turn.calls))
            turn.calls += [call for call in calls if id(call) not in known]
            await self._driver.run_calls(calls, message_end_s + turn.tool_s, number)
            turn.tool_s = round(max(message_end_s, _end_of(turn.calls)) - message_end_s, 6)

        answers = await answer_all(blocks, run_together)
        order = list(range(len(blocks)))
        if self._settings.reply_order == "completion" and self._codec.id_field:
            order.sort(key=lambda position: _end_of(blocks[position].calls))
        results = (self._codec.result_for(reply, n, answers[n].value, is_error=answers[n].is_error) for n in order)
        return Message("user", tuple(results))

    async def _ask(self, request: Json, sends_broken_arguments: bool) -> Reply:
        attempts = 0
        while True:
            attempts += 1
            exchange = Exchange()
            await self._driver.before_send(exchange)
            try:
                reply = await self._attempt(request, exchange)
            except AttemptFailed as failure:
                self._driver.abandon_calls()
                if sends_broken_arguments and failure.could_be_a_parse_error:
                    raise _HistoryRefused(failure) from None
                if failure.kind not in ("malformed", "refused"):
                    self._trial.failed_attempts.append(str(failure))
                    await self._driver.after_failure(failure, attempts)
                    continue
                # It is about what the model wrote, so it is scored. Asking again would hide it.
                reply = Reply(Turn(stop=failure.kind, detail=str(failure)), [], [])
            reply.turn.model_s = exchange.elapsed_s
            return reply

    async def _attempt(self, request: Json, exchange: Exchange) -> Reply:
        parser = ResponseParser(self._codec)

        def read_at_once(chunk: bytes, at: float) -> None:
            for block in parser.feed(chunk, at):
                for call in self._blocks.read(block).calls:
                    self._driver.start_early(call)

        if self._driver.starts_early:
            exchange.on_chunk = read_at_once
        try:
            await self._sender.send(request, self._driver.source, exchange)
        except Exception as error:
            if exchange.url:
                raise
            raise AttemptFailed("access", f"the SDK could not send the request: {error}") from None
        finally:
            exchange.on_chunk = None
        if exchange.too_large:
            raise AttemptFailed("bad_request", str(exchange.failure))
        if exchange.failure:
            raise AttemptFailed("transient" if exchange.connected else "unreachable", exchange.failure)
        if not exchange.succeeded:
            raise http_failure(exchange.status, exchange.headers, exchange.body.decode(errors="replace"))
        # Let the other responses that have just arrived be timed before this one is worked on.
        await asyncio.sleep(0)
        if not self._driver.starts_early:
            for at, chunk in exchange.chunks:
                parser.feed(chunk, at)
        return parser.finish()
