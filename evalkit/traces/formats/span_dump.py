"""Spans that a framework or a script dumped as flat objects, such as any-agent's, smolagents' and AgentCore's."""

from collections.abc import Iterator
from typing import Any

from evalkit.traces.format import Entry, Format
from evalkit.traces.span_records import span_in
from evalkit.traces.spans import Span


class SpanDump(Format):
    """One span an entry."""

    name, order, holders = "spans", 25, ("spans",)

    @staticmethod
    def claims(value: Any) -> bool:
        return isinstance(value, dict) and "start_time" in value and bool(value.keys() & {"context", "span_id"})

    def read(self, entry: Entry) -> Iterator[Span]:
        yield span_in(entry.value)


FORMAT = SpanDump
