"""Finds the part of a JSON Schema that describes a value, through references and unions."""

from collections.abc import Iterator
from typing import Any

from evalkit.json_values import Json


def schema_options(schema: Any, root: Json, seen: tuple[str, ...] = ()) -> Iterator[Json]:
    """The schema, and every one that it refers to or combines."""
    if not isinstance(schema, dict):
        return
    yield schema
    reference = schema.get("$ref")
    if isinstance(reference, str) and reference.startswith("#") and reference not in seen:
        target: Any = root
        for key in reference.split("/")[1:]:
            target = target.get(key) if isinstance(target, dict) else None
        yield from schema_options(target, root, (*seen, reference))
    for keyword in ("anyOf", "oneOf", "allOf"):
        for option in schema.get(keyword, ()):
            yield from schema_options(option, root, seen)


def property_schema(options: list[Json], name: str) -> Json:
    return {"anyOf": [each.get("properties", {}).get(name, each.get("additionalProperties")) for each in options]}
