"""Reads the file of --outcomes."""

from pathlib import Path

from evalkit.datasets.csv_rows import find_header, rows_of
from evalkit.errors import EvalkitError
from evalkit.files import read_text
from evalkit.traces.outcomes import outcome_of
from evalkit.trial import Outcome

_COLUMNS = ("conversation", "outcome")


def read_outcomes(path: Path) -> dict[str, Outcome]:
    """By conversation. A row with no outcome is passed over."""
    text = read_text(path, max_megabytes=200)
    separator, top = find_header(path, text, _COLUMNS, _column_name)
    rows = rows_of(path, text, separator)
    header = list(map(_column_name, rows[top]))
    outcomes: dict[str, Outcome] = {}
    for number, row in enumerate(rows[top + 1 :], top + 2):
        cells, place = dict(zip(header, map(str.strip, row), strict=False)), f"{path}, row {number}"
        name, said = (cells.get(each, "") for each in _COLUMNS)
        if not said or list(map(_column_name, row)) == header:
            continue
        if not (outcome := outcome_of(said)):
            raise EvalkitError(f"{place}: the outcome '{said}' is not known. Write good or bad, or leave it empty.")
        if not name:
            raise EvalkitError(f"{place}: it has no conversation. Give the trace's id, or a case such as c17.")
        if outcomes.setdefault(name, outcome) != outcome:
            raise EvalkitError(f"{place}: '{name}' is both good and bad. Remove one of its rows.")
    return outcomes


def _column_name(cell: str) -> str:
    name = cell.strip().lower().replace(" ", "_")
    return "conversation" if name == "conversation_id" else name
