"""Reads a table as people save it: with any usual separator, and perhaps a title above its header."""

import csv
import io
import re
from collections.abc import Callable, Sequence
from pathlib import Path

from evalkit.errors import EvalkitError
from evalkit.text import listing

_SEPARATORS = ",;\t|"
_ROWS_ABOVE_HEADER = 20


def find_header(path: Path, text: str, required: Sequence[str], name_of: Callable[[str], str]) -> tuple[str, int]:
    """The separator, and the position of the row that has these columns."""
    best: set[str] = set()
    for separator in _SEPARATORS:
        top = "\n".join(text[:100_000].split("\n")[:_ROWS_ABOVE_HEADER])
        for number, row in enumerate(csv.reader(io.StringIO(top), delimiter=separator)):
            best = max(best, set(required).intersection(map(name_of, row)), key=len)
            if len(best) == len(required):
                return separator, number
    lacking = ", ".join(name for name in required if name not in best)
    raise EvalkitError(
        f"{path}: no header row with the columns {listing(list(required))} (missing: {lacking}). "
        "Add one, and separate the cells with commas, semicolons or tabs."
    )


def rows_of(path: Path, text: str, separator: str) -> list[list[str]]:
    # Spaces around a separator are typed by hand; the strict reader is what notices a quote left open.
    padded = re.sub(f'" +(?=[{separator}\n]|$)(?<!"" )', '"', text) if f'" {separator} ' in text else text
    reader = csv.reader(io.StringIO(padded), delimiter=separator, skipinitialspace=True, strict=True)
    rows: list[list[str]] = []
    usual_limit = csv.field_size_limit(max(len(text), csv.field_size_limit()))  # the file's own limit is enough
    try:
        rows.extend(reader)
    except csv.Error as error:
        fix = 'Close the quote, and write a quote inside a quoted cell as "".'
        raise EvalkitError(f"{path}, row {len(rows) + 1}: not valid CSV ({error}). {fix}") from None
    finally:
        csv.field_size_limit(usual_limit)
    return rows
