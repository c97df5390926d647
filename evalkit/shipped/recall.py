"""Restores the model's own messages from an agent's history alone, so that any process can send the next request."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import filterfalse

from evalkit.json_values import Json
from evalkit.messages import ToolResult, ToolUse, all_of, use_of
from evalkit.protocols.codec import Reply
from evalkit.protocols.rewriter import Rewriter
from evalkit.rewriting.blocks import ReadBlock
from evalkit.rewriting.edits import Once
from evalkit.rewriting.restoring import Original, Restorer, Rewritten, Round, restored, rounds_in
from evalkit.shipped.call_ids import FORMS, CallId, id_that_carries, plain_id, read_id, stem_for
from evalkit.trial import Block, Call, Turn


class Recall(Restorer):
    """Reads what it needs from the calls' ids."""

    remembers = False

    def __init__(self, once: Once) -> None:
        self._once = once
        self._later_ids: dict[str, str] = {}  # of responses, where the agent saw two as one

    def name_the_calls(self, rewriter: Rewriter, place: str, rewritten: Rewritten, first_id: str | None) -> None:
        original = rewritten.original
        blocks = list(zip(original.blocks, original.reply.call_items, original.shown, strict=True))
        forms = [0 if uses is None else _form_of(rewriter, item, each, uses) for each, item, uses in blocks]
        has_text_to_keep = rewriter.has_arguments_as_text and None in original.shown  # which clients write again
        may_be_lost = original.is_changed and (has_text_to_keep or rewriter.is_often_sent_back_changed(original.reply))
        must_carry = bool(rewritten.hidden) or None in forms or may_be_lost
        stems = [
            stem_for(_id_of(rewriter, item), form or 0, [place, number, each.block.arguments])
            for number, ((each, item, _), form) in enumerate(zip(blocks, forms, strict=True))
        ]
        for stem, uses in zip(stems, original.shown, strict=True):
            for number, use in enumerate(uses or ()):
                assert uses is not None
                uses[number] = replace(
                    use, id=plain_id(stem, number, use.name if rewriter.may_hold_the_history else None)
                )
        first = next((number for number, uses in enumerate(original.shown) if uses != []), None)
        later = {first_id: original.reply.response_id} if rewritten.hidden and rewriter.may_hold_the_history else {}
        if first is None:  # it has no call to carry this, so only this process can know
            self._later_ids |= {seen: own for seen, own in later.items() if seen and own}
        elif must_carry:
            carrier, *others = original.shown[first] or [use_of(original.blocks[first].block)]
            original.shown[first] = [
                replace(carrier, id=id_that_carries(stems[first], _in_full(rewritten) | {"later": later})),
                *others,
            ]

    def restore(self, rewriter: Rewriter, body: Json) -> tuple[Json, str]:
        items, history, is_restored = rewriter.history(body), list[Json](), False
        for each, stem in self._whole_rounds(rewriter, items):
            own = [*each.said, *each.results, *each.others]
            history += self._once(_restored, rewriter, *own) if stem else own
            is_restored = is_restored or bool(stem)
        place = f"{len(items)} {(previous := body.get('previous_response_id'))}"
        if previous:
            ids = (read_id(item.get("call_id")) for item in items)
            later = next((each.carried["later"] for each in ids if each and each.packed), self._later_ids)
            body = body | {"previous_response_id": later[previous]} if previous in later else body
        return body | {rewriter.codec.history_field: history} if is_restored else body, place

    def _whole_rounds(self, rewriter: Rewriter, items: Sequence[Json]) -> Iterator[tuple[Round, str | None]]:
        """Each with the stem of a batch in it. Some clients give each call a message of its own."""
        last, last_stems = Round([], [], []), list[str]()
        for each in rounds_in(rewriter, items):
            stems = self._once(_stems_in, rewriter, *(each.said or each.results))
            if stems and stems[0] in last_stems:
                last.said, last.results = [*last.said, *each.said], [*last.results, *each.results]
                last_stems = last_stems + stems
                continue
            yield last, next(iter(last_stems), None)
            last, last_stems = each, stems
        yield last, next(iter(last_stems), None)


def _round_of(rewriter: Rewriter, items: Sequence[Json]) -> Round:
    return Round(list(filter(rewriter.is_the_models, items)), list(filterfalse(rewriter.is_the_models, items)), [])


def _stems_in(rewriter: Rewriter, *items: Json) -> list[str]:
    return [found.stem for use in _uses_in(rewriter, _round_of(rewriter, items)) if (found := read_id(use.id))]


def _restored(rewriter: Rewriter, *items: Json) -> list[Json]:
    each = _round_of(rewriter, items)
    each.rewritten = _rebuilt(rewriter, each)
    return restored(rewriter, each)


