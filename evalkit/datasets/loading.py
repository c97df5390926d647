"""From a dataset file to cases whose tools are resolved."""

import graphlib
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from evalkit.bundled import dataset_file
from evalkit.cases.history import PastCall, PastMessage
from evalkit.cases.model import Case, CaseEntry, DatasetFile, Reminder
from evalkit.cases.steps import Step
from evalkit.cases.tools import TOOL_NAME, OfferedTool
from evalkit.cases.typed import settled, settled_by_schema
from evalkit.datasets import documents
from evalkit.datasets.definitions import read_definitions
from evalkit.datasets.documents import Document
from evalkit.datasets.problems import first_problem
from evalkit.datasets.recorded import take_from_recordings
from evalkit.datasets.table import read_csv
from evalkit.errors import EvalkitError, suggest
from evalkit.files import read_text
from evalkit.json_values import Json, Location
from evalkit.matching.matchers import NoExample, example

MAX_MEGABYTES = 50
_READERS = {
    ".yaml": documents.read_yaml,
    ".yml": documents.read_yaml,
    ".json": documents.read_json,
    ".jsonl": documents.read_json_lines,
    ".ndjson": documents.read_json_lines,
    ".csv": read_csv,
    ".tsv": read_csv,
}
_JSON_TYPES = {str: "string", bool: "boolean", int: "number", float: "number", list: "array", dict: "object"}


@dataclass(frozen=True)
class Catalogue:
    """The tools that a dataset can name."""

    builtin: Mapping[str, OfferedTool]
    supplied: Mapping[str, OfferedTool] = field(default_factory=dict)
    any_other: Callable[[str], OfferedTool] | None = None  # where the tools are an agent's own, any name will do
    tools_called: Callable[[str], list[OfferedTool]] = lambda name: []  # by a name that stands for several


@dataclass
class Dataset:
    """The cases of one file, ready to run."""

    name: str
    cases: list[Case]
    document: Document

    def error(self, case_position: int, location: Location, problem: str) -> EvalkitError:
        return self.document.error(("cases", case_position, *location), problem)


def read_document(path: Path) -> Document:
    if path.is_dir():
        raise EvalkitError(f"{path}: this is a folder. Name the files in it.")
    reader = _READERS.get(path.suffix.lower())
    if reader is None:
        problem = "cannot tell its format from its name" if path.exists() else "no such file"
        raise EvalkitError(f"{path}: {problem}. Give a UTF-8 file that ends in {', '.join(_READERS)}.")
    return reader(path, read_text(path, max_megabytes=MAX_MEGABYTES))


def read_tool_file(path: Path) -> list[OfferedTool]:
    document = read_document(path)
    nested = isinstance(document.value, dict) and "tools" in document.value
    entries = document.value["tools"] if nested else document.value
    return [
        tool
        for position, entry in enumerate(entries if isinstance(entries, list) else [entries])
        for tool in read_definitions(entry, document, ("tools", position) if nested else (position,))
    ]


def load_dataset(path: Path, catalogue: Catalogue) -> Dataset:
    document = _with_cases_key(read_document(dataset_file(path)))
    try:
        file = DatasetFile.model_validate(document.value)
    except ValidationError as error:
        raise document.error(
            *first_problem(error, [DatasetFile, CaseEntry, Step, Reminder, PastMessage, PastCall])
        ) from None
    if catalogue.any_other:
        catalogue = _with_every_name(file, catalogue, catalogue.any_other)
    shared = _resolve_tools(file.tools, catalogue, document, ("tools",))
    if path.suffix.lower() in (".csv", ".tsv"):
        shared = _with_implied_tools(shared, file.cases, catalogue)
    with_declared = replace(catalogue, builtin={**catalogue.builtin, **{tool.name: tool for tool in shared}})
    cases = []
    for position, entry in enumerate(file.cases):
        location = ("cases", position)
        own = entry.tools is not None
        tools = _resolve_tools(entry.tools, with_declared, document, (*location, "tools")) if own else shared
        if catalogue.any_other:
            tools = list(
                (
                    {
                        step.tool: catalogue.builtin[step.tool]
                        for step in entry.all_steps
                        if step.tool in catalogue.builtin
                    }
                    | {tool.name: tool for tool in tools}
                ).values()
            )
        names = [tool.name for tool in tools]
        for place, step in entry.located_steps():
            if step.tool not in names:
                fix = (
                    f"{suggest(step.tool, names)} Define other tools under `tools`, or pass --tools, --mcp or --agent."
                )
                raise document.error((*location, *place, "tool"), f"unknown tool '{step.tool}'. {fix}")
        if path.suffix.lower() in (".yaml", ".yml"):
            _settle_typed_numbers(entry, dict(zip(names, tools, strict=True)))
        system = file.system if entry.system is None else entry.system
        fields: Json = vars(entry) | {"tools": tools, "system": system, "now": entry.now or file.now}
        cases.append(Case.model_construct(**{name: fields[name] for name in fields.keys() & Case.model_fields}))
    take_from_recordings(file, cases, document)
    return Dataset(file.name or path.stem, cases, document)


def _with_every_name(file: DatasetFile, catalogue: Catalogue, named: Callable[[str], OfferedTool]) -> Catalogue:
    """A built-in tool's definition stands for an agent's only where the file lists it."""
    listed = {
        each
        for tools in (file.tools, *(case.tools for case in file.cases))
        for each in tools or ()
        if isinstance(each, str)
    }
    names = sorted(listed | {step.tool for case in file.cases for step in case.all_steps})
    own = {name: named(name) for name in names if re.fullmatch(TOOL_NAME, name)}
    return replace(catalogue, builtin=own | {name: tool for name, tool in catalogue.builtin.items() if name in listed})


