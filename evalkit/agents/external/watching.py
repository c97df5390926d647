"""Watches one trial's requests as they pass, and says when its agent must be stopped."""

import asyncio
import time
from collections.abc import Awaitable, Callable

from evalkit.json_values import Json
from evalkit.messages import ToolResult
from evalkit.planning.planned import PlannedTrial
from evalkit.protocols.protocol import WireProtocol
from evalkit.proxy.routes import Route
from evalkit.proxy.upstreams import Refusal
from evalkit.rewriting.adjusting import NotApplicable
from evalkit.transport.exchange import Exchange, Source
from evalkit.trial import Status

_REQUESTS_FOR_EACH_TURN = 3  # with its retries and side requests
_MOST_OTHER_REQUESTS = 1000


class TrialWatcher:
    """Keeps a trial's exchanges, and holds it to its limits."""

    def __init__(self, planned: PlannedTrial, source: Source, pace: Callable[[], Awaitable[None]]) -> None:
        self.source, self._pace = source, pace
        self.exchanges: list[Exchange] = []
        self.ending: tuple[Status, str] | None = None
        self.refusals: list[str] = []
        self.on_request: Callable[[], None] = lambda: None
        self._turn_limit = planned.case.turn_limit(planned.model.settings.max_turns)
        self._turns_left = _REQUESTS_FOR_EACH_TURN * self._turn_limit * len(planned.case.parts)
        self._others_left = _MOST_OTHER_REQUESTS
        self._in_flight, self._last_heard = 0, time.monotonic()

    @property
    def idle_s(self) -> float:
        return 0.0 if self._in_flight else time.monotonic() - self._last_heard

    def stop(self, status: Status, reason: str) -> None:
        self.ending = self.ending or (status, reason)

    async def before_send(self, route: Route, request: Json, exchange: Exchange) -> None:
        if route.protocol:
            self._turns_left -= 1
            if self._turns_left < 0 or _turns_since_the_user_spoke(route.protocol, request) >= self._turn_limit:
                self.stop("max_turns", "")
        else:
            self._others_left -= 1
            if self._others_left < 0:
                self.stop("crashed", f"It was stopped after {_MOST_OTHER_REQUESTS:,} requests that were not turns.")
        if self.ending:
            raise Refusal("This trial has ended.")
        self._in_flight += 1
        try:
            await self._pace()
        except asyncio.CancelledError:
            self._in_flight -= 1
            raise
        self.exchanges.append(exchange)
        self.on_request()

    def after_send(self, route: Route, exchange: Exchange) -> None:
        self._in_flight, self._last_heard = self._in_flight - 1, time.monotonic()

    def refused(self, route: Route, reason: Exception) -> None:
        if isinstance(reason, NotApplicable):
            self.stop("skipped", str(reason))
        elif not self.ending:
            self.refusals.append(str(reason))
            self._others_left -= 1
            if self._others_left < 0:
                self.stop("error", str(reason))


def _turns_since_the_user_spoke(protocol: WireProtocol, request: Json) -> int:
    try:
        messages = protocol.codec.read_request(request).messages
    except (LookupError, TypeError, AttributeError):
        return 0
    if "container" in request or {"type": "programmatic_tool_calling"} in (request.get("tools") or ()):
        return 0  # a program's waits look like turns here, so only the finished trial can count them
    turns, was_the_models = 0, False
    for message in reversed(messages):
        if message.role == "user" and not message.of(ToolResult):
            break
        turns += message.role == "assistant" and not was_the_models
        was_the_models = message.role == "assistant"
    return turns
