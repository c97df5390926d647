"""Writes an audit's conversations as a dataset that runs with none of the user's tools."""

import json
import random
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from evalkit.auditing.scoring import Assumptions
from evalkit.cases.model import NOTHING_TO_CHECK
from evalkit.cases.recordings import key_of
from evalkit.cases.tools import OfferedTool
from evalkit.drafting.conversation import CaseDrafter, DraftedCase, recording_of, spans_of
from evalkit.drafting.tools import DraftedTools
from evalkit.effects.deciding import has_side_effects
from evalkit.errors import EvalkitError
from evalkit.json_values import Json
from evalkit.protocols.codec import tool_name
from evalkit.store.audit_folder import AuditFolder
from evalkit.store.folder import trial_from
from evalkit.text import as_text, count
from evalkit.trial import Trial
from evalkit.waste.linking import links_of

DESCRIPTION = (
    "Drafted from traces. This file holds your users' own text and your tools' real results, so keep it as you keep "
    "the traces. A trial passes if it makes the recorded changes and tells the recorded facts. The tools answer with "
    "the recorded results, and none of your code runs."
)
DEFAULT_LIMIT = 500
_MOST_CHARACTERS, _MOST_OF_OTHER_RESULTS = (
    30_000_000,
    3_000_000,
)  # as JSON, so that the file stays under a dataset's limit


@dataclass
class Draft:
    """The dataset, and what its reader should know."""

    dataset: Json
    remarks: list[str] = field(default_factory=list)


def draft_from_audit(
    folder: AuditFolder, given: Mapping[str, OfferedTool], limit: int = DEFAULT_LIMIT, *, is_whole: bool = False
) -> Draft:
    return _Drafter(folder, given, is_whole).draft(limit)


