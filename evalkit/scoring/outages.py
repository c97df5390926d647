"""Tells a user's tool that is down from one that refuses a wrong call. Only the second is the model's to answer for."""

from collections.abc import Mapping, Sequence

from evalkit.cases.model import Case
from evalkit.scoring.assignment import MadeCall, meets
from evalkit.scoring.match_parts import Fit
from evalkit.text import shorten
from evalkit.trial import TOOL_FAILURES, Call

_PLAIN_OUTAGES = ("unavailable", "timed_out", "unreachable")


def undeclared_failures(case: Case, calls: Sequence[MadeCall]) -> list[MadeCall]:
    """The failed calls to real tools that the case does not expect."""
    real = {tool.name for tool in case.tools if tool.runs_users_code}
    real |= {made.call.name for made in calls if case.is_for_an_agent}
    failing = [step for step in case.all_steps if step.error] if real else []
    is_checked_by_state = case.end_state is not None and not case.has_steps

    def is_expected(call: Call) -> bool:
        if is_checked_by_state:
            return call.error_kind not in _PLAIN_OUTAGES
        steps = (step for step in failing if step.tool == call.name and call.error_kind != "unreachable")
        return any(case.accepts(step, call.arguments) for step in steps)

    failed = (made for made in calls if made.call.name in real and made.call.error_kind in TOOL_FAILURES)
    return [made for made in failed if not is_expected(made.call)]


def outage(case: Case, calls: Sequence[MadeCall], fits: Mapping[int, Fit], failures: Sequence[MadeCall]) -> str | None:
    """Why the trial says nothing about the model, if it does not."""
    for made in failures:
        call = made.call
        is_plain = call.error_kind in _PLAIN_OUTAGES
        if is_plain or _was_right_and_never_worked(made, case, calls, fits) or _is_not_the_calls(made, case, calls):
            advice = "" if is_plain else "If the case means it to fail, give it a step with an `error`."
            cause = f"Your tool {call.name} failed: {shorten(call.error or '', 300).rstrip('.')}."
            return " ".join(filter(None, (cause, *(each.doubt for each in calls), advice)))
    return None


def _was_right_and_never_worked(
    failed: MadeCall, case: Case, calls: Sequence[MadeCall], fits: Mapping[int, Fit]
) -> bool:
    fit = fits.get(failed.part)
    if fit is None or _follows_a_mistake(failed, calls, fits):
        return False
    steps = fit.graph.steps
    for position, earlier in fit.graph.prerequisites.items():
        step = steps[position]
        if step.tool == failed.call.name and case.accepts(step, failed.call.arguments):
            needed = (fit.made.get(each) for each in earlier & fit.graph.required)
            in_time = all(made and made.moment < failed.moment for made in needed)
            if in_time and not any(not made.call.error and meets(case, step, made) for made in calls):
                return True
    return False


def _follows_a_mistake(failed: MadeCall, calls: Sequence[MadeCall], fits: Mapping[int, Fit]) -> bool:
    """After a wrong or a forgotten side effect, a tool with state may well refuse the right call."""
    in_place = {made for fit in fits.values() for made in fit.made.values() if made.part == fit.part}
    strays = (made for made in calls if made.had_effect and made.moment <= failed.moment and made not in in_place)
    return any(made.part in fits for made in strays) or any(
        fit.missing for fit in fits.values() if fit.part < failed.part
    )


def _is_not_the_calls(failed: MadeCall, case: Case, calls: Sequence[MadeCall]) -> bool:
    """With no steps, nothing says that the call was wrong, unless the tool does or another call to it works."""
    worked = any(made.call.name == failed.call.name and not made.call.error for made in calls)
    return not case.has_steps and failed.call.error_kind == "broke" and not worked
