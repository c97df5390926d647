"""The system text and the tools that a request came with, in any protocol's spelling."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

from evalkit.json_values import Json, Location, first, given
from evalkit.messages import plain_text

SCHEMA_FIELDS = ("parameters", "input_schema", "inputSchema", "parametersJsonSchema", "parameters_json_schema")
_GROUPS = ("functionDeclarations", "function_declarations", "tools")
_RUN_BY_THE_CLIENT = ("function", "bash_", "text_editor_", "computer_", "memory_")  # Anthropic knows their schemas


def system_of(body: Json) -> str:
    config = body["config"] if isinstance(body.get("config"), dict) else {}
    said = first(body | config, "system", "system_prompt", "instructions", "systemInstruction", "system_instruction")
    return plain_text(said)


def each_definition(entry: Any, location: Location = ()) -> Iterator[tuple[Location, Any]]:
    """Each tool in an entry of any vendor's list, with its fields side by side and its schema as `parameters`."""
    group = next((name for name in _GROUPS if isinstance(entry, dict) and isinstance(entry.get(name), list)), None)
    if isinstance(entry, list):
        for number, item in enumerate(entry):
            yield from each_definition(item, (*location, number))
    elif group:
        namespace = given(namespace=entry.get("name") if entry.get("type") == "namespace" else None)
        for place, fields in each_definition(entry[group], (*location, group)):
            yield place, (fields | namespace if isinstance(fields, dict) else fields)
    elif isinstance(entry, dict):
        fields = entry | (entry["function"] if isinstance(entry.get("function"), dict) else {})
        kept = ((name, value) for name, value in fields.items() if name != "function" and value is not None)
        yield location, {"parameters" if name in SCHEMA_FIELDS else name: value for name, value in kept}
    else:
        yield location, entry


def definitions_in(tools: Any) -> list[Json]:
    """Those that the client runs, each with its `namespace` and how it is loaded, if it says."""
    return [
        {"name": tool["name"], "description": plain_text(tool.get("description"))}
        | {"parameters": tool.get("parameters") or {}}
        | {name: tool[name] for name in ("defer_loading", "allowed_callers", "namespace") if tool.get(name)}
        for _, tool in each_definition(tools)
        if _is_run_by_the_client(tool)
    ]


def with_definitions(entry: Any, hidden: Collection[str], descriptions: Mapping[str, str]) -> Any:
    """Any vendor's list, with some tools left out or reworded. None where nothing is left of an entry."""
    if isinstance(entry, list):
        kept = (with_definitions(item, hidden, descriptions) for item in entry)
        return [item for item in kept if item is not None] or None
    if group := next((name for name in _GROUPS if isinstance(entry.get(name), list) and entry[name]), None):
        members = with_definitions(entry[group], hidden, descriptions)
        others = {name: value for name, value in entry.items() if name != group and value is not None}
        return entry | {group: members} if members else others if others and "name" not in others else None
    if isinstance(entry.get("function"), dict):
        function = with_definitions(entry["function"], hidden, descriptions)
        return function and entry | {"function": function}
    if entry.get("name") in hidden:
        return None
    return entry | {"description": descriptions[entry["name"]]} if entry.get("name") in descriptions else entry


def _is_run_by_the_client(tool: Any) -> bool:
    if not (isinstance(tool, dict) and isinstance(tool.get("name"), str)):
        return False
    schema, kind = tool.get("parameters"), str(tool.get("type") or "function")
    return isinstance(schema, dict) if schema else kind.startswith(_RUN_BY_THE_CLIENT)
