"""Tools as Python functions: their names, their parameters and the types of their values."""

import builtins
import json
import keyword
import re
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from evalkit.json_values import Json, listed
from evalkit.matching.subschemas import schema_options
from evalkit.text import as_text

_TYPES = {"string": "str", "integer": "int", "number": "float", "boolean": "bool", "null": "None"}
_TAKEN = frozenset([*dir(builtins), "asyncio"])  # the sandbox would never ask for these
_FIELD = re.compile(r"_?[a-z][a-zA-Z_]*\d?")  # any other key may be an id, which an example must not give away
_DEEPEST = 8
_RULES = (
    *("format", "pattern", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"),
    *("minLength", "maxLength", "minItems", "maxItems", "uniqueItems", "examples"),
)


def function_names(tools: Iterable[str]) -> dict[str, str]:
    """By each tool's own name."""
    return _identifiers(list(tools), _TAKEN)


def parameter_names(arguments: Iterable[str]) -> dict[str, str]:
    return _identifiers(list(arguments), ())


def _identifiers(names: Sequence[str], taken: Collection[str]) -> dict[str, str]:
    def is_usable(name: str) -> bool:
        return name.isidentifier() and not keyword.iskeyword(name) and name not in taken

    chosen = {name: name for name in names if is_usable(name)}
    for name in (each for each in names if each not in chosen):
        spelled = re.sub(r"^(?=\d)|\W", "_", name, flags=re.ASCII)
        while not is_usable(spelled) or spelled in chosen.values():
            spelled += "_"
        chosen[name] = spelled
    return chosen


def type_text(schema: Any, root: Json, inside: tuple[int, ...] = ()) -> str:
    """An object is written as a dict of its fields' types, with `?` after a key that may be missing."""
    texts = []
    for option in schema_options(schema, root):
        if values := option.get("enum") or ([option["const"]] if "const" in option else None):
            texts.append(f"Literal[{', '.join(map(repr, values))}]")
        elif kinds := option.get("type", "object" if "properties" in option else None):
            is_a_cycle = id(option) in inside or len(inside) > _DEEPEST
            texts += [
                "Any" if is_a_cycle else _of_kind(kind, option, root, (*inside, id(option))) for kind in listed(kinds)
            ]
    return _either(texts) or "Any"


def _of_kind(kind: Any, schema: Json, root: Json, inside: tuple[int, ...]) -> str:
    if kind == "array" and (items := schema.get("prefixItems")):
        return f"tuple[{', '.join(type_text(each, root, inside) for each in items)}]"
    if kind == "array":
        return f"list[{type_text(schema.get('items'), root, inside)}]"
    if kind != "object":
        return _TYPES.get(kind, "Any")
    if not (fields := schema.get("properties")):
        return f"dict[str, {type_text(schema.get('additionalProperties'), root, inside)}]"
    required = schema.get("required", ())
    return _record({name: (name in required, type_text(each, root, inside)) for name, each in fields.items()})


def parameters_of(schema: Json) -> Json:
    """Each argument's schema, through the references and unions at the root."""
    return {
        name: each for option in schema_options(schema, schema) for name, each in option.get("properties", {}).items()
    }


def type_of_examples(values: Sequence[Any], depth: int = 0) -> str:
    """In the same notation. No value shows in it."""
    if not values or depth > _DEEPEST:
        return "Any"
    kinds = {type(value).__name__.replace("NoneType", "None") for value in values if not isinstance(value, dict | list)}
    texts = sorted(kinds - {"int"} if "float" in kinds else kinds)
    if lists := [value for value in values if isinstance(value, list)]:
        texts.append(f"list[{type_of_examples([item for each in lists for item in each], depth + 1)}]")
    if records := [value for value in values if isinstance(value, dict)]:
        names = dict.fromkeys(name for record in records for name in record)
        if names and all(_FIELD.fullmatch(str(name)) for name in names):
            found = {name: [record[name] for record in records if name in record] for name in names}
            fields = {n: (len(each) == len(records), type_of_examples(each, depth + 1)) for n, each in found.items()}
            texts.append(_record(fields))
        else:
            texts.append(f"dict[str, {type_of_examples([v for each in records for v in each.values()], depth + 1)}]")
    return _either(texts)


def described_fields(schema: Any, root: Json, path: str = "", inside: tuple[int, ...] = ()) -> list[tuple[str, str]]:
    """What a schema says of its properties besides their types, however deep they lie."""
    found = []
    for option in schema_options(schema, root):
        if id(option) in inside or len(inside) > _DEEPEST:
            continue
        rules = ", ".join(f"{name}: {as_text(option[name])}" for name in _RULES if name in option)
        said = f"{option.get('description', '')} {f'({rules})' if rules else ''}".strip()
        if path and said:
            found.append((path, said))
        inner = [(f"{path}.{name}".lstrip("."), each) for name, each in option.get("properties", {}).items()]
        for name, child in (*inner, (path, option.get("items"))):
            found += described_fields(child, root, name, (*inside, id(option)))
    return found


def _record(fields: dict[str, tuple[bool, str]]) -> str:
    shown = (f"{json.dumps(name)}{'' if is_there else '?'}: {kind}" for name, (is_there, kind) in fields.items())
    return f"{{{', '.join(shown)}}}"


def _either(texts: Iterable[str]) -> str:
    return " | ".join(dict.fromkeys(texts))
