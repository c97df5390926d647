"""Why an attempt failed, and whether another could succeed. One reading serves every protocol."""

import json
import re
from collections.abc import Mapping
from http.client import responses as reason_phrases
from typing import Any, Literal

from evalkit.protocols.delays import delay_in_body, delay_in_headers
from evalkit.redaction.urls import without_credentials
from evalkit.text import as_text, shorten

FailureKind = Literal[
    "transient",
    "unreachable",
    "rate_limit",
    "bad_request",  # this conversation cannot go on, and perhaps no other like it can
    "bad_prompt",  # moderated, or over a limit of the account's, which says nothing about other prompts
    "too_long",  # for the model's context
    "access",  # the key, the model or the address is wrong
    "quota",
    "malformed",  # the host refused to pass on the model's own broken call
    "refused",  # a filter stopped the model's message
]

REJECTIONS: tuple[FailureKind, ...] = ("bad_request", "bad_prompt", "too_long")  # of the request, for what it holds

_QUOTA = re.compile(
    r"insufficient_quota|credit balance is too low|billing_(error|hard_limit|not_active)|\"quotaId\": \"\w*PerDay"
    r"|spend_limit_(reached|exceeded)|credits? (are|is|have been) (depleted|exhausted|used up)|spending cap"
    r"|reached your specified \w+ usage limits|Key limit exceeded|budget_exceeded|[Ii]nsufficient (balance|credits)"
    r"|used all available credits|free-models-per-day"
)
_ACCESS = re.compile(r"API_KEY_INVALID|invalid_api_key|authentication_error|model_not_found")
_BAD_REQUEST = re.compile(r"invalid_request|INVALID_ARGUMENT|context_length_exceeded|invalid_prompt")
_POLICY_CODE = re.compile(r"\w+_policy|\w*policy_violation|content_filter")
_BAD_PROMPT = re.compile(
    r"flagged|moderation|guardrail|invalid_prompt|content_filter|policy_violation|content management policy"
    r"|Request too large",
    re.IGNORECASE,
)
_TOO_LONG = re.compile(
    r"context.(length|window|size|limit)|(prompt|input) is too long|input token count", re.IGNORECASE
)
_PARSING = re.compile(r"pars(e|ing)|json|decod|arguments|unterminated|expecting", re.IGNORECASE)
_MARKUP = re.compile(r"<(script|style)\b.*?(</\1>|\Z)|<[^<>]*>", re.DOTALL | re.IGNORECASE)


class AttemptFailed(Exception):
    """A request that gave no usable reply."""

    def __init__(self, kind: FailureKind, message: str, *, status: int | None = None, delay: float | None = None):
        super().__init__(message)
        self.kind = kind
        self.status = status
        self.delay = delay  # seconds that the server asked us to wait
        self.unreadable = False  # the body was not in the protocol's form

    @property
    def retryable(self) -> bool:
        return self.kind in ("transient", "unreachable", "rate_limit")

    @property
    def could_be_a_parse_error(self) -> bool:
        """Whether it is how hosts refuse a history with broken JSON in it. llama.cpp does that with a 500."""
        if self.kind == "bad_request" and self.status in (400, 422):
            return True
        is_the_hosts_words = self.status in (200, 500) and not self.unreadable
        return self.kind in ("bad_request", "transient") and is_the_hosts_words and bool(_PARSING.search(str(self)))


def http_failure(status: int, headers: Mapping[str, str], body: str) -> AttemptFailed:
    try:
        error = json.loads(body)
    except (ValueError, RecursionError):
        error = body
    error = _innermost(error)
    kind = _kind(status, as_text(error))
    if headers.get("x-should-retry") == "false" and kind in ("transient", "rate_limit"):
        kind = "bad_request"
    cause = _message(error) or f"{reason_phrases.get(status, 'An unknown status')}, with no message"
    if 300 <= status < 400 and "location" in headers:
        target = shorten(without_credentials(headers["location"]), 200)
        cause = f"redirected to {target}. A key never follows a redirect, so correct the endpoint if you trust that."
    delay = delay_in_headers(headers)
    delay = delay_in_body(as_text(error)) if delay is None else delay
    return AttemptFailed(kind, f"HTTP {status}: {cause}", status=status, delay=delay)


def in_band_failure(error: Any) -> AttemptFailed:
    """An error inside a response whose status was 200."""
    error = _innermost(error)
    text = as_text(error)
    code = error.get("code") if isinstance(error, dict) else None
    message = f"error inside a 200: {_message(error) or 'it gives no message'}"
    if isinstance(code, str) and _POLICY_CODE.fullmatch(code):
        return AttemptFailed("refused", f"{code}: {_message(error)}", status=200)
    if not (isinstance(code, int) and 400 <= code < 600):
        code = 429 if "rate_limit" in text else 400 if _BAD_REQUEST.search(text) else 500
    return AttemptFailed(_kind(code, text), message, status=200, delay=delay_in_body(text))


def _innermost(error: Any) -> Any:
    if isinstance(error, list) and error:
        error = error[0]
    return error["error"] if isinstance(error, dict) and error.get("error") else error


def _message(error: Any) -> str:
    if not isinstance(error, dict) or not error.get("message"):
        return readable(as_text(error)) if error else ""
    # A gateway says "Provider returned error", and keeps the provider's own words beside that.
    upstream = error["metadata"].get("raw") if isinstance(error.get("metadata"), dict) else None
    return readable(" ".join(as_text(part) for part in (error["message"], upstream) if part))


def readable(body: str) -> str:
    """The start of a body on one line. Of a web page, only its words."""
    if body.lstrip().startswith("<"):
        body = f"an HTML page: {_MARKUP.sub(' ', body[:100_000])}"
    return shorten(" ".join(body.split()), 600)


def _kind(status: int, text: str) -> FailureKind:
    if "tool_use_failed" in text or "error parsing tool call" in text:  # Groq, Ollama
        return "malformed"
    if "Output blocked by content filtering" in text:  # Anthropic
        return "refused"
    if status == 402 or _QUOTA.search(text):
        return "quota"
    if status in (401, 404) or 300 <= status < 400 or _ACCESS.search(text):
        return "access"
    if status == 429:
        # A request that alone exceeds the limit per minute will never fit.
        return "bad_prompt" if "Request too large" in text else "rate_limit"
    if status == 408 or status >= 500:
        return "too_long" if status == 500 and _TOO_LONG.search(text) else "transient"  # as llama.cpp reports it
    if re.search(r"max_\w*tokens\W* is too large|valid JSON", text):
        return "bad_request"
    if _TOO_LONG.search(text):
        return "too_long"
    return "bad_prompt" if status == 413 or _BAD_PROMPT.search(text) else "bad_request"
