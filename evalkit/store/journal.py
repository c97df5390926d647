"""A file that only grows, a line of JSON at a time, and that a kill may leave with a torn line."""

import contextlib
import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any


def append_entries(path: Path, entries: Iterable[list[Any]]) -> None:
    """Each starts a line, so that it never joins a torn one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a", encoding="utf-8") as file:
        file.writelines(f"\n{json.dumps(each)}" for each in entries)


def entries_in(path: Path) -> Iterator[list[Any]]:
    for line in path.read_text(encoding="utf-8", errors="replace").splitlines() if path.exists() else ():
        with contextlib.suppress(ValueError):
            yield json.loads(line)
