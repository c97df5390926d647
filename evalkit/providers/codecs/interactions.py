"""Gemini's Interactions API."""

from collections.abc import Sequence

from evalkit.providers.codecs.base import Codec, History, Item, Opening, Reader, Reply, Result, given, text_of, total
from evalkit.providers.codecs.stops import stop_of
from evalkit.providers.failures import in_band_failure
from evalkit.text import as_text
from evalkit.trace import Json


class InteractionsCodec(Codec):
    id_field = "id"
    can_forbid_parallel = False

    def first_request(self, opening: Opening) -> Json:
        generation = given(
            max_output_tokens=opening.max_output_tokens,
            temperature=opening.temperature,
            thinking_level=opening.reasoning_effort,
        )
        return given(
            model=opening.model,
            system_instruction=opening.system or None,
            input=[{"type": "user_input", "content": [{"type": "text", "text": opening.prompt}]}],
            tools=[{"type": "function", **tool.declaration()} for tool in opening.tools] or None,
            store=False,
            stream=opening.stream or None,
            generation_config=generation or None,
        )

    def next_request(self, request: Json, reply: Reply, results: Sequence[Result]) -> Json:
        steps = [
            given(
                type="function_result",
                call_id=reply.call_items[result.position]["id"],
                name=reply.call_items[result.position].get("name"),
                # A list here would be read as content parts.
                result=result.for_gemini if isinstance(result.value, dict) else as_text(result.value),
                is_error=result.is_error or None,
            )
            for result in results
        ]
        return request | {"input": [*request["input"], *reply.echo, *steps]}

    def reader(self) -> Reader:
        return _InteractionsReader()

    def read_history(self, request: Json) -> History:
        history = History(previous_id=request.get("previous_interaction_id"))
        steps = request.get("input") or []
        if not isinstance(steps, list):
            steps = [{"type": "text", "text": steps} if isinstance(steps, str) else steps]
        for number, step in enumerate(steps):
            from_model = step.get("type") == "model_output" or step.get("role") == "model"
            content = step.get("content", [step])
            for part in [{"text": content}] if isinstance(content, str) else content:
                if part.get("type") == "function_call":
                    history.items.append(Item("call", number, id=part.get("id"), name=part.get("name")))
                elif part.get("type") == "function_result":
                    history.items.append(Item("result", number, as_text(part.get("result")), part.get("call_id")))
                elif "text" in part:
                    history.items.append(Item("assistant" if from_model else "user", number, part["text"]))
        return history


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
        return Reply(turn, steps, calls, interaction.get("id"), interaction.get("model"))
