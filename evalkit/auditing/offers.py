"""The system text and the tools that a request came with, in any protocol's spelling."""

from collections.abc import Iterator
from typing import Any

from evalkit.auditing.logged import first, plain_text
from evalkit.json_values import listed
from evalkit.trace import Json

_SCHEMAS = ("parameters", "input_schema", "inputSchema", "parametersJsonSchema", "parameters_json_schema")


def system_of(body: Json) -> str:
    config = body["config"] if isinstance(body.get("config"), dict) else {}
    said = first(body | config, "system", "system_prompt", "instructions", "systemInstruction", "system_instruction")
    return plain_text(said)


def definitions_in(tools: Any) -> list[Json]:
    """Those of functions. A tool that the vendor runs has none."""
    return list(_definitions(tools or []))


def _definitions(tools: Any) -> Iterator[Json]:
    for tool in listed(tools):
        if not isinstance(tool, dict):
            continue
        if inner := first(tool, "functionDeclarations", "function_declarations", "function", "tools"):
            yield from _definitions(inner)
        elif isinstance(tool.get("name"), str) and isinstance(schema := first(tool, *_SCHEMAS) or {}, dict):
            yield {"name": tool["name"], "description": plain_text(tool.get("description")), "parameters": schema}
