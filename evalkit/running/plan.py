"""Turns options into the list of trials to run. Every input is checked here, before anything is sent."""

import fnmatch
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from evalkit.bundled import BUILTIN_DATASET, is_bundled
from evalkit.cases.model import Case
from evalkit.datasets.loading import Dataset, all_cases, load_dataset
from evalkit.errors import EvalkitError, closest, suggest
from evalkit.models.model import (
    AS_THE_AGENT_SENDS,
    Access,
    Model,
    Settings,
    models_with_keys,
    parse_model,
    with_settings,
)
from evalkit.planning.asked import case_digest
from evalkit.planning.planned import PlannedTrial
from evalkit.preparing.for_agents import catalogue_for, for_an_agent
from evalkit.redaction.urls import public_label
from evalkit.running.options import RunOptions, chosen_settings
from evalkit.running.preflight import check_for_an_agent, check_models, check_strategies
from evalkit.simulator.behaviours import BEHAVIOURS
from evalkit.store.cassette_folder import CassetteFolder, Contents
from evalkit.store.manifest import DatasetName
from evalkit.strategies.base import Strategy
from evalkit.strategies.registry import DEFAULT_STRATEGIES, from_preset, refuse_reserved_names, resolve_strategy
from evalkit.tools.toolbox import Toolbox

MOST_REPEATS = 10  # of a run until settled


@dataclass
class ModelPlan:
    """What one model runs. Only a replay of a folder recorded in several goes gives models different ones."""

    model: Model
    strategies: list[Strategy]
    repeats: int
    case_ids: set[str] | None = None
    lacks: int = 0  # cases that its recording was meant to have
    lost: int = 0  # of those, the ones that no cassette tells of, and that may be among the chosen

    def takes(self, case: Case) -> bool:
        return self.case_ids is None or case.id in self.case_ids

    def unrecorded(self, cases: Sequence[Case]) -> int:
        """How many more it would run beside these, had its recording been whole."""
        return min(self.lacks, sum(not self.takes(case) for case in cases) + self.lost)


@dataclass
class Plan:
    """The cases, models and strategies of a run."""

    options: RunOptions
    toolbox: Toolbox
    datasets: list[DatasetName]
    all_cases: list[Case]  # of every shard
    model_plans: list[ModelPlan]
    strategies: list[Strategy]
    cassettes: CassetteFolder | None
    judge: Model | None = None  # in a replay it is the recorded one

    @cached_property
    def cases(self) -> list[Case]:
        number, shards = map(int, (self.options.shard or "1/1").split("/"))
        return self.all_cases[number - 1 :: shards]

    @cached_property
    def case_index(self) -> dict[str, tuple[int, str]]:
        """Each case's position and digest."""
        return {case.id: (position, case_digest(case)) for position, case in enumerate(self.all_cases)}

    def counts(self, cases: Sequence[Case]) -> dict[str, dict[str, int]]:
        """Trials by model and strategy."""
        return {
            each.model.label: {
                strategy.name: (sum(map(each.takes, cases)) + each.unrecorded(cases)) * each.repeats
                for strategy in each.strategies
            }
            for each in self.model_plans
        }

    @property
    def size(self) -> int:
        return sum(sum(by_strategy.values()) for by_strategy in self.counts(self.cases).values())

    def trials(self, model_plans: Sequence[ModelPlan] | None = None) -> Iterator[PlannedTrial]:
        """A case's strategies run side by side in a seeded order, so that drift in a provider's speed hits all
        alike.
        """
        model_plans = self.model_plans if model_plans is None else model_plans
        chance = random.Random(self.options.seed)
        for repeat in range(1, max(each.repeats for each in model_plans) + 1):
            for case in chance.sample(self.cases, len(self.cases)):
                yield from self.trials_of(case, repeat, model_plans, chance)

    @staticmethod
    def trials_of(
        case: Case, repeat: int, model_plans: Sequence[ModelPlan], chance: random.Random
    ) -> list[PlannedTrial]:
        trials = [
            PlannedTrial(case, each.model, strategy, repeat)
            for each in model_plans
            if repeat <= each.repeats and each.takes(case)
            for strategy in each.strategies
        ]
        chance.shuffle(trials)
        return trials


