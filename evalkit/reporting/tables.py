"""Tables of formatted text, shared by the terminal, the page and the Markdown report."""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd

from evalkit.analysis.frames import plain_records
from evalkit.analysis.results import Results
from evalkit.analysis.unpaired import Change
from evalkit.scoring.examination import FAULTS
from evalkit.text import count
from evalkit.trace import Json

UNKNOWN = "–"
Column = tuple[str, Callable[[Json], str]]
_MOST_WASTEFUL = 10


@dataclass
class Table:
    headers: list[str]
    rows: list[list[str]]
    text_columns: int = 2  # the rest are numbers


def table_of(records: list[Json], columns: list[Column], text_columns: int = 2) -> Table:
    """Leaves out columns in which nothing is known."""
    cells = [[cell(record) for record in records] for _, cell in columns]
    kept = [number for number, column in enumerate(cells) if any(text != UNKNOWN for text in column)]
    return Table(
        [columns[n][0] for n in kept], [[cells[n][row] for n in kept] for row in range(len(records))], text_columns
    )


def formatted(name: str, pattern: str) -> Callable[[Json], str]:
    return lambda record: UNKNOWN if record[name] is None else pattern.format(record[name])


def _share(name: str, of: str) -> Callable[[Json], str]:
    def cell(record: Json) -> str:
        if record[name] is None:
            return UNKNOWN
        part, whole = round(record[name] * record[of]), int(record[of])
        # Rounding must not turn a failure into 100%.
        return f"{min(record[name], 0.99) if part < whole else 1:.0%} ({part:,}/{whole:,})"

    return cell


def if_any(name: str) -> Callable[[Json], str]:
    return lambda record: f"{record[name]:,}" if record[name] else UNKNOWN


_ARM: list[Column] = [("Model", formatted("model", "{}")), ("Strategy", formatted("strategy", "{}"))]


def main_table(results: Results) -> Table:
    return table_of(
        results.arms,
        [
            *_ARM,
            ("Correct", _share("accuracy", "checked")),
            ("Round trips", formatted("round_trips", "{:.2f}")),
            ("Minimum", formatted("min_round_trips", "{:.2f}")),
            ("Calls per message", formatted("calls_per_message", "{:.2f}")),
            ("Latency p50", formatted("latency_p50_s", "{:.2f} s")),
            ("Latency p95", formatted("latency_p95_s", "{:.2f} s")),
            ("Cost per correct", formatted("cost_per_correct_usd", "${:.5f}")),
            ("Errors", if_any("errors")),
            ("Skipped", if_any("skipped")),
            ("Not run", if_any("not_run")),
        ],
    )


def detail_table(results: Results) -> Table:
    def pass_k(arm: Json) -> str:
        return f"{_share('pass_k', 'pass_k_cases')(arm)}, k={arm['k']:.0f}" if (arm["k"] or 0) > 1 else UNKNOWN

    return table_of(
        results.arms,
        [
            *_ARM,
            ("Scored", lambda arm: f"{arm['scored']:,}/{arm['planned']:,}"),
            ("pass^k", pass_k),
            ("All calls in the first message", _share("first_message_accuracy", "first_message_trials")),
            ("Used what was offered", _share("batch_use", "scored")),
            ("First content", formatted("ttft_s", "{:.2f} s")),
            ("Input tokens", formatted("input_tokens", "{:,.0f}")),
            ("Of those, cached", formatted("cached_tokens", "{:,.0f}")),
            ("Output tokens", formatted("output_tokens", "{:,.0f}")),
            ("Total cost", formatted("cost_usd", "${:.4f}")),
            ("Without caching", formatted("uncached_cost_usd", "${:.4f}")),
            ("Judge's cost", formatted("judge_cost_usd", "${:.4f}")),
            ("Side requests", formatted("side_requests", "{:,.0f}")),
            ("Retries", formatted("retries", "{:,}")),
            ("Repairs", formatted("repairs", "{:,}")),
        ],
    )


