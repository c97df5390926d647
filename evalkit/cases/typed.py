"""An unquoted `3.10` in YAML is a version or a price. It stays as typed wherever text is meant."""

from typing import Any, Self

from evalkit.json_values import Json, listed
from evalkit.matching.subschemas import property_schema, schema_options

_ALWAYS_TEXT = ("$contains", "$regex", "$example")
_ALWAYS_NUMBERS = ("$number", "$tolerance")


class TypedNumber(float):
    """Made only where a float would lose something of the text. None outlives the loading of its file."""

    text: str

    def __new__(cls, text: str) -> Self:
        number = super().__new__(cls, text)
        number.text = text
        return number


def settled(value: Any, *, as_text: bool) -> Any:
    if isinstance(value, TypedNumber):
        return value.text if as_text else float(value)
    if isinstance(value, list):
        return [settled(each, as_text=as_text) for each in value]
    if isinstance(value, dict):
        return {
            key: settled(each, as_text=key in _ALWAYS_TEXT or (as_text and key not in _ALWAYS_NUMBERS))
            for key, each in value.items()
        }
    return value


def settled_by_schema(expected: Any, schema: Any, root: Json) -> Any:
    """Text, unless the schema asks for a number."""
    options = list(schema_options(schema, root))
    if isinstance(expected, list):
        items = {
            "anyOf": [
                each for option in options for key in ("items", "prefixItems") for each in listed(option.get(key))
            ]
        }
        return [settled_by_schema(each, items, root) for each in expected]
    if not isinstance(expected, dict):
        types = {each for option in options for each in listed(option.get("type"))}
        return settled(expected, as_text=not types & {"number", "integer"})

    def inner(key: str, value: Any) -> Any:
        if key == "$any_of":
            return [settled_by_schema(each, schema, root) for each in value]
        if key in ("$optional", "$not", "$any_order"):
            return settled_by_schema(value, schema, root)
        if key.startswith("$"):
            return settled(value, as_text=key in _ALWAYS_TEXT)
        return settled_by_schema(value, property_schema(options, key), root)

    return {key: inner(key, value) for key, value in expected.items()}


def settled_schema(schema: Any) -> Any:
    if isinstance(schema, list):
        return [settled_schema(each) for each in schema]
    if not isinstance(schema, dict):
        return settled(schema, as_text=False)
    values = ("enum", "const") if "string" in listed(schema.get("type")) else ()
    return {key: _as_strings(each) if key in values else settled_schema(each) for key, each in schema.items()}


def _as_strings(value: Any) -> Any:
    if isinstance(value, list):
        return [_as_strings(each) for each in value]
    return str(settled(value, as_text=True)) if isinstance(value, float) else value
