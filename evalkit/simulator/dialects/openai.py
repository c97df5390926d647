"""Chat Completions and Responses, as a server."""

import json
from collections.abc import Iterator

from evalkit.json_values import Json, listed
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
    schemas_of,
    signature,
)


def _schemas_in(schema: Json) -> Iterator[Json]:
    yield schema
    named = (each for key in ("properties", "$defs") for each in schema.get(key, {}).values())
    unnamed = (each for key in ("items", "prefixItems", "anyOf") for each in listed(schema.get(key)))
    for inner in (*named, *unnamed):
        yield from _schemas_in(inner) if isinstance(inner, dict) else ()


class _OpenAI(Dialect):
    def offer(self, request: Json) -> Offer:
        tools = [tool.get("function", tool) for tool in request.get("tools", ())]
        has_programs = {"type": "programmatic_tool_calling"} in tools and any("allowed_callers" in t for t in tools)
        return Offer(request.get("parallel_tool_calls") is False, schemas_of(tools, "parameters"), has_programs)

    def check_tools(self, request: Json) -> None:
        for tool in (each.get("function", each) for each in request.get("tools", ())):
            for schema in _schemas_in(tool.get("parameters") or {}):
                for kind, needed in (("object", "properties"), ("array", "items")):
                    if kind in listed(schema.get("type")) and not isinstance(schema.get(needed), dict | bool):
                        raise Rejected(f"Invalid schema for function '{tool['name']}': an {kind} has no {needed}.")

    def error(self, message: str) -> Json:
        return {"error": {"message": message, "type": "invalid_request_error", "param": None, "code": None}}


