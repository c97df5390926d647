"""Reads tool definitions in evalkit's form, or pasted in OpenAI's, Anthropic's or Gemini's."""

import json
from functools import lru_cache
from typing import Any

import jsonschema
import referencing
from pydantic import ValidationError

from evalkit.cases.tools import OfferedTool, ToolDefinition
from evalkit.cases.typed import settled, settled_schema
from evalkit.datasets.documents import Document
from evalkit.datasets.problems import first_problem
from evalkit.json_values import Json, Location
from evalkit.protocols.definitions import each_definition

_VENDOR_FIELDS = (
    *("type", "cache_control", "input_examples", "eager_input_streaming", "response", "behavior"),
    *("namespace", "defer_loading", "allowed_callers"),
)
_TYPES = ("OBJECT", "ARRAY", "STRING", "NUMBER", "INTEGER", "BOOLEAN", "NULL")


def read_definitions(entry: Any, document: Document, location: Location) -> list[OfferedTool]:
    """One entry of a tool list. In Gemini's form it holds several tools."""
    found = [(location, entry)] if isinstance(entry, list) else each_definition(entry, location)
    return [_checked(fields, document, place) for place, fields in found]


def _checked(entry: Any, document: Document, location: Location) -> OfferedTool:
    if not isinstance(entry, dict):
        raise document.error(location, "a tool must be a name, or a definition with a name and parameters.")
    fields = {key: value for key, value in entry.items() if key not in _VENDOR_FIELDS}
    try:
        definition = ToolDefinition.model_validate(fields)
    except ValidationError as error:
        inner, problem = first_problem(error, [ToolDefinition])
        raise document.error((*location, *inner), problem) from None
    definition.parameters = {"type": "object"} | settled_schema(_as_json_schema(definition.parameters))
    definition.returns = settled(definition.returns, as_text=False)
    if problem := _schema_problem(json.dumps(definition.parameters)):
        raise document.error((*location, "parameters"), problem)
    return OfferedTool(**{name: getattr(definition, name) for name in definition.model_fields_set})


def _as_json_schema(schema: Any) -> Any:
    """Gemini's schemas have upper-case types and `nullable`."""
    if isinstance(schema, list):
        return [_as_json_schema(each) for each in schema]
    if not isinstance(schema, dict):
        return schema
    converted = {key: _as_json_schema(value) for key, value in schema.items()}
    if converted.get("type") in _TYPES:
        converted["type"] = converted["type"].lower()
    if converted.get("nullable") is True and isinstance(converted.get("type"), str):
        converted["type"] = [converted["type"], "null"]
        del converted["nullable"]
    return converted


@lru_cache(maxsize=4096)
def _schema_problem(schema_text: str) -> str:
    schema = json.loads(schema_text)
    try:
        _validator_class(schema).check_schema(schema)
    except jsonschema.SchemaError as error:
        return f"not a valid JSON Schema at {error.json_path}: {error.message}."
    return "" if schema["type"] == "object" else "its type must be 'object'."


def _validator_class(schema: Json) -> Any:
    return jsonschema.validators.validator_for(schema, default=jsonschema.Draft202012Validator)


def validator_of(tool: OfferedTool) -> Any:
    # An empty registry, so that a `$ref` is never fetched.
    return _validator_class(tool.parameters)(tool.parameters, registry=referencing.Registry())
