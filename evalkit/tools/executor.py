"""Schedules the calls of a message. Native calls and a batch's invocations take the same path.

A call's times are kept on the trial's own clock: it starts when the message and the calls that it waits for have
ended, and lasts as long as its tool took. Waiting for a limit that other trials share is therefore not in them.
"""

import asyncio
import contextlib
from collections import defaultdict
from collections.abc import Sequence
from typing import Literal, Self

from evalkit.cases.model import Case
from evalkit.errors import EvalkitError
from evalkit.json_values import Json
from evalkit.tools.sessions import Session, ToolSource
from evalkit.tools.toolbox import Toolbox
from evalkit.trial import Call

ToolMode = Literal["parallel", "sequential", "eager"]
Job = asyncio.Task[float]  # gives the time at which its call ended


class Executor:
    """Runs one trial's calls, a message at a time. Entering it opens the trial's sessions."""

    def __init__(self, case: Case, toolbox: Toolbox, mode: ToolMode) -> None:
        self.part, self.starts_early = 1, mode == "eager"
        self._case, self._toolbox, self._mode = case, toolbox, mode
        self._tools = {tool.name: tool for tool in case.tools}
        self._sessions: dict[ToolSource, Session] = {}
        self._begin_message()

    async def __aenter__(self) -> Self:
        async with contextlib.AsyncExitStack() as opened:
            for source in dict.fromkeys(map(self._toolbox.source_of, self._case.tools)):
                self._sessions[source] = await source.open(self._case)
                opened.push_async_callback(self._sessions[source].close)
            self._opened = opened.pop_all()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._opened.aclose()

    async def snapshot(self) -> Json | None:
        states = [state for session in self._sessions.values() if (state := await session.snapshot()) is not None]
        return _merged(states, self._case.state or {}) if states else None

    def _begin_message(self) -> None:
        self._jobs: list[tuple[Call, Job]] = []
        self._barrier: list[Job] = []
        self._slots: dict[str, asyncio.PriorityQueue[float]] = {}
        self._early_is_over = False

    def start_early(self, call: Call) -> None:
        """Start a call while its message still streams, if running it in vain or out of turn could do no harm."""
        if call.error or self._early_is_over:
            return
        tool = self._tools[call.name]
        self._early_is_over = not tool.parallel_safe
        if tool.parallel_safe and not tool.runs_after and not self._case.has_side_effects(call.name, call.arguments):
            self._start(call, call.ready_s or 0.0, [])

    def abandon(self) -> None:
        """Forget a message that did not arrive whole."""
        for call, job in self._jobs:
            job.cancel()
            self._session_of(call).forget(call)
        self._begin_message()

    async def run(self, calls: Sequence[Call], start_s: float) -> None:
        """Give every call its output or its error, and its times."""
        started_early = [call for call, _ in self._jobs]
        twins: list[tuple[Call, Call]] = []
        waiting = []
        for call in calls:
            twin = next(
                (each for each in started_early if (each.name, each.arguments) == (call.name, call.arguments)), None
            )
            if call.error:
                call.started_s = call.ended_s = start_s
            elif twin:
                started_early = [each for each in started_early if each is not twin]
                twins.append((call, twin))
            else:
                waiting.append(call)
        for call in self._in_running_order(waiting):
            tool = self._tools[call.name]
            alone = self._mode == "sequential" or not tool.parallel_safe
            before = [job for other, job in self._jobs if alone or other.name in tool.runs_after]
            job = self._start(call, start_s, before + self._barrier)
            if alone:
                self._barrier = [job]
        for _, job in self._jobs:
            await job
        for call, twin in twins:
            call.output, call.error, call.error_kind = twin.output, twin.error, twin.error_kind
            call.started_s, call.ended_s = twin.started_s, twin.ended_s
        self._begin_message()

    def _in_running_order(self, calls: list[Call]) -> list[Call]:
        """Call order, except that a call moves behind those that its tool runs after."""
        left: defaultdict[str, int] = defaultdict(int)
        for call in calls:
            left[call.name] += 1
        ordered = []
        while calls:
            free = (
                n for n, call in enumerate(calls) if not any(left[name] for name in self._tools[call.name].runs_after)
            )
            ordered.append(calls.pop(next(free, 0)))
            left[ordered[-1].name] -= 1
        return ordered

    def _start(self, call: Call, earliest_s: float, before: list[Job]) -> Job:
        tool, arguments = self._tools[call.name], call.arguments or {}
        if problem := self._toolbox.argument_problem(tool, arguments):
            call.fail("bad_arguments", f"Invalid arguments: {problem}")
        if tool.max_concurrency and tool.name not in self._slots:
            slots = self._slots[tool.name] = asyncio.PriorityQueue()
            for _ in range(min(tool.max_concurrency, 1000)):
                slots.put_nowait(0.0)
        job = asyncio.create_task(self._run_one(call, earliest_s, before, self._slots.get(tool.name)))
        self._jobs.append((call, job))
        return job

    async def _run_one(
        self,
        call: Call,
        start_s: float,
        before: list[Job],
        slots: asyncio.PriorityQueue[float] | None,
    ) -> float:
        for job in before:
            start_s = max(start_s, await job)
        if slots:
            start_s = max(start_s, await slots.get())
        end_s = start_s + (0.0 if call.error else await self._invoke(call))
        if slots:
            slots.put_nowait(end_s)
        call.started_s, call.ended_s = round(start_s, 6), round(end_s, 6)
        return end_s

    def _session_of(self, call: Call) -> Session:
        return self._sessions[self._toolbox.source_of(self._tools[call.name])]

    async def _invoke(self, call: Call) -> float:
        for session in self._sessions.values():
            if not await session.lets_start(call):
                return 0.0
        return await self._session_of(call).call(self._tools[call.name], call, self.part)


def _merged(states: Sequence[Json], at_the_start: Json) -> Json:
    """Each toolset has a copy of the whole state, and may give back the parts that it never touched."""
    merged: Json = {}
    for name, value in (item for state in states for item in state.items()):
        if name not in merged or merged[name] == at_the_start.get(name):
            merged[name] = value
        elif value not in (merged[name], at_the_start.get(name)):
            raise EvalkitError(f"Two toolsets' snapshots differ on '{name}'. Have only one of them report it.")
    return merged
