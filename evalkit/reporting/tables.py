"""Tables of formatted text, shared by the terminal, the page and the Markdown report."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from evalkit.analysis.results import Results
from evalkit.json_values import Json
from evalkit.reporting.advice_words import badge_of
from evalkit.reporting.passing import passing_in
from evalkit.scoring.grader import FAULTS, WASTEFUL
from evalkit.stats.comparison import Change, Comparison
from evalkit.stats.set_ups import SetUp
from evalkit.stats.unpaired import RateChange
from evalkit.store.frames import plain_records
from evalkit.text import count, listing

UNKNOWN = "–"
R = TypeVar("R")
Column = tuple[str, Callable[[Json], str]]
_MOST_WASTEFUL = 10
_ENDINGS = ("max_turns", "truncated", "refused", "malformed", "overflowed", "crashed", "error")
_FAULT_MEANINGS = {  # of those whose names do not say it
    "Missing": "a required call was never made",
    "Premature": "a call did not wait for a result, or for the user",
    "Wrong state": "the tools' data did not end as expected",
    "Unexpected": "a call that the case does not list",
    "Call as text": "a call was written into the answer, and not run",
    "Asked": "it stopped early, and had to be told to go on",
    "Max turns": "it was still calling tools at the limit",
    "Overflowed": "the conversation outgrew the model's context",
    "Off record": "it went wrong after a look-up that the draft has no result for, which counts neither way",
    "Error": "the host rejected a request, though it took the case under another strategy",
}


@dataclass
class Table:
    """Cells that are ready to show."""

    headers: list[str]
    rows: list[list[str]]
    text_columns: int = 2  # the rest are numbers


def table_of(records: Sequence[R], columns: Sequence[tuple[str, Callable[[R], str]]], text_columns: int = 2) -> Table:
    """Leaves out columns in which nothing is known."""
    cells = [[cell(record) for record in records] for _, cell in columns]
    kept = [number for number, column in enumerate(cells) if any(text != UNKNOWN for text in column)]
    return Table(
        [columns[n][0] for n in kept], [[cells[n][row] for n in kept] for row in range(len(records))], text_columns
    )


def formatted(name: str, pattern: str) -> Callable[[Json], str]:
    return lambda record: UNKNOWN if record[name] is None else pattern.format(record[name])


def rate_text(rate: float) -> str:
    """Rounding must not turn a failure into 100%."""
    return f"{min(rate, 0.99) if rate < 1 else 1:.0%}"


def _share_text(rate: float, whole: int) -> str:
    return f"{rate_text(rate)} ({round(rate * whole):,}/{whole:,})"


def _share(name: str, of: str) -> Callable[[Json], str]:
    return lambda record: UNKNOWN if record[name] is None else _share_text(record[name], int(record[of]))


def if_any(name: str) -> Callable[[Json], str]:
    return lambda record: f"{record[name]:,}" if record[name] else UNKNOWN


_ARM: list[Column] = [("Model", formatted("model", "{}")), ("Strategy", formatted("strategy", "{}"))]


def correct_text(arm: Json) -> str:
    """What was not scored or not checked is said in the cell that would otherwise flatter."""
    if not arm["checked"]:
        return "unchecked" if arm["scored"] else "not scored"
    gaps = (
        (arm["planned"] - arm["scored"], "not scored"),
        (arm["scored"] - arm["checked"] - arm["off_record"], "unchecked"),
        (arm["off_record"], "off the record"),
    )
    besides = "".join(f"; {number:,} {what}" for number, what in gaps if number > 0)
    return f"{_share('accuracy', 'checked')(arm)[:-1]}{besides})"


def _correct_on_shared_cases(results: Results) -> list[Column]:
    """Where set-ups ran different cases, one may look better only for having had easier ones."""
    trials = results.trials[["model", "strategy", "case", "correct"]]
    ran = [set(arm["case"]) for _, arm in trials.groupby(["model", "strategy"]) if arm["correct"].notna().any()]
    shared = set.intersection(*ran) if ran else set()
    if not shared or all(each == shared for each in ran):
        return []
    checked = trials[trials["case"].isin(shared) & trials["correct"].notna()]
    texts = {key: _share_text(arm["correct"].mean(), len(arm)) for key, arm in checked.groupby(["model", "strategy"])}
    return [
        (f"On {count(len(shared), 'shared case')}", lambda row: texts.get((row["model"], row["strategy"]), UNKNOWN))
    ]


def _minimum(arm: Json) -> str:
    text, known = formatted("min_round_trips", "{:.2f}")(arm), arm["min_round_trips_trials"]
    return text if known in (0, arm["efficiency_trials"]) else f"{text} (of {count(known, 'trial')})"


def main_table(results: Results) -> Table:
    return table_of(
        results.arms,
        [
            *_ARM,
            (passing_in(results).passed.capitalize(), correct_text),
            *_correct_on_shared_cases(results),
            ("Round trips", formatted("round_trips", "{:.2f}")),
            ("Minimum", _minimum),
            ("Calls per message", formatted("calls_per_message", "{:.2f}")),
            ("Latency p50", formatted("latency_p50_s", "{:.2f} s")),
            ("Latency p95", formatted("latency_p95_s", "{:.2f} s")),
            (f"Cost per {passing_in(results).passed}", formatted("cost_per_correct_usd", "${:.5f}")),
            ("Errors", if_any("errors")),
            ("Skipped", if_any("skipped")),
            ("Not run", if_any("not_run")),
        ],
    )


def ranking_table(results: Results) -> Table:
    """Empty where the advice already says it all."""
    rows = results.ranked
    if len(rows) < 3 and len(results.manifest.models) < 2:
        return Table([], [])
    first = "Recommended." if results.ranking["recommended"].sum() == 1 else "Tied: none is shown to beat it."
    columns: list[Column] = [
        *_ARM,
        ("Why", lambda row: row["reason"] or first),
        ("Rank", lambda row: str(row["rank"] or "none")),
        (passing_in(results).passed.capitalize(), correct_text),
        *_correct_on_shared_cases(results),
        ("Mean latency", formatted("latency_s", "{:.2f} s")),
        (f"Cost per {passing_in(results).passed}", formatted("cost_per_correct_usd", "${:.5f}")),
    ]
    return table_of(rows, columns, text_columns=3)


def verdict_grid(results: Results) -> Table:
    """What the ranking is made from: each row's verdict against each column."""
    ranked = [(row["model"], row["strategy"]) for row in plain_records(results.ranking) if row["rank"]]

    def cell(row: SetUp, column: SetUp) -> str:
        if results.ranker.is_kept_over(row, column) or results.ranker.is_kept_over(column, row):
            return f"keep {results.set_ups.baseline}"
        return "" if row == column else results.set_ups.verdict(column, row)

    rows = [[f"{n}. {key[0]} with {key[1]}", *(cell(key, each) for each in ranked)] for n, key in enumerate(ranked, 1)]
    headers = ["Set-up", *(f"Against {number}" for number in range(1, len(rows) + 1))]
    return Table(headers, rows if rows[1:] else [], text_columns=len(headers))


