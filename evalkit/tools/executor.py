"""Schedules the calls of a message. Native calls and a batch's invocations take the same path.

A call's times are kept on the trial's own clock: it starts when the message and the calls that it waits for have
ended, and lasts as long as its tool took. Waiting for a limit that other trials share is therefore not in them.
"""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from typing import Literal

from evalkit.cases.model import Case, OfferedTool
from evalkit.tools.builtin import builtin_latency_s, run_builtin
from evalkit.tools.builtin.world import World
from evalkit.tools.declared import Declared, DeclaredAnswers
from evalkit.tools.errors import ToolFailed, record_failure
from evalkit.tools.invoking import Invocation, timeout_text
from evalkit.tools.toolbox import Toolbox
from evalkit.trace import Call

ToolMode = Literal["parallel", "sequential", "eager"]
Job = asyncio.Task[float]  # gives the time at which its call ended


class Executor:
    """Runs one trial's calls, a message at a time."""

    def __init__(self, case: Case, toolbox: Toolbox, mode: ToolMode) -> None:
        self._tools = {tool.name: tool for tool in case.tools}
        self._toolbox = toolbox
        self._mode = mode
        self._world = World.of(case)
        self._declared = DeclaredAnswers(case)
        self._overdue: Invocation | None = None  # this trial's last call that had to run alone and timed out
        self._begin_message()

    def _begin_message(self) -> None:
        self._jobs: list[tuple[Call, Job]] = []
        self._barrier: list[Job] = []
        self._slots: dict[str, asyncio.PriorityQueue[float]] = {}
        self._early_is_over = False
        self._used_before = set(self._declared.used)

    def start_early(self, call: Call) -> None:
        """Start a call while its message still streams, if running it in vain or out of turn could do no harm."""
        if call.error or self._early_is_over:
            return
        tool = self._tools[call.name]
        self._early_is_over = not tool.parallel_safe
        if tool.parallel_safe and not tool.side_effects and not tool.runs_after:
            self._start(call, call.ready_s or 0.0, [])

    def abandon(self) -> None:
        """Forget a message that did not arrive whole."""
        for _, job in self._jobs:
            job.cancel()
        self._declared.used = self._used_before
        self._begin_message()

    async def run(self, calls: Sequence[Call], message_end_s: float) -> None:
        """Give every call its output or its error, and its times."""
        started_early = [call for call, _ in self._jobs]
        twins: list[tuple[Call, Call]] = []
        waiting = []
        for call in calls:
            twin = next(
                (each for each in started_early if (each.name, each.arguments) == (call.name, call.arguments)), None
            )
            if call.error:
                call.started_s = call.ended_s = message_end_s
            elif twin:
                started_early = [each for each in started_early if each is not twin]
                twins.append((call, twin))
            else:
                waiting.append(call)
        for call in self._in_running_order(waiting):
            tool = self._tools[call.name]
            alone = self._mode == "sequential" or not tool.parallel_safe
            before = [job for other, job in self._jobs if alone or other.name in tool.runs_after]
            job = self._start(call, message_end_s, before + self._barrier)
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
        declared = None
        if problem := self._toolbox.argument_problem(tool, arguments):
            call.fail("bad_arguments", f"Invalid arguments: {problem}")
        elif tool.kind == "declared":
            declared = self._declared.answer(tool, arguments)
        if tool.max_concurrency and tool.name not in self._slots:
            slots = self._slots[tool.name] = asyncio.PriorityQueue()
            for _ in range(min(tool.max_concurrency, 1000)):
                slots.put_nowait(0.0)
        job = asyncio.create_task(self._run_one(call, earliest_s, before, self._slots.get(tool.name), declared))
        self._jobs.append((call, job))
        return job

    async def _run_one(
        self,
        call: Call,
        start_s: float,
        before: list[Job],
        slots: asyncio.PriorityQueue[float] | None,
        declared: Declared | None,
    ) -> float:
        for job in before:
            start_s = max(start_s, await job)
        if slots:
            start_s = max(start_s, await slots.get())
        end_s = start_s + (0.0 if call.error else await self._invoke(call, self._tools[call.name], declared))
        if slots:
            slots.put_nowait(end_s)
        call.started_s, call.ended_s = round(start_s, 6), round(end_s, 6)
        return end_s

    async def _invoke(self, call: Call, tool: OfferedTool, declared: Declared | None) -> float:
        if await _is_held_up(call, self._overdue):
            return 0.0
        if tool.kind in ("python", "mcp"):
            return await self._invoke_real(call, tool)
        latency_s = declared.latency_s if declared else builtin_latency_s(tool.name, call.arguments or {})
        waited_s = min(latency_s, tool.timeout_s or latency_s)
        if waited_s:
            await asyncio.sleep(waited_s)
        if waited_s < latency_s:
            call.fail("failed", timeout_text(waited_s))
        elif declared and declared.error:
            call.fail("failed", declared.error)
        elif declared:
            call.output = declared.output
        else:
            try:
                call.output = run_builtin(tool.name, call.arguments or {}, self._world)
            except ToolFailed as error:
                record_failure(call, error)
        return waited_s

    async def _invoke_real(self, call: Call, tool: OfferedTool) -> float:
        toolbox = self._toolbox
        async with toolbox.shared_limit(tool):
            if await _is_held_up(call, toolbox.overdue.get(tool.name)):
                return 0.0
            invocation = Invocation(toolbox.real[tool.name], call, toolbox.async_loop)
            seconds = await invocation.run()
            if call.error_kind == "timed_out" and not tool.parallel_safe:
                self._overdue = toolbox.overdue[tool.name] = invocation
            return seconds


async def _is_held_up(call: Call, overdue: Invocation | None) -> bool:
    if overdue is None or await overdue.ends():
        return False
    call.fail("unreachable", f"Not started, because a call to {overdue.call.name} timed out and is still running.")
    return True
