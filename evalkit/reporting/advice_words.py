"""One strategy against its baseline, as what to do and what that gains. The intervals are left for later."""

import math
from dataclasses import dataclass

from evalkit.json_values import Json
from evalkit.reporting.comparison_words import (
    describe,
)
from evalkit.reporting.passing import Passing
from evalkit.stats.comparison import Comparison
from evalkit.strategies.base import Strategy
from evalkit.text import count, percent


@dataclass(frozen=True)
class Advised:
    """What a report says of one strategy on one model."""

    model: str
    advice: str
    badge: str
    action: str  # one short sentence
    reasons: str
    background: str


def advised(
    row: Comparison, base: Json, new: Json, strategy: Strategy, words: Passing, *, has_rivals: bool, is_new: bool
) -> Advised:
    """Takes its two rows of the summary. A rival strategy may be the one to adopt."""
    name, baseline, advice = row.strategy, row.baseline, row.advice
    badge, action = {
        "adopt": ("adopt", f"{name} beats {baseline}." if has_rivals else f"Adopt {name}."),
        "keep": ("do not adopt", f"Do not adopt {name}.")
        if has_rivals
        else (f"keep {baseline}", f"Keep {baseline} rather than {name}."),
        "your_call": ("your call", f"{name} is your call."),
        "more_cases": (
            "more cases",
            f"{'Score more trials' if row.cause else 'Run more cases'} before you decide on {name}.",
        ),
        "unscored": ("unscored", f"{name} could not be compared with {baseline}."),
    }[advice]
    reasons, background = (
        [row.cause or "No case was scored under both."],
        [_what_it_is(row, strategy, is_new=is_new)],
    )
    if row.cases and advice != "unscored":
        scores = f"{name} {words.scored(new['correct'], new['checked'])}, "
        scores += f"and {baseline} {base['correct']:,} of {base['checked']:,}"
        reasons = [describe(row, baseline, name, scores), _off_the_record(row, base, new), row.unscored]
        if new["batch_use"] == 0:  # which explains the rest
            reasons.insert(0, _uptake(new, strategy))
        else:
            background.append(_uptake(new, strategy))
    return Advised(row.model, advice, badge, action, *(" ".join(filter(None, each)) for each in (reasons, background)))


def _off_the_record(row: Comparison, base: Json, new: Json) -> str:
    if not (new["off_record"] or base["off_record"]):
        return ""
    shares = (
        f"{percent(new['off_record_share'])} of its trials went off the record, and {percent(base['off_record_share'])}"
    )
    return (
        f"{shares} of {row.baseline}'s{', so the draft cannot vouch for it' if row.evidence.leaves_the_record else ''}."
    )


def _uptake(arm: Json, strategy: Strategy) -> str:
    if arm["batch_use"] is None:
        return ""
    nouns, used = " or ".join(each.noun for each in strategy.techniques), round(arm["batch_use"] * arm["scored"])
    return f"The model used {nouns} in {used:,} of {count(arm['scored'], 'trial')}."


def _what_it_is(row: Comparison, strategy: Strategy, *, is_new: bool) -> str:
    said = strategy.gists if is_new else []
    if not math.isnan(row.offer_input_tokens) and (tokens := round(row.offer_input_tokens)):
        said.append(f"makes each request {count(abs(tokens), 'token')} {'longer' if tokens > 0 else 'shorter'}")
    return f"{strategy.name} {', and '.join(said)}." if said else ""
