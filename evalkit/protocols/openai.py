"""What OpenAI's two protocols share."""

from evalkit.json_values import Json
from evalkit.protocols.rewriter import Rewriter


class OpenAIRewriter(Rewriter):
    """Both choose tools and report errors in one way."""

    def leaves_no_choice(self, body: Json) -> bool:
        choice, tools = body.get("tool_choice"), body.get("tools", ())
        if subset := _subset(body):
            choice, tools = subset.get("mode"), subset["tools"]
        is_forced = isinstance(choice, dict) or choice == "none" or (choice == "required" and len(tools) == 1)
        return is_forced or (body.get("n") or 1) > 1 or bool(body.get("background"))

    def allowed_tools(self, body: Json) -> set[str] | None:
        subset = _subset(body)
        return {tool.get("function", tool).get("name") for tool in subset["tools"]} if subset else None

    def error(self, status: int, message: str) -> Json:
        kind = "invalid_request_error" if status < 500 else "server_error"
        return {"error": {"message": message, "type": kind, "param": None, "code": None}}


def _subset(body: Json) -> Json:
    """Chat Completions nests it once more than Responses does."""
    choice = body.get("tool_choice")
    is_a_subset = isinstance(choice, dict) and choice.get("type") == "allowed_tools"
    return dict(body["tool_choice"].get("allowed_tools", choice)) if is_a_subset else {}
