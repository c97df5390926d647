"""Marks where an expected value and an actual one differ, however long they are."""

import difflib
import re

from evalkit.text import printable, without_middle
from evalkit.trace import Mismatch

Marked = list[tuple[str, bool]]  # pieces of text, and whether each is a difference
_LONGEST_ALIKE, _LONGEST_UNLIKE, _LONGEST_WHOLE = 240, 2000, 20_000  # characters
_MOST_WORDS, _MOST_PIECES = 1500, 60  # beyond either, all between the first and the last difference is marked
_WORD = re.compile(r"\w+|\W")


def marked(mismatch: Mismatch) -> tuple[Marked, Marked | None]:
    expected, actual = printable(mismatch.expected), mismatch.actual and printable(mismatch.actual)
    if actual is None or mismatch.is_a_rule:
        return _whole(expected), None if actual is None else _whole(actual)
    start = _alike_from_the_start(expected, actual)
    end = _alike_from_the_start(expected[start:][::-1], actual[start:][::-1])
    middles = expected[start : len(expected) - end], actual[start : len(actual) - end]
    runs = [(expected[:start],) * 2, *_runs(*middles), (expected[len(expected) - end :],) * 2]

    def side(number: int) -> Marked:
        pieces = ((run[number], run[0] != run[1]) for run in runs)
        return [
            (without_middle(text, _LONGEST_UNLIKE if differs else _LONGEST_ALIKE), differs)
            for text, differs in pieces
            if text or differs  # an empty mark shows where the other side has more
        ]

    return side(0), side(1)


def _alike_from_the_start(first: str, second: str) -> int:
    unlike = (place for place, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(unlike, min(len(first), len(second)))


def _whole(text: str) -> Marked:
    return [(without_middle(text, _LONGEST_WHOLE), False)]


def _runs(expected: str, actual: str) -> list[tuple[str, str]]:
    first, second = _WORD.findall(expected), _WORD.findall(actual)
    changes = difflib.SequenceMatcher(None, first, second).get_opcodes() if len(first + second) <= _MOST_WORDS else []
    if not 0 < len(changes) <= _MOST_PIECES:
        return [(expected, actual)]
    return [("".join(first[a:b]), "".join(second[c:d])) for _, a, b, c, d in changes]
