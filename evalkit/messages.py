"""What is said in a conversation, in no protocol's terms. Codecs write these to a request, and read them from one.

They hold what a reader would see. Signatures and reasoning are not in them: those go back as the vendor sent them.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

from evalkit.json_values import Json, first
from evalkit.text import as_text
from evalkit.trial import Block

HIDDEN = "__REDACTED__"  # what OpenInference leaves where it hides content
Role = Literal["user", "assistant"]


@dataclass(frozen=True)
class Text:
    """Words of the user's or the model's."""

    text: str


@dataclass(frozen=True)
class ToolUse:
    """A call as a message holds it."""

    id: str | None
    name: str | None
    arguments: Any  # an object, or text where the protocol sends it so
    namespace: str | None = None


@dataclass(frozen=True)
class ToolResult:
    """What was sent back for a call."""

    id: str | None
    name: str | None
    value: Any
    is_error: bool = False
    caller: Json | None = None  # of its call, where a vendor's program made it


Content = Text | ToolUse | ToolResult
C = TypeVar("C", Text, ToolUse, ToolResult)


@dataclass(frozen=True)
class Message:
    """Results are in the user's messages, as they come from the user's side."""

    role: Role
    content: tuple[Content, ...]

    @classmethod
    def said(cls, role: Role, text: str) -> "Message":
        return cls(role, (Text(text),))

    def of(self, kind: type[C]) -> list[C]:
        return [each for each in self.content if isinstance(each, kind)]

    @property
    def text(self) -> str:
        return "".join(each.text for each in self.of(Text))


def all_of(kind: type[C], messages: Iterable[Message]) -> list[C]:
    return [each for message in messages for each in message.of(kind)]


@dataclass(frozen=True)
class ToolOffer:
    """A tool as a request carries it."""

    name: str
    description: str
    parameters: Json
    strict: bool | None = False  # None where its author did not say, and the schema is strict as it stands
    for_programs: bool = False  # only the vendor's own code may call it
    side_effects: bool | None = None  # as its author declared. This and the next are for strategies, and are not sent
    result_type: str | None = None

    def declaration(self, schema_field: str = "parameters") -> Json:
        return {"name": self.name, "description": self.description, schema_field: self.parameters}


@dataclass(frozen=True)
class Request:
    """Reading one fills in its messages, `serial` and `previous_id`."""

    messages: list[Message]
    model: str = ""
    system: str = ""
    tools: tuple[ToolOffer, ...] = ()
    serial: bool = False
    stream: bool = False
    max_output_tokens: int | None = None
    temperature: float | None = None
    reasoning_effort: str | None = None
    compatible_host: bool = False  # not the protocol's own vendor
    previous_id: str | None = None  # the server holds what came before


def plain_text(value: Any) -> str:
    """Of text, a part, a message, or a list of any of them."""
    if isinstance(value, list):
        return "\n".join(filter(None, map(plain_text, value)))
    if isinstance(value, dict):
        return plain_text(first(value, "text", "content", "parts"))
    return "" if value in (None, HIDDEN) or isinstance(value, bytes) else as_text(value)


def use_of(block: Block) -> ToolUse:
    return ToolUse(block.provider_id, block.name, block.arguments)
