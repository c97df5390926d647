"""Scores a stored trial by today's case, and notices where that would also have changed what the model was told."""

from evalkit.cases.model import Case
from evalkit.redaction.values import PLACEHOLDER
from evalkit.scoring.assignment import made_calls
from evalkit.scoring.match_parts import Fitter
from evalkit.scoring.scores import score
from evalkit.text import as_text
from evalkit.tools.declared import NOT_RECORDED, DeclaredSession
from evalkit.trial import UNSCORED, Trial, verdict_of


def rescore(trial: Trial, case: Case, max_turns: int) -> None:
    if trial.status == "error" and trial.ending:
        trial.status, trial.detail, trial.ending = trial.ending, None, None
    trial.tags, trial.group = case.tags, case.group
    recorded = verdict_of(trial)
    score(trial, case)
    flag_if_stale(trial, case, max_turns)
    if redaction_may_have_changed(trial, recorded):
        keep_the_verdict(trial, recorded, is_stale=True)


def redaction_may_have_changed(trial: Trial, recorded: tuple[bool | None, str]) -> bool:
    """A check such as "states no key" was made on the secret, and would now be made on its placeholder."""
    if {recorded[0], trial.scores.correct} != {True, False}:
        return False
    said = [(turn.text, turn.printed, [call.arguments for call in turn.calls]) for turn in trial.turns]
    return bool(PLACEHOLDER.search(as_text([said, trial.state])))


def keep_the_verdict(trial: Trial, recorded: tuple[bool | None, str], *, is_stale: bool) -> None:
    """It is stale unless the case is known to be unchanged."""
    is_correct, trial.scores.faults = recorded
    trial.scores.correct = is_correct and all(each.met for each in (trial.judging.rulings if trial.judging else ()))
    trial.reasons, trial.mismatches = ["This is the recorded verdict, which rests on a secret that was redacted."], []
    if is_stale:
        trial.scores.stale = True
        trial.reasons.append("Stale: that cannot be checked again. Run this trial again.")


def flag_if_stale(trial: Trial, case: Case, max_turns: int) -> None:
    """Mark a scored trial that would now have gone, or been judged, differently."""
    change = _other_answer(trial, case)
    if trial.status not in UNSCORED:
        change = change or _other_nudge(trial, case, max_turns) or _other_criteria(trial)
    if change:
        trial.scores.stale = True
        trial.reasons.append(f"Stale: {change}. Run this trial again.")


def _other_answer(trial: Trial, case: Case) -> str | None:
    answers = DeclaredSession(case)
    for part, call in ((turn.part, call) for turn in trial.turns for call in turn.calls):
        tool = case.tool(call.name)
        if tool is None or not tool.answers_from_steps or call.error_kind not in (None, "failed"):
            continue
        now = answers.answer(tool, call, part)
        if now.error == NOT_RECORDED and case.look_ups is None:  # a stored case lacks the other conversations
            continue
        timed_out = tool.timeout_s is not None and now.latency_s > tool.timeout_s
        if not timed_out and (now.output, now.error) != (call.output, call.error):
            return f"{call.name} would now answer call {call.id} differently"
    return None


def _other_nudge(trial: Trial, case: Case, max_turns: int) -> str | None:
    if not case.if_asked or case.is_for_an_agent:
        return None
    fitter, calls, began = Fitter(case), made_calls(trial, case), 0
    for number, turn in enumerate(trial.turns, 1):
        if turn.stop == "end":
            fit = fitter.fit(turn.part, [made for made in calls if began < made.turn <= number])
            would_be = bool(fit and fit.missing) and number - began < case.turn_limit(max_turns)
            was = any(following.part == turn.part for following in trial.turns[number : number + 1])
            if would_be != was:
                return f"`if_asked` would {'now' if would_be else 'no longer'} be sent after message {number}"
            if was:
                break
            began = number
    return None


def _other_criteria(trial: Trial) -> str | None:
    return "its judge did not see today's criteria" if trial.judging and trial.scores.unjudged else None
