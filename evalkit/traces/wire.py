"""Reads a request and its response with the codecs that live runs use."""

import json
import re
from collections.abc import Callable
from typing import Any
from urllib.parse import unquote, urlsplit

from evalkit.json_values import Json, listed
from evalkit.messages import plain_text
from evalkit.protocols.codec import Reply
from evalkit.protocols.definitions import definitions_in, system_of
from evalkit.protocols.failures import AttemptFailed
from evalkit.protocols.protocol import WireProtocol, protocol_at, protocols
from evalkit.protocols.response import read_response
from evalkit.traces.observed import ObservedRequest, Unreadable
from evalkit.traces.traffic import Traffic, decoded
from evalkit.transport.exchange import Exchange

_UNREAD_PATHS = re.compile(r"/converse(-stream)?$|/invoke-with-response-stream$")
_SIGNATURE_FIELDS = ("signature", "thoughtSignature", "thought_signature", "encrypted_content")


def read_exchange(traffic: Traffic, source: str, redact: Callable[[str], str] | None = None) -> ObservedRequest | None:
    """None for a call to some other service."""
    path = unquote(urlsplit(traffic.url).path).lower().rstrip("/")
    protocol = protocol_at(path)
    if traffic.method != "POST" or (traffic.url and not protocol):
        if _UNREAD_PATHS.search(path):
            raise Unreadable("it is a request in Bedrock's own protocol, which evalkit does not read")
        return None
    request = _request(
        traffic, redact, is_to_a_model=(bool(protocol) and not path.endswith("/messages")) or "/v1/" in path
    )
    response = decoded(traffic.response, traffic.response_headers)
    protocol = protocol or next((each for each in protocols().values() if each.claims(request, response)), None)
    if protocol is None or not request.keys() & {protocol.codec.history_field, "previous_response_id"}:
        return None
    if not response and 200 <= traffic.status < 300:
        raise Unreadable("its response was not saved. Export it again with the responses' content")
    current = _observed(traffic, request, protocol, source)
    try:
        body = redact(response.decode(errors="replace")).encode() if redact else response
        _take_reply(read_response(protocol.codec, traffic.status, {}, body), current, traffic.elapsed_s)
    except AttemptFailed as failure:
        if failure.unreadable:
            raise Unreadable(f"its response is cut short, or is not in the form of {protocol.name}") from None
        current.failure, current.failure_kind = str(failure), failure.kind
    return current


def _request(traffic: Traffic, redact: Callable[[str], str] | None, *, is_to_a_model: bool) -> Json:
    if isinstance(traffic.request, dict) and not redact:
        return traffic.request
    text = decoded(traffic.request, None).decode(errors="replace")
    try:
        request = json.loads(redact(text) if redact else text)
    except ValueError:
        if is_to_a_model or text.lstrip().startswith("{"):
            raise Unreadable(
                "its request is cut short, or is not JSON" if text else "its request was not saved"
            ) from None
        return {}
    return request if isinstance(request, dict) else {}


def _observed(traffic: Traffic, request: Json, protocol: WireProtocol, source: str) -> ObservedRequest:
    codec = protocol.codec
    read = codec.read_request(request)
    items = [each for each in listed(request.get(codec.history_field)) if isinstance(each, dict)]
    instructions = [each for each in items if each.get("role") in ("system", "developer")]
    in_url = re.search(r"/(?:models|deployments)/([^/:?]+)", traffic.url)
    is_stored = protocol.name == "responses" and request.get("store") is not False
    thread = request.get("conversation")  # of Responses, whose server then holds the history
    return ObservedRequest(
        read.messages,
        None,
        source,
        traffic.recorder,
        model=str(request.get("model") or (in_url[1] if in_url else "")),
        provider=urlsplit(traffic.url).hostname or "",
        protocol=None if thread else protocol.name,
        system=system_of(request) or plain_text(instructions),
        tools=definitions_in(request.get("tools") or request.get("functions")),
        serial=read.serial,
        previous_id=read.previous_id,
        conversation_id=traffic.conversation_id or (thread.get("id") if isinstance(thread, dict) else thread),
        start=traffic.start,
        end=traffic.start and traffic.elapsed_s and traffic.start + traffic.elapsed_s,
        signatures_sent=_signatures([each for each in items if each.get("role") not in ("user", "tool")]),
        references_sent={each["id"] for each in items if is_stored and isinstance(each.get("id"), str)},
    )


def _take_reply(reply: Reply, current: ObservedRequest, elapsed_s: float | None) -> None:
    current.turn, current.response_id, current.model = reply.turn, reply.response_id, reply.model or current.model
    reply.turn.model_s = elapsed_s
    current.signatures_given = _signatures(reply.echo)
    current.signatures_by_reference = {
        each["id"]: _signatures(each) for each in reply.echo if each.get("type") == "reasoning" and "id" in each
    }


def _signatures(value: Any) -> set[str]:
    found, unread = set(), [value]
    while unread:
        node = unread.pop()
        if isinstance(node, list):
            unread += node
        elif isinstance(node, dict):
            names = ("data",) if node.get("type") in ("redacted_thinking", "reasoning.encrypted") else _SIGNATURE_FIELDS
            for name, item in node.items():
                if name in names and isinstance(item, str):
                    # Clients re-encode Gemini's signatures in URL-safe base64, which the API takes as the same.
                    found.add(item.replace("-", "+").replace("_", "/").rstrip("="))
                elif name not in ("args", "arguments") and not (name == "input" and "id" in node):
                    unread.append(item)
    return found - {""}


def observed_request(exchange: Exchange) -> ObservedRequest | None:
    """None for a request that is not a model's turn."""

    def read(status: int, body: bytes) -> ObservedRequest | None:
        traffic = Traffic("proxy", exchange.url, exchange.request_body, status, body, None, exchange.method)
        traffic.start, traffic.elapsed_s = exchange.start, exchange.elapsed_s
        return read_exchange(traffic, "")

    for status, body, failure in (
        (exchange.status, exchange.body, exchange.failure),
        (599, b"", "its reply cannot be read"),
    ):
        try:
            current = read(599 if failure else status, body)
        except (Unreadable, LookupError, TypeError, AttributeError, ValueError):
            continue
        if current:
            current.failure, current.end = failure or current.failure, exchange.end
            if current.turn:
                current.turn.model = current.model
        return current
    return None
