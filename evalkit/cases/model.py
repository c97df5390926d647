"""The dataset format. These models check a file's form; `loading` checks what its names refer to."""

import datetime as dt
import graphlib
import hashlib
import json
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from evalkit.cases.matchers import arguments_match, check_form, iso_moment, with_sets_unordered
from evalkit.cases.portable import is_strict, portable
from evalkit.cases.typed import TypedNumber
from evalkit.errors import suggest
from evalkit.messages import ToolOffer
from evalkit.trace import Json, listed

DEFAULT_NOW = "2025-03-12T09:00:00"


def _one_or_many(value: Any) -> Any:
    return [] if value is None else listed(value)


def _checked(value: Any) -> Any:
    check_form(value)
    return value


def _checked_fact(value: Any) -> Any:
    check_form(value, in_answer=True)
    return value


def _checked_moment(text: str) -> str:
    if iso_moment(text) is None:
        raise ValueError(f"'{text}' is not a date and time. Write it as {DEFAULT_NOW}.")
    return text.strip()


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("it is empty. Give it a value.")
    return text.strip()


def _as_typed(value: Any) -> Any:
    return value.text if isinstance(value, TypedNumber) else value


Text = Annotated[str, BeforeValidator(_as_typed), AfterValidator(_not_blank)]
Names = Annotated[list[Text], BeforeValidator(_one_or_many, json_schema_input_type=list[str] | str)]
Expected = Annotated[Any, AfterValidator(_checked)]
Facts = Annotated[
    list[Annotated[Any, AfterValidator(_checked_fact)]], BeforeValidator(_one_or_many, json_schema_input_type=Any)
]
Moment = Annotated[str, AfterValidator(_checked_moment)]


class Record(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)


class ToolDefinition(Record):
    name: str = Field(pattern=r"^[a-zA-Z0-9_-]{1,64}$")
    description: str = ""
    parameters: Json = Field({"type": "object", "properties": {}}, description="A JSON Schema of the arguments.")
    returns: Any = Field(None, description="The answer to a call that matches no step.")
    latency_ms: float = Field(0, ge=0)
    side_effects: bool = Field(False, description="An unexpected or repeated call makes the trial incorrect.")
    parallel_safe: bool = Field(True, description="If false, each call runs alone, in call order.")
    runs_after: Names = Field([], description="Within one message, wait for these tools' calls.")
    max_concurrency: int | None = Field(None, ge=1)
    timeout_s: float | None = Field(None, gt=0)
    strict: bool | None = Field(None, description="OpenAI's strict mode. It is sent only if the schema allows it.")


class OfferedTool(ToolDefinition):
    """A definition, and who answers its calls."""

    kind: Literal["declared", "builtin", "python", "mcp"] = "declared"
    supplied: bool = False  # by --tools or --mcp

    @property
    def answers_from_steps(self) -> bool:
        return self.kind == "declared"

    @property
    def runs_users_code(self) -> bool:
        return self.kind in ("python", "mcp")

    @property
    def is_the_users(self) -> bool:
        """Whether the user wrote its definition, and so can change it."""
        return self.kind != "builtin"

    @cached_property
    def for_model(self) -> Json:
        return {"name": self.name, "description": self.description, "parameters": self.parameters}

    @cached_property
    def for_request(self) -> ToolOffer:
        parameters = portable(self.parameters)
        return ToolOffer(self.name, self.description, parameters, self.strict if is_strict(parameters) else False)

    @cached_property
    def takes_sets(self) -> bool:
        return '"uniqueItems": true' in json.dumps(self.parameters)

    @cached_property
    def stored(self) -> Json:
        return self.model_dump(exclude_defaults=True)

    @cached_property
    def digest(self) -> str:
        content = {name: value for name, value in self.stored.items() if name != "strict"}  # as the first runs have it
        return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


class Step(Record):
    id: Text | None = None
    tool: Text
    args: Annotated[dict[str, Expected], BeforeValidator(lambda value: {} if value is None else value)] = {}
    after: Names = Field(
        [], description="Steps whose results this call needs, so that it must come in a later message."
    )
    returns: Any = Field(None, description='What a declared tool answers. By default {"ok": true}.')
    error: str | None = Field(None, description="The call is expected to fail; a declared tool fails with this text.")
    result: Expected = Field(None, description="Any call to the tool that yields this meets the step.")
    optional: bool = False
    exact: bool = Field(False, description="Refuse arguments that `args` does not list.")
    latency_ms: float | None = Field(None, ge=0)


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
