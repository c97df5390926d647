"""A history comes again with every request, so each of its items is parsed, edited and written only once."""

import json
import re
from collections.abc import Callable
from typing import Any, TypeVar

from evalkit.json_values import Json

T = TypeVar("T")
_MOST_KEPT, _START = 2**24, 256  # characters
_SEPARATORS = re.compile(r"[\s,:]*")
_parse, _write = json.JSONDecoder().raw_decode, json.JSONEncoder(check_circular=False).encode


class Items:
    """Only saves time: forgetting changes no result. Requests share its items, so nothing may change one."""

    def __init__(self) -> None:
        self._forget()

    def _forget(self) -> None:
        self._by_start: dict[str, tuple[str, Json]] = {}
        self._results: dict[tuple[Any, ...], tuple[Any, Any]] = {}
        self._kept = 0

    def once(self, work: Callable[..., T], *given: Any) -> T:
        """`work(*given)`, unless it has had these very objects. They are held, so that their ids stay theirs."""
        if (known := self._results.get(key := (work, *map(id, given)))) is None:
            known = self._results[key] = given, work(*given)
            self._kept += _START + (len(known[1]) if isinstance(known[1], str) else 0)
        result: T = known[1]
        return result

    def loads(self, content: bytes) -> Json:
        """As `json.loads` does, of an object that an SDK wrote."""
        if self._kept > _MOST_KEPT:
            self._forget()
        body, text = dict[str, Any](), content.decode().strip().removeprefix("{")
        at = _after_separators(text, 0)
        while text[at] != "}":
            name, at = _parse(text, at)
            at = _after_separators(text, at)
            body[name], at = (self._list if text[at] == "[" else _parse)(text, at)
            at = _after_separators(text, at)
        return body

    def _list(self, text: str, at: int) -> tuple[list[Any], int]:
        items, at = [], _after_separators(text, at + 1)
        while text[at] != "]":
            known = self._by_start.get(start := text[at : at + _START])
            if not (known and text.startswith(known[0], at)):
                item, end = _parse(text, at)
                known, self._kept = (text[at:end], item), self._kept + _START + end - at
                if isinstance(item, dict):  # which, unlike a number, cannot be the start of a longer one
                    self._by_start[start] = known
            items.append(known[1])
            at = _after_separators(text, at + len(known[0]))
        return items, at + 1

    def dumps(self, body: Json) -> bytes:
        """As `json.dumps` does."""

        def text_of(value: Any) -> str:
            if isinstance(value, list):
                return f"[{', '.join([self.once(_write, item) for item in value])}]"
            return _write(value)

        return f"{{{', '.join(f'{_write(name)}: {text_of(value)}' for name, value in body.items())}}}".encode()


def _after_separators(text: str, at: int) -> int:
    found = _SEPARATORS.match(text, at)
    return found.end() if found else at
