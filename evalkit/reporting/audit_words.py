"""What an audit says: its totals, and what to do."""

import json
import math
import shlex
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from evalkit.analysis.audit_results import AuditResults
from evalkit.files import from_here
from evalkit.json_values import Json
from evalkit.reporting.tables import UNKNOWN
from evalkit.store.frames import plain_records
from evalkit.text import count, dollars, duration, listing, percent, shorten
from evalkit.trial import Opportunity, Trial
from evalkit.waste.detector import kind_named
from evalkit.waste.kind import Kind

_VENDORS = {"claude-": "anthropic", "gpt-": "openai", "gemini-": "gemini"}
_PRESET = "fix"


@dataclass(frozen=True)
class Advice:
    """What a report says of one opportunity."""

    number: int  # of its row among the opportunities
    brief: str
    amount: str
    size: float  # of its bar
    conversations: int
    confidence: str
    text: str
    doubt: str
    fix: str
    detail: str
    example: str
    example_turn: int
    show_command: str
    test_commands: list[str]
    preset: str  # that the last of those needs, as evalkit.toml has it


def headline(results: AuditResults) -> str:
    text, trials = f"{_bill(results)} {_savings(results)}".strip(), results.trials
    if trials["input_tokens"].count() and not trials["cost_usd"].count():
        text += " For dollars, add --price-as MODEL."
    return f"Simulated: {text}" if (results.trials["origin"] == "simulated").all() else text


def _bill(results: AuditResults) -> str:
    trials, seconds = results.trials, results.profile["seconds"].sum()
    low, high = trials["cost_usd_low"].sum(), trials["cost_usd"].sum()
    priced, answered = int(trials["cost_usd"].count()), int(trials["round_trips"].count())
    took = f"took {duration(seconds) if seconds else count(int(trials['round_trips'].sum()), 'round trip')}"
    if not high:
        return f"{count(answered, 'conversation')} {took}."
    cost = f"{dollars(low)} if cached (at most {dollars(high)})" if results.cost_is_a_range else dollars(high)
    cost = f"cost {'an estimated ' if results.has_estimated_dollars else ''}{cost}"
    if priced < answered:
        return f"{count(answered, 'conversation')} {took}, and {priced:,} of them {cost}."
    return f"{count(answered, 'conversation')} {cost} and {took}."


def _savings(results: AuditResults) -> str:
    """Where the cost is a range, savings are reckoned at its bottom, and so is their share."""
    trials = results.trials
    likely, possible, whole = (
        results.could_be_saved("likely"),
        results.could_be_saved("possible"),
        trials["cost_usd_low"].sum(),
    )
    amount: Callable[[Any], str] = dollars
    if not trials["cost_usd"].sum():
        names = ("saveable_round_trips", "possibly_saveable_round_trips", "round_trips")
        (likely, possible, whole), amount = (
            (int(trials[name].sum()) for name in names),
            lambda n: count(n, "round trip"),
        )
    if results.fragments or not likely + possible:
        return ""
    saved, more = likely or possible, f", and possibly {amount(possible)} more" if likely and possible else ""
    share = percent(saved / whole)
    return f"{'About' if likely else 'Possibly'} {amount(saved)} ({share}) could be saved{more}."


def next_step(results: AuditResults) -> str:
    folder, findings = shlex.quote(str(from_here(results.folder.path))), plain_records(results.opportunities)
    if not findings:
        return ""
    if results.without_content < len(results.trials) and any(_can_be_tested(each) for each in findings):
        per_conversation = results.trials["cost_usd_low"].mean()
        budget = (
            "USD" if math.isnan(per_conversation) else math.ceil(per_conversation * min(5 * len(results.trials), 1000))
        )
        command = f"evalkit fix {folder} -m {_model(results)} --max-cost {budget}"
        return f"Test the fixes (it estimates the cost, and asks first): {command}"
    return f"After a change, audit again, and then: evalkit compare {folder} NEW_AUDIT"


