"""What a finish reason means. Gateways pass on each other's words, so one table serves every protocol."""

from typing import Any

from evalkit.protocols.failures import AttemptFailed, FailureKind
from evalkit.text import shorten
from evalkit.trial import Stop

# Gemini's clients may ask for its enum as a number.
_REASONS: dict[Stop, str] = {
    "end": "stop end end_turn stop_sequence stop_word eos eos_token complete completed finish_reason_unspecified 1",
    "tool_calls": "tool_calls tool_call tool_use function_call requires_action unexpected_tool_call",
    "truncated": "length model_length max_tokens max_output_tokens model_context_window_exceeded pause_turn incomplete "
    "budget_exceeded continuation requires_continuation compaction max_messages steered "
    "reasoning_deadline_exceeded 2",
    "refused": "content_filter content_filtered refusal sensitive safety guardrail_intervened error_toxic recitation "
    "language blocklist prohibited_content spii escalation model_armor image_safety image_prohibited_content "
    "image_recitation 3 4",
    "malformed": "malformed_function_call malformed_response malformed_tool_use malformed_model_output "
    "too_many_tool_calls schema_enforcement_failed repetition",
}
_FAILING_REASONS: dict[FailureKind, str] = {
    "transient": "error network_error server_error engine_error abort aborted cancelled timeout overloaded "
    "server_timeout insufficient_system_resource other 5",
    "bad_request": "missing_thought_signature",
    "access": "pup_limited_disabled",  # the account is restricted
}
_STOPS = {reason: stop for stop, reasons in _REASONS.items() for reason in reasons.split()}
_FAILURES = {reason: kind for kind, reasons in _FAILING_REASONS.items() for reason in reasons.split()}


def stop_of(reason: Any, detail: str | None = None) -> Stop:
    """Raises AttemptFailed for a reason that is the host's own failure, or that is not known."""
    word = str(reason or "stop").lower()
    if word in _STOPS:
        return _STOPS[word]
    said = shorten(f"the host gave the finish reason '{reason}'{f' ({detail})' if detail else ''}", 600)
    if word in _FAILURES:
        raise AttemptFailed(_FAILURES[word], said, status=200)
    raise AttemptFailed("bad_request", f"{said}, which evalkit does not know, so the message is not scored", status=200)
