"""Reads JSON values from a file of any size, and goes on after one that is broken.

Streaming parsers stop at the first error, and logs have torn lines and stray prints. So this drives the standard
decoder over a window, and steps inside only what is too large for it.
"""

import json
import re
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass, field
from typing import Any, TextIO

from evalkit.json_values import MAX_NESTING, Json

WINDOW = 2**21  # characters
MAX_ENTRY_MEGABYTES = 200
CUT_SHORT, NOT_JSON = "it is cut short", "it is not a JSON object or array"
_BLANK = re.compile("[ \t\r\n\ufeff\x1e]*")
_BETWEEN_VALUES = re.compile("[ \t\r\n\ufeff\x1e,]*")
_LINE_THAT_OPENS = re.compile(r"\n\ufeff?(?=[{\[])")
_STREAMED = object()
_LONGEST_CUT_TOKEN = 16  # an error this near the window's end may be only a number or an escape cut in two


@dataclass
class Parsed:
    """A value, or why there is none, with its place."""

    line: int
    value: Any = None
    problem: str | None = None
    position: int | None = None  # within its array
    within: Json = field(default_factory=dict)  # the object that holds that array, as far as it has been read


class _Broken(Exception):
    pass


Walk = Generator[Parsed, None, Any]


class JsonStream:
    """Iterates over a file's values."""

    def __init__(self, file: TextIO, stands_alone: Callable[[Any], bool], first_line: int = 1) -> None:
        """An array whose first item stands alone is given item by item, wherever it is."""
        self._file, self._stands_alone = file, stands_alone
        self._decode = json.JSONDecoder().raw_decode
        self._text, self._at, self._is_all_read = "", 0, False
        self._line, self._counted_to = first_line, 0
        self._within: list[Json] = [{}]
        self._held = 0  # characters read since anything was given

    def __iter__(self) -> Iterator[Parsed]:
        while self._next_character(_BETWEEN_VALUES):
            line, self._held, self._within = self._current_line(), 0, [{}]
            try:
                if self._text[self._at] not in "{[":
                    raise _Broken(NOT_JSON)
                if (value := (yield from self._value(0))) is not _STREAMED:
                    yield Parsed(line, value)
            except _Broken as broken:
                stopped_at = self._current_line()
                self._skip_to_the_next_value()
                last = self._current_line() - self._text[: self._at].endswith("\n")
                skipped = f". Nothing from there to line {last:,} was read" if last > stopped_at else ""
                yield Parsed(stopped_at, problem=f"{broken}{skipped}")

    def _fill(self, characters: int) -> None:
        if len(self._text) - self._at < characters and not self._is_all_read:
            self._current_line()
            more = self._file.read(max(characters, 2 * WINDOW))
            self._text, self._is_all_read = self._text[self._at :] + more, not more
            self._at = self._counted_to = 0
            self._held += len(more)
            self._fill(characters)

    def _current_line(self) -> int:
        self._line += self._text.count("\n", self._counted_to, self._at)
        self._counted_to = self._at
        return self._line

    def _next_character(self, blank: re.Pattern[str] = _BLANK) -> str:
        while True:
            skipped = blank.match(self._text, self._at)
            self._at = skipped.end() if skipped else self._at
            is_found = self._at < len(self._text) or self._is_all_read
            if not self._is_all_read:
                self._fill(WINDOW)
            if is_found:
                return self._text[self._at : self._at + 1]

    def _skip_to_the_next_value(self) -> None:
        while not (opening := _LINE_THAT_OPENS.search(self._text, self._at)):
            self._at = max(self._at, len(self._text) - (0 if self._is_all_read else 2))
            if self._is_all_read:
                return
            self._fill(WINDOW)
        self._at = opening.end()

    def _value(self, depth: int) -> Walk:
        opening = self._next_character()
        while True:
            if self._held > MAX_ENTRY_MEGABYTES * 2**20 + 4 * WINDOW:
                raise _Broken(f"this one entry is larger than the limit of {MAX_ENTRY_MEGABYTES} MB")
            try:
                value, self._at = self._decode(self._text, self._at)
                return value
            except RecursionError:
                raise _Broken("it is nested too deeply") from None
            except json.JSONDecodeError as error:
                is_at_the_end = error.pos > len(self._text) - _LONGEST_CUT_TOKEN or "Unterminated" in error.msg
                goes_on = is_at_the_end and not self._is_all_read
                if opening and opening in "{[" and depth < MAX_NESTING and (goes_on or depth or not self._is_a_line()):
                    return (yield from self._array(depth + 1) if opening == "[" else self._object(depth + 1))
                if not goes_on:
                    raise _Broken(CUT_SHORT if is_at_the_end else self._why(error)) from None
                self._fill(2 * (len(self._text) - self._at))
            except ValueError:
                raise _Broken("it holds a number with too many digits") from None

    def _is_a_line(self) -> bool:
        """Of JSON Lines, so that what follows is no part of it."""
        end = self._text.find("\n", self._at)
        is_followed = end >= 0 and self._text[end : end + 200].lstrip("\r\n\ufeff")[:1] in ("{", "[")
        return is_followed and len(self._text[self._at : end].strip()) > 1

    def _why(self, error: json.JSONDecodeError) -> str:
        if self._text[error.pos : error.pos + 1] == "\n" or self._text[error.pos - 1] == "\n":
            return CUT_SHORT
        return f"it is not valid JSON ({error.msg.removesuffix(' at')})"

    def _is_closed_by(self, closing: str, *, is_first: bool) -> bool:
        character = self._next_character()
        if character != closing and is_first:
            return False
        if character not in (closing, ","):
            raise _Broken(f"it is not valid JSON (a ',' or '{closing}' is missing)" if character else CUT_SHORT)
        self._at += 1
        if character == "," and self._next_character() == closing:
            raise _Broken(f"it is not valid JSON (there is a ',' before the '{closing}')")
        return character == closing

    def _array(self, depth: int) -> Walk:
        self._at += 1
        items: list[Any] = []
        position, is_streamed = 0, False
        while not self._is_closed_by("]", is_first=not position):
            self._next_character()
            line, position = self._current_line(), position + 1
            item = yield from self._value(depth)
            is_streamed = is_streamed or item is _STREAMED or (not any(items) and self._stands_alone(item))
            if not is_streamed:
                items.append(item)
            elif item is not _STREAMED:
                yield from (Parsed(line, each, None, number, self._within[-1]) for number, each in enumerate(items, 1))
                items, self._held = [], 0
                yield Parsed(line, item, None, position, self._within[-1])
        return _STREAMED if is_streamed else items

    def _object(self, depth: int) -> Walk:
        self._at += 1
        members: dict[str, Any] = {}
        self._within.append(members)
        while not self._is_closed_by("}", is_first=not members):
            name = (yield from self._value(depth)) if self._next_character() == '"' else None
            if name is None or self._next_character() != ":":
                is_over = not self._next_character()
                raise _Broken(CUT_SHORT if is_over else "it is not valid JSON (a name in quotes is missing)")
            self._at += 1
            members[name] = yield from self._value(depth)
        self._within.pop()
        return _STREAMED if any(value is _STREAMED for value in members.values()) else members
