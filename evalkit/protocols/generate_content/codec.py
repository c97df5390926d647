"""Writes and reads generateContent."""

import re
from collections.abc import Iterator
from typing import Any

from evalkit.json_values import Json, given, listed
from evalkit.messages import Content, Message, Request, Role, Text, ToolOffer, ToolResult, ToolUse
from evalkit.protocols.codec import Codec, Reader, Reply, total
from evalkit.protocols.gemini import UNSIGNED, refusals_of, without_references
from evalkit.protocols.stops import stop_of
from evalkit.protocols.usage import add_billing

_PATH_STEP = re.compile(r"""\.([^.\[]+)|\[(\d{1,5})\]|\[(['"])(.*?)\3\]""")


class GenerateContentCodec(Codec):
    """Calls may have no ids, so results pair with them by position."""

    id_field = None
    history_field = "contents"
    can_forbid_parallel = False
    results_share_a_message = True

    def write_request(self, request: Request) -> Json:
        # `parameters` takes only a subset of OpenAPI, and gateways drop the snake-case spelling of this one.
        declarations = [tool.declaration("parametersJsonSchema") for tool in request.tools]
        effort = request.reasoning_effort
        generation = given(
            maxOutputTokens=request.max_output_tokens,
            temperature=request.temperature,
            thinkingConfig={"thinkingLevel": effort.upper()} if effort else None,
        )
        return given(
            contents=self.write_messages(request.messages),
            systemInstruction={"parts": [{"text": request.system}]} if request.system else None,
            tools=[{"functionDeclarations": declarations}] if declarations else None,
            generationConfig=generation or None,
        )

    def write_message(self, message: Message) -> list[Json]:
        def part(content: Content) -> Json:
            match content:
                case Text(text):
                    return {"text": text}
                case ToolUse(call_id, name, arguments):
                    return {"functionCall": given(id=call_id, name=name, args=arguments)}
            response = {"error" if content.is_error else "output": without_references(content.value)}
            return {"functionResponse": given(id=content.id, name=content.name, response=response)}

        parts = list(map(part, message.content))
        if first_call := next((each for each in parts if "functionCall" in each), None):
            first_call["thoughtSignature"] = UNSIGNED
        return [{"role": "model" if message.role == "assistant" else "user", "parts": parts}]

    def refusals(self, tool: ToolOffer) -> Iterator[str]:
        return refusals_of(tool)

    def reader(self) -> Reader:
        return _GenerateContentReader()

    def read_request(self, body: Json) -> Request:
        def read(part: Json) -> Content:
            if call := part.get("functionCall") or part.get("function_call"):
                return ToolUse(call.get("id"), call.get("name"), call.get("args"))
            if result := part.get("functionResponse") or part.get("function_response"):
                response = result.get("response")
                is_error = isinstance(response, dict) and response.keys() == {"error"}
                return ToolResult(result.get("id"), result.get("name"), response, is_error)
            return Text("" if part.get("thought") else part.get("text") or "")

        messages = []
        for content in listed(body["contents"]):
            role: Role = "assistant" if content.get("role") == "model" else "user"
            messages.append(Message(role, tuple(map(read, listed(content.get("parts") or [])))))
        return Request(messages)


