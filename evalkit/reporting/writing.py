"""Writes the files that derive from a run's record."""

import contextlib
import csv
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from evalkit.analysis import frames
from evalkit.analysis.results import Results
from evalkit.errors import EvalkitError, StorageError
from evalkit.files import sole_writer, write_whole
from evalkit.reporting.junit import UNFINISHED, JUnitWriter
from evalkit.reporting.page import write_pages
from evalkit.text import spreadsheet_cell

_REPORT_FILES = (
    *(f"{name}.csv" for name in ("trials", "turns", "calls", "summary", "comparison", "model_comparison")),
    "report.html",
    "report.md",
    "junit.xml",
)
RUN_FILES = ("run.json", "trials.jsonl", "cases.jsonl", *_REPORT_FILES)
_ROWS_AT_ONCE = 1000


@contextlib.contextmanager
def csv_file(path: Path, columns: Sequence[str]) -> Iterator[Callable[[Iterable[Iterable[Any]]], None]]:
    """Gives a function that writes rows. No text in them can become a formula."""
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(columns)
        yield lambda rows: writer.writerows(
            [spreadsheet_cell(cell) if cell and type(cell) is str else cell for cell in row] for row in rows
        )


def write_frame(path: Path, frame: pd.DataFrame) -> None:
    with csv_file(path, list(frame.columns)) as write:
        for start in range(0, len(frame), _ROWS_AT_ONCE):
            write(frames.plain_rows(frame.iloc[start : start + _ROWS_AT_ONCE]))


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
        for name in ("trials", "summary", "comparison", "model_comparison"):
            write_frame(folder / f"{name}.csv", getattr(results, name))
        with (
            csv_file(folder / "turns.csv", (*frames.KEY, *frames.TURN_COLUMNS)) as write_turns,
            csv_file(folder / "calls.csv", (*frames.KEY, *frames.CALL_COLUMNS)) as write_calls,
            (folder / "junit.xml").open("w", encoding="utf-8") as junit_file,
        ):
            junit = JUnitWriter(junit_file, results)
            for trial in results.folder.trials_at(results.trials.index):
                write_turns(frames.turn_rows(trial.key, trial.turns))
                write_calls(frames.call_rows(trial.key, trial.turns))
                junit.add(trial)
            junit.close()
        write_pages(results)
    except OSError as error:
        raise StorageError(
            f"{folder}: the report could not be written ({error.strerror}). The trials are kept. "
            f"Make room, then run: evalkit report {folder} --out {folder}"
        ) from None
