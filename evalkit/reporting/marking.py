"""Marks where an expected value and an actual one differ, however long they are."""

import difflib
import itertools
import re
from collections.abc import Iterator

from evalkit.cases.spellings import fold
from evalkit.text import printable, without_middle
from evalkit.trace import Mismatch

Marked = list[tuple[str, bool]]  # pieces of text, and whether each is a difference
Run = tuple[bool, int, int]  # whether it differs, and its words on each side
_LONGEST_ALIKE, _LONGEST_UNLIKE, _LONGEST_WHOLE = 240, 2000, 20_000  # characters
_MOST_WORDS, _MOST_RUNS = 3000, 60  # beyond either, all between the first and the last difference is marked
_WORD = re.compile(r"\w{1,16}|\W")


def marked(mismatch: Mismatch) -> tuple[Marked, Marked | None]:
    expected, actual = printable(mismatch.expected), mismatch.actual and printable(mismatch.actual)
    if actual is None or mismatch.is_a_rule:
        return _whole(expected), None if actual is None else _whole(actual)
    words = _WORD.findall(expected), _WORD.findall(actual)
    # Scoring ignores case and accents, so they are no difference.
    runs = list(_runs(*([fold(word) or word for word in side] for side in words)))

    def side(number: int) -> Marked:
        left = iter(words[number])
        pieces = (("".join(itertools.islice(left, sizes[number])), differs) for differs, *sizes in runs)
        return [
            (without_middle(text, _LONGEST_UNLIKE if differs else _LONGEST_ALIKE), bool(differs))
            for text, differs in pieces
            if text or differs  # an empty mark shows where the other side has more
        ]

    return side(0), side(1)


def _whole(text: str) -> Marked:
    return [(without_middle(text, _LONGEST_WHOLE), False)]


def _runs(first: list[str], second: list[str]) -> Iterator[Run]:
    start = _alike_from_the_start(first, second)
    end = _alike_from_the_start(first[start:][::-1], second[start:][::-1])
    first, second = first[start : len(first) - end], second[start : len(second) - end]
    changes = difflib.SequenceMatcher(None, first, second).get_opcodes() if len(first + second) <= _MOST_WORDS else None
    yield False, start, start
    if changes is None or len(changes) > _MOST_RUNS:
        yield True, len(first), len(second)
    else:
        yield from ((kind != "equal", b - a, d - c) for kind, a, b, c, d in changes)
    yield False, end, end


def _alike_from_the_start(first: list[str], second: list[str]) -> int:
    unlike = (place for place, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(unlike, min(len(first), len(second)))
