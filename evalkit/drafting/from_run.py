"""Writes a dataset's steps from what the models did, for a person to review."""

import json
from collections import Counter, defaultdict
from typing import Any, NamedTuple

from evalkit.cases.model import Case
from evalkit.errors import EvalkitError
from evalkit.json_values import Json
from evalkit.matching.flow import draws_on
from evalkit.store.run_folder import RunFolder
from evalkit.trial import Call, Trial

HEADER = (
    "# Drafted from what the models did, so it is model-labelled. Review every step: a model's mistake is "
    "now expected.\n"
    "# `after` is set where a result flowed into an argument. Add it where a result decided whether to call at all,\n"
    "# loosen arguments that are free text, and add the facts that the `answer` must state.\n"
)


class _Made(NamedTuple):
    part: int
    turn: int
    call: Call


Calls = list[_Made]


def draft_dataset(folder: RunFolder) -> tuple[Json, list[str]]:
    """The dataset, and a note for each case that needs a closer look."""
    stored = list(folder.cases())
    votes: defaultdict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
    examples: dict[tuple[str, tuple[str, ...]], Calls] = {}
    for trial in folder.trials():
        if trial.status == "completed" and trial.scores.correct is not False:
            calls = _useful_calls(trial)
            solution = tuple(sorted(f"{made.part} {_identity(made.call)}" for made in calls))
            votes[trial.case][solution] += 1
            # Of equal solutions, the one in the fewest turns shows the fewest false dependencies.
            examples[trial.case, solution] = min(
                examples.get((trial.case, solution), calls), calls, key=lambda each: each[-1].turn if each else 0
            )
    if not votes:
        raise EvalkitError(
            f"{folder.path}: no trial completed, so there is nothing to draft from. See `evalkit show {folder.path}`."
        )
    entries, notes = [], []
    for case in stored:
        entry = case.model_dump(exclude_defaults=True, exclude={"tools"})
        if not case.has_steps and case.id in votes:
            solution, agreeing = max(votes[case.id].items(), key=lambda vote: (vote[1], len(vote[0])))
            for number, part in enumerate([entry, *entry.get("then", ())], 1):
                part["steps"] = _steps(
                    case, number, [each for each in examples[case.id, solution] if each.part == number]
                )
            if agreeing < votes[case.id].total():
                notes.append(
                    f"{case.id}: {agreeing} of {votes[case.id].total()} trials made these calls; the others differed."
                )
        elif not case.has_steps:
            notes.append(f"{case.id}: no trial completed, so it has no steps.")
        entry["tools"] = [
            tool.model_dump(exclude_defaults=True) if tool.answers_from_steps and not tool.supplied else tool.name
            for tool in case.tools
        ]
        entries.append(entry)
    shared = {
        name: entries[0][name]
        for name in ("now", "system", "tools")
        if name in entries[0] and all(each.get(name) == entries[0][name] for each in entries)
    }
    cases = [{name: value for name, value in entry.items() if name not in shared} for entry in entries]
    return {"name": "draft"} | shared | {"cases": cases}, notes


def _identity(call: Call) -> str:
    return json.dumps([call.name, call.arguments], sort_keys=True)


def _useful_calls(trial: Trial) -> Calls:
    """Without refused calls, failures that were tried again, and look-ups that were repeated in their part."""
    made = [_Made(turn.part, number, call) for number, turn in enumerate(trial.turns, 1) for call in turn.calls]
    succeeded = {_identity(call) for _, _, call in made if not call.error}
    first_seen: dict[tuple[int, str], int] = {}
    return [
        _Made(part, number, call)
        for part, number, call in made
        if (not call.error or (call.error_kind in ("failed", "broke") and _identity(call) not in succeeded))
        and first_seen.setdefault((part, _identity(call) + json.dumps(call.output)), number) == number
    ]


def _steps(case: Case, part: int, calls: Calls) -> list[Json]:
    earlier_text = (line for past in case.history for line in past.lines)
    known = "\n".join([case.system or "", *earlier_text, *(each.prompt for each in case.parts[:part])])
    steps: list[Json] = []
    for position, (_, turn, call) in enumerate(calls):
        step: dict[str, Any] = {"id": f"s{position + 1}", "tool": call.name, "args": call.arguments or {}}
        sources = [
            f"s{earlier + 1}"
            for earlier, (_, earlier_turn, other) in enumerate(calls)
            if earlier_turn < turn
            and draws_on(call.arguments, other.output, known + json.dumps(other.arguments, ensure_ascii=False))
        ]
        step |= {"after": sources} if sources else {}
        tool = case.tool(call.name)
        if tool and tool.answers_from_steps and not call.error:
            step["returns"] = call.output
        elif call.error and tool and tool.runs_users_code:
            step["error"] = call.error
        steps.append(step)
    return steps
