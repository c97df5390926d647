"""Reads one file: gives each value to its format, and makes rows of what that finds."""

import contextlib
import re
import traceback
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from evalkit.errors import EvalkitError
from evalkit.json_values import MAX_NESTING, Json
from evalkit.messages import ToolUse, all_of
from evalkit.redaction.redactor import Redactor
from evalkit.text import as_text, shorten
from evalkit.traces.format import Entry, Format, Found, entries_in
from evalkit.traces.inputs import start_of, values_of
from evalkit.traces.json_stream import CUT_SHORT, NOT_JSON, Parsed
from evalkit.traces.observed import (
    Conversation,
    Definitions,
    ObservedRequest,
    PassedOver,
    ToolRun,
    TraceOutcome,
    Unreadable,
)
from evalkit.traces.rows import Row, RowMaker
from evalkit.traces.span_reading import SpanReader
from evalkit.traces.spans import Event, Span
from evalkit.traces.traffic import Traffic
from evalkit.traces.wire import read_exchange

MOST_SECRETS_EVERYWHERE = 100  # each makes all writing slower. Any more are removed from their own exchange only
_MOST_PROBLEMS = 10
_UNKNOWN_FORM = "it is not in the form of the file's other entries"
_SURPRISES = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError, StopIteration)
_SEARCHED_BYTES = 2**22
# As fields of the file's own JSON. Inside a text they would be escaped, and are only talked about.
_SIGNS = {
    "tool calls": re.compile(
        rb'''(?<!\\)"(?:(?:tool_?[cC]alls|function_?[cC]all|toolInvocations|tool_uses)": ?\[?\s*\{\s*"'''
        rb"""|type": ?"(?:tool[-_]?(?:use|call|invocation)|toolCall|function_call)")"""
    ),
    "token counts": re.compile(rb"""(?<!\\)"(?:input|prompt)_?[tT]oken(?:s|Count)": ?[1-9]"""),
}


def as_unreadable(error: Exception) -> Unreadable:
    """A value that a reader did not foresee may be bad data or the reader's own fault, so this blames neither."""
    if isinstance(error, Unreadable):
        return error
    if isinstance(error, RecursionError):
        return Unreadable(f"it is nested too deeply; the limit is {MAX_NESTING} levels")
    frame = traceback.extract_tb(error.__traceback__)[-1]
    what = f"no {error}" if isinstance(error, KeyError) else type(error).__name__
    return Unreadable(
        f"evalkit failed on it ({what} in {Path(frame.filename).name}, line {frame.lineno}). "
        "Unless the file was edited or damaged, please report that as a fault of evalkit's"
    )


@contextlib.contextmanager
def surprises_as_unreadable() -> Iterator[None]:
    try:
        yield
    except _SURPRISES as error:
        raise as_unreadable(error) from None


@dataclass
class FileNotes:
    """What became of one file."""

    source: str
    problems: list[str] = field(default_factory=list)
    unread: int = 0
    is_recognized: bool = False
    is_of_an_unknown_form: bool = False  # rather than damaged
    is_a_session: bool = False
    shows_traffic: bool = False  # though it was not recognized
    passed_over: Counter[str] = field(default_factory=Counter)
    definitions: list[Json] = field(default_factory=list)
    definitions_in_spans: dict[str, Json] = field(default_factory=dict)
    secrets: dict[str, None] = field(default_factory=dict)
    called: set[str] = field(default_factory=set)

    def note(self, place: str, cause: object) -> None:
        self.unread += 1
        if len(self.problems) < _MOST_PROBLEMS:
            self.problems.append(f"{self.source}, {place}: {cause}.")


