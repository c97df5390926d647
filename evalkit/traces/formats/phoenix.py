"""Phoenix's spans: the list from `get_spans()`, or the rows of `get_spans_dataframe()` saved as JSON."""

from collections.abc import Iterator
from typing import Any

from evalkit.json_values import Json
from evalkit.traces import payloads
from evalkit.traces.format import Entry, Format
from evalkit.traces.span_records import span_in
from evalkit.traces.spans import Span


class Phoenix(Format):
    """One span an entry."""

    name, order = "phoenix", 17

    @staticmethod
    def claims(value: Any) -> bool:
        is_a_row = isinstance(value, dict) and isinstance(value.get("span_kind"), str) and "start_time" in value
        return is_a_row and bool(value.keys() & {"context", "context.trace_id"})

    def read(self, entry: Entry) -> Iterator[Span]:
        row = entry.value
        columns = {
            name.removeprefix("attributes."): each for name, each in row.items() if name.startswith("attributes.")
        }
        ids = {name.removeprefix("context."): each for name, each in row.items() if name.startswith("context.")}
        span = span_in(row | ids | {"attributes": None})
        span.attributes = {payloads.KIND: row["span_kind"]} | dict(_flattened(columns or row.get("attributes") or {}))
        yield span


def _flattened(value: Json, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """As they were on the span. A frame nests lists of messages, and has null for what a row lacks."""
    for name, item in value.items():
        path = f"{prefix}{name}"
        if isinstance(item, list) and item and isinstance(item[0], dict):
            yield from _flattened({str(number): each for number, each in enumerate(item)}, f"{path}.")
        elif isinstance(item, dict) and not path.endswith(("parameters", "json_schema", "arguments", ".value")):
            yield from _flattened(item, f"{path}.")
        elif item is not None:
            yield path, item


FORMAT = Phoenix
