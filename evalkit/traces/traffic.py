"""Reads one HTTP exchange from a vcrpy cassette, a HAR file or a log of requests and responses."""

import base64
import json
from dataclasses import dataclass, field
from typing import Any

import httpx2

from evalkit.json_values import Json, first, listed
from evalkit.redaction.redactor import is_credential
from evalkit.redaction.urls import secrets_in
from evalkit.traces.formats.message_log import ID_KEYS
from evalkit.traces.observed import Unreadable
from evalkit.traces.replies import moment


@dataclass
class Traffic:
    recorder: str
    url: str
    request: Any  # bytes, or parsed where the file had it so
    status: int
    response: Any  # None where none was saved
    response_headers: Any = None
    method: str = "POST"
    start: float | None = None
    elapsed_s: float | None = None
    conversation_id: str | None = None
    secrets: list[str] = field(default_factory=list)


def read_traffic(entry: Json) -> Traffic:
    request = first(entry, "request_body", "request")
    if request is None and ("request" in entry or "request_body" in entry):
        raise Unreadable("it has no request")
    is_wrapped = isinstance(request, dict)
    if is_wrapped and ("postData" in request or "startedDateTime" in entry):
        traffic = _from_har(entry)
    elif is_wrapped and ("uri" in request or "parsed_body" in request):
        traffic = _from_cassette(entry)
    else:
        traffic = _from_log(entry, entry if request is None else request)
    for fields in (entry, request if is_wrapped else {}):
        traffic.method = str(fields.get("method") or traffic.method).upper()
        traffic.secrets += _credentials(first(fields, "headers", "request_headers"))
    traffic.secrets += filter(None, secrets_in(traffic.url))
    return traffic


def _credentials(headers: Any) -> list[str]:
    if isinstance(headers, list):
        headers = {str(each.get("name")): each.get("value") for each in headers if isinstance(each, dict)}
    named = headers.items() if isinstance(headers, dict) else ()
    values = [str(each) for name, value in named if is_credential(str(name)) for each in listed(value)]
    return [*values, *(part.split()[-1] for value in values for part in value.split(";") if part.strip())]


def _bytes(body: Any) -> bytes:
    if isinstance(body, dict) and "base64_string" in body:
        return base64.b64decode(body["base64_string"])
    if isinstance(body, dict) and body.keys() <= {"string", "encoding"} and "string" in body:
        body = body["string"]
    if isinstance(body, list) and body and all(isinstance(part, bytes) for part in body):
        return b"".join(body)
    if isinstance(body, bytes):
        return body
    return (
        b""
        if body is None
        else (body if isinstance(body, str) else json.dumps(body, default=str)).encode(errors="replace")
    )


def decoded(body: Any, headers: Any) -> bytes:
    """Recorders keep the content-encoding header whether or not they have already decompressed the body."""
    raw = _bytes(body)
    encodings = (
        [value for name, value in headers.items() if name.lower() == "content-encoding"]
        if isinstance(headers, dict)
        else []
    )
    encoding = "gzip" if raw.startswith(b"\x1f\x8b") else "".join(encodings[0]) if encodings else ""
    if not raw or not encoding or raw.lstrip().startswith((b"{", b"[", b"data:", b"event:", b":")):
        return raw
    try:
        return httpx2.Response(200, headers={"content-encoding": encoding}, content=raw).content
    except httpx2.DecodingError:
        raise Unreadable(f"its body is not the {encoding} that it claims to be") from None


def _status(response: Json) -> int:
    status: Any = response.get("status", response.get("status_code", 200))
    code = status.get("code") if isinstance(status, dict) else status
    return int(str(code)) if str(code).isdigit() else 200


def _from_cassette(interaction: Json) -> Traffic:
    request, response = interaction["request"], interaction.get("response") or {}
    return Traffic(
        "cassette",
        first(request, "uri", "url") or "",
        decoded(first(request, "parsed_body", "body"), request.get("headers")),
        _status(response),
        first(response, "parsed_body", "body", "content"),
        response.get("headers"),
        elapsed_s=(response.get("evalkit") or {}).get("elapsed_s"),
    )


def _har_body(content: Any) -> bytes | None:
    if not content or content.get("text") is None:
        return None
    try:
        is_base64 = first(content, "encoding", "_encoding") == "base64"
        return decoded(base64.b64decode(content["text"]) if is_base64 else content["text"], None)
    except ValueError:
        raise Unreadable("its body is not the base64 that it claims to be") from None


def _from_har(entry: Json) -> Traffic:
    request, response = entry["request"], entry.get("response") or {}
    milliseconds = float(entry.get("time") or 0)
    return Traffic(
        "HAR",
        request.get("url") or "",
        _har_body(request.get("postData")),
        _status(response),
        _har_body(response.get("content")),
        start=moment(entry.get("startedDateTime")),
        elapsed_s=milliseconds / 1000 if milliseconds > 0 else None,
    )


def _from_log(entry: Json, request: Any) -> Traffic:
    """`request` and `response` are each a body, or an object with a `body` beside a url or a status."""
    response, url, status = first(entry, "response_body", "response"), entry.get("url") or "", _status(entry)
    if isinstance(request, dict) and "body" in request:
        url, request = request.get("url") or url, request["body"]
    if isinstance(response, dict) and "body" in response:
        status, response = _status(response), response["body"]
    milliseconds, stated = first(entry, "duration_ms", "latency_ms", "elapsed_ms"), first(entry, *ID_KEYS)
    return Traffic(
        "log",
        url,
        request,
        status,
        response,
        start=moment(first(entry, "start_time", "started_at", "timestamp")),
        elapsed_s=float(milliseconds) / 1000 if milliseconds else entry.get("elapsed_s"),
        conversation_id=stated and str(stated),
    )
