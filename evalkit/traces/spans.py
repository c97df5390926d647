"""Spans and log records, whichever format held them."""

import contextlib
import json
from dataclasses import dataclass, field
from typing import Any

from evalkit.json_values import Json, structured_if_it_is


@dataclass
class Event:
    """A log record, or an event on a span."""

    name: str
    attributes: Json
    body: Any = None
    time: float | None = None
    trace: str | None = None
    span: str | None = None


@dataclass
class Span:
    """One timed piece of work. `conventions.py` reads what its attributes mean."""

    name: str
    attributes: Json
    scope: str = ""
    trace: str | None = None
    id: str | None = None
    parent: str | None = None
    start: float | None = None
    end: float | None = None
    error: str | None = None
    events: list[Event] = field(default_factory=list)
    dropped_attributes: bool = False
    format: str = ""


def structured(value: Any) -> Any:
    """An attribute cannot always hold a structure, and then holds its JSON. Raises ValueError for broken JSON."""
    return json.loads(value) if isinstance(value, str) and value.lstrip().startswith(("{", "[")) else value


def unflattened(attributes: Json, prefix: str) -> list[Any]:
    """The list that was written as PREFIX.0.a.b, PREFIX.1.a.b and so on."""
    tree: Json = {}
    for name, value in attributes.items():
        if name.startswith(prefix) and name[len(prefix) : len(prefix) + 1] == ".":
            *path, last = name[len(prefix) + 1 :].split(".")
            node = tree
            for step in path:
                if not isinstance(node.get(step), dict):
                    node[step] = {}
                node = node[step]
            node.setdefault(last, value)
    items = _with_lists({key: item for key, item in tree.items() if key.isdecimal()})
    return items or structured_if_it_is(attributes.get(prefix)) or []


def _with_lists(node: Any) -> Any:
    if not isinstance(node, dict):
        return node
    if node and all(key.isdecimal() for key in node):
        return [_with_lists(node[key]) for key in sorted(node, key=int)]
    return {key: _with_lists(item) for key, item in node.items()}


def decoded_text(value: Any) -> Any:
    """The text that a JSON string holds, and anything else as it is."""
    if isinstance(value, str) and value.startswith('"'):
        with contextlib.suppress(ValueError):
            return json.loads(value)
    return value
