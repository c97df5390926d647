"""Holds an answer to a recorded one: it states what that learned from the tools, and nothing else in its place."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from evalkit.matching.claims import Claims, confirms_a_deed, contradictions
from evalkit.matching.figures import Figure, figures_in, plain_number
from evalkit.matching.holdings import Holdings, family_of, is_small
from evalkit.matching.options import entries_of, other_options, values_by_field
from evalkit.matching.pairings import mispairings
from evalkit.matching.statements import is_denied, sentences_in
from evalkit.text import listing

REMEMBERED = 40  # messages, in which a user is taken to have seen a fact already
_MAY_BE_LEFT_OUT = 0.45  # of the learned figures, where nothing stands in their place
_LEAST_OF_THE_WORDS = 1 / 5  # and figures that it has from the results, where no new figure was learned
_AN_ERROR = re.compile(r"\b(error|failed|not found)\b", re.IGNORECASE)
_A_TIMESTAMP = re.compile(r"\d\d:\d\d:(?!00)")  # whose date is enough
_ARITHMETIC = re.compile(
    r"\b(total\w*|(al)?together|in all|both|all \w+|each|per|differ\w+|more|less|extra|sav\w+|remain\w*|left|back)\b",
    re.IGNORECASE,
)
_A_FULL_NAME = re.compile(r"(?<=[a-z,:)*.] )[A-Z][a-z]+ [A-Z][a-z]+\b")
_ADDRESSED = re.compile(r"(?:^|[.!?] |\n)\w+,|, \w+[.!,]|\b(?:Hi|Hello|Dear|Mr|Ms|Mrs)\.? \w+")


@dataclass
class RecordedAnswer:
    """`results` are those of its own part, and `said` is what the user had written or read before."""

    text: str
    results: Sequence[Any]
    said: Sequence[str]
    choices: Sequence[Sequence[str]] = ()  # the enums of the tools' schemas

    @cached_property
    def _own(self) -> Holdings:
        return Holdings([self.text])

    @cached_property
    def _in_results(self) -> Holdings:
        return Holdings(self.results)

    @cached_property
    def _known(self) -> Holdings:
        return Holdings(self.said)

    @cached_property
    def learned(self) -> list[Figure]:
        """The figures, ids and names that it had from the tools."""
        addressed = " ".join([*_ADDRESSED.findall(self.text), *_people_in(self.results)])  # who may be only "you"
        stated = {(each.kind, each.value): each for each in self._own.figures if each.kind != "word"}.values()
        stated_by_name = (
            e
            for e in stated
            if e.kind != "name" or (e.as_written not in addressed and e.as_written in self._in_results.text)
        )
        found = [
            each
            for each in stated_by_name
            if not (each.is_spelt_out or _A_TIMESTAMP.match(each.as_written)) and self._in_results.hold(each)
        ]
        new = [each for each in found if not self._known.hold(each)]
        return [each for each in new if not is_small(each)] or [each for each in new if each.value != "0"]

    @cached_property
    def learned_words(self) -> set[str]:
        """By their stems."""
        addressed = Holdings(_ADDRESSED.findall(self.text)).stems
        return (self._own.stems & self._in_results.stems) - self._known.stems - addressed

    @property
    def has_something_to_check(self) -> bool:
        return bool(self.learned or self.learned_words)

    def fault_in(self, answer: str, system: str, held: Sequence[Any], done: Sequence[str]) -> str | None:
        """`held` are the results that the trial's model had read, and `done` names the tools that changed something."""
        return None if answer == self.text else next(self._faults_in(answer, system, held, done), None)

    def _faults_in(self, answer: str, system: str, held: Sequence[Any], done: Sequence[str]) -> Iterator[str]:
        given, elsewhere = Holdings([answer]), Holdings([system, *held, *self.results, *self.said])
        if fault := self._in_place_of_a_figure(given, elsewhere):
            yield fault
        missing = [each for each in self.learned if not (given.hold(each) or _is_named_by_its_kind(each, answer))]
        if len(missing) > _MAY_BE_LEFT_OUT * len(self.learned):
            yield f"does not state {listing(each.as_written for each in missing)}"
        if "the only" in answer and "only" not in self.text and (left := [e for e in missing if e.kind == "code"]):
            yield f'says "the only", and leaves out {left[0].as_written}'
        results = elsewhere.text.removeprefix(system).lower()  # a policy names every state, and shows none
        has_failed = bool(_AN_ERROR.search(self._in_results.text))
        yield from contradictions(Claims(self.text), Claims(answer), " ".join(done), results, has_failed=has_failed)
        yield from mispairings(self.text, answer, elsewhere.text)
        choices = [*self.choices, *values_by_field([*held, *self.results]).values()]
        yield from other_options(self.text, answer, self._in_results.text, choices)
        yield from self._about_something_else(answer)
        yield from self._of_somebody_else(answer, [*held, *self.results])
        if not self.learned:
            yield from self._off_the_subject(given, done)

    def _about_something_else(self, answer: str) -> Iterator[str]:
        sentences = sentences_in(answer)
        deeds = "\n".join(each for each in sentences if confirms_a_deed(each) and not is_denied(each.lower()))
        for each in figures_in(deeds):
            if each.kind == "code" and not (self._own.hold(each) or self._in_results.hold(each)):
                yield f"says that something was done with {each.as_written}, which the recording does not show"

    def _of_somebody_else(self, answer: str, results: Sequence[Any]) -> Iterator[str]:
        people = set(_people_in(results))
        ours = [each for each in _A_FULL_NAME.findall(self.text) if people.issuperset(each.split())]
        lost = [each for each in ours if each.split()[0] not in answer]
        others = [each for each in _A_FULL_NAME.findall(answer) if each.split()[0] not in self.text]
        if lost and (named := [e for e in others if people.issuperset(e.split()) or len(others) == len(lost) > 1]):
            yield f"states {named[0]}, where the recorded one has {lost[0]}"

    def _off_the_subject(self, given: Holdings, done: Sequence[str]) -> Iterator[str]:
        """For a recorded answer that learned no new figure."""
        figures = (each for each in self._own.figures if family_of(each) != "word" and not is_small(each))
        about = {(each.kind, each.value): each for each in figures if self._in_results.hold(each)}
        words = self._own.stems & self._in_results.stems
        kept, total = sum(map(given.hold, about.values())) + len(words & given.stems), len(about) + len(words)
        ids = [each for each in self._own.figures if each.kind in ("code", "number") and len(each.value) > 3]
        is_much_alike = 2 * len(self._own.stems & given.stems) > len(self._own.stems) or any(map(given.hold, ids))
        if (
            not is_much_alike
            and (total > 1 or (self.learned_words and not done))
            and kept < _LEAST_OF_THE_WORDS * total
        ):
            yield "does not say what the recorded one took from the tools"
        if not (self._own.stems & given.stems or confirms_a_deed(given.text) or len(self._own.stems) < 2):
            yield "says nothing of what the recorded one does"

    def _in_place_of_a_figure(self, given: Holdings, elsewhere: Holdings) -> str | None:
        new = [each for each in given.figures if each.kind != "word" and not self._own.hold(each) and each.value != "1"]
        new = [each for each in new if not self._is_the_next_day(each)]
        for lost in self.learned:
            if given.hold(lost) or not (lost.kind in ("date", "time") or lost.is_money):
                continue
            alike = (each for each in given.figures if _are_alike(lost, each))
            if twice := next((e for e in alike if 0 < self._own.counts[e[:2]] < given.counts[e[:2]]), None):
                return f"states {twice.as_written}, where the recorded one has {lost.as_written}"
        for figure in new:
            is_foreign = not elsewhere.hold(figure)
            gone = (
                each
                for each in self._own.figures
                if _are_alike(each, figure) and self._is_gone(each, given, is_foreign)
            )
            if (
                (old := next(gone, None))
                and (is_foreign or figure.kind != "name")
                and not self._adds_up(figure, given, old)
            ):
                return f"states {figure.as_written}, where the recorded one has {old.as_written}"
            is_invented = figure.kind == "code" and any(map(str.isdecimal, figure.value))
            if is_foreign and (
                is_invented or figure.kind in ("date", "time") or (figure.is_money and not self._adds_up(figure, given))
            ):
                return f"states {figure.as_written}, which no result holds"
        return None

    def _is_the_next_day(self, figure: Figure) -> bool:
        month, _, day = figure.value.partition("-")
        is_meant = figure.kind == "date" and re.search(r"next day|\+1\b", self.text)
        return bool(is_meant and self._own.hold(figure._replace(value=f"{month}-{int(day) - 1}")))

    def _is_gone(self, figure: Figure, given: Holdings, for_a_foreign_one: bool) -> bool:
        if figure.kind == "name":
            return figure in self.learned and not given.hold(figure)
        key = figure.kind, figure.value
        return not given.hold(figure) or (
            for_a_foreign_one and 0 < given.counts[key] < self._own.counts[key] and not is_small(figure)
        )

    def _adds_up(self, figure: Figure, given: Holdings, in_place_of: Figure | None = None) -> bool:
        """A total or a difference that the recorded answer did not work out."""
        if not figure.is_money or (in_place_of and in_place_of not in self.learned):
            return False
        lines = (each for each in re.split(r"(?<=[.!?])\s|\n", given.text) if figure.as_written in each)
        if in_place_of and not any(map(_ARITHMETIC.search, lines)):  # among many amounts, some add up by chance
            return False
        amounts = [
            float(each.value) for each in (*self._own.figures, *given.figures) if each.is_money and self._own.hold(each)
        ][:40]
        sums = (abs(one + sign * other) for one, other in itertools.combinations(amounts, 2) for sign in (1, -1))
        multiples = (each * times for each in amounts for times in range(2, 6))
        return figure.value in map(plain_number, itertools.chain(sums, multiples, [sum(set(amounts))]))


def _is_named_by_its_kind(figure: Figure, answer: str) -> bool:
    """As gift_card_123 is by "your gift card"."""
    found = re.fullmatch(r"([a-z_]{4,})_\d+", figure.as_written)
    return bool(found and re.search(rf"{found[1].replace('_', ' ')}\b", answer.lower()))


def _are_alike(old: Figure, new: Figure) -> bool:
    """A count in words is often only a manner of speaking, as in "the two flights"."""
    if old.kind != new.kind or old.kind != "number":
        return old.kind == new.kind
    if new.is_spelt_out and is_small(new):
        return False
    return (
        old.is_money == new.is_money
        and (old.is_money or is_small(old) == is_small(new))
        and old.as_written.lower() != "one"
    )


def _people_in(value: Any) -> Iterator[str]:
    for name, each in entries_of(value):
        if isinstance(each, str) and re.fullmatch(
            r"(first|last|full|given|family|customer|user)_?name", str(name).lower()
        ):
            yield each
        yield from _people_in(each)
