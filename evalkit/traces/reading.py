"""Reads the files of an audit into the index, and keeps a list of what could not be read."""

import contextlib
import traceback
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from evalkit.errors import EvalkitError
from evalkit.json_values import MAX_NESTING, Json
from evalkit.redaction.redactor import Redactor
from evalkit.text import as_text, shorten
from evalkit.traces import conventions
from evalkit.traces.format import Entry, Format, Found, entries_in, stands_alone
from evalkit.traces.index import RequestIndex
from evalkit.traces.inputs import values_of
from evalkit.traces.observed import Conversation, Definitions, ObservedRequest, PassedOver, ToolRun, Unreadable
from evalkit.traces.span_reading import SpanReader
from evalkit.traces.spans import Event, Span
from evalkit.traces.traffic import Traffic
from evalkit.traces.wire import read_exchange

_MOST_PROBLEMS_A_FILE = 10
_MOST_SECRETS_EVERYWHERE = 100  # each makes all writing slower. Any more are removed from their own exchange only
_UNKNOWN_FORM = "it is not a span, a log record, a conversation's messages, or a request with its response"


@contextlib.contextmanager
def surprises_as_unreadable() -> Iterator[None]:
    """A value that a reader did not foresee may be bad data or the reader's own fault, so this blames neither."""
    try:
        yield
    except RecursionError:
        raise Unreadable(f"it is nested too deeply; the limit is {MAX_NESTING} levels") from None
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError) as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        what = f"no {error}" if isinstance(error, KeyError) else type(error).__name__
        raise Unreadable(
            f"evalkit failed on it ({what} in {Path(frame.filename).name}, line {frame.lineno}). "
            "Unless the file was edited or damaged, please report that as a fault of evalkit's"
        ) from None


class TraceReader:
    """Gives each value of each file to its format, and what that finds to the index."""

    def __init__(self, index: RequestIndex, redact: Redactor) -> None:
        self._index, self._redact, self._spans = index, redact, SpanReader(index)
        self._files: dict[str, int] = {}  # each one's number
        self._secrets: set[str] = set()
        self._problems: dict[str, list[str]] = {}  # by file, as are the next
        self.unread: Counter[str] = Counter()
        self.definitions: dict[str, list[Json]] = {}
        self.passed_over: Counter[str] = Counter()

    def read(self, path: Path, on_bytes: Callable[[int], None]) -> None:
        source = str(path)
        self._files[source], self._problems[source] = len(self._files), []
        in_use: dict[type[Format], Format] = {}
        try:
            for parsed in values_of(path, stands_alone, on_bytes):
                with self._naming(source, _place(parsed.line, None)):
                    if parsed.problem:
                        raise Unreadable(parsed.problem)
                    for kind, entry in entries_in(Entry(parsed.value, parsed.position)):
                        if kind and kind not in in_use:
                            in_use[kind] = kind(source, self._index.shelf())
                        self._read(in_use[kind] if kind else None, entry, source, _place(parsed.line, entry.position))
        except EvalkitError as error:
            self.unread[source] += 1
            self._problems[source].append(str(error))
        for reader in in_use.values():
            with self._naming(source, "its end"):
                for each in reader.finish():
                    if isinstance(each, Entry):
                        self._read(reader, each, source, "its messages")
                    else:
                        self._take(each, source, "its end")

    def finish(self) -> None:
        for source, place, span, records in self._spans.held_back():
            with self._naming(source, place):
                self._take(conventions.read_request(span, records, source), source, place)

    @property
    def problems(self) -> list[str]:
        named = []
        for source, problems in self._problems.items():
            named += problems
            if more := self.unread[source] - len(problems):
                named.append(f"{source}: {more:,} more entries cannot be read.")
        return [self._redact(each) for each in named]

    @contextlib.contextmanager
    def _naming(self, source: str, place: str) -> Iterator[None]:
        try:
            with surprises_as_unreadable():
                yield
        except Unreadable as cause:
            self.unread[source] += 1
            if len(self._problems[source]) < _MOST_PROBLEMS_A_FILE:
                self._problems[source].append(f"{source}, {place}: {cause}.")

    def _read(self, reader: Format | None, entry: Entry, source: str, place: str) -> None:
        with self._naming(source, place):
            if reader is None and isinstance(entry.value, dict):
                raise Unreadable(_UNKNOWN_FORM)
            if reader is None:
                raise Unreadable(f"it is only {shorten(as_text(entry.value), 20) or 'an empty text'}")
            for found in reader.read(entry):
                self._take(found, source, place)

    def _take(self, found: Found | None, source: str, place: str) -> None:
        match found:
            case ObservedRequest():
                self._index.add_request(found, self._files[source])
            case Conversation():
                self._index.add_transcript(found, self._files[source])
            case ToolRun():
                self._index.add_tool_run(found)
            case Span():
                self._take(self._spans.read_span(found, source, place), source, place)
            case Event():
                self._take(self._spans.read_record(found, source, place), source, place)
            case Traffic():
                self._take(self._request_in(found, source) or PassedOver("call to another service"), source, place)
            case Definitions(tools):
                self.definitions.setdefault(source, []).extend(tools)
            case PassedOver(what):
                self.passed_over[what] += 1

    def _request_in(self, traffic: Traffic, source: str) -> ObservedRequest | None:
        for secret in traffic.secrets:
            if len(self._secrets) < _MOST_SECRETS_EVERYWHERE:
                self._secrets.add(secret)
                self._redact.add(secret)
        own = Redactor(traffic.secrets, from_environment=False).without_known if traffic.secrets else None
        return read_exchange(traffic, source, own)


def _place(line: int, position: int | None) -> str:
    if position is None:
        return f"line {line:,}"
    return f"entry {position:,}" if line == 1 else f"line {line:,}, entry {position:,}"
