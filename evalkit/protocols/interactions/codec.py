"""Writes and reads Interactions."""

from collections.abc import Iterator

from evalkit.json_values import Json, given, listed
from evalkit.messages import Content, Message, Request, Text, ToolOffer, ToolResult, ToolUse
from evalkit.protocols.codec import Codec, Reader, Reply, text_of, total
from evalkit.protocols.failures import in_band_failure
from evalkit.protocols.gemini import UNSIGNED, refusals_of, without_references
from evalkit.protocols.stops import stop_of
from evalkit.protocols.usage import add_billing
from evalkit.text import as_text


class InteractionsCodec(Codec):
    """The history is a flat list of steps."""

    id_field = "id"
    history_field = "input"
    can_forbid_parallel = False

    def write_request(self, request: Request) -> Json:
        generation = given(
            max_output_tokens=request.max_output_tokens,
            temperature=request.temperature,
            thinking_level=request.reasoning_effort,
        )
        return given(
            model=request.model,
            system_instruction=request.system or None,
            input=self.write_messages(request.messages),
            tools=[{"type": "function", **tool.declaration()} for tool in request.tools] or None,
            store=False,
            stream=request.stream or None,
            generation_config=generation or None,
        )

    def write_message(self, message: Message) -> list[Json]:
        def step(content: Content) -> Json:
            match content:
                case Text(text):
                    kind = "user_input" if message.role == "user" else "model_output"
                    return {"type": kind, "content": [{"type": "text", "text": text}]}
                case ToolUse(call_id, name, arguments):
                    return {"type": "function_call", "id": call_id, "name": name, "arguments": arguments}
            # A list here would be read as content parts.
            result = without_references(content.value) if isinstance(content.value, dict) else as_text(content.value)
            named = given(type="function_result", call_id=content.id, name=content.name)
            return named | given(result=result, is_error=content.is_error or None)

        steps = list(map(step, message.content))
        if first_call := next((each for each in steps if each["type"] == "function_call"), None):
            first_call["signature"] = UNSIGNED
        return steps

    def refusals(self, tool: ToolOffer) -> Iterator[str]:
        return refusals_of(tool)

    def reader(self) -> Reader:
        return _InteractionsReader()

    def read_request(self, body: Json) -> Request:
        def read(part: Json) -> Content | None:
            if part.get("type") == "function_call":
                return ToolUse(part.get("id"), part.get("name"), part.get("arguments"))
            if part.get("type") == "function_result":
                return ToolResult(part.get("call_id"), part.get("name"), part.get("result"), bool(part.get("is_error")))
            return Text(part["text"]) if "text" in part else None

        said, messages = body.get("input") or [], []
        steps: list[Json] = [{"text": said}] if isinstance(said, str) else listed(said)
        for step in steps:
            from_model = step.get("type") in ("model_output", "function_call") or step.get("role") == "model"
            parts = step.get("content", [step])
            if content := tuple(filter(None, map(read, [{"text": parts}] if isinstance(parts, str) else parts))):
                messages.append(Message("assistant" if from_model else "user", content))
        return Request(messages, previous_id=body.get("previous_interaction_id"))


class _InteractionsReader(Reader):
    def __init__(self) -> None:
        super().__init__()
        self._interaction: Json = {}
        self._steps: dict[int, Json] = {}
        self._argument_text: dict[int, str] = {}
        self._done_at: dict[int, float | None] = {}

    def read_whole(self, body: Json) -> None:
        self._interaction = {"status": body["status"]} | body
        self._steps = dict(enumerate(body.get("steps") or ()))

    def read_event(self, event: Json) -> None:
        kind, index = event.get("event_type"), event.get("index", 0)
        if kind == "step.delta":
            self._read_delta(index, event["delta"])
        elif kind == "step.start":
            step = self._steps[index] = event["step"]
            if step["type"] == "function_call" or step.get("content"):
                self.saw_content()
        elif kind == "step.stop":
            self._done_at[index] = self.now
            if self._steps[index]["type"] == "function_call":
                self.announce(self._steps[index]["name"], self._arguments(index))
        elif kind in ("interaction.created", "interaction.completed"):
            self._interaction |= event["interaction"]
            self.ended = kind == "interaction.completed"

    def _read_delta(self, index: int, delta: Json) -> None:
        step = self._steps[index]
        if delta["type"] == "thought_signature":
            step["signature"] = delta["signature"]
            return
        self.saw_content()
        if delta["type"] == "arguments_delta":
            self._argument_text[index] = self._argument_text.get(index, "") + (delta.get("arguments") or "")
        elif delta["type"] == "text":
            step["content"] = step.get("content") or [{"type": "text", "text": ""}]
            step["content"][-1]["text"] += delta["text"]
        elif delta["type"] == "thought_summary" and delta.get("content"):
            step.setdefault("summary", []).append(delta["content"])

    def _arguments(self, index: int) -> Json | str:
        return self._argument_text.get(index) or self._steps[index].get("arguments") or ""

    def finish(self) -> Reply:
        turn, interaction = self.turn, self._interaction
        status = interaction.get("status")
        if status in ("failed", "cancelled", "in_progress", "queued"):
            raise in_band_failure(interaction.get("errors") or f"the interaction's status is '{status}'")
        steps, calls, last_arguments = [], [], None
        for index, step in sorted(self._steps.items()):
            if step["type"] == "function_call":
                last_arguments = self._arguments(index)
                block = self.add_block(step.get("name"), last_arguments, step.get("id"), self._done_at.get(index))
                step["arguments"] = block.arguments or {}
                calls.append(step)
            elif step["type"] == "model_output":
                turn.text += text_of(step.get("content"))
            if step["type"] != "user_input":
                steps.append(step)
        self.settle(status, stop_of(status), last_arguments=last_arguments)
        usage = interaction.get("usage") or {}
        turn.input_tokens = total((usage.get("total_input_tokens"), usage.get("total_tool_use_tokens")))
        turn.output_tokens = total((usage.get("total_output_tokens"), usage.get("total_thought_tokens")))
        turn.cached_tokens = usage.get("total_cached_tokens")
        grounding = usage.get("grounding_tool_count") or ()
        searches = sum(each.get("count") or 0 for each in grounding if each.get("type") == "google_search")
        add_billing(turn, usage, tier=interaction.get("service_tier"), web_searches=searches)
        return Reply(turn, steps, calls, interaction.get("id"), interaction.get("model"))
