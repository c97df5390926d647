"""Decides whether a final answer states each expected fact."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from evalkit.matching import mentions
from evalkit.matching.binding import Binding, Token, bindings, leads_to
from evalkit.matching.matchers import matcher_name
from evalkit.matching.mentions import Kind, Span, alternatives, as_matcher, is_temperature, kind_of
from evalkit.matching.spellings import fold_answer

_LIST_NUMBER = re.compile(r"^[ #]*(\d{1,2})[.)](?= )", re.MULTILINE)


def unstated(facts: Sequence[Any], answer: str, given: str = "") -> list[Any]:
    """The facts that the answer does not state. `given` is what the model was told, and may repeat at no cost."""
    return _Answer(facts, answer, given).unstated(facts)


@dataclass(frozen=True)
class _Pair:
    labels: list[Any]  # outermost first, where the value is itself a pair
    values: list[Any]  # any one of them
    may_be_left_out: bool

    @classmethod
    def of(cls, fact: Any) -> "_Pair":
        labels = []
        while matcher_name(fact) == "$pair":
            label, fact = fact["$pair"]
            labels.append(label)
        return cls(labels, alternatives(fact), matcher_name(fact) == "$optional")


def _pairs(facts: Sequence[Any]) -> Iterator[_Pair]:
    for fact in facts:
        name = matcher_name(fact)
        if name == "$pair":
            yield _Pair.of(fact)
        elif name in ("$any_of", "$any_order", "$not"):
            yield from _pairs([fact[name]] if name == "$not" else fact[name])


def _overlaps(first: Span, second: Span) -> bool:
    return first[0] < second[1] and second[0] < first[1]


class _Answer:
    def __init__(self, facts: Sequence[Any], answer: str, given: str) -> None:
        self._original, self._given, self._text = answer, given, fold_answer(answer)
        if _LIST_NUMBER.findall(self._text)[:2] == ["1", "2"]:  # the numbers of a numbered list state nothing
            self._text = _LIST_NUMBER.sub("", self._text)
        self._pairs = list(_pairs(facts))
        self._labels: dict[int, list[list[Any]]] = {}  # by depth, each label's spellings
        for pair in self._pairs:
            for depth, label in enumerate(map(alternatives, pair.labels)):
                if label not in self._labels.setdefault(depth, []):
                    self._labels[depth].append(label)
        self._values: dict[Kind, list[Token]] = {}
        self._bindings: dict[tuple[int, Kind], list[Binding]] = {}

    def unstated(self, facts: Sequence[Any]) -> list[Any]:
        missing = []
        reached: dict[Kind, int] = {}
        for fact in facts:
            if matcher_name(fact) != "$pair" or (pair := _Pair.of(fact)).may_be_left_out:
                if not self._states(fact):
                    missing.append(fact)
                continue
            places, kind = self._places(pair), kind_of(pair.values[0])
            if places and not self._is_labelled(pair):  # only their order says which is which
                places = {span for span in places if span[0] > reached.get(kind, -1)}
                reached[kind] = min(places)[0] if places else reached[kind]
            if not places:
                missing.append(fact)
        return missing

    def _states(self, fact: Any, *, firmly: bool = False) -> bool:
        name = matcher_name(fact := as_matcher(fact))
        if name == "$optional":
            return True
        if name == "$not":
            return not self._states(fact[name], firmly=not firmly)
        if name == "$any_of":
            return any(self._states(option, firmly=firmly) for option in fact[name])
        if name == "$any_order":
            return not self.unstated(fact[name])
        if name == "$pair":
            pair = _Pair.of(fact)
            return bool(self._places(pair, firmly=firmly)) or (pair.may_be_left_out and not self._has_another(pair))
        if name == "$regex" and re.search(str(fact[name]), self._original, re.IGNORECASE):
            return True
        return bool(mentions.stated(fact, self._text))

    def _places(self, pair: _Pair, *, firmly: bool = False) -> set[Span]:
        """Where the pair's value is given to its labels. An optional label that has no value sets no condition."""
        found: set[Span] = set()
        for value in pair.values:
            kind = kind_of(value)
            places = set(mentions.stated(value, self._text)) & {token.span for token in self._values_of(kind)}
            for depth, label in enumerate(pair.labels):
                if matcher_name(label) != "$optional" or self._has_values(pair, depth):
                    own = self._bound(label, depth, kind)
                    counted = (each for each in own if each.firm or not firmly)
                    places &= {each.value.span for each in counted if not self._is_aside(each, own, kind)}
                elif strays := self._strays(kind):
                    places = {span for span in places if span < strays[0].span}
            found |= places
        return found

    def _has_values(self, pair: _Pair, depth: int) -> bool:
        return any(self._bound(pair.labels[depth], depth, kind_of(value)) for value in pair.values)

    def _is_labelled(self, pair: _Pair) -> bool:
        return any(self._has_values(pair, depth) for depth in range(len(pair.labels)))

    def _has_another(self, pair: _Pair) -> bool:
        """Whether the labels are clearly given some value of the pair's kind."""
        for kind in set(map(kind_of, pair.values)):
            by_label = [
                {each.value for each in self._bound(label, depth, kind) if each.firm}
                for depth, label in enumerate(pair.labels)
            ]
            clear = set.intersection(*by_label)
            if any(value.expected or not is_temperature(kind) or value in self._strays(kind) for value in clear):
                return True
        return False

    def _is_aside(self, binding: Binding, own: list[Binding], kind: Kind) -> bool:
        """A temperature is no sum of others, so the first that a label gets is its own: "19°C, up from 12°C"."""
        label, value = binding.label, binding.value
        return any(
            label.start < each.value.start < value.start
            or (value.start > label.start and leads_to(each.value, label, self._text))
            for each in own
            if each.label == label and each.value in self._strays(kind)
        )

    def _strays(self, kind: Kind) -> list[Token]:
        """Temperatures that no label should have."""
        if not is_temperature(kind):
            return []
        with_unit = {(each.start, each.end) for each in mentions.quantities(self._text, kind) if each.unit}
        return [token for token in self._values_of(kind) if not token.expected and token.span in with_unit]

    def _bound(self, label: Any, depth: int, kind: Kind) -> list[Binding]:
        if (depth, kind) not in self._bindings:
            self._bindings[depth, kind] = bindings(self._tokens(depth, kind), self._text)
        number = self._labels[depth].index(alternatives(label))
        return [each for each in self._bindings[depth, kind] if each.label.label == number]

    def _tokens(self, depth: int, kind: Kind) -> list[Token]:
        """Where a label and a value overlap, an expected value that holds the label wins, and otherwise the label."""
        values = self._values_of(kind)
        labels = [
            Token(*span, number)
            for number, spellings in enumerate(self._labels[depth])
            for span in {span for spelling in spellings for span in mentions.named(spelling, self._text)}
            if not any(value.expected and value.start <= span[0] and span[1] <= value.end for value in values)
        ]
        return labels + [value for value in values if not any(_overlaps(value.span, each.span) for each in labels)]

    def _values_of(self, kind: Kind) -> list[Token]:
        """The values of a kind that are put forward, less those that only repeat what the model was told."""
        if kind not in self._values:
            text = self._text
            wanted = [value for pair in self._pairs for value in pair.values]
            expected = {span for value in wanted for span in mentions.stated(value, text)}
            spans = {span for value in wanted if kind_of(value) == kind for span in mentions.stated(value, text)}
            told = {each for readings in mentions.of_kind(kind, fold_answer(self._given)).values() for each in readings}
            spans |= {
                span
                for span, readings in mentions.of_kind(kind, text).items()
                if told.isdisjoint(readings) and not mentions.is_denied(span, text, kind)
                if not mentions.is_difference(span, text) and not mentions.is_threshold(span, text)
            }
            if is_temperature(kind):
                spans = {span for span in spans if not mentions.is_difference(span, text)}
            self._values[kind] = [Token(*span, expected=span in expected) for span in sorted(spans)]
        return self._values[kind]
