"""Tools as Python functions: their names, their parameters and the types of their values."""

import builtins
import json
import keyword
import re
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from evalkit.trace import Json, listed

_TYPES = {"string": "str", "integer": "int", "number": "float", "boolean": "bool", "null": "None"}
_TAKEN = frozenset([*dir(builtins), "asyncio"])  # the sandbox would never ask for these
_FIELD = re.compile(r"_?[a-z][a-zA-Z_]*\d?")  # any other key may be an id, which an example must not give away
_DEEPEST = 6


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


def type_text(schema: Any, root: Json, depth: int = 0) -> str:
    """An object is written as a dict of its fields' types, with `?` after a key that may be missing."""
    if not isinstance(schema, dict) or depth > _DEEPEST:
        return "Any"
    if isinstance(reference := schema.get("$ref"), str):
        target: Any = root
        for name in reference.split("/")[1:]:
            target = target.get(name) if isinstance(target, dict) else None
        return type_text(target, root, depth + 1)
    if values := schema.get("enum") or ([schema["const"]] if "const" in schema else None):
        return f"Literal[{', '.join(map(repr, values))}]"
    if options := schema.get("anyOf") or schema.get("oneOf") or schema.get("allOf", [])[:1]:
        return _either(type_text(each, root, depth) for each in options)
    kinds = listed(schema.get("type", "object" if "properties" in schema else None))
    return _either(_of_one_kind(kind, schema, root, depth + 1) for kind in kinds)


def _of_one_kind(kind: Any, schema: Json, root: Json, depth: int) -> str:
    if kind == "array":
        return f"list[{type_text(schema.get('items'), root, depth)}]"
    if kind != "object":
        return _TYPES.get(kind, "Any")
    if not (fields := schema.get("properties")):
        return f"dict[str, {type_text(schema.get('additionalProperties'), root, depth)}]"
    required = schema.get("required", ())
    return _record({name: (name in required, type_text(each, root, depth)) for name, each in fields.items()})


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


def described_fields(schema: Any, root: Json, path: str = "", depth: int = 0) -> list[tuple[str, str]]:
    """What a schema says of its properties besides their types, however deep they lie."""
    if not isinstance(schema, dict) or depth > _DEEPEST:
        return []
    rules = [f"{name}: {json.dumps(schema[name], ensure_ascii=False)}" for name in _RULES if name in schema]
    said = " ".join(filter(None, (str(schema.get("description", "")), f"({', '.join(rules)})" if rules else "")))
    inner = [(f"{path}.{name}".lstrip("."), each) for name, each in (schema.get("properties") or {}).items()]
    inner += [(path, each) for key in ("items", "anyOf", "oneOf", "allOf") for each in listed(schema.get(key))]
    if isinstance(reference := schema.get("$ref"), str):
        inner.append((path, (root.get("$defs") or root.get("definitions") or {}).get(reference.rpartition("/")[2])))
    found = [each for name, child in inner for each in described_fields(child, root, name, depth + 1)]
    return [(path, said), *found] if path and said else found


_RULES = (
    *("format", "pattern", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"),
    *("minLength", "maxLength", "minItems", "maxItems"),
)


def _record(fields: dict[str, tuple[bool, str]]) -> str:
    shown = (f"{json.dumps(name)}{'' if is_there else '?'}: {kind}" for name, (is_there, kind) in fields.items())
    return f"{{{', '.join(shown)}}}"


def _either(texts: Iterable[str]) -> str:
    return " | ".join(dict.fromkeys(texts))