def difference_text(row: Json, measure: str, pattern: str, scale: float = 1) -> str:
    if row[f"{measure}_diff"] is None:
        return UNKNOWN
    value, low, high = (row[f"{measure}_{part}"] for part in ("diff", "low", "high"))
    interval = "one sample" if low is None else f"{pattern.format(low * scale)} to {pattern.format(high * scale)}"
    return f"{pattern.format(value * scale)} ({interval})"


def difference_table(comparison: pd.DataFrame) -> Table:
    def difference(measure: str, pattern: str, scale: float = 1) -> Callable[[Json], str]:
        return lambda row: difference_text(row, measure, pattern, scale)

    columns: list[Column] = [
        *_ARM,
        ("Against", formatted("baseline", "{}")),
        ("Verdict", formatted("verdict", "{}")),
        ("Cases (both solved)", lambda row: f"{row['cases']:,} ({row['round_trips_cases']:,})"),
        ("Accuracy, points", difference("accuracy", "{:+.1f}", 100)),
        ("Round trips", difference("round_trips", "{:+.2f}")),
        ("Calls per message", difference("calls_per_message", "{:+.2f}")),
        ("Latency, s", difference("latency_s", "{:+.2f}")),
        ("Input tokens", difference("input_tokens", "{:+,.0f}")),
        ("Output tokens", difference("output_tokens", "{:+,.0f}")),
        ("Cost per 1,000 trials without caching, $", difference("cost_usd", "{:+.3f}", 1000)),
        ("As billed, $", difference("billed_cost_usd", "{:+.3f}", 1000)),
    ]
    return table_of(plain_records(comparison), columns, text_columns=4)


def unpaired_table(changes: list[Change]) -> Table:
    def row(change: Change) -> list[str]:
        low, high = change.interval()
        interval = f"{low:+.3g} to {high:+.3g}" if math.isfinite(low) else "too few conversations"
        return [
            change.title,
            f"{change.before.value:.4g}",
            f"{change.after.value:.4g}",
            f"{change.difference:+.3g} ({interval})",
        ]

    return Table(["For each user message", "Before", "After", "Change (97.5% interval)"], list(map(row, changes)), 1)


def fault_table(results: Results) -> Table:
    """Trials that have each fault, or that ended without an answer."""
    trials, endings = results.trials, ("max_turns", "truncated", "refused", "malformed", "crashed")
    tallies: dict[tuple[str, str], Json] = {
        (arm["model"], arm["strategy"]): arm | dict.fromkeys((*FAULTS, *endings), 0) for arm in results.arms
    }
    kinds = Counter(zip(trials["model"], trials["strategy"], trials["status"], trials["faults"], strict=True))
    for (model, strategy, status, faults), number in kinds.items():
        for name in (*faults.split(), *([status] if status in endings else [])):
            tallies[model, strategy][name] += number
    columns: list[Column] = [(name.replace("_", " ").capitalize(), if_any(name)) for name in (*FAULTS, *endings)]
    table = table_of(list(tallies.values()), [*_ARM, ("Scored", formatted("scored", "{:,}")), *columns])
    return table if len(table.headers) > 3 else Table([], [])


def waste_table(results: Results) -> Table:
    trials = results.trials.assign(wrong=~results.trials["correct"])
    cases = trials.groupby("case", sort=False).agg(
        lost=("excess_round_trips", "sum"),
        solved=("excess_round_trips", "count"),
        wrong=("wrong", "sum"),
        checked=("wrong", "count"),
    )
    worst = cases[(cases["lost"] > 0) | (cases["wrong"] > 0)].sort_values(
        ["lost", "wrong"], ascending=False, kind="stable"
    )
    columns: list[Column] = [
        ("Case", formatted("case", "{}")),
        ("Round trips lost", lambda case: f"{case['lost']:,} (in {count(case['solved'], 'correct trial')})"),
        ("Incorrect", lambda case: f"{case['wrong']:,}/{case['checked']:,}"),
    ]
    return table_of(plain_records(worst.head(_MOST_WASTEFUL).reset_index()), columns, text_columns=1)
