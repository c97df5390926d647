"""Expected values: checking their form, matching arguments and results against them, and giving an example."""

import datetime as dt
import math
import re
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

from evalkit.errors import suggest
from evalkit.json_values import Json, listed
from evalkit.matching import spellings
from evalkit.matching.spellings import fold
from evalkit.matching.subschemas import property_schema, schema_options
from evalkit.matching.units import is_in, unit_beside, unit_named
from evalkit.text import as_text

# Each matcher, and the keys that may stand beside it.
MATCHERS = {
    "$any_of": (),
    "$any_order": (),
    "$not": ("$example",),
    "$contains": (),
    "$regex": ("$example",),
    "$optional": (),
    "$date": (),
    "$time": (),
    "$number": ("$tolerance", "$unit"),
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
    if name in ("$any_of", "$any_order", "$pair", "$bfcl"):
        if not isinstance(operand, list) or not operand or (name == "$pair" and len(operand) != 2):
            raise ValueError(f"{name} takes a list{' of a label and a value' if name == '$pair' else ' of values'}.")
        if name == ("$bfcl" if in_answer else "$pair"):
            raise ValueError(f"{name} does not work in {'an answer' if in_answer else 'arguments or results'}.")
        if name != "$bfcl":
            for option in operand:
                check_form(option, in_answer=in_answer)
        if name == "$pair" and not all(map(_is_plain, operand)):
            raise ValueError("$pair takes a label, and a value or another $pair. Put $not and $any_order outside it.")
    elif name in ("$optional", "$not"):
        check_form(operand, in_answer=in_answer)
        if name == "$not" and matcher_name(operand) == "$optional":
            raise ValueError("$not of an $optional value could never match. Remove $optional.")
        if "$example" in expected and not in_answer and matches(operand, expected["$example"]):
            raise ValueError("$example is the very value that $not rules out.")
    elif "$unit" in expected and not (isinstance(expected["$unit"], str) and expected["$unit"].strip()):
        raise ValueError("$unit takes a unit's name, such as °C, days or kg.")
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


def _is_plain(expected: Any) -> bool:
    name = matcher_name(expected)
    if name in ("$any_of", "$optional"):
        return all(map(_is_plain, listed(expected[name])))
    return name not in ("$not", "$any_order")


def is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


@lru_cache(maxsize=1024)
def iso_moment(text: str) -> dt.datetime | None:
    try:
        return dt.datetime.fromisoformat(text.strip())
    except ValueError:
        return None


def arguments_match(expected: Json, actual: Json, *, exact: bool, zone: dt.tzinfo = dt.UTC) -> bool:
    """A null is an argument left out. Where a schema forbids it, the call is refused before it gets here."""
    if exact and any(key not in expected and value is not None for key, value in actual.items()):
        return False
    return all(matches(value, actual.get(key, ABSENT), exact=exact, zone=zone) for key, value in expected.items())


def result_matches(expected: Any, output: Any, zone: dt.tzinfo = dt.UTC) -> bool:
    """A single expected value may be any one field of an object."""
    if matcher_name(expected) == "$not":
        return not result_matches(expected["$not"], output, zone)
    fields = output.values() if isinstance(output, dict) else ()
    return any(matches(expected, value, zone=zone) for value in (output, *fields))


def matches(expected: Any, actual: Any, *, exact: bool = False, zone: dt.tzinfo = dt.UTC) -> bool:
    """`zone` is that of a time which names none."""
    if type(expected) is str and type(actual) is str:  # by far the commonest
        return expected == actual or fold(expected) == fold(actual)
    fits = partial(matches, exact=exact, zone=zone)
    name = matcher_name(expected)
    if name == "$optional":
        return actual is ABSENT or actual is None or fits(expected[name], actual)
    if name == "$any_of":
        return any(fits(option, actual) for option in expected[name])
    if name == "$not":
        return not fits(expected[name], actual)
    if name == "$bfcl":
        return _bfcl_allows(expected[name], actual)
    if actual is ABSENT:
        return expected is None
    if name == "$any_order":
        return isinstance(actual, list) and _pair_off(expected[name], actual, fits)
    if name:
        return _value_matches(name, expected, actual, zone)
    if isinstance(expected, dict):
        return isinstance(actual, dict) and arguments_match(expected, actual, exact=exact, zone=zone)
    if isinstance(expected, list):
        return isinstance(actual, list) and len(actual) == len(expected) and all(map(fits, expected, actual))
    if is_number(expected) and is_number(actual):
        return bool(expected == actual) or (
            float in (type(expected), type(actual)) and is_close({"$number": expected}, actual)
        )
    if isinstance(expected, str) and is_number(actual) and re.fullmatch(r"-?\d+(\.\d+)?", expected):
        is_whole = "." not in expected and isinstance(actual, int)
        return expected == str(actual) if is_whole else is_close({"$number": float(expected)}, actual)
    if isinstance(expected, str) or isinstance(actual, str):
        return not isinstance(actual, dict | list) and fold(as_text(expected)) == fold(as_text(actual))
    return expected is actual


def _value_matches(name: str, expected: Json, actual: Any, zone: dt.tzinfo) -> bool:
    if name == "$number" and is_number(actual):
        return is_close(expected, actual)
    if name == "$contains":
        return fold(as_text(expected[name])) in fold(as_text(actual))
    if name == "$regex":
        return re.search(str(expected[name]), as_text(actual), re.IGNORECASE) is not None
    if name == "$date" and ":" in expected[name] and isinstance(actual, str) and (given := iso_moment(actual)):
        wanted = dt.datetime.fromisoformat(expected[name].strip())
        given = given.replace(tzinfo=given.tzinfo or zone, second=wanted.second, microsecond=0)
        return wanted.replace(tzinfo=wanted.tzinfo or zone) == given
    return isinstance(actual, str) and bool(spelled(expected, fold(actual)))


def _pair_off(expected: list[Any], actual: list[Any], fits: Callable[[Any, Any], bool]) -> bool:
    """Whether each item can have an expected one of its own, even where one would fit several."""
    if len(expected) != len(actual):
        return False
    from scipy.optimize import linear_sum_assignment

    table = [[fits(want, got) for got in actual] for want in expected]
    return all(table[row][column] for row, column in zip(*linear_sum_assignment(table, maximize=True), strict=True))


def with_sets_unordered(expected: Any, schema: Any, root: Json) -> Any:
    """`$any_order` in place of each list whose schema has `uniqueItems`."""
    name, options = matcher_name(expected), list(schema_options(schema, root))
    if name in ("$optional", "$not"):
        return expected | {name: with_sets_unordered(expected[name], schema, root)}
    if name == "$any_of":
        return {name: [with_sets_unordered(option, schema, root) for option in expected[name]]}
    if name == "$any_order" or (isinstance(expected, list) and expected):
        items = {"anyOf": [option.get("items") for option in options]}
        inner = [with_sets_unordered(item, items, root) for item in (expected[name] if name else expected)]
        is_set = any(option.get("uniqueItems") and "prefixItems" not in option for option in options)
        return {"$any_order": inner} if name or is_set else inner
    if name or not isinstance(expected, dict):
        return expected
    return {key: with_sets_unordered(value, property_schema(options, key), root) for key, value in expected.items()}


def spelled(expected: Json, text: str) -> list[tuple[int, int]]:
    """Where folded text spells the value of a `$number`, `$date` or `$time`."""
    if "$number" in expected:
        found = [m for m in spellings.numbers(text) if any(is_close(expected, n) for n in m.readings)]
        if "$unit" in expected:
            unit, beside = unit_named(expected["$unit"]), [unit_beside(text, m.start, m.end) for m in found]
            found = [m for m, (written, end) in zip(found, beside, strict=True) if is_in(unit, written, text, end)]
        return [(m.start, m.end) for m in found]
    if "$time" in expected:
        hour, minute = map(int, expected["$time"].split(":"))
        return [(m.start, m.end) for m in spellings.times(text) if (hour, minute) in m.readings]
    written = str(expected["$date"])
    moment = dt.datetime.fromisoformat(written.strip())
    if ":" in written and not spelled({"$time": f"{moment:%H:%M}"}, text):
        return []
    return spellings.spans_of_date(text, moment.year, moment.month, moment.day)


def is_close(expected: Json, number: float) -> bool:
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
    if name == "$not":
        return expected.get("$example", ABSENT)
    if name == "$pair":
        label, value = (example(part) for part in expected[name])
        if matcher_name(expected[name][1]) == "$optional" or value is ABSENT:
            return ABSENT
        return value if label is ABSENT else f"{as_text(label)}: {as_text(value)}"
    if name == "$any_order":
        return example(expected[name])
    if name == "$bfcl":
        return _bfcl_example(expected[name])
    if name:
        return expected[name]
    if isinstance(expected, dict):
        return {key: value for key in expected if (value := example(expected[key])) is not ABSENT}
    if isinstance(expected, list):
        return [value for item in expected if (value := example(item)) is not ABSENT]
    return expected


def _bfcl_example(allowed: list[Any]) -> Any:
    def concrete(option: Any) -> Any:
        if isinstance(option, dict):
            return {key: value for key in option if (value := _bfcl_example(listed(option[key]))) is not ABSENT}
        return [concrete(item) for item in option] if isinstance(option, list) else option

    return ABSENT if "" in allowed else concrete(allowed[0])
