"""The public functions, and the one path by which every run is carried out."""

import asyncio
import contextlib
import gc
import os
import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from pathlib import Path
from typing import Any

from evalkit.agents.base import Agent
from evalkit.analysis.results import Results
from evalkit.auditing.auditor import Auditor, OnProgress
from evalkit.auditing.results import AuditResults
from evalkit.cases.tools import OfferedTool
from evalkit.config import resolve_options
from evalkit.errors import EvalkitError, EvalkitWarning
from evalkit.files import from_here, refuse_to_replace, sole_writer
from evalkit.json_values import Json
from evalkit.redaction.redactor import Redactor
from evalkit.reporting.audit import AUDIT_FILES
from evalkit.reporting.run import Run
from evalkit.reporting.writing import RUN_FILES, fail_junit, withdraw_report, write_report
from evalkit.running.options import RunOptions
from evalkit.running.plan import Plan, make_plan
from evalkit.running.runner import TrialRunner
from evalkit.running.scheduler import Scheduler, refuse_to_replace_cassettes
from evalkit.store.folder import RunFolder
from evalkit.tools.toolbox import Toolbox, open_toolbox
from evalkit.tools.worker_threads import on_a_thread
from evalkit.traces.inputs import Inputs
from evalkit.trial import Trial

StrPath = str | os.PathLike[str]


def run(
    datasets: StrPath | Sequence[StrPath] | None = None,
    *,
    models: str | Sequence[str] | None = None,
    strategies: str | Sequence[str] | None = None,
    out: StrPath | None = None,
    config: StrPath | None = None,
    **options: Any,
) -> Run:
    """Run the cases, write the run's folder, and return its tables.

    `options` are the flags of `evalkit run` as keywords, such as `repeats=3`, `tags=["quick"]` or `replay="cassettes"`.
    `tools` also takes functions, toolsets and frameworks' tools.
    Raises EvalkitError for bad input, before anything is sent.
    """
    return _run(options | {"datasets": datasets, "models": models, "strategies": strategies, "out": out}, config)


async def run_async(
    datasets: StrPath | Sequence[StrPath] | None = None,
    *,
    models: str | Sequence[str] | None = None,
    strategies: str | Sequence[str] | None = None,
    out: StrPath | None = None,
    config: StrPath | None = None,
    **options: Any,
) -> Run:
    """As `run`, with async tools on the caller's event loop, so that they can use its clients and pools.

    Requests are timed on another thread, which a busy loop does not hold up. Cancelling keeps the finished trials.
    """
    given = options | {"datasets": datasets, "models": models, "strategies": strategies, "out": out}
    loop, stop = asyncio.get_running_loop(), Future[None]()

    def until_stopped() -> Run | None:
        with contextlib.suppress(KeyboardInterrupt):
            return _run(given, config, loop, stop)
        return None

    ended = asyncio.wrap_future(on_a_thread(until_stopped))
    try:
        finished = await asyncio.shield(ended)
    except asyncio.CancelledError:
        stop.set_result(None)
        await ended  # its toolsets close on this loop
        raise
    assert finished is not None
    return finished


def _run(
    given: Json, config: StrPath | None, loop: asyncio.AbstractEventLoop | None = None, stop: Future[None] | None = None
) -> Run:
    out = given["out"]
    try:
        resolved = resolve_options(given, Path(config) if config else None)
        if not (resolved.models or resolved.model_presets or resolved.replay or resolved.agent):
            raise EvalkitError("Name the models to run, as in models=['openai:parallel@sim'].")
        with planned(resolved, loop) as plan:
            results = Execution(plan).run(stop=stop)
    except EvalkitError:
        if out and (given.get("overwrite") or given.get("resume")):
            fail_junit(Path(out))
        raise
    return Run(Path(out) if out else from_here(results.folder.path), _results=results)


