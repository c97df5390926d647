"""What OpenAI's two protocols share."""

from collections.abc import Callable, Collection
from typing import Any

from evalkit.json_values import Json
from evalkit.protocols.definitions import with_definitions
from evalkit.protocols.rewriter import Edit, Rewriter, texts_edited, with_field


class OpenAIRewriter(Rewriter):
    """Both choose tools and report errors in one way."""

    has_arguments_as_text = True

    def leaves_no_choice(self, body: Json) -> bool:
        choice, tools = body.get("tool_choice"), body.get("tools", ())
        if subset := _subset(body):
            choice, tools = subset.get("mode"), subset["tools"]
        is_forced = isinstance(choice, dict) or choice == "none" or (choice == "required" and len(tools) == 1)
        return is_forced or (body.get("n") or 1) > 1 or bool(body.get("background"))

    def allowed_tools(self, body: Json) -> set[str] | None:
        subset = _subset(body)
        return {tool.get("function", tool).get("name") for tool in subset["tools"]} if subset else None

    def with_system_edited(self, body: Json, edit: Edit) -> Json:
        if body.get("instructions"):
            body = with_field(body, "instructions", edit(body["instructions"]))
        if not isinstance(history := body.get(self.codec.history_field), list):
            return body
        items = []
        for item in history:
            if item.get("role") not in ("system", "developer"):
                items.append(item)
            elif content := texts_edited(item.get("content"), edit):
                items.append(item | {"content": content})
        return body | {self.codec.history_field: items}

    def with_results_edited(self, item: Json, edit: Callable[[Any], Any]) -> Json:
        is_an_output = item.get("type") in ("function_call_output", "custom_tool_call_output")
        name = "output" if is_an_output else "content" if item.get("role") == "tool" else None
        return item | {name: texts_edited(item[name], edit)} if name in item else item

    def with_only(self, body: Json, tools: Any, hidden: Collection[str]) -> Json:
        body = super().with_only(body, tools, hidden)
        if subset := _subset(body):
            left = {"tools": with_definitions(subset["tools"], hidden, {}) or []}
            choice = body["tool_choice"]
            choice = choice | ({"allowed_tools": subset | left} if "allowed_tools" in choice else left)
            body = body | {"tool_choice": choice if left["tools"] else "none"}
        return body

    def error(self, status: int, message: str) -> Json:
        kind = "invalid_request_error" if status < 500 else "server_error"
        return {"error": {"message": message, "type": kind, "param": None, "code": None}}


def _subset(body: Json) -> Json:
    """Chat Completions nests it once more than Responses does."""
    choice = body.get("tool_choice")
    is_a_subset = isinstance(choice, dict) and choice.get("type") == "allowed_tools"
    return dict(body["tool_choice"].get("allowed_tools", choice)) if is_a_subset else {}
