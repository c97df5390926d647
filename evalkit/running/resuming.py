"""Going on with a run that was stopped."""

import itertools
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from evalkit.bundled import is_bundled
from evalkit.cases.model import Case
from evalkit.errors import EvalkitError
from evalkit.json_values import Json
from evalkit.models.model import Model
from evalkit.planning import asked
from evalkit.redaction.recovery import Recovery
from evalkit.redaction.values import REDACTED
from evalkit.requesting.budget import cost_so_far
from evalkit.running.options import RunOptions
from evalkit.scoring.rescore import rescore
from evalkit.store.manifest import Manifest
from evalkit.store.migrations import end_as_it_would_today
from evalkit.store.run_folder import RunFolder
from evalkit.trial import Trial, TrialKey


@dataclass
class Progress:
    """What an earlier try of the run had done."""

    done: set[TrialKey] = field(default_factory=set)
    spent_usd: float = 0.0
    awaiting_a_judge: dict[TrialKey, Trial] = field(default_factory=dict)


def with_stored_options(options: RunOptions) -> RunOptions:
    """Options that are not given again are the run's own. Code, commands and keys are never inherited."""
    folder = RunFolder(options.out) if options.resume and options.out else None
    if folder is None or not (folder.path / "run.json").exists():
        return options
    stored = {name: value for name, value in folder.manifest().options.items() if name in RunOptions.model_fields}
    for name in stored.keys() - options.model_fields_set:
        if REDACTED[:-1] in json.dumps(stored[name]) and not (name == "models" and options.replay):
            flag = "-m" if name == "models" else f"--{name.replace('_', '-')}"
            raise EvalkitError(f"{options.out}: its {flag} held a secret, which is never stored. Give it again.")
    return RunOptions.model_validate(stored | {name: getattr(options, name) for name in options.model_fields_set})


def resume(folder: RunFolder, now: Manifest, cases: Sequence[Case]) -> Progress:
    """Keep the finished trials, and drop errors and a torn last line. Refuses a run that has changed."""
    then = folder.manifest()
    if then.agent and not now.agent and not now.options.get("replay"):
        raise EvalkitError(
            f"{folder.path} cannot be resumed without its --agent, which is never stored. Give it again."
        )
    if then.datasets == now.datasets and now.dataset_paths and all(map(is_bundled, now.dataset_paths)):
        # An upgrade may correct a built-in dataset's expectations, but never its prompts or tools.
        then.cases = {case_id: now.cases.get(case_id, stored) for case_id, stored in then.cases.items()}
    if changes := list(itertools.islice(_changes(then, now, folder, cases), 6)):
        more = ", and more" if len(changes) > 5 else ""
        raise EvalkitError(
            f"{folder.path} cannot be resumed, because these changed: {'; '.join(changes[:5])}{more}. "
            "Change them back, or start a new run with another --out."
        )
    now.id, now.created = then.id, then.created
    progress = Progress(spent_usd=then.spent_on_errors_usd)
    now.spent_on_errors_usd = then.spent_on_errors_usd

    stored = {case.id: case.stored() for case in folder.cases()} if folder.trials_file.exists() else {}
    by_id = {case.id: case.masked_like(stored.get(case.id, {})) for case in cases}
    folder.expect(cases)
    max_turns = {model.label: model.settings.max_turns for model in now.models}

    def kept() -> Iterator[tuple[str, str]]:
        if not folder.trials_file.exists():
            return
        for trial in folder.trials():
            cost = 0.0 if trial.origin == "replay" else cost_so_far(trial)
            progress.spent_usd += cost
            if trial.status != "error":  # so that a run which an upgrade divides is scored by one set of rules
                end_as_it_would_today(trial)
                rescore(trial, by_id[trial.case], max_turns[trial.model])
            if trial.ending == "completed" and trial.judging and trial.judging.error and trial.origin != "replay":
                progress.awaiting_a_judge[trial.key] = trial
            elif trial.status == "error":
                now.spent_on_errors_usd += cost
            elif trial.key not in progress.done:
                progress.done.add(trial.key)
                yield trial.case, trial.to_json()

    folder.replace_trials(kept())
    return progress


def _changes(then: Manifest, now: Manifest, folder: RunFolder, cases: Sequence[Case]) -> Iterator[str]:
    def by_name(manifest: Manifest) -> dict[str, Json]:
        models = {f"the model '{each.label}'": _flat(each) for each in manifest.models}
        return models | {
            f"the strategy '{each.name}'": asked.of_strategy(each)["strategy"] for each in manifest.strategies
        }

    for name, default in (
        ("repeats", 1),
        ("until_settled", False),
        ("shard", None),
        ("seed", 0),
        ("replay", None),
        ("judge", None),
    ):
        if not Recovery().fits(then.options.get(name, default), now.options.get(name, default)):
            yield f"--{name.replace('_', '-')} (it was {then.options.get(name, default)})"
    if then.agent != now.agent:
        yield "the command of --agent"
    before = by_name(then)
    after = Recovery().as_stored(before, by_name(now))
    for name in before | after:
        if name not in before or name not in after:
            yield f"{name} was {'removed' if name in before else 'added'}"
        elif fields := asked.changed(before[name], after[name]):
            yield f"{', '.join(fields)} of {name}"
    for case_id in then.cases | now.cases:
        if case_id not in then.cases or case_id not in now.cases:
            yield f"the case '{case_id}' was {'removed' if case_id in then.cases else 'added'}"
        elif then.cases[case_id][1] != now.cases[case_id][1]:
            yield f"{_what_changed(case_id, folder, cases)} of the case '{case_id}'"
    if told := {(tool.name, tool.result_type) for case in cases for tool in case.tools if tool.result_type}:
        earlier = {(tool.name, tool.result_type) for case in folder.cases() for tool in case.tools}
        yield from (f"the type of the results of {name}" for name, _ in sorted(told - earlier))
    if now.options.get("shard") and then.cases != now.cases:
        yield "the order of the cases, which decides a shard"


def _what_changed(case_id: str, folder: RunFolder, cases: Sequence[Case]) -> str:
    both = [case for case in (*folder.cases(), *cases) if case.id == case_id]
    if len(both) != 2:
        return "something"  # it is in another shard
    then, now = (asked.question(case) | asked.tools_conduct(case) for case in both)
    return ", ".join(asked.changed(then, now)) or "the expectations"


def _flat(model: Model) -> Json:
    """What it was asked, with its settings named as their flags, and where it is reached and at what price."""
    fields = asked.of_model(model) | model.model_dump(include={"endpoint", "cloud", "project", "location", "price"})
    settings = fields.pop("settings")
    return fields | {f"--{name.replace('_', '-')}": value for name, value in settings.items()}
