"""Writes and reads Responses."""

from evalkit.json_values import Json, given
from evalkit.messages import Content, Message, Request, Text, ToolResult, ToolUse
from evalkit.protocols.codec import Codec, Reader, Reply, arguments_text, legal_name, result_text, text_of
from evalkit.protocols.failures import in_band_failure
from evalkit.protocols.stops import stop_of
from evalkit.protocols.usage import add_billing
from evalkit.trial import Program

_PROGRAM_TOOL = "programmatic_tool_calling"
_TERMINAL = ("response.completed", "response.incomplete", "response.failed")


class ResponsesCodec(Codec):
    """The history is a flat list of items, and nothing is stored on the server."""

    id_field = "call_id"
    history_field = "input"
    can_forbid_parallel = sends_strict = True

    def write_request(self, request: Request) -> Json:
        # Left unsaid, `strict` is switched on, and could make an optional argument required.
        tools = [
            given(type="function", **tool.declaration(), strict=tool.strict)
            | given(allowed_callers=["programmatic"] if tool.for_programs else None)
            for tool in request.tools
        ]
        if any(tool.for_programs for tool in request.tools):
            tools.append({"type": _PROGRAM_TOOL})
        return given(
            model=request.model,
            instructions=request.system or None,
            input=self.write_messages(request.messages),
            tools=tools or None,
            store=False,
            include=["reasoning.encrypted_content"],  # Azure and gateways give none unasked, and nothing is stored
            parallel_tool_calls=False if request.serial else None,
            stream=request.stream or None,
            max_output_tokens=request.max_output_tokens,
            temperature=request.temperature,
            reasoning=given(effort=request.reasoning_effort) or None,
        )

    def write_message(self, message: Message) -> list[Json]:
        def item(content: Content) -> Json:
            match content:
                case Text(text):
                    return {"role": message.role, "content": text}
                case ToolUse(call_id, name, arguments):
                    call = {"call_id": call_id, "name": name, "arguments": arguments_text(arguments)}
                    return {"type": "function_call"} | call
            output = {"type": "function_call_output", "call_id": content.id, "output": result_text(content)}
            return output | given(caller=content.caller)

        return [item(content) for content in message.content]

    def reader(self) -> Reader:
        return _ResponsesReader()

    def read_request(self, body: Json) -> Request:
        said, messages = body.get("input") or [], []
        items: list[Json] = [{"role": "user", "content": said}] if isinstance(said, str) else said
        for item in items:
            if item.get("type") == "function_call":
                call = ToolUse(item.get("call_id"), item.get("name"), item.get("arguments"))
                messages.append(Message("assistant", (call,)))
            elif item.get("type") == "function_call_output":
                messages.append(Message("user", (ToolResult(item.get("call_id"), None, text_of(item.get("output"))),)))
            elif item.get("role") in ("user", "assistant"):
                messages.append(Message.said(item["role"], text_of(item.get("content"))))
        serial = body.get("parallel_tool_calls") is False
        return Request(messages, serial=serial, previous_id=body.get("previous_response_id"))


class _ResponsesReader(Reader):
    def __init__(self) -> None:
        super().__init__()
        self._response: Json = {}
        self._items: dict[int, Json] = {}
        self._index_of_id: dict[str | None, int] = {}
        self._done_at: dict[int, float | None] = {}

    def read_whole(self, body: Json) -> None:
        self._response = body
        self._items = dict(enumerate(body["output"] or ()))
        self._done_at = dict.fromkeys(self._items)

    def read_event(self, event: Json) -> None:
        kind = event.get("type", "")
        if kind.endswith(".delta"):
            self.saw_content()
            self._read_delta(kind, event)
        elif kind in ("response.output_item.added", "response.output_item.done"):
            item = event["item"]
            index = event.get("output_index", self._index_of_id.get(item.get("id"), len(self._items)))
            self._index_of_id[item.get("id")] = index
            if item.get("type") == "function_call":
                self.saw_content()
                item["arguments"] = item.get("arguments") or self._items.get(index, {}).get("arguments", "")
            self._items[index] = item
            if kind.endswith(".done"):
                self._done_at[index] = self.now
                if item.get("type") == "function_call" and item.get("status") != "incomplete":
                    self.announce(item.get("name") or "", item["arguments"])
        elif kind in _TERMINAL:
            self._response, self.ended = event["response"], True

    def _read_delta(self, kind: str, event: Json) -> None:
        item = self._items.get(event.get("output_index", self._index_of_id.get(event.get("item_id"), -1)))
        if item is None:
            return
        if kind == "response.function_call_arguments.delta":
            item["arguments"] += event["delta"]
        elif kind == "response.output_text.delta":
            item["content"] = item.get("content") or [{"type": "output_text", "text": ""}]
            item["content"][-1]["text"] += event["delta"]

    def finish(self) -> Reply:
        turn, response = self.turn, self._response
        status = response.get("status")
        if status in ("failed", "cancelled", "queued", "in_progress"):
            raise in_band_failure(response.get("error") or f"the response's status is '{status}'")
        # Some hosts leave the final event's output empty; others send items nowhere else.
        if len(self._done_at) < len(final := response.get("output") or []):
            self._items = dict(enumerate(final))
        output, calls, last_arguments = [], [], None
        for index, item in sorted(self._items.items()):
            output.append(item)
            if item.get("type") == "function_call":
                last_arguments = item.get("arguments", "")
                ready_s = self._done_at.get(index, self.now)
                block = self.add_block(item.get("name"), last_arguments, item.get("call_id"), ready_s)
                block.caller = (item.get("caller") or {}).get("caller_id")
                item.update(name=legal_name(item.get("name")), arguments=arguments_text(last_arguments))
                calls.append(item)
            elif item.get("type") == "program":
                turn.programs.append(Program(item["call_id"], item.get("code") or ""))
            elif item.get("type") == "program_output":
                has_failed = item.get("status") not in (None, "completed")
                self.end_program(item["call_id"], item.get("result") or "", is_error=has_failed)
            elif item.get("type") == "message":
                for part in item.get("content") or ():
                    turn.text += part.get("text") or ""
                    turn.detail = part.get("refusal") or turn.detail
        stop = "refused" if turn.detail else stop_of(status)
        if status == "incomplete":
            turn.detail = (response.get("incomplete_details") or {}).get("reason")
            cause = stop_of(turn.detail)
            stop = cause if cause in ("refused", "malformed") else "truncated"
        has_programs = turn.programs or any(each.get("type") == _PROGRAM_TOOL for each in response.get("tools") or ())
        if stop == "end" and has_programs and not any(item.get("type") == "message" for item in output):
            stop = "paused"
        self.settle(status, stop, last_arguments=last_arguments)
        usage = response.get("usage") or {}
        details = usage.get("input_tokens_details") or {}
        turn.input_tokens, turn.output_tokens = usage.get("input_tokens"), usage.get("output_tokens")
        turn.cached_tokens, turn.cache_write_tokens = details.get("cached_tokens"), details.get("cache_write_tokens")
        searches = [item for item in output if item.get("type") == "web_search_call"]
        add_billing(
            turn,
            usage,
            tier=response.get("service_tier"),
            web_searches=sum((item.get("action") or {}).get("type") in (None, "search") for item in searches),
            file_searches=sum(item.get("type") == "file_search_call" for item in output),
        )
        if all(item.get("type") == "reasoning" for item in output):  # refused back with no item to follow it
            output = []
        return Reply(turn, output, calls, response.get("id"), response.get("model"))
