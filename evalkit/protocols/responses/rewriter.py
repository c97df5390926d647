"""Rewrites OpenAI's Responses."""

from collections.abc import Sequence
from typing import Any

from evalkit.json_values import Json
from evalkit.messages import ToolResult, ToolUse
from evalkit.protocols.codec import Reply, arguments_text
from evalkit.protocols.openai import OpenAIRewriter
from evalkit.protocols.responses.codec import ResponsesCodec
from evalkit.protocols.rewriter import (
    Renumbering,
    Shown,
    last_breakpoint,
    with_field,
)

_OPENINGS = ("response.created", "response.in_progress", "response.queued")


class ResponsesRewriter(OpenAIRewriter):
    """The server may hold the history, so a request may have only results."""

    codec = ResponsesCodec()
    names_its_events = may_hold_the_history = True

    def with_system(self, body: Json, text: str) -> Json:
        return body | {"instructions": "\n\n".join(filter(None, (body.get("instructions"), text)))}

    def allowing(self, body: Json, names: Sequence[str]) -> Json:
        choice, added = body["tool_choice"], ({"type": "function", "name": name} for name in names)
        return body | {"tool_choice": choice | {"tools": [*choice["tools"], *added]}}

    def is_the_models(self, item: Json) -> bool:
        kind = str(item.get("type"))
        return item.get("role") == "assistant" or kind in ("reasoning", "item_reference") or kind.endswith("_call")

    def holds_results(self, item: Json) -> bool:
        return item.get("type") == "function_call_output"

    def marks_in(self, item: Json) -> list[str]:
        return [item["id"].removeprefix("fc_")] if item.get("type") == "item_reference" else []

    def own_message(self, reply: Reply, request: Json) -> list[Json]:
        """Where nothing is stored, reasoning that came without its content cannot be sent back."""
        if request.get("store") is False:
            return [item for item in reply.echo if item.get("type") != "reasoning" or item.get("encrypted_content")]
        return reply.echo

    def as_a_response(self, said: Sequence[Json]) -> Json:
        """The reader expects a message with a type to have parts."""
        output = [with_field(each, "type", None) if isinstance(each.get("content"), str) else each for each in said]
        return {"output": output, "status": "completed"}

    def call_item(self, like: Json, use: ToolUse) -> Json:
        call = {
            "type": "function_call",
            "call_id": use.id,
            "name": use.name,
            "arguments": arguments_text(use.arguments),
        }
        return with_field(like | call, "namespace", use.namespace)

    def _item(self, use: ToolUse, shown: Shown) -> Json:
        return self.call_item(shown.kept_by(use) or {"id": f"fc_{use.id}", "status": "completed"}, use)

    def written(self, result: ToolResult, merged_from: Sequence[Json]) -> Json:
        item = super().written(result, merged_from)
        parts = [part for each in merged_from if isinstance(each.get("output"), list) for part in each["output"]]
        text = {"type": "input_text", "text": item["output"]} | last_breakpoint(
            part for part in parts if "text" in part
        )
        media = [part for part in parts if "text" not in part]
        if media or len(text) > 2:
            item["output"] = [text, *media]
        return item

    def readdressed(self, result: Json, call_id: str | None) -> Json:
        return result | {"call_id": call_id}

    def following(self, request: Json, reply: Reply, results: list[Json]) -> Json:
        if request.get("conversation"):
            return request | {"input": results}
        if request.get("previous_response_id"):
            return request | {"input": results, "previous_response_id": reply.response_id}
        return super().following(request, reply, results)

    def whole(self, body: Any, shown: Shown) -> Any:
        standing_in, output = iter(shown.calls), list(shown.sent_before or ())
        for item in body["output"] or ():
            uses = next(standing_in) if item.get("type") == "function_call" else None
            output += [item] if uses is None else (self._item(use, shown) for use in uses)
        return body | {"output": output} | ({} if shown.sent_before is None else {"id": shown.first_id})

    def starts_the_calls(self, event: Json) -> bool:
        return bool((event.get("item") or {}).get("type") == "function_call")

    def tail(self, events: list[Json], shown: Shown) -> list[Json]:
        parts, rewritten = Renumbering(shown), []
        for event in events:
            if "item" in event and (own := event.get("output_index", 0)) not in parts.numbers:
                for index, use in parts.begin(own, is_a_call=self.starts_the_calls(event)):
                    rewritten += _events(self._item(use, shown), index)
            if "response" not in event:
                rewritten += parts.applied_to(event, "output_index")
            elif event["type"] not in _OPENINGS:
                rewritten.append(event | {"response": self.whole(event["response"], shown)})
        first = events[0].get("sequence_number", 0)
        return [event | {"sequence_number": number} for number, event in enumerate(rewritten, first)]

    def part_passed_on(self, event: Json) -> Json | None:
        return event["item"] if event.get("type") == "response.output_item.done" else None


def _events(item: Json, index: int) -> list[Json]:
    place, arguments = {"output_index": index, "item_id": item.get("id")}, item["arguments"]
    begun = item | {"status": "in_progress", "arguments": ""}
    return [
        {"type": "response.output_item.added", "output_index": index, "item": begun},
        {"type": "response.function_call_arguments.delta", "delta": arguments} | place,
        {"type": "response.function_call_arguments.done", "name": item["name"], "arguments": arguments} | place,
        {"type": "response.output_item.done", "output_index": index, "item": item},
    ]
