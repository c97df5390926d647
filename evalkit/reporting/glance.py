"""A run at a glance: the one table and the few words that the terminal, the page and the summary open with."""

import shlex
from dataclasses import dataclass

from evalkit.analysis.results import Results
from evalkit.files import from_here
from evalkit.reporting.advice_words import what_was_checked
from evalkit.reporting.caveats import caveats, limits_among, model_notes, warnings_among
from evalkit.reporting.decision import Decision, label_of
from evalkit.reporting.glance_tables import (
    each_models_best,
    table_of_changes,
    table_of_set_ups,
)
from evalkit.reporting.tables import Table
from evalkit.stats.comparison import Comparison
from evalkit.text import count, listing

_MOST_EXPLAINED = 6  # strategies


@dataclass(frozen=True)
class Glance:
    """In the order in which it is read."""

    warnings: list[str]
    label: str  # where it was not run live
    title: str
    table: Table
    lead: str
    figures: list[str]
    notes: list[str]
    meanings: dict[str, str]  # of the strategies
    next_step: str


def glance(results: Results, decided: Decision) -> Glance:
    found, rows = caveats(results), decided.rows
    if rows and not (decided.left_out and decided.names_models):
        table, left_out = table_of_changes(results, rows), decided.left_out
    else:
        bests = each_models_best(results)
        table, left_out = table_of_set_ups(results, bests), len(results.arms) - len(bests)
    may_be_chance = any(cell.endswith("?") for row in table.rows for cell in row[table.text_columns :])
    notes = [
        *model_notes(results),
        *limits_among(found),
        "No price is known." * bool(results.total("scored") and not results.trials["cost_usd"].count()),
        "A change with ? could be chance." * may_be_chance,
        f"Not shown: {count(left_out, 'more set-up')}." * bool(left_out),
        what_was_checked(results),
    ]
    meanings = {
        each.name: listing(each.gists or ["leaves the tools as they are"])
        for each in results.manifest.strategies[:_MOST_EXPLAINED]
        if rows
    }
    opening = warnings_among(found), label_of(results), _title(results), table, decided.lead, decided.figures
    return Glance(*opening, list(filter(None, notes)), meanings, _next_step(results, decided.leading))


def _next_step(results: Results, rows: list[Comparison]) -> str:
    manifest, real = results.manifest, [row for row in rows if row.origin != "simulated"]
    if all(each.simulated for each in manifest.models):
        return "Test a real model: evalkit run -m openai"
    if adopted := next((row.strategy for row in real if row.advice == "adopt"), None):
        words = ["evalkit", "ship", str(from_here(results.folder.path)), "-s", adopted, "--out", "shipped"]
        return "" if any(each.behind_agent for each in manifest.models) else f"To ship it: {shlex.join(words)}"
    if results.trials["origin"].eq("replay").all():
        return "" if manifest.options.get("replay") else "Test a model of your own: evalkit run -m openai"
    if needed := next((row.cases_needed for row in real if row.advice != "keep" and row.cases_needed), None):
        return f"Run it again with {f'--limit {needed}' if manifest.options.get('limit') else 'more cases'}."
    return ""


def _title(results: Results) -> str:
    manifest, trials = results.manifest, results.trials
    baseline, *others = (each.name for each in manifest.strategies)
    what = f"{listing(others, most=4)} against {baseline}" if others else baseline
    model = f" with {manifest.models[0].label}," if len(manifest.models) == 1 else ""
    model = model or " with scripted models," * all(each.simulated for each in manifest.models)
    return f"{what},{model} on {count(trials['case'].nunique(), 'case')}"
