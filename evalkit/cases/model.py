"""The dataset format. These models check a file's form; `loading` checks what its names refer to."""

import datetime as dt
import itertools
import json
from collections.abc import Collection, Iterator
from functools import cached_property
from typing import Any, Literal, Self

from pydantic import ConfigDict, Field, model_validator

from evalkit.cases.fields import DEFAULT_NOW, ExpectedState, Facts, Moment, Names, Record, Text
from evalkit.cases.history import PastCall, PastMessage
from evalkit.cases.steps import Graph, Step, check_order
from evalkit.cases.tools import OfferedTool
from evalkit.effects.deciding import has_side_effects
from evalkit.json_values import Json, Location, dotted
from evalkit.matching.matchers import arguments_match, with_sets_unordered
from evalkit.matching.options import choices_in
from evalkit.matching.told import REMEMBERED, RecordedAnswer
from evalkit.redaction.recovery import Recovery
from evalkit.redaction.values import PLACEHOLDER
from evalkit.trial import DEFAULT_MAX_TURNS

AS_RECORDED = "as-recorded"  # the tag of a case that expects what a traced agent did
KNOWN_GOOD = "good-outcome"  # beside it, where the recording is known to have gone well
NOTHING_TO_CHECK = "nothing-to-check"  # but that it changes nothing
_LIKE_THE_RECORDING = (
    "The assistant's last message tells the user the facts that this recorded answer took from the tools' results, "
    "in any words, and nothing that contradicts it or that the results do not hold. The recorded answer, as JSON: "
)


def only_agrees(tags: Collection[str]) -> bool:
    """To pass such a case is to agree with a recording, which may itself have been wrong."""
    return AS_RECORDED in tags and KNOWN_GOOD not in tags


class Reminder(Record):
    """One that the built-in tools hold at the start."""

    content: Text
    datetime: Moment


class Part(Record):
    """One user message, and what should come of it."""

    prompt: Text
    steps: list[Step] | None = None
    plans: list[list[Step]] | None = Field(None, min_length=1, description="In place of steps: any one of these lists.")
    answer: Facts = Field([], description="Facts that the final text must state.")
    judge: Names = Field([], description="Criteria for the model that --judge names.")
    recorded_answer: str | None = Field(None, description="The answer must tell what this one learned from the tools.")

    @model_validator(mode="after")
    def _has_steps_or_plans(self) -> Self:
        if self.steps is not None and self.plans is not None:
            raise ValueError("it has both `steps` and `plans`. Make the steps one of the plans.")
        return self

    @property
    def step_lists(self) -> list[tuple[Location, list[Step]]]:
        if self.steps is not None:
            return [(("steps",), self.steps)]
        return [(("plans", number), steps) for number, steps in enumerate(self.plans or ())]

    @property
    def comparison(self) -> str | None:
        """The criterion by which a judge, if there is one, takes the place of the rules for a recorded answer."""
        return self.recorded_answer and _LIKE_THE_RECORDING + json.dumps(self.recorded_answer, ensure_ascii=False)

    @cached_property
    def graphs(self) -> list[Graph]:
        return [Graph(steps) for _, steps in self.step_lists]


class _Named(Record):
    id: Text


