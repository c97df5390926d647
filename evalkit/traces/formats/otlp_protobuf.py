"""OTLP's binary form: an exporter's request, or the Collector's file of them, each after its length."""

import base64
from collections.abc import Iterator
from typing import Any

from evalkit.json_values import Json
from evalkit.traces.format import Entry, Found, entries_in
from evalkit.traces.formats.otel import OpenTelemetry

_MARK = "decoded from protobuf"
_IDS = ("traceId", "spanId", "parentSpanId")


class OtlpProtobuf(OpenTelemetry):
    """Decoded, it is OTLP/JSON."""

    name, order = "otlp-protobuf", 19

    @staticmethod
    def claims(value: Any) -> bool:
        return isinstance(value, dict) and _MARK in value

    @staticmethod
    def values_in_binary(data: bytes) -> list[Json] | None:
        decoded = [_decoded(each) for each in (_framed(data) or [data])]
        return [{_MARK: each} for each in decoded] if all(decoded) else None

    def read(self, entry: Entry) -> Iterator[Found]:
        for kind, each in entries_in(Entry(entry.value[_MARK]), OpenTelemetry):
            if kind:
                each.value |= {name: base64.b64decode(each.value[name]).hex() for name in _IDS if name in each.value}
                yield from super().read(each)


def _framed(data: bytes) -> list[bytes]:
    """Empty unless the lengths fit exactly."""
    messages, start = [], 0
    while start < len(data) and (length := int.from_bytes(data[start : start + 4])):
        messages.append(data[start + 4 : (start := start + 4 + length)])
    return messages if start == len(data) else []


def _decoded(data: bytes) -> Json | None:
    from google.protobuf.json_format import MessageToDict
    from google.protobuf.message import DecodeError
    from opentelemetry.proto.logs.v1.logs_pb2 import LogsData
    from opentelemetry.proto.trace.v1.trace_pb2 import TracesData

    try:
        traces = TracesData.FromString(data)
        if any(span.trace_id for each in traces.resource_spans for scope in each.scope_spans for span in scope.spans):
            return MessageToDict(traces)
    except DecodeError:
        pass  # the two have the same envelope
    try:
        logs = LogsData.FromString(data)
    except DecodeError:
        return None
    return (
        MessageToDict(logs)
        if any(scope.log_records for each in logs.resource_logs for scope in each.scope_logs)
        else None
    )


FORMAT = OtlpProtobuf
