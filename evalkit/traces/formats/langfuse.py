"""Langfuse's traces and observations, from its page or its API."""

from collections.abc import Iterator
from typing import Any

from evalkit.json_values import Json, first, given, structured_if_it_is
from evalkit.traces import payloads
from evalkit.traces.format import Entry, Format, Found
from evalkit.traces.observed import TraceOutcome
from evalkit.traces.outcomes import outcome_among
from evalkit.traces.replies import moment, sum_of
from evalkit.traces.spans import Span, decoded_text

_READS = ("input_cached_tokens", "input_cache_read", "cache_read_input_tokens")
_WRITES = ("input_cache_creation", "cache_creation_input_tokens", "input_cache_write_tokens")


class Langfuse(Format):
    """Observations come twice and in no order, so a trace is read once all of it has come."""

    name, order, holders = "langfuse", 15, ("observations",)

    @staticmethod
    def claims(value: Any) -> bool:
        if not isinstance(value, dict):
            return False
        is_a_trace = isinstance(value.get("observations"), list) and bool(
            value.keys() & {"trace", "projectId", "timestamp"}
        )
        return is_a_trace or value.keys() >= {"type", "traceId", "startTime"}

    def read(self, entry: Entry) -> Iterator[Found]:
        value = entry.value
        trace = (value.get("trace") or value) if "observations" in value else entry.within
        observations = (
            [*value["observations"], *(trace.get("observations") or ())] if "observations" in value else [value]
        )
        for each in observations:
            if isinstance(each, dict):  # a list of traces has only their ids
                self.shelf.put(each["traceId"], {"sessionId": trace.get("sessionId")} | given(**each))
        scores = (each for each in trace.get("scores") or () if isinstance(each, dict))
        if outcome := outcome_among((each.get("name"), first(each, "stringValue", "value")) for each in scores):
            yield TraceOutcome(str(trace.get("id")), outcome)

    def finish(self) -> Iterator[Span]:
        for copies in self.shelf.take():
            by_id: dict[str, Json] = {}
            for each in copies:
                by_id[each["id"]] = by_id.get(each["id"], {}) | each
            around_a_request = _around_generations(by_id)
            for each in by_id.values():
                yield _span(each, is_a_wrapper=each["id"] in around_a_request)


def _around_generations(by_id: dict[str, Json]) -> set[str]:
    """Wrappers call themselves generations too."""
    around: set[str] = set()
    for each in (each for each in by_id.values() if each["type"] == "GENERATION"):
        while (parent := each.get("parentObservationId")) in by_id and parent not in around:
            around.add(str(parent))
            each = by_id[str(parent)]
    return around


def _span(observation: Json, *, is_a_wrapper: bool) -> Span:
    metadata = structured_if_it_is(observation.get("metadata"))
    own = metadata.get("attributes") or {} if isinstance(metadata, dict) else {}
    usage = observation.get("usageDetails") or observation.get("usage") or {}
    is_a_request = observation["type"] == "GENERATION" and not is_a_wrapper and bool(usage or observation.get("model"))
    attributes = {
        payloads.KIND: "LLM"
        if is_a_request
        else "TOOL"
        if observation["type"] == "TOOL" or "ai.toolCall.name" in own
        else "CHAIN",
        payloads.INPUT: decoded_text(observation.get("input")),
        payloads.OUTPUT: decoded_text(observation.get("output")),
        "llm.model_name": observation.get("model"),
        "session.id": observation.get("sessionId"),
        "tool.name": own.get("ai.toolCall.name"),
        "tool.id": own.get("ai.toolCall.id"),
    }
    return Span(
        str(observation.get("name") or ""),
        given(**attributes, **_counts(usage)),
        "langfuse",
        str(observation["traceId"]),
        str(observation["id"]),
        observation.get("parentObservationId"),
        moment(observation["startTime"]),
        moment(observation.get("endTime")),
        str(observation.get("statusMessage") or "It failed.") if observation.get("level") == "ERROR" else None,
    )


def _counts(usage: Json) -> Json:
    """Each token is in one bucket, unless the total shows that `input` and `output` hold them all."""
    plain = [sum_of(first(usage, side, f"{side}_tokens")) for side in ("input", "output")]
    sent, received = (
        sum_of(*(count for name, count in usage.items() if side in name and "ost" not in name))
        for side in ("input", "output")
    )
    if sum(plain) == sum_of(usage.get("total")):
        sent, received = plain
    counts = {
        "prompt": sent,
        "completion": received,
        "prompt_details.cache_read": first(usage, *_READS),
        "prompt_details.cache_write": first(usage, *_WRITES),
    }
    return {f"llm.token_count.{name}": count for name, count in counts.items()}


FORMAT = Langfuse
