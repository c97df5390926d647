"""Makes one run of several: shards, providers recorded on different days, or a run scored again."""

import uuid
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from evalkit.cases.model import Case
from evalkit.datasets.loading import all_cases, load_dataset
from evalkit.errors import EvalkitError
from evalkit.models.model import Model
from evalkit.planning import asked
from evalkit.planning.asked import case_digest, digest
from evalkit.preparing.for_agents import catalogue_for, for_an_agent
from evalkit.scoring.rescore import rescore
from evalkit.store.manifest import RUN_FORMAT, Counts, Manifest
from evalkit.store.migrations import end_as_it_would_today
from evalkit.store.run_folder import RunFolder
from evalkit.strategies.base import Strategy


@dataclass
class _Input:
    folder: RunFolder
    manifest: Manifest
    labels: dict[str, str] = field(default_factory=dict)  # where a model needs a new label to stay apart


class Merge:
    """Building one checks everything; `write` then makes the folder's record."""

    def __init__(self, folders: Sequence[RunFolder], *, rescore: bool = False, datasets: Sequence[Path] = ()) -> None:
        by_id = {manifest.id: _Input(folder, manifest) for folder in folders for manifest in [folder.manifest()]}
        self._inputs = list(by_id.values())
        self._cases: dict[str, Case] = {}
        self._rescore = rescore
        self.notes: list[str] = []
        positions: dict[str, tuple[int, str]] = {}
        for run in self._inputs:
            stored = list(run.folder.cases())
            run.manifest.datasets = run.folder.with_absolute_paths(run.manifest.datasets)
            corrected = _corrected(run, stored, datasets, self.notes) if rescore else {}
            for case_id, (_, content) in run.manifest.cases.items():
                content = case_digest(corrected[case_id]) if case_id in corrected else content
                if positions.setdefault(case_id, (len(positions), content))[1] != content:
                    raise EvalkitError(
                        f"The case '{case_id}' in {run.folder.path} differs from the one in an earlier run, "
                        "so they cannot "
                        "be paired. Add --rescore if only its expectations changed, or use `evalkit compare`."
                    )
            for case in stored:
                self._cases[case.id] = corrected[case.id].masked_like(case.stored()) if case.id in corrected else case
        first = self._inputs[0].manifest
        models, strategies = self._models(), self._strategies()
        clocks = [run.manifest.clock for run in self._inputs if run.manifest.clock]
        self.manifest = first.model_copy(
            update={
                "format": RUN_FORMAT,
                "id": uuid.uuid4().hex,
                "versions": {
                    name: ", ".join(dict.fromkeys(p.manifest.versions.get(name, "?") for p in self._inputs))
                    for name in first.versions
                },
                "datasets": list(
                    {(each.name, each.path): each for run in self._inputs for each in run.manifest.datasets}.values()
                ),
                "models": models,
                "strategies": strategies,
                "options": {
                    name: value
                    for name, value in first.options.items()
                    if name != "shard" and all(run.manifest.options.get(name) == value for run in self._inputs)
                },
                "planned": self._planned([strategy.name for strategy in strategies]),
                "planned_in_all_shards": None,
                "clock": max(clocks, key=lambda clock: clock.lag_p95_ms, default=None),
                "stopped_by": next((run.manifest.stopped_by for run in self._inputs if run.manifest.stopped_by), None),
                "cases": positions,
            }
        )

    def _models(self) -> list[Model]:
        models: dict[str, Model] = {}
        for run in self._inputs:
            for model in run.manifest.models:
                label, number = model.label, 1
                while label in models and not _are_the_same(models[label], model):
                    number += 1
                    label = f"{model.label} [{number}]"
                if number > 1 and label not in models:
                    self.notes.append(
                        f"{model.label} has other settings in {run.folder.path}, and is shown as {label}."
                    )
                run.labels[model.label] = label
                models.setdefault(label, model.model_copy(update={"label": label}))
        return list(models.values())

    def _strategies(self) -> list[Strategy]:
        strategies: dict[str, Strategy] = {}
        for run in self._inputs:
            for strategy in run.manifest.strategies:
                if asked.of_strategy(strategies.setdefault(strategy.name, strategy)) != asked.of_strategy(strategy):
                    raise EvalkitError(
                        f"The strategy '{strategy.name}' is worded differently in {run.folder.path}. Report "
                        "the runs apart, "
                        "or use `evalkit compare`."
                    )
        return list(strategies.values())

    def _planned(self, strategy_order: list[str]) -> Counts:
        """Shards of one plan count that plan once and in full, so that a missing shard shows as trials not run."""
        planned: dict[str, Counter[str]] = {}
        shards_seen: dict[str, dict[str, Path]] = {}
        for run in self._inputs:
            manifest, shard = run.manifest, run.manifest.options.get("shard")
            counts = manifest.planned_in_all_shards or manifest.planned
            if shard:
                seen = shards_seen.setdefault(
                    digest([counts, list(manifest.cases), run.labels, shard.partition("/")[2]]), {}
                )
                if shard in seen:
                    raise EvalkitError(f"{seen[shard]} and {run.folder.path} are both shard {shard}. Leave one out.")
                seen[shard] = run.folder.path
                if len(seen) > 1:
                    continue
            for label, by_strategy in counts.items():
                planned.setdefault(run.labels[label], Counter()).update(by_strategy)
        return {
            label: {name: counts[name] for name in strategy_order if name in counts}
            for label, counts in planned.items()
        }

    def write(self, out: RunFolder) -> None:
        for model in (model for run in self._inputs for model in run.manifest.models):
            for secret in model.secrets():  # which an earlier format may have kept
                out.redact.add(secret)
        out.expect(self._cases.values())
        out.replace_trials(self._lines())
        out.write_cases(sorted(self._cases.values(), key=lambda case: self.manifest.cases[case.id][0]))
        self.manifest.datasets = out.with_relative_paths(self.manifest.datasets)
        out.write_manifest(self.manifest)

    def _lines(self) -> Iterator[tuple[str, str]]:
        """The same trial in a later run is a further repeat, unless it is the very same conversation, as a replay
        is.
        """
        max_turns = {model.label: model.settings.max_turns for model in self.manifest.models}
        seen: set[str] = set()
        repeats: dict[tuple[str, str, str], int] = {}
        for run in self._inputs:
            earlier = dict(repeats)
            for trial in run.folder.trials():
                trial.model = run.labels[trial.model]
                conversation = digest([trial.key, trial.date, [(turn.model_s, turn.text) for turn in trial.turns]])
                if trial.turns and conversation in seen:
                    self.manifest.planned[trial.model][trial.strategy] -= 1
                    continue
                seen.add(conversation)
                trial.repeat += earlier.get(trial.key[:3], 0)
                repeats[trial.key[:3]] = max(trial.repeat, repeats.get(trial.key[:3], 0))
                if self._rescore:
                    end_as_it_would_today(trial)
                    rescore(trial, self._cases[trial.case], max_turns[trial.model])
                yield trial.case, trial.to_json()


