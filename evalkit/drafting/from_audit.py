"""Writes an audit's conversations as a dataset that runs with none of the user's tools."""

import itertools
import json
import random
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from evalkit.auditing.scoring import Assumptions
from evalkit.cases.model import AS_RECORDED
from evalkit.cases.tools import OfferedTool
from evalkit.drafting.steps import drafted_steps
from evalkit.drafting.tools import DraftedTools
from evalkit.errors import EvalkitError
from evalkit.json_values import Json
from evalkit.protocols.codec import tool_name
from evalkit.store.audit_folder import AuditFolder
from evalkit.store.folder import trial_from
from evalkit.store.manifest import AuditNotes
from evalkit.text import count
from evalkit.traces.trials import as_past
from evalkit.trial import DEFAULT_MAX_TURNS, Trial, Turn
from evalkit.waste.detector import kind_named
from evalkit.waste.linking import links_of

DESCRIPTION = (
    "Drafted from traces. This file holds your users' own text and your tools' real results, so keep it as you keep "
    "the traces. Here, correct means 'did what the recorded agent did', mistakes included. The tools answer with the "
    "recorded results, and none of your code runs."
)
_MOST_CHARACTERS = 30_000_000  # as JSON, so that the file stays under a dataset's limit
_SPARE_TURNS = 5


@dataclass
class _Drafted:
    case: Json
    contexts: list[str]
    called: list[str] = field(default_factory=list)


def draft_from_audit(
    folder: AuditFolder, notes: AuditNotes, given: Mapping[str, OfferedTool], limit: int
) -> tuple[Json, list[str]]:
    """The dataset, and what its reader should know."""
    given = given or {each["name"]: OfferedTool(**each) for each in notes.tools}
    assumptions, remarks = Assumptions(given), []
    tools = DraftedTools(given, notes.definitions, assumptions)
    drafted, eligible = _sample(folder, notes, assumptions, tools, limit)
    if len(drafted) < eligible:
        remarks.append(
            f"These are {len(drafted):,} of {count(eligible, 'part')}, from conversations drawn at random. See --limit."
        )
    contexts = folder.contexts({name for each in drafted for name in each.contexts})
    for each in drafted:
        recorded = {tool["name"]: tool for name in each.contexts for tool in contexts[name]["tools"]}
        each.case["system"] = "\n\n".join(dict.fromkeys(contexts[name]["system"] for name in each.contexts))
        each.case["tools"] = tools.offered(list(recorded.values()), each.called)
    cases = [each.case for each in drafted]
    _share_guessed_tools(cases, tools.guessed)
    if tools.guessed:
        names = ", ".join(sorted(tools.guessed))
        remarks.append(
            f"No definition fits the calls to these tools, so each has one made from its calls: {names}. "
            "Pass the real ones with --tools."
        )
    if unknown := sum(not step.keys() & {"returns", "error"} for case in cases for step in case["steps"]):
        remarks.append(f'{count(unknown, "step")} had no recorded result, and will return {{"ok": true}}.')
    shared = {name: _commonest(cases, name) for name in ("system", "tools")}
    cases = [{name: value for name, value in case.items() if shared.get(name, ()) != value} for case in cases]
    head = {"format": 2, "name": "draft", "description": DESCRIPTION}
    return head | {name: value for name, value in shared.items() if value} | {"cases": cases}, remarks


