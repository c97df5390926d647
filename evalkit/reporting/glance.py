"""A run at a glance: the one table and the few words that the terminal, the page and the summary open with."""

import shlex
from collections.abc import Callable
from dataclasses import dataclass

from evalkit.analysis.results import Results
from evalkit.json_values import Json
from evalkit.reporting.caveats import caveats, limits_among, model_notes, warnings_among
from evalkit.reporting.comparison_words import (
    dollars_per_thousand,
    hidden_cost,
    saved_by_skipping,
    seconds,
    what_would_settle,
    where_savings_count,
)
from evalkit.reporting.decision import MOST_ROWS, Decision, what_was_checked
from evalkit.reporting.passing import passing_in
from evalkit.reporting.tables import UNKNOWN, Table, correct_text, rate_text, table_of
from evalkit.stats.comparison import Change, Comparison
from evalkit.store.frames import plain_records
from evalkit.text import count, listing

_A_TIE = ("No model is clearly ahead.", "Tied for first", "It is not settled")  # how such a lead begins
Column = tuple[str, Callable[[Comparison], str]]


@dataclass(frozen=True)
class Glance:
    """In the order in which it is read."""

    warnings: list[str]
    label: str  # where it was not run live
    title: str
    table: Table
    lead: str
    best: str
    notes: list[str]
    next_step: str


def glance(results: Results, decided: Decision) -> Glance:
    found, all_rows = caveats(results), results.set_ups.against_the_baseline
    rows = decided.rows
    table = _comparisons(results, rows) if rows else _set_ups(results)
    notes = [*model_notes(results), *limits_among(found)]
    if results.total("scored") and not results.trials["cost_usd"].count():
        notes.append("No price is known.")
    if any(cell.endswith("?") for row in table.rows for cell in row[table.text_columns :]):
        notes.append("A change with ? could be chance.")
    if left_out := (len(all_rows) or len(results.arms)) - len(table.rows):
        notes.append(f"{left_out:,} more set-ups are in the report.")
    if results.set_ups.is_of_a_draft and not results.set_ups.cannot_judge:
        notes.append(what_was_checked(results))
    lead = _lead(results, decided, rows)
    best, step = _the_first(results, lead) if rows else "", _next_step(results, rows)
    return Glance(warnings_among(found), _label(results), _title(results), table, lead, best, notes, step)


def _label(results: Results) -> str:
    origins = set(results.trials["origin"])
    if "simulated" in origins:
        return "Partly simulated: " if len(origins) > 1 else "Simulated: "
    return "Replayed: " if "replay" in origins else ""


def _next_step(results: Results, rows: list[Comparison]) -> str:
    if all(each.simulated for each in results.manifest.models):
        return "These models are scripts, not the vendors'. Try a real one: evalkit run -m openai"
    adopted = next((row.strategy for row in rows if row.advice == "adopt" and row.origin != "simulated"), None)
    if adopted and not any(each.behind_agent for each in results.manifest.models):
        return f"To ship it: evalkit ship RUN -s {shlex.quote(adopted)} --out shipped"
    return ""


def _title(results: Results) -> str:
    manifest, trials = results.manifest, results.trials
    baseline, *others = (each.name for each in manifest.strategies)
    what = f"{listing(others, most=4)} against {baseline}" if others else baseline
    model = f" with {manifest.models[0].label}," if len(manifest.models) == 1 else ""
    return f"{what},{model} on {count(trials['case'].nunique(), 'case')}"


def _lead(results: Results, decided: Decision, rows: list[Comparison]) -> str:
    lead, cannot = decided.lead or decided.advice[0].action, results.set_ups.cannot_judge
    if cannot:
        return f"{lead} {next(iter(cannot.values()))}"
    if lead.startswith("Nothing") or "could not be compared" in lead:
        return f"{lead} {decided.grounds or rows[0].cause or ''}".strip()
    if len(rows) == 1:
        return f"{lead} {what_would_settle(rows[0])}".strip()
    adopted = next((row for row in rows if row.advice == "adopt"), None)
    if adopted and not lead.startswith(("Use", "Adopt")):
        return f"{lead} With {adopted.model}, adopt {adopted.strategy}."
    advice = {row.advice for row in results.set_ups.against_the_baseline}
    if lead.startswith(_A_TIE) and advice == {"keep"}:
        return f"{lead} Keep {rows[0].baseline}."
    if lead.startswith(_A_TIE) and "adopt" not in advice and any(map(_is_open, rows)):
        return "No change is proven yet, and no model is alone in first place. Run more cases."
    return lead