class _GenerateContentReader(Reader):
    def __init__(self) -> None:
        super().__init__()
        self._head: Json = {}
        self._usage: Json = {}
        self._queries: set[str] = set()
        self._parts: list[Json] = []
        self._calls: list[Json] = []
        self._done_at: list[float | None] = []
        self._call_is_open = False
        self._growing_paths: set[str] = set()
        self._finish_reason: str | int | None = None
        self._prompt_was_blocked = False

    def read_whole(self, body: Json) -> None:
        if "candidates" not in body and "promptFeedback" not in body:
            raise KeyError("candidates")
        self.read_event(body)

    def read_event(self, event: Json) -> None:
        self._head = event
        self._usage |= event.get("usageMetadata") or {}
        if blocked := (event.get("promptFeedback") or {}).get("blockReason"):
            self._finish_reason, self.ended, self._prompt_was_blocked = blocked, True, True
        for candidate in (event.get("candidates") or ())[:1]:
            for part in (candidate.get("content") or {}).get("parts") or ():
                if "functionCall" in part:
                    self._read_call(part)
                else:
                    self._read_other(part)
            self._queries.update((candidate.get("groundingMetadata") or {}).get("webSearchQueries") or ())
            if candidate.get("finishReason"):
                self._finish_reason, self.ended = candidate["finishReason"], True
                self.turn.detail = candidate.get("finishMessage")

    def _read_other(self, part: Json) -> None:
        if part.get("text"):
            self.saw_content()
            if not part.get("thought"):
                self.turn.text += part["text"]
        last = self._parts[-1] if self._parts else {}
        if "text" in part and last.keys() == part.keys() and part.keys() <= {"text", "thought"}:
            last["text"] += part["text"]
        elif any(part.values()):
            self._parts.append(part)

    def _read_call(self, part: Json) -> None:
        self.saw_content()
        piece = part["functionCall"]
        fragments, continues = piece.pop("partialArgs", ()), piece.pop("willContinue", False)
        if piece.get("name"):
            self._close_call()
            self._parts.append(part)
            self._calls.append(piece)
            self._done_at.append(None)
            self._call_is_open = True
        for fragment in fragments:
            self._read_fragment(fragment)
        if not continues:
            self._close_call()

    def _read_fragment(self, fragment: Json) -> None:
        path = fragment["jsonPath"]
        steps = [int(index) if index else key or quoted for key, index, _, quoted in _PATH_STEP.findall(path)]
        holder: Any = self._calls[-1].setdefault("args", {})
        for step, following in zip(steps, [*steps[1:], None], strict=True):
            if isinstance(step, int):
                holder.extend([None] * (step + 1 - len(holder)))
            else:
                holder.setdefault(step, None)
            if following is not None:
                if holder[step] is None:
                    holder[step] = [] if isinstance(following, int) else {}
                holder = holder[step]
        if path in self._growing_paths:
            holder[steps[-1]] += fragment.get("stringValue", "")
        else:
            holder[steps[-1]] = fragment.get("stringValue", fragment.get("numberValue", fragment.get("boolValue")))
        if fragment.get("willContinue") and "stringValue" in fragment:
            self._growing_paths.add(path)
        else:
            self._growing_paths.discard(path)

    def _close_call(self) -> None:
        if self._call_is_open:
            self._call_is_open, self._growing_paths, self._done_at[-1] = False, set(), self.now
            self.announce(self._calls[-1]["name"], self._calls[-1].get("args", {}))

    def finish(self) -> Reply:
        turn, usage = self.turn, self._usage
        for call, done_at in zip(self._calls, self._done_at, strict=True):
            self.add_block(call["name"], call.get("args", {}), call.get("id"), self.now if done_at is None else done_at)
        stop = "refused" if self._prompt_was_blocked else stop_of(self._finish_reason, turn.detail)
        self.settle(self._finish_reason, stop, last_arguments="" if self._call_is_open else None)
        turn.input_tokens = total((usage.get("promptTokenCount"), usage.get("toolUsePromptTokenCount")))
        if turn.input_tokens is not None:  # this protocol leaves out counts of zero
            turn.output_tokens = total((usage.get("candidatesTokenCount"), usage.get("thoughtsTokenCount"), 0))
            turn.cached_tokens = usage.get("cachedContentTokenCount", 0)
        add_billing(turn, usage, web_searches=len(self._queries - {""}))
        echo = [{"role": "model", "parts": self._parts}] if self._parts else []
        return Reply(turn, echo, self._calls, self._head.get("responseId"), self._head.get("modelVersion"))