def _sample(
    folder: AuditFolder, notes: AuditNotes, assumptions: Assumptions, tools: DraftedTools, limit: int
) -> tuple[list[_Drafted], int]:
    """Whole conversations, so that the cases are as varied as the traffic."""
    parts, first_contexts = {}, {}
    for offset, record in folder.records():
        if number := len(list(_parts(trial_from(record)))):
            parts[offset], first_contexts[offset] = number, record["traced"]["contexts"][0][1]
    offsets = list(parts)
    if not offsets:
        raise EvalkitError(
            f"{folder.path}: no user message in it led to two calls or more, with their content recorded, "
            "so there is nothing to draft."
        )
    random.Random(0).shuffle(offsets)
    by_offset: dict[int, list[_Drafted]] = {}
    contexts = folder.contexts({first_contexts[offset] for offset in offsets[:limit]})
    room, cases = _MOST_CHARACTERS, 0
    for offset, trial in zip(offsets, folder.trials_at(offsets), strict=False):
        context = contexts[first_contexts[offset]]
        for each in itertools.islice(_cases_of(trial, context, notes, assumptions, tools), limit - cases):
            room -= len(json.dumps([each.case, context if len(contexts) > 1 else None]))
            if room < 0 and cases:
                break
            by_offset.setdefault(offset, []).append(each)
            cases += 1
        if cases >= limit or room < 0:
            break
    return [each for offset in sorted(by_offset) for each in by_offset[offset]], sum(parts.values())


def _parts(trial: Trial) -> Iterator[tuple[int, str, list[Turn]]]:
    """Each that can be a case: its first turn's number, its prompt and its turns."""
    number = 1
    for _, group in itertools.groupby(trial.turns, key=lambda turn: turn.part):
        turns = list(group)
        prompt = (trial.prompt if number == 1 else turns[0].user) or ""
        if prompt.strip() and sum(call.arguments is not None for turn in turns for call in turn.calls) > 1:
            yield number, prompt, turns
        number += len(turns)


def _cases_of(
    trial: Trial, context: Json, notes: AuditNotes, assumptions: Assumptions, tools: DraftedTools
) -> Iterator[_Drafted]:
    traced = trial.traced
    assert traced is not None
    for turn in trial.turns:  # a call that cannot be read cannot be expected
        turn.calls = [call for call in turn.calls if call.arguments is not None and call.name]
        tools.leave_out(block.name for block in turn.blocks if block.is_batch)
    links = links_of(trial, assumptions.setting(trial, assumptions.preamble(context, notes.definitions)))
    for first, prompt, turns in _parts(trial):
        last = first + len(turns) - 1
        own = [link for link in links if first <= link.turn <= last]
        tools.note_calls(link.call for link in own)
        steps = drafted_steps(own, sum(link.turn < first for link in links), assumptions.has_side_effects)
        found = {each.kind for each in traced.opportunities if first <= each.turn <= last}
        tags = sorted(kind for kind in found if kind_named(kind).is_a_saveable_trip)
        case: Json = {"id": f"{trial.case}-{turns[0].part}", "group": trial.case, "tags": [AS_RECORDED, *tags]}
        if history := _history(trial, first):
            case["history"] = history
        case |= {"prompt": prompt, "steps": steps}
        if len(steps) + _SPARE_TURNS > DEFAULT_MAX_TURNS:
            case["max_turns"] = len(steps) + _SPARE_TURNS
        in_force = [name for number, name in traced.contexts if number <= first][-1:]
        in_force += [name for number, name in traced.contexts if first < number <= last and number in traced.handoffs]
        yield _Drafted(case, in_force, [tool_name(link.call.name) for link in own])


def _history(trial: Trial, first: int) -> list[Json]:
    assert trial.traced is not None
    history = list(trial.traced.history)
    for number, turn in enumerate(trial.turns[: first - 1], 1):
        said = (trial.prompt if number == 1 else turn.user) or ""
        history += [*([{"user": said}] if said.strip() else []), *as_past(turn)]
    return list(itertools.dropwhile(lambda past: "user" not in past, history))  # vendors want the user first


def _share_guessed_tools(cases: list[Json], guessed: set[str]) -> None:
    """Where no list of tools was recorded, a case that offered only those it needs would give the answer away."""
    definitions = {tool["name"]: tool for case in cases for tool in case["tools"] if tool["name"] in guessed}
    for case in cases:
        if all(tool["name"] in guessed for tool in case["tools"]):
            case["tools"] = list(definitions.values())


def _commonest(cases: list[Json], name: str) -> object:
    return json.loads(Counter(json.dumps(case[name]) for case in cases).most_common(1)[0][0])
