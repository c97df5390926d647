"""Writes a dataset's steps from what the models did, for a person to review."""

import json
from collections import Counter, defaultdict

from evalkit.cases.model import Case
from evalkit.drafting.steps import step_for
from evalkit.errors import EvalkitError
from evalkit.json_values import Json
from evalkit.scoring.scores import setting_of
from evalkit.store.run_folder import RunFolder
from evalkit.traces.trials import outcome_of
from evalkit.trial import Call, Trial
from evalkit.waste.linking import links_of

HEADER = (
    "# Drafted from what the models did, so it is model-labelled. Review every step: a model's mistake is "
    "now expected.\n"
    "# `after` is set where a result flowed into an argument. Add it where a result decided whether to call at all,\n"
    "# loosen arguments that are free text, and add the facts that the `answer` must state.\n"
)


def draft_dataset(folder: RunFolder) -> tuple[Json, list[str]]:
    """The dataset, and a note for each case that needs a closer look."""
    stored = list(folder.cases())
    votes: defaultdict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
    examples: dict[tuple[str, tuple[str, ...]], Trial] = {}
    for trial in folder.trials():
        if trial.status == "completed" and trial.scores.correct is not False:
            _keep_the_useful_calls(trial)
            solution = tuple(sorted(f"{turn.part} {_identity(call)}" for turn in trial.turns for call in turn.calls))
            votes[trial.case][solution] += 1
            # Of equal solutions, the one in the fewest turns shows the fewest false dependencies.
            earlier = examples.get((trial.case, solution), trial)
            examples[trial.case, solution] = min(earlier, trial, key=lambda each: len(each.turns))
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
                part["steps"] = _steps(case, examples[case.id, solution], number)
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


def _keep_the_useful_calls(trial: Trial) -> None:
    """Drops refused calls, failures that were tried again, and look-ups that were repeated in their part."""
    succeeded = {_identity(call) for turn in trial.turns for call in turn.calls if not call.error}
    first_seen: dict[tuple[int, str], int] = {}
    for number, turn in enumerate(trial.turns):
        turn.calls = [
            call
            for call in turn.calls
            if not call.error or (call.error_kind in ("failed", "broke") and _identity(call) not in succeeded)
            if first_seen.setdefault((turn.part, _identity(call) + json.dumps(call.output)), number) == number
        ]


def _steps(case: Case, trial: Trial, part: int) -> list[Json]:
    links = links_of(trial, setting_of(case))
    own = [number for number, link in enumerate(links) if trial.turns[link.turn - 1].part == part]
    steps = []
    for position, link in enumerate(links[number] for number in own):
        tool, after = case.tool(link.call.name), [own.index(each) for each in link.copies_from if each in own]
        is_kept = tool and (tool.runs_users_code if link.call.error else tool.answers_from_steps)
        steps.append(step_for(position, link.call, after) | (outcome_of(link.call) if is_kept else {}))
    return steps
