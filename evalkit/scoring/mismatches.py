"""Where an end state, or the call nearest to a missed step, differs from what was expected."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from evalkit.cases.describing import described, has_a_rule
from evalkit.cases.documents import Location, dotted
from evalkit.cases.matchers import ABSENT, is_number, matcher_name, matches
from evalkit.cases.model import Case
from evalkit.cases.steps import Step
from evalkit.scoring.assignment import MadeCall
from evalkit.text import as_text
from evalkit.trace import Mismatch

_MOST_CALLS_TRIED = 200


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
        yield Mismatch(dotted(at), described(expected, quoted=looks_alike), found, has_a_rule(expected))


def in_the_state(case: Case, actual: Any) -> Iterator[Mismatch]:
    def holds(expected: Any, actual: Any) -> bool:
        if is_number(expected) and isinstance(actual, str) and re.fullmatch(r"-?\d+\.\d+", actual):
            actual = float(actual)  # as a Decimal is stored
        return bool(actual == {}) if expected == {} else matches(expected, actual, zone=case.zone)

    return _unequal(case.end_state, actual, holds)


def nearest_call(case: Case, step: Step, spare: Sequence[MadeCall]) -> tuple[MadeCall | None, list[Mismatch]]:
    """Among calls that met no step."""
    own = [made for made in spare if made.call.name == step.tool][:_MOST_CALLS_TRIED]

    def distance(found: tuple[MadeCall, list[Mismatch]]) -> tuple[int, int]:
        return len(found[1]), sum(len(set(each.expected) ^ set(each.actual or "")) for each in found[1])

    tried = [(made, _in_the_call(case, step, made)) for made in own]
    return min(tried, key=distance) if tried else (None, [])


def _in_the_call(case: Case, step: Step, made: MadeCall) -> list[Mismatch]:
    call, expected = made.call, case.expected_arguments(step)
    if step.result is not None and not call.error:
        return [Mismatch("its result", described(step.result), as_text(call.output), is_a_rule=True)]
    if call.arguments is None:
        return [Mismatch("its arguments", described(expected), call.arguments_text, is_a_rule=True)]
    holds = partial(matches, exact=step.exact, zone=case.zone)
    found = list(_unequal(expected, call.arguments, holds)) if expected else []
    if case.accepts(step, call.arguments):
        return [Mismatch("its outcome", "a call that succeeds", call.error, is_a_rule=True)] if call.error else []
    return found or [Mismatch("its arguments", described(expected), call.arguments_text, has_a_rule(expected))]
