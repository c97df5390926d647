"""Puts the model's own message, and one result for each of its blocks, back into an agent's history."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

from evalkit.json_values import Json
from evalkit.messages import ToolResult, ToolUse, all_of, use_of
from evalkit.protocols.codec import Reply
from evalkit.protocols.rewriter import Rewriter
from evalkit.rewriting.blocks import ReadBlock
from evalkit.rewriting.results import paired, settle
from evalkit.rewriting.technique import listed_answer


@dataclass
class Original:
    """A reply of the model's, and the calls that the agent is shown in its place."""

    reply: Reply
    message: list[Json]
    blocks: list[ReadBlock]
    shown: list[list[ToolUse] | None]  # by block; None where it stays

    @property
    def uses(self) -> list[ToolUse]:
        return [use for each, uses in zip(self.blocks, self.shown, strict=True) for use in _seen_as(each, uses)]

    @property
    def is_changed(self) -> bool:
        return any(uses is not None for uses in self.shown)

    @property
    def needs_the_proxys_answer(self) -> bool:
        return self.reply.turn.stop == "tool_calls" and not self.uses


@dataclass(eq=False)
class Rewritten:
    """What must go back into the history in place of one message of the agent's."""

    hidden: list[Json]  # the round trips before it that the agent never saw
    original: Original
    last_answered: tuple[list[Json], list[Json]] | None = None  # every later request brings the same results again


@dataclass
class Round:
    """A message of the model's in an agent's history with the results that follow it, or else something other."""

    said: list[Json]
    results: list[Json]
    others: list[Json]
    rewritten: Rewritten | None = None


def _seen_as(block: ReadBlock, uses: list[ToolUse] | None) -> list[ToolUse]:
    return [use_of(block.block)] if uses is None else uses


class Restorer(ABC):
    """Knows, of an agent's history, which messages stand in for others."""

    remembers: ClassVar[bool]  # between requests. One that does not must find all that it needs in the history

    @abstractmethod
    def restore(self, rewriter: Rewriter, body: Json) -> tuple[Json, str]:
        """The same object if there is nothing to restore, and the place in its conversation of the reply to come."""

    @abstractmethod
    def name_the_calls(self, rewriter: Rewriter, place: str, rewritten: Rewritten, first_id: str | None) -> None:
        """Give the calls that stand in the ids by which they will be known. A replay must give the same ones."""


def rounds_in(rewriter: Rewriter, items: Sequence[Json]) -> Iterator[Round]:
    current = Round([], [], [])
    for item in items:
        is_the_models = rewriter.is_the_models(item)
        is_a_result = not is_the_models and rewriter.holds_results(item)
        if (
            current.others
            or (current.results and not is_a_result)
            or (current.said and not (is_the_models or is_a_result))
        ):
            yield current
            current = Round([], [], [])
        (current.said if is_the_models else current.results if is_a_result else current.others).append(item)
    yield current


def restored(rewriter: Rewriter, each: Round) -> list[Json]:
    if each.rewritten is None:
        return [*each.said, *each.results, *each.others]
    original, known = each.rewritten.original, each.rewritten.last_answered
    if known is None or known[0] != each.results:
        known = each.results, answers_to(rewriter, original, each.results) if original.blocks else each.results
    each.rewritten.last_answered, results = known, known[1]
    is_held_by_the_server = not each.said
    return (
        results
        if is_held_by_the_server
        else [*each.rewritten.hidden, *rewriter.with_breakpoints(original.message, each.said), *results]
    )


def answers_to(rewriter: Rewriter, original: Original, items: Sequence[Json]) -> list[Json]:
    """One result for each block, from the agent's for the calls that it was shown."""
    written, others = rewriter.take_apart(items)
    sent = all_of(ToolResult, rewriter.read(items))
    positions = paired(original.uses, sent)
    unread, results = iter(positions), []
    for number, (block, shown) in enumerate(zip(original.blocks, original.shown, strict=True)):
        own = [next(unread) for _ in _seen_as(block, shown)]
        answering = [written[each] for each in own if each is not None]
        if not block.block.is_batch:
            results += [rewriter.readdressed(each, block.block.provider_id) for each in answering]
            continue
        calls = [replace(call) for call in block.calls]
        for call, position in zip([call for call in calls if not call.error], own, strict=False):
            if position is None:
                call.fail("failed", "No result came back for this call.")
            else:
                settle(call, sent[position].value, is_error=sent[position].is_error)
        answer = listed_answer(block.block, calls)
        result = rewriter.codec.result_for(original.reply, number, answer.value, is_error=answer.is_error)
        results.append(rewriter.written(result, answering))
    left = (each for position, each in enumerate(written) if position not in positions)
    return rewriter.put_together([*results, *left], others)
