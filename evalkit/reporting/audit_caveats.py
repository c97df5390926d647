"""What an audit could not know, what it assumed, and what it passed over."""

from evalkit.analysis.audit_results import AuditResults
from evalkit.reporting.caveats import Caveat
from evalkit.text import count, listing, shorten
from evalkit.traces.format import coding_agent_of
from evalkit.waste.detector import kind_named
from evalkit.waste.prompt_rules import ONE_AT_A_TIME

_UNKNOWN_WORTH_A_WORD = 0.1  # of the input tokens
_PLURALS = {
    "call to": "calls to",
    "span of": "spans of",
    "record of": "records of",
    "batch of": "batches of",
    "session with": "sessions with",
}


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
            Caveat(
                "Simulated: some of this is the simulator's, at made-up prices, and says nothing about a real model."
            )
        )
    is_serial = any("batch" in kind_named(kind).tested_with for kind in results.opportunities["kind"])
    if is_serial and (rule := results.folder.first_in_a_system_text(ONE_AT_A_TIME)):
        text = f'A system prompt says "{rule}", which may add round trips.'
        brief = f'Try removing "{rule}" from the system prompt.'
        found.append(Caveat(f"{text} A draft keeps it, so test a strategy with `remove_system`.", in_brief=brief))
    if (costs := trials["cost_usd_low"]).count() > 2 and 2 * costs.max() > costs.sum():
        dearest = trials.nlargest(1, "cost_usd_low")["case"].item()
        text = f"One conversation, {dearest}, is {costs.max() / costs.sum():.0%} of the bill."
        found.append(Caveat(text, in_brief=text))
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
            found.append(
                Caveat(f"The {what}{among(number)} were not all recorded, so what depends on them is left empty.")
            )
    if unpriced := sorted(set(answered.loc[answered["input_tokens"].notna() & answered["cost_usd"].isna(), "model"])):
        models = listing([name.replace("unknown", "an unnamed model") for name in unpriced])
        text = f"No list price is known for {shorten(models, 200)}. Add --price-as MODEL."
        found.append(Caveat(text, in_brief=text if trials["cost_usd"].count() else ""))  # or the headline says it
    if number := int(trials["estimated"].sum()):
        text = (
            f"The token counts{among(number)} were not recorded, so tokens and dollars are estimated from the text. "
            "They leave out what the trace does not show, such as reasoning."
        )
        found.append(Caveat(text))
    if number := int(trials["undercounted"].sum()):
        text = (
            f"The usage of {count(number, 'request')} is missing, cut short or impossible, so the totals are not exact."
        )
        found.append(Caveat(text, in_brief=f"The usage of {count(number, 'request')} is missing or unsound."))
    if names := notes.unmatched_outcomes:
        text = f"--outcomes names {count(len(names), 'conversation')} that this audit lacks: {listing(names, most=3)}."
        found.append(Caveat(text, True))
    if text := _unseen(results):
        found.append(Caveat(text, in_brief=text))
    return found + [Caveat(text) for say in (_read_as, _assumed, _passed_over) if (text := say(results))]


def _unseen(results: AuditResults) -> str:
    """What the trace does not show, and how to record it."""
    trials, profile = results.trials, results.profile
    sent, unknown = profile["input_tokens"].sum(), profile.loc[profile["part"] == "unknown", "input_tokens"].sum()
    if trials["format"].isna().all():
        return "An earlier evalkit made this audit. For a profile and every kind of finding, audit the traces again."
    if all(map(coding_agent_of, trials["format"].unique())):
        prices = "A subscription does not pay these list prices." if trials["cost_usd"].count() else ""
        unlogged = "Not in the trace: mostly the agent's own prompt and tools." if unknown else ""
        return f"{unlogged} {prices}".strip()
    lacks = {
        "what was cached": (
            trials["cached_tokens"].isna() & trials["input_tokens"].notna() & ~trials["estimated"]
        ).any(),
        "all the tools on offer": results.without_tools,
        f"what {unknown / (sent or 1):.0%} of the input is": unknown > _UNKNOWN_WORTH_A_WORD * sent,
    }
    hidden = {"cache breaks": lacks["what was cached"], "unused tools": results.without_tools}
    if not (unseen := [what for what, is_lacking in lacks.items() if is_lacking]):
        return ""
    missed = [what for what, is_hidden in hidden.items() if is_hidden]
    effect = f", so {listing(missed)} may be missed" if missed else ""
    return f"These traces do not show {listing(unseen, 'or')}{effect}. To record that, use `evalkit proxy`."


def _read_as(results: AuditResults) -> str:
    trials, formats = results.trials, sorted(set(results.trials["format"].dropna()))
    said = [f"Read as {listing(formats, most=20)}."] if formats else []
    if trials.loc[trials["origin"] != "simulated", "cost_usd"].count():
        said.append("Dollars are list prices.")
    if (trials["cost_usd_low"] < trials["cost_usd"] - 1e-9).any():
        said.append(
            "Where a trace does not say what was cached, they are a range, and the bars and savings are at its bottom."
        )
    if names := results.notes.priced_as:
        said.append(f"What has no price of its own is priced as {listing(names)}.")
    if judged := trials["outcome"].count():
        said.append(f"{(trials['outcome'] == 'good').sum():,} of {count(judged, 'known outcome')} were good.")
    return " ".join(said)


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
