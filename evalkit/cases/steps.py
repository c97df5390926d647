"""The calls that solve a part of a case, and their order."""

import graphlib
from collections import Counter
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from evalkit.cases.fields import Expected, Names, Record, Text
from evalkit.errors import suggest


class Step(Record):
    """One call that a case expects."""

    id: Text | None = None
    tool: Text
    args: Annotated[dict[str, Expected], BeforeValidator(lambda value: {} if value is None else value)] = {}
    after: Names = Field(
        [], description="Steps whose results this call needs, so that it must come in a later message."
    )
    follows: Names = Field([], description="Steps whose calls must come first, though perhaps in the same message.")
    returns: Any = Field(None, description='What a declared tool answers. By default {"ok": true}.')
    error: str | None = Field(None, description="The call is expected to fail; a declared tool fails with this text.")
    result: Expected = Field(None, description="Any call to the tool that yields this meets the step.")
    optional: bool = False
    exact: bool = Field(False, description="Refuse arguments that `args` does not list.")
    latency_ms: float | None = Field(None, ge=0)


class Graph:
    """One list of steps. An `after` that names a step of an earlier part is not an edge of it."""

    def __init__(self, steps: Sequence[Step], implied: tuple[tuple[int, int], ...] = ()) -> None:
        self.steps, self.implied = steps, implied  # a step, and one that it waits for though it has no such `after`
        self.required = {position for position, step in enumerate(steps) if not step.optional}

    def with_wait(self, step: int, earlier: int) -> "Graph":
        """Unless the two are already in an order."""
        if step in self.prerequisites[earlier] or earlier in self.prerequisites[step]:
            return self
        return Graph(self.steps, (*self.implied, (step, earlier)))

    @property
    def has_an_order(self) -> bool:
        return bool(self.implied) or any(step.after for step in self.steps)

    @cached_property
    def prerequisites(self) -> dict[int, set[int]]:
        """For each step's position, those of all the steps that it follows, directly or not. Earlier steps first."""
        if not self.has_an_order:
            return {position: set() for position in range(len(self.steps))}
        positions = {step.id: position for position, step in enumerate(self.steps)}
        direct = {n: [positions[name] for name in step.after if name in positions] for n, step in enumerate(self.steps)}
        for step, earlier in self.implied:
            direct[step].append(earlier)
        closure: dict[int, set[int]] = {}
        for position in graphlib.TopologicalSorter(direct).static_order():
            closure[position] = {each for earlier in direct[position] for each in (earlier, *closure[earlier])}
        return closure

    @cached_property
    def levels(self) -> list[list[Step]]:
        """The steps, grouped by the earliest message that can hold them."""
        depth: dict[int, int] = {}
        for position, earlier in self.prerequisites.items():
            depth[position] = 1 + max((depth[each] for each in earlier), default=-1)
        levels: list[list[Step]] = [[] for _ in set(depth.values())]
        for position, step in enumerate(self.steps):
            levels[depth[position]].append(step)
        return levels


def check_order(steps: Sequence[Step], place: str, earlier_ids: Collection[str]) -> None:
    """Raises ValueError."""
    ids = Counter(step.id for step in steps if step.id)
    for position, step in enumerate(steps):
        if step.id and ids[step.id] > 1:
            raise ValueError(
                f"two {'steps' if place == 'steps' else f'steps of {place}'} have the id '{step.id}'. Rename one."
            )
        for field, name in [(key, each) for key in ("after", "follows") for each in getattr(step, key)]:
            if name not in ids and name not in earlier_ids:
                hint = suggest(name, [*ids, *earlier_ids])
                raise ValueError(f"{place}[{position}].{field} names the unknown step '{name}'. {hint}")
    try:
        if any(step.after for step in steps):
            graphlib.TopologicalSorter({step.id: step.after for step in steps if step.id}).prepare()
    except graphlib.CycleError as error:
        raise ValueError(f"`after` forms a cycle: {' -> '.join(error.args[1])}. Remove one link.") from None
