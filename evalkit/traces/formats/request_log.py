"""Logs of requests with their responses, as gateways and `evalkit proxy` write them."""

from collections.abc import Iterator
from typing import Any

from evalkit.json_values import first
from evalkit.traces.format import Entry, Format
from evalkit.traces.logged import ID_KEYS, message_lists
from evalkit.traces.observed import Unreadable
from evalkit.traces.replies import moment
from evalkit.traces.traffic import Traffic, status_of

_REQUEST, _RESPONSE = ("request_body", "request"), ("response_body", "response")


class RequestLog(Format):
    """Each side is a body, or an object with a `body` beside a url or a status. The entry may be the request itself."""

    name, order = "requests", 12

    @staticmethod
    def claims(value: Any) -> bool:
        if not isinstance(value, dict):
            return False
        if value.keys() & _REQUEST:
            return bool(value.keys() & _RESPONSE) or not message_lists(value)
        response = value.get("response")
        is_whole = isinstance(response, dict) and bool(
            response.keys() & {"choices", "stop_reason", "candidates", "output"}
        )
        return is_whole and not str(value.get("type")).startswith("response.") and bool(message_lists(value))

    def read(self, entry: Entry) -> Iterator[Traffic]:
        value = entry.value
        request = first(value, *_REQUEST) if value.keys() & _REQUEST else value
        if request is None:
            raise Unreadable("it has no request")
        response, url, status = first(value, *_RESPONSE), value.get("url") or "", status_of(value)
        if isinstance(request, dict) and "body" in request:
            url, request = request.get("url") or url, request["body"]
        if isinstance(response, dict) and "body" in response:
            status, response = status_of(response), response["body"]
        milliseconds, stated = first(value, "duration_ms", "latency_ms", "elapsed_ms"), first(value, *ID_KEYS)
        yield Traffic(
            "log",
            url,
            request,
            status,
            response,
            start=moment(first(value, "start_time", "started_at", "timestamp")),
            elapsed_s=float(milliseconds) / 1000 if milliseconds else value.get("elapsed_s"),
            conversation_id=stated and str(stated),
        ).with_envelope(value)


FORMAT = RequestLog