def _are_the_same(first: Model, second: Model) -> bool:
    return first.endpoint == second.endpoint and asked.of_model(first) == asked.of_model(second)


def _corrected(run: _Input, stored: list[Case], datasets: Sequence[Path], notes: list[str]) -> dict[str, Case]:
    """Today's cases, where what the model was asked is still the same."""
    paths = datasets or run.manifest.dataset_paths
    if not paths:
        raise EvalkitError(f"{run.folder.path} names no dataset file. Give the corrected one with --dataset.")
    supplied = {tool.name: tool for case in stored for tool in case.tools if tool.supplied}
    is_for_an_agent = any(case.is_for_an_agent for case in stored)
    loaded = [load_dataset(path, catalogue_for(path, supplied, is_for_an_agent=is_for_an_agent)) for path in paths]
    now = {case.id: for_an_agent(case) if is_for_an_agent else case for case in all_cases(loaded)}
    for case in stored:
        if case.id not in now:
            notes.append(f"The case '{case.id}' is no longer in the dataset, and keeps its old expectations.")
        elif changed := asked.changed(asked.question(case), asked.question(now[case.id].masked_like(case.stored()))):
            raise EvalkitError(
                f"The case '{case.id}' now has another {' and '.join(changed)}, so its stored trials do not answer it. "
                "Change that back to rescore, or run it again."
            )
    return now
