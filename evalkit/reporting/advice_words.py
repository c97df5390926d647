"""One strategy against its baseline, as what to do and what that gains. The intervals are left for later."""

import math
import re
from dataclasses import dataclass

from evalkit.analysis.results import Results
from evalkit.json_values import Json
from evalkit.reporting.comparison_words import describe, gains, hidden_cost
from evalkit.reporting.passing import passing_in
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


def badge_of(row: Comparison) -> str:
    return f"keep {row.baseline}" if row.advice == "keep" else row.advice.replace("_", " ")


def action_for(row: Comparison, name: str) -> str:
    """`name` is its strategy, with any others that have the same advice."""
    doubt = "the bill may rise" if hidden_cost(row) else "accuracy is not yet proven"
    return {
        "adopt": f"Adopt {name}.",
        "keep": f"Keep {row.baseline}.",
        "your_call": f"With {name}: {gains(row)}, but {'also a loss' if row.verdict == 'tradeoff' else doubt}.",
        "more_cases": f"{'Score more trials' if row.cause else 'Run more cases'} before you decide on {name}.",
        "unscored": f"{name} could not be compared with {row.baseline}.",
    }[row.advice]


def advised(results: Results, row: Comparison, *, is_new: bool = False, with_changes: bool = True) -> Advised:
    """`is_new` is for the first mention of its strategy."""
    name, base, new = row.strategy, results.arm_of.get((row.model, row.baseline), {}), results.arm_of[row.set_up]
    strategy, action = next(each for each in results.manifest.strategies if each.name == name), action_for(row, name)
    if len(results.manifest.strategies) > 2:  # a rival may be the one to adopt
        action = {"adopt": f"{name} beats {row.baseline}.", "keep": f"Do not adopt {name}."}.get(row.advice, action)
    reasons, background = [row.cause or "No case was scored under both."], [_what_it_is(row, strategy, is_new=is_new)]
    if row.cases and row.advice != "unscored":
        scores = f"{name} {passing_in(results).scored(new['correct'], new['checked'])}, "
        scores += f"and {row.baseline} {base['correct']:,} of {base['checked']:,}"
        said = describe(row, row.baseline, name, scores, with_changes=with_changes)
        reasons = [said, _off_the_record(row, base, new), row.unscored, what_was_checked(results)]
        (reasons if new["batch_use"] == 0 else background).insert(0, _uptake(new, strategy))  # 0 explains the rest
    texts = (" ".join(filter(None, each)) for each in (reasons, background))
    return Advised(row.model, row.advice, badge_of(row), action, *texts)


def evidence_for(results: Results, row: Comparison, *, with_changes: bool = True) -> str:
    """For a strategy that is called the fix."""
    reasons = advised(results, row, with_changes=with_changes).reasons
    text = re.sub(rf"(?<!the )(?<![\w+-]){re.escape(row.strategy)}(?![\w+-])", "the fix", reasons)
    return re.sub(r"(^|\. )the fix", r"\1The fix", text)


def what_was_checked(results: Results) -> str:
    """By a draft."""
    if not results.set_ups.is_of_a_draft or results.set_ups.cannot_judge:
        return ""
    answer = "the same answer, says a judge" if results.manifest.options.get("judge") else "the same figures and ids"
    told = f"gave {answer}" if results.has_recorded_answers else "no answer was checked"
    return (
        f"{passing_in(results).passed.capitalize()} means that it made the same changes as your recording, and {told}."
    )


def _off_the_record(row: Comparison, base: Json, new: Json) -> str:
    if not (new["off_record"] or base["off_record"]):
        return ""
    own, its = percent(new["off_record_share"]), percent(base["off_record_share"])
    so = ", so the draft cannot vouch for it" * row.evidence.leaves_the_record
    return f"{own} of its trials needed an unrecorded result, and {its} of {row.baseline}'s{so}."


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