class FileReader:
    """`only` is the format that the user named."""

    def __init__(self, path: Path, number: int, only: type[Format] | None, keep: Callable[[Row], None]) -> None:
        self._path, self._only, self._keep, self._notes = path, only, keep, FileNotes(str(path))
        self._rows, self._spans = RowMaker(number), SpanReader(str(path), number, keep)
        self._in_use: dict[type[Format], Format] = {}
        self._owner: Format | None = None
        self._unclaimed = FileNotes(str(path))  # which are no problem if a session's format then claims the file
        self._was_read = dict.fromkeys(("requests", *_SIGNS), False)

    def read(self, on_bytes: Callable[[int], None] = lambda size: None) -> FileNotes:
        notes, torn = self._notes, None
        try:
            for parsed in values_of(self._path, on_bytes):
                if torn:
                    notes.note(_place(torn.line, None), torn.problem)
                torn = parsed if parsed.problem == CUT_SHORT else None
                if not torn:
                    self._read_value(parsed)
        except EvalkitError as error:
            notes.unread += 1
            notes.problems.append(str(error))
        if torn and not self._owner:
            notes.note(_place(torn.line, None), torn.problem)
        for reader in self._in_use.values():
            self._guarded("its end", self._finish, reader)
        self._sum_up()
        return notes

    def _guarded(self, place: str, read: Callable[..., None], *arguments: object) -> None:
        try:
            read(*arguments)
        except (Unreadable, *_SURPRISES) as error:
            self._notes.note(place, as_unreadable(error))

    def _read_value(self, parsed: Parsed) -> None:
        entry = Entry(parsed.value, parsed.position, parsed.within)
        if self._owner and isinstance(parsed.value, dict):
            try:  # not through `_guarded`, since nearly every line of a session comes here and needs no place
                for found in self._owner.read(entry):
                    self._take(found, self._owner.name, _place(parsed.line, parsed.position))
            except (Unreadable, *_SURPRISES) as error:
                self._notes.note(_place(parsed.line, parsed.position), as_unreadable(error))
        elif parsed.problem:
            is_another_form = parsed.problem.startswith(NOT_JSON) and not self._owner
            (self._unclaimed if is_another_form else self._notes).note(
                _place(parsed.line, parsed.position), parsed.problem
            )
        else:
            self._guarded(_place(parsed.line, parsed.position), self._hand_out, entry, parsed.line)

    def _hand_out(self, whole: Entry, line: int) -> None:
        for kind, entry in entries_in(whole, self._only):
            place = _place(line, entry.position)
            if kind is None:
                what = shorten(as_text(entry.value), 20) or "an empty text" if not isinstance(entry.value, dict) else ""
                self._unclaimed.note(place, f"it is only {what}" if what else _UNKNOWN_FORM)
                continue
            if kind not in self._in_use:
                self._in_use[kind] = kind(self._notes.source)
            if kind.is_a_session:
                self._owner = self._in_use[kind]
            self._guarded(place, self._read_entry, self._in_use[kind], entry, place)

    def _read_entry(self, reader: Format, entry: Entry, place: str) -> None:
        for found in reader.read(entry):
            self._take(found, reader.name, place)

    def _finish(self, reader: Format) -> None:
        for each in reader.finish():
            if isinstance(each, Entry):
                self._guarded("its messages", self._read_entry, reader, each, "its messages")
            else:
                self._guarded("its end", self._take, each, reader.name, "its end")

    def _take(self, found: Found | None, name: str, place: str) -> None:
        notes = self._notes
        match found:
            case ObservedRequest():
                found.format = name
                self._keep(self._rows.request(self._noted(found)))
            case Conversation():
                found.format, found.rounds = name, list(map(self._noted, found.rounds))
                self._was_read["token counts"] |= found.total is not None
                self._keep(self._rows.transcript(found))
            case ToolRun():
                self._was_read["tool calls"] = True
                notes.called.add(found.name)
                if found.definition:
                    notes.definitions_in_spans.setdefault(found.name, found.definition)
                self._keep(self._rows.tool_run(found))
            case Span():
                found.format = name
                self._take(self._spans.read_span(found, place), name, place)
            case Event():
                self._take(self._spans.read_record(found, place), name, place)
            case Traffic():
                self._take(self._request_in(found) or PassedOver("call to another service"), name, place)
            case TraceOutcome():
                self._keep(Row("trace_outcomes", None, vars(found)))
            case Definitions(tools):
                notes.definitions += tools
            case PassedOver(what):
                notes.passed_over[what] += 1

    def _noted(self, current: ObservedRequest) -> ObservedRequest:
        was_read, turn = self._was_read, current.turn
        was_read["requests"] |= turn is not None
        if turn and turn.blocks:
            self._notes.called.update(block.name for block in turn.blocks)
        was_read["token counts"] |= bool(turn and turn.input_tokens)
        if not was_read["tool calls"]:
            was_read["tool calls"] = bool((turn and (turn.blocks or turn.programs)) or all_of(ToolUse, current.history))
        return current

    def _request_in(self, traffic: Traffic) -> ObservedRequest | None:
        if len(self._notes.secrets) < MOST_SECRETS_EVERYWHERE:
            self._notes.secrets |= dict.fromkeys(traffic.secrets)
        own = Redactor(traffic.secrets, from_environment=False).without_known if traffic.secrets else None
        return read_exchange(traffic, self._notes.source, own)

    def _sum_up(self) -> None:
        notes, unclaimed = self._notes, self._unclaimed
        notes.is_recognized, notes.is_a_session = bool(self._in_use), any(each.is_a_session for each in self._in_use)
        notes.is_of_an_unknown_form = not (notes.is_recognized or notes.unread) and bool(unclaimed.unread)
        if not notes.is_a_session:
            notes.problems = [*unclaimed.problems, *notes.problems][:_MOST_PROBLEMS]
            notes.unread += unclaimed.unread
        if not notes.is_recognized:
            notes.shows_traffic = bool(self._shown_and_not_read())
        elif self._was_read["requests"] and not notes.unread and (missed := self._shown_and_not_read()):
            names = " or ".join(each.name for each in self._in_use)
            notes.note(f"read as {names}", f"it shows {' and '.join(missed)}, in a form that evalkit does not know")

    def _shown_and_not_read(self) -> list[str]:
        lacking = [what for what in _SIGNS if not self._was_read[what]]
        start = start_of(self._path, _SEARCHED_BYTES) if lacking else b""
        return [what for what in lacking if _SIGNS[what].search(start)]


def _place(line: int, position: int | None) -> str:
    if position is None:
        return f"line {line:,}"
    return f"entry {position:,}" if line == 1 else f"line {line:,}, entry {position:,}"
