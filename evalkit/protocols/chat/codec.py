"""Writes and reads Chat Completions."""

from typing import Any

from evalkit.json_values import Json, given
from evalkit.messages import Message, Request, Text, ToolResult, ToolUse
from evalkit.protocols.chat.fragments import CallFragments
from evalkit.protocols.codec import Codec, Reader, Reply, arguments_text, legal_name, result_text, text_of
from evalkit.protocols.failures import in_band_failure
from evalkit.protocols.stops import stop_of
from evalkit.protocols.usage import add_billing

# Reasoning that hosts want back. Other fields of a response are refused in a request.
_REASONING = ("reasoning_content", "reasoning", "reasoning_details", "extra_content", "thought_signature")
_CACHE_HITS = ("cached_tokens", "prompt_cache_hit_tokens", "num_cached_tokens", "cache_read_input_tokens")


class ChatCodec(Codec):
    """Each result is a message of its own."""

    id_field = "id"
    history_field = "messages"
    can_forbid_parallel = results_come_first = sends_strict = True

    def write_request(self, request: Request) -> Json:
        system = [{"role": "system", "content": request.system}] if request.system else []
        functions = [tool.declaration() | given(strict=tool.strict or None) for tool in request.tools]
        # OpenAI has deprecated the name that is the only one some compatible hosts know.
        limit = "max_tokens" if request.compatible_host else "max_completion_tokens"
        return given(
            model=request.model,
            messages=[*system, *self.write_messages(request.messages)],
            tools=[{"type": "function", "function": function} for function in functions] or None,
            parallel_tool_calls=False if request.serial and request.tools else None,
            stream=request.stream or None,
            stream_options={"include_usage": True} if request.stream else None,
            temperature=request.temperature,
            reasoning_effort=request.reasoning_effort,
            **{limit: request.max_output_tokens},
        )

    def write_message(self, message: Message) -> list[Json]:
        results = [
            {"role": "tool", "tool_call_id": each.id, "content": result_text(each)} for each in message.of(ToolResult)
        ]
        calls = [_call_item(each.id, each.name, each.arguments, {}) for each in message.of(ToolUse)]
        said = {"role": message.role, "content": message.text or None} | given(tool_calls=calls or None)
        return [*results, *([said] if message.text or calls else [])]

    def reader(self) -> Reader:
        return _ChatReader()

    def read_request(self, body: Json) -> Request:
        messages = []
        for message in body["messages"]:
            role, text = message.get("role"), text_of(message.get("content"))
            if role == "tool":
                messages.append(Message("user", (ToolResult(message.get("tool_call_id"), message.get("name"), text),)))
            elif role in ("user", "assistant"):
                calls = ((call.get("id"), call.get("function") or {}) for call in message.get("tool_calls") or ())
                uses = (ToolUse(id_, function.get("name"), function.get("arguments")) for id_, function in calls)
                messages.append(Message(role, (Text(text), *uses)))
        return Request(messages, serial=body.get("parallel_tool_calls") is False)


