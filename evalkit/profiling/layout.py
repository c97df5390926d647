"""Splits each request's reported tokens among its pieces.

The first request is split by the length of its texts. After that, the growth from one request to the next is known
exactly, and is split among what was added. What no text accounts for is `unknown`.
"""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from evalkit.json_values import Json
from evalkit.profiling.pieces import (
    REASONING,
    Piece,
    heard_before,
    of_a_preamble,
    of_the_past,
    results_of,
    scaled,
    tokens_of,
    written_in,
)
from evalkit.profiling.preamble import Difference, Preamble
from evalkit.trial import Trial, Turn

# How far a tokenizer may be from the estimate, before the rest must be something that the trace does not show.
_MOST_IN_A_PREAMBLE, _MOST_IN_A_RESULT, _LEAST = 1.6, 2.5, 0.5
_SLACK = 40  # tokens


@dataclass(eq=False)
class Stretch:
    """The pieces of consecutive requests, each of which only added to the one before."""

    pieces: list[Piece] = field(default_factory=list)
    ends: list[int] = field(default_factory=list)

    @classmethod
    def of(cls, pieces: Sequence[Piece]) -> "Stretch":
        (stretch := cls()).extend(pieces)
        return stretch

    def extend(self, pieces: Sequence[Piece]) -> None:
        end = self.size
        for piece in pieces:
            if piece.tokens:
                self.pieces.append(piece)
                self.ends.append(end := end + piece.tokens)

    @property
    def size(self) -> int:
        return self.ends[-1] if self.ends else 0


@dataclass(slots=True)
class Held:
    """What one request held: the first `size` tokens of a stretch."""

    stretch: Stretch
    size: int
    preamble: int = 0  # tokens, with any that are unknown
    intact: int = 0  # tokens at its start that the request before had too
    dropped: int = 0  # tokens of messages that the request before had, though nothing says that they were forgotten
    difference: Difference | None = None  # of its preamble from that of the request before
    is_split: bool = True  # or else its usage cannot be trusted for that, and it is all unknown


class HistoryEdit(NamedTuple):
    """The first earlier message that a request did not send as it was, and what stood in its place."""

    old: str
    new: str
    is_a_trim: bool  # the history as a whole became shorter


@dataclass(frozen=True)
class Opening:
    """What a trial's turns do not hold."""

    preambles: Mapping[int, Preamble]  # from this turn on
    history: Sequence[Json] = ()
    edits: Mapping[int, HistoryEdit] = field(default_factory=dict)  # by turn, where the trace holds whole requests


def lay_out(trial: Trial, opening: Opening, *, is_estimating: bool = False) -> list[Held]:
    """When estimating, each request is as large as its text suggests."""
    layout = _Layout(opening, is_estimating)
    return [
        layout.add(number, turn, trial.prompt if number == 1 else turn.user)
        for number, turn in enumerate(trial.turns, 1)
    ]


def has_possible_usage(turn: Turn) -> bool:
    sent, cached, written = turn.input_tokens or 0, turn.cached_tokens or 0, turn.cache_write_tokens or 0
    return sent > 0 and min(cached, written, turn.output_tokens or 0) >= 0 and cached + written <= sent


def _can_be_split(turn: Turn) -> bool:
    """A vendor's own tools read the prompt several times in one request."""
    billing = turn.billing
    ran_tools = billing and (billing.other_passes or billing.web_searches or billing.file_searches)
    return has_possible_usage(turn) and not ran_tools