def advice_table(results: Results) -> Table:
    """A row for each model, and a column for each strategy."""
    rows = results.set_ups.against_the_baseline
    advice = {row.set_up: badge_of(row) for row in rows}
    models, strategies = (list(dict.fromkeys(key[side] for key in advice)) for side in (0, 1))
    cells = [[model, *(advice.get((model, each), UNKNOWN) for each in strategies)] for model in models]
    return Table(["Model", *strategies], cells, text_columns=1 + len(strategies))


def interval_words(comparison: Sequence[Comparison]) -> str:
    """What the ranges of these comparisons mean."""
    if not comparison:
        return ""
    lowest = min(row.interval_level for row in comparison)
    level = f"{lowest:.{math.ceil(-math.log10(1 - lowest)) - 1}%}"
    return (
        f"A range holds the true difference with {level} confidence, and a difference is clear when its range leaves "
        "out zero. That keeps the chance of any false verdict in this report under 5%. A limit that is "
        "'95% sure' looks at one side of one comparison, and so is narrower than a range."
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


def difference_text(change: Change, pattern: str, scale: float = 1) -> str:
    value, low, high = (pattern.format(each * scale) for each in (change.diff, change.low, change.high))
    return f"{value} ({f'{low} to {high}' if change.has_interval else 'too few cases'})" if change.is_known else UNKNOWN


_ONLY_IN_FULL = ("Against", "Cases (both solved)", "Calls per message", "Input tokens", "Output tokens")


def difference_table(comparison: Sequence[Comparison], *, is_brief: bool = False) -> Table:
    def difference(measure: str, pattern: str, scale: float = 1) -> Callable[[Comparison], str]:
        return lambda row: difference_text(row[measure], pattern, scale)

    columns: list[tuple[str, Callable[[Comparison], str]]] = [
        ("Model", lambda row: row.model),
        ("Strategy", lambda row: row.strategy),
        ("Against", lambda row: row.baseline),
        ("Verdict", lambda row: row.verdict if row.cases else "unscored"),
        ("Cases (both solved)", lambda row: f"{row.cases:,} ({row['round_trips'].cases:,})"),
        ("Accuracy, points", difference("accuracy", "{:+z.1f}", 100)),
        ("Round trips", difference("round_trips", "{:+z.2f}")),
        ("Calls per message", difference("calls_per_message", "{:+z.2f}")),
        ("Latency, s", difference("latency_s", "{:+z.2f}")),
        ("Input tokens", difference("input_tokens", "{:+z,.0f}")),
        ("Output tokens", difference("output_tokens", "{:+z,.0f}")),
        ("Cost per 1,000 tasks, $", difference("steady_cost_usd", "{:+z.3f}", 1000)),
    ]
    if is_brief:
        return table_of(comparison, [each for each in columns if each[0] not in _ONLY_IN_FULL], text_columns=3)
    for title, measure in (("In this run's bill, $", "billed_cost_usd"), ("Without caching, $", "cost_usd")):
        if any(row[measure].is_known and row[measure].diff != row["steady_cost_usd"].diff for row in comparison):
            columns.append((title, difference(measure, "{:+z.3f}", 1000)))
    return table_of(comparison, columns, text_columns=4)


def unpaired_table(changes: list[RateChange]) -> Table:
    def row(change: RateChange) -> list[str]:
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
    trials, endings = results.trials[results.trials["scored"]], _ENDINGS
    tallies: dict[tuple[str, str], Json] = {
        (arm["model"], arm["strategy"]): arm | dict.fromkeys((*FAULTS, *endings), 0) for arm in results.arms
    }
    kinds = Counter(zip(trials["model"], trials["strategy"], trials["status"], trials["faults"], strict=True))
    for (model, strategy, status, faults), number in kinds.items():
        for name in (*faults.split(), *([status] if status in endings else [])):
            tallies[model, strategy][name] += number
    columns: list[Column] = [(name.replace("_", " ").capitalize(), if_any(name)) for name in (*FAULTS, *endings)]
    faulty = [tally for tally in tallies.values() if any(tally[name] for name in (*FAULTS, *endings))]
    return table_of(faulty, [*_ARM, ("Scored", formatted("scored", "{:,}")), *columns])


def fault_words(faults: Table) -> str:
    meanings = (f"{name}: {_FAULT_MEANINGS[name]}." for name in faults.headers if name in _FAULT_MEANINGS)
    kinds = faults.headers[3:]
    wasteful = [name for name in kinds if name.lower().replace(" ", "_") in WASTEFUL]
    effects = []
    if fatal := [name for name in kinds if name not in (*wasteful, "Off record")]:
        effects.append(f"A trial fails with {listing(fatal, 'or', len(fatal))}.")
    if wasteful:
        but = "unless a call had side effects or its case sets exact_calls"
        effects.append(f"Only waste: {listing(wasteful, most=len(wasteful))}, {but}.")
    return " ".join(["Trials with each fault, for the set-ups that have any.", *meanings, *effects])


def waste_table(results: Results) -> Table:
    trials = results.trials.assign(wrong=~results.trials["correct"])
    trials["excess_round_trips"] = trials["excess_round_trips"].clip(lower=0)  # code can beat the minimum
    cases = trials.groupby("case", sort=False).agg(
        lost=("excess_round_trips", "sum"),
        solved=("excess_round_trips", "count"),
        wrong=("wrong", "sum"),
        checked=("wrong", "count"),
    )
    worst = cases[(cases["lost"] > 0) | (cases["wrong"] > 0)].sort_values(
        ["lost", "wrong"], ascending=False, kind="stable"
    )

    words = passing_in(results)

    def lost(case: Json) -> str:
        return (
            f"{case['lost']:,} (in {count(case['solved'], f'{words.passed} trial')})"
            if case["solved"]
            else "never solved"
        )

    columns: list[Column] = [
        ("Case", formatted("case", "{}")),
        ("Round trips lost", lost),
        (words.failed.capitalize(), lambda case: f"{case['wrong']:,}/{case['checked']:,}"),
    ]
    return table_of(plain_records(worst.head(_MOST_WASTEFUL).reset_index()), columns, text_columns=1)
