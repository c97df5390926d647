"""Offers plain Python functions as tools, with schemas from their type hints and docstrings."""

import inspect
import json
import typing
from collections.abc import Callable
from typing import Any

import docstring_parser
import pydantic
from pydantic.json_schema import GenerateJsonSchema

from evalkit.cases.tools import OfferedTool
from evalkit.datasets.problems import first_problem
from evalkit.errors import EvalkitError
from evalkit.json_values import Json
from evalkit.tools.context import refuse_context
from evalkit.tools.errors import bad_arguments
from evalkit.tools.invoking import Invoker
from evalkit.tools.marking import flags_of
from evalkit.tools.real import RealTool, RealTools


class PythonTools(RealTools):
    """Functions, which all trials share."""


class _WithoutTitles(GenerateJsonSchema):
    """Titles repeat the names, and would be paid for in every request."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def from_function(function: Callable[..., Any], method: str | None = None, descriptor: object = None) -> RealTool:
    """A method is given bound to a stand-in, and its invoker takes the instance."""
    name = method or getattr(function, "__name__", None) or repr(function)
    refuse_context(name, function)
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
    flags = flags_of(function, descriptor)
    definition = python_definition(name, (docstring.description or "").strip(), schema, flags)

    def invoke(arguments: Json, instance: Any = None) -> Any:
        try:
            # As JSON, which strict models read enums and dates from. It also gives the function its own copy.
            values = [value for _, value in model.model_validate_json(json.dumps(arguments))]
        except pydantic.ValidationError as error:
            raise bad_arguments(error) from None
        given = list(zip(parameters, values, strict=True))
        positional = [value for each, value in given if each.kind == each.POSITIONAL_ONLY]
        named = {each.name: value for each, value in given if each.kind != each.POSITIONAL_ONLY}
        return (getattr(instance, method) if method else function)(*positional, **named)

    invoker = Invoker(invoke, inspect.iscoroutinefunction(function))
    return RealTool(definition, invoker, lambda: result_schema_of(function))


def result_schema_of(function: Any) -> Json | None:
    """From its return hint. One that has no JSON form does not stop the function from being a tool."""
    try:
        return pydantic.TypeAdapter(typing.get_type_hints(function)["return"]).json_schema(mode="serialization")
    except (pydantic.PydanticUserError, KeyError, NameError, TypeError):
        return None


def python_definition(name: str, description: str, parameters: Json, flags: Json) -> OfferedTool:
    try:
        return OfferedTool(name=name, description=description, parameters=parameters, kind="python", **flags)
    except pydantic.ValidationError as error:
        location, problem = first_problem(error, [OfferedTool])
        raise EvalkitError(f"The function '{name}', {location[0]}: {problem}") from None