def _settle_typed_numbers(entry: CaseEntry, tools: Mapping[str, OfferedTool]) -> None:
    for part in entry.parts:
        part.answer = settled(part.answer, as_text=False)
    entry.state, entry.end_state = settled([entry.state, entry.end_state], as_text=False)
    for call in (call for past in entry.history for call in past.calls):
        schema = tools[call.tool].parameters if call.tool in tools else {}
        call.args, call.returns = settled_by_schema(call.args, schema, schema), settled(call.returns, as_text=False)
    for step in entry.all_steps:
        tool = tools[step.tool]
        is_the_output = tool.answers_from_steps and step.returns is None
        step.args = settled_by_schema(step.args, tool.parameters, tool.parameters)
        step.result = settled(step.result, as_text=not is_the_output)  # text that is a number also matches the number
        step.returns = settled(step.returns, as_text=False)


def all_cases(datasets: Sequence[Dataset]) -> list[Case]:
    seen: dict[str, Dataset] = {}
    for dataset in datasets:
        for position, case in enumerate(dataset.cases):
            if case.id in seen:
                where = "above" if seen[case.id] is dataset else f"in {seen[case.id].document.path}"
                raise dataset.error(position, ["id"], f"the id '{case.id}' is already used {where}. Rename one.")
            seen[case.id] = dataset
    return [case for dataset in datasets for case in dataset.cases]


def _with_cases_key(document: Document) -> Document:
    """A bare list of cases, or one bare case, is a dataset too."""
    value, place_of = document.value, document.place_of
    if not value or not isinstance(value, dict | list):
        raise EvalkitError(f"{document.path}: it holds no cases. Add `cases`, each with an id and a prompt.")
    if isinstance(value, list) and isinstance(value[0], dict) and "recordings" in value[0]:  # a draft's first line

        def place_below_it(location: Location) -> str | None:
            is_of_a_case = location[0] == "cases" and len(location) > 1
            return place_of((int(location[1]) + 1, *location[2:]) if is_of_a_case else (0, *location))

        return Document(document.path, value[0] | {"cases": value[1:]}, place_below_it)
    if isinstance(value, list):
        return Document(document.path, {"cases": value}, lambda location: place_of(location[1:]))
    if "prompt" in value and "cases" not in value:
        return Document(document.path, {"cases": [value]}, lambda location: place_of(location[2:]))
    return document


def _resolve_tools(
    entries: list[Any] | None, catalogue: Catalogue, document: Document, location: Location
) -> list[OfferedTool]:
    if entries is None:
        return list((catalogue.supplied or catalogue.builtin).values())
    known = {**catalogue.builtin, **catalogue.supplied}
    tools: dict[str, OfferedTool] = {}
    for position, entry in enumerate(entries):
        here = (*location, position)
        several = catalogue.tools_called(entry) if isinstance(entry, str) else []
        if isinstance(entry, str) and entry not in known and not several:
            fix = f"{suggest(entry, known)} Define other tools here, or pass --tools or --mcp."
            raise document.error(here, f"unknown tool '{entry}'. {fix}")
        for tool in several or ([known[entry]] if isinstance(entry, str) else read_definitions(entry, document, here)):
            if tool.name in tools:
                raise document.error(here, f"the tool '{tool.name}' is listed twice. Remove one.")
            tools[tool.name] = tool
    # A tool that is only named here was checked where it was defined, and what it runs after need not be offered.
    named = [known[entry] for entry in entries if isinstance(entry, str) and entry in known]
    ordering = [known[name] for tool in named for name in tool.runs_after if name in known and name not in tools]
    others = [tool.model_copy(update={"runs_after": []}) for tool in ordering]
    if problem := order_problem([*tools.values(), *others]):
        raise document.error(location, problem)
    return list(tools.values())


def order_problem(tools: Sequence[OfferedTool]) -> str | None:
    """What is wrong with the `runs_after` of these tools."""
    names = [tool.name for tool in tools]
    for tool in tools:
        for name in tool.runs_after:
            if name not in names:
                return f"runs_after of '{tool.name}' names the unknown tool '{name}'. {suggest(name, names)}"
    try:
        graphlib.TopologicalSorter({tool.name: tool.runs_after for tool in tools}).prepare()
    except graphlib.CycleError as error:
        return f"runs_after forms a cycle: {' -> '.join(error.args[1])}. Remove one link."
    return None


def _with_implied_tools(tools: list[OfferedTool], cases: list[CaseEntry], catalogue: Catalogue) -> list[OfferedTool]:
    """CSV has no place for definitions, so a step with `returns` declares its tool by its arguments."""
    steps = [step for case in cases for step in case.steps or ()]
    known = {tool.name for tool in tools}
    names = dict.fromkeys(step.tool for step in steps if step.returns is not None and step.tool not in known)
    if catalogue.supplied or not names:
        return tools
    implied = []
    for name in names:
        types: dict[str, set[str | None]] = {}
        for key, expected in (pair for step in steps if step.tool == name for pair in step.args.items()):
            try:
                types.setdefault(key, set()).add(_JSON_TYPES.get(type(example(expected))))
            except NoExample:
                types.setdefault(key, set()).add("string")
        properties = {
            key: {"type": min(map(str, seen))} if len(seen) == 1 and all(seen) else {} for key, seen in types.items()
        }
        try:
            parameters = {"type": "object", "properties": properties}
            implied.append(OfferedTool(name=name, description=name.replace("_", " "), parameters=parameters))
        except ValidationError:
            continue  # reported with its row, as an unknown tool
    uses_builtin = any(step.tool in known for step in steps)
    return [*(tools if uses_builtin else []), *implied]
