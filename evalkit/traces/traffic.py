"""An HTTP exchange, whichever recorder saved it."""

import base64
import json
from dataclasses import dataclass, field
from typing import Any, Self

import httpx2

from evalkit.json_values import Json, first, listed
from evalkit.redaction.redactor import is_credential
from evalkit.redaction.urls import secrets_in
from evalkit.traces.observed import Unreadable


@dataclass
class Traffic:
    """A request and its response, before any protocol has read them."""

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

    def with_envelope(self, entry: Json) -> Self:
        """Takes the method and the credentials, from the entry or from its request."""
        request = first(entry, "request_body", "request")
        for fields in (entry, request if isinstance(request, dict) else {}):
            self.method = str(fields.get("method") or self.method).upper()
            self.secrets += _credentials(first(fields, "headers", "request_headers"))
        self.secrets += filter(None, secrets_in(self.url))
        return self


def request_in(value: Any) -> Json:
    """Empty unless it is an entry whose request is an object."""
    return value["request"] if isinstance(value, dict) and isinstance(value.get("request"), dict) else {}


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


def status_of(response: Json) -> int:
    status: Any = response.get("status", response.get("status_code", 200))
    code = status.get("code") if isinstance(status, dict) else status
    return int(str(code)) if str(code).isdigit() else 200
