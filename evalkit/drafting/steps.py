"""The steps of a case, from the calls that were made in one part of a conversation."""

import itertools
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from evalkit.effects.names import is_a_scratchpad, words_of
from evalkit.json_values import Json, given
from evalkit.protocols.codec import tool_name
from evalkit.traces.trials import outcome_of
from evalkit.trial import Call
from evalkit.waste.dependence import SIDE_EFFECT, UNKNOWN_ORIGIN, Link

_PROSE = frozenset("thought summary body message text content reason note comment subject query expression".split())
_FEWEST_WORDS_OF_PROSE = 5


def step_for(position: int, call: Call, after: Iterable[int], **fields: Any) -> Json:
    """`after` holds the positions of the steps that it waits for."""
    step = {"id": f"s{position + 1}", "tool": tool_name(call.name), "args": fields.pop("args", call.arguments or {})}
    return step | given(after=[f"s{each + 1}" for each in sorted(after)] or None, **fields)


def drafted_steps(
    links: Sequence[Link], start: int, has_side_effects: Callable[[str, Json | None], bool]
) -> list[Json]:
    """`links` are those of the part, and `start` is the first one's position in its conversation."""
    steps = []
    for position, (link, after) in enumerate(zip(links, _waits(links, start, has_side_effects), strict=True)):
        call, later = link.call, links[position + 1 :]
        was_put_right = call.error and any(each.is_retry and each.call.name == call.name for each in later)
        is_a_repeat = link.repeats is not None  # a model that remembers is not wrong
        arguments = {name: _expected(name, value) for name, value in (call.arguments or {}).items()}
        is_optional = is_a_scratchpad(call.name) or was_put_right or is_a_repeat
        steps.append(step_for(position, call, after, args=arguments, optional=is_optional or None) | outcome_of(call))
    return steps


def _waits(links: Sequence[Link], start: int, has_side_effects: Callable[[str, Json | None], bool]) -> list[list[int]]:
    """A suspected wait is kept, since acting before a check is wrong. Between calls to one tool it is not."""
    waits: list[set[int]] = []  # direct or not
    direct = []
    for link in links:
        earlier = list(itertools.takewhile(lambda each, link=link: each.turn < link.turn, links))  # type: ignore[misc]
        needs = {n for n, each in enumerate(earlier) if each.turn <= max(link.shown_after, link.suspected_after)}
        for number, other in reversed(list(enumerate(earlier))):
            if link.doubt not in (SIDE_EFFECT, UNKNOWN_ORIGIN):
                break
            if other.call.name != link.call.name or other.call.error or other.turn <= link.shown_after:
                break
            if has_side_effects(link.call.name, link.call.arguments) or link.doubt == UNKNOWN_ORIGIN:
                needs.discard(number)
        needs |= {each - start for each in link.copies_from if each >= start}
        implied = set().union(*(waits[each] for each in needs))
        waits.append(needs | implied)
        direct.append(sorted(needs - implied))
    return direct


def _expected(name: str, value: Any) -> Any:
    """Free text is not expected word for word. Nor is an object that would read as a matcher."""
    is_prose = isinstance(value, str) and (
        len(value.split()) >= _FEWEST_WORDS_OF_PROSE or (words_of(name)[-1] in _PROSE and len(value.split()) > 1)
    )
    if is_prose or (isinstance(value, dict) and any(key.startswith("$") for key in value)):
        return {"$regex": ".*", "$example": value}
    if isinstance(value, dict):
        return {key: _expected(key, item) for key, item in value.items()}
    return [_expected(name, item) for item in value] if isinstance(value, list) else value
