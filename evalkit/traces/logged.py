"""Reads a message as a log or a span holds it, in any protocol's or framework's spelling.

The codecs read one protocol strictly. Logs mix them, and rename and drop fields, so this goes by each field's name.
"""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from evalkit.json_values import Json, first, listed, parse_json
from evalkit.messages import HIDDEN, Content, Message, Text, ToolResult, ToolUse, plain_text
from evalkit.text import as_text, shorten
from evalkit.traces.observed import Unreadable

_ROLES = {
    role: side
    for side, roles in {
        "user": "user human request user_input",
        "assistant": "assistant ai model response chatbot model_output",
        "system": "system developer",
        "tool": "tool function ipython tool-response",
    }.items()
    for role in roles.split()
}
ID_KEYS = ("conversation_id", "conversationId", "session_id", "sessionId", "thread_id", "threadId", "chat_id", "chatId")
_CALLS = {"tool_use", "tool_call", "tool-call", "function_call", "custom_tool_call", "invalid_tool_call"}
_RESULTS = {
    *("tool_result", "tool_call_response", "tool-return", "tool-result", "function_result"),
    *("function_call_output", "custom_tool_call_output"),
}
_TEXTS = {"text", "input_text", "output_text", "user-prompt", "refusal", None}
_OTHER_ITEMS = ("reasoning", "thought", "item_reference", "compaction", "mcp_list_tools", "_call", "_call_output")
_LANGCHAIN_CLASSES = {"HumanMessage": "human", "AIMessage": "ai", "ToolMessage": "tool", "SystemMessage": "system"}


@dataclass
class Logged:
    """One item of a log."""

    message: Message | None
    system: str
    fields: Json


def _unwrapped(item: Json) -> Json:
    """LangChain keeps a message's fields one level down."""
    if "lc" in item and isinstance(item.get("kwargs"), dict):
        kind = str(listed(item.get("id"))[-1]).removesuffix("Chunk")
        return dict(item["kwargs"], type=_LANGCHAIN_CLASSES.get(kind, kind))
    if item.keys() == {"type", "data"} and isinstance(item["data"], dict):
        return dict(item["data"], type=item["type"])
    return item


def _side(item: Json) -> str | None:
    said = item.get("role") or (item.get("kind") if "parts" in item else item.get("type"))
    return _ROLES.get(said.lower().removesuffix("messagechunk")) if isinstance(said, str) else None


def is_a_message(item: Any) -> bool:
    if not isinstance(item, dict):
        return False
    item = _unwrapped(item)
    if item.keys() & {"content", "parts", "tool_calls", "function_call"}:
        return bool(_side(item))
    return ("call_id" in item and str(item.get("type")) in _CALLS | _RESULTS) or item.get("type") == "reasoning"


def read_logged(item: Any) -> Logged:
    if not isinstance(item, dict):
        raise Unreadable(f"one of its messages is {shorten(as_text(item), 40) or 'empty'}, not an object")
    item = _unwrapped(item)
    side, kind = _side(item), str(item.get("type"))
    if kind in _CALLS or kind in _RESULTS:
        return Logged(Message("assistant" if kind in _CALLS else "user", tuple(_contents(item))), "", item)
    # Reasoning, tools that the vendor ran, and smolagents' retelling of a call.
    if side is None and (kind.endswith(_OTHER_ITEMS) or item.get("role") == "tool-call"):
        return Logged(None, "", item)
    if side is None and "parts" not in item:
        what = first(item, "role", "type")
        raise Unreadable(f"one of its messages has the unknown role '{what}'" if what else "a message has no role")
    body = first(item, "parts", "content", "contents")
    if side == "system":
        return Logged(None, plain_text(body), item)
    parts = [{"text": part} if isinstance(part, str) else part for part in listed(_parts_in(body))]
    content = [each for part in parts if isinstance(part, dict) for each in _contents(part)]
    if side == "tool" and not any(isinstance(each, ToolResult) for each in content):
        call_id, is_error = first(item, "tool_call_id", "id"), item.get("status") == "error" or item.get("is_error")
        content = [ToolResult(call_id, item.get("name"), _value(body), bool(is_error))]
    if side == "assistant":
        content += _calls_beside(item, [each for each in content if isinstance(each, ToolUse)])
    prompts = (part for part in parts if isinstance(part, dict) and part.get("part_kind") == "system-prompt")
    system = plain_text(item.get("instructions") or list(prompts))
    if system and not content and len(parts) == 1:
        return Logged(None, system, item)
    return Logged(Message("assistant" if side == "assistant" else "user", tuple(content)), system, item)


