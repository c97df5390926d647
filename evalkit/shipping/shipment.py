"""Chooses what to ship from a run, and writes it."""

import json
import math
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from evalkit.analysis.results import Results
from evalkit.errors import EvalkitError, suggest
from evalkit.files import from_here
from evalkit.json_values import Json
from evalkit.redaction.values import REDACTED
from evalkit.reporting.advice_words import evidence_for
from evalkit.reporting.page import write_page
from evalkit.shipping.by_hand import changes_by_hand
from evalkit.shipping.package import PACKAGE, remove_package, write_package
from evalkit.stats.comparison import Comparison
from evalkit.strategies.base import Strategy, built_in_strategies
from evalkit.text import listing

NOTE = "FIX.md"
_DOUBTS = {
    "keep": "The run's advice is to keep {baseline}.",
    "your_call": "It showed a gain, but also a loss, or too few cases to show that accuracy holds.",
    "more_cases": "The run has too few cases to show a gain.",
    "unscored": "The run could not judge it.",
}


@dataclass(frozen=True)
class Shipment:
    """What was written."""

    strategy: Strategy
    unproven: list[str]
    has_a_package: bool


@dataclass(frozen=True)
class AgentCheck:
    """The user's own agent, and cases to run it on with and without the fix."""

    command: str
    cases: list[str]  # arguments of `evalkit run`


def ship(
    results: Results,
    name: str | None,
    out: Path,
    agent: AgentCheck | None = None,
    doubts: Sequence[str] = (),
    *,
    overwrite: bool,
) -> Shipment:
    strategy = _chosen(results, name)
    if not overwrite and (taken := next((each for each in (PACKAGE, NOTE) if (out / each).exists()), None)):
        raise EvalkitError(f"{out} already holds {taken}. Choose another --out, or add --overwrite.")
    cases, settings = list(results.folder.cases()), strategy.model_dump()
    tools = list({tool.name: tool for case in cases for tool in case.tools}.values())
    if REDACTED[:-1] in json.dumps(settings):
        raise EvalkitError(
            f"The strategy '{strategy.name}' held a secret, which is never stored. Take it out, and run again."
        )
    settings["side_effects"] = {tool.name: tool.side_effects for tool in tools if tool.side_effects is not None}
    settings["strict"] = any(model.settings.strict for model in results.manifest.models)
    rows = [row for row in results.set_ups.against_the_baseline if row.strategy == strategy.name]
    shipment = Shipment(
        strategy,
        [*doubts, *_unproven(results, rows, strategy)],
        all(each.only_adds_tools for each in strategy.techniques),
    )
    out.mkdir(parents=True, exist_ok=True)
    write_package(out, settings) if shipment.has_a_package else remove_package(out)
    page = {"shipment": shipment, "evidence": [(row.model, evidence_for(results, row)) for row in rows]}
    page |= {"by_hand": changes_by_hand(strategy, cases, tools), "run": from_here(results.folder.path)}
    write_page(out / NOTE, "FIX.md", page | _ci_job(results, strategy, out, agent if shipment.has_a_package else None))
    return shipment


def _chosen(results: Results, name: str | None) -> Strategy:
    strategies = {each.name: each for each in results.manifest.strategies}
    if name is None:
        rows = results.set_ups.against_the_baseline
        adopted = {row.strategy for row in rows} - {row.strategy for row in rows if row.advice != "adopt"}
        if not adopted:
            raise EvalkitError(
                f"{results.folder.path}: no strategy was adopted for every model. "
                f"To ship one all the same, name it with -s: {listing(list(strategies)[1:] or strategies, 'or')}."
            )
        name = min((row for row in rows if row.strategy in adopted), key=_dearness).strategy
    if name not in strategies:
        raise EvalkitError(f"-s: this run has no strategy '{name}'. {suggest(name, strategies)}")
    if not strategies[name].gists:
        raise EvalkitError(f"'{name}' changes no request, so there is nothing to ship.")
    return strategies[name]


def _dearness(row: Comparison) -> tuple[float, float]:
    return row.evidence.change_in_the_bill or 0.0, row["round_trips"].diff


def _unproven(results: Results, rows: list[Comparison], strategy: Strategy) -> list[str]:
    if not rows:
        return ["It was compared with nothing."]
    found = [
        f"{row.model}: {_DOUBTS[row.advice].format(baseline=row.baseline)}" for row in rows if row.advice != "adopt"
    ]
    if any(model.simulated for model in results.manifest.models):
        found.append("The model was simulated: test on a real one before you ship.")
    if results.manifest.strategies[0].gists:
        found.append(f"It was compared with {rows[0].baseline}, and not with your agent as it is.")
    if strategy.max_result_tokens:
        found.append("It cuts the long results of every tool, and other conversations may need what is cut.")
    if results.has_recorded_answers and not results.manifest.options.get("judge"):
        found.append("Rules checked the answers' figures, but miss most other false claims. Add --judge for those.")
    if results.only_agrees:
        found.append("It agrees with your recordings, which are not known to be correct.")
    return found


def _ci_job(results: Results, strategy: Strategy, out: Path, agent: AgentCheck | None) -> Json:
    """It replays where it can, and so needs no key."""
    manifest, options = results.manifest, results.manifest.options
    accuracy = results.summary.loc[
        results.summary["strategy"].isin([strategy.name, manifest.strategies[0].name]), "accuracy"
    ].min()
    least = (
        0.0 if math.isnan(accuracy) else max(math.floor(100 * (accuracy - manifest.margins.accuracy_margin)) / 100, 0)
    )
    gate = ["--require", f"accuracy>={least:g}" if least else "errors==0"]
    gate += ["--require", f"skipped<={skipped}"] if (skipped := results.total("skipped")) else []
    record: list[str] = []
    if agent:
        versions = ["--agent", f"old=env EVALKIT_FIX=off {agent.command}", "--agent", f"new={agent.command}"]
        tapes = str(from_here(out) / "agent-cassettes")
        record, run = [*agent.cases, *versions, "--record", tapes], [*agent.cases, *versions, "--replay", tapes]
    else:
        run = [
            *cases_of(results),
            *(word for each in dict.fromkeys([manifest.strategies[0].name, strategy.name]) for word in ("-s", each)),
        ]
        if recorded := options.get("record") or options.get("replay"):
            run += ["--replay", str(from_here(Path(recorded)))]
        else:
            run += [word for model in manifest.models for word in ("-m", model.label)]
    is_live = "--replay" not in run
    needs_presets = is_live and not set(strategy.name.split("+")) <= set(built_in_strategies())
    return {
        "command": shlex.join(["evalkit", "run", *run, *gate]),
        "record": record and shlex.join(["evalkit", "run", *record]),
        "is_live": is_live,
        "command_name": "fix" if (out / "fix.json").exists() else "ship",
        "needs_presets": needs_presets,
    }


def cases_of(results: Results) -> list[str]:
    """The arguments that choose a run's cases again."""
    datasets, options = results.folder.with_absolute_paths(results.manifest.datasets), results.manifest.options
    words = [
        str(from_here(Path(each.path))) if each.path else each.name for each in datasets if each.name != "as recorded"
    ]
    words += [
        word
        for flag, name in (("--case", "cases"), ("--tag", "tags"))
        for each in options.get(name, ())
        for word in (flag, each)
    ]
    return words + (["--limit", str(options["limit"])] if options.get("limit") else [])
