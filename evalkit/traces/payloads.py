"""A request and its reply as a tracing tool keeps them whole: in the shape of whichever SDK or framework made them."""

from typing import Any

from evalkit.json_values import Json, first, listed, structured_if_it_is
from evalkit.messages import HIDDEN, plain_text
from evalkit.protocols.definitions import system_of

# What a format puts on a span, so that it is read as OpenInference's are.
KIND, INPUT, OUTPUT, USAGE = "openinference.span.kind", "input.value", "output.value", "evalkit.usage"


def sent_in(request: Any) -> list[Any]:
    """Its messages, with its system text first."""
    sent = first(request, "messages", "input", "contents", "prompt") if isinstance(request, dict) else request
    if isinstance(sent, str) and sent and sent != HIDDEN:
        sent = [{"role": "user", "content": sent}]
    if not (isinstance(sent, list) and sent):
        return []
    sent = sent[0] if isinstance(sent[0], list) else sent  # LangChain's is a batch of one
    system = (
        system_of(request) or plain_text(_config(request).get("system_instruction"))
        if isinstance(request, dict)
        else ""
    )
    messages = [each for each in sent if isinstance(each, dict) and not _defines_a_tool(each)]
    return [*([{"role": "system", "content": system}] if system and messages else []), *messages]


def tools_in(request: Any) -> list[Any]:
    if isinstance(request, dict):
        return listed(request.get("tools") or _config(request).get("tools") or [])
    return [each["content"] for each in listed(request) if isinstance(each, dict) and _defines_a_tool(each)]


def received_in(reply: Any) -> list[Any]:
    if isinstance(reply, str):
        return [{"role": "assistant", "content": reply}] if reply and reply != HIDDEN else []
    if not isinstance(reply, dict):
        return [each for each in listed(reply) if isinstance(each, dict)]
    if isinstance(reply.get("output"), list):
        return list(reply["output"])
    choice = listed(listed(first(reply, "choices", "candidates", "generations") or [reply])[0])[0]
    if isinstance(message := first(choice, "message", "content"), dict):
        return [message]
    calls = structured_if_it_is(first(choice, "tool_calls", "toolCalls"))
    content = first(choice, "content", "text")
    return [{"role": "assistant", "content": content, "tool_calls": calls}] if content or calls else []


def usage_in(reply: Any) -> Json:
    if not isinstance(reply, dict):
        return {}
    places = (reply, *(each.get("kwargs") or each for each in received_in(reply)), reply.get("llm_output") or {})
    found = (first(each, "usage", "usage_metadata", "usageMetadata", "token_usage") for each in places)
    return next((each for each in found if each and isinstance(each, dict)), {})


def _config(request: Json) -> Json:
    return config if isinstance(config := request.get("config"), dict) else {}


def _defines_a_tool(item: Json) -> bool:
    """Langfuse's LangChain handler lists the tools among the messages."""
    content = item.get("content")
    return (
        item.get("role") == "tool"
        and "tool_call_id" not in item
        and isinstance(content, dict)
        and bool(content.keys() & {"function", "input_schema"})
    )
