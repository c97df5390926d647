"""Marks where an expected value and an actual one differ, however long they are."""

import difflib
import itertools
import re
from collections.abc import Iterator

from evalkit.matching.spellings import fold
from evalkit.text import printable, without_middle
from evalkit.trial import Mismatch

Marked = list[tuple[str, bool]]  # pieces of text, and whether each is a difference
Run = tuple[bool, int, int]  # whether it differs, and its words on each side
_LONGEST_ALIKE, _LONGEST_UNLIKE, _LONGEST_WHOLE = 240, 2000, 20_000  # characters
_MOST_WORDS, _MOST_RUNS = 3000, 60  # beyond either, all between a stretch's first and last difference is marked
_ANCHOR, _MOST_SEARCHES = 64, 12  # words; places tried in one stretch
_WORD = re.compile(r"\w{1,16}|\W")


def marked(mismatch: Mismatch) -> tuple[Marked, Marked | None]:
    expected, actual = printable(mismatch.expected), mismatch.actual and printable(mismatch.actual)
    if actual is None or mismatch.is_a_rule:
        return _whole(expected), None if actual is None else _whole(actual)
    words = _WORD.findall(expected), _WORD.findall(actual)
    # Scoring ignores case and accents, so they are no difference.
    found = _runs([fold(word) or word for word in words[0]], [fold(word) or word for word in words[1]])
    runs = _joined(run for run in found if any(run[1:]))

    def side(number: int) -> Marked:
        left = iter(words[number])
        pieces = (("".join(itertools.islice(left, sizes[number])), differs) for differs, *sizes in runs)
        return [
            (without_middle(text, _LONGEST_UNLIKE if differs else _LONGEST_ALIKE), bool(differs))
            for text, differs in pieces
            if text or differs  # an empty mark shows where the other side has more
        ]

    return side(0), side(1)


def _joined(runs: Iterator[Run]) -> list[Run]:
    alike = ((differs, list(group)) for differs, group in itertools.groupby(runs, lambda run: run[0]))
    return [(differs, sum(run[1] for run in group), sum(run[2] for run in group)) for differs, group in alike]


def _whole(text: str) -> Marked:
    return [(without_middle(text, _LONGEST_WHOLE), False)]


def _runs(first: list[str], second: list[str], depth: int = 0) -> Iterator[Run]:
    start = _alike_from_the_start(first, second)
    end = _alike_from_the_start(first[start:][::-1], second[start:][::-1])
    first, second = first[start : len(first) - end], second[start : len(second) - end]
    yield False, start, start
    if len(first + second) <= _MOST_WORDS:
        changes = difflib.SequenceMatcher(None, first, second).get_opcodes()
        if len(changes) <= _MOST_RUNS:
            yield from ((kind != "equal", b - a, d - c) for kind, a, b, c, d in changes)
        else:
            yield True, len(first), len(second)
    elif 2**depth <= _MOST_RUNS and (places := _anchor(first, second)):
        yield from _runs(first[: places[0]], second[: places[1]], depth + 1)
        yield from _runs(first[places[0] :], second[places[1] :], depth + 1)
    else:
        yield True, len(first), len(second)
    yield False, end, end


def _anchor(first: list[str], second: list[str]) -> tuple[int, int] | None:
    """Where a passage of the first stands in both, so that a stretch too long for difflib can be split there."""
    text = "\0".join(["", *second, ""])
    for part in sorted(range(1, _MOST_SEARCHES), key=lambda part: abs(2 * part - _MOST_SEARCHES)):
        place = len(first) * part // _MOST_SEARCHES
        passage = "\0".join(["", *first[place : place + _ANCHOR], ""])
        near = sum(map(len, second[:place])) + min(place, len(second))
        if found := [at for at in (text.find(passage, near), text.rfind(passage, 0, near + len(passage))) if at >= 0]:
            return place, text.count("\0", 0, min(found, key=lambda at: abs(at - near)))
    return None


def _alike_from_the_start(first: list[str], second: list[str]) -> int:
    unlike = (place for place, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(unlike, min(len(first), len(second)))
