"""The two ways to a model: its endpoint, with pacing and retries, or a cassette."""

import asyncio
import json
import random
from collections.abc import Callable

from evalkit.json_values import Json
from evalkit.models.model import Model
from evalkit.models.prices import pricer_for, set_costs
from evalkit.protocols.failures import AttemptFailed
from evalkit.requesting.circuit_breaker import CircuitBreaker
from evalkit.requesting.connections import Connection
from evalkit.requesting.model_client import GaveUp
from evalkit.store.cassette import Cassette, RecordedTurn
from evalkit.transport.exchange import Exchange, Source
from evalkit.transport.vcr_file import Playback
from evalkit.trial import Turn

_FIRST_BACKOFF_S = 0.5
_LONGEST_BACKOFF_S = 30.0
_LONGEST_SERVER_DELAY_S = 300.0


class LiveLine:
    """Sends to an endpoint, and decides when to wait, retry or give up."""

    def __init__(self, connection: Connection, source: Source, first_requests: CircuitBreaker, case_id: str) -> None:
        self.source = source
        self._exchanges: list[Exchange] = []
        self._connection, self._breakers, self._case_id = connection, first_requests, case_id
        self._ticket, self._size = asyncio.Event(), 1

    @property
    def sent(self) -> list[Exchange]:
        return [exchange for exchange in self._exchanges if exchange.url]

    async def before_send(self, exchange: Exchange, request: Json) -> None:
        connection = self._connection
        if reason := await self._breakers.reason_to_stop():
            raise GaveUp(reason)
        if not connection.stopped_by:
            await connection.limiter.wait_to_send()
        if connection.stopped_by:
            raise GaveUp(connection.stopped_by)
        await self._wait_for_the_budget(request)
        self._ticket = self._breakers.sending()
        self._exchanges.append(exchange)

    async def _wait_for_the_budget(self, request: Json) -> None:
        budget, pricer = self._connection.budget, self._connection.pricer
        if budget and pricer:
            self._size = len(json.dumps(request))
            if not await budget.hold(self, self._size, pricer, self._connection.model.settings.max_output_tokens):
                raise GaveUp(budget.stopped_by)

    def returned(self) -> None:
        self._breakers.returned(self._ticket)
        if self._connection.budget:
            self._connection.budget.release(self)

    async def after_failure(self, failure: AttemptFailed, attempts: int) -> None:
        connection, told = self._connection, failure.delay
        too_long = (told or 0) > _LONGEST_SERVER_DELAY_S
        if failure.kind == "rate_limit" and not too_long:
            connection.limiter.slow_down(told)
        if failure.retryable and attempts <= connection.max_retries and not too_long:
            ceiling = min(_LONGEST_BACKOFF_S, _FIRST_BACKOFF_S * 2 ** min(attempts - 1, 10))
            await asyncio.sleep(random.uniform(ceiling / 2, ceiling) if told is None else told * random.uniform(1, 1.2))
            return
        reason = f"{failure}{f' (after {attempts} attempts)' if attempts > 1 else ''}"
        if too_long and failure.retryable:
            reason += f" (it asks for a wait of {told:,.0f} s, and the most is {_LONGEST_SERVER_DELAY_S:.0f} s)"
        if failure.kind == "bad_request" or failure.status == 500:  # llama.cpp refuses with a 500
            self._breakers.refused(self._case_id, str(failure))
        never_worked = failure.kind in ("access", "unreachable") and not connection.has_answered
        if never_worked or failure.kind == "quota" or failure.status == 401:
            connection.stopped_by = connection.stopped_by or reason
        raise GaveUp(reason)

    def after_success(self, turn: Turn) -> None:
        self._connection.has_answered = True
        self._breakers.answered()
        self._connection.limiter.speed_up()
        set_costs(turn, self._connection.pricer)
        if self._connection.budget:
            self._connection.budget.pay_for(turn, self._size)


class ReplayLine:
    """Sleeps for nothing."""

    def __init__(self, cassette: Cassette, model: Model, advice: Callable[[], str]) -> None:
        self.playback = Playback(cassette.exchanges)
        self.source: Source = self.playback
        self._notes, self._model, self._advice = cassette.notes, model, advice
        self._turns = 0

    def diverged(self) -> GaveUp:
        return GaveUp(f"Cassette miss: the conversation no longer follows the recording.\n{self._advice()}")

    @property
    def _has_reached_its_error(self) -> bool:
        return self.playback.exhausted and self._notes.status == "error"

    def ended(self) -> GaveUp:
        """For a trial that wants more than the recording has."""
        return GaveUp(self._notes.detail) if self._has_reached_its_error else self.diverged()

    async def before_send(self, exchange: Exchange, request: Json) -> None:
        if self.playback.exhausted:
            raise self.ended()

    def returned(self) -> None:
        """Nothing waits for it."""

    async def after_failure(self, failure: AttemptFailed, attempts: int) -> None:
        if not self.playback.retries_next:
            raise GaveUp(self._notes.detail if self._has_reached_its_error else str(failure))

    def after_success(self, turn: Turn) -> None:
        if self._turns and turn.only_resumes:  # whose cost is in that of the turn that it joins
            set_costs(turn, pricer_for(self._model) if self._model.price else None)
            return
        self._turns += 1
        if self._turns <= len(self._notes.turns):
            self._set_costs(turn, self._notes.turns[self._turns - 1])
        elif turn.stop == "tool_calls":  # an ending may be one that an earlier release took for a failed attempt
            raise self.diverged()

    def _set_costs(self, turn: Turn, recorded: RecordedTurn) -> None:
        """The recorded ones, unless the user gives a price."""
        billed, uncached = recorded.cost_usd, recorded.uncached_cost_usd if turn.used_a_cache else recorded.cost_usd
        if self._model.price or (billed and uncached is None):
            set_costs(turn, pricer_for(self._model))
        if not self._model.price:
            if billed and turn.cost_usd and turn.uncached_cost_usd:  # format 1 holds only what was billed
                uncached = billed * turn.uncached_cost_usd / turn.cost_usd
            turn.cost_usd, turn.uncached_cost_usd = billed, uncached
