"""Reads YAML, JSON and JSON Lines into plain values, and finds the line that a value came from."""

import itertools
import json
import re
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

import yaml

from evalkit.cases.typed import TypedNumber
from evalkit.datasets.yaml_slips import slips
from evalkit.errors import EvalkitError, EvalkitWarning
from evalkit.json_values import MAX_NESTING, Location, dotted, nests_too_deeply
from evalkit.redaction.redactor import Mask, Redactor

MAX_ALIASED_VALUES = 1_000_000
_MOST_WARNINGS = 20
FastSafeLoader: Any = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


@dataclass
class Document:
    """A parsed file that can say where each value stood."""

    path: Path
    value: Any
    place_of: Callable[[Location], str | None]  # "line 12" or "row 3"

    def error(self, location: Location, problem: str) -> EvalkitError:
        place = ", ".join(part for part in (str(self.path), self.place_of(location), dotted(location)) if part)
        return EvalkitError(f"{place}: {problem}")


class _Loader(FastSafeLoader):  # type: ignore[misc]
    """YAML whose unquoted values mean what they would in JSON: `no`, `09:30`, `007` and dates stay text."""

    yaml_implicit_resolvers: ClassVar[dict[str, Any]] = {}

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[str, Any]:
        self.flatten_mapping(node)
        for key, _ in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise yaml.MarkedYAMLError(problem="a key must be plain text", problem_mark=key.start_mark)
        return {key.value: self.construct_object(value, deep=deep) for key, value in node.value}

    def construct_typed_float(self, node: yaml.ScalarNode) -> float:
        return float(node.value) if repr(float(node.value)) == node.value else TypedNumber(node.value)


_Loader.add_constructor("tag:yaml.org,2002:float", _Loader.construct_typed_float)
for _tag, _pattern, _first in (
    ("bool", "true|True|TRUE|false|False|FALSE", list("tTfF")),
    ("null", "~|null|Null|NULL|", ["~", "n", "N", ""]),
    ("int", r"-?(0|[1-9]\d{0,30})", list("-0123456789")),
    ("float", r"-?((0|[1-9]\d*)?\.\d+([eE][-+]?\d{1,3})?|\d[eE][-+]\d\d?)", list("-.0123456789")),
    ("merge", "<<", ["<"]),
):
    _Loader.add_implicit_resolver(f"tag:yaml.org,2002:{_tag}", re.compile(f"^(?:{_pattern})$"), _first)


