"""Finds the steps that a call could meet, and the reverse, without trying each against each."""

from collections import defaultdict
from collections.abc import Iterable

from evalkit.cases.model import Case
from evalkit.cases.steps import Step
from evalkit.matching.spellings import fold
from evalkit.text import as_text
from evalkit.trial import Call

Key = tuple[str, ...]


def key_of(step: Step) -> Key:
    """Its tool, and an argument that only one text matches. A call that meets the step has this among its keys."""
    if step.result is None:
        for name, value in step.args.items():
            if isinstance(value, str) and not value.strip().lstrip("-").replace(".", "").isdecimal():
                return step.tool, name, fold(value)
    return (step.tool,)


def keys_of(call: Call) -> list[Key]:
    return [(call.name,), *((call.name, name, fold(as_text(value))) for name, value in (call.arguments or {}).items())]


class StepsByKey:
    """An index of a case's steps."""

    def __init__(self, steps: Iterable[tuple[int, Step]]) -> None:
        """Each with its part's number."""
        self._steps: defaultdict[Key, list[tuple[int, Step]]] = defaultdict(list)
        for part, step in steps:
            self._steps[key_of(step)].append((part, step))

    @classmethod
    def of(cls, case: Case) -> "StepsByKey":
        return cls((part, step) for part, _, steps in case.located_step_lists() for step in steps)

    def near(self, call: Call) -> list[tuple[int, Step]]:
        return [each for key in keys_of(call) for each in self._steps.get(key, ())]
