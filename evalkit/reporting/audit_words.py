"""What an audit says: its totals, what to do, and what could not be known."""

import re
import shlex
from dataclasses import dataclass

from evalkit.analysis.audit_results import AuditResults
from evalkit.files import from_here
from evalkit.json_values import Json
from evalkit.reporting.caveats import Caveat
from evalkit.reporting.tables import UNKNOWN
from evalkit.store.frames import plain_records
from evalkit.text import count, listing, shorten
from evalkit.trial import Opportunity, Trial
from evalkit.waste.detector import Kind, kind_named

_VENDORS = {"claude-": "anthropic", "gpt-": "openai", "gemini-": "gemini"}
_PLURALS = {
    "call to": "calls to",
    "span of": "spans of",
    "record of": "records of",
    "batch of": "batches of",
    "session with": "sessions with",
}

_ONE_AT_A_TIME = re.compile(
    r"(?<!than )\b(?:one|a single) (?:tool|function)(?: call)? (?:at a time|per (?:turn|message|response|step))"
    r"|\b(?:never|do not|don't) (?:\w+ ){0,3}(?:more than one (?:tool|function)(?: call)? at a time"
    r"|parallel (?:tool|function) calls|(?:tools|functions) in parallel)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Advice:
    """What a report says of one opportunity."""

    confidence: str
    text: str
    doubt: str
    fix: str
    example: str
    example_turn: int
    show_command: str
    test_commands: list[str]


def headline(results: AuditResults) -> str:
    return f"Simulated: {_totals(results)}" if (results.trials["origin"] == "simulated").all() else _totals(results)


def _totals(results: AuditResults) -> str:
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
    return f"{text} {likely:,} ({_share(likely / trips)}) can likely be saved{more}."


def advice(results: AuditResults, most: int) -> list[Advice]:
    folder = shlex.quote(str(from_here(results.folder.path)))
    conversations, can_draft = int(results.trials["round_trips"].count()), results.without_content < len(results.trials)

    def test_commands(kind: Kind) -> list[str]:
        if not (can_draft and kind.tested_with):
            return [f"evalkit audit NEW_TRACES --out after && evalkit compare {folder} after"]
        run = " -s ".join([f"evalkit run cases.yaml -m {_model(results)}", "native", *kind.tested_with])
        return [f"evalkit draft {folder} --out cases.yaml", run]

    return [
        Advice(
            row["confidence"],
            _sentence(row, conversations),
            f"Only possible, most often because of {row['doubt']}." if row["doubt"] else "",
            row["fix"],
            row["example"],
            row["example_turn"],
            f"evalkit show {folder} {row['example']}",
            test_commands(kind_named(row["kind"])),
        )
        for row in plain_records(results.opportunities.head(most))
    ]


def _share(share: float) -> str:
    return f"{share:.0%}" if share >= 0.095 or not share else f"{share:.1%}" if share >= 0.001 else "under 0.1%"


def _sentence(row: Json, conversations: int) -> str:
    tools = row["tools"].split() or ["A tool with no name"]
    text = kind_named(row["kind"]).sentence.format(
        tools=listing(tools),
        first=tools[0],
        last=tools[-1],
        where=f"{row['conversations']:,} of {count(conversations, 'conversation')}",
        would="would" if row["confidence"] == "likely" else "might",
    )
    amounts = [
        row["seconds"] and (f"{row['seconds']:,.0f} s" if row["seconds"] >= 10 else f"{row['seconds']:.2g} s"),
        row["input_tokens"] and f"{row['input_tokens']:,} input tokens",
        row["cost_usd"] and dollars(row["cost_usd"]),
    ]
    known = [each for each in amounts if each]
    estimate = f"an estimated {listing(known)}" if known else ""
    trips = f"{count(row['round_trips'], 'round trip')} ({_share(row['share'])} of all)" if row["round_trips"] else ""
    return f"{text} {', '.join(filter(None, (trips, estimate))) or 'an unknown amount'}."


def dollars(amount: float) -> str:
    return f"${amount:,.2f}" if amount >= 0.1 else f"${amount:.4f}"


def _model(results: AuditResults) -> str:
    name = str(results.trials["model"].mode()[0])
    vendor = next((vendor for prefix, vendor in _VENDORS.items() if name.startswith(prefix)), None)
    return shlex.quote(f"{vendor}:{name}") if vendor else "MODEL"


def notes_by_turn(trial: Trial, reported: set[tuple[str, str]]) -> dict[int, list[str]]:
    """`reported` has the kind and the tools of all that the audit as a whole bears out."""
    notes: dict[int, list[str]] = {}
    assert trial.traced is not None
    for each in trial.traced.opportunities:
        if (each.kind, " ".join(each.tools)) in reported:
            notes.setdefault(each.turn, []).append(_note(each))
    for finding in trial.traced.findings:
        notes.setdefault(finding.turn, []).append(f"{finding.kind}: {finding.detail}")
    return notes


def _note(found: Opportunity) -> str:
    what = kind_named(found.kind).note.format(
        could="could" if found.confidence == "likely" else "might", other=found.other_turn
    )
    return f"Message {found.turn} {what} ({found.kind}, {found.confidence}{f': {found.doubt}' if found.doubt else ''})."


def audit_caveats(results: AuditResults) -> list[Caveat]:
    notes, trials = results.notes, results.trials
    answered = trials[trials["round_trips"].notna()]

    def among(number: int) -> str:
        return "" if number == len(answered) else f" of {number:,} of the {count(len(answered), 'conversation')}"

    found = [Caveat(f"Not read: {problem}", True) for problem in notes.problems[:20]]
    if more := len(notes.problems[20:]):
        found.append(Caveat(f"run.json lists {more:,} more.", True))
    if (trials["origin"] == "simulated").any():
        found.append(
            Caveat("Simulated: some of this traffic is evalkit's simulator's, and says nothing about a real model.")
        )
    is_serial = any("batch" in kind_named(kind).tested_with for kind in results.opportunities["kind"])
    if is_serial and (rule := results.folder.first_in_a_system_text(_ONE_AT_A_TIME)):
        text = (
            f'A system prompt says "{rule}", which may be the cause. A draft keeps it, so try a strategy '
            "whose `replace_system` leaves it out."
        )
        found.append(Caveat(text, True))
    if results.fragments:
        text = (
            f"{count(results.fragments, 'request')} either ended in a call that nothing answers, or held only results. "
            "To be joined, each request must be recorded with its whole history, or carry a conversation's id, "
            "such as gen_ai.conversation.id or session.id."
        )
        found.append(Caveat(text, True))
    if number := results.without_content:
        text = (
            f"The content{among(number)} was not recorded. Round trips are counted, but where arguments came from, "
            "repeats and chains cannot be known, so nothing there is likely. Switch content capture on to learn more."
        )
        found.append(Caveat(text, True))
    if number := int(answered["calls"].isna().sum()):
        found.append(Caveat(f"The calls{among(number)} were not recorded, so they are not counted or judged.", True))
    if notes.cut:
        text = (
            f"In {count(notes.cut, 'conversation')}, spans had dropped attributes, so messages may be missing. "
            "Raise OTEL_ATTRIBUTE_COUNT_LIMIT."
        )
        found.append(Caveat(text, True))
    missing = {"times": "model_s", "token counts": "input_tokens"}
    for what, column in missing.items():
        if number := int(answered[column].isna().sum()):
            found.append(Caveat(f"The {what}{among(number)} were not recorded, so what depends on them is left empty."))
    if unpriced := sorted(set(answered.loc[answered["input_tokens"].notna() & answered["cost_usd"].isna(), "model"])):
        found.append(Caveat(f"No list price is known for {shorten(', '.join(unpriced), 200)}."))
    if number := int(trials["undercounted"].sum()):
        text = (
            f"The logs hold no usage, or only its start, for {count(number, 'request')}, so tokens and dollars are low."
        )
        found.append(Caveat(text))
    if names := notes.unmatched_outcomes:
        text = f"--outcomes names {count(len(names), 'conversation')} that this audit lacks: {listing(names, most=3)}."
        found.append(Caveat(text, True))
    return found + [Caveat(text) for text in (_read_as(results), _assumed(results), _passed_over(results)) if text]


def _read_as(results: AuditResults) -> str:
    trials, formats = results.trials, sorted(set(results.trials["format"].dropna()))
    said = [f"Read as {listing(formats, most=20)}."] if formats else []
    if trials["cost_usd"].count():
        said.append("Dollars are list prices, which a subscription does not pay.")
    if (trials["cost_usd_low"] < trials["cost_usd"] - 1e-9).any():
        said.append("Where a trace does not say what was cached, they are a range, and savings are at its top.")
    if judged := trials["outcome"].count():
        said.append(f"{(trials['outcome'] == 'good').sum():,} of {count(judged, 'known outcome')} were good.")
    return " ".join(said)


def cost_range(low: float | None, high: float | None) -> str:
    if high is None:
        return UNKNOWN
    return f"${high:,.4f}" if low is None or high - low < 1e-9 else f"${low:,.4f} to ${high:,.4f}"


def _assumed(results: AuditResults) -> str:
    notes = results.notes
    assumed = {name: effects for name, effects in sorted(notes.side_effects.items()) if name not in notes.stated}
    groups = (
        f"{shorten(', '.join(names), 600)} {what}"
        for wanted, what in ((True, "to have side effects"), (False, "to have none"))
        if (names := [name for name, effects in assumed.items() if effects == wanted])
    )
    return (
        f"Assumed from their names: {'; '.join(groups)}. State `side_effects` in --tools to correct that."
        if assumed
        else ""
    )


def _passed_over(results: AuditResults) -> str:
    notes = results.notes

    def counted(number: int, noun: str) -> str:
        plural = next((noun.replace(one, many) for one, many in _PLURALS.items() if one in noun), f"{noun}s")
        return f"{number:,} {noun if number == 1 else plural}"

    parts = [counted(number, noun) for noun, number in notes.passed_over.items()]
    if notes.seen_twice:
        parts.append(f"{count(notes.seen_twice, 'second sighting')} of a request")
    if notes.superseded:
        parts.append(f"{count(notes.superseded, 'earlier or repeated log')} of a conversation")
    if notes.files_passed_over:
        parts.append(f"{listing(notes.files_passed_over, most=4)}, which cannot be traces")
    text = f"Passed over: {'; '.join(parts)}." if parts else ""
    if notes.definition_files:
        text += f" Read as tool definitions: {', '.join(notes.definition_files)}."
    return text.strip()
