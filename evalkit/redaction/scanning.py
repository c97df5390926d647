"""Finds, in one pass over a text, each place where one of the patterns for secrets could start."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import ClassVar

from ahocorasick_rs import BytesAhoCorasick, Implementation


class Cued:
    """A pattern, with the plain text that it starts with. A pass for each of the seventy took a third of an audit."""

    all_cues: ClassVar[dict[bytes, int]] = {}

    def __init__(self, cue: str, rest: str, flags: int = 0) -> None:
        self.pattern = re.compile(re.escape(cue) + rest, flags)
        self.number = self.all_cues.setdefault(cue.lower().encode(), len(self.all_cues))


@lru_cache(maxsize=1)
def _automaton(cues: int) -> BytesAhoCorasick:
    return BytesAhoCorasick(list(Cued.all_cues)[:cues], implementation=Implementation.DFA)


class Scan:
    """`lower` is the text in lower case. All but ASCII is replaced there, so that no position moves."""

    def __init__(self, text: str) -> None:
        lower = text.encode("ascii", "replace").lower()
        self.text, self.lower = text, lower.decode()
        self._starts: defaultdict[int, list[int]] = defaultdict(list)
        for number, start, _ in _automaton(len(Cued.all_cues)).find_matches_as_indexes(lower, overlapping=True):
            self._starts[number].append(start)

    def matches(self, cued: Cued, *, in_any_case: bool = False) -> Iterator[re.Match[str]]:
        """They do not overlap."""
        text, end = self.lower if in_any_case else self.text, 0
        for start in self._starts.get(cued.number, ()):
            if start >= end and (found := cued.pattern.match(text, start)):
                end = found.end()
                yield found
