"""Expected values: checking their form, matching arguments and results against them, and giving an example."""

import datetime as dt
import math
import re
from functools import lru_cache
from typing import Any

from evalkit.cases import spellings
from evalkit.cases.spellings import fold
from evalkit.errors import suggest
from evalkit.text import as_text
from evalkit.trace import Json, listed

# Each matcher, and the keys that may stand beside it.
MATCHERS = {
    "$any_of": (),
    "$contains": (),
    "$regex": ("$example",),
    "$optional": (),
    "$date": (),
    "$time": (),
    "$number": ("$tolerance",),
    "$pair": (),
    "$bfcl": (),
}
ABSENT: Any = object()


class NoExample(Exception):
    """An expected value says what would match, but names nothing that does."""


def matcher_name(expected: Any) -> str | None:
    return next((key for key in expected if key in MATCHERS), None) if isinstance(expected, dict) else None


def check_form(expected: Any, *, in_answer: bool = False) -> None:
    """Raises ValueError for an expected value that could never match as its author meant."""
    name = matcher_name(expected)
    if isinstance(expected, dict) and (name or any(key.startswith("$") for key in expected)):
        for key in expected:
            if name is None or key not in (name, *MATCHERS[name]):
                known = MATCHERS[name] if name else MATCHERS
                raise ValueError(f"'{key}' does not belong in this matcher. {suggest(key, known)}")
        _check_operand(str(name), expected, in_answer)
    elif in_answer and (isinstance(expected, dict | list) or expected is None or not as_text(expected).strip()):
        raise ValueError("a fact must be text, a number or a matcher. Put text with a colon in quotes.")
    elif isinstance(expected, dict | list):
        for value in expected.values() if isinstance(expected, dict) else expected:
            check_form(value)


def _check_operand(name: str, expected: Json, in_answer: bool) -> None:
    operand = expected[name]
    if name in ("$any_of", "$pair", "$bfcl"):
        if not isinstance(operand, list) or not operand or (name == "$pair" and len(operand) != 2):
            raise ValueError(f"{name} takes a list{' of a label and a value' if name == '$pair' else ' of values'}.")
        if name == ("$bfcl" if in_answer else "$pair"):
            raise ValueError(f"{name} does not work in {'an answer' if in_answer else 'arguments or results'}.")
        for option in operand if name != "$bfcl" else ():
            check_form(option, in_answer=in_answer)
    elif name == "$optional":
        check_form(operand, in_answer=in_answer)
    elif name == "$number" and not (is_number(operand) and is_number(expected.get("$tolerance", 0))):
        raise ValueError("$number and $tolerance take a number without quotes, such as 7.5.")
    elif name == "$contains" and (isinstance(operand, dict | list) or not as_text(operand).strip()):
        raise ValueError("$contains takes some text.")
    elif name == "$date" and not (isinstance(operand, str) and iso_moment(operand)):
        raise ValueError(f"$date takes a date written as 2025-05-01 or 2025-05-01T09:30, not '{operand}'.")
    elif name == "$time" and not re.fullmatch(r"([01]?\d|2[0-3]):[0-5]\d", str(operand)):
        raise ValueError(f"$time takes a time written as 14:30, not '{operand}'.")
    elif name == "$regex":
        try:
            pattern = re.compile(str(operand), re.IGNORECASE)
        except re.error as error:
            raise ValueError(f"$regex is not a valid pattern: {error}.") from None
        if "$example" in expected and not pattern.search(as_text(expected["$example"])):
            raise ValueError("$example does not match its $regex.")


def is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


@lru_cache(maxsize=1024)
def iso_moment(text: str) -> dt.datetime | None:
    try:
        return dt.datetime.fromisoformat(text.strip())
    except ValueError:
        return None


def arguments_match(expected: Json, actual: Json, *, exact: bool) -> bool:
    if exact and not actual.keys() <= expected.keys():
        return False
    return all(matches(value, actual.get(key, ABSENT), exact=exact) for key, value in expected.items())


def result_matches(expected: Any, output: Any) -> bool:
    """A single expected value may be any one field of an object."""
    return matches(expected, output) or (
        isinstance(output, dict) and any(matches(expected, v) for v in output.values())
    )


