"""The proxy's record of the replies that it rewrote. It holds even for a client that drops ids or signatures."""

import hashlib
import json
from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import replace

from evalkit.json_values import Json
from evalkit.messages import ToolResult, ToolUse, all_of
from evalkit.protocols.rewriter import Rewriter
from evalkit.rewriting.restoring import Restorer, Rewritten, Round, restored, rounds_in
from evalkit.trial import read_block

_MOST_REMEMBERED = 50_000  # keys. Only a proxy that runs for days comes near


def _keys_by_place(place: str, uses: Sequence[ToolUse]) -> list[str]:
    """For clients that drop or rewrite ids. Some also rewrite arguments."""
    names = [use.name for use in uses]
    arguments = [read_block("", use.arguments or "").arguments for use in uses]
    return [json.dumps([place, names, arguments], sort_keys=True), json.dumps([place, names])]


class Memory(Restorer):
    """The replies that were rewritten, by every key under which an agent may send one back."""

    remembers = True

    def __init__(self) -> None:
        self._by_key = OrderedDict[str, Rewritten | None]()  # None for a reply that was passed on as it was
        self._later_ids: dict[str, str] = {}  # of responses, where the agent saw two as one

    def name_the_calls(self, rewriter: Rewriter, place: str, rewritten: Rewritten, first_id: str | None) -> None:
        original = rewritten.original
        for number, (each, uses) in enumerate(zip(original.blocks, original.shown, strict=True)):
            if uses and each.block.provider_id is not None:
                seed = json.dumps([place, number, each.block.provider_id, each.block.arguments])
                stem = rewriter.id_prefix + hashlib.sha256(seed.encode()).hexdigest()[:20]
                uses[:] = (replace(use, id=f"{stem}{position:03}") for position, use in enumerate(uses))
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
        rounds: list[Round] = []
        replies, words = 0, _digest("", str(body.get("previous_response_id") or ""))
        for each in rounds_in(rewriter, rewriter.history(body)):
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
            history = [item for each in rounds for item in restored(rewriter, each)]
            body = body | {rewriter.codec.history_field: history}
        return body, f"{replies} {words}"

    def _find(self, rewriter: Rewriter, each: Round, place: str) -> Rewritten | None:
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
