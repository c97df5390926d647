"""Whether an answer has the recorded one's figures, but says them of the wrong things."""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterator

from evalkit.matching.figures import Figure, figures_in

_MOST_IDS = 30
_NAME = r"[A-Z][\w’']*(?: [A-Z][\w’']*)*"
_A_WAY = re.compile(rf"\b({_NAME})(?: \((\w+)\))?(?: to | ?(?:→|->) ?)({_NAME})(?: \((\w+)\))?")
_A_TOTAL = re.compile(r"total\b[^$€£.\n]{0,40}([$€£][\d,.]+)|([$€£][\d,.]+) (?:in )?total\b", re.IGNORECASE)
_IN_BRACKETS = re.compile(r"\(([A-Z]{3,4})\)")  # as an airport's code is, after its name
_DENIALS = frozenset(["not", "t", "no", "cannot"])


def mispairings(recorded: str, answer: str, held: str) -> Iterator[str]:
    ours, theirs = list(figures_in(recorded)), list(figures_in(answer))
    yield from _swapped(_by_id(ours), _by_id(theirs))
    yield from _reversed(recorded, answer)
    counted = _counts(ours)
    for thing, numbers in _counts(theirs).items():
        if counted[thing] and counted[thing].isdisjoint(numbers) and len(counted[thing]) == len(numbers):
            yield f"counts {min(numbers)} of “{thing}”, where the recorded one has {min(counted[thing])}"
    if (other := set(_IN_BRACKETS.findall(answer)) - set(re.findall(r"\w+", f"{recorded} {held}"))) and (
        lost := set(_IN_BRACKETS.findall(recorded)) - set(re.findall(r"\w+", answer))
    ):
        yield f"states {min(other)}, where the recorded one has {min(lost)}"
    totals, stated = _totals(recorded), {each.value for each in theirs}
    if totals and totals.isdisjoint(stated) and (other := _totals(answer) & {each.value for each in ours}):
        yield f"gives {min(other)} as the total, where the recorded one has {min(totals)}"


def _by_id(figures: list[Figure]) -> dict[str, set[str]]:
    """What follows each id, up to the next."""
    said: dict[str, set[str]] = {}
    current: set[str] = set()
    for each in figures:
        if each.kind == "code":
            current = said.setdefault(each.as_written, set())
        elif each.kind != "word" or each.value in _DENIALS or len(each.value) > len("the"):
            current.add("not" if each.value in _DENIALS else each.value)
    return said


def _swapped(recorded: dict[str, set[str]], answer: dict[str, set[str]]) -> Iterator[str]:
    """Each must have got something of the other's, since an answer may also put its figures before their id."""
    ids = [each for each in recorded if each in answer][:_MOST_IDS]
    for one, other in itertools.combinations(ids, 2):
        moved, kept = (
            [(recorded[a] - recorded[b]) & (answer[c] - answer[d]) for a, b, c, d in ways]
            for ways in (
                ((one, other, other, one), (other, one, one, other)),
                ((one, other, one, other), (other, one, other, one)),
            )
        )
        if _kind_of(one) == _kind_of(other) and all(moved) and sum(map(len, moved)) > sum(map(len, kept)):
            yield f"says of {one} what the recorded one says of {other}"


def _kind_of(code: str) -> str:
    found = re.fullmatch(r"(\D+)\d+", code)
    return found[1] if found else ""


def _ways(text: str) -> list[tuple[str, str]]:
    """As in "from Lyon to Porto"."""
    found = _A_WAY.findall(text)
    return [way for start, its, end, ends in found for way in ((start, end), (its, ends)) if all(way)]


def _reversed(recorded: str, answer: str) -> Iterator[str]:
    known, given = _ways(recorded), _ways(answer)
    for start, end in given:
        is_recorded_otherwise = 0 <= recorded.find(end) < recorded.find(start) and (start, end) not in known
        if is_recorded_otherwise and answer.find(start) < answer.find(end) and len(known) <= len({start, end}):
            yield f"says {start} to {end}, and the recorded one the other way"


def _counts(figures: list[Figure]) -> defaultdict[str, set[str]]:
    counted = defaultdict(set)
    for number, thing in itertools.pairwise(figures):
        if number.kind == "number" and not number.is_money and thing.kind == "word" and len(thing.value) > len("the"):
            counted[thing.value.removesuffix("s")].add(number.value)
    return counted


def _totals(text: str) -> set[str]:
    return {each.value for found in _A_TOTAL.findall(text) for each in figures_in("".join(found))}
