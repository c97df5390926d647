"""Whether a value flowed from a result into a later call's arguments. It sees copies, not decisions or sums."""

import contextlib
import re
from collections.abc import Iterator
from typing import Any

from evalkit.cases.spellings import fold
from evalkit.text import as_text
from evalkit.trace import parse_json

_TOKEN = re.compile(r"\d{4}-\d\d-\d\d|\d+(?:\.\d+)?(?![\w-])|\w+(?:[-.@/]\w+)*")
_COMMON_WORDS = frozenset(
    ["the", "and", "for", "with", "from", "that", "this", "are", "was", "has", "not", "true", "false", "null", "none"]
)


def _values(value: Any) -> Iterator[Any]:
    if isinstance(value, str) and value.lstrip().startswith(("{", "[")):
        with contextlib.suppress(ValueError):
            value = parse_json(value)
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _values(item)
    elif value is not None and not isinstance(value, bool):
        yield value


def _tokens(value: Any) -> set[str]:
    found = {token for item in _values(value) for token in _TOKEN.findall(fold(as_text(item)))}
    numbers = {f"{float(token):.15g}" for token in found if token.replace(".", "", 1).isdecimal()}
    words = {
        token
        for token in found
        if not token.replace(".", "", 1).isdecimal() and (len(token) > 2 or not token.isalpha())
    }
    return numbers | words - _COMMON_WORDS


def draws_on(arguments: Any, result: Any, already_known: str) -> bool:
    """Whether the arguments hold something from the result that `already_known` did not give."""
    return bool((_tokens(arguments) & _tokens(result)) - _tokens(" ." + already_known))
