"""How a trial's end state differs from the expected one."""

import re
from collections.abc import Iterator
from typing import Any

from evalkit.cases.describing import described
from evalkit.cases.documents import Location, dotted
from evalkit.cases.matchers import ABSENT, is_number, matcher_name, matches
from evalkit.cases.model import Case
from evalkit.text import as_text, shorten


def differences(case: Case, expected: Any, actual: Any, location: Location = ()) -> Iterator[str]:
    """A sentence for each. Keys that are not expected are ignored, but `{}` means empty."""
    if expected and isinstance(expected, dict) and isinstance(actual, dict) and not matcher_name(expected):
        for key, value in expected.items():
            yield from differences(case, value, actual.get(key, ABSENT), (*location, key))
    elif isinstance(expected, list) and isinstance(actual, list) and len(expected) == len(actual):
        for position, pair in enumerate(zip(expected, actual, strict=True)):
            yield from differences(case, *pair, (*location, position))
    elif not _holds(case, expected, actual):
        found = "missing" if actual is ABSENT else shorten(as_text(actual), 300)
        wanted = shorten(described(expected), 300)
        yield f"At the end, {dotted(location) or 'the state'} is {found}, and should be {wanted}."


def _holds(case: Case, expected: Any, actual: Any) -> bool:
    if is_number(expected) and isinstance(actual, str) and re.fullmatch(r"-?\d+\.\d+", actual):
        actual = float(actual)  # as a Decimal is stored
    return bool(actual == {}) if expected == {} else matches(expected, actual, zone=case.zone)
