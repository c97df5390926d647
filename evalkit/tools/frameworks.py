"""Offers the tools of LangChain, pydantic-ai and the OpenAI Agents SDK, with the schemas that those would send.

A framework is reached through `sys.modules`: if the user's code has not imported it, no object can be its tool.
"""

import importlib
import inspect
import json
import sys
from collections.abc import Callable
from typing import Any

import pydantic

from evalkit.errors import EvalkitError
from evalkit.json_values import Json
from evalkit.tools.context import needs_context, refuse_context
from evalkit.tools.errors import BadArguments, ToolFailed, bad_arguments
from evalkit.tools.functions import python_definition, result_schema_of
from evalkit.tools.invoking import Invoker
from evalkit.tools.marking import flags_of
from evalkit.tools.marking import tool as mark
from evalkit.tools.real import RealTool


def _is_a(value: Any, module: str, name: str) -> bool:
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def _reader_of(value: Any) -> Callable[[Any], RealTool] | None:
    readers = (
        ("langchain_core.tools.base", "BaseTool", _from_langchain),
        ("pydantic_ai.tools", "Tool", _from_pydantic_ai),
        ("agents.tool", "FunctionTool", _from_agents_sdk),
    )
    return next((reader for module, name, reader in readers if _is_a(value, module, name)), None)


def framework_tools(value: Any) -> list[Any]:
    """The tools that it is or holds."""
    if _is_a(value, "pydantic_ai.toolsets.function", "FunctionToolset"):
        flags = flags_of(value)
        return [mark(**flags)(each) if flags and not flags_of(each) else each for each in value.tools.values()]
    if _is_a(value, "pydantic_ai.toolsets.abstract", "AbstractToolset"):
        raise EvalkitError(
            f"--tools: pydantic-ai's {type(value).__name__} works only inside its agent. Give the FunctionToolset "
            "that it wraps, and start the wrapper's name with '_'."
        )
    if getattr(value, "is_enabled", True) is False and _reader_of(value):
        return []
    return [value] if _reader_of(value) else []


def functions_inside(tool: Any) -> list[Any]:
    names = ("func", "coroutine", "function", "__wrapped__") if _reader_of(tool) else ()
    return [function for name in names if (function := getattr(tool, name, None))]


def from_framework(tool: Any) -> RealTool:
    reader = _reader_of(tool)
    assert reader is not None
    for function in functions_inside(tool):
        refuse_context(tool.name, function)
    return reader(tool)


def _offered(tool: Any, schema: Json, invoker: Invoker, **own_flags: Any) -> RealTool:
    """What the framework knows of a tool holds wherever `evalkit.tool` leaves the default."""
    marked = flags_of(tool, *functions_inside(tool))
    own = {name: value for name, value in own_flags.items() if value is not None}
    definition = python_definition(tool.name, tool.description or "", schema, own)
    chosen = python_definition(tool.name, "", schema, marked).model_dump(exclude_defaults=True, include=set(marked))
    inner = next(iter(functions_inside(tool)), None)
    return RealTool(definition.model_copy(update=chosen), invoker, lambda: result_schema_of(inner))


def _from_langchain(tool: Any) -> RealTool:
    functions = functions_inside(tool)
    if not functions:
        refuse_context(tool.name, tool._run)
    converting = importlib.import_module("langchain_core.utils.function_calling")
    schema = converting.convert_to_openai_tool(tool)["function"]["parameters"]
    fields = getattr(tool.args_schema, "model_fields", {})
    offered = getattr(tool.tool_call_schema, "model_fields", fields)
    if injected := [name for name, field in fields.items() if name not in offered and field.is_required()]:
        raise needs_context(tool.name, f"the injected argument {injected[0]}")
    base = sys.modules["langchain_core.tools.base"].BaseTool
    is_async = bool(getattr(tool, "coroutine", None)) if functions else type(tool)._arun is not base._arun

    # Its own handlers turn an exception into text, which would pass a failure off as a result.
    raising = tool.model_copy(update={"handle_tool_error": False, "handle_validation_error": False})

    def invoke(arguments: Json) -> Any:
        if fields:
            _validated(tool.args_schema.model_validate_json, arguments)
        return (raising.ainvoke if is_async else raising.invoke)(json.loads(json.dumps(arguments)))

    return _offered(tool, schema, Invoker(invoke, is_async))


def _from_pydantic_ai(tool: Any) -> RealTool:
    if hook := next((name for name in ("takes_ctx", "prepare", "args_validator") if getattr(tool, name, None)), None):
        raise needs_context(tool.name, f"it has {hook}")
    schema = tool.function_schema

    def called(arguments: Json) -> Any:
        positional, named = schema._call_args(_validated(schema.validator.validate_json, arguments), None)
        return tool.function(*positional, **named)

    def returned(output: Any) -> Any:
        return output.return_value if _is_a(output, "pydantic_ai.messages", "ToolReturn") else output

    retry = sys.modules["pydantic_ai.exceptions"].ModelRetry

    async def awaited(pending: Any) -> Any:
        try:
            return returned(await pending)
        except retry as error:
            raise ToolFailed(error.message) from error.__cause__

    def invoke(arguments: Json) -> Any:
        try:
            output = called(arguments)
        except retry as error:
            raise ToolFailed(error.message) from error.__cause__
        return awaited(output) if inspect.isawaitable(output) else returned(output)

    return _offered(
        tool,
        tool.tool_def.parameters_json_schema,
        Invoker(invoke, schema.is_async),
        side_effects=tool.requires_approval or None,
        parallel_safe=not tool.sequential,
        timeout_s=tool.timeout,
        strict=tool.strict,
    )


def _from_agents_sdk(tool: Any) -> RealTool:
    # The outer invoker turns every exception into text, which would pass an outage off as a result.
    raising = getattr(tool.on_invoke_tool, "_invoke_tool_impl", tool.on_invoke_tool)
    context = importlib.import_module("agents.tool_context").ToolContext

    async def invoke(arguments: Json) -> Any:
        text = json.dumps(arguments)
        try:
            return await raising(context(None, tool_name=tool.name, tool_call_id="call", tool_arguments=text), text)
        except sys.modules["agents.exceptions"].ModelBehaviorError as error:
            raise BadArguments(str(error)) from None

    return _offered(
        tool,
        tool.params_json_schema,
        Invoker(invoke, is_async=True),
        side_effects=bool(tool.needs_approval) or None,
        timeout_s=tool.timeout_seconds,
        strict=tool.strict_json_schema,
    )


def _validated(validate: Callable[[str], Any], arguments: Json) -> Any:
    try:
        return validate(json.dumps(arguments))
    except pydantic.ValidationError as error:
        raise bad_arguments(error) from None
