"""Notices when corrected expectations would also have changed what a model was told."""

from evalkit.cases.model import Case
from evalkit.tools.declared import DeclaredSession
from evalkit.trace import Trial


def flag_if_stale(trial: Trial, case: Case) -> None:
    """Mark a scored trial in which a declared tool would now have answered differently."""
    answers = DeclaredSession(case)
    for part, call in ((turn.part, call) for turn in trial.turns for call in turn.calls):
        tool = case.tool(call.name)
        if tool is None or not tool.answers_from_steps or call.error_kind not in (None, "failed"):
            continue
        now = answers.answer(tool, call, part)
        timed_out = tool.timeout_s is not None and now.latency_s > tool.timeout_s
        if not timed_out and (now.output, now.error) != (call.output, call.error):
            trial.scores.stale = True
            trial.reasons.append(
                f"Stale: {call.name} would now answer call {call.id} differently. Run this trial again."
            )
            return
