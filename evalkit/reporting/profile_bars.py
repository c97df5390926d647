"""A profile as sorted bars in the user's own names, with small things folded."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd

from evalkit.analysis.audit_results import AuditResults
from evalkit.store.frames import plain_records
from evalkit.text import count, dollars, duration, shorten

_LABELS = {
    "instructions": "instructions",
    "definitions": "tool definitions",
    "user": "users' messages",
    "history": "the model's earlier messages",
    "results": "results of {}",
    "output": "the model's output",
    "running": "running {}",
    "unknown": "not in the trace",
}
AMOUNTS: dict[str, Callable[[float], str]] = {
    "cost_usd": dollars,
    "cost_usd_low": dollars,
    "seconds": duration,
    "input_tokens": "{:,.0f}".format,
}


@dataclass(frozen=True)
class Bar:
    """One line of a chart."""

    label: str
    amount: str
    length: float  # as a share of the longest
    case: str = ""  # to open


@dataclass(frozen=True)
class Chart:
    """The bars of one measure."""

    title: str
    bars: list[Bar]
    total: str = ""


def by_label(profile: pd.DataFrame, measure: str) -> Counter[str]:
    sums = Counter[str]()
    for row in plain_records(profile):
        if row[measure]:
            sums[_LABELS[row["part"]].format(shorten(row["tool"], 40) or "a tool with no name")] += row[measure]
    return sums


def bars_of(profile: pd.DataFrame, measure: str, most: int) -> list[Bar]:
    ranked = [each for each in by_label(profile, measure).most_common() if each[1] > 0]
    if len(ranked) > most:
        ranked = [*ranked[: most - 1], ("everything else", sum(amount for _, amount in ranked[most - 1 :]))]
    longest = max((amount for _, amount in ranked), default=1)
    return [Bar(label, AMOUNTS[measure](amount), amount / longest) for label, amount in ranked]


def charts_of(results: AuditResults, most: int) -> list[Chart]:
    """Dollars, or else tokens; and time. Each only if it is known. Of a range it is the bottom, as savings are."""
    profile = results.profile
    spent, noun = ("cost_usd_low", "dollars") if profile["cost_usd"].sum() else ("input_tokens", "input tokens")
    is_estimated = results.has_estimated_dollars if noun == "dollars" else profile["estimated"].any()
    basis = ", estimated" * bool(is_estimated) + ", if cached" * results.cost_is_a_range
    charts = (
        Chart(f"Where the {noun} went{basis}", bars_of(profile, spent, most)),
        Chart("Where the time went", bars_of(profile, "seconds", most)),
    )
    return [each for each in charts if each.bars]


def cost_by_day(trials: pd.DataFrame, most: int) -> Chart | None:
    """A conversation counts on one day, even if it went on past it."""
    days = trials[trials["date"].ne("")].groupby("date")["cost_usd_low"].sum(min_count=1).dropna().tail(most)
    if len(days) < 2 or not days.max():
        return None
    return Chart("Cost by day", [Bar(str(day), dollars(cost), cost / days.max()) for day, cost in days.items()])


def dearest_conversations(trials: pd.DataFrame, most: int) -> Chart | None:
    dearest = trials[trials["cost_usd"] > 0].nlargest(most, "cost_usd_low")
    bars = [
        Bar(
            f"{row['case']}: {count(row['round_trips'], 'round trip')}",
            dollars(row["cost_usd_low"]),
            row["cost_usd_low"] / dearest["cost_usd_low"].max(),
            row["case"],
        )
        for row in plain_records(dearest[["case", "round_trips", "cost_usd_low"]])
    ]
    return Chart("The costliest conversations", bars) if len(bars) > 1 else None


def charts_by_set_up(profile: pd.DataFrame, trials: pd.DataFrame, most: int) -> list[Chart]:
    """For 1,000 trials. They share their labels and their scale, so that the eye can compare them."""
    measure, unit = ("cost_usd", "") if profile["cost_usd"].sum() else ("input_tokens", ", in input tokens")
    counts, sums = trials.groupby(["model", "strategy"])[measure].count().to_dict(), {}
    labels = [label for label, _ in by_label(profile, measure).most_common(most - 1)]
    for key, own in profile.groupby(["model", "strategy"], sort=False):
        if counts.get(key):
            found = by_label(own, measure)
            folded = {label: found.pop(label, 0) for label in labels} | {"everything else": found.total()}
            sums[key] = {label: amount * 1000 / counts[key] for label, amount in folded.items() if amount > 0}
    longest = max((amount for each in sums.values() for amount in each.values()), default=1)
    return [
        Chart(
            f"{model}, {strategy}{unit}",
            [Bar(name, AMOUNTS[measure](n), n / longest) for name, n in each.items()],
            AMOUNTS[measure](sum(each.values())),
        )
        for (model, strategy), each in sums.items()
    ]
