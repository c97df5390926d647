"""OpenAI's Responses API."""

from collections.abc import Sequence

from evalkit.providers.codecs.base import (
    Codec,
    History,
    Item,
    Opening,
    Reader,
    Reply,
    Result,
    arguments_text,
    given,
    legal_name,
    text_of,
)
from evalkit.providers.codecs.stops import stop_of
from evalkit.providers.failures import in_band_failure
from evalkit.trace import Json

_TERMINAL = ("response.completed", "response.incomplete", "response.failed")


class ResponsesCodec(Codec):
    id_field = "call_id"
    can_forbid_parallel = True

    def first_request(self, opening: Opening) -> Json:
        return given(
            model=opening.model,
            instructions=opening.system or None,
            input=[{"role": "user", "content": opening.prompt}],
            # Left unsaid, `strict` is switched on, and could make an optional argument required.
            tools=[given(type="function", **tool.declaration(), strict=tool.strict) for tool in opening.tools] or None,
            store=False,
            include=["reasoning.encrypted_content"],  # Azure and gateways give none unasked, and nothing is stored
            parallel_tool_calls=False if opening.serial else None,
            stream=opening.stream or None,
            max_output_tokens=opening.max_output_tokens,
            temperature=opening.temperature,
            reasoning=given(effort=opening.reasoning_effort) or None,
        )

    def next_request(self, request: Json, reply: Reply, results: Sequence[Result]) -> Json:
        outputs = [
            {
                "type": "function_call_output",
                "call_id": reply.call_items[result.position]["call_id"],
                "output": result.text,
            }
            for result in results
        ]
        return request | {"input": [*request["input"], *reply.echo, *outputs]}

    def reader(self) -> Reader:
        return _ResponsesReader()

    def read_history(self, request: Json) -> History:
        history = History([], request.get("parallel_tool_calls") is False, request.get("previous_response_id"))
        said = request.get("input") or []
        items: list[Json] = [{"role": "user", "content": said}] if isinstance(said, str) else said
        for number, item in enumerate(items):
            if item.get("type") == "function_call":
                history.items.append(Item("call", number, id=item.get("call_id"), name=item.get("name")))
            elif item.get("type") == "function_call_output":
                history.items.append(Item("result", number, text_of(item.get("output")), item.get("call_id")))
            elif item.get("role") in ("user", "assistant"):
                history.items.append(Item(item["role"], number, text_of(item.get("content"))))
        return history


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
                self.add_block(item.get("name"), last_arguments, item.get("call_id"), ready_s)
                item.update(name=legal_name(item.get("name")), arguments=arguments_text(last_arguments))
                calls.append(item)
            elif item.get("type") == "message":
                for part in item.get("content") or ():
                    turn.text += part.get("text") or ""
                    turn.detail = part.get("refusal") or turn.detail
        stop = "refused" if turn.detail else stop_of(status)
        if status == "incomplete":
            turn.detail = (response.get("incomplete_details") or {}).get("reason")
            cause = stop_of(turn.detail)
            stop = cause if cause in ("refused", "malformed") else "truncated"
        self.settle(status, stop, last_arguments=last_arguments)
        usage = response.get("usage") or {}
        details = usage.get("input_tokens_details") or {}
        turn.input_tokens, turn.output_tokens = usage.get("input_tokens"), usage.get("output_tokens")
        turn.cached_tokens, turn.cache_write_tokens = details.get("cached_tokens"), details.get("cache_write_tokens")
        return Reply(turn, output, calls, response.get("id"), response.get("model"))
