"""What a technique is: a tool of evalkit's own, through which a model makes other calls."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from evalkit.json_values import Json
from evalkit.messages import ToolOffer
from evalkit.rewriting.calls import CallReader
from evalkit.trial import Block, Call, Program

CallTools = Callable[[Sequence[Call]], Awaitable[None]]  # puts each call's output or error on it


@dataclass(frozen=True)
class Answer:
    """The one result that a block gets."""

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
    by_hand: ClassVar[str] = "Offer this beside your own tools:"  # for a user who makes the change in their own code
    only_adds_tools: ClassVar[bool] = False  # and its calls are all in the block, so that a proxy can apply it
    reserved_names: ClassVar[tuple[str, ...]] = ()
    runs_code: ClassVar[bool] = False  # the model's, which has to be told the types of the results

    def __init__(self, wording: Json | None, tools: Sequence[ToolOffer] = ()) -> None:
        """With no wording it is not on offer, though a model may still use it. Only our own loop has the tools."""
        self.wording, self.tools = wording, tools

    def check_installed(self) -> None:
        """Raises EvalkitError. A replay does not ask."""
        return

    @abstractmethod
    def offer(self, offers: list[ToolOffer]) -> list[ToolOffer]:
        """The request's tools, from those so far."""

    def has_added(self, name: str, description: str) -> bool:
        """Of a tool in a request that it has been applied to."""
        return name in self.reserved_names

    @abstractmethod
    def describe(self) -> str:
        """What it offers, for a report's method."""

    def obstacle(self, protocol: str, model: str, cloud: str | None, *, serial: bool) -> str | None:
        """Why this model cannot be offered it."""
        return None

    def calls_in(self, block: Block, reader: CallReader) -> list[Call] | None:
        """The calls that the block shows, or None if it is not this technique's."""
        return None

    async def answer(self, block: Block, calls: list[Call], call_tools: CallTools) -> Answer:
        if not block.error:
            await call_tools(calls)
        return listed_answer(block, calls)


def listed_answer(block: Block, calls: Sequence[Call]) -> Answer:
    """A list in the calls' order, with nothing that could encourage more of them."""
    if block.error:
        return Answer(block.error, is_error=True)
    outcomes = ({"error": call.error} if call.error else {"output": call.output} for call in calls)
    return Answer([{"tool_name": call.name} | outcome for call, outcome in zip(calls, outcomes, strict=True)])
