"""A trace as Jaeger's page and API give it."""

from collections.abc import Iterator
from typing import Any

from evalkit.json_values import Json, first
from evalkit.traces.format import Entry, Format
from evalkit.traces.span_records import plain_id
from evalkit.traces.spans import Event, Span

_MICROSECONDS = 1e6


class Jaeger(Format):
    """One span an entry."""

    name, order, holders = "jaeger", 21, ("spans",)

    @staticmethod
    def claims(value: Any) -> bool:
        return isinstance(value, dict) and value.keys() >= {"operationName", "spanID"}

    def read(self, entry: Entry) -> Iterator[Span]:
        value, tags = entry.value, _tags(entry.value.get("tags"))
        logs = [(_tags(each.get("fields")), each["timestamp"] / _MICROSECONDS) for each in value.get("logs") or ()]
        parents = (each["spanID"] for each in value.get("references") or () if each.get("refType") == "CHILD_OF")
        has_failed = str(tags.get("error")).lower() == "true" or tags.get("otel.status_code") == "ERROR"
        yield Span(
            str(value["operationName"]),
            tags,
            str(first(tags, "otel.scope.name", "otel.library.name") or ""),
            plain_id(value.get("traceID")),
            plain_id(value["spanID"]),
            plain_id(next(parents, None)),
            value["startTime"] / _MICROSECONDS,
            (value["startTime"] + value["duration"]) / _MICROSECONDS,
            str(tags.get("otel.status_description") or "It failed.") if has_failed else None,
            [Event(str(fields.get("event") or ""), fields, time=at) for fields, at in logs],
        )


def _tags(written: Any) -> Json:
    return {each["key"]: each.get("value") for each in written or ()}


FORMAT = Jaeger
