"""The columns of a trial. docs/scores.md defines each."""

from collections.abc import Sequence

from evalkit.cases.model import Case
from evalkit.scoring.judging import FAULTS, judge
from evalkit.scoring.outages import outage, undeclared_failures
from evalkit.trace import UNSCORED, Json, Trial

SCORE_COLUMNS = (
    "correct",
    "faults",
    "round_trips",
    "min_round_trips",
    "excess_round_trips",
    "calls",
    "batch_blocks",
    "calls_per_message",
    "blocks_per_message",
    "model_s",
    "tool_s",
    "latency_s",
    "ttft_s",
    "input_tokens",
    "output_tokens",
    "cached_tokens",
    "cost_usd",
    "retries",
    "repairs",
    "tool_errors",
    "first_message_complete",
    "optional_calls",
    "optional_turns",
    "first_input_tokens",
    "fan_out",
    "stale",
    "uncached_cost_usd",
)


def score(trial: Trial, case: Case) -> None:
    """Set the trial's scores and reasons. One whose tools were down becomes an error."""
    turns = trial.turns
    scores: Json = dict.fromkeys(SCORE_COLUMNS) | {"faults": "", "retries": len(trial.failed_attempts)}
    for column in ("input_tokens", "output_tokens", "cached_tokens", "cost_usd", "uncached_cost_usd"):
        scores[column] = _sum_if_known([getattr(turn, column) for turn in turns])
    if case.steps is not None:
        scores["fan_out"] = max(map(len, case.levels()), default=0)
    trial.scores, trial.reasons = scores, []
    failures = undeclared_failures(trial, case)
    scores["tool_errors"] = len(failures)
    if trial.status not in UNSCORED and (reason := outage(trial, case, failures)):
        trial.status, trial.detail = "error", reason
    if trial.status in UNSCORED:
        return

    judgement = judge(trial, case)
    calls = [call for turn in turns for call in turn.calls]
    blocks = [block for turn in turns for block in turn.blocks]
    messages = sum(bool(turn.blocks) for turn in turns)
    model_s, tool_s = sum(turn.model_s or 0.0 for turn in turns), sum(turn.tool_s for turn in turns)
    minimum = judgement.min_round_trips
    trial.reasons = judgement.reasons
    scores.update(
        correct=judgement.correct if case.checked else None,
        faults=" ".join(fault for fault in FAULTS if fault in judgement.faults),
        round_trips=len(turns),
        min_round_trips=minimum,
        excess_round_trips=len(turns) - minimum if judgement.correct and minimum else None,
        calls=len(calls),
        batch_blocks=sum(block.is_batch for block in blocks),
        calls_per_message=len(calls) / messages if messages else None,
        blocks_per_message=len(blocks) / messages if messages else None,
        model_s=round(model_s, 6),
        tool_s=round(tool_s, 6),
        latency_s=round(model_s + tool_s, 6),
        ttft_s=turns[0].ttft_s,
        repairs=sum(bool(call.repairs) for call in calls),
        first_message_complete=judgement.first_message_complete,
        optional_calls=judgement.optional_calls,
        optional_turns=judgement.optional_turns,
        first_input_tokens=turns[0].input_tokens,
    )


def _sum_if_known(values: Sequence[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return round(sum(known), 12) if known and len(known) == len(values) else None
