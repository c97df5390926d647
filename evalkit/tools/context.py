"""Refuses a tool that only its framework's own loop could call, and shows the way round."""

import contextlib
import inspect
import typing
from typing import Any

from evalkit.errors import EvalkitError

_FRAMEWORKS = ("pydantic_ai", "agents", "langchain", "langchain_core", "langgraph")
_CONTEXTS = ("RunContext", "RunContextWrapper", "ToolContext", "RunnableConfig", "ToolRuntime", "InjectedToolArg")


def needs_context(name: str, what: str) -> EvalkitError:
    return EvalkitError(
        f"The tool '{name}' needs its framework's context ({what}), which evalkit's loop does not have. "
        "Call its logic from a method of a class that holds what it needs:\n"
        "    @evalkit.toolset\n"
        "    class Tools:\n"
        "        def __init__(self, state): self.deps = ...\n"
        f"        def {name}(self, ...): ...\n"
        "Or leave it out, by listing the other tools in __all__."
    )


def refuse_context(name: str, function: Any) -> None:
    hints: dict[str, Any] = {}
    with contextlib.suppress(NameError, TypeError):  # a hint that cannot be read is reported with the schema
        hints = typing.get_type_hints(function, include_extras=True)
    for argument, hint in hints.items():
        if argument != "return" and (context := _context_in(hint)):
            raise needs_context(name, f"{argument}: {context}")


def _context_in(hint: Any) -> str | None:
    origin = typing.get_origin(hint) or hint
    for cls in inspect.getmro(origin if isinstance(origin, type) else type(origin)):
        if cls.__name__ in _CONTEXTS and cls.__module__.partition(".")[0] in _FRAMEWORKS:
            return cls.__name__
    return next(filter(None, map(_context_in, typing.get_args(hint))), None)
