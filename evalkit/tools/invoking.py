"""Runs one call of a real tool, and times it."""

import asyncio
import inspect
import json
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any

import pydantic_core

from evalkit.tools.errors import kind_of_real_failure, record_failure, timeout_text
from evalkit.tools.worker_threads import STARTED, on_a_thread
from evalkit.trial import Call

DEFAULT_TIMEOUT_S = 60.0
_POLL_S = 0.01


@dataclass(frozen=True)
class Invoker:
    """A user's function, ready to be called with a model's arguments."""

    invoke: Callable[..., Any]  # takes the arguments, and returns the output or an awaitable of it
    is_async: bool = False


@dataclass
class _Outcome:
    seconds: float
    output: Any = None
    error: BaseException | None = None


@dataclass
class Invocation:
    """One call in flight."""

    invoker: Invoker
    call: Call
    loop: Callable[[], asyncio.AbstractEventLoop]  # of the async tools
    _started: list[Future[Any]] = field(default_factory=list)
    _patience_ends: float = 0.0

    async def run(self, timeout_s: float | None = None) -> float:
        """Put the output or the error on the call. Returns the seconds that the tool took."""
        limit = timeout_s or DEFAULT_TIMEOUT_S
        STARTED.set(self._started)
        try:
            async with asyncio.timeout(limit):
                outcome = await self._outcome()
        except TimeoutError:
            self._patience_ends = time.monotonic() + limit
            self.call.fail("timed_out", timeout_text(limit))
            return limit
        if outcome.error is None:
            self.call.output = outcome.output
        else:
            record_failure(self.call, outcome.error)
            if self.call.error_kind == "failed":
                self.call.error_kind = kind_of_real_failure(outcome.error)
        return outcome.seconds

    @property
    def is_running(self) -> bool:
        return not all(future.done() for future in self._started)

    async def ends(self) -> bool:
        """Wait for a call that timed out, for as long again as its timeout."""
        while self.is_running and time.monotonic() < self._patience_ends:
            await asyncio.sleep(_POLL_S)
        return not self.is_running

    async def _outcome(self) -> _Outcome:
        if self.invoker.is_async:
            return await self._awaited(self._invoke)
        outcome = await asyncio.wrap_future(on_a_thread(self._called))
        if inspect.isawaitable(pending := outcome.output):  # a plain wrapper around an async function
            before = outcome.seconds
            outcome = await self._awaited(lambda: pending)
            outcome.seconds += before
        return outcome

    def _invoke(self) -> Any:
        return self.invoker.invoke(self.call.arguments or {})

    def _called(self) -> _Outcome:
        began = time.perf_counter()
        try:
            output = self._invoke()
            if inspect.isasyncgen(output):
                output = _collected(output)
            return _Outcome(time.perf_counter() - began, output if inspect.isawaitable(output) else _as_json(output))
        except BaseException as error:
            return _Outcome(time.perf_counter() - began, error=error)

    def _awaited(self, start: Callable[[], Awaitable[Any]]) -> Awaitable[_Outcome]:
        async def work() -> _Outcome:
            self._started.append(ended := Future[None]())
            began = time.perf_counter()
            try:
                output = await start()
                return _Outcome(time.perf_counter() - began, _as_json(output))
            except BaseException as error:
                return _Outcome(time.perf_counter() - began, error=error)
            finally:
                ended.set_result(None)

        return asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work(), self.loop()))


async def _collected(items: AsyncIterator[Any]) -> list[Any]:
    return [item async for item in items]


def _as_json(output: Any) -> Any:
    return json.loads(pydantic_core.to_json(output, fallback=str, inf_nan_mode="null", bytes_mode="base64"))
