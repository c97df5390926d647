"""What the five dialects share."""

import base64
import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from evalkit.simulator.behaviours import Message, Offer
from evalkit.trace import Json

_FRAGMENT_LENGTH = 12


class Rejected(Exception):
    """A request that the vendor would answer with a 400."""


@dataclass(frozen=True)
class Outgoing:
    model: str
    turn: int
    message: Message
    input_tokens: int
    output_tokens: int

    def calls(self, prefix: str) -> list[tuple[str, str, Json]]:
        """Each block's id, name and arguments."""
        return [(call_id(prefix, self.turn, n), *block) for n, block in enumerate(self.message.blocks)]


class Dialect(ABC):
    @abstractmethod
    def offer(self, request: Json) -> Offer: ...

    @abstractmethod
    def check_tools(self, request: Json) -> None:
        """Raises Rejected."""

    @abstractmethod
    def check_history(self, request: Json) -> int:
        """The number of assistant turns so far. Raises Rejected."""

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
    return {tool["name"]: tool[schema_field] for tool in tools}


def check_results(prefix: str, turn: int, calls: Sequence[str | None], results: Sequence[str | None]) -> None:
    """The calls have the ids that were given out, and each has exactly one result."""
    if list(calls) != [call_id(prefix, turn, position) for position in range(len(calls))]:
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


def check_signature(turn: int, echoed: Iterable[str | None]) -> None:
    if signature(turn) not in echoed:
        raise Rejected(f"The signed reasoning of assistant turn {turn} was not passed back unchanged.")


def fragments(text: str) -> list[str]:
    return [text[start : start + _FRAGMENT_LENGTH] for start in range(0, len(text), _FRAGMENT_LENGTH)]


def frame(data: Json, name_field: str | None = None) -> str:
    name = f"event: {data[name_field]}\n" if name_field else ""
    return f"{name}data: {json.dumps(data, ensure_ascii=False)}\n\n"


def rounds(items: Sequence[Json], result_type: str, opening_type: str) -> Iterator[tuple[list[Json], list[Json]]]:
    """Split a flat history, after its first item, into the model's items and the results that follow them."""
    own: list[Json] = []
    results: list[Json] = []
    for item in items[1:]:
        if item.get("type") != result_type and (results or (own and item.get("type") == opening_type)):
            yield own, results
            own, results = [], []
        (results if item.get("type") == result_type else own).append(item)
    if own or results:
        yield own, results
