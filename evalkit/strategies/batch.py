"""The batch tool's definition, and the unwrapping of blocks into calls."""

from collections.abc import Collection
from typing import Any

from evalkit.cases.model import BATCH_TOOL
from evalkit.errors import suggest
from evalkit.trace import Block, Call, Json, parse_json, read_block

BATCH_DESCRIPTION = "Invoke multiple other tool calls simultaneously"
_UNDECLARED_BATCH = ("multi_tool_use.parallel", "multi_tool_use_parallel")
_PREFIXES = ("functions.", "default_api.", "default_api:")


def batch_definition(*, object_arguments: bool, description: str = BATCH_DESCRIPTION) -> Json:
    arguments = {"type": "string", "description": "The arguments to the tool, encoded as a JSON string"}
    if object_arguments:
        arguments = {"type": "object", "description": "The arguments to the tool"}
    invocation = {
        "type": "object",
        "properties": {
            "name": {"type": "string", "description": "The name of the tool to invoke"},
            "arguments": arguments,
        },
        "required": ["name", "arguments"],
    }
    invocations = {"type": "array", "description": "The tool calls to invoke", "items": invocation}
    parameters = {"type": "object", "properties": {"invocations": invocations}, "required": ["invocations"]}
    return {"name": BATCH_TOOL, "description": description, "parameters": parameters}


class Unwrapper:
    """Turns blocks into calls. What it repairs is named on the call; what it cannot is the call's error."""

    def __init__(self, offered: Collection[str], batch_tool: Json | None, *, strict: bool = False) -> None:
        self._offered = offered
        self._batch_offered = batch_tool is not None
        self._strict = strict
        item = batch_tool["parameters"]["properties"]["invocations"]["items"] if batch_tool else None
        self._wants_objects = item is None or item["properties"]["arguments"]["type"] == "object"

    def unwrap(self, block: Block) -> list[Call]:
        name, repairs = self._resolve(block.name)
        if name in _UNDECLARED_BATCH and name not in self._offered:
            return self._unwrap_batch(block, [*block.repairs, *repairs, "undeclared_batch"])
        if name == BATCH_TOOL and self._batch_offered:
            return self._unwrap_batch(block, [*block.repairs, *repairs])
        call = Call(block.id, name, block.arguments, block.provider_id, None, block.raw_arguments)
        call.repairs, call.ready_s = [*block.repairs, *repairs], block.ready_s
        return [self._checked(call)]

    def _resolve(self, name: str) -> tuple[str, list[str]]:
        if name not in self._offered:
            for prefix in _PREFIXES:
                bare = name.removeprefix(prefix)
                if bare != name and (bare in self._offered or bare == BATCH_TOOL):
                    return bare, ["prefixed_name"]
        return name, []

    def _checked(self, call: Call) -> Call:
        if call.name not in self._offered:
            call.fail("unknown_tool", f"There is no tool '{call.name}'. {suggest(call.name, self._offered)}")
        elif call.arguments is None and "null_arguments" not in call.repairs:
            call.fail("bad_arguments", "The arguments are not a valid JSON object.")
        elif self._strict and call.repairs:
            call.fail("bad_arguments", f"The call is malformed: {', '.join(call.repairs).replace('_', ' ')}.")
        if call.error:
            call.repairs = []
        return call

    @property
    def _shape(self) -> str:
        arguments = '{"x": 1}' if self._wants_objects else r'"{\"x\": 1}"'
        return f'The valid shape is {{"invocations": [{{"name": "some_tool", "arguments": {arguments}}}]}}.'

    def _unwrap_batch(self, block: Block, repairs: list[str]) -> list[Call]:
        block.is_batch = True
        arguments = block.arguments or {}
        entries = arguments.get("invocations")
        if "undeclared_batch" in repairs:
            entries = arguments.get("tool_uses", entries)
        if isinstance(entries, str):
            try:
                entries, repairs = parse_json(entries), [*repairs, "invocations_as_string"]
            except ValueError:
                entries = None
        if not isinstance(entries, list) or not entries:
            block.error = f"The batch holds no list of invocations. {self._shape}"
            return []
        return [self._invocation(entry, number, block, repairs) for number, entry in enumerate(entries, 1)]

    def _invocation(self, entry: Any, number: int, block: Block, inherited: list[str]) -> Call:
        fields = entry if isinstance(entry, dict) else {}
        undeclared = "undeclared_batch" in inherited
        given_name = fields.get("name") or (fields.get("recipient_name") if undeclared else None)
        name, repairs = self._resolve(given_name if isinstance(given_name, str) else "")
        key = "parameters" if "parameters" in fields and "arguments" not in fields else "arguments"
        value = fields.get(key, "")
        read = read_block(name, value)
        if not undeclared:
            repairs += ["parameters_for_arguments"] if key == "parameters" else []
            repairs += ["missing_arguments"] if key not in fields else []
            if key in fields and read.arguments is not None and isinstance(value, dict) != self._wants_objects:
                repairs.append("arguments_as_object" if isinstance(value, dict) else "arguments_as_string")
        call = Call(f"{block.id}.{number}", name, read.arguments, block.provider_id, block.id, read.raw_arguments)
        call.repairs, call.ready_s = list(dict.fromkeys([*inherited, *repairs, *read.repairs])), block.ready_s
        self._checked(call)
        if not name:
            call.fail("bad_arguments", "This invocation has no name.")
        elif name in (BATCH_TOOL, *_UNDECLARED_BATCH):
            call.fail("bad_arguments", "A batch cannot hold another batch.")
        if call.error:
            call.error += f" {self._shape}"
        return call


def batch_result(calls: list[Call]) -> list[Json]:
    """In invocation order, and with nothing that could encourage more batching."""
    return [
        {"tool_name": call.name} | ({"error": call.error} if call.error else {"output": call.output}) for call in calls
    ]
