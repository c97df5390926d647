"""The public functions."""

import asyncio
import contextlib
import datetime as dt
import gc
import os
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from pathlib import Path
from typing import Any

from evalkit.analysis.audit_results import AuditResults
from evalkit.analysis.results import Results
from evalkit.auditing.auditor import Auditor, OnProgress
from evalkit.auditing.merging import merge_audits
from evalkit.auditing.options import AuditOptions, moment_since, priced_model
from evalkit.auditing.outcome_table import read_outcomes
from evalkit.cases.tools import OfferedTool
from evalkit.config import resolve_options
from evalkit.errors import EvalkitError, EvalkitWarning
from evalkit.files import from_here, refuse_to_replace, sole_writer
from evalkit.json_values import Json
from evalkit.redaction.redactor import Redactor
from evalkit.reporting.audit import report_audit
from evalkit.reporting.run_and_audit import Audit, Run, open_results
from evalkit.reporting.writing import report_run
from evalkit.running.execution import Execution
from evalkit.running.options import RunOptions
from evalkit.running.plan import Plan, make_plan
from evalkit.store.audit_folder import AUDIT_FILES, AuditFolder
from evalkit.store.run_folder import RunFolder
from evalkit.tools.toolbox import Toolbox, open_toolbox
from evalkit.tools.worker_threads import on_a_thread
from evalkit.traces.format import format_named
from evalkit.traces.inputs import Inputs
from evalkit.workers import RARE_COLLECTIONS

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
    return carry_out(options | {"datasets": datasets, "models": models, "strategies": strategies, "out": out}, config)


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
            return carry_out(given, config, loop=loop, stop=stop)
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


def carry_out(
    given: Json,
    config: StrPath | None,
    finish: Callable[[Path], Results] = report_run,
    loop: asyncio.AbstractEventLoop | None = None,
    stop: Future[None] | None = None,
) -> Run:
    """With `finish=Results`, no report is written."""
    out = given.get("out")
    try:
        resolved = resolve_options(given, Path(config) if config else None)
        if not (resolved.models or resolved.model_presets or resolved.replay or resolved.agent):
            raise EvalkitError("Name the models to run, as in models=['openai:parallel@sim'].")
        with planned(resolved, loop) as plan:
            results = Execution(plan).run(finish, stop=stop)
    except EvalkitError:
        if out and (given.get("overwrite") or given.get("resume")):
            RunFolder(Path(out)).fail_junit()
        raise
    return Run(Path(out) if out else from_here(results.folder.path), results)


def audit(
    files: StrPath | Sequence[StrPath],
    *,
    out: StrPath | None = None,
    tools: Any = None,
    format: str | None = None,
    outcomes: StrPath | None = None,
    since: str | dt.date | None = None,
    price_as: str | None = None,
    workers: int = 1,
    overwrite: bool = False,
) -> Audit:
    """Find the waste in traces, sessions or traffic, write the audit's folder, and return its tables.

    `tools` says which tools have side effects, and is not run. What could not be read is named in a warning.
    With several `workers`, a script needs the `if __name__ == "__main__":` that multiprocessing asks for.
    """
    paths = [Path(files)] if isinstance(files, str | os.PathLike) else list(map(Path, files))
    given = [] if tools is None else tools if isinstance(tools, list | tuple) else [tools]
    results = write_an_audit(
        paths,
        Path(out) if out else None,
        given,
        overwrite=overwrite,
        format=format,
        outcomes=outcomes,
        since=since,
        price_as=price_as,
        workers=workers,
    )
    for problem in results.notes.problems:
        warnings.warn(f"Not read: {problem}", EvalkitWarning, stacklevel=2)
    path, results.folder = results.folder.path, AuditFolder(results.folder.path.resolve())
    return Audit(path, results)


def write_an_audit(
    paths: Sequence[Path],
    out: Path | None,
    tools: Sequence[Any],
    *,
    overwrite: bool,
    format: str | None = None,
    outcomes: StrPath | None = None,
    since: str | dt.date | None = None,
    price_as: str | None = None,
    workers: int = 1,
    on_progress: OnProgress = lambda *_: None,
) -> AuditResults:
    inputs = Inputs.among([path.expanduser() for path in paths], out)
    if outcomes:
        inputs.files = [each for each in inputs.files if each.resolve() != Path(outcomes).resolve()]

    read = [*inputs.files, *tools, outcomes]
    if out:
        _refuse_to_overwrite(AuditFolder(out), read, overwrite=overwrite)
    options = AuditOptions(
        definitions_of(tools),
        format_named(format) if format else None,
        read_outcomes(Path(outcomes)) if outcomes else {},
        moment_since(since) if since else None,
        priced_model(price_as) if price_as else None,
        workers,
    )
    with _rare_collections(), contextlib.closing(Auditor(inputs, options, on_progress)) as auditor:
        auditor.read()
        folder = AuditFolder.new(out)
        with sole_writer(folder.path):
            _refuse_to_overwrite(folder, read, overwrite=overwrite)  # another process may have come and gone since
            auditor.write(folder.path)
            return report_audit(folder.path)


def report_audits(paths: Sequence[Path], out: Path | None, *, overwrite: bool) -> AuditResults:
    """Of one audit, in its own folder unless another is named; or of several as one."""
    if len(paths) == 1 and (out is None or out.resolve() == paths[0].resolve()):
        with sole_writer(paths[0]):
            return report_audit(paths[0])
    parts = list(map(AuditFolder, paths))
    if other := next((part for part in parts if not part.holds_an_audit), None):
        raise EvalkitError(f"{other.path} is not an audit. Audits merge only with audits.")
    for part in parts:
        part.manifest()
    folder = AuditFolder.new(out)
    with sole_writer(folder.path), _rare_collections():
        _refuse_to_overwrite(folder, [part.trials_file for part in parts], overwrite=overwrite)
        merge_audits(parts, folder)
        return report_audit(folder.path)


def _refuse_to_overwrite(folder: AuditFolder, inputs: Sequence[object], *, overwrite: bool) -> None:
    if folder.holds_a_run and not folder.holds_an_audit:
        raise EvalkitError(f"{folder.path} holds a run. Choose another --out.")
    refuse_to_replace(inputs, [folder.path / name for name in AUDIT_FILES])
    if not overwrite:
        folder.refuse_to_overwrite(AUDIT_FILES, "add --overwrite")


@contextlib.contextmanager
def _rare_collections() -> Iterator[None]:
    """An audit makes millions of objects and no cycles, and looking for some would take a third of its time."""
    thresholds = gc.get_threshold()
    gc.set_threshold(RARE_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


def definitions_of(tools: Sequence[Any]) -> dict[str, OfferedTool]:
    with open_toolbox(tools) as toolbox:
        return toolbox.supplied


def load(path: StrPath) -> Run | Audit:
    """Open a run's folder, or an audit's."""
    results = open_results(Path(path).resolve())
    return Run(Path(path), results) if isinstance(results, Results) else Audit(Path(path), results)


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
