"""Says what a comparison shows, and no more."""

import math

from evalkit.stats.comparison import Comparison
from evalkit.stats.sample_size import has_enough_to_estimate
from evalkit.stats.verdicts import SKIPPING_THAT_MATTERS
from evalkit.store.manifest import Margins
from evalkit.text import count, points


def where_savings_count(row: Comparison) -> Comparison:
    """Giving up on an unchecked case looks like a saving, so a gain is stated for the checked ones. A loss is not."""
    has_a_loss = any(row[measure].shown > 0 for measure in ("round_trips", "latency_s", "steady_cost_usd"))
    return row if has_a_loss and row.verdict in ("worse", "tradeoff") else row.on_checked or row


def shown_cost(row: Comparison) -> int:
    """What skipping optional calls saves cannot be told from the rest, so then only a rise is stated."""
    return max(row["steady_cost_usd"].shown, 0 if saved_by_skipping(row) else -1)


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


def describe(row: Comparison, base: str, new: str, margins: Margins) -> str:
    if not row.cases:
        return f"{new} cannot be compared with {base}: no case was scored under both. {row.cause or ''}".strip()
    checked = where_savings_count(row)
    if row.verdict == "same":
        within = f"{points(margins.accuracy_margin)} points of accuracy and {margins.round_trip_margin:g} round trips"
        text = f"{new} and {base} are the same, to within {within}."
        if row["latency_s"].shown:
            text += f" But {new} {_latency(row)}."
    else:
        where = "" if checked is row else "On the checked cases, "
        text = f"{where}{new} {_efficiency(checked)}, {accuracy_clause(row, margins)}."
    if cost := shown_cost(checked):
        share = abs(checked["steady_cost_usd"].diff) / (checked["steady_cost_usd"].base or math.nan)
        text += f" It costs {f'{share:.0%} ' if math.isfinite(share) else ''}{'more' if cost > 0 else 'less'}."
    text += f" {hidden_cost(row)}".rstrip()
    if row["completion"].shown < 0:
        text += f" It fails to finish {points(-row['completion'].diff)} points more of the unchecked cases."
    if skipped := saved_by_skipping(row):
        text += f" Not counted: {skipped:.1f} round trips that it saved by skipping optional calls."
    return f"{text} {what_would_settle(row)}".strip()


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
        start = f"Between {fewest:,} and" if fewest and fewest < most else "About"
        return f"{start} {most:,} cases in all should settle it."
    if fewest:
        return f"At least {fewest:,} cases in all would be needed to settle it, and perhaps thousands."
    return "The difference lies too near a margin for more cases to settle it soon."


def saved_by_skipping(row: Comparison) -> float:
    """Zero where it would round to nothing."""
    saved = row.round_trips_saved_by_skipping
    return saved if saved >= SKIPPING_THAT_MATTERS else 0


def _range(low: float, high: float) -> tuple[str, str]:
    """Enough digits that a limit which is not zero does not read as zero."""
    digits = 1 if min(abs(low), abs(high)) >= 0.1 else 2
    return f"{low:.{digits}f}", f"{high:.{digits}f}"


def _latency(row: Comparison) -> str:
    share = abs(row["latency_s"].diff) / row["latency_s"].base if row["latency_s"].base else 1
    return f"saves {share:.0%} of the latency" if row["latency_s"].diff < 0 else f"adds {share:.0%} to the latency"


def _efficiency(row: Comparison) -> str:
    measure = "round_trips" if row["round_trips"].shown > 0 else "credited_round_trips"
    difference, low, high = row[measure].diff, row[measure].low, row[measure].high
    trips = 1 if measure == "round_trips" else min(row[measure].shown, 0)
    # Time saved by skipping calls cannot be told from time saved by batching, so then only a loss is stated.
    latency = max(row["latency_s"].shown, 0 if saved_by_skipping(row) else -1)
    if not row[measure].is_known:
        return "has no solved case in common with its baseline"
    if not row[measure].has_interval:
        return "has too few solved cases in common with its baseline to compare round trips"
    if trips == 0:
        text = f"shows no clear difference in round trips ({difference:+.2f}, from {low:+.2f} to {high:+.2f})"
        return f"{text} but {_latency(row)}" if latency else text
    least, most = _range(*sorted((abs(low), abs(high))))
    text = f"{'saves' if trips < 0 else 'adds'} {abs(difference):.1f} round trips ({least} to {most})"
    if latency == trips:
        return f"{text} and {_latency(row).split(' ', 1)[1]}"
    return f"{text} but {_latency(row)}" if latency else text


def accuracy_clause(row: Comparison, margins: Margins) -> str:
    difference, low, high = row["accuracy"].diff, row["accuracy"].low, row["accuracy"].high
    if not row["accuracy"].is_known:
        return "on completed trials whose accuracy is unchecked"
    unchecked = f" ({count(row.unchecked_cases, 'case')} unchecked)" if row.unchecked_cases else ""
    if change := row["accuracy"].shown:
        least, most = sorted((abs(low), abs(high)))
        verb = "gains" if change > 0 else "loses"
        by = f"{points(abs(difference))} points of accuracy ({points(least)} to {points(most)})"
        grouped = ", counting each group of related cases once" if row.groups < row.cases else ""
        return f"and {verb} {by}{grouped}{unchecked}"
    if change := row.evidence.in_accuracy:
        return f"and gets far {'more' if change > 0 else 'fewer'} right{unchecked}"
    loss = row.largest_accuracy_loss
    if loss > margins.accuracy_margin:
        return f"and could be up to {points(loss)} points less accurate{unchecked}"
    if difference == 0:
        return f"at the same accuracy{unchecked}"
    return f"with accuracy {'no lower' if loss == 0 else f'at most {points(loss)} points lower'}{unchecked}"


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