def make_plan(options: RunOptions, toolbox: Toolbox) -> Plan:
    folder = options.replay or options.record
    cassettes = (
        CassetteFolder(folder, options.datasets, beside_tools=bool(toolbox.real and options.record)) if folder else None
    )
    recorded = cassettes.contents() if cassettes and options.replay else None
    if recorded and recorded.settling_seed is not None:  # it holds only the trials that this order came to
        options = options.model_copy(update={"until_settled": True, "seed": recorded.settling_seed})
    has_an_agent = bool(
        options.agent or (recorded and any(each.model.behind_agent for each in recorded.models.values()))
    )
    if recorded and not options.datasets:
        datasets, cases = [DatasetName(name="as recorded")], list(recorded.cases.values())
        cases = [_with_supplied_tools(case, toolbox) for case in cases] if toolbox.supplied else cases
    else:
        loaded = _load_datasets(options, toolbox, recorded, has_an_agent=has_an_agent)
        cases = all_cases(loaded)
        datasets = [
            DatasetName(name=each.name, path=None if is_bundled(path) else str(path.resolve()))
            for each, path in zip(loaded, options.datasets or [Path("builtin")], strict=True)
        ]
        if recorded and not options.own_datasets:  # recordings of a built-in dataset are often of a part of it
            cases = [case for case in cases if case.id in recorded.cases] or cases
    every_case, cases = cases, _selected(cases, options)
    refuse_reserved_names(cases)
    cases = list(map(for_an_agent, cases)) if has_an_agent else cases
    strategies = _strategies(options, recorded)
    techniques = [technique for strategy in strategies for technique in strategy.techniques]
    if any(each.runs_code for each in techniques) and not has_an_agent:
        cases = toolbox.with_result_types(cases, every_case if options.datasets or not recorded else None)
    if recorded and cassettes:
        model_plans = _replayed_model_plans(options, recorded, cassettes, strategies)
    elif options.agent:
        named = _models(options) if options.models or options.model_presets else [_as_the_agent_sends(options)]
        model_plans = [ModelPlan(model, strategies, options.repeats) for model in named]
        check_for_an_agent(options, named, cases)
    else:
        model_plans = [ModelPlan(model, strategies, options.repeats) for model in _models(options)]
        toolbox.refuse_unreadable_state(cases)
        for technique in techniques:
            technique.check_installed()
        check_strategies(strategies, every_case, cases)
        check_models([each.model for each in model_plans], cases)
    if options.agent:
        for each in model_plans:
            each.model = each.model.model_copy(update={"behind_agent": True})
    if options.until_settled:
        _prepare_to_settle(options, model_plans, is_replayed=bool(recorded))
    judge = _judge(options, [each.model for each in model_plans]) if options.judge and not options.replay else None
    return Plan(options, toolbox, datasets, cases, model_plans, strategies, cassettes, judge)


def _prepare_to_settle(options: RunOptions, model_plans: list[ModelPlan], *, is_replayed: bool) -> None:
    if sum(len(each.strategies) for each in model_plans) < 2:
        raise EvalkitError("--until-settled: there is nothing to compare. Name a second strategy or model.")
    for each in model_plans:
        if is_replayed:
            each.case_ids = None  # so that a cassette which is gone is a miss
        elif "repeats" not in options.model_fields_set:
            each.repeats = MOST_REPEATS


def _load_datasets(
    options: RunOptions, toolbox: Toolbox, recorded: Contents | None, *, has_an_agent: bool
) -> list[Dataset]:
    supplied = recorded.supplied_tools() if recorded and not toolbox.supplied else toolbox.supplied
    if not options.datasets and toolbox.supplied:
        raise EvalkitError("Your own tools need cases of your own. Name a dataset, or start one with `evalkit init`.")
    loaded = [
        load_dataset(path, catalogue_for(path, supplied, is_for_an_agent=has_an_agent)) for path in options.datasets
    ]
    return loaded or [_builtin_dataset()]


@cache
def _builtin_dataset() -> Dataset:
    return load_dataset(BUILTIN_DATASET, Toolbox().catalogue)


def _with_supplied_tools(case: Case, toolbox: Toolbox) -> Case:
    """Today's definitions in place of the recorded ones, so that a change in them is a miss."""
    tools = [toolbox.supplied.get(tool.name) if tool.supplied else tool for tool in case.tools]
    return case.model_copy(update={"tools": [tool for tool in tools if tool]})


def _selected(cases: list[Case], options: RunOptions) -> list[Case]:
    def named(case: Case, pattern: str) -> bool:
        return case.id == pattern or fnmatch.fnmatchcase(case.id, pattern)

    for pattern in options.cases:
        if not any(named(case, pattern) for case in cases):
            raise EvalkitError(f"--case '{pattern}' matches no case. {suggest(pattern, [case.id for case in cases])}")
    tags = sorted({tag for case in cases for tag in case.tags})
    for tag in options.tags:
        if tag not in tags:
            raise EvalkitError(f"--tag '{tag}' is on no case. {suggest(tag, tags)}")
    chosen = [
        case
        for case in cases
        if (not options.cases or any(named(case, pattern) for pattern in options.cases))
        and (not options.tags or set(options.tags) & set(case.tags))
    ]
    if not chosen:
        raise EvalkitError("No case matches both --case and --tag. Drop one of them.")
    return chosen[: options.limit]


def _strategies(options: RunOptions, recorded: Contents | None) -> list[Strategy]:
    if versions := options.agent_versions:
        if other := next((name for name in options.strategies if name not in versions), None):
            raise EvalkitError(
                f"-s {other}: the versions of an agent stand as the strategies. Drop -s, or give one --agent."
            )
        return [Strategy(name=name) for name in dict.fromkeys(options.strategies or versions)]
    own = dict(recorded.strategies) if recorded else {}
    own |= {name: from_preset(name, preset) for name, preset in options.strategy_presets.items()}
    names = options.strategies or (list(recorded.strategies) if recorded else DEFAULT_STRATEGIES)
    return [resolve_strategy(name, own) for name in dict.fromkeys(names)]


