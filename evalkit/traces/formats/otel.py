"""OpenTelemetry's spans and log records, as OTLP/JSON and the console exporter write them."""

from collections.abc import Iterator
from typing import Any

from evalkit.json_values import Json, first
from evalkit.traces.format import Entry, Format, Found
from evalkit.traces.observed import PassedOver
from evalkit.traces.replies import moment
from evalkit.traces.span_records import attributes_in, plain_id, plain_value, span_in
from evalkit.traces.spans import Event

_OF_A_RECORD = {"timeUnixNano", "observedTimeUnixNano", "time_unix_nano", "observed_timestamp", "eventName"}
_OF_METRICS = {"resourceMetrics", "resource_metrics"}
_OF_AN_EMPTY_LIST = {"scope", "resource", "schemaUrl", "schema_url"}  # which OTLP leaves out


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
            yield span_in(value, str(scope.get("name", "")) if isinstance(scope, dict) else "")
        elif value.keys() & _OF_A_RECORD:
            yield _log_record(value)
        elif value.keys() & _OF_METRICS:
            yield PassedOver("batch of metrics")


def _is_a_span(value: Json) -> bool:
    keys = value.keys()
    is_the_consoles = keys >= {"start_time", "context", "kind"} and str(value["kind"]).startswith("SpanKind.")
    return is_the_consoles or bool(keys & {"startTimeUnixNano", "start_time_unix_nano"})


def _log_record(record: Json) -> Event:
    attributes, body = attributes_in(record.get("attributes")), record.get("body")
    is_otlp = isinstance(body, dict) and len(body) == 1 and next(iter(body)).lower().endswith("value")
    times = ("timeUnixNano", "time_unix_nano", "timestamp", "observedTimeUnixNano", "observed_timestamp")
    return Event(
        str(first(record, "eventName", "event_name") or attributes.get("event.name") or ""),
        attributes,
        plain_value(body) if is_otlp else body,
        next(filter(None, (moment(record.get(name)) for name in times)), None),
        plain_id(first(record, "traceId", "trace_id")),
        plain_id(first(record, "spanId", "span_id")),
    )


FORMAT = OpenTelemetry
