"""The two ways to drive a conversation: against an endpoint with real tools, or from a cassette."""

import asyncio
import random
from collections.abc import Callable, Sequence

from evalkit.agents.health import FirstRequests, Health
from evalkit.agents.pacing import Lane
from evalkit.agents.tool_loop import GaveUp
from evalkit.providers.failures import AttemptFailed
from evalkit.providers.models import Model
from evalkit.providers.prices import Pricer, pricer_for, set_costs
from evalkit.store.recordings import CALL_OUTCOME
from evalkit.tools.executor import Executor
from evalkit.trace import Call, Json, Turn
from evalkit.transport.cassette import Cassette, Playback
from evalkit.transport.exchange import Exchange, Source

_FIRST_BACKOFF_S = 0.5
_LONGEST_BACKOFF_S = 30.0
_LONGEST_SERVER_DELAY_S = 300.0


class LiveDriver:
    def __init__(
        self,
        source: Source,
        executor: Executor,
        lane: Lane,
        health: Health,
        first_requests: FirstRequests,
        pricer: Pricer | None,
        *,
        case_id: str,
        max_retries: int,
        starts_early: bool,
    ) -> None:
        self.source, self.starts_early = source, starts_early
        self.exchanges: list[Exchange] = []
        self._executor, self._lane, self._health = executor, lane, health
        self._pricer, self._max_retries = pricer, max_retries
        self._first_requests, self._case_id = first_requests, case_id
        self._ticket: asyncio.Event | None = None

    async def before_send(self, exchange: Exchange) -> None:
        if reason := await self._first_requests.reason_to_stop():
            raise GaveUp(reason)
        if not self._health.stopped_by:
            await self._lane.wait_to_send()
        if self._health.stopped_by:
            raise GaveUp(self._health.stopped_by)
        self._ticket = self._first_requests.sending()
        self.exchanges.append(exchange)

    def _request_returned(self) -> None:
        if self._ticket:
            self._first_requests.returned(self._ticket)

    async def after_failure(self, failure: AttemptFailed, attempts: int) -> None:
        health = self._health
        too_long = (failure.delay or 0) > _LONGEST_SERVER_DELAY_S
        if failure.kind == "rate_limit" and not too_long:
            self._lane.slow_down(failure.delay)
        if failure.retryable and attempts <= self._max_retries and not too_long:
            ceiling = min(_LONGEST_BACKOFF_S, _FIRST_BACKOFF_S * 2 ** min(attempts - 1, 10))
            told = failure.delay
            await asyncio.sleep(random.uniform(ceiling / 2, ceiling) if told is None else told * random.uniform(1, 1.2))
            return
        reason = f"{failure}{f' (after {attempts} attempts)' if attempts > 1 else ''}"
        if too_long and failure.retryable:
            reason += (
                f" (it asks for a wait of {failure.delay:,.0f} s, and the most is {_LONGEST_SERVER_DELAY_S:.0f} s)"
            )
        if failure.kind == "bad_request":
            self._first_requests.refused(self._case_id, str(failure))
        never_worked = failure.kind in ("access", "unreachable") and not health.has_answered
        if never_worked or failure.kind == "quota" or failure.status == 401:
            health.stopped_by = health.stopped_by or reason
        raise GaveUp(reason)

    def after_success(self, turn: Turn, number: int) -> None:
        self._health.has_answered = True
        self._first_requests.answered()
        self._request_returned()
        self._lane.speed_up()
        set_costs(turn, self._pricer)

    def start_early(self, call: Call) -> None:
        self._executor.start_early(call)

    def abandon_calls(self) -> None:
        self._request_returned()
        self._executor.abandon()

    async def run_calls(self, calls: Sequence[Call], start_s: float, number: int) -> None:
        await self._executor.run(calls, start_s)


class ReplayDriver:
    """Runs no tool and sleeps for nothing."""

    starts_early = False

    def __init__(self, cassette: Cassette, model: Model, advice: Callable[[], str]) -> None:
        self.playback = Playback(cassette)
        self.source: Source = self.playback
        self._recorded, self._model, self._advice = cassette.metadata, model, advice

    def _diverged(self) -> GaveUp:
        return GaveUp(f"Cassette miss: the conversation no longer follows the recording.\n{self._advice()}")

    async def before_send(self, exchange: Exchange) -> None:
        if self.playback.exhausted:
            raise GaveUp(self._recorded["detail"]) if self._recorded["status"] == "error" else self._diverged()

    async def after_failure(self, failure: AttemptFailed, attempts: int) -> None:
        if not self.playback.retries_next:
            was_the_end = self.playback.exhausted and self._recorded["status"] == "error"
            raise GaveUp(self._recorded["detail"] if was_the_end else str(failure))

    def after_success(self, turn: Turn, number: int) -> None:
        if number <= len(recorded := self._recorded["turns"]):
            self._set_costs(turn, recorded[number - 1])
        elif turn.stop == "tool_calls":  # an ending may be one that an earlier release took for a failed attempt
            raise self._diverged()

    def _set_costs(self, turn: Turn, recorded: Json) -> None:
        """The recorded ones, unless the user gives a price."""
        if self._model.price:
            set_costs(turn, pricer_for(self._model))
            return
        billed, uncached = recorded["cost_usd"], recorded.get("uncached_cost_usd")
        if billed and uncached is None and turn.used_a_cache:  # the first cassettes hold only what was billed
            set_costs(turn, pricer_for(self._model))
            uncached = (
                turn.uncached_cost_usd * billed / turn.cost_usd if turn.uncached_cost_usd and turn.cost_usd else None
            )
        turn.cost_usd, turn.uncached_cost_usd = billed, uncached if turn.used_a_cache else billed

    def start_early(self, call: Call) -> None:
        """Early starts are in the recorded times."""

    def abandon_calls(self) -> None:
        """Nothing runs."""

    async def run_calls(self, calls: Sequence[Call], start_s: float, number: int) -> None:
        outcomes = self._recorded["turns"][number - 1]["calls"]
        if not outcomes.keys() >= {call.id for call in calls}:
            raise self._diverged()
        for call in calls:
            for name in CALL_OUTCOME:
                setattr(call, name, outcomes[call.id][name])
