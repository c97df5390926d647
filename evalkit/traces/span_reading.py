"""Turns spans into requests and tool runs. A request's messages may be in log records, anywhere in the input."""

from collections.abc import Iterator

from evalkit.traces import conventions
from evalkit.traces.index import RequestIndex
from evalkit.traces.observed import ObservedRequest, PassedOver, ToolRun
from evalkit.traces.spans import Event, Span

Held = tuple[str, str, Span | Event]  # with its file, and its place there


class SpanReader:
    """Holds back the spans that have no messages of their own, and all log records, until the input has ended."""

    def __init__(self, index: RequestIndex) -> None:
        self._index, self._shelf, self._choices = index, index.shelf(), 0

    def read_span(self, span: Span, source: str, place: str) -> ObservedRequest | ToolRun | PassedOver | None:
        if span.trace and (named := conventions.conversation_of(span)):
            self._index.name_trace(span.trace, named)
        if not conventions.is_a_request(span):
            return conventions.read_tool_run(span) or PassedOver("span of other work")
        request = conventions.read_request(span, (), source)
        if request.history or request.has_reply or not span.id:
            return request
        self._shelf.put((span.trace, span.id), (source, place, span))
        return None

    def read_record(self, record: Event, source: str, place: str) -> PassedOver | None:
        if not conventions.is_about_a_request(record):
            return PassedOver("log record of other work")
        if record.span is None:  # then a request's records can only be told by coming together
            record.span = f"records {self._choices}"
            self._choices += record.name in (conventions.CHOICE_EVENT, conventions.DETAILS_EVENT)
        self._shelf.put((record.trace, record.span), (source, place, record))
        return None

    def held_back(self) -> Iterator[tuple[str, str, Span, list[Event]]]:
        """Each request's file, place, span and records. Records with no span get a blank one."""
        for held in self._shelf.take():
            records = _each_once(held)
            source, place, span = next((each for each in held if isinstance(each[2], Span)), held[0])
            if isinstance(span, Span):
                yield source, place, span, records
            elif not self._index.has_span(records[0].trace, records[0].span):
                yield source, place, Span("log", {}, trace=records[0].trace, id=records[0].span), records


def _each_once(held: list[Held]) -> list[Event]:
    """In the order of their times. One that two files both have counts once."""
    records = [(source, each) for source, _, each in held if isinstance(each, Event)]
    records.sort(key=lambda each: each[1].time or 0)
    first_files: dict[str, str] = {}
    return [record for source, record in records if first_files.setdefault(repr(record), source) == source]
