"""Where folded text gives one expected value, and where it gives others of the same kind."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Any

from evalkit.matching import spellings
from evalkit.matching.matchers import is_close, is_number, matcher_name, spelled
from evalkit.matching.spellings import LETTER, fold_answer
from evalkit.matching.units import Unit, is_in, unit_beside, unit_named
from evalkit.text import as_text

Span = tuple[int, int]
Kind = str | Unit  # "text", "date", "time", "number", or a number's unit

_IS_LETTER = re.compile(LETTER)
_NEGATION = r"\bnot|n't|\bcannot|\bnever|\bno longer|\brather than|\binstead of|\bnicht|\bkhong phai(?: la)?"
_FILLER = (
    r"(?: (?:be|been|at|on|in|the|an?|exactly|currently|actually|really|equal(?: to)?|come to|fall|due"
    r"|any|getting|having|seeing|experiencing|reporting|showing"
    r"|am|um|der|die|das|\w{3,6}day,?))* [$€£\"']?$"
)
_DENIED_VALUE = re.compile(f"(?:{_NEGATION}){_FILLER}")
_DENIED_WORD = re.compile(rf"(?:{_NEGATION}|\bno|\bwithout|\bkeine?n?){_FILLER}")
_DENIED_AFTERWARDS = re.compile(
    r" (?:degil|नहीं|(?:is|would be) (?:wrong|incorrect)|is(?: not|n't) (?:right|correct|the answer))"
)
_COMPARED = r"warmer|hotter|colder|cooler|higher|lower|more|less|apart|difference|gap|kalter|daha"
_DIFFERENCE_AFTER = re.compile(rf" (?:{_COMPARED})\b")
_DIFFERENCE_BEFORE = re.compile(
    r"\b(?:(?<!followed )by|(?:difference|gap|spread|rise|drop) of)(?: about| only| just)? $"
)
_THRESHOLD = re.compile(r"\b(?:below|above|under|over|exceeds?|freezing)(?: the| your)? \(?$|[<>] ?$")
_OR = re.compile(r",? (?:or|oder|veya|hoac|या) (?:on |at |maybe |possibly |perhaps )?[$€£]?")
_LOOK_BACK = 60


@dataclass(frozen=True)
class Quantity:
    """A number in a text, with its unit."""

    start: int
    end: int  # of its unit, if that follows
    readings: tuple[float, ...]
    unit: Unit | None


def as_matcher(fact: Any) -> Any:
    """A literal that is wholly a number, a date or a time stands for every spelling of it."""
    if matcher_name(fact):
        return fact
    if is_number(fact):
        return {"$number": fact}
    literal = fold_answer(as_text(fact))
    if readings := spellings.whole_number(literal):
        return {"$any_of": [{"$number": reading} for reading in readings]} if readings[1:] else {"$number": readings[0]}
    moment = spellings.whole_moment(literal)
    return {"$date" if "-" in moment else "$time": moment} if moment else fact


def alternatives(fact: Any) -> list[Any]:
    """The single values that an expected one allows."""
    name = matcher_name(fact := as_matcher(fact))
    if name == "$optional":
        return alternatives(fact[name])
    return [each for option in fact[name] for each in alternatives(option)] if name == "$any_of" else [fact]


def kind_of(value: Any) -> Kind:
    name = matcher_name(value)
    if name == "$number" and "$unit" in value:
        return unit_named(value["$unit"])
    return name[1:] if name in ("$number", "$date", "$time") else "text"


def is_temperature(kind: Kind) -> bool:
    return isinstance(kind, Unit) and kind.dimension == "temperature"


def named(value: Any, text: str) -> list[Span]:
    """Every place, whatever is said there."""
    name = matcher_name(value)
    if name == "$regex":
        return [match.span() for match in re.finditer(str(value[name]), text, re.IGNORECASE)]
    if name == "$contains":
        return [match.span() for match in re.finditer(re.escape(fold_answer(as_text(value[name]))), text)]
    if name == "$number":
        found = quantities(text, kind_of(value))
        spans = [(each.start, each.end) for each in found if any(is_close(value, n) for n in each.readings)]
        if "$unit" not in value:  # a year may be stated inside a date
            spans += [(m.start, m.end) for m in spellings.dates(text) if m.readings[0][0] == value[name]]
        return spans
    if name:
        return spelled(value, text)
    literal = fold_answer(as_text(value))
    return _whole_words(literal, text) or _same_amount(literal, text)


def stated(value: Any, text: str) -> list[Span]:
    """The places that neither deny it nor offer it as a guess. A pattern or a piece of text is taken as it is."""
    spans = named(value, text)
    if matcher_name(value) in ("$regex", "$contains"):
        return spans
    kind = kind_of(value)
    return [span for span in spans if not is_denied(span, text, kind) and span not in _guesses(kind, text)]


def is_denied(span: Span, text: str, kind: Kind) -> bool:
    before = _DENIED_WORD if kind == "text" else _DENIED_VALUE
    return _follows(before, span, text) or bool(_DENIED_AFTERWARDS.match(text, span[1]))


def is_difference(span: Span, text: str) -> bool:
    """As in "7 degrees warmer"."""
    return bool(_DIFFERENCE_AFTER.match(text, span[1])) or _follows(_DIFFERENCE_BEFORE, span, text)


def is_threshold(span: Span, text: str) -> bool:
    """As in "below 10 °C"."""
    return _follows(_THRESHOLD, span, text)


def _follows(words: re.Pattern[str], span: Span, text: str) -> bool:
    return bool(words.search(text, max(span[0] - _LOOK_BACK, 0), span[0]))


@lru_cache(maxsize=256)
def _guesses(kind: Kind, text: str) -> set[Span]:
    """The values in a list such as "105, 106 or 107 days". "106 days, or 15 weeks" says one thing twice."""
    values, units = of_kind(kind, text), {(each.start, each.end): each.unit for each in quantities(text)}
    found: set[Span] = set()
    for left, right in list(pairwise(values))[::-1]:
        gap = text[left[1] : right[0]]
        differ = set(values[left]).isdisjoint(values[right]) and units.get(left) in (None, units.get(right))
        if differ and (_OR.fullmatch(gap) or (gap == ", " and right in found)):
            found |= {left, right}
    return found


def of_kind(kind: Kind, text: str) -> dict[Span, tuple[Any, ...]]:
    """Every value of a kind, with its readings."""
    if kind == "date":
        return {(m.start, m.end): tuple(reading[1:] for reading in m.readings) for m in spellings.dates(text)}
    if kind == "time":
        return {(m.start, m.end): m.readings for m in spellings.times(text)}
    return {} if kind == "text" else {(each.start, each.end): each.readings for each in quantities(text, kind)}


@lru_cache(maxsize=256)
def quantities(text: str, kind: Kind = "number") -> list[Quantity]:
    """The numbers that can be of this kind."""
    if isinstance(kind, Unit):
        fitting = (each for each in quantities(text) if is_in(kind, each.unit, text, each.end))
        # A word needs its unit: "one of them" is no temperature.
        return [each for each in fitting if each.unit or any(map(str.isdigit, text[each.start : each.end]))]
    found = []
    for number in spellings.numbers(text):
        unit, end = unit_beside(text, number.start, number.end)
        found.append(Quantity(number.start, end, number.readings, unit))
    return found


def _whole_words(literal: str, text: str) -> list[Span]:
    spans, start = [], text.find(literal)
    while start >= 0 and literal:
        end = start + len(literal)
        joins_before = _joins(text[max(start - 2, 0) : start][::-1], literal[0])
        if not joins_before and not _joins(text[end : end + 2], literal[-1]):
            spans.append((start, end))
        start = text.find(literal, end)
    return spans


def _joins(beyond: str, edge: str) -> bool:
    """Whether the characters beyond a match continue its word or its number."""
    if edge.isdigit():
        return beyond[:1].isdigit() or (beyond[:1] in (".", ",") and beyond[1:].isdigit())
    # Scripts from Thai onwards put no spaces between words.
    return ord(edge) < 0xE00 and bool(_IS_LETTER.match(edge) and _IS_LETTER.match(beyond))


def _same_amount(literal: str, text: str) -> list[Span]:
    """`$1,234.50` is in "1234.5 dollars". Being typed, its unit has to be there."""
    amounts = quantities(literal)
    if len(amounts) != 1 or amounts[0].unit is None or amounts[0].start > 4 or amounts[0].end < len(literal):
        return []
    (wanted,) = amounts
    if literal[: wanted.start].strip() and unit_named(literal[: wanted.start]) != wanted.unit:
        return []
    same = (each for each in quantities(text) if each.unit == wanted.unit and {*each.readings} & {*wanted.readings})
    return [(each.start, each.end) for each in same]
