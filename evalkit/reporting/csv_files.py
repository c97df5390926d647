"""Writes CSV files in which no text can become a formula."""

import contextlib
import csv
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from evalkit.store import frames
from evalkit.text import spreadsheet_cell

_ROWS_AT_ONCE = 1000


@contextlib.contextmanager
def csv_file(path: Path, columns: Sequence[str]) -> Iterator[Callable[[Iterable[Iterable[Any]]], None]]:
    """Gives a function that writes rows."""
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
