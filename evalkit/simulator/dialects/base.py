"""What the five dialects share."""

import base64
import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from evalkit.json_values import Json
from evalkit.simulator.behaviours import Message, Offer

Speaker = Literal["user", "model", "model_opens", "result"]
_FRAGMENT_LENGTH = 12


class Rejected(Exception):
    """A request that the vendor would answer with a 400."""


@dataclass(frozen=True)
class Outgoing:
    """A reply that is about to be written."""

    model: str
    turn: int
    message: Message
    input_tokens: int
    output_tokens: int
    is_signed: bool = True  # it starts with reasoning, which must come back
    cached_tokens: int = 0  # of the input, as are the next
    cache_write_tokens: int = 0

    def calls(self, prefix: str) -> list[tuple[str, str, Json]]:
        """Each block's id, name and arguments."""
        return [(call_id(prefix, self.turn, n), *block) for n, block in enumerate(self.message.blocks)]


@dataclass
class Progress:
    """How far a request's conversation has come."""

    turns: int = 0  # the simulated model's own
    said: list[str] = field(default_factory=list)  # by the user, from the case's prompt on
    turns_since: int = 0
    own: list[list[Json]] = field(default_factory=list)  # each of its turns, as the request has it


class Dialect(ABC):
    """Checks one protocol's requests as its vendor would, and writes its replies."""

    wants_signatures = True
    caches_unasked = True

    def asks_for_reasoning(self, request: Json) -> bool:
        """Whether a vendor's reply to this request would be signed."""
        return True

    @abstractmethod
    def offer(self, request: Json) -> Offer: ...

    @abstractmethod
    def check_tools(self, request: Json) -> None:
        """Raises Rejected."""

    @abstractmethod
    def items(self, request: Json) -> list[tuple[Speaker, Json]]:
        """The conversation's items, each with whose it is. One that opens a model's message is "model_opens"."""

    @abstractmethod
    def check_round(self, own: list[Json], results: list[Json], turn: int | None) -> None:
        """One message of the model's, and what answers it. `turn` is None if another wrote it. Raises Rejected."""

    def user_messages(self, request: Json) -> list[str]:
        return [words for words, _, _ in _rounds(self.items(request)) if words is not None]

    def check_history(self, request: Json, earlier_user_messages: int = 0) -> Progress:
        items = self.items(request)
        if items[-1][0] not in ("user", "result"):
            raise Rejected("No tool result or user message follows the last assistant message.")
        progress, said = Progress(), 0
        for words, own, results in _rounds(items):
            if words is not None:
                said, progress.turns_since = said + 1, 0
                if said > earlier_user_messages:
                    progress.said.append(words)
                continue
            is_own = said > earlier_user_messages
            progress.turns, progress.turns_since = progress.turns + is_own, progress.turns_since + 1
            if is_own:
                progress.own.append(own)
            self.check_round(own, results, progress.turns if is_own else None)
        return progress

    @abstractmethod
    def whole(self, outgoing: Outgoing) -> Json: ...

    @abstractmethod
    def stream(self, outgoing: Outgoing) -> Iterator[str]: ...

    @abstractmethod
    def error(self, message: str) -> Json: ...


def call_id(prefix: str, turn: int, position: int) -> str:
    return f"{prefix}_sim_{turn}_{position}"


def signature(turn: int) -> str:
    return base64.b64encode(f"simulated signature {turn} ???>>>".encode()).decode()


def schemas_of(tools: Iterable[Json], schema_field: str) -> dict[str, Json]:
    return {tool["name"]: tool.get(schema_field) or {} for tool in tools if "name" in tool}


def check_results(prefix: str, turn: int | None, calls: Sequence[str | None], results: Sequence[str | None]) -> None:
    """The calls have the ids that were given out, and each has exactly one result."""
    if turn and list(calls) != [call_id(prefix, turn, position) for position in range(len(calls))]:
        raise Rejected(f"The tool call ids of assistant turn {turn} are not the ones that were sent.")
    if unknown := [each for each in results if each not in calls or results.count(each) > 1]:
        raise Rejected(
            f"A tool result has the id '{unknown[0]}', which matches no unanswered call of the turn before it."
        )
    if missing := [each for each in calls if each not in results]:
        raise Rejected(f"No tool result was found directly after the tool call '{missing[0]}'.")


def objects_in(value: object) -> Iterator[Json]:
    if isinstance(value, dict):
        yield value
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from objects_in(inner)


def read_request(body: bytes) -> Json:
    def refuse(constant: str) -> None:
        raise Rejected(f"The request body is not valid JSON: it holds {constant}.")

    request: Json = json.loads(body, parse_constant=refuse)
    return request


def check_signature(turn: int | None, echoed: Iterable[str | None]) -> None:
    if turn and signature(turn) not in (each and each.replace("-", "+").replace("_", "/") for each in echoed):
        raise Rejected(f"The signed reasoning of assistant turn {turn} was not passed back unchanged.")


def fragments(text: str) -> list[str]:
    return [text[start : start + _FRAGMENT_LENGTH] for start in range(0, len(text), _FRAGMENT_LENGTH)]


def frame(data: Json, name_field: str | None = None) -> str:
    name = f"event: {data[name_field]}\n" if name_field else ""
    return f"{name}data: {json.dumps(data, ensure_ascii=False)}\n\n"


def _rounds(items: Sequence[tuple[Speaker, Json]]) -> Iterator[tuple[str | None, list[Json], list[Json]]]:
    """Each is what the user said, or else a model's items and the results that follow them."""
    own: list[Json] = []
    results: list[Json] = []
    for speaker, item in items:
        if (own or results) and (speaker in ("user", "model_opens") or (speaker == "model" and results)):
            yield None, own, results
            own, results = [], []
        if speaker == "user":
            content = item.get("content") or item.get("parts")
            yield (
                content if isinstance(content, str) else "".join(each.get("text") or "" for each in content or ()),
                [],
                [],
            )
        else:
            (results if speaker == "result" else own).append(item)
    if own or results:
        yield None, own, results
