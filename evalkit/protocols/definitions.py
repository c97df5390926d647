"""The system text and the tools that a request came with, in any protocol's spelling."""

from collections.abc import Iterator
from typing import Any

from evalkit.json_values import listed
from evalkit.traces.logged import first, plain_text
from evalkit.trial import Json

_SCHEMAS = ("parameters", "input_schema", "inputSchema", "parametersJsonSchema", "parameters_json_schema")
_RUN_BY_THE_CLIENT = ("function", "bash_", "text_editor_", "computer_", "memory_")  # Anthropic knows their schemas


def system_of(body: Json) -> str:
    config = body["config"] if isinstance(body.get("config"), dict) else {}
    said = first(body | config, "system", "system_prompt", "instructions", "systemInstruction", "system_instruction")
    return plain_text(said)


def definitions_in(tools: Any) -> list[Json]:
    """Those that the client runs, each with its `namespace` and how it is loaded, if it says."""
    return list(_definitions(tools or []))


def _definitions(tools: Any, namespace: str | None = None) -> Iterator[Json]:
    for tool in listed(tools):
        if not isinstance(tool, dict):
            continue
        schema, kind = first(tool, *_SCHEMAS), str(tool.get("type") or "function")
        if inner := first(tool, "functionDeclarations", "function_declarations", "function", "tools"):
            yield from _definitions(inner, tool.get("name") if kind == "namespace" else None)
        elif (
            isinstance(tool.get("name"), str)
            and isinstance(schema or {}, dict)
            and (schema or kind.startswith(_RUN_BY_THE_CLIENT))
        ):
            described = {"name": tool["name"], "description": plain_text(tool.get("description"))}
            marks = {name: tool[name] for name in ("defer_loading", "allowed_callers") if tool.get(name)}
            yield described | {"parameters": schema or {}} | marks | ({"namespace": namespace} if namespace else {})
