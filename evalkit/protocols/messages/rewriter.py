"""Rewrites Anthropic's Messages."""

import json
from collections.abc import Callable, Sequence
from typing import Any

from evalkit.json_values import Json, listed
from evalkit.messages import ToolResult, ToolUse
from evalkit.protocols.cache_marks import with_marks
from evalkit.protocols.messages.codec import MessagesCodec
from evalkit.protocols.rewriter import (
    Edit,
    Renumbering,
    Rewriter,
    Shown,
    last_breakpoint,
    parts_of,
    texts_edited,
    with_field,
)


class MessagesRewriter(Rewriter):
    """A stream's content blocks are numbered again."""

    codec = MessagesCodec()
    id_prefix = "toolu_"
    names_its_events = True
    ping = b'event: ping\ndata: {"type": "ping"}\n\n'

    def with_system(self, body: Json, text: str) -> Json:
        system = body.get("system")
        if isinstance(system, list):
            return body | {"system": [*system, {"type": "text", "text": text}]}
        return body | {"system": f"{system}\n\n{text}" if system else text}

    def with_system_edited(self, body: Json, edit: Edit) -> Json:
        return with_field(body, "system", texts_edited(body.get("system"), edit))

    def with_results_edited(self, item: Json, edit: Callable[[Any], Any]) -> Json:
        def edited(block: Json) -> Json:
            is_a_result = block.get("type") == "tool_result" and "content" in block
            return block | {"content": texts_edited(block["content"], edit)} if is_a_result else block

        return item | {"content": list(map(edited, item["content"]))} if isinstance(item["content"], list) else item

    def with_cache_marks(self, body: Json) -> Json:
        return with_marks(body)

    def without_parallel_calls(self, body: Json) -> Json:
        choice = body.get("tool_choice") or {"type": "auto"}
        return body | {"tool_choice": choice | {"disable_parallel_tool_use": True}}

    def leaves_no_choice(self, body: Json) -> bool:
        kind = (body.get("tool_choice") or {}).get("type")
        return kind in ("tool", "none") or (kind == "any" and len(body.get("tools", ())) == 1)

    def holds_results(self, item: Json) -> bool:
        return any(isinstance(each, dict) and each.get("type") == "tool_result" for each in listed(item.get("content")))

    def take_apart(self, items: Sequence[Json]) -> tuple[list[Json], list[Json]]:
        blocks = [block for item in items for block in item["content"]]
        results = [block for block in blocks if block.get("type") == "tool_result"]
        return results, [block for block in blocks if block.get("type") != "tool_result"]

    def put_together(self, results: list[Json], others: list[Json]) -> list[Json]:
        return [{"role": "user", "content": [*results, *others]}]

    def written(self, result: ToolResult, merged_from: Sequence[Json]) -> Json:
        block = super().written(result, merged_from)
        inner = parts_of(merged_from)
        if media := [part for part in inner if part.get("type") != "text"]:
            block["content"] = [{"type": "text", "text": block["content"]}, *media]
        return block | last_breakpoint([*inner, *merged_from])

    def as_a_response(self, said: Sequence[Json]) -> Json:
        blocks = (block for each in said for block in _blocks_in(each["content"]))
        unmarked = [with_field(block, "cache_control", None) for block in blocks]  # `with_breakpoints` puts it back
        return {"content": unmarked, "stop_reason": "tool_use"}

    def call_item(self, like: Json, use: ToolUse) -> Json:
        return like | {"type": "tool_use", "id": use.id, "name": use.name, "input": use.arguments}

    def with_breakpoints(self, message: list[Json], sent_back: Sequence[Json]) -> list[Json]:
        if not (message and (marks := last_breakpoint(parts_of(sent_back)))):
            return message
        *blocks, last = message[0]["content"]
        return [message[0] | {"content": [*blocks, last | marks]}]

    def readdressed(self, result: Json, call_id: str | None) -> Json:
        return result | {"tool_use_id": call_id}

    def whole(self, body: Any, shown: Shown) -> Any:
        standing_in, content = iter(shown.calls), []
        for block in body["content"]:
            uses = next(standing_in) if block.get("type") == "tool_use" else None
            content += [block] if uses is None else [self.call_item(shown.kept_by(use), use) for use in uses]
        return body | {"content": content}

    def starts_the_calls(self, event: Json) -> bool:
        return bool((event.get("content_block") or {}).get("type") == "tool_use")

    def part_passed_on(self, event: Json) -> Json | None:
        return event.get("content_block")

    def tail(self, events: list[Json], shown: Shown) -> list[Json]:
        parts, rewritten = Renumbering(shown), []
        for event in events:
            if event["type"] == "content_block_start":
                for index, use in parts.begin(event["index"], is_a_call=self.starts_the_calls(event)):
                    rewritten += _events(self.call_item(shown.kept_by(use), use), index)
            if event["type"] != "message_start":
                rewritten += parts.applied_to(event, "index")
        return rewritten

    def error(self, status: int, message: str) -> Json:
        kind = "invalid_request_error" if status < 500 else "api_error"
        return {"type": "error", "error": {"type": kind, "message": message}}


def _blocks_in(content: Any) -> list[Json]:
    return [{"type": "text", "text": content}] if isinstance(content, str) else list(content)


def _events(block: Json, index: int) -> list[Json]:
    delta = {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
    return [
        {"type": "content_block_start", "index": index, "content_block": block | {"input": {}}},
        {"type": "content_block_delta", "index": index, "delta": delta},
        {"type": "content_block_stop", "index": index},
    ]
