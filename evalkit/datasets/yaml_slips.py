"""Finds unquoted text that YAML reads without complaint, and not as its author meant."""

import re
from collections.abc import Iterable, Iterator

import yaml

_LINE_BREAK = re.compile("\r\n|[\r\n\x85\u2028\u2029]")
# A comment has a space after its sign. "order #123" has none, and "order # 123" goes on with a number.
_PROBABLY_TEXT = re.compile(r" +#+[^\s#]| # \d")


def slips(events: Iterable[yaml.Event], text: str) -> Iterator[tuple[int, str]]:
    """Each slip's line, and what to do about it."""
    lines = _LINE_BREAK.split(text)
    in_braces: list[bool] = []
    before: yaml.Event | None = None
    for event in events:
        if isinstance(event, yaml.CollectionStartEvent):
            in_braces.append(isinstance(event, yaml.MappingStartEvent) and bool(event.flow_style))
        elif isinstance(event, yaml.CollectionEndEvent):
            in_braces.pop()
        elif isinstance(event, yaml.ScalarEvent) and not event.style:
            line, rest = _after(event, lines)
            if _PROBABLY_TEXT.match(rest):
                yield line, "the text is cut at ' #', which starts a comment. Put it in quotes to keep all of it."
            if not event.value and in_braces[-1:] == [True] and isinstance(before, yaml.ScalarEvent):
                line, rest = _after(before, lines)
                if not rest.lstrip().startswith(":"):
                    yield (
                        line,
                        f"'{before.value}' is read as a key, as a comma ends the value before it. Put that in quotes.",
                    )
        before = event


def _after(event: yaml.Event, lines: list[str]) -> tuple[int, str]:
    end = event.end_mark
    return (end.line + 1, lines[end.line][end.column :][:80]) if end and end.line < len(lines) else (0, "")
