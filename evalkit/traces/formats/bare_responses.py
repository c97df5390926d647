"""Reads responses that were saved without their requests, whole or as a stream's events."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from evalkit.json_values import Json
from evalkit.protocols.failures import AttemptFailed
from evalkit.protocols.protocol import protocols
from evalkit.protocols.response import read_response
from evalkit.traces.format import Entry, Format, Found
from evalkit.traces.observed import ObservedRequest, Unreadable

_MESSAGES_EVENTS = ("message_start", "message_delta", "message_stop", "content_block_", "ping")
_LAST_EVENTS = ("message_stop", "response.completed", "response.incomplete", "response.failed")


class BareResponses(Format):
    """Of Messages or Responses."""

    name, order = "responses", 30

    def __init__(self, source: str) -> None:
        super().__init__(source)
        self._events: list[Json] = []  # of a stream that has not ended

    @staticmethod
    def claims(value: Any) -> bool:
        return isinstance(value, dict) and (_is_part_of_a_program(value) or _is_an_event(value))

    def read(self, entry: Entry) -> Iterator[ObservedRequest]:
        if _is_part_of_a_program(entry.value):
            yield _request_behind(entry.value, self.source)
            return
        self._events.append(entry.value)
        if entry.value["type"] in _LAST_EVENTS:
            events, self._events = self._events, []
            yield _request_behind(events, self.source)

    def finish(self) -> Iterable[Found]:
        if any(event["type"] != "ping" for event in self._events):
            raise Unreadable("a stream stops before its last event")
        return ()


def _is_an_event(value: Json) -> bool:
    return isinstance(kind := value.get("type"), str) and kind.startswith((*_MESSAGES_EVENTS, "response."))


def _is_part_of_a_program(value: Json) -> bool:
    """Any other response that stands alone is read as a logged message."""
    items = value.get("output") if value.get("object") == "response" else "container" in value and value.get("content")
    kinds = ("program", "program_output", "server_tool_use", "code_execution_tool_result")
    return isinstance(items, list) and any(
        isinstance(item, dict) and (item.get("type") in kinds or bool(item.get("caller"))) for item in items
    )


def _request_behind(response: Json | list[Json], source: str) -> ObservedRequest:
    """With no history, only a program's id shows which response follows which."""
    first = response[0] if isinstance(response, list) else response
    is_openais = first.get("object") == "response" or first["type"].startswith("response.")
    try:
        reply = read_response(
            protocols()["responses" if is_openais else "messages"].codec, 200, {}, json.dumps(response).encode()
        )
    except AttemptFailed as failure:
        raise Unreadable(f"its response cannot be read: {failure}") from None
    turn = reply.turn
    begun = [program.id for program in turn.programs if program.code is not None]
    callers = [block.caller for block in turn.blocks if block.caller]
    resumed = (each for each in (*(program.id for program in turn.programs), *callers) if each not in begun)
    waiting = callers[-1] if callers and turn.stop == "tool_calls" else None
    return ObservedRequest(
        [], turn, source, "response", model=reply.model or "", response_id=waiting, previous_id=next(resumed, None)
    )


FORMAT = BareResponses
