"""Reads the files of an audit into the index, and keeps a list of what could not be read."""

import contextlib
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from evalkit.errors import EvalkitError
from evalkit.json_values import MAX_NESTING, Json, first
from evalkit.protocols.definitions import definitions_in
from evalkit.redaction.redactor import Redactor
from evalkit.text import as_text, shorten
from evalkit.traces import conventions
from evalkit.traces.format import UNKNOWN_FORM, Entry, entries_in, messages_of, stands_alone
from evalkit.traces.formats.bare_responses import ends_a_stream, read_bare
from evalkit.traces.formats.message_log import ID_KEYS, by_conversation, read_transcript
from evalkit.traces.formats.otel import Event, Span, read_log_record, read_span
from evalkit.traces.index import RequestIndex
from evalkit.traces.inputs import values_of
from evalkit.traces.observed import Unreadable
from evalkit.traces.traffic import read_traffic
from evalkit.traces.wire import read_exchange

_MOST_PROBLEMS_A_FILE = 10
_MOST_SECRETS_EVERYWHERE = 100  # each makes all writing slower. Any more are removed from their own exchange only
_WRONG_SHAPE = (ValueError, LookupError, TypeError, AttributeError, OverflowError)


class Reader:
    def __init__(self, index: RequestIndex, redact: Redactor) -> None:
        self._index, self._redact = index, redact
        self._files: list[Path] = []
        self._secrets: set[str] = set()
        self._problems: list[list[str]] = []  # by file
        self.unread: Counter[int] = Counter()  # by file
        self.passed_over: Counter[str] = Counter()
        self.definitions: dict[Path, list[Json]] = {}
        self._choices = 0
        self._events: list[Json] = []  # of a stream that has not ended

    def read(self, path: Path, on_bytes: Callable[[int], None]) -> None:
        file, is_empty = len(self._files), True
        self._files.append(path)
        self._problems.append([])
        try:
            for found in values_of(path, stands_alone, on_bytes):
                is_empty = False
                with self._naming(file, f"line {found.line:,}"):
                    if found.problem:
                        raise Unreadable(found.problem)
                    for entry in entries_in(found.value, found.position):
                        place = _place(found.line, entry.position)
                        with self._naming(file, place):
                            self._take(entry, file, place)
            if is_empty:
                raise EvalkitError(f"{path}: it is empty.")
        except EvalkitError as error:
            self.unread[file] += 1
            self._problems[file].append(str(error))
        with self._naming(file, "its end"):
            events, self._events = self._events, []
            if any(event["type"] != "ping" for event in events):
                raise Unreadable("a stream stops before its last event")
        for messages in self._index.take_loose_messages():
            with self._naming(file, "its messages"):
                self._take(Entry("transcript", messages), file, "")

    def finish(self) -> None:
        """A span's log records may be anywhere, so spans that need them are read last."""
        for number, file, place, span, records in self._index.spans_with_records():
            with self._naming(file, place):
                span = span or Span("log", {}, trace=records[0].trace, id=records[0].span)
                self._index.add_request(conventions.read_request(span, records, str(self._files[file])), file, number)

    @property
    def problems(self) -> list[str]:
        named = []
        for file, problems in enumerate(self._problems):
            more = self.unread[file] - len(problems)
            named += problems + ([f"{self._files[file]}: {more:,} more entries cannot be read."] if more else [])
        return [self._redact(each) for each in named]

    @contextlib.contextmanager
    def _naming(self, file: int, place: str) -> Iterator[None]:
        try:
            yield
            return
        except Unreadable as error:
            cause = str(error)
        except RecursionError:
            cause = f"it is nested too deeply; the limit is {MAX_NESTING} levels"
        except _WRONG_SHAPE as error:
            cause = f"it has no {error}" if isinstance(error, KeyError) else "one of its fields is of the wrong type"
        self.unread[file] += 1
        if len(self._problems[file]) < _MOST_PROBLEMS_A_FILE:
            self._problems[file].append(f"{self._files[file]}, {place}: {cause}.")

    def _take(self, entry: Entry, file: int, place: str) -> None:
        value, source = entry.value, str(self._files[file])
        match entry.form:
            case "exchange":
                self._take_exchange(value, file)
            case "response":
                self._index.add_request(read_bare(value, source), file)
            case "event":
                self._events.append(value)
                if ends_a_stream(value):
                    events, self._events = self._events, []
                    self._index.add_request(read_bare(events, source), file)
            case "span":
                self._take_span(read_span(value, entry.scope), file, place)
            case "log record":
                self._take_record(read_log_record(value), file, place)
            case "message":
                self._index.add_loose_message(value, first(value, *ID_KEYS))
            case "transcript":
                messages, around = messages_of(value)
                for conversation in (read_transcript(each, around, source) for each in by_conversation(messages)):
                    if conversation.rounds:
                        self._index.add_transcript(conversation, file)
                    else:
                        self.passed_over["unanswered conversation"] += 1
            case "definitions":
                self.definitions.setdefault(self._files[file], []).extend(definitions_in(value))
            case "metrics":
                self.passed_over["batch of metrics"] += 1
            case _:
                raise Unreadable(
                    UNKNOWN_FORM
                    if isinstance(value, dict)
                    else f"it is only {shorten(as_text(value), 20) or 'an empty text'}"
                )

    def _take_exchange(self, entry: Json, file: int) -> None:
        traffic = read_traffic(entry)
        for secret in traffic.secrets:
            if len(self._secrets) < _MOST_SECRETS_EVERYWHERE:
                self._secrets.add(secret)
                self._redact.add(secret)
        own = Redactor(traffic.secrets, from_environment=False).without_known if traffic.secrets else None
        if current := read_exchange(traffic, str(self._files[file]), own):
            self._index.add_request(current, file)
        else:
            self.passed_over["call to another service"] += 1

    def _take_span(self, span: Span, file: int, place: str) -> None:
        if span.trace and (named := conventions.conversation_of(span)):
            self._index.name_trace(span.trace, named)
        if conventions.is_a_request(span):
            current = conventions.read_request(span, (), str(self._files[file]))
            if current.history or current.has_reply or not span.id:
                self._index.add_request(current, file)
            else:
                self._index.add_waiting_span(span, file, place)
        elif run := conventions.read_tool_run(span):
            self._index.add_tool_run(run, span.id)
        else:
            self.passed_over["span of other work"] += 1

    def _take_record(self, record: Event, file: int, place: str) -> None:
        if not conventions.is_about_a_request(record):
            self.passed_over["log record of other work"] += 1
            return
        if record.span is None:  # then a request's records can only be told by coming together
            record.span = f"records {self._choices}"
            self._choices += record.name in (conventions.CHOICE_EVENT, conventions.DETAILS_EVENT)
        self._index.add_record(record, file, place)


def _place(line: int, position: int | None) -> str:
    return (
        f"line {line:,}"
        if position is None
        else f"entry {position:,}"
        if line == 1
        else f"line {line:,}, entry {position:,}"
    )
