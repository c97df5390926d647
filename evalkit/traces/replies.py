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
from evalkit.trial import Turn, read_block


def turn_of(messages: Sequence[Message], finish_reason: Any = None) -> Turn:
    turn = Turn("".join(message.text for message in messages), provider_stop=finish_reason and str(finish_reason))
    for use in all_of(ToolUse, messages):
        turn.blocks.append(read_block(use.name or "", "" if use.arguments is None else use.arguments, use.id))
    with contextlib.suppress(AttemptFailed):  # the agent went on, whatever the reason was
        turn.stop = stop_of(finish_reason)
    if turn.blocks and turn.stop == "end":
        turn.stop = "tool_calls"
    return turn


def set_tokens(turn: Turn, sent: Any, received: Any, cached: Any = None, written: Any = None) -> None:
    """No request has no input, so a zero there is a recorder's way to say that it does not know."""
    counts = [None if count is None else int(float(count)) for count in (sent, received, cached, written)]
    if counts[0]:
        turn.input_tokens, turn.output_tokens, turn.cached_tokens, turn.cache_write_tokens = counts
        if (apart := (counts[2] or 0) + (counts[3] or 0)) > counts[0]:  # then it cannot have included them
            turn.input_tokens = counts[0] + apart


def read_usage(turn: Turn, usage: Json) -> None:
    """As a vendor or a framework names its fields."""
    details = first(usage, "input_token_details", "input_tokens_details", "prompt_tokens_details") or {}
    sent = first(usage, "input_tokens", "prompt_tokens", "request_tokens")
    apart = [usage.get("cache_read_input_tokens"), usage.get("cache_creation_input_tokens")]  # as Anthropic counts
    set_tokens(
        turn,
        sent and sent + sum(filter(None, apart)),
        first(usage, "output_tokens", "completion_tokens", "response_tokens"),
        usage.get("cache_read_tokens") or first(details, "cache_read", "cached_tokens") or apart[0],
        usage.get("cache_write_tokens") or details.get("cache_creation") or apart[1],
    )
    add_billing(turn, usage)


def moment(value: Any) -> float | None:
    """Seconds since 1970, from ISO 8601 or from a count of seconds, milli-, micro- or nanoseconds."""
    if isinstance(value, dt.datetime) or (isinstance(value, str) and not value.replace(".", "").isdecimal()):
        with contextlib.suppress(ValueError):
            parsed = dt.datetime.fromisoformat(str(value))
            return parsed.replace(tzinfo=parsed.tzinfo or dt.UTC).timestamp()
        return None
    number = float(value) if isinstance(value, str | int | float) else 0.0
    return next((number / scale for scale in (1, 1e3, 1e6, 1e9) if 0 < number / scale < 1e11), None)
