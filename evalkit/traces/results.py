"""Gives a turn's calls their results, their failures and their times."""

from collections.abc import Mapping, Sequence

from evalkit.json_values import structured_if_it_is
from evalkit.messages import Message, ToolResult, ToolUse, all_of, use_of
from evalkit.rewriting.results import paired, share_result, take_value
from evalkit.text import as_text
from evalkit.traces.observed import Returned, ToolRun
from evalkit.trial import Call, Turn

_MOST_ADDED_CALLS = 3  # by a client, after the model's own


def take_results(turn: Turn, history: Sequence[Message]) -> None:
    """From the history of the request that came next. Ids may repeat in a conversation, so only its end is read."""
    since = history[_start_of(turn, history) :] if turn.blocks else []
    results, uses = all_of(ToolResult, since), all_of(ToolUse, since)
    later_ids = [use.id for use in uses[len(turn.blocks) :]]
    for block, position in zip(
        turn.blocks, paired([use_of(block) for block in turn.blocks], results, later_ids), strict=True
    ):
        if position is not None:
            share_result(
                block, [call for call in turn.calls if block.id in (call.id, call.parent_id)], results[position]
            )


def take_returned(turn: Turn, returned: Mapping[int, Returned], request_start: float | None) -> None:
    """Where a log marks failures, a result that only reads like one is none."""
    for position, each in returned.items():
        block = turn.blocks[position]
        calls = [call for call in turn.calls if block.id in (call.id, call.parent_id)]
        if block.is_batch or each.is_error is None:
            share_result(block, calls, ToolResult(None, None, each.value, bool(each.is_error)))
        elif each.is_error:
            calls[0].fail("cancelled" if each.was_cancelled else "failed", as_text(each.value or "It failed."))
        elif not calls[0].error:
            calls[0].output = structured_if_it_is(each.value)
        if request_start and each.end:
            for call in calls:
                call.ended_s = round(each.end - request_start, 6)
                call.started_s = round(each.start - request_start, 6) if each.start else turn.model_s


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
                    take_value(call, structured_if_it_is(run.output), is_error=False)
                if run.error and not call.error:
                    call.fail("failed", run.error if call.output is None else as_text(call.output))


def _has_its_id(call: Call, run: ToolRun) -> bool:
    return bool(run.call_id) and run.call_id == call.provider_id


def _has_its_arguments(call: Call, run: ToolRun) -> bool:
    sent = call.arguments or {}
    return bool(sent) and (run.arguments == sent or [run.arguments] == list(map(as_text, sent.values())))
