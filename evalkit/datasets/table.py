"""Reads cases from CSV: one row per step."""

import re
import unicodedata
import warnings
from pathlib import Path
from typing import Any

from evalkit.datasets import csv_rows
from evalkit.datasets.documents import Document
from evalkit.errors import EvalkitError, EvalkitWarning, closest
from evalkit.json_values import Json, Location, parse_json
from evalkit.matching import spellings
from evalkit.matching.spellings import fold

_REQUIRED = ("case", "prompt", "tool")
_COLUMNS = (*_REQUIRED, "step", "args", "after", "returns", "answer", "tags", "group", "optional")
_NOT_IN_A_TABLE = ("history", "then", "plans", "if_asked", "state", "end_state", "judge")
_MONTH = "(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
_LOST_IN_SAVING = (
    (
        re.compile(r"-?\d([.,]\d+)?E[+-]\d\d"),
        "is a number that may have lost digits. Format the cell to show them all.",
    ),
    (re.compile(r"#{3,}|#(N/A|NAME\?|[A-Z/0]+!)"), "is a spreadsheet's error. Correct the cell, and save it again."),
    (
        re.compile(rf"\d\d?-{_MONTH}|{_MONTH}-\d\d"),
        "is a date that has lost its year or day. Write it like 2025-05-01.",
    ),
)


def read_csv(path: Path, text: str) -> Document:
    separator, header_row = csv_rows.find_header(path, text, _REQUIRED, _column_name)
    rows = csv_rows.rows_of(path, text, separator)
    header = [_column_name(cell) for cell in rows[header_row]]
    for name in header:
        if name and header.count(name) > 1:
            raise EvalkitError(f"{path}, row {header_row + 1}: the column '{name}' is there twice. Remove one.")
        if name in _NOT_IN_A_TABLE:
            problem = f"CSV cannot express `{name}`, so this column is not read. Use YAML or JSON for such cases."
            warnings.warn(f"{path}, row {header_row + 1}: {problem}", EvalkitWarning, stacklevel=1)
            continue
        # Other columns are the user's own notes, but a near miss would silently drop what it holds.
        if name and name not in _COLUMNS and (meant := closest(name, set(_COLUMNS) - set(header))):
            raise EvalkitError(f"{path}, row {header_row + 1}: unknown column '{name}'. Did you mean '{meant}'?")

    cases: dict[str, Json] = {}
    rows_of: dict[str, list[int]] = {}  # a case's first row, then the row of each step
    case_id = ""
    for number, row in enumerate(rows[header_row + 1 :], header_row + 2):
        cells = {
            name: cell.strip() for name, cell in zip(header, row, strict=False) if name in _COLUMNS and cell.strip()
        }
        place = f"{path}, row {number}"
        if any(cell.strip() for cell in row[len(header) :]):
            raise EvalkitError(f"{place}: more cells than columns. Put quotes around a cell that holds '{separator}'.")
        if not cells or [_column_name(cell) for cell in row] == header:
            continue
        if "case" not in cells and (
            not case_id or cells.get("prompt", cases[case_id]["prompt"]) != cases[case_id]["prompt"]
        ):
            raise EvalkitError(f"{place}, case: it is empty. Give the case an id.")
        case_id = unicodedata.normalize("NFC", cells.get("case", case_id))  # merged cells are saved as empty ones
        case = cases.setdefault(case_id, {"id": case_id, "prompt": None})
        rows_of.setdefault(case_id, [number])
        _read_row(case, cells, place, separator)
        if "tool" in cells:
            rows_of[case_id].append(number)
    for case_id, case in cases.items():
        if case["prompt"] is None:
            meant = closest(case_id, [other for other in cases if other != case_id])
            fix = f"Did you mean '{meant}'?" if meant else "Give it one, or remove the row."
            raise EvalkitError(f"{path}, row {rows_of[case_id][0]}, prompt: the case '{case_id}' has no prompt. {fix}")

    def place_of(location: Location) -> str | None:
        if not location:
            return None
        numbers = list(rows_of.values())[int(location[0])]
        in_step = len(location) > 2 and location[1] == "steps"
        return f"row {numbers[int(location[2]) + 1 if in_step else 0]}"

    return Document(path, list(cases.values()), place_of)


def _column_name(cell: str) -> str:
    return cell.strip().lower()


def _read_row(case: Json, cells: dict[str, str], place: str, separator: str) -> None:
    for name in ("prompt", "group"):
        if name in cells:
            if case.get(name) not in (None, cells[name]):
                raise EvalkitError(
                    f"{place}, {name}: the case '{case['id']}' has another one above. Use a new case id"
                    f"{', or YAML and `then` for a second user message' if name == 'prompt' else ''}."
                )
            case[name] = cells[name]
    for name, separators in (("answer", ";|"), ("tags", ",;| ")):
        for value in _listed(cells, name, separators, place):
            if name == "answer" and isinstance(value, str):
                value = _fact(value, f"{place}, answer", decimal_comma=separator == ";")
            if value not in case.setdefault(name, []):
                case[name].append(value)
    if "tool" not in cells:
        if stray := cells.keys() & {"step", "args", "after", "returns"}:
            raise EvalkitError(f"{place}, tool: it is empty, but the row has {min(stray)}. Name the tool.")
        return
    step: Json = {"tool": cells["tool"], "after": _listed(cells, "after", ",;| ", place), "id": cells.get("step")}
    step |= {name: _json_cell(cells, name, place) for name in ("args", "returns") if name in cells}
    if "optional" in cells:
        step["optional"] = cells["optional"].lower()
    case.setdefault("steps", []).append(step)


def _fact(cell: str, place: str, *, decimal_comma: bool) -> Any:
    """A spreadsheet saves what it showed, which is not always what was typed."""
    if len(spellings.whole_date(fold(cell))) > 1:
        raise EvalkitError(f"{place}: '{cell}' could be two dates. Write it like 2025-05-01.")
    for pattern, problem in _LOST_IN_SAVING:
        if pattern.fullmatch(cell):
            raise EvalkitError(f"{place}: '{cell}' {problem}")
    if decimal_comma and re.fullmatch(r"-?[1-9]\d{0,2}\.\d{3}", cell):
        problem = f"'{cell}' could have decimals or thousands, so both match. Write it with no thousands separator."
        warnings.warn(f"{place}: {problem}", EvalkitWarning, stacklevel=1)
        return {"$any_of": [float(cell), int(cell.replace(".", ""))]}
    return cell


def _listed(cells: dict[str, str], name: str, separators: str, place: str) -> list[Any]:
    cell = cells.get(name, "")
    if cell.startswith(("[", "{")):
        value = _json_cell(cells, name, place)
        return value if isinstance(value, list) else [value]
    return [part.strip() for part in re.split(f"[{separators}]", cell) if part.strip()]


def _json_cell(cells: dict[str, str], name: str, place: str) -> Any:
    try:
        return parse_json(cells[name])
    except ValueError as error:
        fix = 'Write it like {"city": "Tokyo"}, with straight double quotes.'
        raise EvalkitError(f"{place}, {name}: not valid JSON ({error}). {fix}") from None
