"""Turns spans into requests and tool runs. A request's messages may be in log records, anywhere in the input."""

from collections.abc import Callable, Iterator

from evalkit.traces import conventions
from evalkit.traces.index import RequestIndex
from evalkit.traces.observed import ObservedRequest, PassedOver, ToolRun
from evalkit.traces.rows import Row
from evalkit.traces.spans import Event, Span

Held = tuple[str, str, Span | Event]  # with its file, and its place there


class SpanReader:
    """For one file. It holds back all log records, and the spans that have no messages of their own."""

    def __init__(self, source: str, file: int, keep: Callable[[Row], None]) -> None:
        self._source, self._file, self._keep, self._choices = source, file, keep, 0

    def read_span(self, span: Span, place: str) -> ObservedRequest | ToolRun | PassedOver | None:
        if span.trace and (named := conventions.conversation_of(span)):
            self._keep(Row("trace_names", None, {"trace": span.trace, "conversation": named}))
        if not conventions.is_a_request(span):
            return conventions.read_tool_run(span) or PassedOver("span of other work")
        request = conventions.read_request(span, (), self._source)
        if request.history or request.has_reply or not span.id:
            return request
        self._hold(span, (span.trace, span.id), place)
        return None

    def read_record(self, record: Event, place: str) -> PassedOver | None:
        if not conventions.is_about_a_request(record):
            return PassedOver("log record of other work")
        if record.span is None:  # then a request's records can only be told by coming together
            record.span = f"records {self._file}.{self._choices}"
            self._choices += record.name in (conventions.CHOICE_EVENT, conventions.DETAILS_EVENT)
        self._hold(record, (record.trace, record.span), place)
        return None

    def _hold(self, value: Span | Event, group: object, place: str) -> None:
        self._keep(Row.of("held_back", (self._source, place, value), group=ascii(group)))


def held_back(index: RequestIndex) -> Iterator[tuple[str, str, Span, list[Event]]]:
    """Each request's file, place, span and records, once the input has ended. Records with no span get a blank one."""
    for held in index.held_back():
        records = _each_once(held)
        source, place, span = next((each for each in held if isinstance(each[2], Span)), held[0])
        if isinstance(span, Span):
            yield source, place, span, records
        elif not index.has_span(records[0].trace, records[0].span):
            yield source, place, Span("log", {}, trace=records[0].trace, id=records[0].span, format="otel"), records


def _each_once(held: list[Held]) -> list[Event]:
    """In the order of their times. One that two files both have counts once."""
    records = [(source, each) for source, _, each in held if isinstance(each, Event)]
    records.sort(key=lambda each: each[1].time or 0)
    first_files: dict[str, str] = {}
    return [record for source, record in records if first_files.setdefault(repr(record), source) == source]