def strategy_named(name: str, options: RunOptions) -> Strategy:
    return _strategies(options.model_copy(update={"strategies": [name]}), None)[0]


def _models(options: RunOptions) -> list[Model]:
    labels = options.models or list(options.model_presets) or models_with_keys()
    if not labels:
        raise EvalkitError(
            "No model was named and no key is set. Try `evalkit demo`, which needs none, or export OPENAI_API_KEY, "
            "ANTHROPIC_API_KEY or GEMINI_API_KEY, or name a model with -m."
        )
    models = [model_named(label, options) for label in dict.fromkeys(labels)]
    if options.api_key_env:
        # Beside a named endpoint, a vendor's own models keep their own keys.
        real = [model for model in models if not model.simulated]
        keyed = [model for model in real if model.endpoint] or real
        if len({model.host for model in keyed if not model.endpoint}) > 1:
            raise EvalkitError(
                "--api-key-env would send one key to several vendors. Give each its own in evalkit.toml."
            )
        for model in keyed:
            model.api_key_env = options.api_key_env
    return models


def _as_the_agent_sends(options: RunOptions) -> Model:
    settings = Settings(**options.default_settings | chosen_settings(options))
    return Model(label=AS_THE_AGENT_SENDS, provider="openai", name="", settings=settings)


def _judge(options: RunOptions, models: list[Model]) -> Model:
    """It has its preset's settings, and none of the flags, which are for the models under test."""
    judge = model_named(str(options.judge), RunOptions(model_presets=options.model_presets))
    real = [model for model in models if not model.simulated]
    if judge.simulated and real:
        raise EvalkitError("--judge: a simulated judge can judge only simulated models. Name a real one.")
    if options.api_key_env and not judge.api_key_env:
        shares_the_key = any(model.host == judge.host and model.api_key_env == options.api_key_env for model in real)
        judge.api_key_env = options.api_key_env if shares_the_key or not real else None
    return judge


def model_named(label: str, options: RunOptions, recorded: Settings | None = None) -> Model:
    preset = options.model_presets.get(label)
    spec, access, settings = label, Access(), dict(recorded or {}) | options.default_settings
    if preset:
        spec = f"{preset.model}@{preset.endpoint}" if preset.endpoint else preset.model
        access = Access(**{name: getattr(preset, name) for name in Access.model_fields})
        settings |= chosen_settings(preset)
    elif not {":", "@"} & set(label) and closest(label, options.model_presets):
        try:
            parse_model(label)
        except EvalkitError:
            raise EvalkitError(f"Unknown model '{label}'. {suggest(label, options.model_presets)}") from None
    model = parse_model(spec, label=label, access=access)
    if model.simulated and model.name not in BEHAVIOURS:
        raise EvalkitError(f"The simulator has no model '{model.name}'. {suggest(model.name, BEHAVIOURS)}")
    return with_settings(model, Settings(**settings | chosen_settings(options)))


def _replayed_model_plans(
    options: RunOptions, recorded: Contents, cassettes: CassetteFolder, strategies: list[Strategy]
) -> list[ModelPlan]:
    model_plans = []
    for typed in dict.fromkeys(options.models or recorded.models):
        label = public_label(typed)
        cassettes.recorded_as[label] = _recorded_label(typed, recorded)
        known = recorded.models[cassettes.recorded_as[label]]
        if label in options.model_presets:
            model = model_named(label, options, known.model.settings)
        else:
            settings = Settings(**dict(known.model.settings) | options.default_settings | chosen_settings(options))
            model = known.model.model_copy(update={"label": label, "settings": settings})
        model_plans.append(
            ModelPlan(
                model,
                [each for each in strategies if options.strategies or each.name in known.strategies],
                options.repeats if "repeats" in options.model_fields_set else known.repeats,
                None if options.own_datasets else known.case_ids,
                0 if options.own_datasets else max(known.planned_cases - len(known.case_ids), 0),
                _lost_cases(options, recorded, known.planned_cases),
            )
        )
    return model_plans


def _lost_cases(options: RunOptions, recorded: Contents, planned: int) -> int:
    """Nothing tells a lost case's name or tags, so only whole names or a limit can rule it out."""
    lost = max(planned - len(recorded.cases), 0)
    if options.cases and set(options.cases) <= set(recorded.cases):
        return 0
    if options.limit and not (options.cases or options.tags):
        return min(lost, len(set(range(min(options.limit, planned))) - recorded.positions))
    return lost


def _recorded_label(label: str, recorded: Contents) -> str:
    """A server that has moved to another address is still the model that was recorded."""
    if known := next((each for each in recorded.models if public_label(each) == public_label(label)), None):
        return known
    name, at_url, _ = label.partition("@http")
    moved = [known for known in recorded.models if at_url and known.startswith(name + at_url)]
    if len(moved) != 1:
        raise EvalkitError(f"The model '{label}' was not recorded in this folder. {suggest(label, recorded.models)}")
    return moved[0]
