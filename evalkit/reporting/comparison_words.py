"""Says what a comparison shows, and no more."""

import math
from dataclasses import replace

from evalkit.stats.comparison import Comparison
from evalkit.stats.sample_size import has_enough_to_estimate
from evalkit.stats.verdicts import SKIPPING_THAT_MATTERS
from evalkit.text import count, listing, percent, points


def where_savings_count(row: Comparison) -> Comparison:
    """Giving up on an unchecked case looks like a saving, so a gain is stated for the checked ones. A loss is not."""
    has_a_loss = any(row[measure].shown > 0 for measure in ("round_trips", "latency_s", "steady_cost_usd"))
    return row if has_a_loss and row.verdict in ("worse", "tradeoff") else row.on_checked or row


def hidden_cost(row: Comparison) -> str:
    """What holds it back, where no clear rise on the cases that both solved says so."""
    evidence, rise = row.evidence, f"{row.evidence.measured_rise:,.0%}"
    if row["steady_cost_usd"].shown > 0:
        return ""
    if evidence.is_dearer:
        return f"With the trials that failed, its bill is {rise} higher."
    if not evidence.may_be_dearer or row.verdict not in ("tradeoff", "fewer_trips"):
        return ""
    if evidence.cost_is_one_sided:
        return "Many replies on one side gave no token counts, so the costs cannot be compared."
    if evidence.tokens:
        return f"At typical prices its tokens cost {rise} more. Give the model a `price` to be sure."
    return f"Its bill was {rise} higher here, though that could be chance."


def is_cheaper_only_by_caching(row: Comparison) -> bool:
    """As a longer prompt may be."""
    return row["steady_cost_usd"].shown < 0 < row["cost_usd"].diff


def gains(row: Comparison, saving: float | None = None) -> str:
    """The clear ones, as shares. `saving` is that of the whole bill, where the reader is owed it, clear or not."""
    stated = where_savings_count(row)
    changes = {
        "cheaper": stated["steady_cost_usd"],
        "fewer round trips": replace(stated["credited_round_trips"], base=stated["round_trips"].base),
        "quicker": stated["latency_s"],
    }
    names = ["fewer round trips"] if saved_by_skipping(stated) else changes  # as the rest may come of skipping
    shares = {name: -changes[name].diff / changes[name].base for name in names if changes[name].shown < 0}
    if saving is not None:
        shares.pop("cheaper", None)
        shares = {"cheaper" if row.evidence.bill else "fewer tokens": saving} | shares
    how = {"cheaper": " (as its longer prompt gets cached)" * is_cheaper_only_by_caching(row)}
    said = [f"{percent(share)} {name}{how.get(name, '')}" for name, share in shares.items() if share > 0]
    return listing(said or ["more accurate" if row.evidence.in_accuracy > 0 else "a gain"])


def describe(row: Comparison, base: str, new: str, scores: str = "", *, with_changes: bool = True) -> str:
    """`scores` says how many each got right, where counts are at hand."""
    if not row.cases:
        return f"{new} cannot be compared with {base}: no case was scored under both. {row.cause or ''}".strip()
    stated = where_savings_count(row)
    efficiency = [
        _changes(stated, new, "task" if stated is row else "checked task") if with_changes else "",
        hidden_cost(row),
        _most_saved(stated),
    ]
    accuracy = [_accuracy(row, base, new, scores)]
    said = accuracy + efficiency if row.evidence.in_accuracy else efficiency + accuracy
    return " ".join(filter(None, [*said, what_would_settle(row)]))


def what_would_settle(row: Comparison) -> str:
    is_open = row.advice == "more_cases" or (row.advice == "your_call" and row.verdict != "tradeoff")
    fewest, most = row.cases_needed_low, row.cases_needed
    if row.cause or not is_open:
        return row.cause or ""
    if row.verdict == "fewer_trips" and not row["accuracy"].cases:
        return "Only cases with steps or an answer can settle it."
    if not has_enough_to_estimate(row.evidence):
        return "There is too little here to estimate how many cases would settle it."
    if most:
        return f"{f'{fewest:,} to' if fewest and fewest < most else 'About'} {most:,} cases in all should settle it."
    if fewest:
        return f"At least {fewest:,} cases in all would be needed to settle it, and perhaps thousands."
    return "The difference lies too near a margin for more cases to settle it soon."


def saved_by_skipping(row: Comparison) -> float:
    """Zero where it would round to nothing."""
    saved = row.round_trips_saved_by_skipping
    return saved if saved >= SKIPPING_THAT_MATTERS else 0


def seconds(value: float) -> str:
    return f"{value:.{1 if value >= 1 else 2 if value >= 0.01 else 3}f} s"


def dollars_per_thousand(value: float) -> str:
    return f"${1000 * value:,.{2 if value >= 1e-5 else 4}f}"


def _amount(measure: str, value: float) -> str:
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
        by_direction[direction].append(_amount(of, size) + share if direction else noun)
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
            f"Counting every case, it {'adds' if by_case > 0 else 'saves'} {abs(by_case):.1f} round trips."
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


def _accuracy(row: Comparison, base: str, new: str, scores: str) -> str:
    unfinished, rates = "", row["accuracy"]
    if row["completion"].shown < 0:
        unfinished = f" It fails to finish {points(-row['completion'].diff)} points more of the unchecked cases."
    if not rates.is_known:
        return f"No answer was checked, so it may have cost accuracy.{unfinished}"
    text = scores or f"Accuracy is {percent(rates.new)}, against {percent(rates.base)} for {base}"
    if direction := row.evidence.in_accuracy:
        text += f": a clear {'gain' if direction > 0 else 'loss'}"
    elif (loss := row.largest_accuracy_loss) and row.advice != "keep":
        is_small = row.verdict in ("better", "same")
        how = f"is at worst {points(loss)}" if is_small else f"could still be up to {points(loss)}"
        text += f". Allowing for chance, {new} {how} percentage points less accurate (95% sure)"
    return f"{text}.{unfinished}"


def standing_of(row: Comparison, *, is_settled: bool) -> str:
    """One line, while a run goes on."""
    accuracy, trips = row["accuracy"], row["round_trips"]
    said = [f"settled: {row.advice.replace('_', ' ')}" if is_settled else "open"]
    if accuracy.is_known:
        said.append(
            f"accuracy {100 * accuracy.diff:+z.0f} points, and at worst {-100 * row.largest_accuracy_loss:+z.0f}"
        )
    if trips.is_known:
        said.append(f"round trips {trips.diff:+z.1f}")
    return f"{row.model} with {row.strategy} against {row.baseline}, after {row.groups:,} groups: {'; '.join(said)}"
