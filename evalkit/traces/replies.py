"""Makes a turn from a reply that was logged, rather than read from the wire."""

import contextlib
import datetime as dt
from collections.abc import Sequence
from typing import Any

from evalkit.json_values import Json, first
from evalkit.messages import Message, ToolUse, all_of
from evalkit.protocols.failures import AttemptFailed
from evalkit.protocols.stops import stop_of
from evalkit.protocols.usage import add_billing
from evalkit.text import as_text, shorten
from evalkit.traces.observed import Unreadable
from evalkit.trial import Turn, read_block

_MOST_TOKENS = 10**12
_CACHED = (
    *("cache_read", "cached_tokens", "cache_read_tokens", "cached_input_tokens"),
    *("cachedContentTokenCount", "cached_content_token_count"),
)


def turn_of(messages: Sequence[Message], finish_reason: Any = None) -> Turn:
    turn = Turn("".join(message.text for message in messages), provider_stop=finish_reason and str(finish_reason))
    for use in all_of(ToolUse, messages):
        turn.blocks.append(read_block(use.name or "", "" if use.arguments is None else use.arguments, use.id))
    with contextlib.suppress(AttemptFailed):  # the agent went on, whatever the reason was
        turn.stop = stop_of(finish_reason)
    if turn.blocks and turn.stop == "end":
        turn.stop = "tool_calls"
    return turn


def count_of(value: Any) -> int | None:
    """Some exporters write numbers as text."""
    if type(value) is int and 0 <= value <= _MOST_TOKENS:
        return value
    try:
        return None if value is None else max(int(float(value)), 0)
    except (ValueError, TypeError, OverflowError):
        raise Unreadable(f"its count of tokens is {shorten(as_text(value), 20)}, which is no number") from None


def sum_of(*counts: Any) -> int:
    return sum(filter(None, map(count_of, counts)))


def set_tokens(
    turn: Turn, sent: Any, received: Any, cached: Any = None, written: Any = None, total: Any = None
) -> bool:
    """The input should include the cache. Returns whether it plainly did not, and so has had it added."""
    sent, received, cached, written, total = map(count_of, (sent, received, cached, written, total))
    apart = (cached or 0) + (written or 0)
    if (sent or 0) + (received or 0) + apart + (total or 0) > _MOST_TOKENS:
        raise Unreadable("its count of tokens is impossibly large")
    if sent is None or not sent + apart:  # no request has no input, so that zero means unknown
        return False
    beyond = total - sent - received if total and received is not None else 0
    left_out = apart > sent or 0 < apart == beyond
    turn.input_tokens = sent + apart if left_out else sent
    turn.output_tokens, turn.cached_tokens, turn.cache_write_tokens = received, cached, written
    if total and received is not None:  # some count thinking only there
        turn.output_tokens = max(received, total - turn.input_tokens)
    return left_out


def read_usage(turn: Turn, usage: Json) -> None:
    """As a vendor or a framework names its fields."""
    details = first(usage, "input_token_details", "input_tokens_details", "prompt_tokens_details") or {}
    apart = [count_of(usage.get(name)) for name in ("cache_read_input_tokens", "cache_creation_input_tokens")]
    sent = first(usage, "prompt_tokens", "request_tokens", "promptTokenCount", "prompt_token_count")
    total = first(usage, "total_tokens", "totalTokenCount", "total_token_count")
    if sent is None and usage.get("input_tokens") is not None:
        sent = sum_of(usage["input_tokens"])
        is_anthropics = total is None or count_of(total) != sum_of(sent, usage.get("output_tokens"))
        sent += sum(filter(None, apart)) if is_anthropics else 0  # which counts only the rest
    names = ("output_tokens", "completion_tokens", "response_tokens", "candidatesTokenCount", "candidates_token_count")
    cached = first(usage | details, *_CACHED)
    written = usage.get("cache_write_tokens") or first(details, "cache_creation", "cache_write_tokens")
    cached, written = (
        own if own or other is None else other for own, other in zip((cached, written), apart, strict=True)
    )
    set_tokens(turn, sent, first(usage, *names), cached, written, total)
    add_billing(turn, usage)


def moment(value: Any) -> float | None:
    """Seconds since 1970, from ISO 8601 or from a count of seconds, milli-, micro- or nanoseconds."""
    is_written_out = isinstance(value, str) and (":" in value or not value.replace(".", "").isdecimal())
    if is_written_out or isinstance(value, dt.datetime):
        try:
            parsed = dt.datetime.fromisoformat(str(value))
        except ValueError:
            return None
        return (parsed if parsed.tzinfo else parsed.replace(tzinfo=dt.UTC)).timestamp()
    number = float(value) if isinstance(value, str | int | float) else 0.0
    return next((number / scale for scale in (1, 1e3, 1e6, 1e9) if 0 < number / scale < 1e11), None)
