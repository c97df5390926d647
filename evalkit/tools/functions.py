"""Offers plain Python functions as tools, with schemas from their type hints and docstrings."""

import asyncio
import importlib
import importlib.util
import inspect
import json
import sys
import traceback
import typing
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

import docstring_parser
import pydantic
from pydantic.json_schema import GenerateJsonSchema

from evalkit.cases.problems import first_problem
from evalkit.cases.tools import OfferedTool
from evalkit.errors import EvalkitError
from evalkit.tools.errors import BadArguments
from evalkit.tools.invoking import Invoker
from evalkit.tools.marking import FLAGS_ATTRIBUTE
from evalkit.tools.real import RealTool, RealTools
from evalkit.trace import Json


class PythonTools(RealTools):
    """Functions, which all trials share."""


class _WithoutTitles(GenerateJsonSchema):
    """Titles repeat the names, and would be paid for in every request."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def from_module(source: str) -> list[RealTool]:
    """The functions in `__all__`, or else the public ones that the module defines or that are marked as tools."""
    module = _import(source)
    listed = getattr(module, "__all__", None)
    functions = [
        value
        for name, value in vars(module).items()
        if inspect.isfunction(inspect.unwrap(value) if callable(value) else value)
        and (
            name in listed
            if listed is not None
            else not name.startswith("_") and (value.__module__ == module.__name__ or hasattr(value, FLAGS_ATTRIBUTE))
        )
    ]
    if not functions:
        raise EvalkitError(f"{source}: it defines no public function. Add one, or list imported ones in __all__.")
    return [from_function(function) for function in dict.fromkeys(functions)]


def _import(source: str) -> ModuleType:
    path = Path(source)
    is_file = path.suffix == ".py"
    if is_file and not path.is_file():
        raise EvalkitError(f"{source}: no such file. Check the path given to --tools.")
    folder = str(path.resolve().parent if is_file else Path.cwd())
    if folder not in sys.path:
        sys.path.append(folder)
    try:
        if not is_file:
            return importlib.import_module(source)
        spec = importlib.util.spec_from_file_location(f"evalkit_tools_{path.stem}", path)
        assert spec is not None and spec.loader is not None
        module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
    except (Exception, SystemExit, asyncio.CancelledError) as error:
        frames = [
            frame for frame in traceback.extract_tb(error.__traceback__) if Path(frame.filename).name == path.name
        ]
        place = f"{source}, line {frames[-1].lineno}" if frames else source
        raise EvalkitError(f"{place}: it could not be imported. {type(error).__name__}: {error}") from None
    return module


def from_function(function: Callable[..., Any]) -> RealTool:
    name = getattr(function, "__name__", repr(function))
    docstring = docstring_parser.parse(inspect.getdoc(function) or "")
    parameters = [
        each
        for each in inspect.signature(function).parameters.values()
        if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
    ]
    try:
        hints = typing.get_type_hints(function, include_extras=True)
        # Aliases, because an argument may be called `schema`, `json` or `model_id`.
        fields: Json = {
            f"argument_{position}": (
                typing.Annotated[hints.get(each.name, Any), pydantic.Field(alias=each.name)],
                ... if each.default is each.empty else each.default,
            )
            for position, each in enumerate(parameters)
        }
        model = pydantic.create_model(name, __config__=pydantic.ConfigDict(extra="forbid"), **fields)
        schema = model.model_json_schema(schema_generator=_WithoutTitles)
    except (pydantic.PydanticUserError, NameError, TypeError) as error:
        raise EvalkitError(
            f"The function '{name}' has a type hint with no JSON form ({str(error).splitlines()[0].split('. ')[0]}). "
            "Change the hint, or start the function's name with '_' if it is not a tool."
        ) from None
    del schema["title"]
    for documented in docstring.params:
        if documented.description and documented.arg_name in schema["properties"]:
            schema["properties"][documented.arg_name].setdefault("description", documented.description)
    flags = getattr(function, FLAGS_ATTRIBUTE, {})
    try:
        description = (docstring.description or "").strip()
        definition = OfferedTool(name=name, description=description, parameters=schema, kind="python", **flags)
    except pydantic.ValidationError as error:
        location, problem = first_problem(error, [OfferedTool])
        raise EvalkitError(f"The function '{name}', {location[0]}: {problem}") from None

    def invoke(arguments: Json) -> Any:
        try:
            # As JSON, which strict models read enums and dates from. It also gives the function its own copy.
            values = [value for _, value in model.model_validate_json(json.dumps(arguments))]
        except pydantic.ValidationError as error:
            problems = (": ".join(map(str, [*each["loc"][:1], each["msg"]])) for each in error.errors())
            raise BadArguments("; ".join(problems)) from None
        given = list(zip(parameters, values, strict=True))
        positional = [value for each, value in given if each.kind == each.POSITIONAL_ONLY]
        return function(*positional, **{each.name: value for each, value in given if each.kind != each.POSITIONAL_ONLY})

    return RealTool(definition, Invoker(invoke, inspect.iscoroutinefunction(function)), is_marked=bool(flags))
