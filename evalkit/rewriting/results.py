"""Reads the results that a client sent back: which call each belongs to, and whether it failed."""

import itertools
import re
from collections.abc import Collection, Sequence
from typing import Any

from evalkit.json_values import first, structured_if_it_is
from evalkit.messages import ToolResult, ToolUse
from evalkit.text import as_text
from evalkit.trial import Block, Call

_FAILURE = re.compile(
    r"\s*((tool )?error\b(?! (rate|budget|log|count))|an error occurred|\w+(Error|Exception)[:(]|Traceback \(most"
    r"|exception:|failed to\b|<tool_use_error>|\{'error': ['\"{])",
    re.IGNORECASE,
)
_RETRY_PROMPT = "Fix the errors and try again."


def paired(
    uses: Sequence[ToolUse], results: Sequence[ToolResult], others: Collection[str | None] = ()
) -> list[int | None]:
    """For each call, the position of its result. `others` are the ids of calls whose results may be among these.

    Where a side has no id, or a client has rewritten the ids, they pair by name and order.
    """
    ids, left = {*others, *(use.id for use in uses)} - {None, ""}, dict(enumerate(results))
    positions = []
    for use in uses:
        same_id = (number for number, each in left.items() if use.id and each.id == use.id)
        in_order = (number for number, each in left.items() if each.id not in ids and each.name in (None, use.name))
        positions.append(position := next(itertools.chain(same_id, in_order), None))
        if position is not None:
            del left[position]
    return positions


def settle(call: Call, result: Any, *, is_error: bool) -> None:
    """Give a call what a client sent back for it."""
    take_value(call, _unwrapped(result), is_error=is_error)


def share_result(block: Block, calls: list[Call], result: ToolResult) -> None:
    """Each call of a batch gets its own item, where there is one for each."""
    value = _unwrapped(result.value)
    items = next(iter(value.values())) if isinstance(value, dict) and len(value) == 1 else value
    is_itemized = block.is_batch and isinstance(items, list) and len(items) == len(calls)
    for position, call in enumerate(calls):
        own = items[position] if is_itemized else value
        if is_itemized and isinstance(own, dict) and not own.get("error") and own.keys() & {"output", "result"}:
            own = structured_if_it_is(first(own, "output", "result"))
        take_value(call, own, is_error=result.is_error and not is_itemized)


def _unwrapped(value: Any) -> Any:
    """Gemini's clients put a result under one key, since it must be an object."""
    if isinstance(value, dict) and len(value) == 1 and value.keys() & {"output", "result", "return_value"}:
        value = next(iter(value.values()))
    return structured_if_it_is(value)


def take_value(call: Call, value: Any, *, is_error: bool) -> None:
    if call.error_kind in ("unknown_tool", "bad_arguments"):  # whatever the client made of it
        return
    if isinstance(value, dict):
        error = value.get("error") or (value.get("errors") if not value.get("data") and len(value) < 4 else None)
        is_a_measure = isinstance(error, float | int) and not isinstance(error, bool)
        has_failed = (error and not is_a_measure) or False in (value.get("success", True), value.get("ok", True))
        is_error = is_error or bool(has_failed) or value.get("isError") is True or value.get("status") == "error"
        value = value["error"] if is_error and value.keys() - {"tool_name"} == {"error"} else value
    elif isinstance(value, str):
        is_error = is_error or bool(_FAILURE.match(value)) or value.rstrip().endswith(_RETRY_PROMPT)
    if is_error:
        call.fail("failed", "It failed." if value in (None, "") else as_text(value))
    else:
        call.output, call.error, call.error_kind = value, None, None
