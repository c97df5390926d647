"""One strategy against its baseline, as what to do and what that gains. The intervals are left for later."""

import math
from dataclasses import dataclass

from evalkit.json_values import Json
from evalkit.reporting.comparison_words import (
    hidden_cost,
    saved_by_skipping,
    what_would_settle,
    where_savings_count,
)
from evalkit.reporting.passing import Passing
from evalkit.stats.comparison import Comparison
from evalkit.strategies.base import Strategy
from evalkit.text import count, listing, percent, points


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
        stated = where_savings_count(row)
        changes = _changes(stated, name, "task" if stated is row else "checked task")
        efficiency, accuracy = (
            [changes, hidden_cost(row), _most_saved(stated)],
            [_accuracy(row, base, new, words), _off_the_record(row, base, new)],
        )
        reasons = accuracy + efficiency if row.evidence.in_accuracy else efficiency + accuracy
        reasons += [row.unscored, what_would_settle(row)]
        if new["batch_use"] == 0:  # which explains the rest
            reasons.insert(0, _uptake(new, strategy))
        else:
            background.append(_uptake(new, strategy))
    return Advised(row.model, advice, badge, action, *(" ".join(filter(None, each)) for each in (reasons, background)))


def seconds(value: float) -> str:
    return f"{value:.{1 if value >= 1 else 2 if value >= 0.01 else 3}f} s"


def dollars_per_thousand(value: float) -> str:
    return f"${1000 * value:,.{2 if value >= 1e-5 else 4}f}"


def amount(measure: str, value: float) -> str:
    """Of a change on an average task."""
    if measure == "latency_s":
        return seconds(value)
    if measure == "steady_cost_usd":
        return f"{dollars_per_thousand(value)} per 1,000 tasks"
    if measure == "input_tokens":
        return f"{value:,.0f} input tokens"
    return f"{value:.{1 if value >= 0.1 else 2}f} round trips"


def _changes(row: Comparison, name: str, task: str) -> str:
    if not row["round_trips"].cases:
        return "No case was solved under both, so their speed and cost cannot be compared."
    if not row["round_trips"].has_interval:
        solved = count(row["round_trips"].cases, "case")
        return f"They solved {solved} in common: too little to compare their speed and cost."
    skipped = saved_by_skipping(row)
    trips = "round_trips" if row["round_trips"].shown > 0 else "credited_round_trips"
    by_direction: dict[int, list[str]] = {-1: [], 1: [], 0: []}
    for measure, of, noun in (
        (trips, "round_trips", "round trips"),
        ("latency_s", "latency_s", "time"),
        ("steady_cost_usd", "steady_cost_usd", "cost")
        if row["steady_cost_usd"].is_known
        else ("input_tokens", "input_tokens", "input tokens"),
    ):
        if not row[measure].is_known:
            continue
        direction, size = row[measure].shown, abs(row[measure].diff)
        if skipped and direction < 0 and measure != trips:  # which cannot be told from what skipping saved
            continue
        share = f" ({size / row[of].base:.0%})" if row[of].base else ""
        by_direction[direction].append(amount(of, size) + share if direction else noun)
    saves, adds, unclear = by_direction.values()
    clauses = [f"{verb} {listing(each)}" for verb, each in (("saves", saves), ("adds", adds)) if each]
    text = ", but ".join(clauses)
    if unclear:
        text += f"{', with' if text else 'shows'} no clear change in {listing(unclear, 'or')}"
    text = f"On an average {task}, {name} {text}."
    by_case = row.round_trips_diff_by_case
    if row[trips].shown and not skipped and abs(by_case - row["round_trips"].diff) >= 0.1:
        text += (
            f" These averages count each of the {row.groups:,} groups of related cases once. "
            f"Counting every case, as the table does, the difference is {abs(by_case):.1f} round trips."
        )
    if skipped:
        text += f" It skips optional calls, and the {skipped:.1f} round trips which that saves are not counted."
    return text


def _most_saved(row: Comparison) -> str:
    most = row.largest_round_trip_saving
    if row["credited_round_trips"].shown or row.verdict == "worse":
        return ""
    if (seen := -row["credited_round_trips"].diff) >= 0.1 and row.advice == "more_cases":
        return f"It saved {seen:.1f} round trips here, which could be chance."
    if math.isnan(most):
        return ""
    return f"At best it saves {most:.2f} round trips (95% sure)." if most >= 0.005 else "It saves no round trips."


def _off_the_record(row: Comparison, base: Json, new: Json) -> str:
    if not (new["off_record"] or base["off_record"]):
        return ""
    shares = (
        f"{percent(new['off_record_share'])} of its trials went off the record, and {percent(base['off_record_share'])}"
    )
    return (
        f"{shares} of {row.baseline}'s{', so the draft cannot vouch for it' if row.evidence.leaves_the_record else ''}."
    )


def _accuracy(row: Comparison, base: Json, new: Json, words: Passing) -> str:
    unfinished = ""
    if row["completion"].shown < 0:
        unfinished = f" It fails to finish {points(-row['completion'].diff)} points more of the unchecked cases."
    if not row["accuracy"].is_known:
        return f"No answer was checked, so it may have cost accuracy.{unfinished}"
    text = f"{row.strategy} {words.scored(new['correct'], new['checked'])}, and {row.baseline} "
    text += f"{base['correct']:,} of {base['checked']:,}"
    if direction := row.evidence.in_accuracy:
        text += f": a clear {'gain' if direction > 0 else 'loss'}"
    elif (loss := row.largest_accuracy_loss) and row.advice != "keep":
        is_small = row.verdict in ("better", "same")
        how = f"is at worst {points(loss)}" if is_small else f"could still be up to {points(loss)}"
        text += f". Allowing for chance, {row.strategy} {how} percentage points less accurate (95% sure)"
    return f"{text}.{unfinished}"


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
