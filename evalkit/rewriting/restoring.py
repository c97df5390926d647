"""Puts the model's own message, and one result for each of its blocks, back into an agent's history."""

import hashlib
import json
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from evalkit.json_values import Json
from evalkit.messages import ToolResult, ToolUse, all_of, use_of
from evalkit.protocols.codec import Reply
from evalkit.protocols.rewriter import Rewriter
from evalkit.rewriting.blocks import ReadBlock
from evalkit.rewriting.results import paired, settle
from evalkit.rewriting.technique import listed_answer
from evalkit.trial import read_block

_MOST_REMEMBERED = 50_000  # keys. Only a proxy that runs for days comes near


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
class _Round:
    """A message of the model's in an agent's history with the results that follow it, or else something other."""

    said: list[Json]
    results: list[Json]
    others: list[Json]
    rewritten: Rewritten | None = None


def _seen_as(block: ReadBlock, uses: list[ToolUse] | None) -> list[ToolUse]:
    return [use_of(block.block)] if uses is None else uses


def _keys_by_place(place: str, uses: Sequence[ToolUse]) -> list[str]:
    """For clients that drop or rewrite ids. Some also rewrite arguments."""
    names = [use.name for use in uses]
    arguments = [read_block("", use.arguments or "").arguments for use in uses]
    return [json.dumps([place, names, arguments], sort_keys=True), json.dumps([place, names])]


class Memory:
    """The replies that were rewritten, by every key under which an agent may send one back."""

    def __init__(self) -> None:
        self._by_key = OrderedDict[str, Rewritten | None]()  # None for a reply that was passed on as it was
        self._later_ids: dict[str, str] = {}  # of responses, where the agent saw two as one

    def remember(self, rewriter: Rewriter, place: str, rewritten: Rewritten, first_id: str | None) -> None:
        original = rewritten.original
        is_changed = bool(rewritten.hidden) or original.is_changed
        own_ids = [use.id for uses in original.shown for use in uses or () if use.id]
        marks = [mark for item in original.message for mark in rewriter.marks_in(item)]
        by_place = _keys_by_place(place, original.uses)
        for key in (*own_ids, *(f"{place} {each}" for each in (*marks, *(use.id for use in original.uses))), *by_place):
            self._by_key[key] = rewritten if is_changed else None
            self._by_key.move_to_end(key)
        while len(self._by_key) > _MOST_REMEMBERED:
            self._by_key.popitem(last=False)
        if rewritten.hidden and first_id and original.reply.response_id:
            self._later_ids[first_id] = original.reply.response_id

    def restore(self, rewriter: Rewriter, body: Json) -> tuple[Json, str]:
        """The same object if there is nothing to restore, and the place in its conversation of the reply to come."""
        rounds: list[_Round] = []
        replies, words = 0, _digest("", str(body.get("previous_response_id") or ""))
        for each in _rounds(rewriter, rewriter.history(body)):
            each.rewritten = self._find(rewriter, each, f"{replies} {words}") if self._by_key else None
            if each.rewritten and rounds and rounds[-1].rewritten is each.rewritten:  # a client split the calls
                rounds[-1].results += each.results
                continue
            rounds.append(each)
            replies += bool(each.said)
            if each.others:
                for message in rewriter.read(each.others):
                    words = _digest(words, message.text)
        if (previous := body.get("previous_response_id")) in self._later_ids:
            body = body | {"previous_response_id": self._later_ids[previous]}
        if any(each.rewritten for each in rounds):
            history = [item for each in rounds for item in _restored(rewriter, each)]
            body = body | {rewriter.codec.history_field: history}
        return body, f"{replies} {words}"

    def _find(self, rewriter: Rewriter, each: _Round, place: str) -> Rewritten | None:
        if not (each.said or each.results):
            return None
        messages = rewriter.read([*each.said, *each.results])
        uses = all_of(ToolUse, messages)
        marks = [mark for item in each.said for mark in rewriter.marks_in(item)]
        ids = list(filter(None, [*(use.id for use in uses), *(result.id for result in all_of(ToolResult, messages))]))
        keys = [key for key in (*marks, *ids, *(f"{place} {key}" for key in (*marks, *ids))) if key in self._by_key]
        keys = keys or [key for key in (_keys_by_place(place, uses) if each.said else ()) if key in self._by_key]
        return self._by_key[keys[0]] if keys else None


def _digest(so_far: str, words: str) -> str:
    return hashlib.sha256((so_far + words).encode(errors="replace")).hexdigest()[:16]


def _rounds(rewriter: Rewriter, items: Sequence[Json]) -> Iterator[_Round]:
    current = _Round([], [], [])
    for item in items:
        is_the_models = rewriter.is_the_models(item)
        is_a_result = not is_the_models and rewriter.holds_results(item)
        if (
            current.others
            or (current.results and not is_a_result)
            or (current.said and not (is_the_models or is_a_result))
        ):
            yield current
            current = _Round([], [], [])
        (current.said if is_the_models else current.results if is_a_result else current.others).append(item)
    yield current


def _restored(rewriter: Rewriter, each: _Round) -> list[Json]:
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
        if shown is None:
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
