"""The pieces that a conversation's requests are made of, with their sizes as the text suggests them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from evalkit.json_values import Json
from evalkit.profiling.preamble import Preamble, tokens_in
from evalkit.trial import Turn

REASONING = -1  # the slot of what a model wrote and its trace does not show
_FRAMING = 4  # tokens around a message, a call or a result


class Piece(NamedTuple):
    """A stretch of a request that has one part of the profile. With no tokens, its text was not recorded."""

    part: str
    tool: str = ""
    turn: int = 0  # 0 for what belongs to none
    slot: int = 0  # a result's place among its turn's calls
    tokens: int = 0

    def sized(self, tokens: int) -> "Piece":
        return Piece(self.part, self.tool, self.turn, self.slot, tokens)


def of_a_preamble(preamble: Preamble) -> list[Piece]:
    pieces = [Piece("definitions", name, tokens=tokens) for name, tokens in preamble.definitions]
    return [*pieces, Piece("instructions", tokens=tokens_in(preamble.system))] if preamble.system else pieces


def of_the_past(history: Sequence[Json]) -> Iterator[Piece]:
    """What the first request already held, as a case has it."""
    for past in history:
        if past.get("user"):
            yield Piece("user", tokens=_framed(past["user"]))
            continue
        calls = past.get("calls") or ()
        yield Piece("history", tokens=_framed(past.get("assistant") or "") + sum(_framed(c.get("args")) for c in calls))
        for call in calls:
            yield Piece("results", call["tool"], tokens=_framed(call.get("error") or call.get("returns") or ""))


def heard_before(turn: Turn, number: int, words: str | None) -> Iterator[Piece]:
    if turn.injected:  # after a compaction it is the summary
        yield Piece("history" if turn.forgets else "instructions", tokens=_framed(turn.injected))
    if words is not None:
        yield Piece("user", "", number, 0, _framed(words) if words else 0)


def written_in(turn: Turn) -> int:
    """The tokens of a message, without any reasoning."""
    calls = sum(tokens_in(block.name) + _framed(block.raw_arguments or block.arguments) for block in turn.blocks)
    estimate, reported = _framed(turn.text) + calls, turn.output_tokens
    is_a_whole_count = reported and 3 * reported > estimate  # some logs keep only the count of a stream's start
    return min(estimate, reported) if reported and is_a_whole_count else estimate


def results_of(turn: Turn, number: int) -> Iterator[Piece]:
    """The model sees only what a program printed, and not the results of its calls."""
    programs = {each.id: each for each in turn.programs}
    for slot, call in enumerate(turn.calls):
        if call.parent_id not in programs:
            result = call.error or call.output
            yield Piece("results", call.name, number, slot, 0 if result in (None, "") else _framed(result))
    for slot, program in enumerate(turn.programs, len(turn.calls)):
        name = next((block.name for block in turn.blocks if block.id == program.id), "")
        yield Piece("results", name, number, slot, _framed(program.output or ""))


def scaled(pieces: Sequence[Piece], total: int) -> list[Piece]:
    """In proportion, or equally if none has a size. They add up exactly."""
    weights = [each.tokens for each in pieces]
    if not (whole := sum(weights)):
        weights, whole = [1] * len(pieces), len(pieces)
    result, so_far, given = [], 0, 0
    for piece, weight in zip(pieces, weights, strict=True):
        so_far += weight
        end = round(total * so_far / whole)
        result.append(piece.sized(end - given))
        given = end
    return result


def tokens_of(pieces: Sequence[Piece]) -> int:
    return sum(each.tokens for each in pieces)


def _framed(value: object) -> int:
    return tokens_in(value) + _FRAMING
