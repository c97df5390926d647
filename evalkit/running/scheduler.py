"""Runs a plan's trials, each endpoint at its own pace, and appends each to the run as it ends."""

import asyncio
import contextlib
import functools
import gc
import importlib.metadata
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from functools import cache
from pathlib import Path
from typing import BinaryIO

from evalkit.analysis.results import Results
from evalkit.errors import EvalkitError, StorageError
from evalkit.files import from_here
from evalkit.planning.asked import digest
from evalkit.planning.planned import PlannedTrial
from evalkit.requesting.budget import Budget, was_cut_off
from evalkit.requesting.pacing import RateLimiter
from evalkit.running.loops import run_to_end
from evalkit.running.plan import ModelPlan, Plan
from evalkit.running.resuming import Progress, resume
from evalkit.running.runner import TrialRunner
from evalkit.running.settling import Settling, Standing
from evalkit.store.manifest import Manifest, Margins, stamp
from evalkit.store.run_folder import RunFolder
from evalkit.trial import Trial

OnLook = Callable[[list[Standing]], None]
_version_of = cache(importlib.metadata.version)


class Scheduler:
    """The caller holds the locks of the run's folder and of the folder being recorded."""

    def __init__(self, plan: Plan, runner: TrialRunner, folder: RunFolder, on_look: OnLook) -> None:
        self._on_look = on_look
        self._plan, self._runner, self._folder = plan, runner, folder
        self._manifest = _manifest(plan, folder)
        self._progress = Progress()
        self._budget: Budget | None = None

    def prepare(self) -> int:
        """Start the run's record, or pick up the one that is there. Returns the trials already done."""
        with _storage_errors(self._folder):
            if self._plan.options.resume and self._folder.holds_a_run:
                self._progress = resume(self._folder, self._manifest, self._plan.cases)
            else:
                self._folder.trials_file.unlink(missing_ok=True)
            self._folder.write_cases(self._plan.cases)
            self._folder.write_manifest(self._manifest)
        return len(self._progress.done)

    def run(self, on_trial: Callable[[Trial], None], stop: Future[None] | None = None) -> None:
        plan = self._plan
        models = [*(each.model for each in plan.model_plans), *filter(None, [plan.judge])]
        all_simulated = all(model.simulated for model in models) and not (plan.toolbox.real or plan.options.agent)
        # A full collection over the SDKs' objects would stop the loop for tens of milliseconds.
        gc.freeze()
        try:
            with (
                _storage_errors(self._folder),
                self._folder.trials_file.open("ab") as file,
                contextlib.chdir(plan.toolbox.working_folder or Path.cwd()),  # and back, wherever the tools went
            ):
                try:
                    run_to_end(lambda: self._run(file, on_trial), simulated_time=all_simulated, stop=stop)
                finally:
                    self._manifest.clock = self._runner.connections.clock
                    self._folder.write_manifest(self._manifest)
        finally:
            gc.unfreeze()

    async def _run(self, file: BinaryIO, on_trial: Callable[[Trial], None]) -> None:
        plan, options = self._plan, self._plan.options

        def keep(trial: Trial) -> None:
            self._folder.append_trial(file, trial)
            on_trial(trial)

        if options.max_cost is not None and not options.replay:
            self._budget = Budget(options.max_cost, self._progress.spent_usd)
            self._runner.connections.keep_within(self._budget)
        async with self._runner.opened():
            if options.until_settled:
                await self._until_settled(keep)
            else:
                await self._side_by_side(plan.trials, keep)
        if self._budget and self._budget.stopped_by:
            self._manifest.stopped_by = self._budget.stopped_by

    async def _until_settled(self, keep: Callable[[Trial], None]) -> None:
        settling = Settling(self._plan)
        for wave in settling.waves():
            self._manifest.planned = settling.planned
            self._folder.write_manifest(self._manifest)
            await self._side_by_side(functools.partial(_of_these_models, wave), keep)
            if self._budget and self._budget.stopped_by:
                return
            self._on_look(settling.look(Results(self._folder.path, settling.keys)))

    async def _side_by_side(
        self, trials_of: Callable[[Sequence[ModelPlan]], Iterator[PlannedTrial]], keep: Callable[[Trial], None]
    ) -> None:
        by_lane: defaultdict[RateLimiter, list[ModelPlan]] = defaultdict(list)
        for model_plan in self._plan.model_plans:
            by_lane[self._runner.connections[model_plan.model].limiter].append(model_plan)
        workers = []
        for limiter, model_plans in by_lane.items():
            trials = (planned for planned in trials_of(model_plans) if planned.key not in self._progress.done)
            workers += [asyncio.create_task(self._work(trials, limiter, keep)) for _ in range(limiter.concurrency)]
        try:
            await asyncio.gather(*workers)
        finally:
            for worker in workers:
                worker.cancel()
            await asyncio.gather(*workers, return_exceptions=True)

    async def _work(self, trials: Iterator[PlannedTrial], limiter: RateLimiter, keep: Callable[[Trial], None]) -> None:
        for planned in trials:
            trial = await self._runner.replay(planned)
            if trial is None and (unjudged := self._progress.awaiting_a_judge.pop(planned.key, None)):
                async with limiter:
                    trial = await self._runner.judge_again(planned, unjudged)
            elif trial is None:
                async with limiter:
                    if self._budget and not await self._budget.admit(planned.model.label):
                        return
                    trial = await self._runner.run(planned)
                    if self._budget:
                        await self._budget.settle(trial)
                        if was_cut_off(trial) and not trial.turns:
                            return  # it is left for a larger budget
            keep(trial)
            await asyncio.sleep(0)  # a trial that sent nothing has not yet let the loop run


def _of_these_models(wave: Sequence[PlannedTrial], model_plans: Sequence[ModelPlan]) -> Iterator[PlannedTrial]:
    labels = {each.model.label for each in model_plans}
    return (each for each in wave if each.model.label in labels)


def refuse_to_replace_cassettes(plan: Plan) -> None:
    options, cassettes = plan.options, plan.cassettes
    resuming = options.resume and options.out and RunFolder(options.out).holds_a_run
    if cassettes is None or options.replay or options.overwrite or options.record_missing or resuming:
        return
    if cassettes.folder.is_dir() and (
        taken := next(filter(lambda p: p.exists(), map(cassettes.path, plan.trials())), None)
    ):
        raise EvalkitError(
            f"{taken} is already recorded. Add --record-missing to record only the new, changed and failed trials, "
            "or --overwrite to record them all again."
        )


@contextlib.contextmanager
def _storage_errors(folder: RunFolder) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StorageError(
            f"{error.filename or folder.path}: could not be written ({error.strerror}). The finished trials are kept. "
            f"Make room, then run again with --resume --out {from_here(folder.path)}"
        ) from None


def _manifest(plan: Plan, folder: RunFolder) -> Manifest:
    options = plan.options
    versions = {name: _version_of(name) for name in ("openai", "anthropic", "google-genai", "genai-prices")}
    return Manifest(
        **stamp(versions),
        datasets=folder.with_relative_paths(plan.datasets),
        models=[each.model for each in plan.model_plans],
        strategies=plan.strategies,
        options=options.stored() | {"models": [each.model.label for each in plan.model_plans]},
        margins=Margins(accuracy_margin=options.accuracy_margin, round_trip_margin=options.round_trip_margin),
        planned=plan.counts(plan.cases),
        planned_in_all_shards=plan.counts(plan.all_cases) if options.shard else None,
        cases=plan.case_index,
        agent=digest(" ".join(options.agent).split()) if options.agent else None,
    )
