"""MLflow's traces: `Trace.to_json()`, or the rows of `search_traces()` saved as JSON."""

from collections.abc import Iterator
from typing import Any

from evalkit.json_values import Json, first, given, structured_if_it_is
from evalkit.traces import payloads
from evalkit.traces.format import Entry, Format, Found
from evalkit.traces.observed import TraceOutcome
from evalkit.traces.outcomes import outcome_among
from evalkit.traces.span_records import span_in
from evalkit.traces.spans import Span, decoded_text

_KINDS = {"CHAT_MODEL": "LLM"}


class Mlflow(Format):
    """One trace an entry, or one span where a trace is too large to hold."""

    name, order = "mlflow", 9

    @staticmethod
    def claims(value: Any) -> bool:
        return isinstance(value, dict) and any(map(_is_its_span, _spans_of(value)[:1]))

    def read(self, entry: Entry) -> Iterator[Found]:
        spans = list(map(_span, _spans_of(entry.value)))
        yield from spans
        assessments = (entry.value.get("info") or entry.value).get("assessments") or ()
        scores = (
            (first(each, "assessment_name", "name"), (each.get("feedback") or {}).get("value")) for each in assessments
        )
        if outcome := outcome_among(scores):
            yield TraceOutcome(str(spans[0].trace), outcome)


def _spans_of(value: Json) -> list[Any]:
    spans = (value["data"] if isinstance(value.get("data"), dict) else value).get("spans")
    return spans if isinstance(spans, list) else [value]


def _is_its_span(span: Any) -> bool:
    return (
        isinstance(span, dict) and isinstance(span.get("attributes"), dict) and "mlflow.spanType" in span["attributes"]
    )


def _span(record: Json) -> Span:
    """Each of its attributes is JSON, even a plain text."""
    span = span_in(record, "mlflow")
    own = {name: structured_if_it_is(decoded_text(value)) for name, value in span.attributes.items()}
    span.attributes = given(
        **{
            payloads.KIND: _KINDS.get(own["mlflow.spanType"], own["mlflow.spanType"]) or "CHAIN",
            payloads.INPUT: own.get("mlflow.spanInputs"),
            payloads.OUTPUT: own.get("mlflow.spanOutputs"),
            payloads.USAGE: own.get("mlflow.chat.tokenUsage"),
            "gen_ai.tool.definitions": own.get("mlflow.chat.tools"),
            "llm.model_name": first(own, "mlflow.llm.model", "model"),
            "llm.provider": own.get("mlflow.llm.provider"),
            "session.id": own.get("session.id"),
        }
    )
    return span


FORMAT = Mlflow
