"""Where an end state, or the call nearest to a missed step, differs from what was expected."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from evalkit.cases.model import Case
from evalkit.cases.steps import Step
from evalkit.json_values import Location, dotted
from evalkit.matching.describing import described, has_a_rule
from evalkit.matching.matchers import ABSENT, is_number, matcher_name, matches
from evalkit.scoring.assignment import MadeCall
from evalkit.text import as_text
from evalkit.trial import Mismatch

Near = tuple[MadeCall, list[Mismatch]]
_MOST_CALLS_TRIED = 100


def _unequal(expected: Any, actual: Any, holds: Callable[[Any, Any], bool], at: Location = ()) -> Iterator[Mismatch]:
    """Each one's subject is its place. Keys that are not expected are ignored."""
    if expected and isinstance(expected, dict) and isinstance(actual, dict) and not matcher_name(expected):
        for key, value in expected.items():
            yield from _unequal(value, actual.get(key, ABSENT), holds, (*at, key))
    elif isinstance(expected, list) and isinstance(actual, list) and len(expected) == len(actual):
        for position, pair in enumerate(zip(expected, actual, strict=True)):
            yield from _unequal(pair[0], pair[1], holds, (*at, position))
    elif not holds(expected, actual):
        looks_alike = actual is not ABSENT and as_text(actual) == described(expected)  # as do "[1]" and [1]
        found = None if actual is ABSENT else described(actual, quoted=True) if looks_alike else as_text(actual)
        is_a_rule = has_a_rule(expected)
        yield Mismatch(dotted(at), described(expected, quoted=looks_alike or is_a_rule), found, is_a_rule)


def in_the_state(case: Case, actual: Any) -> Iterator[Mismatch]:
    def holds(expected: Any, actual: Any) -> bool:
        if is_number(expected) and isinstance(actual, str) and re.fullmatch(r"-?\d+\.\d+", actual):
            actual = float(actual)  # as a Decimal is stored
        return bool(actual == {}) if expected == {} else matches(expected, actual, zone=case.zone)

    return _unequal(case.end_state, actual, holds)


def nearest_calls(case: Case, missed: Sequence[Step], spare: Sequence[MadeCall]) -> dict[int, Near]:
    """By each missed step's position, the call that was most likely meant for it. The closest pairs are made first."""

    def distance(pair: tuple[int, Near]) -> tuple[int, int]:
        _, (_, found) = pair
        return len(found), sum(len(set(each.expected) ^ set(each.actual or "")) for each in found)

    pairs = [
        (position, (made, found))
        for position, step in enumerate(missed)
        for made in [each for each in spare if each.call.name == step.tool][:_MOST_CALLS_TRIED]
        if (found := _in_the_call(case, step, made))
    ]
    nearest: dict[int, Near] = {}
    taken = set[MadeCall]()
    for position, near in sorted(pairs, key=distance):
        if position not in nearest and near[0] not in taken:
            nearest[position] = near
            taken.add(near[0])
    return nearest


def _in_the_call(case: Case, step: Step, made: MadeCall) -> list[Mismatch]:
    call, expected = made.call, case.expected_arguments(step)
    if step.result is not None and not call.error:
        return [Mismatch("its result", described(step.result), as_text(call.output), is_a_rule=True)]
    if call.arguments is None:
        return [Mismatch("its arguments", described(expected), call.arguments_text, is_a_rule=True)]
    holds = partial(matches, exact=step.exact, zone=case.zone)
    found = list(_unequal(expected, call.arguments, holds)) if expected else []
    extra = {key: value for key, value in call.arguments.items() if step.exact and key not in expected}
    found += [
        Mismatch(key, "nothing", as_text(value), is_a_rule=True) for key, value in extra.items() if value is not None
    ]
    if case.accepts(step, call.arguments):
        return [Mismatch("its outcome", "a call that succeeds", call.error, is_a_rule=True)] if call.error else []
    return found or [Mismatch("its arguments", described(expected), call.arguments_text, has_a_rule(expected))]
