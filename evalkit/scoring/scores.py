"""Fills in a trial's scores."""

from collections.abc import Iterable

from evalkit.cases.model import Case
from evalkit.scoring.judging import FAULTS, judge
from evalkit.scoring.outages import outage, undeclared_failures
from evalkit.trace import UNSCORED, Scores, Trial


def score(trial: Trial, case: Case) -> None:
    """Set the trial's scores and reasons. One whose tools were down becomes an error."""
    failures = undeclared_failures(trial, case)
    trial.scores, trial.reasons = Scores(retries=len(trial.failed_attempts), tool_errors=len(failures)), []
    _count_spending(trial)
    if case.steps is not None:
        trial.scores.fan_out = max(map(len, case.levels()), default=0)
    if trial.status not in UNSCORED and (reason := outage(trial, case, failures)):
        trial.status, trial.detail = "error", reason
    if trial.status not in UNSCORED:
        _count_effort(trial)
        _judge(trial, case)


def _count_spending(trial: Trial) -> None:
    for name in ("input_tokens", "output_tokens", "cached_tokens", "cost_usd", "uncached_cost_usd"):
        setattr(trial.scores, name, _sum_if_known(getattr(turn, name) for turn in trial.turns))


def _count_effort(trial: Trial) -> None:
    scores, turns = trial.scores, trial.turns
    calls = [call for turn in turns for call in turn.calls]
    blocks = [block for turn in turns for block in turn.blocks]
    scores.round_trips, scores.calls = len(turns), len(calls)
    scores.batch_blocks = sum(block.is_batch for block in blocks)
    scores.repairs = sum(bool(call.repairs) for call in calls)
    if messages := sum(bool(turn.blocks) for turn in turns):
        scores.calls_per_message, scores.blocks_per_message = len(calls) / messages, len(blocks) / messages
    model_s, tool_s = sum(turn.model_s or 0.0 for turn in turns), sum(turn.tool_s for turn in turns)
    scores.model_s, scores.tool_s, scores.latency_s = round(model_s, 6), round(tool_s, 6), round(model_s + tool_s, 6)
    scores.ttft_s, scores.first_input_tokens = turns[0].ttft_s, turns[0].input_tokens


def _judge(trial: Trial, case: Case) -> None:
    scores, judgement = trial.scores, judge(trial, case)
    trial.reasons = judgement.reasons
    scores.correct = judgement.correct if case.checked else None
    scores.faults = " ".join(fault for fault in FAULTS if fault in judgement.faults)
    scores.min_round_trips = minimum = judgement.min_round_trips
    scores.excess_round_trips = len(trial.turns) - minimum if judgement.correct and minimum else None
    scores.first_message_complete = judgement.first_message_complete
    scores.optional_calls, scores.optional_turns = judgement.optional_calls, judgement.optional_turns


def _sum_if_known(values: Iterable[float | None]) -> float | None:
    every = list(values)
    known = [value for value in every if value is not None]
    return round(sum(known), 12) if known and len(known) == len(every) else None