def check_yaml_size(text: str, path: Path, *, plain_only: bool = True) -> None:
    """Refuse deep nesting and alias bombs from the parser's events, before anything is built."""
    sizes: dict[str, tuple[int, int]] = {}  # anchor: values, depth
    open_nodes: list[list[Any]] = [[None, 0, 0, None]]  # anchor, values, depth, the keys and values of a mapping
    aliased = 0
    for event in yaml.parse(text, Loader=FastSafeLoader):
        problem, anchor, size = None, getattr(event, "anchor", None), (1, 0)
        if plain_only and getattr(event, "tag", None) not in (None, "tag:yaml.org,2002:str"):
            problem = "YAML tags are not read. Remove the tag, or put the text in quotes."
        elif isinstance(event, yaml.CollectionStartEvent):
            open_nodes.append([anchor, 1, 0, [set(), 0] if isinstance(event, yaml.MappingStartEvent) else None])
            if len(open_nodes) <= MAX_NESTING:
                continue
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, values, depth, _ = open_nodes.pop()
            size = (values, depth + 1)
        elif isinstance(event, yaml.AliasEvent):
            if anchor not in sizes:
                problem = f"the alias *{anchor} has no finished anchor above it. Put text that starts with * in quotes."
            size, anchor = sizes.get(str(anchor), size), None
            aliased += size[0]
        elif isinstance(event, yaml.ScalarEvent):
            size = (1 + len(event.value) // 100, 0)
        else:
            continue
        parent = open_nodes[-1]
        if mapping := parent[3]:
            if mapping[1] % 2 == 0 and isinstance(event, yaml.ScalarEvent) and plain_only:
                if event.value in mapping[0]:
                    problem = f"the key '{event.value}' is given twice. Remove one."
                mapping[0].add(event.value)
            mapping[1] += 1
        if aliased > MAX_ALIASED_VALUES:
            problem = f"aliases expand to more than {MAX_ALIASED_VALUES:,} values. Use fewer of them."
        elif len(open_nodes) + size[1] > MAX_NESTING:
            problem = f"nested more than {MAX_NESTING} levels deep. Flatten it."
        if problem:
            raise EvalkitError(f"{path}, line {event.start_mark.line + 1 if event.start_mark else 1}: {problem}")
        parent[1], parent[2] = parent[1] + size[0], max(parent[2], size[1])
        if anchor:
            sizes[anchor] = size


def yaml_problem(path: Path, error: yaml.YAMLError) -> EvalkitError:
    mark = getattr(error, "problem_mark", None)
    problem = getattr(error, "problem", None) or " ".join(str(error).split())
    place = f"{path}, line {mark.line + 1}" if mark else path
    hint = "Indent with spaces, and put text that holds ': ', '#' or brackets in quotes."
    if "nesting depth" in problem:  # the parser's own limit, which it can reach while looking ahead
        return EvalkitError(f"{place}: nested more than {MAX_NESTING} levels deep. Flatten it.")
    return EvalkitError(f"{place}: not valid YAML ({problem}). {hint}")


def read_yaml(path: Path, text: str) -> Document:
    try:
        check_yaml_size(text, path)
        for line, slip in itertools.islice(slips(yaml.parse(text, Loader=FastSafeLoader), text), _MOST_WARNINGS):
            warnings.warn(f"{path}, line {line}: {slip}", EvalkitWarning, stacklevel=1)
        values = [value for value in yaml.load_all(text, Loader=_Loader) if value is not None]
    except yaml.YAMLError as error:
        raise yaml_problem(path, error) from None
    if len(values) > 1:
        raise EvalkitError(f"{path}: it holds {len(values)} YAML documents. Remove the '---' lines between them.")
    return Document(path, values[0] if values else None, lambda location: _line_of(text, location))


def read_json(path: Path, text: str) -> Document:
    # JSON is YAML, once no tab stands where YAML wants a space.
    return Document(path, _parse_json(path, text, 0), lambda location: _line_of(text.replace("\t", " "), location))


def read_json_lines(path: Path, text: str) -> Document:
    lines = [(number, line) for number, line in enumerate(text.split("\n")) if line.strip()]
    values = [_parse_json(path, line, number) for number, line in lines]
    return Document(path, values, lambda location: f"line {lines[int(location[0])][0] + 1}" if location else None)


def _parse_json(path: Path, text: str, lines_above: int) -> Any:
    def without_duplicates(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        mapping = dict(pairs)
        if len(mapping) < len(pairs):
            keys = [key for key, _ in pairs]
            twice = next(key for key in mapping if keys.count(key) > 1)
            raise ValueError(f"the key '{twice}' is given twice")
        return mapping

    def refuse(constant: str) -> None:
        raise ValueError(f"{constant} is not a JSON value")

    place = f"{path}, line {lines_above + 1}" if "\n" not in text else path
    too_deep = EvalkitError(f"{place}: nested more than {MAX_NESTING} levels deep. Flatten it.")
    try:
        value = json.loads(text, object_pairs_hook=without_duplicates, parse_constant=refuse)
    except json.JSONDecodeError as error:
        fix = "Name a file with one case a line *.jsonl." if error.msg == "Extra data" else "Check commas and quotes."
        place = f"{path}, line {lines_above + error.lineno}, column {error.colno}"
        raise EvalkitError(f"{place}: not valid JSON ({error.msg}). {fix}") from None
    except ValueError as error:
        raise EvalkitError(f"{place}: {error}. Remove it.") from None
    except RecursionError:
        raise too_deep from None
    if nests_too_deeply(value):
        raise too_deep
    return value


def _line_of(text: str, location: Location) -> str | None:
    try:
        node = next(yaml.compose_all(text, Loader=FastSafeLoader))
    except (yaml.YAMLError, StopIteration):
        return None
    line = node.start_mark.line
    for part in location:
        if isinstance(node, yaml.MappingNode) and (found := [pair for pair in node.value if pair[0].value == part]):
            line, node = found[0][0].start_mark.line, found[0][1]
        elif isinstance(node, yaml.SequenceNode) and isinstance(part, int) and part < len(node.value):
            node = node.value[part]
            line = node.start_mark.line
        else:
            break
    return f"line {line + 1}"


class _Dumper(getattr(yaml, "CSafeDumper", yaml.SafeDumper)):  # type: ignore[misc]
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_str(self, data: str) -> yaml.ScalarNode:
        # Quote whatever `_Loader` could take for a number.
        style = '"' if re.match(r"[-.\d]", data) else None
        return yaml.ScalarNode("tag:yaml.org,2002:str", data.encode(errors="replace").decode(), style=style)


_Dumper.add_representer(str, _Dumper.represent_str)


def dump(value: Any, suffix: str = ".yaml") -> str:
    """The text of a file with this suffix, less any secrets."""
    text = json.dumps(value)
    if mask := Mask.of_a_case(Redactor(), lambda: text):
        value = json.loads(mask.applied_to(text))
    if suffix.lower() == ".jsonl" and "recordings" in value:
        head = {name: each for name, each in value.items() if name != "cases"}
        return "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in (head, *value["cases"]))
    if suffix.lower() == ".jsonl" and "cases" in value:
        shared = {name: value[name] for name in ("now", "system", "tools") if name in value}
        return "".join(json.dumps(case | shared, ensure_ascii=False) + "\n" for case in value["cases"])
    if suffix.lower() == ".json":
        return json.dumps(value, ensure_ascii=False, indent=1) + "\n"
    return yaml.dump(value, Dumper=_Dumper, sort_keys=False, allow_unicode=True, default_flow_style=None, width=120)