class _Layout:
    def __init__(self, opening: Opening, is_estimating: bool) -> None:
        self._opening, self._is_estimating = opening, is_estimating
        self._stretch, self._preamble, self._sent_preamble = Stretch(), Preamble(), Preamble()
        self._head = 0  # of the stretch's pieces, those of the preamble
        self._scale = 1.0  # tokens of the preamble, for each that was estimated
        self._grew, self._was_to_grow = 0, 0  # by the reported tokens and by the estimates, which gives their ratio
        self._news = list(of_the_past(opening.history))  # not yet in the stretch
        self._reasoning = Piece("history")  # the most that the last message may have beyond its text

    def add(self, number: int, turn: Turn, words: str | None) -> Held:
        self._preamble = self._opening.preambles.get(number, self._preamble)
        held = Held(self._stretch, 0, intact=self._stretch.size)
        if turn.forgets:
            self._forget(number - turn.forgets, held)
        self._news += heard_before(turn, number, words)
        if self._is_estimating or _can_be_split(turn):
            self._place(turn, held, is_trimmed=number in self._opening.edits and self._opening.edits[number].is_a_trim)
        else:
            size = turn.input_tokens or 0
            held = Held(Stretch.of([Piece("unknown", tokens=max(size, 0))]), max(size, 0), is_split=False)
        written = written_in(turn)
        self._reasoning = Piece("history", "", number, REASONING, max((turn.output_tokens or 0) - written, 0))
        self._news += [Piece("history", "", number, 0, written), *results_of(turn, number)]
        return held

    def _place(self, turn: Turn, held: Held, *, is_trimmed: bool) -> None:
        size = None if self._is_estimating else turn.input_tokens
        if not self._stretch.size:
            self._begin(size)
        else:
            if self._preamble is not self._sent_preamble:
                self._change_the_preamble(held)
            if size is not None and (is_trimmed or self._has_shrunk(turn, size)):
                self._shrink(turn, size, held)
            elif size is not None and self._reasoning.tokens <= _SLACK:
                self._grew, self._was_to_grow = (
                    self._grew + size - self._stretch.size,
                    self._was_to_grow + tokens_of(self._news),
                )
            self._stretch.extend(self._news if size is None else self._grown(size - self._stretch.size))
        self._news, self._sent_preamble = [], self._preamble
        held.stretch, held.size, held.preamble = self._stretch, self._stretch.size, self._head_size
        held.intact = min(held.intact, held.size)

    @property
    def _head_size(self) -> int:
        return self._stretch.ends[self._head - 1] if self._head else 0

    def _begin(self, size: int | None) -> None:
        head, news = of_a_preamble(self._preamble), self._news
        if size is not None:
            estimate = tokens_of(head) + tokens_of(news)
            is_whole = self._preamble.is_as_sent and bool(self._preamble.definitions)
            if estimate and size <= estimate * (_MOST_IN_A_PREAMBLE if is_whole else 1):
                pieces, self._scale = scaled([*head, *news], size), size / estimate
                head, news = pieces[: len(head)], pieces[len(head) :]
            else:
                head = [Piece("unknown", tokens=size - estimate), *head]
        self._restart(head, news)

    def _restart(self, head: Sequence[Piece], body: Sequence[Piece]) -> None:
        self._stretch = Stretch.of(head)
        self._head = len(self._stretch.pieces)
        self._stretch.extend(body)

    def _head_and_body(self) -> tuple[list[Piece], list[Piece]]:
        return self._stretch.pieces[: self._head], self._stretch.pieces[self._head :]

    def _forget(self, first_gone: int, held: Held) -> None:
        head, body = self._head_and_body()
        self._restart(head, list(itertools.takewhile(lambda each: first_gone > max(each.turn, 1), body)))
        self._news = [each for each in self._news if first_gone > max(each.turn, 1)]
        self._reasoning, held.intact = Piece("history"), self._stretch.size

    def _change_the_preamble(self, held: Held) -> None:
        if difference := self._preamble.difference_from(self._sent_preamble):
            (head, body), known = self._head_and_body(), round(self._preamble.tokens * self._scale)
            unknown = [each for each in head if each.part == "unknown"]
            self._restart([*unknown, *scaled(of_a_preamble(self._preamble), known)], body)
            held.difference = difference
            held.intact = min(held.intact, tokens_of(unknown) + round(known * difference.intact))

    def _has_shrunk(self, turn: Turn, size: int) -> bool:
        """A result may also be shorter in the request than in the log, so too little growth is not enough."""
        before = self._stretch.size
        missed_the_cache = turn.cached_tokens is not None and turn.cached_tokens < _LEAST * before
        is_suspected = missed_the_cache and turn.used_a_cache
        return size < before + (_LEAST * tokens_of(self._news) - _SLACK if is_suspected else 0) or size < before

    def _shrink(self, turn: Turn, size: int, held: Held) -> None:
        """Reasoning goes first, then the oldest of what was not read from the cache, and then the oldest of all."""
        pieces, ends = list(self._stretch.pieces), self._stretch.ends
        rate = min(max(self._grew / self._was_to_grow, _LEAST), _MOST_IN_A_RESULT) if self._was_to_grow else self._scale
        excess = max(self._stretch.size + min(round(tokens_of(self._news) * rate), size) - size, 0)

        def goes_in_round(position: int) -> int:
            if position < self._head:
                return 3
            return 0 if pieces[position].slot == REASONING else 1 if ends[position] > (turn.cached_tokens or 0) else 2

        for position in sorted(range(len(pieces)), key=goes_in_round):
            piece = pieces[position]
            if gone := min(piece.tokens, excess):
                pieces[position], excess = piece.sized(piece.tokens - gone), excess - gone
                held.intact = min(held.intact, ends[position] - piece.tokens)
                held.dropped += gone if piece.slot != REASONING else 0
        self._restart(pieces[: self._head], pieces[self._head :])

    def _grown(self, growth: int) -> list[Piece]:
        """The news, at sizes that add up to the growth."""
        news = self._news
        if (spare := growth - tokens_of(news)) <= 0:
            return scaled(news, growth)
        reasoning = self._reasoning.sized(min(spare, self._reasoning.tokens))
        written = [reasoning, *(each for each in news if each.part == "history")]
        others = [each for each in news if each.part != "history"]
        left, estimate = growth - tokens_of(written), tokens_of(others)
        if unrecorded := [each for each in others if not each.tokens]:
            return [*written, *others, *scaled(unrecorded, left - estimate)]
        if others and left <= estimate * _MOST_IN_A_RESULT + _SLACK:
            return [*written, *scaled(others, left)]
        return [*written, *others, Piece("unknown", "", reasoning.turn, 0, left - estimate)]
