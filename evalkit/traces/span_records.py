"""Reads a span as OpenTelemetry's exporters, and dumps that are modelled on them, write it in JSON."""

from typing import Any

from evalkit.json_values import Json, first
from evalkit.traces.replies import moment
from evalkit.traces.spans import Event, Span

_USUAL_LIMIT = 128  # of attributes. The console exporter does not say that it dropped any


def span_in(record: Json, scope: str = "") -> Span:
    ids, status = record | (record.get("context") or {}), record.get("status") or {}
    attributes = attributes_in(record.get("attributes"))
    events = [
        Event(
            each.get("name") or "",
            attributes_in(each.get("attributes")),
            time=moment(first(each, "timeUnixNano", "timestamp")),
        )
        for each in first(record, "events", "span_events") or ()
    ]
    status = status if isinstance(status, dict) else {"code": status}
    code = first(status, "code", "status_code") or record.get("status_code")
    error = None
    if code == 2 or str(code).upper().endswith("ERROR") or attributes.get("error.type"):
        raised = next((each.attributes.get("exception.message") for each in events if each.name == "exception"), None)
        said = first(status, "message", "description") or record.get("status_message")
        error = str(raised or said or attributes.get("error.type") or "It failed.")
    own_scope, parent = first(record, "instrumentation_scope", "scope"), record.get("parent")
    return Span(
        str(record.get("name") or ""),
        attributes,
        scope or (str(own_scope.get("name") or "") if isinstance(own_scope, dict) else ""),
        plain_id(first(ids, "traceId", "trace_id")),
        plain_id(first(ids, "spanId", "span_id")),
        plain_id(
            parent.get("span_id")
            if isinstance(parent, dict)
            else first(record, "parentSpanId", "parent_span_id", "parent_id")
        ),
        moment(first(record, "startTimeUnixNano", "start_time_unix_nano", "start_time")),
        moment(first(record, "endTimeUnixNano", "end_time_unix_nano", "end_time")),
        error,
        events,
        bool(
            int(first(record, "droppedAttributesCount", "dropped_attributes_count") or len(attributes) == _USUAL_LIMIT)
        ),
    )


def plain_id(value: Any) -> str | None:
    text = str(value or "").removeprefix("0x").lower()
    return text if text.strip("0") else None


def attributes_in(written: Any) -> Json:
    if isinstance(written, list):
        return {each["key"]: plain_value(each.get("value")) for each in written}
    return dict(written or {})


def plain_value(value: Any) -> Any:
    """Of OTLP's AnyValue."""
    if not isinstance(value, dict) or not value:
        return value or None
    kind, held = next(iter(value.items()))
    if kind in ("arrayValue", "array_value"):
        return [plain_value(each) for each in held.get("values") or ()]
    if kind in ("kvlistValue", "kvlist_value"):
        return attributes_in(held.get("values") or [])
    return int(held) if kind in ("intValue", "int_value") else held
