"""The batch tool: one call that holds a list of others."""

import re
from typing import Any

from evalkit.json_values import Json
from evalkit.messages import ToolOffer
from evalkit.protocols.portable import portable
from evalkit.rewriting.calls import CallReader, entries_of
from evalkit.rewriting.technique import Technique
from evalkit.trial import Block, Call, read_block

BATCH_TOOL = "batch_tool"
BATCH_DESCRIPTION = "Invoke multiple other tool calls simultaneously"
_UNDECLARED_BATCH = ("multi_tool_use.parallel", "multi_tool_use_parallel")
_BATCH_WORDS = re.compile("batch|parallel|multi|invo[ck]|calls|tool_uses|run_tools", re.IGNORECASE)
_KEYS = dict.fromkeys(("name", "tool", "tool_name", "toolName", "function", "recipient_name"), "name")
_KEYS |= dict.fromkeys(("arguments", "args", "parameters", "params", "input"), "arguments")


def batch_definition(*, object_arguments: bool) -> Json:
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
    return {"name": BATCH_TOOL, "description": BATCH_DESCRIPTION, "parameters": parameters}


def _someone_elses_invocations(block: Block) -> list[Json] | None:
    """Of a batch tool by another name: a list whose every item names a tool and gives its arguments."""
    for field, items in (block.arguments or {}).items():
        if isinstance(items, list) and items and _BATCH_WORDS.search(f"{block.name} {field}"):
            named = [
                {_KEYS[key]: value for key, value in item.items() if key in _KEYS}
                for item in items
                if isinstance(item, dict)
            ]
            are_calls = len(named) == len(items) and all(isinstance(each.get("name"), str) for each in named)
            if are_calls and any("arguments" in each for each in named):
                return named
    return None


class Batch(Technique):
    """Offers the batch tool, and unwraps it and its look-alikes."""

    key = "batch_tool"
    noun = "the batch tool"
    gist = "offers one tool that makes several calls at once"
    only_adds_tools = True
    reserved_names = (BATCH_TOOL,)

    def offer(self, offers: list[ToolOffer]) -> list[ToolOffer]:
        tool = self.wording or {}
        return [*offers, ToolOffer(tool["name"], tool["description"], portable(tool["parameters"]))]

    def describe(self) -> str:
        return f"{BATCH_TOOL} (“{(self.wording or {})['description']}”)"

    def calls_in(self, block: Block, reader: CallReader) -> list[Call] | None:
        name, repairs = reader.resolve(block.name, also=[BATCH_TOOL])
        if name in _UNDECLARED_BATCH and name not in (reader.tools or ()):
            return self._unwrap(block, [*block.repairs, *repairs, "undeclared_batch"], reader)
        if reader.tools is None and not self.wording and (entries := _someone_elses_invocations(block)):
            block.arguments = {"invocations": entries}
            calls = self._unwrap(block, [], reader)
            for call in calls:
                call.repairs = []  # its shape is its owner's to choose
            return calls
        if name == BATCH_TOOL and (self.wording or reader.tools is None):
            return self._unwrap(block, [*block.repairs, *repairs], reader)
        return None

    @property
    def _wants_objects(self) -> bool | None:
        """None where it is not known what the model was asked for."""
        if not self.wording:
            return None
        invocation = self.wording["parameters"]["properties"]["invocations"]["items"]
        return bool(invocation["properties"]["arguments"]["type"] == "object")

    @property
    def _shape(self) -> str:
        arguments = r'"{\"x\": 1}"' if self._wants_objects is False else '{"x": 1}'
        return f'The valid shape is {{"invocations": [{{"name": "some_tool", "arguments": {arguments}}}]}}.'

    def _unwrap(self, block: Block, repairs: list[str], reader: CallReader) -> list[Call]:
        arguments = block.arguments or {}
        given = arguments.get("invocations")
        entries, more = entries_of(
            arguments.get("tool_uses", given) if "undeclared_batch" in repairs else given, "invocations"
        )
        if not entries:
            block.error = f"The batch holds no list of invocations. {self._shape}"
            return []
        return [
            self._invocation(entry, number, block, repairs + more, reader) for number, entry in enumerate(entries, 1)
        ]

    def _invocation(self, entry: Any, number: int, block: Block, inherited: list[str], reader: CallReader) -> Call:
        fields = entry if isinstance(entry, dict) else {}
        undeclared = "undeclared_batch" in inherited
        given_name = fields.get("name") or (fields.get("recipient_name") if undeclared else None)
        name, repairs = reader.resolve(given_name if isinstance(given_name, str) else "", also=[BATCH_TOOL])
        key = "parameters" if "parameters" in fields and "arguments" not in fields else "arguments"
        value = fields.get(key, "")
        read = read_block(name, value)
        if not undeclared:
            if key == "parameters":
                repairs.append("parameters_for_arguments")
            if key not in fields:
                repairs.append("missing_arguments")
            elif read.arguments is not None and isinstance(value, dict) != bool(self._wants_objects):
                repairs.append("arguments_as_object" if isinstance(value, dict) else "arguments_as_string")
        call = reader.inner_call(block, number, read, [*inherited, *repairs])
        if not name:
            call.fail("bad_arguments", "This invocation has no name.")
        elif name in (BATCH_TOOL, *_UNDECLARED_BATCH):
            call.fail("bad_arguments", "A batch cannot hold another batch.")
        if call.error:
            call.error += f" {self._shape}"
        return call
