"""Messages, as a server."""

import json
import re
from collections.abc import Iterator

from evalkit.json_values import Json
from evalkit.simulator.behaviours import Offer
from evalkit.simulator.dialects.base import (
    Dialect,
    Outgoing,
    Rejected,
    Speaker,
    check_results,
    check_signature,
    fragments,
    frame,
    objects_in,
    schemas_of,
    signature,
)

_CONTAINER = "container_sim"
_PROGRAM_RESULT = "code_execution_tool_result"
_MOST_MARKS = 4
_STOP: Json = {"type": "message_stop"}


def _blocks(message: Json) -> list[Json]:
    content = message["content"]
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


class Messages(Dialect):
    """Anthropic's side of Messages."""

    caches_unasked = False

    def asks_for_reasoning(self, request: Json) -> bool:
        return bool((request.get("thinking") or {}).get("type", "disabled") != "disabled")

    def offer(self, request: Json) -> Offer:
        serial = request.get("tool_choice", {}).get("disable_parallel_tool_use", False)
        tools = request.get("tools", ())
        kinds = {tool.get("type") for tool in tools}
        has_programs = any(kinds.intersection(tool.get("allowed_callers", ())) for tool in tools)
        if has_programs and serial:
            raise Rejected("disable_parallel_tool_use cannot be used with programmatic tool calling.")
        return Offer(serial, schemas_of(tools, "input_schema"), has_programs)

    def check_tools(self, request: Json) -> None:
        for number, tool in enumerate(request.get("tools", ())):
            schema, place = tool.get("input_schema", {}), f"tools.{number}.custom.input_schema"
            if schema.keys() & {"oneOf", "allOf", "anyOf"}:
                raise Rejected(f"{place}: it cannot have oneOf, allOf or anyOf at the top level.")
            if not all(re.fullmatch(r"[\w.-]{1,64}", name, re.ASCII) for name in schema.get("properties", ())):
                raise Rejected(f"{place}.properties: a key has characters that are not allowed.")

    def error(self, message: str) -> Json:
        return {"type": "error", "error": {"type": "invalid_request_error", "message": message}}

    def items(self, request: Json) -> list[tuple[Speaker, Json]]:
        if "max_tokens" not in request:
            raise Rejected("max_tokens: Field required")
        if sum("cache_control" in each for each in objects_in(request)) > _MOST_MARKS:
            raise Rejected(f"At most {_MOST_MARKS} blocks may have cache_control.")
        waiting = [block for message in request["messages"][-2:-1] for block in _blocks(message) if "caller" in block]
        if waiting and request.get("container") != _CONTAINER:
            raise Rejected("container is required when tool calls from code execution are pending.")

        def speaker(message: Json) -> Speaker:
            if not message["content"]:
                raise Rejected("A message has no content.")
            if message["role"] == "assistant":
                return "model_opens"
            return "result" if any(block["type"] == "tool_result" for block in _blocks(message)) else "user"

        return [(speaker(message), message) for message in request["messages"]]

    def check_round(self, own: list[Json], results: list[Json], turn: int | None) -> None:
        if len(own) != 1 or len(results) > 1:
            raise Rejected("Each assistant message must be followed by one user message with all its tool results.")
        calls = [block["id"] for block in _blocks(own[0]) if block["type"] == "tool_use"]
        answered = [block.get("tool_use_id") for message in results for block in message["content"]]
        while answered and answered[-1] is None:  # text may follow the results, but not come before them
            answered.pop()
        check_results("toolu", turn, calls, answered)
        sampled = [block for block in _blocks(own[0]) if block["type"] != _PROGRAM_RESULT and "caller" not in block]
        if sampled or not calls:
            check_signature(turn if self.wants_signatures else None, [each.get("signature") for each in sampled[:1]])

    def whole(self, outgoing: Outgoing) -> Json:
        calls = outgoing.calls("toolu")
        content: list[Json] = [{"type": "thinking", "thinking": "", "signature": signature(outgoing.turn)}][
            : outgoing.is_signed
        ]
        message = outgoing.message
        if message.ends:
            result = {"type": "code_execution_result", "stdout": "simulated", "stderr": "", "return_code": 0}
            content.insert(0, {"type": _PROGRAM_RESULT, "tool_use_id": message.ends, "content": result})
        if message.text:
            content.append({"type": "text", "text": message.text})
        if message.code:
            code = {"name": "code_execution", "input": {"code": message.code}}
            content.append({"type": "server_tool_use", "id": message.program} | code)
        caller = {"caller": {"type": "code_execution_20260120", "tool_id": message.program}} if message.program else {}
        content += [{"type": "tool_use", "id": id_, "name": name, "input": sent} | caller for id_, name, sent in calls]
        return ({"container": {"id": _CONTAINER}} if message.program else {}) | {
            "id": f"msg_sim_{outgoing.turn}",
            "type": "message",
            "role": "assistant",
            "model": outgoing.model,
            "content": content,
            "stop_reason": "tool_use" if calls else "end_turn",
            "stop_sequence": None,
            "usage": {
                "input_tokens": outgoing.input_tokens - outgoing.cached_tokens - outgoing.cache_write_tokens,
                "cache_read_input_tokens": outgoing.cached_tokens,
                "cache_creation_input_tokens": outgoing.cache_write_tokens,
                "output_tokens": outgoing.output_tokens,
            },
        }

    def stream(self, outgoing: Outgoing) -> Iterator[str]:
        whole = self.whole(outgoing)
        if outgoing.message.only_resumes:
            return (frame(each, "type") for each in ({"type": "message_start", "message": whole}, _STOP))
        opening: Json = whole | {"content": [], "stop_reason": None, "usage": whole["usage"] | {"output_tokens": 1}}
        events: list[Json] = [{"type": "message_start", "message": opening}]
        for index, block in enumerate(whole["content"]):
            if block["type"] == _PROGRAM_RESULT:
                field, deltas = "", list[Json]()
            elif block["type"] == "thinking":
                field, deltas = "signature", [{"type": "signature_delta", "signature": block["signature"]}]
            elif block["type"] == "text":
                field, deltas = "text", [{"type": "text_delta", "text": part} for part in fragments(block["text"])]
            else:
                parts = ["", *fragments(json.dumps(block["input"]) if block["input"] else "")]
                field, deltas = "input", [{"type": "input_json_delta", "partial_json": part} for part in parts]
            empty = block | {field: type(block[field])()} if field else block
            events.append({"type": "content_block_start", "index": index, "content_block": empty})
            events += [{"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas]
            events.append({"type": "content_block_stop", "index": index})
        events.append(
            {"type": "message_delta", "delta": {"stop_reason": whole["stop_reason"]}, "usage": whole["usage"]}
        )
        return (frame(event, "type") for event in [*events, _STOP])
