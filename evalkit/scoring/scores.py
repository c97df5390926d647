"""Fills in a trial's scores."""

from collections.abc import Iterable

from evalkit.cases.model import Case
from evalkit.scoring.assignment import made_calls
from evalkit.scoring.grader import FAULTS, Findings, Grader, is_checked
from evalkit.scoring.match_parts import fit_parts
from evalkit.scoring.outages import outage, undeclared_failures
from evalkit.text import as_text
from evalkit.trial import UNSCORED, Scores, Trial
from evalkit.waste.dependence import Setting
from evalkit.waste.detector import find_waste
from evalkit.waste.examined import Examined
from evalkit.waste.origins import instruction_tokens


def score(trial: Trial, case: Case) -> None:
    """Set the trial's scores and reasons. One whose tools or judge were down becomes an error."""
    if trial.status == "off_record" and trial.ending:
        trial.status, trial.ending = trial.ending, None
    calls = made_calls(trial, case)
    failures = undeclared_failures(case, calls)
    trial.scores, trial.reasons = Scores(retries=len(trial.failed_attempts), tool_errors=len(failures)), []
    trial.mismatches = []
    count_spending(trial)
    if case.has_steps:
        trial.scores.fan_out = max(map(len, case.levels()), default=0)
    if trial.status in UNSCORED:
        return
    fits = fit_parts(case, calls)
    if reason := outage(case, calls, fits, failures) or _what_it_lacks(trial, case):
        trial.ending, trial.status, trial.detail = trial.status, "error", reason
        return
    count_effort(trial)
    trial.scores.saveable_round_trips = trial.scores.possibly_saveable_round_trips = 0
    if len(trial.turns) > 2:
        find_waste(Examined(trial, setting_of(case)))
    _take(Grader(trial, case, calls, fits).findings(), trial, case)


def setting_of(case: Case) -> Setting:
    instructions = instruction_tokens(case.system or "", as_text([tool.for_model for tool in case.tools]))
    return Setting(case.has_side_effects, instructions, [line for past in case.history for line in past.lines])


def _what_it_lacks(trial: Trial, case: Case) -> str | None:
    if trial.status == "completed" and case.end_state is not None and trial.state is None:
        if trial.output is not None:
            return (
                "The case has an `end_state`, but the agent wrote no JSON object to the file that EVALKIT_STATE names."
            )
        return "The case has an `end_state`, but no state was stored with this trial. Run it again."
    if trial.judging and trial.judging.error and case.criteria:
        return f"The judge failed, so the trial is not scored. {trial.judging.error}"
    return None


def count_spending(trial: Trial) -> None:
    for name in ("input_tokens", "output_tokens", "cached_tokens", "cost_usd", "uncached_cost_usd"):
        setattr(trial.scores, name, _sum_if_known(getattr(turn, name) for turn in (*trial.turns, *trial.side_turns)))
    trial.scores.side_requests = None if trial.output is None else len(trial.side_turns)
    trial.scores.judge_cost_usd = trial.judging.cost_usd if trial.judging else None


def count_effort(trial: Trial) -> None:
    scores, turns = trial.scores, trial.turns
    calls = [call for turn in turns for call in turn.calls]
    blocks = [block for turn in turns for block in turn.blocks]
    scores.round_trips, scores.calls = len(turns), len(calls)
    scores.user_messages = 1 + sum(turn.user is not None for turn in turns)
    scores.requests = sum(turn.requests for turn in turns)
    scores.batch_blocks = sum(block.is_batch for block in blocks) + len({block.caller for block in blocks} - {None})
    scores.repairs = sum(bool(call.repairs) for call in calls)
    if messages := sum(bool(turn.blocks) for turn in turns):
        scores.calls_per_message, scores.blocks_per_message = len(calls) / messages, len(blocks) / messages
    model_s, tool_s = sum(turn.model_s or 0.0 for turn in turns), sum(turn.tool_s for turn in turns)
    scores.model_s, scores.tool_s, scores.latency_s = round(model_s, 6), round(tool_s, 6), round(model_s + tool_s, 6)
    scores.ttft_s, scores.first_input_tokens = turns[0].ttft_s, turns[0].input_tokens


def _take(found: Findings, trial: Trial, case: Case) -> None:
    scores, trial.reasons, trial.mismatches = trial.scores, found.reasons, found.mismatches
    scores.correct = (
        found.correct if is_checked(trial, case) or (case.is_drafted and found.made_a_stray_change) else None
    )
    if "off_record" in found.faults:
        scores.correct, trial.ending, trial.status = None, trial.status, "off_record"
    scores.faults = " ".join(fault for fault in FAULTS if fault in found.faults)
    scores.min_round_trips = minimum = found.min_round_trips
    scores.excess_round_trips = len(trial.turns) - minimum if found.correct and minimum else None
    scores.first_message_complete, scores.unjudged = found.first_message_complete, found.unjudged
    scores.optional_calls, scores.optional_turns = found.optional_calls, found.optional_turns


def _sum_if_known(values: Iterable[float | None]) -> float | None:
    every = list(values)
    known = [value for value in every if value is not None]
    return round(sum(known), 12) if known and len(known) == len(every) else None
