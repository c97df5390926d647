"""Whether an answer names another of a field's values than the recorded one did, such as "business" for "economy"."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

_AN_OPTION = re.compile(r"([A-Za-z][A-Za-z _-]{2,24}?)(?:[_-]\d+)?")  # also the kind of an id, as in gift_card_123
_NO_OPTIONS = frozenset(["yes", "none", "true", "false", "null"])


def choices_in(schema: Any) -> Iterator[list[str]]:
    for name, each in entries_of(schema):
        if name == "enum" and isinstance(each, list):
            yield [option for option in each if isinstance(option, str)]
        else:
            yield from choices_in(each)


def entries_of(value: Any) -> Iterable[tuple[Any, Any]]:
    return value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()


def values_by_field(results: Any) -> dict[str, set[str]]:
    fields = defaultdict(set)

    def walk(value: Any) -> None:
        for name, each in entries_of(value):
            if not isinstance(each, str):
                walk(each)
            elif isinstance(name, str) and (found := _AN_OPTION.fullmatch(each)):
                fields[name].add(found[1])

    walk(results)
    return fields


def other_options(recorded: str, answer: str, results: str, choices: Iterable[Iterable[str]]) -> Iterator[str]:
    """`results` are those that the recorded answer had."""
    for options in map(_spelt, choices):
        if len(options) > 1 and (ours := _named(options, recorded)) and (other := _named(options, answer) - ours):
            held = _named(options, results)
            if (lost := (ours & held) - _named(options, answer)) and (not other <= held or lost == ours):
                yield f"states {min(other)}, where the recorded one has {min(lost)}"


def _spelt(options: Iterable[str]) -> list[str]:
    """The longest first, so that "basic economy" is not also "economy"."""
    return sorted({_plain(each) for each in options if len(each) > len("no")} - _NO_OPTIONS, key=len, reverse=True)


def _plain(text: str) -> str:
    return re.sub("[_-]", " ", text.lower())


def _named(options: Sequence[str], text: str) -> set[str]:
    return set(re.findall(rf"\b({'|'.join(map(re.escape, options))})s?\b", _plain(text)))
