"""What a strategy is. A new one is a module here with a `STRATEGIES` tuple, and `TECHNIQUES` if it offers a tool."""

import importlib
import operator
import pkgutil
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, ClassVar

from pydantic import BaseModel, ConfigDict, Field, model_validator

from evalkit.cases.tools import OfferedTool
from evalkit.json_values import Json
from evalkit.messages import ToolOffer
from evalkit.models.model import Model
from evalkit.rewriting.calls import CallReader
from evalkit.trial import Block, Call, Program

CallTools = Callable[[Sequence[Call]], Awaitable[None]]  # puts each call's output or error on it


@dataclass(frozen=True)
class Answer:
    value: Any
    is_error: bool = False
    program: Program | None = None  # that gave it

    @classmethod
    def of(cls, program: Program) -> "Answer":
        return cls(program.output, program.is_error, program)


class Technique(ABC):
    """A way to make calls through a tool of evalkit's own."""

    key: ClassVar[str]  # the field of a stored strategy that holds its wording
    noun: ClassVar[str] = "its tool"  # as in "The model used ... in 3 trials"
    gist: ClassVar[str] = "offers a tool of its own"  # for a reader who has never heard of it
    only_adds_tools: ClassVar[bool] = False  # and its calls are all in the block, so that a proxy can apply it
    reserved_names: ClassVar[tuple[str, ...]] = ()
    runs_code: ClassVar[bool] = False  # the model's, which has to be told the types of the results

    def __init__(self, wording: Json | None, tools: Sequence[OfferedTool] = ()) -> None:
        """With no wording it is not on offer, though a model may still use it. Only our own loop has the tools."""
        self.wording, self.tools = wording, tools

    def check_installed(self) -> None:
        """Raises EvalkitError. A replay does not ask."""
        return

    @abstractmethod
    def offer(self, offers: list[ToolOffer], tools: Sequence[OfferedTool]) -> list[ToolOffer]:
        """The request's tools, from those so far."""

    def has_added(self, name: str, description: str) -> bool:
        """Of a tool in a request that it has been applied to."""
        return name in self.reserved_names

    @abstractmethod
    def describe(self) -> str:
        """What it offers, for a report's method."""

    def obstacle(self, model: Model, strategy: "Strategy") -> str | None:
        """Why this model cannot be offered it."""
        return None

    def calls_in(self, block: Block, reader: CallReader) -> list[Call] | None:
        """The calls that the block shows, or None if it is not this technique's."""
        return None

    async def answer(self, block: Block, calls: list[Call], call_tools: CallTools) -> Answer:
        """By default a list, in the calls' order, and with nothing that could encourage more of them."""
        if block.error:
            return Answer(block.error, is_error=True)
        await call_tools(calls)
        outcomes = ({"error": call.error} if call.error else {"output": call.output} for call in calls)
        return Answer([{"tool_name": call.name} | outcome for call, outcome in zip(calls, outcomes, strict=True)])


class Strategy(BaseModel):
    """A strategy's exact wording, as it is stored with a run or a cassette. Each further field is a technique's."""

    model_config = ConfigDict(extra="allow")

    name: str
    system: str = ""
    serial: bool = False
    replace_system: str | None = Field(None, exclude_if=lambda text: text is None)
    hide_tools: list[str] = Field([], exclude_if=operator.not_)
    descriptions: dict[str, str] = Field({}, exclude_if=operator.not_)  # by tool

    @model_validator(mode="before")
    @classmethod
    def _without_unused_techniques(cls, fields: Json) -> Json:
        return {name: value for name, value in fields.items() if value is not None}

    @property
    def wordings(self) -> dict[str, Json]:
        return self.model_extra or {}

    @property
    def techniques(self) -> list[Technique]:
        wordings = self.wordings
        return [kind(wordings[kind.key]) for kind in all_techniques() if kind.key in wordings]

    @property
    def edits_the_case(self) -> bool:
        return bool(self.replace_system is not None or self.hide_tools or self.descriptions)

    @property
    def gists(self) -> list[str]:
        changes = {
            "switches parallel calls off": self.serial,
            "replaces the system prompt": self.replace_system is not None,
            "adds to the system prompt": self.system,
            "hides some tools": self.hide_tools,
            "rewords some tools": self.descriptions,
        }
        return [*(each.gist for each in self.techniques), *(text for text, does in changes.items() if does)]

    def obstacle(self, model: Model) -> str | None:
        """Why its trials on this model are skipped."""
        if self.serial and not model.codec.can_forbid_parallel:
            return "Gemini has no switch to turn parallel calls off."
        return next(filter(None, (each.obstacle(model, self) for each in self.techniques)), None)

    def system_for(self, own: str | None) -> str:
        return "\n\n".join(filter(None, [own if self.replace_system is None else self.replace_system, self.system]))

    def shown(self, tools: Sequence[OfferedTool]) -> list[OfferedTool]:
        return [tool for tool in tools if tool.name not in self.hide_tools]

    def offers(self, tools: Sequence[OfferedTool]) -> tuple[ToolOffer, ...]:
        tools, reworded = self.shown(tools), self.descriptions
        offers = [tool.for_request for tool in tools]
        offers = [replace(each, description=reworded[each.name]) if each.name in reworded else each for each in offers]
        for technique in self.techniques:
            offers = technique.offer(offers, tools)
        return tuple(offers)


@cache
def _modules() -> list[Any]:
    package = importlib.import_module(str(__package__))
    return [importlib.import_module(f"{__package__}.{each.name}") for each in pkgutil.iter_modules(package.__path__)]


def all_techniques() -> list[type[Technique]]:
    return [kind for module in _modules() for kind in vars(module).get("TECHNIQUES", ())]


def built_in_strategies() -> dict[str, Strategy]:
    return {each.name: each for module in _modules() for each in getattr(module, "STRATEGIES", ())}