def matches(expected: Any, actual: Any, *, exact: bool = False) -> bool:
    name = matcher_name(expected)
    if name == "$optional":
        return actual is ABSENT or actual is None or matches(expected[name], actual, exact=exact)
    if name == "$any_of":
        return any(matches(option, actual, exact=exact) for option in expected[name])
    if name == "$bfcl":
        return _bfcl_allows(expected[name], actual)
    if actual is ABSENT:
        return False
    if name == "$number" and is_number(actual):
        return _is_close(expected, actual)
    if name == "$contains":
        return fold(as_text(expected[name])) in fold(as_text(actual))
    if name == "$regex":
        return re.search(str(expected[name]), as_text(actual), re.IGNORECASE) is not None
    if name == "$date" and ":" in expected[name] and isinstance(actual, str) and (given := iso_moment(actual)):
        wanted = dt.datetime.fromisoformat(expected[name].strip())
        # An expected time with no zone is the user's own, so it is compared as written.
        return wanted == (given if wanted.tzinfo else given.replace(tzinfo=None)).replace(
            second=wanted.second, microsecond=0
        )
    if name:
        return isinstance(actual, str) and bool(spelled(expected, fold(actual)))
    if isinstance(expected, dict):
        return isinstance(actual, dict) and arguments_match(expected, actual, exact=exact)
    if isinstance(expected, list):
        same_length = isinstance(actual, list) and len(actual) == len(expected)
        return same_length and all(matches(want, got, exact=exact) for want, got in zip(expected, actual, strict=True))
    if is_number(expected) and is_number(actual):
        return bool(expected == actual) or (
            float in (type(expected), type(actual)) and _is_close({"$number": expected}, actual)
        )
    if isinstance(expected, str) and isinstance(actual, float) and re.fullmatch(r"-?\d+(\.\d+)?", expected):
        return math.isclose(float(expected), actual)
    if isinstance(expected, str) or isinstance(actual, str):
        return not isinstance(actual, dict | list) and fold(as_text(expected)) == fold(as_text(actual))
    return expected is actual


def spelled(expected: Json, text: str) -> list[tuple[int, int]]:
    """Where folded text spells the value of a `$number`, `$date` or `$time`."""
    if "$number" in expected:
        return [(m.start, m.end) for m in spellings.numbers(text) if any(_is_close(expected, n) for n in m.readings)]
    if "$time" in expected:
        hour, minute = map(int, expected["$time"].split(":"))
        return [(m.start, m.end) for m in spellings.times(text) if (hour, minute) in m.readings]
    written = str(expected["$date"])
    moment = dt.datetime.fromisoformat(written.strip())
    if ":" in written and not spelled({"$time": f"{moment:%H:%M}"}, text):
        return []
    return spellings.spans_of_date(text, moment.year, moment.month, moment.day)


def _is_close(expected: Json, number: float) -> bool:
    try:
        return math.isclose(expected["$number"], number, rel_tol=1e-12, abs_tol=expected.get("$tolerance", 0) + 1e-9)
    except OverflowError:  # an integer too large for a float
        return False


def _bfcl_allows(allowed: list[Any], actual: Any) -> bool:
    return "" in allowed if actual is ABSENT else any(_bfcl_equal(option, actual) for option in allowed)


def _bfcl_equal(option: Any, actual: Any) -> bool:
    if isinstance(option, dict):
        if not isinstance(actual, dict) or not actual.keys() <= option.keys():
            return False
        return all(_bfcl_allows(listed(allowed), actual.get(key, ABSENT)) for key, allowed in option.items())
    if isinstance(option, list):
        return isinstance(actual, list) and len(actual) == len(option) and all(map(_bfcl_equal, option, actual))
    if isinstance(option, str):
        return isinstance(actual, str) and _bfcl_plain(option) == _bfcl_plain(actual)
    widens = isinstance(option, float) and is_number(actual)
    return (widens or type(option) is type(actual)) and option == actual


def _bfcl_plain(text: str) -> str:
    return re.sub(r"[ ,./\-_*^]", "", text).lower().replace("'", '"')


def example(expected: Any) -> Any:
    """A value that matches, or ABSENT for an argument best left out. Raises NoExample."""
    name = matcher_name(expected)
    if name == "$regex":
        if "$example" not in expected:
            raise NoExample(f"$regex '{expected[name]}' has no $example")
        return expected["$example"]
    if name in ("$any_of", "$optional"):
        for option in expected[name] if name == "$any_of" else [expected[name]]:
            try:
                return example(option)
            except NoExample:
                continue
        if name == "$optional":
            return ABSENT
        raise NoExample("no option of an $any_of has an example")
    if name == "$pair":
        return ": ".join(as_text(example(part)) for part in expected[name])
    if name == "$bfcl":
        return _bfcl_example(expected[name])
    if name:
        return expected[name]
    if isinstance(expected, dict):
        return {key: value for key in expected if (value := example(expected[key])) is not ABSENT}
    return [example(item) for item in expected] if isinstance(expected, list) else expected


def _bfcl_example(allowed: list[Any]) -> Any:
    def concrete(option: Any) -> Any:
        if isinstance(option, dict):
            return {key: value for key in option if (value := _bfcl_example(listed(option[key]))) is not ABSENT}
        return [concrete(item) for item in option] if isinstance(option, list) else option

    return ABSENT if "" in allowed else concrete(allowed[0])
