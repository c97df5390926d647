"""A run at a glance: the one table and the few words that the terminal, the page and the summary open with."""

import shlex
from collections.abc import Callable
from dataclasses import dataclass

from evalkit.analysis.results import Results
from evalkit.files import from_here
from evalkit.json_values import Json
from evalkit.reporting.advice_words import badge_of, what_was_checked
from evalkit.reporting.caveats import caveats, limits_among, model_notes, warnings_among
from evalkit.reporting.comparison_words import (
    dollars_per_thousand,
    hidden_cost,
    is_cheaper_only_by_caching,
    saved_by_skipping,
    seconds,
    where_savings_count,
)
from evalkit.reporting.decision import MOST_ROWS, MOST_TELLING_FIRST, Decision, label_of
from evalkit.reporting.passing import passing_in
from evalkit.reporting.tables import UNKNOWN, Table, correct_text, rate_text, table_of
from evalkit.stats.comparison import Change, Comparison
from evalkit.store.frames import plain_records
from evalkit.text import count, listing, percent

_MOST_EXPLAINED = 6  # strategies
Column = tuple[str, Callable[[Comparison], str]]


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
        table, left_out = _comparisons(results, rows), decided.left_out
    else:
        bests = _each_models_best(results)
        table, left_out = _set_ups(results, bests), len(results.arms) - len(bests)
    may_be_chance = any(cell.endswith("?") for row in table.rows for cell in row[table.text_columns :])
    notes = [
        *model_notes(results),
        *limits_among(found),
        "No price is known." * bool(results.total("scored") and not results.trials["cost_usd"].count()),
        "A change with ? could be chance." * may_be_chance,
        _caching_note(_cached_by_accident(results)),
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


def _comparisons(results: Results, rows: list[Comparison]) -> Table:
    arms, manifest = {(arm["model"], arm["strategy"]): arm for arm in results.arms}, results.manifest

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
        (row.verdict == "fewer_trips" and loss > 0, "accuracy is not yet proven"),
        (arm["checked"] and row.unchecked_cases, f"{count(row.unchecked_cases, 'case')} could not be checked"),
    )
    return next((text for holds, text in remarks if holds), "")


def _cached_by_accident(results: Results) -> list[Comparison]:
    arms = {(arm["model"], arm["strategy"]): arm for arm in results.arms}
    return [row for row in results.set_ups.against_the_baseline if _only_lengthens(row, arms[row.set_up])]


def _caching_note(rows: list[Comparison]) -> str:
    if not rows:
        return ""
    names, models = listing(dict.fromkeys(row.strategy for row in rows), "or"), {row.model for row in rows}
    most = percent(max(-row["steady_cost_usd"].diff / row["steady_cost_usd"].base for row in rows))
    said = f"{count(len(models), 'model')} never called {names}, but its definitions made the prompt long enough"
    return f"{said} for the vendor to cache, which saved up to {most}."


def _passed_over(results: Results) -> set[tuple[str, str]]:
    """A tool that went unused is no model's best, unless the lead may name it."""
    first = results.ranking["model"][0]
    return {row.set_up for row in _cached_by_accident(results) if row.advice != "adopt" and row.model != first}


def _each_models_best(results: Results) -> list[Json]:
    arms, bests = {(arm["model"], arm["strategy"]): arm for arm in results.arms}, dict[str, Json]()
    passed_over = _passed_over(results)
    for row in plain_records(results.ranking):
        if (key := (row["model"], row["strategy"])) not in passed_over:
            bests.setdefault(row["model"], arms[key] | row)
    return list(bests.values())[:MOST_ROWS]


def _set_ups(results: Results, arms: list[Json]) -> Table:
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
        return _remark(row, arm) if (row := rows.get((arm["model"], arm["strategy"]))) else ""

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
