"""Why an attempt failed, and whether another could succeed. One reading serves every protocol."""

import json
import re
import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime
from typing import Any, Literal

from evalkit.text import as_text, shorten

FailureKind = Literal[
    "transient",
    "unreachable",
    "rate_limit",
    "bad_request",  # this conversation cannot go on
    "access",  # the key, the model or the address is wrong
    "quota",
    "malformed",  # the host refused to pass on the model's own broken call
]

_QUOTA = re.compile(r"insufficient_quota|credit balance is too low|billing_(error|hard_limit)|\"quotaId\": \"\w*PerDay")
_ACCESS = re.compile(r"API_KEY_INVALID|invalid_api_key|authentication_error|model_not_found")
_BAD_REQUEST = re.compile(r"invalid_request|INVALID_ARGUMENT|context_length_exceeded|invalid_prompt")


class AttemptFailed(Exception):
    def __init__(self, kind: FailureKind, message: str, *, status: int | None = None, delay: float | None = None):
        super().__init__(message)
        self.kind = kind
        self.status = status
        self.delay = delay  # seconds that the server asked us to wait
        self.unreadable = False  # the body was not in the protocol's form

    @property
    def retryable(self) -> bool:
        return self.kind in ("transient", "unreachable", "rate_limit")


def http_failure(status: int, headers: Mapping[str, str], body: str) -> AttemptFailed:
    try:
        error = json.loads(body)
    except (ValueError, RecursionError):
        error = body
    error = _innermost(error)
    kind = _kind(status, as_text(error))
    if headers.get("x-should-retry") == "false" and kind in ("transient", "rate_limit"):
        kind = "bad_request"
    delay = _header_delay(headers)
    message = f"HTTP {status}: {_message(error)}"
    return AttemptFailed(kind, message, status=status, delay=_body_delay(error) if delay is None else delay)


def in_band_failure(error: Any) -> AttemptFailed:
    """An error inside a response whose status was 200."""
    error = _innermost(error)
    text = as_text(error)
    code = error.get("code") if isinstance(error, dict) else None
    if not (isinstance(code, int) and 400 <= code < 600):
        code = 429 if "rate_limit" in text else 400 if _BAD_REQUEST.search(text) else 500
    message = f"error inside a 200: {_message(error)}"
    return AttemptFailed(_kind(code, text), message, status=200, delay=_body_delay(error))


def _innermost(error: Any) -> Any:
    if isinstance(error, list) and error:
        error = error[0]
    return error["error"] if isinstance(error, dict) and error.get("error") else error


def _message(error: Any) -> str:
    message = error.get("message") or error if isinstance(error, dict) else error
    return shorten(" ".join(as_text(message).split()), 600)


def _kind(status: int, text: str) -> FailureKind:
    if "tool_use_failed" in text or "error parsing tool call" in text:  # Groq, Ollama
        return "malformed"
    if status == 402 or _QUOTA.search(text):
        return "quota"
    if status in (401, 403, 404) or 300 <= status < 400 or _ACCESS.search(text):
        return "access"
    if status == 429:
        # A request that alone exceeds the limit per minute will never fit.
        return "bad_request" if "Request too large" in text else "rate_limit"
    return "transient" if status == 408 or status >= 500 else "bad_request"


def _header_delay(headers: Mapping[str, str]) -> float | None:
    for name, per_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        if re.fullmatch(r"\d+(\.\d+)?", value := headers.get(name, "")):
            return float(value) / per_second
    try:
        return max(0.0, parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time())
    except (KeyError, ValueError):
        return None


def _body_delay(error: Any) -> float | None:
    found = re.search(r'"retryDelay": "(\d+(?:\.\d+)?)s"', as_text(error))
    return float(found[1]) if found else None
