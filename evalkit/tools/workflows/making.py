"""What the worlds are made with. Every fact comes from a hash, so it is the same everywhere and cannot be guessed."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from evalkit.tools.errors import BadArguments
from evalkit.tools.marking import tool

T = TypeVar("T")
PAGE = 5
changes = tool(side_effects=True, parallel_safe=False)


def _hash(*key: object) -> str:
    return hashlib.sha256(repr(key).encode()).hexdigest()


def number(low: int, high: int, *key: object) -> int:
    return low + int(_hash(*key), 16) % (high - low + 1)


def one_of(options: Sequence[T], *key: object) -> T:
    return options[number(0, len(options) - 1, *key)]


def in_turn(options: Sequence[T], position: int) -> T:
    return options[position % len(options)]


def new_id(prefix: str, *key: object) -> str:
    return f"{prefix}-{_hash(prefix, *key)[:5].upper()}"


def found(table: Mapping[str, T], key: str) -> T:
    if key not in table:
        raise BadArguments(f"'{key}' was not found.")
    return table[key]


@dataclass
class Page:
    """Some ids of a list, and the way to the rest."""

    ids: list[str]
    next_cursor: str | None


def page_of(ids: Sequence[str], cursor: str | None) -> Page:
    starts = {new_id("PAGE", ids[start]): start for start in range(PAGE, len(ids), PAGE)}
    start = found(starts, cursor) if cursor else 0
    return Page(list(ids[start : start + PAGE]), next((name for name, at in starts.items() if at > start), None))
