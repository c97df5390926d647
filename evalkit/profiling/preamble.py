"""What every request of an agent starts with: its tools and its system text. Vendors cache them in that order."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from evalkit.json_values import Json
from evalkit.text import BYTES_A_TOKEN, as_text, shared_start

_MOST_OF_A_SMALL_CHANGE = 0.2


def tokens_in(value: Any) -> int:
    """An estimate."""
    text = str(value)  # which is as long as its JSON, and quicker to make
    return -(-(len(text) if text.isascii() else len(text.encode(errors="replace"))) // BYTES_A_TOKEN)


@dataclass(frozen=True)
class Difference:
    """Between two preambles. Both shares are of the later one's tokens."""

    intact: float  # before the first place that differs
    changed: float
    tool: str | None = None  # that is the first such place, if the system text is not
    line: int = 0  # of the system text

    @property
    def is_small(self) -> bool:
        """As a clock or a customer's name is, and another agent's prompt is not."""
        return self.changed <= _MOST_OF_A_SMALL_CHANGE


@dataclass(frozen=True)
class Preamble:
    """`is_as_sent` is false where the tools are known only from elsewhere, so that there may have been others."""

    system: str = ""
    tools: Sequence[Json] = ()
    is_as_sent: bool = True
    sizes: Mapping[str, int] | None = None  # of its tools, where only those were kept

    @cached_property
    def definitions(self) -> list[tuple[str, int]]:
        """Each tool's name and tokens. A deferred one is not sent to the model until it is asked for."""
        if self.sizes is not None:
            return list(self.sizes.items())
        return [(tool["name"], tokens_in(tool)) for tool in self.tools if not tool.get("defer_loading")]

    @cached_property
    def tokens(self) -> int:
        return tokens_in(self.system) + sum(tokens for _, tokens in self.definitions)

    def difference_from(self, earlier: "Preamble") -> Difference | None:
        whole = max(self.tokens, 1)
        start, changed = changed_span(earlier.system, self.system)
        if list(self.tools) != list(earlier.tools):
            pairs = itertools.zip_longest(earlier.tools, self.tools)
            position, old, new = next((n, old, new) for n, (old, new) in enumerate(pairs) if old != new)
            known = {tool["name"]: as_text(tool) for tool in earlier.tools}
            changed += sum(changed_span(known.get(tool["name"], ""), as_text(tool))[1] for tool in self.tools)
            intact = sum(map(tokens_in, self.tools[:position]))
            return Difference(min(intact / whole, 1), changed / BYTES_A_TOKEN / whole, (new or old)["name"])
        if self.system == earlier.system:
            return None
        intact = self.tokens - tokens_in(self.system[start:])
        return Difference(intact / whole, changed / BYTES_A_TOKEN / whole, line=self.system.count("\n", 0, start) + 1)


def changed_span(old: str, new: str) -> tuple[int, int]:
    """Where the new text first differs, and how many of its characters are new."""
    if old == new:
        return len(new), 0
    start = shared_start(old, new)
    known = set(old.split("\n"))
    in_new_lines = sum(len(line) for line in new.split("\n") if line not in known)
    if in_new_lines <= _MOST_OF_A_SMALL_CHANGE * len(new):
        return start, in_new_lines
    end = shared_start(old[start:][::-1], new[start:][::-1])
    return start, min(in_new_lines, len(new) - start - end)
