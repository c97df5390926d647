"""Rewrites a tool's schema into a form that every vendor takes, where that changes no meaning.

All protocols get the same form, so that their models are shown the same tools.
"""

import math
from collections.abc import Iterator
from typing import Any

from evalkit.json_values import Json, listed
from evalkit.messages import ToolOffer

_HOLD_ONE = ("items", "additionalItems", "additionalProperties", "contains", "not", "if", "then", "else")
_HOLD_A_LIST = ("prefixItems", "anyOf", "oneOf", "allOf")
_HOLD_BY_NAME = ("properties", "patternProperties", "$defs", "definitions")
_SAYS_WHAT_ELSE_FITS = {"additionalProperties", "unevaluatedProperties", "$ref", *_HOLD_A_LIST}
_NUMERIC = ("default", "examples", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum")
_MERGEABLE = {"type", "properties", "required", "title", "description"}


def portable(schema: Json) -> Json:
    repaired: Json = _repaired(_merged_all_of(schema), is_root=True)
    return repaired


def _repaired(schema: Any, *, is_root: bool = False) -> Any:
    if not isinstance(schema, dict):
        return schema
    fixed = {key: value for key, value in schema.items() if not (key in _NUMERIC and _is_not_json(value))}
    if isinstance(fixed.get("items"), list):  # how drafts before 2020 wrote a tuple
        fixed["prefixItems"], fixed["items"] = fixed["items"], fixed.pop("additionalItems", {})
    for key, value in fixed.items():
        if key in _HOLD_ONE:
            fixed[key] = _repaired(value)
        elif key in _HOLD_A_LIST:
            fixed[key] = [_repaired(each) for each in value]
        elif key in _HOLD_BY_NAME:
            fixed[key] = {name: _repaired(each) for name, each in value.items()}
    types = listed(fixed.get("type"))
    if "array" in types:
        fixed.setdefault("items", {})
    lists_nothing = "object" in types and not fixed.setdefault("properties", {})
    if lists_nothing and not (is_root or fixed.keys() & _SAYS_WHAT_ELSE_FITS):
        fixed["additionalProperties"] = True  # or Gemini fills it with nothing
    return fixed


def _is_not_json(value: Any) -> bool:
    if isinstance(value, dict | list):
        return any(map(_is_not_json, value.values() if isinstance(value, dict) else value))
    return isinstance(value, float) and not math.isfinite(value)


def _merged_all_of(root: Json) -> Json:
    """Parts that only list different properties are one object."""
    parts = root.get("allOf")
    if not parts or root.keys() & {"additionalProperties", "unevaluatedProperties"}:
        return root
    if not all(isinstance(part, dict) and part.keys() <= _MERGEABLE for part in parts):
        return root
    listings = [part.get("properties", {}) for part in (root, *parts)]
    properties = {name: each for listing in listings for name, each in listing.items()}
    if len(properties) < sum(map(len, listings)) or any(part.get("type", "object") != "object" for part in parts):
        return root
    required = list(dict.fromkeys(name for part in (root, *parts) for name in part.get("required", ())))
    rest = {key: value for key, value in root.items() if key != "allOf"}
    return rest | {"properties": properties} | ({"required": required} if required else {})


def is_strict(schema: Json) -> bool:
    """Whether OpenAI's strict mode leaves it as it is: each object closed, with every property required."""
    return all(
        each.keys() & {"type", "$ref", "anyOf"}
        and not each.keys() & {"oneOf", "allOf", "not", "if", "uniqueItems", "prefixItems", "patternProperties"}
        and (
            "object" not in listed(each.get("type"))
            or (each.get("additionalProperties") is False and {*each.get("required", ())} == {*each["properties"]})
        )
        for each in _every_schema(schema)
    )


def _every_schema(schema: Any) -> Iterator[Json]:
    if not isinstance(schema, dict):
        return
    yield schema
    for key, value in schema.items():
        if key in (*_HOLD_ONE, *_HOLD_A_LIST, *_HOLD_BY_NAME):
            for inner in value.values() if key in _HOLD_BY_NAME else listed(value):
                yield from _every_schema(inner)


def offer_of(name: str, description: str, schema: Json, strict: bool | None = None, **known: Any) -> ToolOffer:
    parameters = portable(schema)
    return ToolOffer(name, description, parameters, strict if is_strict(parameters) else False, **known)