class _Drafter:
    def __init__(self, folder: AuditFolder, given: Mapping[str, OfferedTool], is_whole: bool) -> None:
        self._folder, self._notes, self._is_whole = folder, folder.manifest().audit, is_whole
        tools = {each["name"]: OfferedTool(**each) for each in self._notes.tools}
        for name, tool in given.items():  # what the audit was told of a side effect still holds
            was_stated = tool.side_effects is None and name in tools
            tools[name] = (
                OfferedTool(**tool.stored | {"side_effects": tools[name].side_effects}) if was_stated else tool
            )
        self._assumptions = Assumptions(tools)
        self._tools = DraftedTools(tools, self._notes.definitions, self._assumptions)
        self._recordings: dict[str, list[Json]] = {}
        self._remarks: list[str] = []

    def draft(self, limit: int) -> Draft:
        drafted = self._sample(limit)
        contexts = self._folder.contexts({name for each in drafted for name in each.contexts})
        for each in drafted:
            recorded = {tool["name"]: tool for name in each.contexts for tool in contexts[name]["tools"]}
            each.case["system"] = "\n\n".join(dict.fromkeys(contexts[name]["system"] for name in each.contexts))
            each.case["tools"] = self._tools.offered(
                list(recorded.values()), (tool_name(link.call.name) for link in each.links)
            )
        cases = [each.case for each in drafted]
        _share_guessed_tools(cases, self._tools.guessed)
        self._remark_on(drafted)
        shared = {name: _commonest(cases, name) for name in ("system", "tools")}
        cases = [{name: value for name, value in case.items() if shared.get(name, ()) != value} for case in cases]
        head = {"format": 3, "name": "draft", "description": DESCRIPTION}
        recordings = {each["recording"]: self._recordings[each["recording"]] for each in cases}
        body = shared | {"cases": cases, "recordings": recordings, "look_ups": list(self._other_results())}
        return Draft(head | {name: value for name, value in body.items() if value}, self._remarks)

    def _sample(self, limit: int) -> list[DraftedCase]:
        """Whole conversations, so that the cases are as varied as the traffic."""
        sizes, first_contexts = self._eligible()
        offsets = random.Random(0).sample(list(sizes), len(sizes))[:limit]
        contexts = self._folder.contexts({first_contexts[offset] for offset in offsets})
        by_offset: dict[int, list[DraftedCase]] = {}
        room, cases = _MOST_CHARACTERS, 0
        for offset, trial in zip(offsets, self._folder.trials_at(offsets), strict=False):
            context = contexts[first_contexts[offset]]
            recording, drafter = self._drafter_of(trial, context)
            starts, kept = [*(n for n, past in enumerate(recording) if "user" in past), len(recording)], 0
            for each in drafter.cases(is_whole=self._is_whole):
                own_context = context if each.contexts != [first_contexts[offsets[0]]] else None
                room -= len(json.dumps([each.case, recording[kept : starts[each.ends_at]], own_context]))
                if cases >= limit or (room < 0 and cases):
                    break
                self._tools.note_calls(link.call for link in each.links)
                by_offset.setdefault(offset, []).append(each)
                cases, kept = cases + 1, starts[each.ends_at]
            self._recordings[trial.case] = recording[:kept]
            if cases >= limit or room < 0:
                break
        if cases < sum(sizes.values()):
            total = count(sum(sizes.values()), "case")
            self._remarks.append(f"These are {cases:,} of {total}, from conversations drawn at random. See --limit.")
        return [each for offset in sorted(by_offset) for each in by_offset[offset]]

    def _eligible(self) -> tuple[dict[int, int], dict[int, str]]:
        """By offset, how many cases each conversation gives, and its first context."""
        sizes, first_contexts, bad = {}, {}, 0
        for offset, record in self._folder.records():
            number = sum(each.has_calls for each in spans_of(trial_from(record)))
            if number and record["traced"].get("outcome") == "bad":
                bad += 1
            elif number:
                sizes[offset], first_contexts[offset] = (
                    1 if self._is_whole else number,
                    record["traced"]["contexts"][0][1],
                )
        if not sizes:
            why = (
                "every conversation with a call has a bad outcome"
                if bad
                else "no user message in it led to a call whose content was recorded"
            )
            raise EvalkitError(f"{self._folder.path}: {why}, so there is nothing to draft.")
        if bad:
            self._remarks.append(f"Left out: {count(bad, 'conversation')} with a bad outcome.")
        return sizes, first_contexts

    def _drafter_of(self, trial: Trial, context: Json) -> tuple[list[Json], CaseDrafter]:
        for turn in trial.turns:  # a call that cannot be read cannot be expected
            turn.calls = [call for call in turn.calls if call.arguments is not None and call.name]
            self._tools.leave_out(block.name for block in turn.blocks if block.is_batch)
        setting = self._assumptions.setting(trial, self._assumptions.preamble(context, self._notes.definitions))
        recording = recording_of(trial)
        return recording, CaseDrafter(trial, links_of(trial, setting), recording)

    def _other_results(self) -> Iterator[Json]:
        """Look-ups that only the conversations left out made, before they changed anything."""
        calls = (
            call for recording in self._recordings.values() for past in recording for call in past.get("calls", ())
        )
        seen = {
            (key_of(call["tool"], call["args"]), call.get("error") or call.get("returns"))
            for call in calls
            if isinstance(call.get("error") or call.get("returns"), str)
        }
        room = _MOST_OF_OTHER_RESULTS
        for trial in (each for each in self._folder.trials() if each.case not in self._recordings):
            for call in (
                call for turn in trial.turns for call in turn.calls if call.arguments is not None and not call.error
            ):
                if has_side_effects(call.name, call.arguments, self._assumptions.stated.get(call.name)):
                    break
                entry = key_of(name := tool_name(call.name), call.arguments), as_text(call.output)
                if call.output not in (None, "") and entry not in seen:
                    if (room := room - sum(map(len, entry))) < 0:
                        return
                    seen.add(entry)
                    yield {"tool": name, "args": call.arguments, "returns": entry[1]}

    def _remark_on(self, drafted: list[DraftedCase]) -> None:
        if guessed := self._tools.guessed:
            self._remarks.append(
                "No definition fits the calls to these tools, so each has one made from its calls: "
                f"{', '.join(sorted(guessed))}. Pass the real ones with --tools."
            )
        if unknown := sum(link.call.output is None and not link.call.error for each in drafted for link in each.links):
            self._remarks.append(f'{count(unknown, "step")} had no recorded result, and will return {{"ok": true}}.')
        if unchecked := sum(NOTHING_TO_CHECK in each.case["tags"] for each in drafted):
            self._remarks.append(
                f"Unchecked: {count(unchecked, 'case')} that changed nothing and told nothing from a tool."
            )


def _share_guessed_tools(cases: list[Json], guessed: set[str]) -> None:
    """Where no list of tools was recorded, a case that offered only those it needs would give the answer away."""
    definitions = {tool["name"]: tool for case in cases for tool in case["tools"] if tool["name"] in guessed}
    for case in cases:
        if all(tool["name"] in guessed for tool in case["tools"]):
            case["tools"] = list(definitions.values())


def _commonest(cases: list[Json], name: str) -> object:
    return json.loads(Counter(json.dumps(case[name]) for case in cases).most_common(1)[0][0])
