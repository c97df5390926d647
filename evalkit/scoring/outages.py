"""Tells a user's tool that is down from one that refuses a wrong call. Only the second is the model's to answer for."""

from collections.abc import Sequence

from evalkit.cases.model import Case
from evalkit.scoring.assignment import MadeCall, made_calls, meets
from evalkit.text import shorten
from evalkit.trace import TOOL_FAILURES, Trial


def undeclared_failures(trial: Trial, case: Case) -> list[MadeCall]:
    """The failed calls to real tools that no step expects to fail."""
    real = {tool.name for tool in case.tools if tool.runs_users_code}
    failing = [step for step in case.steps or () if step.error]

    def is_declared(made: MadeCall) -> bool:
        call = made.call
        steps = (step for step in failing if step.tool == call.name and call.error_kind != "unreachable")
        return any(case.accepts(step, call.arguments) for step in steps)

    calls = made_calls(trial, case) if real else []
    failed = (made for made in calls if made.call.name in real and made.call.error_kind in TOOL_FAILURES)
    return [made for made in failed if not is_declared(made)]


def outage(trial: Trial, case: Case, failures: Sequence[MadeCall]) -> str | None:
    """Why the trial says nothing about the model, if it does not."""
    calls = made_calls(trial, case) if failures else []
    for made in failures:
        call = made.call
        is_plain = call.error_kind in ("unavailable", "timed_out", "unreachable")
        if (
            is_plain
            or _was_right_and_never_worked(made, case, calls)
            or _cannot_be_blamed_on_the_call(made, case, calls)
        ):
            advice = "" if is_plain else "If the case means it to fail, give it a step with an `error`."
            cause = f"Your tool {call.name} failed: {shorten(call.error or '', 300).rstrip('.')}."
            return " ".join(filter(None, (cause, *(each.doubt for each in calls), advice)))
    return None


def _was_right_and_never_worked(failed: MadeCall, case: Case, calls: Sequence[MadeCall]) -> bool:
    steps = case.steps or []
    for position, earlier in case.prerequisites().items():
        step = steps[position]
        if step.tool == failed.call.name and case.accepts(step, failed.call.arguments):
            needed = (steps[each] for each in earlier if not steps[each].optional)
            in_time = all(any(made.turn < failed.turn and meets(case, each, made) for made in calls) for each in needed)
            if in_time and not any(not made.call.error and meets(case, step, made) for made in calls):
                return True
    return False


def _cannot_be_blamed_on_the_call(failed: MadeCall, case: Case, calls: Sequence[MadeCall]) -> bool:
    """With no steps, nothing says that the call was wrong, unless the tool does or another call to it works."""
    worked = any(made.call.name == failed.call.name and not made.call.error for made in calls)
    return case.steps is None and failed.call.error_kind == "broke" and not worked
