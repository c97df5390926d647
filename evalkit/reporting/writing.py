"""Writes the files that derive from a run's record."""

import contextlib
from pathlib import Path

from evalkit.analysis.results import Results
from evalkit.auditing.results import AuditResults
from evalkit.errors import EvalkitError, StorageError
from evalkit.files import sole_writer, write_whole
from evalkit.reporting.audit import AUDIT_FILES, write_audit
from evalkit.reporting.csv_files import csv_file, write_frame
from evalkit.reporting.junit import UNFINISHED, JUnitWriter
from evalkit.reporting.page import write_pages
from evalkit.store import frames
from evalkit.store.migrations import may_hold_secrets

_REPORT_FILES = (
    *(f"{name}.csv" for name in ("trials", "turns", "calls", "summary", "comparison", "model_comparison")),
    "ranking.csv",
    "report.html",
    "report.md",
    "junit.xml",
)
RUN_FILES = ("run.json", "trials.jsonl", "cases.jsonl", *_REPORT_FILES)


def withdraw_report(folder: Path) -> None:
    """Until a run has ended, an earlier one's report must not stand for it, even after a `kill -9`."""
    for name in _REPORT_FILES:
        (folder / name).unlink(missing_ok=True)
    write_whole(folder / "junit.xml", UNFINISHED)


def fail_junit(folder: Path) -> None:
    """For a run that a failed command was to replace: CI would take its JUnit file for that command's."""
    if (folder / "junit.xml").is_file() and (folder / "run.json").is_file():
        with contextlib.suppress(EvalkitError, OSError), sole_writer(folder):
            write_whole(folder / "junit.xml", UNFINISHED)


def write_report(results: Results) -> None:
    folder = results.folder.path
    try:
        if isinstance(results, AuditResults):
            write_audit(results)
        else:
            _write_run(results)
        if may_hold_secrets(results.manifest):
            names = AUDIT_FILES if results.manifest.audit else _REPORT_FILES
            results.folder.remove_secrets_from(name for name in names if ".json" not in name)
    except OSError as error:
        raise StorageError(
            f"{folder}: the report could not be written ({error.strerror}). The trials are kept. "
            f"Make room, then run: evalkit report {folder} --out {folder}"
        ) from None


def _write_run(results: Results) -> None:
    folder = results.folder.path
    write_frame(folder / "trials.csv", results.trials[list(results.trial_columns)])
    for name in ("summary", "comparison", "model_comparison", "ranking"):
        write_frame(folder / f"{name}.csv", getattr(results, name))
    with (
        csv_file(folder / "turns.csv", (*results.key, *frames.TURN_COLUMNS)) as write_turns,
        csv_file(folder / "calls.csv", (*results.key, *frames.CALL_COLUMNS)) as write_calls,
        (folder / "junit.xml").open("w", encoding="utf-8") as junit_file,
    ):
        junit = JUnitWriter(junit_file, results)
        for trial in results.folder.trials_at(results.trials.index):
            write_turns(results.turn_rows(trial))
            write_calls(results.call_rows(trial))
            junit.add(trial)
        junit.close()
    write_pages(results)
