"""Writes and reads Messages."""

import re
from collections.abc import Iterator

from evalkit.json_values import Json, given
from evalkit.messages import Content, Message, Request, Text, ToolOffer, ToolResult, ToolUse
from evalkit.protocols.codec import Codec, Reader, Reply, legal_name, text_of, total
from evalkit.protocols.stops import stop_of
from evalkit.protocols.usage import add_billing
from evalkit.text import as_text
from evalkit.trial import Program, read_block

REQUIRED_MAX_TOKENS = 8192
_CODE_TOOL = "code_execution_20260120"
_GROWING_FIELDS = {"text_delta": "text", "thinking_delta": "thinking", "signature_delta": "signature"}


class MessagesCodec(Codec):
    """All the results of a message go back in one."""

    id_field = "id"
    history_field = "messages"
    can_forbid_parallel = True
    results_share_a_message = results_come_first = True

    def write_request(self, request: Request) -> Json:
        tools = [
            tool.declaration("input_schema") | given(allowed_callers=[_CODE_TOOL] if tool.for_programs else None)
            for tool in request.tools
        ]
        if any(tool.for_programs for tool in request.tools):
            tools.append({"type": _CODE_TOOL, "name": "code_execution"})
        return given(
            model=request.model,
            max_tokens=request.max_output_tokens or REQUIRED_MAX_TOKENS,
            system=request.system or None,
            messages=self.write_messages(request.messages),
            tools=tools or None,
            tool_choice={"type": "auto", "disable_parallel_tool_use": True} if request.serial and tools else None,
            stream=request.stream or None,
            temperature=request.temperature,
            output_config=given(effort=request.reasoning_effort) or None,
        )

    def write_message(self, message: Message) -> list[Json]:
        def block(content: Content) -> Json:
            match content:
                case Text(text):
                    return {"type": "text", "text": text}
                case ToolUse(call_id, name, arguments):
                    return {"type": "tool_use", "id": call_id, "name": name, "input": arguments}
            result = {"type": "tool_result", "tool_use_id": content.id, "content": as_text(content.value)}
            return result | given(is_error=content.is_error or None)

        is_plain = len(message.of(Text)) == len(message.content)
        return [{"role": message.role, "content": message.text if is_plain else list(map(block, message.content))}]

    def refusals(self, tool: ToolOffer) -> Iterator[str]:
        for keyword in ("anyOf", "oneOf", "allOf"):
            if keyword in tool.parameters:
                yield f"Anthropic refuses the {keyword} at the root of {tool.name}'s schema. Move it into a property."
        for name in tool.parameters["properties"]:
            if not re.fullmatch(r"[a-zA-Z0-9_.-]{1,64}", name):
                yield (
                    f"Anthropic refuses the property name '{name}' of {tool.name}. "
                    "Rename it, with up to 64 letters, digits, '_', '.' and '-'."
                )

    def reader(self) -> Reader:
        return _MessagesReader()

    def read_request(self, body: Json) -> Request:
        def read(block: Json) -> Content:
            if block.get("type") == "tool_use":
                return ToolUse(block.get("id"), block.get("name"), block.get("input"))
            if block.get("type") == "tool_result":
                text = text_of(block.get("content"))
                return ToolResult(block.get("tool_use_id"), None, text, bool(block.get("is_error")))
            return Text(block.get("text") or "")

        messages = []
        for message in body["messages"]:
            content = message.get("content") or []
            if message.get("role") in ("user", "assistant"):
                blocks = [{"text": content}] if isinstance(content, str) else content
                messages.append(Message(message["role"], tuple(map(read, blocks))))
        return Request(messages, serial=bool((body.get("tool_choice") or {}).get("disable_parallel_tool_use")))


class _MessagesReader(Reader):
    def __init__(self) -> None:
        super().__init__()
        self._message: Json = {}
        self._usage: Json = {}
        self._blocks: dict[int, Json] = {}
        self._partial_json: dict[int, str] = {}
        self._done_at: dict[int, float | None] = {}

    def read_whole(self, body: Json) -> None:
        self._message, self._usage = body, body.get("usage") or {}
        self._blocks = dict(enumerate(body["content"] or ()))  # Ollama sends null for an empty message

    def read_event(self, event: Json) -> None:
        kind, index = event.get("type"), event.get("index", 0)
        if kind == "content_block_delta":
            self.saw_content()
            delta = event["delta"]
            if name := _GROWING_FIELDS.get(delta["type"]):
                self._blocks[index][name] = (self._blocks[index].get(name) or "") + delta[name]
            elif delta["type"] == "input_json_delta":
                self._partial_json[index] += delta["partial_json"]
        elif kind == "content_block_start":
            block = self._blocks[index] = event["content_block"]
            self._partial_json[index] = ""
            if block["type"] == "tool_use":
                self.saw_content()
        elif kind == "content_block_stop":
            self._done_at[index] = self.now
            if self._blocks.get(index, {}).get("type") == "tool_use":
                self.announce(self._blocks[index]["name"], self._arguments(index))
        elif kind == "message_start":
            self.read_whole({"content": []} | event["message"])
        elif kind == "message_delta":
            self._message |= event["delta"]
            self._usage |= given(**event.get("usage") or {})
        elif kind == "message_stop":
            self.ended = True

    def _arguments(self, index: int) -> Json | str | None:
        return self._partial_json.get(index) or self._blocks[index].get("input", "") or ""

    def finish(self) -> Reply:
        turn, usage = self.turn, self._usage
        content, calls, last_arguments = [], [], None
        for index, block in sorted(self._blocks.items()):
            if block["type"] == "tool_use":
                last_arguments = self._arguments(index)
                read = self.add_block(block.get("name"), last_arguments, block.get("id"), self._done_at.get(index))
                read.caller = (block.get("caller") or {}).get("tool_id")
                block.update(name=legal_name(read.name), input=read.arguments or {})
                calls.append(block)
            elif self._partial_json.get(index):
                block["input"] = read_block("", self._partial_json[index]).arguments or {}
            elif block["type"] == "text":
                turn.text += block["text"]
                if not block["text"].strip():
                    continue  # the API sends blank text blocks but refuses them back
            content.append(block)
            self._note_program(block)
        reason = self._message.get("stop_reason")
        container = (self._message.get("container") or {}).get("id")
        is_paused = reason == "pause_turn" and bool(container or turn.programs)
        self.settle(reason, "paused" if is_paused else stop_of(reason), last_arguments=last_arguments)
        turn.cached_tokens = usage.get("cache_read_input_tokens")
        turn.cache_write_tokens = usage.get("cache_creation_input_tokens")
        turn.input_tokens = total((usage.get("input_tokens"), turn.cached_tokens, turn.cache_write_tokens))
        turn.output_tokens = usage.get("output_tokens")
        add_billing(turn, usage)
        is_empty = all(block["type"] in ("thinking", "redacted_thinking") for block in content)  # and refused back
        echo = [] if is_empty else [{"role": "assistant", "content": content}]
        return Reply(turn, echo, calls, self._message.get("id"), self._message.get("model"), given(container=container))

    def _note_program(self, block: Json) -> None:
        if block["type"] == "server_tool_use" and block.get("name") == "code_execution":
            self.turn.programs.append(Program(block["id"], (block.get("input") or {}).get("code") or ""))
        elif block["type"] == "code_execution_tool_result":
            result = block.get("content") or {}
            output = "\n".join(filter(None, map(result.get, ("stdout", "stderr", "error_code"))))
            has_failed = bool(result.get("return_code") or result.get("error_code"))
            self.end_program(block["tool_use_id"], output, is_error=has_failed)
