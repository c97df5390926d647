"""What every codec takes and gives. A codec builds and reads plain dicts; it sends nothing."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, ClassVar

from evalkit.json_values import Json
from evalkit.messages import Message, Request, ToolOffer, ToolResult
from evalkit.text import as_text
from evalkit.trial import Block, Program, Stop, Turn, read_block


@dataclass
class Reply:
    """An assistant message: normalized, and as it must go back in the next request."""

    turn: Turn
    echo: list[Json]
    call_items: list[Json]  # the part of `echo` that holds each block
    response_id: str | None = None
    model: str | None = None
    carried: Json = field(default_factory=dict)  # fields that the next request must have

    @property
    def echoes_broken_arguments(self) -> bool:
        """Protocols whose arguments are objects cannot send them back."""
        pairs = zip(self.turn.blocks, self.call_items, strict=True)
        return any(block.raw_arguments and json.dumps(block.raw_arguments) in json.dumps(item) for block, item in pairs)


class Reader(ABC):
    """Folds one response, whole or event by event, into a reply."""

    def __init__(self) -> None:
        self.turn = Turn()
        self.now: float | None = None
        self.ended = False
        self.ready: list[Block] = []

    @abstractmethod
    def read_whole(self, body: Json) -> None: ...

    @abstractmethod
    def read_event(self, event: Json) -> None: ...

    @abstractmethod
    def finish(self) -> Reply: ...

    def saw_content(self) -> None:
        if self.turn.ttft_s is None:
            self.turn.ttft_s = self.now

    def announce(self, name: str, arguments: Any) -> None:
        """Offer a call for an early start. Empty text may yet turn out to be cut off, so it waits."""
        block = read_block(name, arguments)
        if arguments != "" and block.arguments is not None:
            block.ready_s = self.now
            self.ready.append(block)

    def add_block(self, name: str | None, arguments: Any, provider_id: str | None, ready_s: float | None) -> Block:
        block = read_block(name or "", arguments, provider_id)
        block.ready_s = ready_s
        self.turn.blocks.append(block)
        return block

    def end_program(self, program_id: str, output: str, *, is_error: bool) -> None:
        """It may have begun in an earlier response."""
        programs = self.turn.programs
        if not (program := next((each for each in programs if each.id == program_id), None)):
            programs.append(program := Program(program_id, None))
        program.output, program.is_error = output, is_error

    def settle(self, provider_stop: Any, stop: Stop, *, last_arguments: Any = None) -> None:
        """Set the stop reason. Short of truncation, refusal or malformation, the calls decide it."""
        turn = self.turn
        turn.provider_stop = None if provider_stop is None else str(provider_stop)
        if stop == "truncated" and turn.blocks and last_arguments == "":
            turn.blocks[-1].arguments, turn.blocks[-1].raw_arguments = None, ""
        ended = {program.id for program in turn.programs if program.output is not None}
        if stop in ("truncated", "refused", "malformed"):
            turn.stop = stop
        elif any(block.caller not in ended for block in turn.blocks):
            turn.stop = "tool_calls"
        elif stop == "paused":
            turn.stop = stop
        elif stop == "tool_calls" and not turn.text.strip():
            turn.stop, turn.detail = "malformed", "The message stopped for tool calls, but held none and no text."
        else:
            turn.stop = "end"


class Codec(ABC):
    """Turns requests and messages, in no protocol's terms, into one protocol's JSON and back."""

    id_field: ClassVar[str | None]  # where a call item keeps its id; None where results pair by position
    can_forbid_parallel: ClassVar[bool]
    results_share_a_message: ClassVar[bool] = False
    results_come_first: ClassVar[bool] = False  # ahead of any other text that follows the calls
    sends_strict: ClassVar[bool] = False
    history_field: ClassVar[str]

    @abstractmethod
    def write_request(self, request: Request) -> Json: ...

    @abstractmethod
    def write_message(self, message: Message) -> list[Json]: ...

    @abstractmethod
    def read_request(self, body: Json) -> Request: ...

    @abstractmethod
    def reader(self) -> Reader: ...

    def refusals(self, tool: ToolOffer) -> Iterator[str]:
        """What its vendor refuses in a definition, and no rewriting can mend."""
        yield from ()

    def write_messages(self, messages: Iterable[Message]) -> list[Json]:
        return [item for message in messages for item in self.write_message(message)]

    def next_request(self, body: Json, reply: Reply, answer: Message) -> Json:
        """The model's message goes back as it came, followed by its results or by what the user says next."""
        added = self.write_message(answer) if answer.content else []
        return body | reply.carried | {self.history_field: [*body[self.history_field], *reply.echo, *added]}

    def result_for(self, reply: Reply, position: int, value: Any, *, is_error: bool = False) -> ToolResult:
        item = reply.call_items[position]
        caller = item["caller"] if reply.turn.blocks[position].caller else None
        return ToolResult(item.get(self.id_field or "id") or None, item.get("name"), value, is_error, caller)

    def give_missing_ids(self, reply: Reply, turn_number: int) -> None:
        """Make up an id for each block that could not otherwise be answered, and count that as a repair."""
        if self.id_field is None:
            return
        taken: set[str] = set()
        for position, (block, item) in enumerate(zip(reply.turn.blocks, reply.call_items, strict=True), 1):
            if not block.provider_id or block.provider_id in taken:
                block.repairs.append("duplicate_id" if block.provider_id else "missing_id")
                item[self.id_field] = f"ek{turn_number:03}{position:04}"  # Mistral takes nine letters or digits
            taken.add(item[self.id_field])


def result_text(result: ToolResult) -> str:
    """For protocols that have no error flag."""
    return as_text({"error": result.value} if result.is_error else result.value)


def total(counts: Iterable[int | None]) -> int | None:
    known = [number for number in counts if number is not None]
    return sum(known) if known else None


def legal_name(name: str | None) -> str:
    """Models invent names such as `multi_tool_use.parallel` that their own API refuses in a history."""
    return re.sub(r"[^a-zA-Z0-9_-]", "_", name or "unnamed")


def arguments_text(arguments: Any) -> str:
    return arguments or "{}" if isinstance(arguments, str) else json.dumps(arguments or {})


def text_of(content: Any) -> str:
    """The visible text of content that is a string or a list of parts."""
    if isinstance(content, list):
        return "".join(part if isinstance(part, str) else part.get("text") or "" for part in content)
    return "" if content is None else as_text(content)


def tool_name(name: str) -> str:
    """As a dataset may have it."""
    return legal_name(name)[:64]
