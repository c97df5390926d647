"""The dataset format. These models check a file's form; `loading` checks what its names refer to."""

import datetime as dt
import graphlib
from typing import Any, Literal, Self

from pydantic import ConfigDict, Field, model_validator

from evalkit.cases.fields import DEFAULT_NOW, Facts, Moment, Names, Record, Text
from evalkit.cases.matchers import arguments_match, with_sets_unordered
from evalkit.cases.steps import Step
from evalkit.cases.tools import OfferedTool
from evalkit.errors import suggest
from evalkit.trace import Json


class Reminder(Record):
    content: Text
    datetime: Moment


class CaseFields(Record):
    id: Text
    prompt: Text
    system: str | None = None
    now: Moment | None = Field(None, description="The clock that the built-in tools see.")
    reminders: list[Reminder] = Field([], description="The built-in reminders that exist when the trial starts.")
    tags: Names = []
    group: Text | None = Field(None, description="Near-duplicates share a group and count as one sample.")
    steps: list[Step] | None = None
    answer: Facts = Field([], description="Facts that the final text must state.")
    exact_calls: bool = Field(False, description="Any call beyond the steps makes the trial incorrect.")


class CaseEntry(CaseFields):
    """A case as a file gives it."""

    tools: list[Any] | None = Field(None, description="Names of built-in or supplied tools, or definitions.")

    @model_validator(mode="after")
    def _steps_form_a_graph(self) -> Self:
        ids = [step.id for step in self.steps or () if step.id]
        for position, step in enumerate(self.steps or ()):
            if step.id and ids.count(step.id) > 1:
                raise ValueError(f"two steps have the id '{step.id}'. Rename one.")
            for name in step.after:
                if name not in ids:
                    raise ValueError(f"steps[{position}].after names the unknown step '{name}'. {suggest(name, ids)}")
        try:
            if any(step.after for step in self.steps or ()):
                graphlib.TopologicalSorter({step.id: step.after for step in self.steps or () if step.id}).prepare()
        except graphlib.CycleError as error:
            raise ValueError(f"`after` forms a cycle: {' -> '.join(error.args[1])}. Remove one link.") from None
        return self


class DatasetFile(Record):
    model_config = ConfigDict(title="evalkit dataset")

    json_schema: str | None = Field(None, alias="$schema")
    format: Literal[1] = 1
    name: str | None = None
    description: str | None = None
    now: Moment | None = None
    system: str | None = None
    tools: list[Any] | None = Field(None, description="Names of built-in or supplied tools, or definitions.")
    anchors: Any = Field(None, description="Not read: a place for YAML anchors that the cases share.")
    cases: list[CaseEntry] = Field(min_length=1)


class Case(CaseFields):
    """A case with its dataset's defaults filled in and its tools resolved."""

    tools: list[OfferedTool]

    @property
    def checked(self) -> bool:
        return self.steps is not None or bool(self.answer)

    @property
    def clock(self) -> dt.datetime:
        return dt.datetime.fromisoformat(self.now or DEFAULT_NOW)

    def tool(self, name: str) -> OfferedTool | None:
        return next((tool for tool in self.tools if tool.name == name), None)

    @property
    def zone(self) -> dt.tzinfo:
        """The user's time zone, in which every time that names none is read."""
        return self.clock.tzinfo or dt.UTC

    def accepts(self, step: Step, arguments: Json | None) -> bool:
        tool, expected = self.tool(step.tool), step.args
        if tool and tool.takes_sets:
            expected = with_sets_unordered(expected, tool.parameters, tool.parameters)
        return arguments_match(expected, arguments or {}, exact=step.exact, zone=self.zone)

    def stored(self) -> Json:
        return self.model_dump(exclude_defaults=True, exclude={"tools"}) | {"tools": [t.stored for t in self.tools]}

    def prerequisites(self) -> dict[int, set[int]]:
        """For each step's position, those of all the steps that it follows, directly or not.

        Earlier steps come first.
        """
        steps = self.steps or []
        if not any(step.after for step in steps):
            return {position: set() for position in range(len(steps))}
        positions = {step.id: position for position, step in enumerate(steps)}
        direct = {position: [positions[name] for name in step.after] for position, step in enumerate(steps)}
        closure: dict[int, set[int]] = {}
        for position in graphlib.TopologicalSorter(direct).static_order():
            closure[position] = {each for earlier in direct[position] for each in (earlier, *closure[earlier])}
        return closure

    def levels(self) -> list[list[Step]]:
        """The steps, grouped by the earliest message that can hold them."""
        depth: dict[int, int] = {}
        for position, earlier in self.prerequisites().items():
            depth[position] = 1 + max((depth[each] for each in earlier), default=-1)
        levels: list[list[Step]] = [[] for _ in set(depth.values())]
        for position, step in enumerate(self.steps or ()):
            levels[depth[position]].append(step)
        return levels


class StoredCases:
    """Reads cases back from runs and cassettes, sharing the tool lists that they repeat."""

    def __init__(self) -> None:
        self._tool_lists: list[tuple[list[Json], list[OfferedTool]]] = []

    def read(self, stored: Json) -> Case:
        tools = next((tools for source, tools in self._tool_lists if source == stored["tools"]), None)
        if tools is None:
            tools = [OfferedTool.model_validate(tool) for tool in stored["tools"]]
            self._tool_lists = [(stored["tools"], tools), *self._tool_lists[:7]]
        return Case.model_validate(stored | {"tools": tools})
