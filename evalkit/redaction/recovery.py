"""Matches what was stored, less its secrets, with today's copy of it. That needs no key to be set."""

import json
import re
from typing import Any

from evalkit.redaction.redactor import found_in
from evalkit.redaction.values import PLACEHOLDER, is_distinctive

_ONE_WORD = r"""[^\s"']+?"""  # any more, and a changed sentence could pass for a secret


class Recovery:
    """What each placeholder of one record has been seen to stand for."""

    def __init__(self) -> None:
        self._values: dict[str, str] = {}

    def as_stored(self, stored: Any, now: Any) -> Any:
        """`now`, with placeholders where `stored` has them. The two are then equal unless something else changed."""
        if stored == now:
            return now
        self._aligned(stored, now)  # a secret may be recovered after an edited part that also holds it
        return self._aligned(stored, now) if self._values else now

    def fits(self, stored: Any, now: Any) -> bool:
        """Nothing is learned from what does not."""
        trial = Recovery()
        if trial.as_stored(stored, now) != stored:
            return False
        self._values |= trial._values
        return True

    def hidden(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {self.hidden(key): self.hidden(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return type(value)(map(self.hidden, value))
        if isinstance(value, str):
            for placeholder, secret in self._values.items():
                if value == secret or is_distinctive(secret):
                    value = value.replace(secret, placeholder)
        return value

    def revealed(self, body: bytes) -> bytes:
        """Of JSON at any depth, so a secret that would have to be escaped stays hidden."""
        for placeholder, secret in self._values.items():
            if json.dumps(secret)[1:-1] == secret:
                body = body.replace(placeholder.encode(), secret.encode())
        return body

    def _aligned(self, stored: Any, now: Any) -> Any:
        if stored == now:
            return now
        if isinstance(stored, dict) and isinstance(now, dict):
            return {self.hidden(key): self._aligned(stored.get(self.hidden(key)), item) for key, item in now.items()}
        if isinstance(stored, list) and isinstance(now, list):
            return [*map(self._aligned, stored, now), *map(self.hidden, now[len(stored) :])]
        if isinstance(stored, str) and isinstance(now, str) and (values := _fillings(stored, now)):
            self._values |= values
            return stored
        return self.hidden(now)


def _fillings(stored: str, now: str) -> dict[str, str] | None:
    first, *others = PLACEHOLDER.split(stored)
    if not (others and now.startswith(first)):
        return None
    secret = "|".join([*map(re.escape, sorted(set(found_in(now)), key=len, reverse=True)), _ONE_WORD])
    values, position = [], len(first)
    for number, following in enumerate(others, 1):
        ending = r"\Z" if number == len(others) else ""
        if not (found := re.compile(f"({secret}){re.escape(following)}{ending}").match(now, position)):
            return None
        values.append(found[1])
        position = found.end()
    return dict(zip(PLACEHOLDER.findall(stored), values, strict=True))