def audit(
    files: StrPath | Sequence[StrPath], *, out: StrPath | None = None, tools: Any = None, overwrite: bool = False
) -> Run:
    """Find the wasted round trips in traces, message logs or traffic, write the audit's folder, and return its tables.

    `tools` says which tools have side effects, and is not run. What could not be read is named in a warning.
    """
    paths = [Path(files)] if isinstance(files, str | os.PathLike) else list(map(Path, files))
    given = [] if tools is None else tools if isinstance(tools, list | tuple) else [tools]
    results = write_an_audit(paths, Path(out) if out else None, given, overwrite=overwrite)
    for problem in results.notes.problems:
        warnings.warn(f"Not read: {problem}", EvalkitWarning, stacklevel=2)
    return Run(results.folder.path)


def write_an_audit(
    paths: Sequence[Path],
    out: Path | None,
    tools: Sequence[Any],
    *,
    overwrite: bool,
    on_progress: OnProgress = lambda *_: None,
) -> AuditResults:
    inputs = Inputs.among(paths, out)

    def refuse_to_overwrite(folder: RunFolder) -> None:
        if folder.holds_a_run and not folder.holds_an_audit:
            raise EvalkitError(f"{folder.path} holds a run. Choose another --out.")
        refuse_to_replace([*inputs.files, *tools], [folder.path / name for name in AUDIT_FILES])
        if not overwrite:
            folder.refuse_to_overwrite(AUDIT_FILES, "add --overwrite")

    if out:
        refuse_to_overwrite(RunFolder(out))
    with _rare_collections(), contextlib.closing(Auditor(inputs, definitions_of(tools), on_progress)) as auditor:
        auditor.read()
        folder = RunFolder.new(out)
        with sole_writer(folder.path):
            refuse_to_overwrite(folder)  # another process may have come and gone since the first look
            auditor.write(folder.path)
            write_report(results := AuditResults(folder.path))
    return results


@contextlib.contextmanager
def _rare_collections() -> Iterator[None]:
    """An audit makes millions of objects and no cycles, and looking for some would take a third of its time."""
    thresholds = gc.get_threshold()
    gc.set_threshold(100_000)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


def definitions_of(tools: Sequence[Any]) -> dict[str, OfferedTool]:
    with open_toolbox(tools) as toolbox:
        return toolbox.supplied


def load(path: StrPath) -> Run:
    """Open a run's folder, or an audit's."""
    return Run(Path(path))


@contextlib.contextmanager
def planned(options: RunOptions, loop: asyncio.AbstractEventLoop | None = None) -> Iterator[Plan]:
    with opened_tools(options, loop) as toolbox:
        yield make_plan(options, toolbox)


@contextlib.contextmanager
def opened_tools(options: RunOptions, loop: asyncio.AbstractEventLoop | None = None) -> Iterator[Toolbox]:
    servers = options.mcp_servers
    with contextlib.ExitStack() as stack:
        try:
            toolbox = stack.enter_context(open_toolbox(options.tools, servers, loop))
        except EvalkitError as error:  # it quotes the user's own code or command
            variables = (options.api_key_env, *(preset.api_key_env for preset in options.model_presets.values()))
            keys = [os.environ.get(name or "", "") for name in variables]
            redact = Redactor([*keys, *(secret for server in servers for secret in server.secrets)])
            raise EvalkitError(redact(str(error))) from None
        yield toolbox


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
        on_start: Callable[[int], None] = lambda done: None,
        on_trial: Callable[[Trial], None] = lambda trial: None,
        stop: Future[None] | None = None,
    ) -> Results:
        """After Ctrl-C or `stop`, the report of the finished trials is written before KeyboardInterrupt is raised."""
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
            scheduler = Scheduler(self._plan, self._runner, folder)
            done = scheduler.prepare()
            withdraw_report(folder.path)
            on_start(done)
            try:
                scheduler.run(on_trial, stop)
            except KeyboardInterrupt:
                write_report(Results(folder.path))
                raise
            results = Results(folder.path)
            write_report(results)
            return results