def _can_be_tested(row: Json) -> bool:
    kind = kind_named(row["kind"]).for_cause(row["cause"])
    return bool(kind.tested_with or kind.preset) and not row["in_a_coding_agent"]


def totals(results: AuditResults) -> str:
    trials = results.trials
    trips, likely = int(trials["round_trips"].sum()), int(trials["saveable_round_trips"].sum())
    possible, conversations = int(trials["possibly_saveable_round_trips"].sum()), int(trials["round_trips"].count())
    text = f"{count(conversations, 'conversation')} took {count(trips, 'round trip')}"
    if results.fragments:
        return f"{count(trips, 'round trip')} could not be joined into conversations, so what they waste is not known."
    if trials["calls"].count() <= conversations / 2:
        return f"{text}. Their calls were not recorded, so what they waste is not known."
    text += f" and {count(int(trials['calls'].sum()), 'call')}."
    if results.without_content == conversations:
        return f"{text} Without their content, {possible:,} can possibly be saved."
    if not likely + possible:
        return f"{text} None could have been saved by making calls together, or by not repeating them."
    more = f", and {possible:,} more possibly" if possible else ""
    return f"{text} {likely:,} ({percent(likely / trips)}) can likely be saved{more}."


def advice(results: AuditResults, most: int) -> list[Advice]:
    folder = shlex.quote(str(from_here(results.folder.path)))
    conversations, can_draft = int(results.trials["round_trips"].count()), results.without_content < len(results.trials)
    model, rows = _model(results), _largest(results, most)
    likely = {(row["kind"], row["tools"], row["cause"]) for row in rows if row["confidence"] == "likely"}

    def advise(row: Json) -> Advice:
        kind, tools = kind_named(row["kind"]).for_cause(row["cause"]), row["tools"].split()
        commands, preset = [f"evalkit audit NEW_TRACES --out after && evalkit compare {folder} after"], ""
        if can_draft and _can_be_tested(row):
            strategies = ["native", *(kind.tested_with or [_PRESET])]
            run = " -s ".join([f"evalkit run cases.yaml -m {model}", *strategies])
            commands = [f"evalkit draft {folder} --out cases.yaml", run]
            line = kind.preset.format(first=json.dumps(next(iter(tools), "")), names=json.dumps(tools))
            preset = line and f"strategies.{_PRESET}.{line}"
        named = listing(tools or ["a tool with no name"], most=2)
        brief = kind.brief.format(tools=named, cause=row["cause"], number=count(len(tools), "tool")) or row["fix"]
        if row["confidence"] != "likely" and (row["kind"], row["tools"], row["cause"]) in likely:
            brief = f"{brief.removesuffix('.')} in more places."
        return Advice(
            row["number"],
            shorten(brief, 120),
            _amount(row),
            row["size"],
            row["conversations"],
            row["confidence"],
            _sentence(kind, row, conversations),
            f"Only possible, most often because of {row['doubt']}." if row["doubt"] else "",
            row["fix"],
            row["detail"],
            row["example"],
            row["example_turn"],
            f"evalkit show {folder} {row['example']}",
            commands,
            preset,
        )

    return list(map(advise, rows))


