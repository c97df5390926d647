"""Decides whether a final answer states each expected fact."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Any

from evalkit.cases import spellings
from evalkit.cases.matchers import is_number, matcher_name, spelled
from evalkit.cases.spellings import LETTER, fold_answer
from evalkit.text import as_text

Span = tuple[int, int]

_PLAIN_NUMBER = re.compile(r"-?(0|[1-9]\d{0,14})(\.\d+)?")
_IS_LETTER = re.compile(LETTER)
_SENTENCE = re.compile(r"(?:[^\n;.!?।]|\.(?!\s)|(?<=\d)\.(?= [a-z]{3,9} \d{4}))+")
_CLAUSE_END = re.compile(r",\s|\b(?:and|but|while|whereas|und|aber|wahrend|ve|ise|va|con)\b|और|जबकि")
_LEADS_TO_A_LABEL = re.compile(r"[^,.:|]{0,24}(?<!\w)(?:in|at|for|o|tai) ")
_A_DIFFERENCE = re.compile(r" ?(?:°[cf]?|degrees?)? (?:warmer|hotter|colder|cooler|higher|lower|more|less)\b")
_LIST_NUMBER = re.compile(r"^[ #]*(\d{1,2})[.)](?= )", re.MULTILINE)


def unstated(facts: Sequence[Any], answer: str) -> list[Any]:
    """The facts that the answer does not state."""
    text = fold_answer(answer)
    if _LIST_NUMBER.findall(text)[:2] == ["1", "2"]:  # the numbers of a numbered list state nothing
        text = _LIST_NUMBER.sub("", text)
    labels = [pair[0] for fact in facts for pair in _pairs(fact)]
    return [fact for fact in facts if not _is_stated(fact, text, answer, labels)]


def _pairs(fact: Any) -> list[list[Any]]:
    name = matcher_name(fact)
    if name == "$any_of":
        return [pair for option in fact[name] for pair in _pairs(option)]
    return [fact[name]] if name == "$pair" else []


def _is_stated(fact: Any, text: str, original: str, labels: list[Any]) -> bool:
    name = matcher_name(fact)
    if name == "$optional":
        return True
    if name == "$any_of":
        return any(_is_stated(option, text, original, labels) for option in fact[name])
    if name == "$pair":
        return _is_bound(fact[name][0], fact[name][1], text, labels)
    if name == "$regex" and re.search(str(fact[name]), original, re.IGNORECASE):
        return True
    return bool(_find(fact, text))


def _find(fact: Any, text: str) -> list[Span]:
    name = matcher_name(fact)
    if name in ("$any_of", "$optional", "$pair"):
        options = [fact[name]] if name == "$optional" else fact[name]
        return sorted({span for option in options for span in _find(option, text)})
    if name == "$regex":
        return [match.span() for match in re.finditer(str(fact[name]), text, re.IGNORECASE)]
    if name == "$contains":
        return [match.span() for match in re.finditer(re.escape(fold_answer(as_text(fact[name]))), text)]
    if name:
        return spelled(fact, text)
    literal = fold_answer(as_text(fact))
    if is_number(fact) or _PLAIN_NUMBER.fullmatch(literal):
        spans = spelled({"$number": float(literal)}, text)
        if len(literal) != 4:  # a year may be stated inside a date
            return spans
        return spans or [(m.start, m.end) for m in spellings.dates(text) if str(m.readings[0][0]) == literal]
    if len(readings := spellings.whole_date(literal)) == 1:  # spreadsheets respell dates, and so do models
        return spellings.spans_of_date(text, *readings.pop())
    spans, start = [], text.find(literal)
    while start >= 0 and literal:
        end = start + len(literal)
        if not _joins(text[max(start - 2, 0) : start][::-1], literal[0]) and not _joins(
            text[end : end + 2], literal[-1]
        ):
            spans.append((start, end))
        start = text.find(literal, end)
    return spans


def _joins(beyond: str, edge: str) -> bool:
    """Whether the characters beyond a match continue its word or its number."""
    if edge.isdigit():
        return beyond[:1].isdigit() or (beyond[:1] in (".", ",") and beyond[1:].isdigit())
    # Scripts from Thai onwards put no spaces between words.
    return ord(edge) < 0xE00 and bool(_IS_LETTER.match(edge) and _IS_LETTER.match(beyond))


@dataclass(frozen=True)
class _Token:
    start: int
    end: int
    label: int | None  # None for a value
    wanted: bool


def _is_bound(label: Any, value: Any, text: str, labels: list[Any]) -> bool:
    """Whether the text gives `value` to `label`, and not to one of the other labels."""
    distinct = [each for position, each in enumerate(labels) if each not in labels[:position]]
    named = [_Token(*span, number, each == label) for number, each in enumerate(distinct) for span in _find(each, text)]
    wanted = _find(value, text)
    values = [_Token(*span, None, span in wanted) for span in {*wanted, *_rivals(value, text)}]
    values = [token for token in values if not any(other.start <= token.start < other.end for other in named)]
    tokens = sorted(named + values, key=lambda token: (token.start, -token.end))
    return any(name.wanted and given.wanted for name, given in _bindings(tokens, text))


def _rivals(value: Any, text: str) -> list[Span]:
    """Other values of the same kind, which show who has which place in a list."""
    while matcher_name(value) == "$any_of":
        value = value["$any_of"][0]
    if matcher_name(value) == "$date":
        return [(m.start, m.end) for m in spellings.dates(text)]
    if matcher_name(value) == "$time":
        return [(m.start, m.end) for m in spellings.times(text)]
    if matcher_name(value) == "$number" or _PLAIN_NUMBER.fullmatch(as_text(value)):
        return [(m.start, m.end) for m in spellings.numbers(text) if not _A_DIFFERENCE.match(text, m.end)]
    return []


def _bindings(tokens: list[_Token], text: str) -> list[tuple[_Token, _Token]]:
    bound: list[tuple[_Token, _Token]] = []
    heading: list[_Token] = []
    for sentence in _SENTENCE.finditer(text):
        inside = [token for token in tokens if sentence.start() <= token.start < sentence.end()]
        names = [token for token in inside if token.label is not None]
        if not names:
            bound += _bind_row(heading, inside, text) if "|" in sentence[0] else _bind_lists(heading, inside)
            continue
        if len(names) < len(inside):
            bound += _bind_sentence(inside, text)
        heading = names if len(names) == len(inside) else names[-1:]
    return bound


def _bind_row(header: list[_Token], values: list[_Token], text: str) -> list[tuple[_Token, _Token]]:
    """In a table with the labels along the top, a value belongs to its column."""

    def column(token: _Token) -> int:
        return text.count("|", text.rfind("\n", 0, token.start) + 1, token.start)

    if len({column(name) for name in header}) < 2:
        return _bind_lists(header, values)
    return [(name, value) for name in header for value in values if column(name) == column(value)]


def _runs(tokens: list[_Token]) -> list[list[_Token]]:
    """Alternating runs of labels and of values."""
    return [list(run) for _, run in groupby(tokens, key=lambda token: token.label is None)]


def _bind_sentence(tokens: list[_Token], text: str) -> list[tuple[_Token, _Token]]:
    if len(runs := _runs(tokens)) == 2:
        return _bind_runs(*runs)
    if tokens[0].label is None and len(runs) % 2 == 0 and all(len(names) == 1 for names in runs[1::2]):
        return [pair for both in zip(runs[::2], runs[1::2], strict=True) for pair in _bind_runs(*both)]
    bound = _bind_by_preposition(tokens, text)
    taken = {token for pair in bound for token in pair}
    for clause in _clauses([token for token in tokens if token not in taken], text):
        names, runs = [token for token in clause if token.label is not None], _runs(clause)
        if len({name.label for name in names}) == 1:
            bound += [(names[0], token) for token in clause if token.label is None]
        else:
            bound += [pair for both in zip(runs[::2], runs[1::2], strict=False) for pair in _bind_runs(*both)]
    return bound


def _bind_by_preposition(tokens: list[_Token], text: str) -> list[tuple[_Token, _Token]]:
    """As in "17°C (63°F) in Lisbon"."""
    bound = []
    for values, names in pairwise(_runs(tokens)):
        gap = (text, values[-1].end, names[0].start)
        if names[0].label is None or not _LEADS_TO_A_LABEL.fullmatch(*gap) or _CLAUSE_END.search(*gap):
            continue
        bound.append((names[0], values[-1]))
        if len(values) > 1 and "(" in text[values[-2].end : values[-1].start]:
            bound.append((names[0], values[-2]))
    return bound


def _clauses(tokens: list[_Token], text: str) -> list[list[_Token]]:
    """A clause ends at the last break before the next label: in "Tokyo 18, wind 60, Zurich 9" the 60 is Tokyo's."""
    clauses = [tokens[:1]]
    for position, (earlier, token) in enumerate(pairwise(tokens), 1):
        if len({each.label is None for each in clauses[-1]}) == 2 and _CLAUSE_END.search(
            text, earlier.end, token.start
        ):
            ahead = next((each for each in tokens[position:] if each.label is not None), None)
            if ahead and not _CLAUSE_END.search(text, token.end, ahead.start):
                clauses.append([])
        clauses[-1].append(token)
    return clauses


def _bind_runs(first: list[_Token], second: list[_Token]) -> list[tuple[_Token, _Token]]:
    return _bind_lists(first, second) if first[0].label is not None else _bind_lists(second[::-1], first[::-1])


def _bind_lists(names: list[_Token], values: list[_Token]) -> list[tuple[_Token, _Token]]:
    """Labels, then values: one each in order, one value for all of them, or else all to the nearest label."""
    names = list({name.label: name for name in names}.values())
    if not names or not values:
        return []
    if len(values) == 1:
        return [(name, values[0]) for name in names]
    if len(values) < len(names):
        return [(names[-1], value) for value in values]
    each = len(values) // len(names)
    return [(names[min(position // each, len(names) - 1)], value) for position, value in enumerate(values)]
