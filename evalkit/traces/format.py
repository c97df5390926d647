"""What a trace format is, and how the one for a value is found."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, ClassVar

from evalkit.errors import EvalkitError
from evalkit.json_values import Json
from evalkit.plugins import declared_in
from evalkit.traces.observed import Conversation, Definitions, ObservedRequest, PassedOver, ToolRun, TraceOutcome
from evalkit.traces.shelf import Shelf
from evalkit.traces.spans import Event, Span
from evalkit.traces.traffic import Traffic

Found = ObservedRequest | Conversation | ToolRun | Span | Event | Traffic | Definitions | TraceOutcome | PassedOver
_DEEPEST = 8


@dataclass
class Entry:
    """A JSON value from a file."""

    value: Any
    position: int | None = None  # within its array
    within: Json = field(default_factory=dict)  # the object that held it


@dataclass(frozen=True)
class CodingAgent:
    """What its user can change, for the words of a fix."""

    rules: str = "the agent's instructions"  # the file that holds them
    limit: str = ""  # a sentence, after a space, on the setting that cuts long results


class Format(ABC):
    """Reads the values that it claims, of one file. To add one, put a file in `formats/` that sets `FORMAT`:

    class Notes(Format):
        name = "notes"

        @staticmethod
        def claims(value):
            return isinstance(value, dict) and "asked" in value

        def read(self, entry):
            note, session = entry.value, Session(self.source, entry.value.get("id"))
            session.user_says(note["asked"])
            for step in note["steps"]:
                set_tokens(session.model_replies(step.get("said", "")), step["tokens_in"], step["tokens_out"])
                for call in step.get("calls", ()):
                    session.tool_returns(session.model_calls(call["tool"], call["args"]), Returned(call["gave"], False))
            yield from session.finish()

    FORMAT = Notes

    `Session` suits any log of whole conversations. Separate requests are yielded as `Traffic` or as a `Span`, in any
    order, and are joined later. Raise `Unreadable` for a bad entry.
    """

    name: ClassVar[str]  # as --format and trials.csv give it
    order: ClassVar[int] = 0  # the lowest is asked first, so a format that claims broadly has a high one
    holders: ClassVar[tuple[str, ...]] = ()  # the keys under which its files nest their entries
    is_a_session: ClassVar[bool] = False  # an agent's own log: all its lines are its own, and the last may be torn
    coding_agent: ClassVar[CodingAgent | None] = None  # that writes it, and that its user did not write

    def __init__(self, source: str) -> None:
        self.source, self.shelf = source, Shelf()

    @staticmethod
    @abstractmethod
    def claims(value: Any) -> bool:
        """By its content alone."""

    @staticmethod
    def needs_its_array(value: Any) -> bool:
        """Whether a value that it claims is only a piece of the array that it is in."""
        return False

    @staticmethod
    def keeps_beside_its_traces(path: Path) -> bool:
        """Whether this file or folder is one that its agent writes, and that is no trace or only repeats one."""
        return False

    @staticmethod
    def values_in_binary(data: bytes) -> list[Json] | None:
        """For a format whose files are not text. None if these bytes are not its own."""
        return None

    @abstractmethod
    def read(self, entry: Entry) -> Iterable[Found]: ...

    def finish(self) -> Iterable[Found | Entry]:
        """What it held back until the file's end. An entry goes to `read`, so that one bad one spoils no other."""
        return ()


@cache
def formats() -> list[type[Format]]:
    return sorted(declared_in(f"{__package__}.formats", "FORMAT"), key=lambda each: each.order)


def format_named(name: str) -> type[Format]:
    by_name = {each.name: each for each in formats()}
    if (found := by_name.get(name.strip().lower().replace("_", "-"))) is None:
        raise EvalkitError(f"--format: there is no format '{name}'. The formats are {known_formats()}.")
    return found


def coding_agent_of(format_name: str | None) -> CodingAgent | None:
    return next((each.coding_agent for each in formats() if each.name == format_name), None)


def known_formats() -> str:
    return ", ".join(sorted(each.name for each in formats()))


@cache
def _holders() -> frozenset[str]:
    return frozenset(name for each in formats() for name in each.holders)


def format_of(value: Any, only: type[Format] | None = None) -> type[Format] | None:
    return next((each for each in ([only] if only else formats()) if each.claims(value)), None)


def stands_alone(value: Any) -> bool:
    """Whether it can be read without the rest of its array."""
    if found := format_of(value):
        return not found.needs_its_array(value)
    return isinstance(value, dict) and not _holders().isdisjoint(value)


def entries_in(entry: Entry, only: type[Format] | None, depth: int = 0) -> Iterator[tuple[type[Format] | None, Entry]]:
    """The entry with its format, or else each that it holds. One that is not recognized has no format."""
    value = entry.value
    if (found := format_of(value, only)) or depth > _DEEPEST or not isinstance(value, dict | list):
        yield found, entry
    elif isinstance(value, list):
        for number, item in enumerate(value, 1):
            yield from entries_in(Entry(item, number, entry.within), only, depth + 1)
    elif names := [name for name in value if name in _holders()] or [n for n in value if _holds_entries(value[n])]:
        for name in names:
            yield from entries_in(Entry(value[name] or [], entry.position, value), only, depth + 1)
    else:
        yield None, entry


def _holds_entries(value: Any) -> bool:
    if isinstance(value, dict):
        return stands_alone(value) or any(map(stands_alone, value.values()))
    return isinstance(value, list) and bool(value) and (stands_alone(value[0]) or stands_alone(value))