class CaseFields(Part, _Named):
    """A case is its own first part."""

    system: str | None = None
    now: Moment | None = Field(None, description="The clock that the built-in tools see.")
    reminders: list[Reminder] = Field([], description="The built-in reminders that exist when the trial starts.")
    tags: Names = []
    group: Text | None = Field(None, description="Near-duplicates share a group and count as one sample.")
    exact_calls: bool = Field(False, description="Any call beyond the steps makes the trial incorrect.")
    history: list[PastMessage] = Field([], description="Sent before the prompt, and never scored or counted.")
    then: list[Part] = Field([], description="Each is sent when the model has stopped calling tools.")
    if_asked: Text | None = Field(None, description="Sent once a trial, where a part ends with a required step unmade.")
    max_turns: int | None = Field(None, ge=1, description="For each user message, in place of the default of 20.")
    state: Json | None = Field(None, description="Given to each toolset as a trial starts.")
    end_state: ExpectedState | None = Field(None, description="What the toolsets' snapshot must match at the end.")

    @property
    def parts(self) -> list[Part]:
        return [self, *self.then]

    def located_step_lists(self) -> Iterator[tuple[int, Location, list[Step]]]:
        """Each list of steps, with its part's number and its place in the case."""
        for number, part in enumerate(self.parts, 1):
            for location, steps in part.step_lists:
                yield number, ("then", number - 2, *location) if number > 1 else location, steps

    def located_steps(self) -> Iterator[tuple[Location, Step]]:
        for _, location, steps in self.located_step_lists():
            yield from (((*location, position), step) for position, step in enumerate(steps))

    @property
    def all_steps(self) -> list[Step]:
        return [step for _, _, steps in self.located_step_lists() for step in steps]


class CaseEntry(CaseFields):
    """A case as a file gives it."""

    tools: list[Any] | None = Field(None, description="Names of built-in or supplied tools, or definitions.")
    recording: Text | None = Field(None, description="Gives the history, the tools' results and the recorded answers.")
    message: int = Field(1, ge=1, description="Which of the recording's user messages the prompt stands for.")

    @model_validator(mode="after")
    def _steps_form_graphs(self) -> Self:
        ids_by_part: dict[int, set[str]] = {}
        earlier: set[str] = set()
        for number, location, steps in self.located_step_lists():
            if number not in ids_by_part:
                earlier.update(*ids_by_part.values())
                ids_by_part = {number: set()}
            check_order(steps, dotted(location), earlier)
            ids_by_part[number] |= {step.id for step in steps if step.id}
        return self

    @model_validator(mode="after")
    def _end_state_expects_something(self) -> Self:
        if self.end_state == {}:
            raise ValueError("its `end_state` is empty, so any state would do. List what must hold, or remove it.")
        return self

    @model_validator(mode="after")
    def _history_can_be_sent(self) -> Self:
        if any(past.calls for past in itertools.takewhile(lambda past: not past.user, self.history)):
            raise ValueError("its history has calls before any `user` message, which vendors refuse. Add one.")
        return self


class DatasetFile(Record):
    """A list of cases, and what they share."""

    model_config = ConfigDict(title="evalkit dataset")

    json_schema: str | None = Field(None, alias="$schema")
    format: Literal[1, 2, 3] = 3
    name: str | None = None
    description: str | None = None
    now: Moment | None = None
    system: str | None = None
    tools: list[Any] | None = Field(None, description="Names of built-in or supplied tools, or definitions.")
    anchors: Any = Field(None, description="Not read: a place for YAML anchors that the cases share.")
    recordings: dict[str, list[PastMessage]] = Field({}, description="Conversations that cases are drafted from.")
    look_ups: list[PastCall] = Field([], description="More recorded results, for a case that has a recording.")
    cases: list[CaseEntry] = Field(min_length=1)


