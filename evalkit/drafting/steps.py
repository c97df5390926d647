"""The steps of a case, from the calls that were made in one part of a conversation."""

import bisect
import re
from collections.abc import Iterable, Sequence
from typing import Any

from evalkit.cases.recordings import key_of
from evalkit.effects.deciding import depends_on_its_command
from evalkit.effects.names import is_a_scratchpad, is_an_answer, words_of
from evalkit.json_values import Json, given
from evalkit.protocols.codec import tool_name
from evalkit.text import as_text
from evalkit.trial import Call
from evalkit.waste.dependence import SIDE_EFFECT, UNKNOWN_ORIGIN, Link
from evalkit.waste.workspace import works_on_files

_PROSE = frozenset(
    "thought summary body message text content reason note notes comment subject description justification "
    "explanation rationale details title".split()
)
_NEVER_PROSE = frozenset("query sql command cmd code script expression pattern filter address path url input".split())
_NAMES_A_THING = frozenset("id path name key number email to url file".split())
_FEWEST_WORDS_OF_A_SENTENCE = 8


def step_for(position: int, call: Call, after: Iterable[int], **fields: Any) -> Json:
    """`after` holds the positions of the steps that it waits for."""
    step = {"id": f"s{position + 1}", "tool": tool_name(call.name), "args": fields.pop("args", call.arguments or {})}
    return step | given(after=[f"s{each + 1}" for each in sorted(after)] or None, **fields)


def drafted_steps(links: Sequence[Link], start: int) -> list[Json]:
    """Side effects are required, and all else is optional. `start` is the first link's position in its conversation."""
    worked = {_identity(link) for link in links if not link.call.error}
    positions = [n for n, link in enumerate(links) if not (link.call.error and _identity(link) in worked)]
    numbers = {start + position: number for number, position in enumerate(positions)}
    links = [links[position] for position in positions]  # a failure that the same call then got past is left out
    follows = _orders(links)
    steps = []
    for number, (link, after) in enumerate(zip(links, _waits(links, numbers, follows), strict=True)):
        order = [f"s{each + 1}" for each in follows[number] if each not in after] or None
        fields = {"args": _expected_arguments(link), "exact": True, "optional": None if _is_required(link) else True}
        steps.append(step_for(number, link.call, after, follows=order, error=link.call.error, **fields))
    return steps


def _identity(link: Link) -> str:
    return key_of(link.call.name, _expected_arguments(link, with_examples=False))


def _is_required(link: Link) -> bool:
    name = link.call.name
    return link.changes_things and not (link.call.error or is_a_scratchpad(name) or is_an_answer(name))


def _orders(links: Sequence[Link]) -> list[list[int]]:
    """For each side effect, those just before it, unless they plainly concern other things of the same kind."""
    follows: list[list[int]] = [[] for _ in links]
    before, alike, targets = list[int](), list[int](), set[tuple[str, str] | None]()
    for number, link in enumerate(links):
        if _is_required(link):
            target = _target_of(link.call)
            if not (target and target not in targets and all(each and each[0] == target[0] for each in targets)):
                before, alike, targets = alike, [], set()
            follows[number] = before
            alike.append(number)
            targets.add(target)
    return follows


def _target_of(call: Call) -> tuple[str, str] | None:
    """The argument that says what it acts on, and its value."""
    named = (each for each in (call.arguments or {}).items() if words_of(each[0])[-1] in _NAMES_A_THING)
    return None if depends_on_its_command(call.name) else next(((name, str(value)) for name, value in named), None)


def _waits(links: Sequence[Link], numbers: dict[int, int], follows: Sequence[Sequence[int]]) -> list[list[int]]:
    """Each step's `after`. Sets of steps are bits, since a part may have thousands.

    A wait that the audit only suspects never comes between two side effects, or a fix that it suggests would fail.
    """
    turns, direct = [link.turn for link in links], list[list[int]]()
    waits, of_all_before, effects = list[int](), [0], sum(1 << n for n, link in enumerate(links) if _is_required(link))
    for number, link in enumerate(links):
        shown, suspected = (
            bisect.bisect_right(turns, min(each, link.turn - 1)) for each in (link.shown_after, link.suspected_after)
        )
        needs, implied = (1 << shown) - 1, of_all_before[shown]
        for each in (numbers[each] for each in link.copies_from if numbers.get(each, number) < number):
            needs, implied = needs | 1 << each, implied | waits[each]
        for each in follows[number]:  # it can go no sooner than they can
            needs |= waits[each]
            for earlier in direct[each]:
                implied |= waits[earlier]
        for each in range(shown, suspected):
            is_one_of_a_kind = link.doubt in (SIDE_EFFECT, UNKNOWN_ORIGIN) and links[each].call.name == link.call.name
            if (waits[each] | 1 << each) & effects & ~(needs | implied):
                break
            if not is_one_of_a_kind:
                needs, implied = needs | 1 << each, implied | waits[each]
        waits.append(needs | implied)
        of_all_before.append(of_all_before[-1] | waits[-1])
        direct.append([found.start() for found in re.finditer("1", f"{needs & ~implied:b}"[::-1])])
    return direct


def _expected_arguments(link: Link, *, with_examples: bool = True) -> Json:
    """A look-up's arguments choose its result, so none of them is prose."""
    call = link.call
    is_only_words = is_a_scratchpad(call.name) or is_an_answer(call.name)
    may_be_prose = link.changes_things and not works_on_files(call) and not depends_on_its_command(call.name)

    def expected(name: str, value: Any) -> Any:
        is_a_matcher = isinstance(value, dict) and any(key.startswith("$") for key in value)
        is_a_label = depends_on_its_command(call.name) and name in ("description", "justification", "explanation")
        if is_only_words or is_a_label or (may_be_prose and isinstance(value, str) and _is_prose(name, value)):
            anything = {"$regex": ".*"} | ({"$example": value} if with_examples else {})
            return {"$optional": anything} if is_a_label else anything
        if is_a_matcher:
            return {"$regex": re.escape(as_text(value)), "$example": value}
        if isinstance(value, dict):
            return {key: expected(key, item) for key, item in value.items()}
        return [expected(name, item) for item in value] if isinstance(value, list) else value

    arguments = (call.arguments or {}).items()
    return {name: {"$optional": None} if value is None else expected(name, value) for name, value in arguments}


def _is_prose(name: str, text: str) -> bool:
    words, is_one_word = words_of(name), len(text.split()) == 1
    if not _NEVER_PROSE.isdisjoint(words) or (is_one_word and not text.strip().isalpha()):  # an id, or an enum's value
        return False
    is_a_sentence = len(text.split()) >= _FEWEST_WORDS_OF_A_SENTENCE and text.rstrip().endswith((".", "!", "?"))
    return words[-1] in _PROSE or is_a_sentence