class Chat(_OpenAI):
    """OpenAI's side of Chat Completions."""

    def asks_for_reasoning(self, request: Json) -> bool:
        return False

    def items(self, request: Json) -> list[tuple[Speaker, Json]]:
        speakers: dict[str, Speaker] = {"user": "user", "assistant": "model_opens", "tool": "result"}
        return [(speakers[each["role"]], each) for each in request["messages"] if each["role"] in speakers]

    def check_round(self, own: list[Json], results: list[Json], turn: int | None) -> None:
        calls = [call["id"] for message in own for call in message.get("tool_calls") or ()]
        if not calls and any(message.get("content") is None for message in own):
            raise Rejected("An assistant message has neither content nor tool_calls.")
        check_results("call", turn, calls, [result["tool_call_id"] for result in results])
        check_signature(
            turn if calls and self.wants_signatures else None, [message.get("reasoning_content") for message in own]
        )

    def whole(self, outgoing: Outgoing) -> Json:
        message: Json = {"role": "assistant", "content": outgoing.message.text or None, "refusal": None}
        if calls := outgoing.calls("call"):
            if outgoing.is_signed:
                message["reasoning_content"] = signature(outgoing.turn)
            message["tool_calls"] = [
                {"id": call_id, "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}
                for call_id, name, arguments in calls
            ]
        usage = {"prompt_tokens": outgoing.input_tokens, "completion_tokens": outgoing.output_tokens}
        return {
            "id": f"chatcmpl-sim-{outgoing.turn}",
            "object": "chat.completion",
            "created": 0,
            "model": outgoing.model,
            "choices": [{"index": 0, "message": message, "finish_reason": "tool_calls" if calls else "stop"}],
            "usage": usage
            | {"total_tokens": sum(usage.values()), "prompt_tokens_details": {"cached_tokens": outgoing.cached_tokens}},
        }

    def stream(self, outgoing: Outgoing) -> Iterator[str]:
        whole = self.whole(outgoing)
        choice, head = whole["choices"][0], whole | {"object": "chat.completion.chunk", "usage": None}

        def chunk(delta: Json, finish_reason: str | None = None) -> str:
            return frame(head | {"choices": [{"index": 0, "delta": delta, "finish_reason": finish_reason}]})

        yield chunk({"role": "assistant", "content": None})
        yield from (
            chunk({"reasoning_content": part}) for part in fragments(choice["message"].get("reasoning_content", ""))
        )
        yield from (chunk({"content": part}) for part in fragments(outgoing.message.text))
        for index, call in enumerate(choice["message"].get("tool_calls", ())):
            yield chunk({"tool_calls": [call | {"index": index, "function": call["function"] | {"arguments": ""}}]})
            for part in fragments(call["function"]["arguments"]):
                yield chunk({"tool_calls": [{"index": index, "function": {"arguments": part}}]})
        yield chunk({}, choice["finish_reason"])
        yield frame(head | {"choices": [], "usage": whole["usage"]})
        yield "data: [DONE]\n\n"


class Responses(_OpenAI):
    """OpenAI's side of Responses."""

    def asks_for_reasoning(self, request: Json) -> bool:
        return "reasoning.encrypted_content" in (request.get("include") or ())

    def items(self, request: Json) -> list[tuple[Speaker, Json]]:
        speakers: dict[str, Speaker] = {"user": "user", "reasoning": "model_opens", "function_call_output": "result"}
        items = (item for item in request["input"] if item.get("role") not in ("system", "developer"))
        kept = (item for item in items if item.get("type") != "program_output")  # which comes before the reasoning
        return [(speakers.get(item.get("role") or item["type"], "model"), item) for item in kept]

    def check_round(self, own: list[Json], results: list[Json], turn: int | None) -> None:
        if own and own[-1].get("type") == "reasoning":
            raise Rejected("A reasoning item is not followed by the item that it led to.")
        calls = [item["call_id"] for item in own if item.get("type") == "function_call"]
        check_results("call", turn, calls, [result["call_id"] for result in results])
        callers = {item.get("call_id"): item.get("caller") for item in own}
        if any(result.get("caller") != callers[result["call_id"]] for result in results):
            raise Rejected("A function call's output does not repeat its caller.")
        if any(item.get("type") == "program" and item.get("fingerprint") != signature(turn or 0) for item in own):
            raise Rejected("A program was not passed back with its fingerprint.")
        if not all(item.get("caller") for item in own):
            check_signature(turn if self.wants_signatures else None, [own[0].get("encrypted_content")])

    def whole(self, outgoing: Outgoing) -> Json:
        turn = outgoing.turn
        output: list[Json] = [
            {"id": f"rs_sim_{turn}", "type": "reasoning", "summary": [], "encrypted_content": signature(turn)}
        ][: outgoing.is_signed]
        message = outgoing.message
        if message.ends:
            ended = {"call_id": message.ends, "status": "completed", "result": "simulated"}
            output.insert(0, {"id": f"cmo_sim_{turn}", "type": "program_output"} | ended)
        if message.code:
            program = {"call_id": message.program, "code": message.code, "fingerprint": signature(turn)}
            output.append({"id": f"cm_sim_{turn}", "type": "program"} | program)
        caller = {"caller": {"type": "program", "caller_id": message.program}} if message.program else {}
        output += [
            {
                "id": f"fc_{call_id}",
                "type": "function_call",
                "status": "completed",
                "call_id": call_id,
                "name": name,
                "arguments": json.dumps(arguments),
            }
            | caller
            for call_id, name, arguments in outgoing.calls("call")
        ]
        if outgoing.message.text:
            content = [{"type": "output_text", "text": outgoing.message.text, "annotations": []}]
            output.append(
                {
                    "id": f"msg_sim_{turn}",
                    "type": "message",
                    "status": "completed",
                    "role": "assistant",
                    "content": content,
                }
            )
        usage = {"input_tokens": outgoing.input_tokens, "output_tokens": outgoing.output_tokens}
        return {
            "id": f"resp_sim_{turn}",
            "object": "response",
            "created_at": 0,
            "status": "completed",
            "error": None,
            "model": outgoing.model,
            "output": output,
            "usage": usage
            | {"total_tokens": sum(usage.values()), "input_tokens_details": {"cached_tokens": outgoing.cached_tokens}},
        }

    def stream(self, outgoing: Outgoing) -> Iterator[str]:
        for number, event in enumerate(self._events(self.whole(outgoing))):
            yield frame(event | {"type": f"response.{event['type']}", "sequence_number": number}, "type")

    def _events(self, whole: Json) -> Iterator[Json]:
        yield {"type": "created", "response": whole | {"status": "in_progress", "output": [], "usage": None}}
        for index, item in enumerate(whole["output"]):
            place = {"output_index": index, "item_id": item["id"]}
            empty = {name: type(item[name])() for name in ("arguments", "content") if name in item}
            yield {"type": "output_item.added", "output_index": index, "item": item | empty}
            if item["type"] == "function_call":
                for part in fragments(item["arguments"]):
                    yield {"type": "function_call_arguments.delta", "delta": part} | place
                yield {"type": "function_call_arguments.done", "arguments": item["arguments"]} | place
            elif item["type"] == "message":
                place |= {"content_index": 0}
                yield {"type": "content_part.added", "part": item["content"][0] | {"text": ""}} | place
                for part in fragments(item["content"][0]["text"]):
                    yield {"type": "output_text.delta", "delta": part} | place
            yield {"type": "output_item.done", "output_index": index, "item": item}
        yield {"type": "completed", "response": whole}
