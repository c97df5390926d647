"""OpenTelemetry's spans and log records, as OTLP/JSON and the console exporter write them."""

import json
from dataclasses import dataclass, field
from typing import Any

from evalkit.json_values import Json, first, structured_if_it_is
from evalkit.traces.replies import moment

_USUAL_LIMIT = 128  # of attributes. The console exporter does not say that it dropped any


@dataclass
class Event:
    """A log record, or an event on a span."""

    name: str
    attributes: Json
    body: Any = None
    time: float | None = None
    trace: str | None = None
    span: str | None = None


@dataclass
class Span:
    name: str
    attributes: Json
    scope: str = ""
    trace: str | None = None
    id: str | None = None
    parent: str | None = None
    start: float | None = None
    end: float | None = None
    error: str | None = None
    events: list[Event] = field(default_factory=list)
    dropped_attributes: bool = False


def read_span(record: Json, scope: str) -> Span:
    ids, status = record | (record.get("context") or {}), record.get("status") or {}
    attributes = _attributes(record.get("attributes"))
    events = [
        Event(
            each.get("name") or "",
            _attributes(each.get("attributes")),
            time=moment(first(each, "timeUnixNano", "timestamp")),
        )
        for each in record.get("events") or ()
    ]
    status = status if isinstance(status, dict) else {"code": status}
    code = first(status, "code", "status_code") or record.get("status_code")
    error = None
    if code == 2 or str(code).upper().endswith("ERROR") or attributes.get("error.type"):
        raised = next((each.attributes.get("exception.message") for each in events if each.name == "exception"), None)
        error = str(raised or first(status, "message", "description") or attributes.get("error.type") or "It failed.")
    return Span(
        str(record.get("name") or ""),
        attributes,
        scope or str((record.get("instrumentation_scope") or {}).get("name") or ""),
        _id(first(ids, "traceId", "trace_id")),
        _id(first(ids, "spanId", "span_id")),
        _id(first(record, "parentSpanId", "parent_span_id", "parent_id")),
        moment(first(record, "startTimeUnixNano", "start_time_unix_nano", "start_time")),
        moment(first(record, "endTimeUnixNano", "end_time_unix_nano", "end_time")),
        error,
        events,
        bool(
            int(first(record, "droppedAttributesCount", "dropped_attributes_count") or len(attributes) == _USUAL_LIMIT)
        ),
    )


def read_log_record(record: Json) -> Event:
    attributes, body = _attributes(record.get("attributes")), record.get("body")
    is_otlp = isinstance(body, dict) and len(body) == 1 and next(iter(body)).lower().endswith("value")
    times = ("timeUnixNano", "time_unix_nano", "timestamp", "observedTimeUnixNano", "observed_timestamp")
    return Event(
        str(first(record, "eventName", "event_name") or attributes.get("event.name") or ""),
        attributes,
        _plain(body) if is_otlp else body,
        next(filter(None, (moment(record.get(name)) for name in times)), None),
        _id(first(record, "traceId", "trace_id")),
        _id(first(record, "spanId", "span_id")),
    )


def structured(value: Any) -> Any:
    """An attribute cannot always hold a structure, and then holds its JSON. Raises ValueError for broken JSON."""
    return json.loads(value) if isinstance(value, str) and value.lstrip().startswith(("{", "[")) else value


def unflattened(attributes: Json, prefix: str) -> list[Any]:
    """The list that was written as PREFIX.0.a.b, PREFIX.1.a.b and so on."""
    tree: Json = {}
    for name, value in attributes.items():
        if name.startswith(prefix) and name[len(prefix) : len(prefix) + 1] == ".":
            *path, last = name[len(prefix) + 1 :].split(".")
            node = tree
            for step in path:
                if not isinstance(node.get(step), dict):
                    node[step] = {}
                node = node[step]
            node.setdefault(last, value)
    items = _with_lists({key: item for key, item in tree.items() if key.isdecimal()})
    return items or structured_if_it_is(attributes.get(prefix)) or []


def _with_lists(node: Any) -> Any:
    if not isinstance(node, dict):
        return node
    if node and all(key.isdecimal() for key in node):
        return [_with_lists(node[key]) for key in sorted(node, key=int)]
    return {key: _with_lists(item) for key, item in node.items()}


def _id(value: Any) -> str | None:
    text = str(value or "").removeprefix("0x").lower()
    return text if text.strip("0") else None


def _attributes(written: Any) -> Json:
    if isinstance(written, list):
        return {each["key"]: _plain(each.get("value")) for each in written}
    return dict(written or {})


def _plain(value: Any) -> Any:
    """Of OTLP's AnyValue."""
    if not isinstance(value, dict) or not value:
        return value or None
    kind, held = next(iter(value.items()))
    if kind in ("arrayValue", "array_value"):
        return [_plain(each) for each in held.get("values") or ()]
    if kind in ("kvlistValue", "kvlist_value"):
        return _attributes(held.get("values") or [])
    return int(held) if kind in ("intValue", "int_value") else held
