"""The simulator's prefix cache. It lasts one trial, and starts with the tools and the system text, as in steady use."""

import json
from typing import Any

from evalkit.json_values import Json
from evalkit.text import shared_start

CHARACTERS_PER_TOKEN = 4
_MINIMUM, _BLOCK = 1024, 128  # tokens
_PREAMBLE = ("tools", "system", "instructions", "systemInstruction", "system_instruction")
_HISTORY = ("messages", "input", "contents")


class PrefixCache:
    """Where it has to be asked, only a prefix that ends at a mark is kept."""

    def __init__(self) -> None:
        self._kept: list[str] = []

    def use(self, request: Json, *, has_to_be_asked: bool) -> tuple[int, int]:
        """The tokens read and written."""
        history: list[Json] = next((request[name] for name in _HISTORY if isinstance(request.get(name), list)), [])
        preamble = [request[name] for name in _PREAMBLE if name in request]
        opening = len(preamble) + sum(item.get("role") in ("system", "developer") for item in history[:1])
        text, marked, ends = "", [], [0]
        for piece in (*preamble, *history):
            text += json.dumps(without_marks(piece) if has_to_be_asked else piece)
            ends.append(len(text))
            if has_to_be_asked and '"cache_control"' in json.dumps(piece):
                marked.append(len(text))
        if not has_to_be_asked:
            shared = max(shared_start(text, each) for each in self._kept or [text[: ends[opening]]])
            self._kept = [*self._kept[-7:], text]
            return _cacheable(shared) // _BLOCK * _BLOCK, 0
        marked = [end for end in (*marked, *([len(text)] if request.get("cache_control") else ())) if _cacheable(end)]
        known = self._kept or [text[:end] for end in marked if end <= ends[opening]]
        last = max(marked, default=0)
        read = max((len(each) for each in known if len(each) <= last and text.startswith(each)), default=0)
        self._kept = [*known[-16:], *(text[:end] for end in marked)]
        return _cacheable(read), _cacheable(last) - _cacheable(read)


def _cacheable(characters: int) -> int:
    return tokens if (tokens := characters // CHARACTERS_PER_TOKEN) >= _MINIMUM else 0


def without_marks(value: Any) -> Any:
    """What the model reads, to which one block of text is the same as that text."""
    if isinstance(value, dict):
        return {name: without_marks(each) for name, each in value.items() if name != "cache_control"}
    if not isinstance(value, list):
        return value
    if len(value) == 1 and isinstance(value[0], dict) and value[0].keys() - {"cache_control"} == {"type", "text"}:
        return value[0]["text"]
    return list(map(without_marks, value))
