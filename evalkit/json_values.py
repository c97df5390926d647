"""JSON that someone else wrote."""

import contextlib
import json
from collections.abc import Sequence
from typing import Any

Json = dict[str, Any]
Location = Sequence[str | int]  # of a value, within nested objects and lists
MAX_NESTING = 64


def listed(value: Any) -> list[Any]:
    """A list as it is, and anything else as a list of one."""
    return value if isinstance(value, list) else [value]


def nests_too_deeply(value: Any) -> bool:
    level = [value]
    for _ in range(MAX_NESTING):
        level = [
            child
            for item in level
            if isinstance(item, dict | list)
            for child in (item.values() if isinstance(item, dict) else item)
        ]
        if not level:
            return False
    return True


def _refuse_constant(name: str) -> None:
    raise ValueError(f"{name} is not JSON")


_STRICT_JSON = json.JSONDecoder(parse_constant=_refuse_constant)


def parse_json(text: str) -> Any:
    """Parse JSON that a model wrote. Raises ValueError for anything else, and for absurd nesting."""
    try:
        value = _STRICT_JSON.decode(text)
    except RecursionError:
        raise ValueError("nested too deeply") from None
    if text.count("[") + text.count("{") >= MAX_NESTING and nests_too_deeply(value):
        raise ValueError("nested too deeply")
    return value


def first(fields: Json, *names: str) -> Any:
    """The first of these fields that has a value."""
    for name in names:  # an audit calls this for every line, and a generator takes twice as long
        if (value := fields.get(name)) is not None:
            return value
    return None


def given(**fields: Any) -> Json:
    """The fields that have a value."""
    return {name: value for name, value in fields.items() if value is not None}


def structured_if_it_is(value: Any) -> Any:
    """The object or list that a text holds as JSON, and anything else as it is."""
    if isinstance(value, str) and value.lstrip().startswith(("{", "[")):
        with contextlib.suppress(ValueError):
            return parse_json(value)
    return value


def merged(body: Json, extra: Json) -> Json:
    """With the fields of `extra`, at every depth."""
    nested = {
        key: merged(body[key], value)
        for key, value in extra.items()
        if isinstance(value, dict) and isinstance(body.get(key), dict)
    }
    return body | extra | nested


def dotted(location: Location) -> str:
    return "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in location).lstrip(".")
