"""Runs a model's Python in pydantic-monty, an interpreter in its own process that reaches only what it is given."""

import asyncio
import json
from collections.abc import Awaitable, Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any

import pydantic_core
import pydantic_monty as monty

from evalkit.errors import suggest
from evalkit.json_values import MAX_NESTING, Json
from evalkit.text import as_text, shorten

_LARGEST_VALUE = 1_000_000  # characters or items, of one call's arguments, of the result, and of what is printed
_STEPS_FOR_EACH_CALL = 10  # its name is looked up, it is made, and it is waited for
# An import that models take for granted, and a `next` that takes a generator expression, which is a list there.
_PRELUDE = "import asyncio\n_next = next\ndef next(items, *default): return _next(iter(items), *default)"


@dataclass(frozen=True)
class Limits:
    """Of one run of code."""

    seconds: float  # of its own running, without the waits for tools
    megabytes: int
    calls: int
    sleep_s: float


@dataclass
class Wanted:
    """A call that the code has made. Whoever runs it puts the outcome here."""

    function: str
    arguments: Json
    problem: str | None = None  # why it cannot be made
    output: Any = None
    error: str | None = None


@dataclass
class Outcome:
    """What a run of code printed, gave or raised."""

    printed: str = ""
    value: Any = None
    error: str | None = None
    never_awaited: Sequence[str] = ()
    seconds: float = 0.0


class _Stopped(Exception):
    """At a limit that the code must not be able to catch."""


RunTogether = Callable[[list[Wanted]], Awaitable[None]]


async def run_code(code: str, functions: Collection[str], limits: Limits, run_together: RunTogether) -> Outcome:
    """Whenever the code can go no further, the calls that it has made run together."""
    outcome, printed = Outcome(), monty.CollectString(_LARGEST_VALUE)
    allowed: monty.ResourceLimits = {
        "max_feed_duration_secs": limits.seconds,
        "max_memory": limits.megabytes * 2**20,
        "max_suspensions": limits.calls * _STEPS_FOR_EACH_CALL,
    }
    # Nobody answers for the host's clock, so there is none: a case has its own.
    policy: monty.OSPolicy = {
        "datetime": "call_host",
        "sleep": "call_host",
        "process_time": "elapsed",
        "random_start": {"seed": 0},
    }
    async with monty.AsyncMonty(min_processes=0) as pool, pool.checkout(limits=allowed, os_policy=policy) as session:
        driver = _Driver(functions, limits, run_together)
        is_late = False
        await session.feed_run(_PRELUDE)
        try:
            source = code.encode(errors="replace").decode()
            outcome.value = _as_json(await driver.to_the_end(await session.feed_start(source, print_callback=printed)))
            outcome.never_awaited = [each.function for each in driver.waiting.values()]
        except (monty.MontyRuntimeError, monty.MontySyntaxError) as error:
            outcome.error = error.display()
            is_late = isinstance(error.exception(), TimeoutError) and "feed time limit" in str(error)
        except (monty.MontyCrashedError, monty.MontyConversionError, _Stopped) as error:
            outcome.error, is_late = str(error), isinstance(error, monty.MontyCrashedError) and error.timed_out
        outcome.printed = printed.output
        outcome.seconds = driver.slept_s + (limits.seconds if is_late else await _seconds_of(session))
    return outcome


async def _seconds_of(session: monty.AsyncMontySession) -> float:
    """By the sandbox's own clock, which other trials' work on our event loop does not move."""
    try:
        return round(float(await session.feed_run("import time\ntime.process_time()")), 3)
    except (monty.MontyError, RuntimeError):  # it was stopped in the middle
        return 0.0