def _id_of(rewriter: Rewriter, item: Json) -> str | None:
    return item.get(rewriter.codec.id_field or "id")


def _form_of(rewriter: Rewriter, item: Json, block: ReadBlock, uses: list[ToolUse]) -> int | None:
    """The one that gives this call item to the letter, if any does."""
    if not uses or len(uses) < len(block.calls):
        return None
    own, wanted = _id_of(rewriter, item), json.dumps(item)
    written = (form.written(own, uses, as_text=rewriter.has_arguments_as_text) for form in FORMS)
    return next(
        (number for number, use in enumerate(written) if json.dumps(rewriter.call_item(item, use)) == wanted), None
    )


def _in_full(rewritten: Rewritten) -> Json:
    original = rewritten.original
    blocks = [
        {
            "item": item,
            "block": [each.block.name, each.block.provider_id, each.block.error, each.block.is_batch],
            "calls": [[call.name, call.error] for call in each.calls],
            "shown": uses and [[use.id, use.name] for use in uses],
        }
        for each, item, uses in zip(original.blocks, original.reply.call_items, original.shown, strict=True)
    ]
    return {"hidden": rewritten.hidden, "message": original.message, "blocks": blocks}


def _uses_in(rewriter: Rewriter, each: Round) -> list[ToolUse]:
    """Where the server holds the calls, their results tell of them."""
    if each.said:
        return all_of(ToolUse, rewriter.read(each.said))
    return [ToolUse(result.id, result.name, {}) for result in all_of(ToolResult, rewriter.read(each.results))]


def _rebuilt(rewriter: Rewriter, each: Round) -> Rewritten:
    uses = _uses_in(rewriter, each)
    for use in uses:
        if (found := read_id(use.id)) and found.packed:
            return _from_what_it_carries(found.carried, use)
    if not each.said:
        return Rewritten([], _original(rewriter, Reply(Turn(), [], [{} for _ in uses]), uses))
    reader = rewriter.codec.reader()
    reader.read_whole(rewriter.as_a_response(json.loads(json.dumps(each.said))))  # which a reader may change
    reply = reader.finish()
    return Rewritten([], _original(rewriter, reply, list(map(use_of, reply.turn.blocks))))


def _original(rewriter: Rewriter, seen: Reply, uses: Sequence[ToolUse]) -> Original:
    """From the message as the agent saw it."""
    grouped: dict[object, list[tuple[Json, ToolUse, CallId | None]]] = {}
    for number, (item, use) in enumerate(zip(seen.call_items, uses, strict=True)):
        found = read_id(use.id)
        named = replace(use, name=use.name or (found.tool if found else None))
        grouped.setdefault(found.stem if found else number, []).append((item, named, found))
    blocks, items, shown, replaced = [], [], list[list[ToolUse] | None](), dict[int, list[Json]]()
    for group in grouped.values():
        (item, use, found), standing_in = group[0], [use for _, use, _ in group]
        if found:
            use = found.form.written(found.own, standing_in, as_text=rewriter.has_arguments_as_text)
            replaced |= {id(each): [] for each, _, _ in group} | {id(item): [item := rewriter.call_item(item, use)]}
        block = Block(use.name or "", {}, use.id, is_batch=bool(found))
        blocks.append(ReadBlock(block, [Call("", each.name or "", {}) for each in standing_in], None))
        items.append(item if item else rewriter.call_item({}, use))
        shown.append(standing_in if found else None)
    message = rewriter.with_calls_replaced(seen.echo, replaced)
    return Original(Reply(Turn(blocks=[each.block for each in blocks]), message, items), message, blocks, shown)


def _from_what_it_carries(carried: Json, carrier: ToolUse) -> Rewritten:
    blocks, shown = [], list[list[ToolUse] | None]()
    for each in carried["blocks"]:
        name, own_id, error, is_batch = each["block"]
        calls = [Call("", tool, {}, error=problem) for tool, problem in each["calls"]]
        blocks.append(ReadBlock(Block(name, {}, own_id, error=error, is_batch=is_batch), calls, None))
        shown.append(each["shown"] and [ToolUse(call_id, tool, {}) for call_id, tool in each["shown"]])
    first = next(number for number, uses in enumerate(shown) if uses != [])
    named, *others = shown[first] or [use_of(blocks[first].block)]
    shown[first] = [replace(named, id=carrier.id), *others]
    items = [each["item"] for each in carried["blocks"]]
    reply = Reply(Turn(blocks=[each.block for each in blocks]), carried["message"], items)
    return Rewritten(carried["hidden"], Original(reply, carried["message"], blocks, shown))
