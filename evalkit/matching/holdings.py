"""What some texts hold, so that a figure can be looked for in any spelling."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import Any

from evalkit.matching.figures import Figure, figures_in, plain_number
from evalkit.matching.flow import values_in

_SMALL, _STEM = 10, 4  # a number so small is in most results by chance; letters
_COMMON = frozenset(
    "the and for you your with that this have has had was were are not from will can any all but its our they their "
    "there here been being would could should please thank thanks let know like need help assist into about more "
    "also now new one yes none true false null which what when who how than then each other".split()
)


@lru_cache(maxsize=1024)  # the set-ups of a case run side by side, and read the same results
def _counts_in(text: str) -> Counter[tuple[str, str]]:
    return Counter((family_of(each), each.value) for each in figures_in(text))


class Holdings:
    """All that some texts hold."""

    def __init__(self, texts: Iterable[Any]) -> None:
        self.text = "\n: ".join(str(value) for each in texts for value in _with_ids(each))

    @cached_property
    def figures(self) -> list[Figure]:
        return list(figures_in(self.text))

    @cached_property
    def counts(self) -> Counter[tuple[str, str]]:
        return _counts_in(self.text)

    @cached_property
    def stems(self) -> set[str]:
        words = (part for family, value in self.counts if family == "word" for part in value.split("_"))
        return {word[:_STEM] for word in words if len(word) > 2 and word not in _COMMON}

    @cached_property
    def _numbers(self) -> list[float]:
        return [float(value) for kind, value in self.counts if kind == "number"]

    @cached_property
    def _codes(self) -> list[str]:
        return [value for kind, value in self.counts if kind == "code"]

    def hold(self, figure: Figure) -> bool:
        """In any spelling: as cents, rounded, by an id's last digits, or as a day without its month."""
        kind, value = family_of(figure), figure.value
        if (kind, value) in self.counts:
            return True
        if kind == "number":
            decimals, number = len(value.partition(".")[2]), float(value)
            is_rounded = any(round(each, decimals) == number for each in self._numbers if each % 1)
            is_in_cents = figure.is_money and ("number", plain_number(number * 100)) in self.counts
            is_an_hour = not figure.is_money and is_small(figure) and ("time", f"{value}:00") in self.counts
            return (
                is_rounded
                or is_in_cents
                or is_an_hour
                or (len(value) > 2 and any(code.endswith(value) for code in self._codes))
            )
        if kind == "code":
            digits = re.sub(r"^\D+", "", value)
            endings = {digits.lstrip("0"), digits[-4:].lstrip("0")} if len(digits) > 2 else set()
            return ("word", value) in self.counts or any(("number", each) in self.counts for each in endings)
        if kind == "date":
            day = value.partition("-")[2]
            days = (each.partition("-")[2] for family, each in self.counts if family == "date")
            return day in days if value.startswith("?") else ("date", f"?-{day}") in self.counts
        return ("code", value) in self.counts


def family_of(figure: Figure) -> str:
    return "word" if figure.kind == "name" else figure.kind


def is_small(figure: Figure) -> bool:
    return figure.kind == "number" and not figure.is_money and float(figure.value) <= _SMALL and "." not in figure.value


def _with_ids(value: Any) -> list[Any]:
    """Its values, and those of its keys that are ids."""
    if isinstance(value, dict):
        ids = [name for name in value if any(map(str.isdecimal, name))]
        return [*ids, *(each for inner in value.values() for each in _with_ids(inner))]
    return [each for inner in value for each in _with_ids(inner)] if isinstance(value, list) else list(values_in(value))
