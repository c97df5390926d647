"""generateContent and Interactions, as a server."""

import base64
import json
from collections.abc import Iterator

from evalkit.json_values import Json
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
    objects_in,
    schemas_of,
    signature,
)


def _check_names(tools: list[Json]) -> None:
    for tool in tools:
        if not (tool["name"][0].isalpha() or tool["name"][0] == "_"):
            raise Rejected(f"The function name '{tool['name']}' must start with a letter or an underscore.")


def _declarations(request: Json) -> list[Json]:
    lists = (tool.get("functionDeclarations") or tool.get("function_declarations") for tool in request.get("tools", ()))
    return [each for declared in lists for each in declared or ()]


def _check_signed(turn: int | None, echoed: str | None) -> None:
    if turn is None and base64.b64decode(echoed or "") != b"skip_thought_signature_validator":
        raise Rejected("A function call that this model did not make lacks the stand-in for a thought signature.")
    check_signature(turn, [echoed])


def _check_references(results: list[Json]) -> None:
    if any("$ref" in each for each in objects_in(results)):
        raise Rejected("A $ref in a function's response names no part of it.")


class GenerateContent(Dialect):
    """Gives no call ids, which is the harder of the two forms that Gemini has."""

    def offer(self, request: Json) -> Offer:
        return Offer(False, schemas_of(_declarations(request), "parametersJsonSchema"))

    def check_tools(self, request: Json) -> None:
        _check_names(_declarations(request))

    def error(self, message: str) -> Json:
        return {"error": {"code": 400, "message": message, "status": "INVALID_ARGUMENT"}}

    def items(self, request: Json) -> list[tuple[Speaker, Json]]:
        def speaker(content: Json) -> Speaker:
            if not content["parts"]:
                raise Rejected("A content has no parts.")
            if content.get("role") == "model":
                return "model"  # a chat keeps each chunk of a stream as a content of its own
            return "result" if any("functionResponse" in part for part in content["parts"]) else "user"

        return [(speaker(content), content) for content in request["contents"]]

    def check_round(self, own: list[Json], results: list[Json], turn: int | None) -> None:
        if not own or len(results) > 1:
            raise Rejected("A function call turn must be followed by one turn with all its function responses.")
        calls = [part for content in own for part in content["parts"] if "functionCall" in part]
        responses = [
            part["functionResponse"] for each in results for part in each["parts"] if "functionResponse" in part
        ]
        if [(part["functionCall"]["name"], part["functionCall"].get("id")) for part in calls] != [
            (r["name"], r.get("id")) for r in responses
        ]:
            raise Rejected("The function response parts must match the function call parts, one each and in order.")
        _check_references(responses)
        for first in calls[:1]:
            _check_signed(turn, first.get("thoughtSignature"))

    def whole(self, outgoing: Outgoing) -> Json:
        parts: list[Json] = [{"functionCall": {"name": name, "args": args}} for name, args in outgoing.message.blocks]
        if parts:
            parts[0]["thoughtSignature"] = signature(outgoing.turn)
        return self._response(outgoing, parts or [{"text": outgoing.message.text}], {"finishReason": "STOP"})

    def stream(self, outgoing: Outgoing) -> Iterator[str]:
        parts = [{"text": part} for part in fragments(outgoing.message.text)]
        for part in parts or self.whole(outgoing)["candidates"][0]["content"]["parts"]:
            yield frame(self._response(outgoing, [part], {})).replace("\n", "\r\n")
        yield frame(self._response(outgoing, [{"text": ""}], {"finishReason": "STOP"})).replace("\n", "\r\n")

    def _response(self, outgoing: Outgoing, parts: list[Json], ending: Json) -> Json:
        usage = {"promptTokenCount": outgoing.input_tokens, "candidatesTokenCount": outgoing.output_tokens}
        return {
            "candidates": [{"content": {"parts": parts, "role": "model"}, "index": 0} | ending],
            "usageMetadata": usage
            | {"totalTokenCount": sum(usage.values()), "cachedContentTokenCount": outgoing.cached_tokens},
            "modelVersion": outgoing.model,
            "responseId": f"sim-{outgoing.turn}",
        }


class Interactions(Dialect):
    """Google's side of Interactions."""

    def offer(self, request: Json) -> Offer:
        return Offer(False, schemas_of(request.get("tools", ()), "parameters"))

    def check_tools(self, request: Json) -> None:
        _check_names(request.get("tools", []))

    def error(self, message: str) -> Json:
        return {"error": {"code": "invalid_request", "message": message}}

    def items(self, request: Json) -> list[tuple[Speaker, Json]]:
        speakers: dict[str, Speaker] = {"user_input": "user", "thought": "model_opens", "function_result": "result"}
        return [(speakers.get(step["type"], "model"), step) for step in request["input"]]

    def check_round(self, own: list[Json], results: list[Json], turn: int | None) -> None:
        calls = [step for step in own if step["type"] == "function_call"]
        check_results("fc", turn, [call["id"] for call in calls], [result["call_id"] for result in results])
        _check_references(results)
        for first in own[:1] if turn else calls[:1]:
            _check_signed(turn, first.get("signature"))

    def whole(self, outgoing: Outgoing) -> Json:
        calls = outgoing.calls("fc")
        steps: list[Json] = [{"type": "thought", "signature": signature(outgoing.turn)}]
        steps += [{"type": "function_call", "id": id_, "name": name, "arguments": args} for id_, name, args in calls]
        if outgoing.message.text:
            steps.append({"type": "model_output", "content": [{"type": "text", "text": outgoing.message.text}]})
        usage = {"total_input_tokens": outgoing.input_tokens, "total_output_tokens": outgoing.output_tokens}
        return {
            "id": f"v1_sim_{outgoing.turn}",
            "object": "interaction",
            "model": outgoing.model,
            "status": "requires_action" if calls else "completed",
            "steps": steps,
            "usage": usage | {"total_tokens": sum(usage.values()), "total_cached_tokens": outgoing.cached_tokens},
        }

    def stream(self, outgoing: Outgoing) -> Iterator[str]:
        whole = self.whole(outgoing)
        steps = whole.pop("steps")
        opening = {name: whole[name] for name in ("id", "object", "model")} | {"status": "in_progress"}
        events: list[Json] = [{"event_type": "interaction.created", "interaction": opening}]
        for index, step in enumerate(steps):
            start = {"type": step["type"]}
            if step["type"] == "thought":
                deltas = [{"type": "thought_signature", "signature": step["signature"]}]
            elif step["type"] == "model_output":
                deltas = [{"type": "text", "text": part} for part in fragments(outgoing.message.text)]
            else:
                start = step | {"arguments": {}}
                deltas = [
                    {"type": "arguments_delta", "arguments": part} for part in fragments(json.dumps(step["arguments"]))
                ]
            events.append({"event_type": "step.start", "index": index, "step": start})
            events += [{"event_type": "step.delta", "index": index, "delta": delta} for delta in deltas]
            events.append({"event_type": "step.stop", "index": index})
        events.append({"event_type": "interaction.completed", "interaction": whole})
        yield from (frame(event, "event_type") for event in events)
        yield "event: done\ndata: [DONE]\n\n"
