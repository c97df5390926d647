"""Gives a turn's calls their results, their failures and their times."""

import re
from collections.abc import Sequence
from typing import Any

from evalkit.json_values import first, structured_if_it_is
from evalkit.messages import Message, ToolResult, ToolUse, all_of
from evalkit.text import as_text
from evalkit.traces.observed import ToolRun
from evalkit.trial import Block, Call, Turn

_FAILURE = re.compile(
    r"\s*((tool )?error\b(?! (rate|budget|log|count))|an error occurred|\w+(Error|Exception)[:(]|Traceback \(most"
    r"|exception:|failed to\b|<tool_use_error>|\{'error': ['\"{])",
    re.IGNORECASE,
)
_MOST_ADDED_CALLS = 3  # by a client, after the model's own
_RETRY_PROMPT = "Fix the errors and try again."


def take_results(turn: Turn, history: Sequence[Message]) -> None:
    """From the history of the request that came next. Ids may repeat in a conversation, so only its end is read."""
    since = history[_start_of(turn, history) :] if turn.blocks else []
    results, uses = all_of(ToolResult, since), all_of(ToolUse, since)
    ids = {block.provider_id for block in turn.blocks} | {use.id for use in uses[len(turn.blocks) :]}
    for block in turn.blocks:
        same_id = (each for each in results if each.id and each.id == block.provider_id)
        # Where a side has no id, or an instrument mixed up two kinds of id, they pair by name and position.
        unnamed = (each for each in results if not (each.id and each.id in ids))
        result = next(same_id, None) or next((each for each in unnamed if each.name in (None, block.name)), None)
        if result:
            results.remove(result)
            share_result(block, [call for call in turn.calls if block.id in (call.id, call.parent_id)], result)


def _start_of(turn: Turn, history: Sequence[Message]) -> int:
    """Where the turn is in a history: by its first call's id, or else by counting calls from the end."""
    by_count, calls_passed = None, 0
    for position in reversed(range(len(history))):
        ids = [use.id for use in history[position].of(ToolUse)]
        calls_passed += len(ids)
        if calls_passed >= len(turn.blocks):
            if turn.blocks[0].provider_id in ids:
                return position
            by_count = position if by_count is None else by_count
        if calls_passed > len(turn.blocks) + _MOST_ADDED_CALLS:
            break
    return by_count or 0


def settle(call: Call, result: Any, *, is_error: bool) -> None:
    """Give a call what a client sent back for it."""
    _settle(call, _unwrapped(result), is_error=is_error)


def share_result(block: Block, calls: list[Call], result: ToolResult) -> None:
    """Each call of a batch gets its own item, where there is one for each."""
    value = _unwrapped(result.value)
    items = next(iter(value.values())) if isinstance(value, dict) and len(value) == 1 else value
    is_itemized = block.is_batch and isinstance(items, list) and len(items) == len(calls)
    for position, call in enumerate(calls):
        own = items[position] if is_itemized else value
        if is_itemized and isinstance(own, dict) and not own.get("error") and own.keys() & {"output", "result"}:
            own = structured_if_it_is(first(own, "output", "result"))
        _settle(call, own, is_error=result.is_error and not is_itemized)


def _unwrapped(value: Any) -> Any:
    """Gemini's clients put a result under one key, since it must be an object."""
    if isinstance(value, dict) and len(value) == 1 and value.keys() & {"output", "result", "return_value"}:
        value = next(iter(value.values()))
    return structured_if_it_is(value)


def _settle(call: Call, value: Any, *, is_error: bool) -> None:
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


def take_runs(turn: Turn, runs: list[ToolRun], request_start: float) -> None:
    """Often only a tool's own span says that it failed."""
    for fits in (_has_its_id, _has_its_arguments, lambda call, run: not (run.call_id and call.provider_id)):
        for call in turn.calls:
            if call.started_s is None and (
                run := next((r for r in runs if r.name == call.name and fits(call, r)), None)
            ):
                runs.remove(run)
                call.started_s = round((run.start or request_start) - request_start, 6)
                call.ended_s = round((run.end or request_start) - request_start, 6)
                if call.output is None and not call.error and run.output is not None:
                    _settle(call, structured_if_it_is(run.output), is_error=False)
                if run.error and not call.error:
                    call.fail("failed", run.error if call.output is None else as_text(call.output))


def _has_its_id(call: Call, run: ToolRun) -> bool:
    return bool(run.call_id) and run.call_id == call.provider_id


def _has_its_arguments(call: Call, run: ToolRun) -> bool:
    sent = call.arguments or {}
    return bool(sent) and (run.arguments == sent or [run.arguments] == list(map(as_text, sent.values())))