def _parts_in(body: Any) -> Any:
    """Spans hold a list of parts as its JSON."""
    if isinstance(body, str) and body.startswith('[{"') and '"type":' in body:
        with contextlib.suppress(ValueError):
            parts = parse_json(body)
            known = _TEXTS | _CALLS | _RESULTS
            return parts if any(isinstance(part, dict) and str(part.get("type")) in known for part in parts) else body
    return [] if body is None else body


def _contents(part: Json) -> Iterator[Content]:
    kind = first(part, "part_kind", "type")
    call = first(part, "functionCall", "toolUse") or (part.get("function_call") if kind is None else None)
    result = first(part, "functionResponse", "function_response", "toolResult")
    if call or kind in _CALLS:
        yield _call(call or part)
    elif result or kind in _RESULTS or (kind == "retry-prompt" and part.get("tool_name")):
        fields = result or part
        has_failed = first(fields, "is_error", "isError") or fields.get("status") == "error" or kind == "retry-prompt"
        yield ToolResult(
            first(fields, "tool_use_id", "tool_call_id", "call_id", "toolUseId", "toolCallId", "id"),
            first(fields, "name", "tool_name", "toolName"),
            _value(first(fields, "response", "result", "output", "content")),
            bool(has_failed) or fields.get("outcome") not in (None, "success"),
        )
    elif (kind in _TEXTS or kind == "retry-prompt") and not part.get("thought"):
        yield Text(plain_text(first(part, "text", "content", "refusal")))


def _call(fields: Json) -> ToolUse:
    named = fields["function"] if isinstance(fields.get("function"), dict) else fields
    arguments = first(named, "arguments", "args", "input")
    if fields.get("type") == "custom_tool_call":
        arguments = {"input": arguments}
    call_id = first(fields, "call_id", "tool_call_id", "toolUseId", "toolCallId", "id")
    name = first(named, "name", "tool_name", "toolName")
    return ToolUse(call_id and str(call_id), name and str(name), None if arguments == HIDDEN else arguments)


def _calls_beside(item: Json, in_content: list[ToolUse]) -> list[ToolUse]:
    """LangChain and some spans give a call both in the content and beside it."""
    beside = [*listed(_parts_in(item.get("tool_calls"))), *(item.get("invalid_tool_calls") or ())]
    beside = beside or (item.get("additional_kwargs") or {}).get("tool_calls") or [item.get("function_call")]
    seen = {each.id or each.name for each in in_content}
    return [call for call in map(_call, filter(None, beside)) if (call.id or call.name) not in seen]


def _value(result: Any) -> Any:
    """A list of text parts is its text, and any other list is data."""
    items = result if isinstance(result, list) else []
    if items and all(
        isinstance(each, dict) and "text" in each and str(each.get("type", "text")) in _TEXTS for each in items
    ):
        return plain_text(result) if all("type" in each or len(each) == 1 for each in items) else result
    return None if result == HIDDEN else result


def message_lists(value: Json, depth: int = 0) -> dict[str, list[Any]]:
    """By their keys, up to two objects down. An object of many conversations has none."""
    found = {}
    for name, item in value.items():
        if isinstance(item, str) and item.startswith("[{"):  # as a database column is exported
            with contextlib.suppress(ValueError):
                item = parse_json(item)
        if isinstance(item, list) and are_messages(item):
            found[name] = item
    inner = (item for item in value.values() if isinstance(item, dict) and not found and depth < 2)
    holding = [item for item in inner if message_lists(item, depth + 1)]
    is_a_map = len(holding) > 1 or (len(found) > 2 and len(found) == len(value))  # of conversations, by their ids
    return {} if is_a_map else found or (message_lists(holding[0], depth + 1) if holding else {})


def are_messages(items: list[Any]) -> bool:
    return any(map(is_a_message, items[:3]))
