"""Messages, as a server."""

import json
import re
from collections.abc import Iterator

from evalkit.simulator.behaviours import Offer
from evalkit.simulator.dialects.base import (
    Dialect,
    Outgoing,
    Rejected,
    check_results,
    check_signature,
    fragments,
    frame,
    schemas_of,
    signature,
)
from evalkit.trace import Json


class Messages(Dialect):
    def offer(self, request: Json) -> Offer:
        serial = request.get("tool_choice", {}).get("disable_parallel_tool_use", False)
        return Offer(serial, schemas_of(request.get("tools", ()), "input_schema"))

    def check_tools(self, request: Json) -> None:
        for number, tool in enumerate(request.get("tools", ())):
            schema, place = tool["input_schema"], f"tools.{number}.custom.input_schema"
            if schema.keys() & {"oneOf", "allOf", "anyOf"}:
                raise Rejected(f"{place}: it cannot have oneOf, allOf or anyOf at the top level.")
            if not all(re.fullmatch(r"[\w.-]{1,64}", name, re.ASCII) for name in schema.get("properties", ())):
                raise Rejected(f"{place}.properties: a key has characters that are not allowed.")

    def error(self, message: str) -> Json:
        return {"type": "error", "error": {"type": "invalid_request_error", "message": message}}

    def check_history(self, request: Json) -> int:
        if "max_tokens" not in request:
            raise Rejected("max_tokens: Field required")
        messages = request["messages"][1:]
        if [message["role"] for message in messages] != ["assistant", "user"] * (len(messages) // 2):
            raise Rejected("Each assistant message must be followed by one user message with all its tool results.")
        for turn, (own, reply) in enumerate(zip(messages[::2], messages[1::2], strict=True), 1):
            calls = [block["id"] for block in own["content"] if block["type"] == "tool_use"]
            results = [block.get("tool_use_id") for block in reply["content"]]
            while results and results[-1] is None:  # text may follow the results, but not come before them
                results.pop()
            check_results("toolu", turn, calls, results)
            check_signature(turn, [own["content"][0].get("signature")])
        return len(messages) // 2

    def whole(self, outgoing: Outgoing) -> Json:
        calls = outgoing.calls("toolu")
        content: list[Json] = [{"type": "thinking", "thinking": "", "signature": signature(outgoing.turn)}]
        content += [{"type": "text", "text": outgoing.message.text}] if outgoing.message.text else []
        content += [{"type": "tool_use", "id": id_, "name": name, "input": arguments} for id_, name, arguments in calls]
        return {
            "id": f"msg_sim_{outgoing.turn}",
            "type": "message",
            "role": "assistant",
            "model": outgoing.model,
            "content": content,
            "stop_reason": "tool_use" if calls else "end_turn",
            "stop_sequence": None,
            "usage": {"input_tokens": outgoing.input_tokens, "output_tokens": outgoing.output_tokens},
        }

    def stream(self, outgoing: Outgoing) -> Iterator[str]:
        whole = self.whole(outgoing)
        opening: Json = whole | {"content": [], "stop_reason": None, "usage": whole["usage"] | {"output_tokens": 1}}
        events: list[Json] = [{"type": "message_start", "message": opening}]
        for index, block in enumerate(whole["content"]):
            if block["type"] == "thinking":
                field, deltas = "signature", [{"type": "signature_delta", "signature": block["signature"]}]
            elif block["type"] == "text":
                field, deltas = "text", [{"type": "text_delta", "text": part} for part in fragments(block["text"])]
            else:
                parts = ["", *fragments(json.dumps(block["input"]) if block["input"] else "")]
                field, deltas = "input", [{"type": "input_json_delta", "partial_json": part} for part in parts]
            empty = block | {field: type(block[field])()}
            events.append({"type": "content_block_start", "index": index, "content_block": empty})
            events += [{"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas]
            events.append({"type": "content_block_stop", "index": index})
        events.append(
            {"type": "message_delta", "delta": {"stop_reason": whole["stop_reason"]}, "usage": whole["usage"]}
        )
        return (frame(event, "type") for event in [*events, {"type": "message_stop"}])
