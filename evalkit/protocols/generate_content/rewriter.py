"""Rewrites Gemini's generateContent. Its clients spell a field in camel or in snake case."""

import copy
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import cache
from typing import Any

from evalkit.json_values import Json, given, listed
from evalkit.messages import Request, ToolOffer, ToolUse
from evalkit.protocols.generate_content.codec import GenerateContentCodec
from evalkit.protocols.rewriter import Edit, Rewriter, Shown, texts_edited, with_field

_STATUSES = {400: "INVALID_ARGUMENT", 404: "NOT_FOUND", 502: "UNAVAILABLE"}


@cache
def _in_snake_case(camel: str) -> str:
    return "".join(f"_{letter.lower()}" if letter.isupper() else letter for letter in camel)


def _spelled(fields: Json, camel: str) -> str:
    return snake if fields.get(snake := _in_snake_case(camel)) else camel


def _field(fields: Json, camel: str) -> Any:
    return fields.get(_spelled(fields, camel)) or {}


class GenerateContentRewriter(Rewriter):
    """The first call that stands in for a batch keeps its signature."""

    codec = GenerateContentCodec()
    ping = b"\n"  # its SDK takes a comment for the start of an error

    def with_tools(self, body: Json, offers: Sequence[ToolOffer]) -> Json:
        added = self.codec.write_request(Request([], tools=tuple(offers)))["tools"][0]["functionDeclarations"]
        tools = list(listed(body["tools"]))
        last = max(number for number, tool in enumerate(tools) if _field(tool, "functionDeclarations"))
        name = _spelled(tools[last], "functionDeclarations")
        tools[last] = tools[last] | {name: [*tools[last][name], *added]}
        return body | {"tools": tools}

    def with_system(self, body: Json, text: str) -> Json:
        system = _field(body, "systemInstruction")
        parts = [*listed(system.get("parts") or []), {"text": text}]
        return body | {_spelled(body, "systemInstruction"): system | {"parts": parts}}

    def with_system_edited(self, body: Json, edit: Edit) -> Json:
        system = _field(body, "systemInstruction")
        parts = texts_edited(listed(system.get("parts") or []), edit)
        return with_field(body, _spelled(body, "systemInstruction"), parts and system | {"parts": parts})

    def with_results_edited(self, item: Json, edit: Callable[[Any], Any]) -> Json:
        def edited(part: Json) -> Json:
            if not (response := (result := _field(part, "functionResponse")).get("response")):
                return part
            is_wrapped = len(response) == 1  # as a client does with what is no object
            response = {name: edit(value) for name, value in response.items()} if is_wrapped else edit(response)
            return part | {_spelled(part, "functionResponse"): result | {"response": response}}

        return item | {"parts": list(map(edited, listed(item["parts"])))}

    def with_only(self, body: Json, tools: Any, hidden: Collection[str]) -> Json:
        body = super().with_only(body, tools, hidden)
        if not (self.allowed_tools(body) or set()) & set(hidden):
            return body
        calling = _field(config := copy.deepcopy(_field(body, "toolConfig")), "functionCallingConfig")
        allowed = _field(calling, "allowedFunctionNames")
        allowed[:] = [name for name in allowed if name not in hidden]
        calling["mode"] = calling.get("mode", "AUTO") if allowed else "NONE"
        return body | {_spelled(body, "toolConfig"): config}

    def leaves_no_choice(self, body: Json) -> bool:
        calling = _field(_field(body, "toolConfig"), "functionCallingConfig")
        declared = sum(len(_field(tool, "functionDeclarations")) for tool in listed(body.get("tools") or []))
        mode, allowed = calling.get("mode", "AUTO").upper(), _field(calling, "allowedFunctionNames")
        is_forced = mode == "NONE" or (mode == "ANY" and (len(allowed) or declared) == 1)
        return is_forced or (_field(_field(body, "generationConfig"), "candidateCount") or 1) > 1

    def allowed_tools(self, body: Json) -> set[str] | None:
        return set(_field(_field(_field(body, "toolConfig"), "functionCallingConfig"), "allowedFunctionNames")) or None

    def allowing(self, body: Json, names: Sequence[str]) -> Json:
        config = copy.deepcopy(_field(body, "toolConfig"))
        _field(_field(config, "functionCallingConfig"), "allowedFunctionNames").extend(names)
        return body | {_spelled(body, "toolConfig"): config}

    def marks_in(self, item: Json) -> list[str]:
        """Clients re-encode a signature in URL-safe base64."""
        signatures = (_field(part, "thoughtSignature") for part in listed(item.get("parts") or []))
        return [each.replace("-", "+").replace("_", "/").rstrip("=") for each in signatures if each]

    def as_a_response(self, said: Sequence[Json]) -> Json:
        parts = [_as_it_came(part) for each in said for part in listed(each.get("parts") or [])]
        return {"candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}]}

    def call_item(self, like: Json, use: ToolUse) -> Json:
        return given(**like | {"id": use.id, "name": use.name, "args": use.arguments})

    def with_calls_replaced(self, items: Sequence[Json], by: Mapping[int, list[Json]]) -> list[Json]:
        def replaced(part: Json) -> list[Json]:
            calls = by.get(id(part.get("functionCall")))
            return [part] if calls is None else [part | {"functionCall": each} for each in calls]

        return [item | {"parts": [new for part in item["parts"] for new in replaced(part)]} for item in items]

    def holds_results(self, item: Json) -> bool:
        return any(isinstance(each, dict) and _field(each, "functionResponse") for each in listed(item.get("parts")))

    def take_apart(self, items: Sequence[Json]) -> tuple[list[Json], list[Json]]:
        parts = [part for item in items for part in listed(item["parts"])]
        results = [part for part in parts if _field(part, "functionResponse")]
        return results, [part for part in parts if not _field(part, "functionResponse")]

    def put_together(self, results: list[Json], others: list[Json]) -> list[Json]:
        return [{"role": "user", "parts": [*results, *others]}]

    def readdressed(self, result: Json, call_id: str | None) -> Json:
        return {"functionResponse": given(**_field(result, "functionResponse") | {"id": call_id})}

    def whole(self, body: Any, shown: Shown) -> Any:
        events = self.tail(listed(body), shown)
        return events if isinstance(body, list) else events[0]

    def starts_the_calls(self, event: Json) -> bool:
        return any("functionCall" in part for content in _contents(event) for part in content["parts"])

    def tail(self, events: list[Json], shown: Shown) -> list[Json]:
        standing_in = iter(shown.calls)
        uses: list[ToolUse] | None = None  # a call's later fragments have no name, and go the same way
        for content in (content for event in events for content in _contents(event)):
            parts = []
            for part in content["parts"]:
                is_named = bool(part.get("functionCall", {}).get("name"))
                uses = next(standing_in) if is_named else uses
                if uses is None or "functionCall" not in part:
                    parts.append(part)
                elif is_named:
                    calls = [{"functionCall": given(id=use.id, name=use.name, args=use.arguments)} for use in uses]
                    parts += [part | call for call in calls[:1]] + calls[1:]  # the first keeps the signature
            content["parts"] = parts or [{"text": ""}]
        return events

    def error(self, status: int, message: str) -> Json:
        return {"error": {"code": status, "message": message, "status": _STATUSES.get(status, "INVALID_ARGUMENT")}}


def _as_it_came(part: Json) -> Json:
    """Clients spell its fields their own way, and re-encode a signature in URL-safe base64."""
    names = {_spelled(part, name): name for name in ("functionCall", "thoughtSignature")}
    part = {names.get(name, name): value for name, value in part.items() if value is not None}
    if signature := part.get("thoughtSignature"):
        part["thoughtSignature"] = signature.replace("-", "+").replace("_", "/")
    return part


def _contents(event: Json) -> Iterator[Json]:
    contents = (candidate.get("content") or {} for candidate in event.get("candidates") or ())
    return (content for content in contents if content.get("parts"))