class _ChatReader(Reader):
    def __init__(self) -> None:
        super().__init__()
        self._head: Json = {}
        self._message: Json = {}
        self._fragments = CallFragments()
        self._finish_reason: str | None = None
        self._usage: Json | None = None
        self._tier: str | None = None

    def read_whole(self, body: Json) -> None:
        choice = body["choices"][0]
        self._head, self._usage, self._message = body, body.get("usage") or choice.get("usage"), choice["message"]
        self._tier = body.get("service_tier")
        self._read_ending(choice)

    def read_event(self, event: Json) -> None:
        self._tier = event.get("service_tier") or self._tier
        if event.get("id"):
            self._head = event
        self._usage = event.get("usage") or (event.get("x_groq") or {}).get("usage") or self._usage
        for choice in event.get("choices") or ():
            if choice.get("index"):
                continue
            for name, value in (choice.get("delta") or {}).items():
                if value and name != "role":
                    self._read_delta(name, value)
                elif (name, value) == ("reasoning_content", ""):  # DeepSeek wants it back even so
                    self._message.setdefault(name, value)
            self._usage = event.get("usage") or choice.get("usage") or self._usage
            self._read_ending(choice)

    def _read_ending(self, choice: Json) -> None:
        reason = choice.get("finish_reason")
        if choice.get("error"):
            raise in_band_failure(choice["error"])
        if reason or self._finish_reason is None:
            self._finish_reason = reason
        self.ended |= bool(reason)

    def _read_delta(self, name: str, value: Any) -> None:
        if name == "tool_calls":
            self.saw_content()
            for fragment in value:
                if call := self._fragments.add(fragment):
                    call.ready_s = self.now
                    self.announce(call.name, call.arguments)
        elif name in ("content", "refusal", *_REASONING):
            self.saw_content()
            self._message[name] = _joined(self._message.get(name), value)

    def finish(self) -> Reply:
        turn, message = self.turn, self._message
        turn.text = text_of(message.get("content"))
        turn.detail = message.get("refusal") or None
        calls: list[Json] = []
        last_arguments: Any = None
        for call in message.get("tool_calls") or ():
            function = call.get("function") or {}
            last_arguments = function.get("arguments", "")
            self.add_block(function.get("name"), last_arguments, call.get("id"), None)
            calls.append(_call_item(call.get("id"), function.get("name"), last_arguments, call))
        for streamed in self._fragments.in_order():
            last_arguments = streamed.arguments
            ready_s = self.now if streamed.ready_s is None else streamed.ready_s
            self.add_block(streamed.name, last_arguments, streamed.id, ready_s).repairs += streamed.repairs
            calls.append(_call_item(streamed.id, streamed.name, last_arguments, streamed.extras))
        stop = "refused" if turn.detail else stop_of(self._finish_reason)
        if self._fragments.ambiguous:
            stop, turn.detail = "malformed", "It is ambiguous which of several open calls owns a streamed fragment."
        self.settle(self._finish_reason, stop, last_arguments=last_arguments)
        self._count_tokens()
        echo: Json = {"role": "assistant", "content": message.get("content") or (None if calls else "")}
        echo |= {name: message[name] for name in _REASONING if message.get(name) is not None}
        echo |= given(tool_calls=calls or None)
        return Reply(turn, [echo], calls, self._head.get("id"), self._head.get("model"))

    def _count_tokens(self) -> None:
        turn, usage = self.turn, self._usage or {}
        details = usage.get("prompt_tokens_details") or {}
        turn.input_tokens, turn.output_tokens = usage.get("prompt_tokens"), usage.get("completion_tokens")
        cached = [details.get("cached_tokens"), *map(usage.get, _CACHE_HITS)]
        written = [details.get("cache_write_tokens"), usage.get("cache_creation_input_tokens")]
        turn.cached_tokens, turn.cache_write_tokens = (
            max((count for count in counts if count is not None), default=None) for counts in (cached, written)
        )
        if turn.input_tokens is not None and usage.get("total_tokens"):
            # xAI and Gemini leave reasoning out of completion_tokens.
            turn.output_tokens = max(turn.output_tokens or 0, usage["total_tokens"] - turn.input_tokens)
        add_billing(turn, usage, tier=self._tier)


def _call_item(call_id: str | None, name: str | None, arguments: Any, source: Json) -> Json:
    function = {"name": legal_name(name), "arguments": arguments_text(arguments)}
    signatures = {key: source[key] for key in _REASONING if source.get(key)}
    return {"id": call_id, "type": "function", "function": function} | signatures


def _joined(earlier: Any, delta: Any) -> Any:
    if not earlier:
        return delta
    if isinstance(earlier, str) and isinstance(delta, str):
        return earlier + delta
    if isinstance(earlier, dict):
        return earlier | delta
    parts: list[Json] = [{"type": "text", "text": earlier}] if isinstance(earlier, str) else earlier
    for part in [{"type": "text", "text": delta}] if isinstance(delta, str) else delta:
        last = parts[-1]
        same_part = (last.get("type"), last.get("index")) == (part.get("type"), part.get("index"))
        if same_part and "data" not in part:
            for key, value in part.items():
                grows = key in ("text", "summary", "thinking")
                last[key] = _joined(last.get(key), value) if grows and value else value or last.get(key)
        else:
            parts.append(part)
    return parts
