"""Gemini's generateContent API."""

import re
from collections.abc import Sequence
from typing import Any

from evalkit.providers.codecs.base import Codec, History, Item, Opening, Reader, Reply, Result, given, total
from evalkit.providers.codecs.stops import stop_of
from evalkit.text import as_text
from evalkit.trace import Json, listed

_PATH_STEP = re.compile(r"""\.([^.\[]+)|\[(\d{1,5})\]|\[(['"])(.*?)\3\]""")


class GenerateContentCodec(Codec):
    id_field = None
    can_forbid_parallel = False
    results_share_a_message = True

    def first_request(self, opening: Opening) -> Json:
        # `parameters` takes only a subset of OpenAPI, and gateways drop the snake-case spelling of this one.
        declarations = [tool.declaration("parametersJsonSchema") for tool in opening.tools]
        effort = opening.reasoning_effort
        generation = given(
            maxOutputTokens=opening.max_output_tokens,
            temperature=opening.temperature,
            thinkingConfig={"thinkingLevel": effort.upper()} if effort else None,
        )
        return given(
            contents=[{"role": "user", "parts": [{"text": opening.prompt}]}],
            systemInstruction={"parts": [{"text": opening.system}]} if opening.system else None,
            tools=[{"functionDeclarations": declarations}] if declarations else None,
            generationConfig=generation or None,
        )

    def next_request(self, request: Json, reply: Reply, results: Sequence[Result]) -> Json:
        parts = []
        for result in sorted(results, key=lambda result: result.position):
            call = reply.call_items[result.position]
            response = {"error" if result.is_error else "output": result.for_gemini}
            parts.append({"functionResponse": given(id=call.get("id") or None, name=call["name"], response=response)})
        return request | {"contents": [*request["contents"], *reply.echo, {"role": "user", "parts": parts}]}

    def reader(self) -> Reader:
        return _GenerateContentReader()

    def read_history(self, request: Json) -> History:
        history = History()
        for number, content in enumerate(listed(request["contents"])):
            for part in listed(content.get("parts") or []):
                if call := part.get("functionCall") or part.get("function_call"):
                    item = Item("call", number, id=call.get("id"), name=call.get("name"))
                elif result := part.get("functionResponse") or part.get("function_response"):
                    item = Item("result", number, as_text(result.get("response")), result.get("id"), result.get("name"))
                else:
                    item = Item("assistant" if content.get("role") == "model" else "user", number, part.get("text", ""))
                history.items.append(item)
        return history


class _GenerateContentReader(Reader):
    def __init__(self) -> None:
        super().__init__()
        self._head: Json = {}
        self._usage: Json = {}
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
        echo = [{"role": "model", "parts": self._parts}]
        return Reply(turn, echo, self._calls, self._head.get("responseId"), self._head.get("modelVersion"))