def _is_open(row: Comparison) -> bool:
    return not row.cause and (row.advice == "more_cases" or row.verdict == "fewer_trips")


def _the_first(results: Results, lead: str) -> str:
    """What the best one costs, since the table has only changes. Ties go by accuracy, and then by latency."""
    first, *others = plain_records(results.ranking)
    ran_the_same = results.trials.groupby("model")["case"].nunique().nunique() == 1
    if not (first["recommended"] and first["latency_s"] and ran_the_same):
        return ""
    name = f"{first['model']} with {first['strategy']}" if results.manifest.models[1:] else first["strategy"]
    cost = first["cost_per_correct_usd"]
    price = f", {dollars_per_thousand(cost)} per 1,000 {passing_in(results).passed}" if cost else ""
    best = "Best so far" if any(each["recommended"] for each in others) else "Best"
    best += ", caching aside" if results.set_ups.not_asked_to_cache else ""
    who = "It takes" if lead in (f"Use {name}.", f"Adopt {name}.") else f"{best}: {name},"
    return f"{who} {seconds(first['latency_s'])} a task{price}."


def _comparisons(results: Results, rows: list[Comparison]) -> Table:
    arms, manifest = {(arm["model"], arm["strategy"]): arm for arm in results.arms}, results.manifest

    def accuracy(row: Comparison) -> str:
        rates = [arms.get((row.model, each), {}).get("accuracy") for each in (row.baseline, row.strategy)]
        texts = [UNKNOWN if each is None else rate_text(each) for each in rates]
        by_chance = texts[0] != texts[1] and None not in rates and not row.evidence.in_accuracy
        return "unchecked" if rates == [None, None] else "→".join(texts) + "?" * by_chance

    def trips(row: Comparison) -> str:
        change = where_savings_count(row)["round_trips"]
        return f"{change.base:.1f}→{change.new:.1f}" if change.is_known else UNKNOWN

    def advice(row: Comparison) -> str:
        return f"keep {row.baseline}" if row.advice == "keep" else row.advice.replace("_", " ")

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
    return table_of(rows, [*names, ("Advice", advice), *columns], text_columns=len(names) + 1)


def _relative(change: Change) -> str:
    if not (change.is_known and change.base):
        return UNKNOWN
    share = round(100 * change.diff / change.base)
    return f"{share:+}%{'' if change.shown else '?'}" if share else "0%"


def _remark(row: Comparison, arm: Json) -> str:
    """The one thing that the figures beside it do not show."""
    loss, unscored = row.largest_accuracy_loss, arm["planned"] - arm["scored"]
    is_cheaper_by_caching = row["steady_cost_usd"].shown < 0 < row["cost_usd"].diff  # as a longer prompt may be
    remarks = (
        (unscored > 0, f"{unscored:,} not scored"),
        (arm["batch_use"] == 0 and is_cheaper_by_caching, "never called; saves by caching"),
        (arm["batch_use"] == 0, f"never called {row.strategy if row.strategy in ('batch', 'list') else 'its tool'}"),
        (row.evidence.leaves_the_record, "left the recordings"),
        (row["completion"].shown < 0, "finishes fewer"),
        (saved_by_skipping(row), "skips calls"),
        (hidden_cost(row), "the whole bill may rise"),
        (row.verdict == "fewer_trips" and loss > 0, "accuracy is not yet proven"),
        (arm["checked"] and row.unchecked_cases, f"{row.unchecked_cases:,} unchecked"),
    )
    return next((text for holds, text in remarks if holds), "")


def _set_ups(results: Results) -> Table:
    arms = {(arm["model"], arm["strategy"]): arm for arm in results.arms}
    ranked = [arms[row["model"], row["strategy"]] for row in plain_records(results.ranking)][:MOST_ROWS]

    def known(name: str, text: Callable[[float], str]) -> Callable[[Json], str]:
        return lambda arm: UNKNOWN if arm[name] is None else text(arm[name])

    columns = [
        ("Model", lambda arm: arm["model"]),
        (passing_in(results).passed.capitalize(), correct_text),
        ("Round trips", known("round_trips", "{:.1f}".format)),
        ("Latency", known("latency_s", seconds)),
        (f"1,000 {passing_in(results).passed} cost", known("cost_per_correct_usd", dollars_per_thousand)),
    ]
    return table_of(ranked, columns, text_columns=1)