class _Driver:
    def __init__(self, functions: Collection[str], limits: Limits, run_together: RunTogether) -> None:
        self._functions, self._limits, self._run_together = functions, limits, run_together
        self._calls, self.slept_s = 0, 0.0
        self.waiting: dict[int, Wanted] = {}
        self._sleepers: dict[int, float] = {}  # the seconds that each has left

    async def to_the_end(self, paused: monty.AsyncSnapshot) -> Any:
        while not isinstance(paused, monty.MontyComplete):
            if isinstance(paused, monty.AsyncFutureSnapshot):
                paused = await paused.resume(await self._results(sorted(paused.pending_call_ids)))
            elif isinstance(paused, monty.AsyncNameLookupSnapshot):
                name = paused.variable_name
                paused = await (paused.resume(value=_named(name)) if name in self._functions else paused.resume())
            elif paused.is_os_function and paused.function_name == "asyncio.sleep":
                self._sleepers[paused.call_id] = max(float(paused.args[0]), 0.0)
                paused = await paused.resume({"future": ...})
            elif paused.is_os_function and paused.function_name == "time.sleep":
                await self._sleep(max(float(paused.args[0]), 0.0))
                paused = await paused.resume({"return_value": None})
            elif paused.is_os_function:
                paused = await paused.resume_not_handled()
            else:
                paused = await paused.resume(self._begin(paused))
        return paused.output

    async def _sleep(self, seconds: float) -> None:
        """For real, since code may be waiting for a tool's job to end."""
        if not self.slept_s + seconds <= self._limits.sleep_s:
            raise _Stopped(f"The code was stopped at the limit of {self._limits.sleep_s:g} s of sleep.")
        self.slept_s += seconds
        await asyncio.sleep(seconds)
        self._let_pass(seconds)

    def _let_pass(self, seconds: float) -> None:
        self._sleepers = {each: max(left - seconds, 0.0) for each, left in self._sleepers.items()}

    def _begin(self, made: monty.AsyncFunctionSnapshot) -> monty.ExternalResult:
        name = made.function_name
        if name not in self._functions:
            return {
                "exc_type": "NameError",
                "message": f"name '{name}' is not defined. {suggest(name, self._functions)}",
            }
        self._calls += 1
        if self._calls > self._limits.calls:
            raise _Stopped(f"The code was stopped at the limit of {self._limits.calls} calls.")
        problem = f"{name} takes only keyword arguments." if made.args else None
        self.waiting[made.call_id] = Wanted(name, _as_json(made.kwargs), problem)
        return {"future": ...}

    async def _results(self, ids: list[int]) -> dict[int, monty.ExternalSettledResult]:
        """Those of the calls; or with none to make, of the sleeps that end first. All sleeps run meanwhile."""
        if wanted := {each: self.waiting.pop(each) for each in ids if each in self.waiting}:
            began = (clock := asyncio.get_running_loop().time)()
            await self._run_together(list(wanted.values()))
            self._let_pass(clock() - began)
            return {each: _settled(call) for each, call in wanted.items()}
        await self._sleep(min(self._sleepers[each] for each in ids))
        woken = [each for each in ids if self._sleepers[each] < 1e-9]
        self._sleepers = {each: left for each, left in self._sleepers.items() if each not in woken}
        return {each: {"return_value": None} for each in woken}


def _settled(call: Wanted) -> monty.ExternalSettledResult:
    if call.error is not None:
        message = f"{call.function}({shorten(as_text(call.arguments), 200)}) failed: {call.error}"
        return {"exc_type": "RuntimeError", "message": message.encode(errors="replace").decode()}
    # Through JSON, as the model would get it. Half a surrogate pair cannot cross.
    return {"return_value": json.loads(json.dumps(call.output, ensure_ascii=False).encode(errors="replace"))}


def _named(name: str) -> Callable[[], None]:
    """The sandbox takes only its name, and calls back under it."""

    def function() -> None: ...

    function.__name__ = name
    return function


def _fields(value: Any) -> Any:
    return value.attributes if isinstance(value, monty.MontyClassProxy) else value


def _as_json(value: Any) -> Any:
    """A few lists that hold each other many times are small in the sandbox, and endless once written out."""
    level, size = [value], 0
    for _ in range(MAX_NESTING):
        children: list[Any] = []
        for item in map(_fields, level):
            held = [*item, *item.values()] if isinstance(item, dict) else item
            if isinstance(held, list | tuple | set | frozenset):
                children += held
            size += len(held) if isinstance(held, str | bytes | list | tuple | set | frozenset) else 0
            if size > _LARGEST_VALUE:
                raise _Stopped(f"The code gave a value of more than {_LARGEST_VALUE:,} items or characters.")
        if not (level := children):
            try:
                text = pydantic_core.to_json(value, inf_nan_mode="null", bytes_mode="hex", fallback=_written)
                return json.loads(text)
            except (ValueError, TypeError) as error:
                raise _Stopped(f"The code gave a value that cannot be written as JSON: {error}") from None
    raise _Stopped(f"The code gave a value that is nested more than {MAX_NESTING} deep.")


def _written(value: Any) -> Any:
    return value.attributes if isinstance(value, monty.MontyClassProxy) else repr(value)