def _largest(results: AuditResults, most: int) -> list[Json]:
    """Largest first, by their share of the dollars, the time or the round trips. A possible one counts half."""
    found, profile = results.opportunities, results.profile
    of_the_time = found["seconds"].where(found["round_trips"] == 0) / (profile["seconds"].sum() or 1)
    sizes = (found["cost_usd"] / (profile["cost_usd_low"].sum() or 1)).fillna(of_the_time)
    sizes = sizes.fillna(found["share"].where(found["round_trips"] > 0))
    sizes = sizes.fillna(found["input_tokens"].astype(float) / (profile["input_tokens"].sum() or 1)).fillna(0)
    weights = (sizes * found["confidence"].map({"likely": 1, "possible": 0.5})).astype(float)
    in_dollars = weights[found["cost_usd"] > 0]
    claims = weights.copy()
    claims[in_dollars.groupby(found["confidence"]).idxmax()] += 1  # each sum in the headline gets its largest bar
    numbered = found.assign(number=range(len(found)), size=sizes.astype(float))
    if profile["cost_usd"].sum():  # bars of seconds and of dollars cannot share a scale
        numbered["size"] = numbered["size"].where(found["cost_usd"] > 0, 0.0)
    chosen = numbered.loc[sorted(claims.nlargest(most).index)]
    return plain_records(chosen.sort_values("size", ascending=False, kind="stable"))


def _amount(row: Json) -> str:
    if row["cost_usd"]:
        return dollars(row["cost_usd"])
    if row["round_trips"]:
        return count(row["round_trips"], "trip")
    return f"{duration(row['seconds'])} spent" if row["seconds"] else count(row["input_tokens"] or 0, "token")


def _sentence(kind: Kind, row: Json, conversations: int) -> str:
    tools = row["tools"].split() or ["A tool with no name"]
    text = kind.sentence.format(
        tools=listing(tools),
        first=tools[0],
        last=tools[-1],
        cause=row["cause"],
        where=f"{row['conversations']:,} of {count(conversations, 'conversation')}",
        would="would" if row["confidence"] == "likely" else "might",
    )
    tokens = f"{row['input_tokens']:,} input tokens" if row["input_tokens"] else ""
    known = list(
        filter(
            None, [dollars(row["cost_usd"]) if row["cost_usd"] else tokens, row["seconds"] and duration(row["seconds"])]
        )
    )
    is_measured = not (row["round_trips"] or row["cost_usd"] or tokens)
    estimate = f"{'' if is_measured else 'an estimated '}{listing(known)}" if known else ""
    trips = f"{count(row['round_trips'], 'round trip')} ({percent(row['share'])} of all)" if row["round_trips"] else ""
    return f"{text} {', '.join(filter(None, (trips, estimate))) or 'an unknown amount'}."


def _model(results: AuditResults) -> str:
    name = str(next(iter(results.trials["model"].mode()), ""))
    vendor = next((vendor for prefix, vendor in _VENDORS.items() if name.startswith(prefix)), None)
    turns = (turn for trial in results.folder.trials_at(results.trials.index[:1]) for turn in trial.turns)
    if vendor == "openai" and any(turn.provider_stop in ("stop", "tool_calls") for turn in turns):
        vendor = "openai-chat"
    return shlex.quote(f"{vendor}:{name}") if vendor else "MODEL"


def notes_by_turn(trial: Trial, reported: set[tuple[str, str]]) -> dict[int, list[str]]:
    """`reported` has the kind and the tools of all that the audit as a whole bears out."""
    notes: dict[int, list[str]] = {}
    assert trial.traced is not None
    for each in trial.traced.opportunities:
        if (each.kind, " ".join(each.tools)) in reported and kind_named(each.kind).note:
            notes.setdefault(each.turn, []).append(_note(each))
    for finding in trial.traced.findings:
        notes.setdefault(finding.turn, []).append(f"{finding.kind}: {finding.detail}")
    return notes


def _note(found: Opportunity) -> str:
    what = kind_named(found.kind).note.format(
        could="could" if found.confidence == "likely" else "might", other=found.other_turn, cause=found.cause
    )
    doubt = f": {found.doubt}" if found.doubt else ""
    return f"Message {found.turn} {what} ({found.kind}, {found.confidence}{doubt}). {found.detail}".strip()


def cost_range(low: float | None, high: float | None) -> str:
    if high is None:
        return UNKNOWN
    return f"${high:,.4f}" if low is None or high - low < 1e-9 else f"${low:,.4f} to ${high:,.4f}"
