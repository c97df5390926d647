"""The `after` that a case's author left out: a side effect needs a value that only another step's result holds."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from evalkit.cases.model import Case
from evalkit.cases.steps import Graph
from evalkit.matching.facts import unstated
from evalkit.matching.flow import tokens, values_in
from evalkit.matching.matchers import matcher_name
from evalkit.text import as_text

_A_DATE_OR_TIME = re.compile(r"\d{4}-\d\d-\d\d|\d\d?:\d\d")
_STEM, _ENDING = 4, 2  # letters that make "shipped" a word of the user's "shipping"
_A_CODE = re.compile(r"[A-Z]{2,3}")  # of a currency, country or airport, which a model knows
_A_RELATIVE_DAY = re.compile(r"\b(tomorrow|yesterday|next|(mon|tues|wednes|thurs|fri|satur|sun)day)\b", re.IGNORECASE)
_AN_HOUR = re.compile(r"\b(\d\d?)(?::(\d\d))? ?([ap])\.?m\b", re.IGNORECASE)
_MONEY = re.compile(r"[$€£]|dollar|euro|pound|buck|usd|eur|gbp|\d\.\d\d", re.IGNORECASE)
_THOUSANDS = re.compile(r"\d{1,3}(?:,\d{3})+(?:\.\d+)?")


def holders_of_needs(
    case: Case, part: int, graph: Graph, position: int, arguments: Any, results: Mapping[int, set[str]]
) -> Iterator[tuple[Any, list[int]]]:
    """Each value of a step's call that nobody had said, with the required steps whose results hold it.

    `results` has what `held_in` gives for each step.
    """
    steps, others = graph.steps, graph.required - {position}
    if isinstance(arguments, dict) and steps[position].args:  # the others may be anything
        arguments = {name: value for name, value in arguments.items() if name in steps[position].args}
    sent = list(values_in(arguments))
    within = [each for each in _literals(steps[position].args) if tokens(each) <= tokens(sent)]  # as an id in a message
    for value in dict.fromkeys([*sent, *within]):
        holders = [each for each in sorted(results) if each != position and holds(results[each], value)]
        holders = [each for each in holders if not _only_echoes(case, graph, each, position, value)]
        is_open = others.issuperset(holders) and graph.prerequisites[position].isdisjoint(holders)
        if holders and is_open and not _was_said(value, case, part):
            yield value, holders


def with_declared_waits(case: Case, part: int, graph: Graph) -> Graph:
    """As far as the steps' own `returns` show them."""
    results = {position: held_in(step.returns) for position, step in enumerate(graph.steps) if step.returns is not None}
    for position, step in enumerate(graph.steps if results else ()):
        if case.has_side_effects(step.tool, step.args):
            for _, holders in holders_of_needs(case, part, graph, position, list(_literals(step.args)), results):
                graph = graph.with_wait(position, holders[0])
    return graph


def held_in(result: Any) -> set[str]:
    """A key counts only as an id: `status` is a key of many results."""
    values = list(values_in(result))
    values += [number.replace(",", "") for each in values for number in _THOUSANDS.findall(str(each))]
    return tokens(values) | {each for each in tokens(result) if not each.replace("_", "").isalpha()}


def holds(held: set[str], value: Any) -> bool:
    wanted = tokens(value) - {"0", "1"}
    return bool(wanted) and wanted <= held


def _only_echoes(case: Case, graph: Graph, holder: int, position: int, value: Any) -> bool:
    """It was given the value itself, or may be reading back what the side effect wrote."""
    step = graph.steps[holder]
    if position in graph.prerequisites[holder] or holds(tokens(list(_literals(step.args))), value):
        return True
    tool, is_from_the_clock = case.tool(step.tool), bool(_A_DATE_OR_TIME.match(str(value)))
    return not (tool and tool.answers_from_steps) and (holder > position or is_from_the_clock)


def _literals(expected: Any) -> Iterator[Any]:
    if matcher := matcher_name(expected):
        yield from () if matcher in ("$not", "$regex", "$optional") else _literals(expected[matcher])
    elif isinstance(expected, dict | list):
        for each in expected.values() if isinstance(expected, dict) else expected:
            yield from _literals(each)
    else:
        yield from values_in(expected)


def _was_said(value: Any, case: Case, part: int) -> bool:
    """By the user, the system text or the tools' definitions, in any spelling."""
    history = (line for past in case.history for line in past.lines)
    said = "\n".join([case.system or "", *history, *(each.prompt for each in case.parts[:part]), case.if_asked or ""])
    known = tokens(said) | tokens(as_text([tool.for_model for tool in case.tools]))
    if all(word in known or any(_share_a_stem(word, each) for each in known) for word in tokens(value)):
        return True
    return _can_be_worked_out(str(value), said) or not unstated([value], said)


def _share_a_stem(one: str, other: str) -> bool:
    length = max(_STEM, min(len(one), len(other)) - _ENDING)
    return one.isalpha() and len(one) >= _STEM and one[:length] == other[:length]


def _can_be_worked_out(value: str, said: str) -> bool:
    if value.isdecimal():  # dollars are sent as cents
        return len(value) < 16 and bool(_MONEY.search(said)) and not unstated([int(value) / 100], said)
    if re.match(r"\d{4}-\d\d-\d\d", value):
        return bool(_A_RELATIVE_DAY.search(said))
    times = (f"{int(h) % 12 + 12 * (half in 'pP'):02}:{minute or '00'}" for h, minute, half in _AN_HOUR.findall(said))
    return bool(_A_CODE.fullmatch(value)) or value[:5] in times
