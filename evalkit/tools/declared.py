"""Declared tools, which answer from a case's steps and run no code."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from evalkit.cases.model import Case
from evalkit.cases.signatures import type_of_examples
from evalkit.cases.steps import Step
from evalkit.cases.tools import OfferedTool
from evalkit.matching.matchers import result_matches
from evalkit.tools.sessions import Session, ToolSource, wait_out
from evalkit.trial import Call

NO_STEP_MATCHES = "Nothing matches these arguments."
NOT_RECORDED = "No result is available for these arguments."


@dataclass(frozen=True)
class Declared:
    """What a step says that its call gives."""

    output: Any
    error: str | None
    latency_s: float


class DeclaredTools(ToolSource):
    """The source of every declared tool."""

    async def open(self, case: Case) -> Session:
        return DeclaredSession(case)

    def result_type(self, tool: OfferedTool, steps: Sequence[Step]) -> str | None:
        examples = [_output(step) for step in steps if not step.error] + (
            [] if tool.returns is None else [tool.returns]
        )
        return type_of_examples(examples) if examples else None


class DeclaredSession(Session):
    """Remembers which steps have been answered."""

    def __init__(self, case: Case) -> None:
        self._case = case
        located = [(part, step) for part, _, steps in case.located_step_lists() for step in steps]
        self._parts, self._steps = [part for part, _ in located], [step for _, step in located]
        self._taken: list[tuple[Call, int]] = []

    def answer(self, tool: OfferedTool, call: Call, part: int) -> Declared:
        """Equal calls take equal steps in turn, so that a step can fail first and succeed when tried again."""
        own = (n for n, step in enumerate(self._steps) if step.tool == tool.name)
        fitting = [n for n in own if self._case.accepts(self._steps[n], call.arguments)]
        if self._case.is_drafted and not self._case.has_side_effects(call.name, call.arguments):
            fitting = self._as_things_stand([n for n in fitting if self._parts[n] == part])
            if not fitting:
                return self._from_elsewhere(tool, call, part)
        if not fitting:
            error = NO_STEP_MATCHES if tool.returns is None else None
            return Declared(tool.returns, error, tool.latency_ms / 1000)
        # A result may change as the conversation goes on: this part's holds, or else the last, or else the next.
        parts = {self._parts[n] for n in fitting}
        nearest = max((each for each in parts if each <= part), default=min(parts))
        fitting = [n for n in fitting if self._parts[n] == nearest]
        used = {position for _, position in self._taken}
        fresh = [n for n in fitting if n not in used] or fitting[::-1]
        chosen = max(fresh, key=lambda n: len(self._steps[n].args))
        self._taken.append((call, chosen))
        step = self._steps[chosen]
        latency_ms = tool.latency_ms if step.latency_ms is None else step.latency_ms
        return Declared(None if step.error else _output(step), step.error, latency_ms / 1000)

    def _as_things_stand(self, fitting: list[int]) -> list[int]:
        """Look-ups may come in any order, so a result that was recorded after a side effect waits for that."""
        taken = {position for _, position in self._taken}
        unmade = (n for n, step in enumerate(self._steps) if not step.optional and n not in taken)
        until = (
            next((n for n in unmade if self._parts[n] == self._parts[fitting[0]]), len(self._steps)) if fitting else 0
        )
        since = max((n for n in taken if not self._steps[n].optional), default=-1)
        return [n for n in fitting if since < n <= until] or [n for n in fitting if n <= until][-1:] or fitting[:1]

    def _from_elsewhere(self, tool: OfferedTool, call: Call, part: int) -> Declared:
        look_ups, latency_s = self._case.look_ups, tool.latency_ms / 1000
        if recorded := look_ups and look_ups.result_for(call.name, call.arguments, part):
            return Declared(None if recorded.error else recorded.output, recorded.error, latency_s)
        return Declared(tool.returns, NOT_RECORDED if tool.returns is None else None, latency_s)

    async def call(self, tool: OfferedTool, call: Call, part: int) -> float:
        declared = self.answer(tool, call, part)
        if declared.error:
            call.fail("failed", declared.error)
        else:
            call.output = declared.output
        return await wait_out(declared.latency_s, tool, call)

    def forget(self, call: Call) -> None:
        self._taken = [taken for taken in self._taken if taken[0] is not call]


def _output(step: Step) -> Any:
    if step.returns is not None:
        return step.returns
    is_literal = step.result is not None and result_matches(step.result, step.result)
    return step.result if is_literal else {"ok": True}
