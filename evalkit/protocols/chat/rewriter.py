"""Rewrites Chat Completions."""

from collections.abc import Sequence
from typing import Any

from evalkit.json_values import Json
from evalkit.messages import ToolResult, ToolUse
from evalkit.protocols.cache_marks import with_marks
from evalkit.protocols.chat.codec import ChatCodec
from evalkit.protocols.codec import Reply, arguments_text
from evalkit.protocols.openai import OpenAIRewriter
from evalkit.protocols.rewriter import (
    Shown,
    last_breakpoint,
    parts_of,
)


class ChatRewriter(OpenAIRewriter):
    """A stream's calls are held, and then sent in one delta."""

    codec = ChatCodec()

    def with_system(self, body: Json, text: str) -> Json:
        first, *rest = body["messages"]
        if first.get("role") not in ("system", "developer"):
            return body | {"messages": [{"role": "system", "content": text}, first, *rest]}
        content = first["content"]
        longer = [*content, {"type": "text", "text": text}] if isinstance(content, list) else f"{content}\n\n{text}"
        return body | {"messages": [first | {"content": longer}, *rest]}

    def with_cache_marks(self, body: Json) -> Json:
        """Gateways pass Anthropic's marks on."""
        return with_marks(body) if "claude" in str(body.get("model")).lower() else body

    def allowing(self, body: Json, names: Sequence[str]) -> Json:
        choice, added = body["tool_choice"], ({"type": "function", "function": {"name": name}} for name in names)
        subset = choice["allowed_tools"] | {"tools": [*choice["allowed_tools"]["tools"], *added]}
        return body | {"tool_choice": choice | {"allowed_tools": subset}}

    def as_a_response(self, said: Sequence[Json]) -> Json:
        calls = [call for each in said for call in each.get("tool_calls") or ()]
        message = {name: value for each in reversed(said) for name, value in each.items() if value is not None}
        return {"choices": [{"message": message | {"tool_calls": calls}, "finish_reason": "tool_calls"}]}

    def is_often_sent_back_changed(self, reply: Reply) -> bool:
        """Reasoning and signatures are no part of this protocol, so many clients drop them."""
        standard = {"role", "content", "tool_calls", "id", "type", "function"}
        return any(item.keys() - standard for item in (*reply.echo, *reply.call_items))

    def call_item(self, like: Json, use: ToolUse) -> Json:
        function = {"name": use.name, "arguments": arguments_text(use.arguments)}
        return like | {"id": use.id, "type": "function", "function": function}

    def with_breakpoints(self, message: list[Json], sent_back: Sequence[Json]) -> list[Json]:
        return [*message[:-1], *(_marked(item, sent_back) for item in message[-1:])]

    def written(self, result: ToolResult, merged_from: Sequence[Json]) -> Json:
        item, parts = _marked(super().written(result, merged_from), merged_from), parts_of(merged_from)
        if media := [part for part in parts if "text" not in part]:
            item["content"] = [*(parts_of([item]) or [{"type": "text", "text": item["content"]}]), *media]
        return item

    def readdressed(self, result: Json, call_id: str | None) -> Json:
        return result | {"tool_call_id": call_id}

    def whole(self, body: Any, shown: Shown) -> Any:
        message = body["choices"][0]["message"]
        message["tool_calls"] = self._calls(shown) or None
        return body

    def starts_the_calls(self, event: Json) -> bool:
        return any((choice.get("delta") or {}).get("tool_calls") for choice in event.get("choices") or ())

    def tail(self, events: list[Json], shown: Shown) -> list[Json]:
        calls = [{"index": index} | call for index, call in enumerate(self._calls(shown))]
        for choice in (choice for event in events for choice in event.get("choices") or ()):
            delta = choice.get("delta") or {}
            if shown.sent_before is not None:
                delta.pop("role", None)  # clients join what is repeated
            if delta.pop("tool_calls", None) and calls:
                delta["tool_calls"], calls = calls, []
        return events

    def _calls(self, shown: Shown) -> list[Json]:
        calls: list[Json] = []
        for item, uses in zip(shown.reply.call_items, shown.calls, strict=True):
            calls += [item] if uses is None else (self.call_item(shown.kept_by(use), use) for use in uses)
        return calls


def _marked(item: Json, like: Sequence[Json]) -> Json:
    """Gateways take a breakpoint on a message, and OpenAI on a part of its content."""
    item = item | last_breakpoint(like)
    marks = last_breakpoint(part for part in parts_of(like) if "text" in part)
    if marks and isinstance(item["content"], str):
        item["content"] = [{"type": "text", "text": item["content"]} | marks]
    return item