class Case(CaseFields):
    """A case with its dataset's defaults filled in and its tools resolved."""

    tools: list[OfferedTool]
    is_for_an_agent: bool = False  # which has its own tools. These then say only which have side effects
    is_drafted: bool = False  # from a recording, and so judged by what is changed and what is told
    look_ups: Any = Field(None, exclude=True)  # its `LookUps`, which are too large to store with each case

    @cached_property
    def has_steps(self) -> bool:
        return any(part.step_lists for part in self.parts)

    @cached_property
    def checked(self) -> bool:
        """By rule. Criteria check a case only where there is a judge."""
        if self.end_state is not None or any(part.answer for part in self.parts):
            return True
        if not self.is_drafted:
            return self.has_steps
        told = filter(None, map(self.recorded_answer_of, range(1, len(self.parts) + 1)))
        return any(not step.optional for step in self.all_steps) or any(each.has_something_to_check for each in told)

    def recorded_answer_of(self, number: int) -> RecordedAnswer | None:
        part, earlier = self.parts[number - 1], self.parts[: number - 1]
        if not part.recorded_answer:
            return None
        said = [past.user or past.assistant or "" for past in self.history[-REMEMBERED:]]
        said += [
            *(text for each in earlier[-REMEMBERED:] for text in (each.prompt, each.recorded_answer or "")),
            part.prompt,
        ]
        results = [step.error or step.returns for _, steps in part.step_lists for step in steps]
        return RecordedAnswer(
            part.recorded_answer, results, said, list(choices_in([tool.parameters for tool in self.tools]))
        )

    @property
    def criteria(self) -> list[tuple[int, str]]:
        parts = enumerate(self.parts, 1)
        return [(number, each) for number, part in parts for each in filter(None, (*part.judge, part.comparison))]

    def graphs_of(self, part: Part) -> list[Graph]:
        """None at all where any call may be right. Beside other parts' steps, a part with none needs no call."""
        return part.graphs or ([Graph([])] if self.has_steps and not self.leaves_the_way_open else [])

    @cached_property
    def leaves_the_way_open(self) -> bool:
        """It has an end state, and no step that says how the state changes."""
        if self.end_state is None:
            return False
        return not any(self.has_side_effects(step.tool, step.args) for step in self.all_steps)

    def has_side_effects(self, name: str, arguments: Json | None) -> bool:
        """An agent also has tools that its dataset does not mention."""
        tool = self.tool(name)
        return has_side_effects(name, arguments, tool.side_effects if tool else None)

    def turn_limit(self, of_the_run: int) -> int:
        return self.max_turns if self.max_turns and of_the_run == DEFAULT_MAX_TURNS else of_the_run

    def levels(self) -> list[list[Step]]:
        """Of every part and plan."""
        return [level for part in self.parts for graph in part.graphs for level in graph.levels]

    @property
    def clock(self) -> dt.datetime:
        return dt.datetime.fromisoformat(self.now or DEFAULT_NOW)

    def tool(self, name: str) -> OfferedTool | None:
        return next((tool for tool in self.tools if tool.name == name), None)

    @cached_property
    def zone(self) -> dt.tzinfo:
        """The user's time zone, in which every time that names none is read."""
        return self.clock.tzinfo or dt.UTC

    def expected_arguments(self, step: Step) -> Json:
        for tool in self.tools:
            if tool.name == step.tool and tool.takes_sets:
                return dict(with_sets_unordered(step.args, tool.parameters, tool.parameters))
        return step.args

    def accepts(self, step: Step, arguments: Json | None) -> bool:
        if self.is_drafted and not _has_the_same_letters(step.args, arguments):
            return False
        return arguments_match(self.expected_arguments(step), arguments or {}, exact=step.exact, zone=self.zone)

    def stored(self) -> Json:
        return self.model_dump(exclude_defaults=True, exclude={"tools"}) | {"tools": [t.stored for t in self.tools]}

    def stored_text(self) -> str:
        return json.dumps(self.stored())

    def masked_like(self, stored: Json, recovery: Recovery | None = None) -> "Case":
        """With the placeholders that a stored copy has for its secrets, as that copy's trials do."""
        if not PLACEHOLDER.search(json.dumps(stored)):
            return self
        return StoredCases().read((recovery or Recovery()).as_stored(stored, self.stored()))


def _has_the_same_letters(expected: Any, actual: Any) -> bool:
    """Other cases forgive case and spacing, but in a command or an id those matter."""
    if isinstance(expected, dict) and isinstance(actual, dict):
        return all(_has_the_same_letters(value, actual.get(name)) for name, value in expected.items())
    return not (isinstance(expected, str) and isinstance(actual, str)) or expected.strip() == actual.strip()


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
