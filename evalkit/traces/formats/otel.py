"""OpenTelemetry's spans and log records, as OTLP/JSON and the console exporter write them."""

from collections.abc import Iterator
from typing import Any

from evalkit.json_values import Json, first
from evalkit.traces.format import Entry, Format, Found
from evalkit.traces.observed import PassedOver
from evalkit.traces.replies import moment
from evalkit.traces.spans import Event, Span

_OF_A_RECORD = {"timeUnixNano", "observedTimeUnixNano", "time_unix_nano", "observed_timestamp", "eventName"}
_OF_METRICS = {"resourceMetrics", "resource_metrics"}
_OF_AN_EMPTY_LIST = {"scope", "resource", "schemaUrl", "schema_url"}  # which OTLP leaves out
_USUAL_LIMIT = 128  # of attributes. The console exporter does not say that it dropped any


class OpenTelemetry(Format):
    """One span or log record an entry. Metrics are passed over."""

    name, order = "otel", 20
    holders = (
        *("batches", "resourceSpans", "resource_spans", "scopeSpans", "scope_spans", "instrumentationLibrarySpans"),
        *("spans", "resourceLogs", "resource_logs", "scopeLogs", "scope_logs", "logRecords", "log_records"),
    )

    @staticmethod
    def claims(value: Any) -> bool:
        if not (isinstance(value, dict) and value):
            return False
        return (
            _is_a_span(value) or bool(value.keys() & (_OF_A_RECORD | _OF_METRICS)) or value.keys() <= _OF_AN_EMPTY_LIST
        )

    def read(self, entry: Entry) -> Iterator[Found]:
        value, scope = entry.value, entry.within.get("scope")
        if _is_a_span(value):
            yield _span(value, str(scope.get("name", "")) if isinstance(scope, dict) else "")
        elif value.keys() & _OF_A_RECORD:
            yield _log_record(value)
        elif value.keys() & _OF_METRICS:
            yield PassedOver("batch of metrics")


def _is_a_span(value: Json) -> bool:
    keys = value.keys()
    return bool(
        keys & {"startTimeUnixNano", "start_time_unix_nano"} or ("start_time" in keys and keys & {"context", "span_id"})
    )


def _span(record: Json, scope: str) -> Span:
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


def _log_record(record: Json) -> Event:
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


FORMAT = OpenTelemetry
