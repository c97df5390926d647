"""Carries out a plan into its folder. Every run goes this way, whether or not a report follows."""

import contextlib
import sys
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from typing import TypeVar

from evalkit.agents.base import Agent
from evalkit.errors import EvalkitError
from evalkit.files import refuse_to_replace, sole_writer
from evalkit.running.plan import Plan
from evalkit.running.runner import TrialRunner
from evalkit.running.scheduler import OnLook, Scheduler, refuse_to_replace_cassettes
from evalkit.store.run_folder import RUN_FILES, RunFolder
from evalkit.trial import Trial

T = TypeVar("T")


class Execution:
    """Building one makes the last checks. Nothing is sent or written before `run`."""

    def __init__(self, plan: Plan, agent: Agent | None = None) -> None:
        self._plan, self._runner = plan, TrialRunner(plan, agent)
        self.folder: RunFolder | None = None
        self._refuse_to_overwrite()

    def _refuse_to_overwrite(self) -> None:
        options = self._plan.options
        if options.out and RunFolder(options.out).holds_an_audit:
            raise EvalkitError(f"{options.out} holds an audit. Choose another --out.")
        refuse_to_replace(options.files, [options.out / name for name in RUN_FILES] if options.out else [])
        if options.out and not RunFolder(options.out).holds_a_run:
            RunFolder(options.out).refuse_to_overwrite(["cases.jsonl"], "move it: no run wrote it, so it is yours")
        if options.out and not options.overwrite and not (options.resume and RunFolder(options.out).holds_a_run):
            RunFolder(options.out).refuse_to_overwrite(
                RUN_FILES, "add --resume to go on with it or --overwrite to replace it"
            )
        refuse_to_replace_cassettes(self._plan)

    def run(
        self,
        finish: Callable[[Path], T],
        on_start: Callable[[int], None] = lambda done: None,
        on_trial: Callable[[Trial], None] = lambda trial: None,
        stop: Future[None] | None = None,
        on_look: OnLook = lambda standings: None,
    ) -> T:
        """`finish` gets the folder while it is still locked. After Ctrl-C or `stop`, KeyboardInterrupt follows that."""
        options = self._plan.options
        with contextlib.ExitStack() as locks:
            locks.enter_context(contextlib.redirect_stdout(sys.stdout))  # back, if a tool that timed out has it
            if options.record:
                locks.enter_context(sole_writer(options.record))
            folder = self.folder = RunFolder.new(options.out)
            if not options.record or options.record.resolve() != folder.path.resolve():
                locks.enter_context(sole_writer(folder.path))
            self._refuse_to_overwrite()  # another process may have come and gone since the first look
            folder = RunFolder(folder.path.absolute(), self._runner.redact)  # a tool may change the working folder
            scheduler = Scheduler(self._plan, self._runner, folder, on_look)
            done = scheduler.prepare()
            folder.withdraw_report()
            on_start(done)
            try:
                scheduler.run(on_trial, stop)
            except KeyboardInterrupt:
                finish(folder.path)
                raise
            return finish(folder.path)
