"""What a trace format is, and how the one for a value is found."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Any, ClassVar

from evalkit.json_values import Json
from evalkit.plugins import declared_in
from evalkit.traces.index import Shelf
from evalkit.traces.observed import Conversation, Definitions, ObservedRequest, PassedOver, ToolRun
from evalkit.traces.spans import Event, Span
from evalkit.traces.traffic import Traffic

Found = ObservedRequest | Conversation | ToolRun | Span | Event | Traffic | Definitions | PassedOver
_DEEPEST = 8


@dataclass
class Entry:
    """A JSON value from a file."""

    value: Any
    position: int | None = None  # within its array
    within: Json = field(default_factory=dict)  # the object that held it


class Format(ABC):
    """Reads the values that it claims, of one file. To add one, put a file in `formats/` that sets `FORMAT`:

    class Notes(Format):
        name = "notes"

        @staticmethod
        def claims(value):
            return isinstance(value, dict) and "asked" in value

        def read(self, entry):
            history = [Message.said("user", entry.value["asked"])]
            yield ObservedRequest(history, Turn(entry.value["answered"]), self.source)

    FORMAT = Notes

    Requests are joined into conversations later, so they may come in any order. Raise `Unreadable` for a bad entry.
    """

    name: ClassVar[str]
    order: ClassVar[int] = 0  # the lowest is asked first, so a format that claims broadly has a high one
    holders: ClassVar[tuple[str, ...]] = ()  # the keys under which its files nest their entries

    def __init__(self, source: str, shelf: Shelf) -> None:
        self.source, self.shelf = source, shelf

    @staticmethod
    @abstractmethod
    def claims(value: Any) -> bool:
        """By its content alone."""

    @staticmethod
    def needs_its_array(value: Any) -> bool:
        """Whether a value that it claims is only a piece of the array that it is in."""
        return False

    @abstractmethod
    def read(self, entry: Entry) -> Iterable[Found]: ...

    def finish(self) -> Iterable[Found | Entry]:
        """What it held back until the file's end. An entry goes to `read`, so that one bad one spoils no other."""
        return ()


@cache
def formats() -> list[type[Format]]:
    return sorted(declared_in(f"{__package__}.formats", "FORMAT"), key=lambda each: each.order)


@cache
def _holders() -> frozenset[str]:
    return frozenset(name for each in formats() for name in each.holders)


def format_of(value: Any) -> type[Format] | None:
    return next((each for each in formats() if each.claims(value)), None)


def stands_alone(value: Any) -> bool:
    """Whether it can be read without the rest of its array."""
    if found := format_of(value):
        return not found.needs_its_array(value)
    return isinstance(value, dict) and not _holders().isdisjoint(value)


def entries_in(entry: Entry, depth: int = 0) -> Iterator[tuple[type[Format] | None, Entry]]:
    """The entry with its format, or else each that it holds. One that is not recognized has no format."""
    value = entry.value
    if (found := format_of(value)) or depth > _DEEPEST or not isinstance(value, dict | list):
        yield found, entry
    elif isinstance(value, list):
        for number, item in enumerate(value, 1):
            yield from entries_in(Entry(item, number, entry.within), depth + 1)
    elif names := [name for name in value if name in _holders()] or [n for n in value if _holds_entries(value[n])]:
        for name in names:
            yield from entries_in(Entry(value[name] or [], entry.position, value), depth + 1)
    else:
        yield None, entry


def _holds_entries(value: Any) -> bool:
    if isinstance(value, dict):
        return stands_alone(value) or any(map(stands_alone, value.values()))
    return isinstance(value, list) and bool(value) and (stands_alone(value[0]) or stands_alone(value))
