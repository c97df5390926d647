"""Tools that run a user's code, and the limits that all of a run's trials share on them."""

import asyncio
import contextlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from evalkit.cases.model import Case
from evalkit.cases.signatures import type_text
from evalkit.cases.steps import Step
from evalkit.cases.tools import OfferedTool
from evalkit.json_values import Json
from evalkit.tools.invoking import Invocation, Invoker
from evalkit.tools.sessions import Session, ToolSource
from evalkit.trial import Call

Loop = Callable[[], asyncio.AbstractEventLoop]  # gives the one on which async tools run


@dataclass(frozen=True)
class RealTool:
    """A definition, and the code behind it."""

    definition: OfferedTool
    invoker: Invoker
    result_schema: Callable[[], Json | None] = lambda: None  # made only if a strategy asks


class Limits:
    """A real service has one limit for all the trials in flight."""

    def __init__(self) -> None:
        self.overdue: dict[str, Invocation] = {}  # by tool, where it must run alone and timed out
        self._semaphores: dict[str, asyncio.Semaphore] = {}

    def of(self, name: str, limit: int | None) -> contextlib.AbstractAsyncContextManager[Any]:
        return self._semaphores.setdefault(name, asyncio.Semaphore(limit)) if limit else contextlib.nullcontext()


class RealTools(ToolSource):
    """A source whose tools run a user's code."""

    def __init__(self, tools: list[RealTool], loop: Loop) -> None:
        self.tools, self._loop, self._limits = tools, loop, Limits()
        self._invokers = {tool.definition.name: tool.invoker for tool in tools}

    async def open(self, case: Case) -> Session:
        return RealSession(self._invokers, self._loop, self._limits)

    def result_type(self, tool: OfferedTool, steps: Sequence[Step]) -> str | None:
        schema = next(each for each in self.tools if each.definition.name == tool.name).result_schema()
        return type_text(schema, schema) if schema else None


class RealSession(Session):
    """One trial's calls to such tools."""

    shares_state = True  # with other trials, so that a call which must run alone waits for theirs

    def __init__(self, invokers: Mapping[str, Invoker], loop: Loop, limits: Limits) -> None:
        self._invokers, self._loop, self._limits = invokers, loop, limits
        self._overdue: Invocation | None = None

    async def lets_start(self, call: Call) -> bool:
        return await _has_ended(self._overdue, call)

    async def call(self, tool: OfferedTool, call: Call, part: int) -> float:
        alone_everywhere = self.shares_state and not tool.parallel_safe
        async with self._limits.of(tool.name, 1 if alone_everywhere else tool.max_concurrency):
            if not await _has_ended(self._limits.overdue.get(tool.name), call):
                return 0.0
            invocation = Invocation(self._invokers[tool.name], call, self._loop)
            seconds = await invocation.run(tool.timeout_s)
            if call.error_kind == "timed_out" and not tool.parallel_safe:
                self._overdue = invocation
                if alone_everywhere:
                    self._limits.overdue[tool.name] = invocation
            return seconds


async def _has_ended(overdue: Invocation | None, waiting: Call) -> bool:
    if overdue is None or await overdue.ends():
        return True
    waiting.fail("unreachable", f"Not started, because a call to {overdue.call.name} timed out and is still running.")
    return False
