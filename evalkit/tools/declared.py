"""Declared tools, which answer from a case's steps and run no code."""

from dataclasses import dataclass
from typing import Any

from evalkit.cases.matchers import result_matches
from evalkit.cases.model import Case, OfferedTool, Step
from evalkit.trace import Json


@dataclass(frozen=True)
class Declared:
    output: Any
    error: str | None
    latency_s: float


class DeclaredAnswers:
    def __init__(self, case: Case) -> None:
        self._case, self._steps = case, case.steps or []
        self.used: set[int] = set()

    def answer(self, tool: OfferedTool, arguments: Json) -> Declared:
        """Equal calls take equal steps in turn, so that a step can fail first and succeed when tried again."""
        own = (n for n, step in enumerate(self._steps) if step.tool == tool.name)
        fitting = [n for n in own if self._case.accepts(self._steps[n], arguments)]
        if not fitting:
            error = "Nothing matches these arguments." if tool.returns is None else None
            return Declared(tool.returns, error, tool.latency_ms / 1000)
        fresh = [n for n in fitting if n not in self.used] or fitting[::-1]
        chosen = max(fresh, key=lambda n: len(self._steps[n].args))
        self.used.add(chosen)
        step = self._steps[chosen]
        latency_ms = tool.latency_ms if step.latency_ms is None else step.latency_ms
        return Declared(None if step.error else _output(step), step.error, latency_ms / 1000)


def _output(step: Step) -> Any:
    if step.returns is not None:
        return step.returns
    is_literal = step.result is not None and result_matches(step.result, step.result)
    return step.result if is_literal else {"ok": True}
