"""The one table that a run opens with: each strategy's changes, or in a crowd each model's best."""

from collections.abc import Callable

from evalkit.analysis.results import Results
from evalkit.json_values import Json
from evalkit.reporting.advice_words import badge_of
from evalkit.reporting.comparison_words import (
    dollars_per_thousand,
    hidden_cost,
    is_cheaper_only_by_caching,
    saved_by_skipping,
    seconds,
    where_savings_count,
)
from evalkit.reporting.decision import MOST_ROWS, MOST_TELLING_FIRST
from evalkit.reporting.passing import passing_in
from evalkit.reporting.tables import UNKNOWN, Table, correct_text, rate_text, table_of
from evalkit.stats.comparison import Change, Comparison
from evalkit.text import count, percent

Column = tuple[str, Callable[[Comparison], str]]


def table_of_changes(results: Results, rows: list[Comparison]) -> Table:
    arms, manifest = results.arm_of, results.manifest

    def accuracy(row: Comparison) -> str:
        rates = [arms.get((row.model, each), {}).get("accuracy") for each in (row.baseline, row.strategy)]
        texts = [UNKNOWN if each is None else rate_text(each) for each in rates]
        by_chance = texts[0] != texts[1] and None not in rates and not row.evidence.in_accuracy
        if rates == [None, None]:
            return "unchecked" if row.cases else UNKNOWN
        return "→".join(texts) + "?" * by_chance

    def trips(row: Comparison) -> str:
        change = where_savings_count(row)["round_trips"]
        return f"{change.base:.1f}→{change.new:.1f}" if change.is_known else UNKNOWN

    names: list[Column] = [("Model", lambda row: row.model)] * (len(manifest.models) > 1)
    names += [("Strategy", lambda row: row.strategy)] * (len(manifest.strategies) > 2)
    columns: list[Column] = [
        (passing_in(results).passed.capitalize(), accuracy),
        ("Round trips", trips),
        ("Latency", lambda row: _relative(where_savings_count(row)["latency_s"])),
        ("Cost", lambda row: _relative(where_savings_count(row)["steady_cost_usd"])),
    ]
    remarks = {row.set_up: _remark(row, arms[row.set_up]) for row in rows}
    columns += [("Note", lambda row: remarks[row.set_up])] * any(remarks.values())
    return table_of(rows, [*names, ("Advice", badge_of), *columns], text_columns=len(names) + 1)


def _relative(change: Change) -> str:
    if not (change.is_known and change.base):
        return UNKNOWN
    share = round(100 * change.diff / change.base)
    return f"{share:+}%{'' if change.shown else '?'}" if share else "0%"


def _only_lengthens(row: Comparison, arm: Json) -> bool:
    return bool(arm["batch_use"] == 0 and is_cheaper_only_by_caching(row))


def _remark(row: Comparison, arm: Json) -> str:
    """The one thing that the figures beside it do not show."""
    loss, unscored = row.largest_accuracy_loss, arm["planned"] - arm["scored"]
    never = f"never called {row.strategy if row.strategy in ('batch', 'list') else 'its tool'}"
    remarks = (
        (unscored > 0, f"{unscored:,} not scored"),
        (_only_lengthens(row, arm), f"{never}; saves by caching"),
        (arm["batch_use"] == 0, never),
        (row.evidence.leaves_the_record, "left the recordings"),
        (row["completion"].shown < 0, "finishes fewer"),
        (saved_by_skipping(row), "skips calls"),
        (hidden_cost(row), "the whole bill may rise"),
        (row.verdict == "fewer_trips" and loss > 0, "too few cases to prove accuracy"),
        (arm["checked"] and row.unchecked_cases, f"{count(row.unchecked_cases, 'case')} could not be checked"),
    )
    return next((text for holds, text in remarks if holds), "")


def _passed_over(results: Results) -> dict[tuple[str, str], Comparison]:
    """A tool that went unused is no model's best, unless the lead may name it."""
    first = results.ranked[0]["model"]
    rows = (row for row in results.set_ups.against_the_baseline if row.advice != "adopt" and row.model != first)
    return {row.set_up: row for row in rows if _only_lengthens(row, results.arm_of[row.set_up])}


def each_models_best(results: Results) -> list[Json]:
    bests, passed_over = dict[str, Json](), _passed_over(results)
    for arm in results.ranked:
        if (arm["model"], arm["strategy"]) not in passed_over:
            bests.setdefault(arm["model"], arm)
    return list(bests.values())[:MOST_ROWS]


def table_of_set_ups(results: Results, arms: list[Json]) -> Table:
    rows, passed = {row.set_up: row for row in results.set_ups.against_the_baseline}, passing_in(results).passed

    passed_over = _passed_over(results)
    bases = {arm["model"]: arm for arm in results.arms if arm["strategy"] == results.set_ups.baseline}

    def known(name: str, text: Callable[[float], str], *, from_the_base: bool = False) -> Callable[[Json], str]:
        def cell(arm: Json) -> str:
            has_a_base = from_the_base and (arm["model"], arm["strategy"]) in rows and arm["model"] in bases
            arms = [bases[arm["model"]], arm] if has_a_base else [arm]
            return "→".join(UNKNOWN if each[name] is None else text(each[name]) for each in arms)

        return cell

    def advice(arm: Json) -> str:
        """Where the baseline is best, that on the model's most telling strategy."""
        others = (row for row in rows.values() if row.model == arm["model"] and row.set_up not in passed_over)
        own = min(others, key=lambda row: MOST_TELLING_FIRST.index(row.advice), default=None)
        return badge_of(row) if (row := rows.get((arm["model"], arm["strategy"]), own)) else UNKNOWN

    def note(arm: Json) -> str:
        if row := rows.get((arm["model"], arm["strategy"])):
            return _remark(row, arm)
        bills = (row["steady_cost_usd"] for row in passed_over.values() if row.model == arm["model"])
        saved = max((-bill.diff / bill.base for bill in bills), default=0)
        return f"but do lengthen the prompt, to get it cached: that saved {percent(saved)}" if saved else ""

    names: list[tuple[str, Callable[[Json], str]]] = [("Model", lambda arm: arm["model"])]
    figures = [
        (passed.capitalize(), known("accuracy", rate_text, from_the_base=True) if rows else correct_text),
        *[("Round trips", known("round_trips", "{:.1f}".format))] * (not rows),  # for which a crowd has no room
        ("Latency", known("latency_s", seconds)),
        (f"Per 1,000 {passed}", known("cost_per_correct_usd", dollars_per_thousand, from_the_base=True)),
    ]
    if rows:
        names += [("Its best", lambda arm: arm["strategy"] if arm["scored"] else UNKNOWN), ("Advice", advice)]
        figures += [("Note", note)] * any(map(note, arms))
    return table_of(arms, [*names, *figures], text_columns=len(names))
