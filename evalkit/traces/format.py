"""Recognizes what a value from a file is, by its content alone."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from evalkit.json_values import Json, parse_json
from evalkit.traces.formats.bare_responses import is_an_event, is_part_of_a_program
from evalkit.traces.logged import is_a_message
from evalkit.traces.observed import Unreadable

Form = Literal["exchange", "span", "log record", "metrics", "transcript", "message", "definitions", "response", "event"]
_HOLDERS = (
    *("log", "entries", "interactions", "http_interactions", "batches", "resourceSpans", "resource_spans"),
    *("scopeSpans", "scope_spans", "instrumentationLibrarySpans", "spans", "resourceLogs", "resource_logs"),
    *("scopeLogs", "scope_logs", "logRecords", "log_records"),
)
_SCHEMA_KEYS = {"parameters", "input_schema", "inputSchema", "functionDeclarations", "function_declarations"}
_DEEPEST = 8
UNKNOWN_FORM = "it is not a span, a log record, a conversation's messages, or a request with its response"


@dataclass
class Entry:
    form: Form | None
    value: Any
    position: int | None = None  # within its array
    scope: str = ""  # the instrumentation that wrote it


def form_of(value: Any) -> Form | None:
    if isinstance(value, list):
        return "transcript" if _are_messages(value) else "definitions" if _are_definitions(value) else None
    if not isinstance(value, dict):
        return None
    keys = value.keys()
    if keys & {"request", "request_body"} and (keys & {"response", "response_body"} or not _message_keys(value)):
        return "exchange"
    if keys & {"startTimeUnixNano", "start_time_unix_nano"} or ("start_time" in keys and keys & {"context", "span_id"}):
        return "span"
    if keys & {"timeUnixNano", "observedTimeUnixNano", "time_unix_nano", "observed_timestamp", "eventName"}:
        return "log record"
    if keys & {"resourceMetrics", "resource_metrics"}:
        return "metrics"
    if is_part_of_a_program(value):
        return "response"
    if is_an_event(value):
        return "event"
    if is_a_message(value):
        return "message"
    if _message_keys(value):
        return "exchange" if _holds_its_response(value) else "transcript"
    return "definitions" if keys == {"tools"} and _are_definitions(value["tools"]) else None


def stands_alone(value: Any) -> bool:
    """Whether it can be read without the rest of its array."""
    form = form_of(value)
    return form not in ("message", "definitions") if form else isinstance(value, dict) and bool(value.keys() & _HOLDERS)


def entries_in(value: Any, position: int | None = None, scope: str = "", depth: int = 0) -> Iterator[Entry]:
    """What it is, or what it holds. What is not recognized has no form."""
    form = form_of(value)
    if form or depth > _DEEPEST or not isinstance(value, dict | list):
        yield Entry(form, value, position, scope)
    elif isinstance(value, list):
        for number, item in enumerate(value, 1):
            yield from entries_in(item, number, scope, depth + 1)
    elif names := [name for name in value if name in _HOLDERS] or [
        name for name in value if _holds_entries(value[name])
    ]:
        scope = str(value["scope"].get("name", "")) if isinstance(value.get("scope"), dict) else scope
        for name in names:
            yield from entries_in(value[name] or [], position, scope, depth + 1)
    elif not value.keys() & {"scope", "resource"}:  # OTLP leaves out a list that is empty
        yield Entry(None, value, position, scope)


def messages_of(transcript: Any) -> tuple[list[Any], Json]:
    """Its messages, and the object that they are in."""
    if isinstance(transcript, list):
        return transcript, {}
    found = _message_keys(transcript)
    if "messages" in found and len(found) > 1 and all(len(each) <= len(found["messages"]) for each in found.values()):
        found = {"messages": found["messages"]}
    if found.keys() == {"input", "output"}:
        return [*found["input"], *found["output"]], transcript
    if len(found) > 1:
        raise Unreadable(
            "it has messages under both '{}' and '{}'. Keep one, or put each on a line of its own".format(*found)
        )
    return next(iter(found.values())), transcript


def _message_keys(value: Json, depth: int = 0) -> dict[str, list[Any]]:
    found = {}
    for name, item in value.items():
        if isinstance(item, str) and item.startswith("[{"):  # as a database column is exported
            with contextlib.suppress(ValueError):
                item = parse_json(item)
        if isinstance(item, list) and _are_messages(item):
            found[name] = item
    inner = (item for item in value.values() if isinstance(item, dict) and not found and depth < 2)
    holding = [item for item in inner if _message_keys(item, depth + 1)]
    is_a_map = len(holding) > 1 or (len(found) > 2 and len(found) == len(value))  # of conversations, by their ids
    return {} if is_a_map else found or (_message_keys(holding[0], depth + 1) if holding else {})


def _holds_its_response(value: Json) -> bool:
    response = value.get("response")
    return isinstance(response, dict) and bool(response.keys() & {"choices", "stop_reason", "candidates", "output"})


def _holds_entries(value: Any) -> bool:
    if isinstance(value, dict):
        return stands_alone(value) or any(map(stands_alone, value.values()))
    return isinstance(value, list) and bool(value) and (stands_alone(value[0]) or _are_messages(value))


def _are_messages(items: list[Any]) -> bool:
    return any(map(is_a_message, items[:3]))


def _are_definitions(items: Any) -> bool:
    def is_one(item: Any) -> bool:
        return isinstance(item, dict) and (bool(item.keys() & _SCHEMA_KEYS) or is_one(item.get("function")))

    return isinstance(items, list) and any(map(is_one, items[:3]))
