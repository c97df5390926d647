"""Whether a value flowed from a result into a later call's arguments. It sees copies, not decisions or sums."""

import re
from collections.abc import Iterator
from typing import Any

from evalkit.matching.spellings import fold
from evalkit.text import as_text

_TOKEN = re.compile(r"\d{4}-\d\d-\d\d|\d\d?:\d\d|\d+(?:\.\d+)?(?![\w-])|\w+(?:[-.@/]\w+)*")
# What differs between spellings of one value: trailing zeros, and a time's "T" and zero seconds.
_SPELLING = re.compile(r"\.0+\b(?![-.@/]\w)|0(?<=\.\d0)\b|t(?<=-\d\dt)(?=\d\d:)|:(?<=:\d\d:)00\b")
_COMMON_WORDS = frozenset(
    "a an the and or of to in on at is it for with from that this are was has not true false null none".split()
)


def values_in(value: Any) -> Iterator[Any]:
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from values_in(item)
    elif value is not None and not isinstance(value, bool):
        yield value


def tokens(value: Any) -> set[str]:
    """Its words, numbers, ids and dates. An object's keys count, since ids are often kept there."""
    text = as_text(value).replace("\\n", " ").replace("\\t", " ")
    folded = text.lower() if text.isascii() else fold.__wrapped__(text)  # results are too large for its cache
    return set(_TOKEN.findall(_SPELLING.sub("", folded))) - _COMMON_WORDS


def draws_on(arguments: Any, result: Any, already_known: str) -> bool:
    """Whether the arguments hold something from the result that `already_known` did not give."""
    return bool((tokens(list(values_in(arguments))) & tokens(result)) - tokens(already_known))
