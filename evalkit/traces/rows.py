"""Makes rows for the index of what a file holds. This needs no index, so that any process can do it."""

import hashlib
import io
import json
import operator
import pickle
from collections.abc import Callable
from dataclasses import dataclass, field, fields
from typing import Any

from evalkit.json_values import Json
from evalkit.traces.fingerprints import SHORTEST_UNIQUE_ID, marks_of, stages_of
from evalkit.traces.observed import Conversation, ObservedRequest, Returned, ToolRun
from evalkit.trial import Block, Turn


def _by_position(kind: type) -> Callable[[Any], Any]:
    values_of = operator.attrgetter(*(each.name for each in fields(kind)))
    return lambda value: (kind, values_of(value))


# A pickle would name each field of each of these, which takes twice as long to write and to read.
_NUMEROUS: dict[type, Any] = {kind: _by_position(kind) for kind in (ObservedRequest, Turn, Block, Returned)}


@dataclass
class Row:
    """A value, with the columns by which it is found."""

    table: str
    blob: bytes | None
    columns: Json
    contexts: dict[str, str] = field(default_factory=dict)  # by digest, those that it is the first of its file to use
    reply_ids: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, table: str, value: Any, **columns: Any) -> "Row":
        pickler = pickle.Pickler(blob := io.BytesIO(), pickle.HIGHEST_PROTOCOL)
        pickler.dispatch_table = _NUMEROUS
        pickler.dump(value)
        return cls(table, blob.getvalue(), columns)


class RowMaker:
    """For one file."""

    def __init__(self, file: int) -> None:
        self._file = file
        self._last_context: tuple[str | None, list[Json], str] = (None, [], "")

    def _set_aside_contexts(self, requests: list[ObservedRequest]) -> dict[str, str]:
        """Thousands of requests share one system text and one list of tools."""
        contexts = {}
        for current in requests:
            if (current.system, current.tools) != self._last_context[:2]:
                text = json.dumps({"system": current.system, "tools": current.tools}, default=str)
                self._last_context = current.system, current.tools, hashlib.sha256(text.encode()).hexdigest()[:16]
                contexts[self._last_context[2]] = text
            current.context, current.system, current.tools = self._last_context[2], "", []
        return contexts

    def request(self, current: ObservedRequest) -> Row:
        contexts, (needs, asks, gives), turn = self._set_aside_contexts([current]), marks_of(current), current.turn
        row = Row.of(
            "requests",
            current,
            file=self._file,
            instrument=current.instrument,
            provider=current.provider,
            model=current.model,
            context=current.context,
            conversation=current.conversation_id,
            trace=current.trace,
            span=current.span,
            parent_span=current.parent_span,
            start=current.start,
            end=current.end,
            response=current.response_id,
            previous=current.previous_id,
            size=len(current.history),
            tokens=f"{turn.input_tokens} {turn.output_tokens}" if turn and turn.input_tokens else None,
            left_cache_out=current.left_cache_out,
            has_failed=turn is None,
            has_reply=current.has_reply,
            has_content=any(message.text for message in current.history),
            has_calls=bool(turn and turn.stop == "tool_calls"),
            asks=asks,
            **{f"needs_{name}": mark for name, mark in vars(needs).items()},
            **{f"gives_{name}": mark for name, mark in vars(gives).items()},
        )
        row.contexts = contexts
        return row

    def transcript(self, conversation: Conversation) -> Row:
        """A copy of it is told by its replies' ids, or else by all that was said."""
        rounds = list(conversation.rounds)
        turns = [each.turn for each in rounds if each.turn]
        ids = [each.response_id for each in rounds if each.turn and each.response_id]
        has_ids = len(ids) == len(turns) and min(map(len, ids), default=0) >= SHORTEST_UNIQUE_ID
        stages = [] if has_ids else stages_of(rounds, conversation.conversation_id)
        call_ids = (block.provider_id or "" for turn in turns for block in turn.blocks)
        contexts = self._set_aside_contexts(rounds)
        row = Row.of(
            "transcripts",
            conversation,
            file=self._file,
            conversation=conversation.conversation_id,
            parent=conversation.parent_id,
            model=next((each.model for each in rounds if each.turn), ""),
            size=len(turns),
            start=next((each.start or each.end for each in rounds if each.turn), None),
            end=max((each.end or each.start or 0 for each in rounds), default=0) or None,
            contexts=" ".join(dict.fromkeys(each.context for each in rounds if each.turn)),
            is_unique=bool(conversation.conversation_id) or any(len(each) >= SHORTEST_UNIQUE_ID for each in call_ids),
            last_stage=stages.pop() if stages else None,
            stages=pickle.dumps(stages),
        )
        row.contexts, row.reply_ids = contexts, ids if has_ids else []
        return row

    def tool_run(self, run: ToolRun) -> Row:
        call_id = run.call_id and str(run.call_id)
        return Row.of("tool_runs", run, trace=run.trace, span=run.span, call_id=call_id, start=run.start, end=run.end)
