"""The tools of a run: their definitions, and the functions behind the real ones."""

import asyncio
import contextlib
import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import referencing.exceptions

from evalkit.cases.model import Case
from evalkit.cases.steps import Step
from evalkit.cases.tools import OfferedTool
from evalkit.datasets.definitions import validator_of
from evalkit.datasets.loading import Catalogue, order_problem, read_tool_file
from evalkit.errors import EvalkitError
from evalkit.json_values import Json
from evalkit.text import shorten
from evalkit.tools.builtin import BUILTIN_TOOLS, BuiltinTools
from evalkit.tools.declared import DeclaredTools
from evalkit.tools.frameworks import framework_tools, from_framework
from evalkit.tools.functions import PythonTools, from_function
from evalkit.tools.marking import is_toolset
from evalkit.tools.mcp_addresses import McpAddress
from evalkit.tools.modules import tools_in
from evalkit.tools.real import RealTool, RealTools
from evalkit.tools.sessions import ToolSource
from evalkit.tools.toolsets import Toolset
from evalkit.tools.worker_threads import LoopThread
from evalkit.tools.workflows import WorkflowTools, tools_called

_WHAT_TOOLS_TAKES = "a function, a toolset, a file, or a function tool of LangChain, pydantic-ai or the Agents SDK"
_DATA_SUFFIXES = (".json", ".yaml", ".yml", ".jsonl")


class Toolbox:
    """Finds each tool's source."""

    def __init__(self, callers_loop: asyncio.AbstractEventLoop | None = None) -> None:
        self.supplied: dict[str, OfferedTool] = {}
        self.real: dict[str, RealTool] = {}
        self.working_folder: Path | None = None  # where a tools file moved to as it was imported
        # By a definition's kind, and by its name where that kind has many sources.
        self._sources: dict[tuple[str, str | None], ToolSource] = {
            ("builtin", None): BuiltinTools(),
            ("workflow", None): WorkflowTools(),
            ("declared", None): DeclaredTools(),
        }
        self._callers_loop = callers_loop
        self._tool_loop: LoopThread | None = None
        self._validators: dict[int, tuple[OfferedTool, Any]] = {}

    @property
    def catalogue(self) -> Catalogue:
        return Catalogue(BUILTIN_TOOLS, self.supplied, tools_called=tools_called)

    def declare(self, definition: OfferedTool) -> None:
        if definition.name in self.supplied:
            raise EvalkitError(f"Two supplied tools are called '{definition.name}'. Rename one.")
        self.supplied[definition.name] = definition.model_copy(update={"supplied": True})

    def add(self, source: RealTools) -> None:
        for tool in source.tools:
            self.declare(definition := tool.definition)
            self.real[definition.name] = tool
            self._sources[definition.kind, definition.name] = source

    def source_of(self, tool: OfferedTool) -> ToolSource:
        return self._sources.get((tool.kind, tool.name)) or self._sources[tool.kind, None]

    def outage(self, tools: Sequence[OfferedTool]) -> str | None:
        """Why one of these tools can never answer again."""
        return next(filter(None, (self.source_of(tool).outage() for tool in tools)), None)

    def refuse_unreadable_state(self, cases: Sequence[Case]) -> None:
        for case in cases:
            if case.end_state is not None and not any(self.source_of(tool).keeps_state for tool in case.tools):
                raise EvalkitError(
                    f"The case '{case.id}' has an `end_state`, but none of its tools can report one. "
                    "Give --tools a class with @evalkit.toolset and a `snapshot` method."
                )

    def with_result_types(self, cases: Sequence[Case], every_case: Sequence[Case] | None) -> list[Case]:
        """A declared tool's is taken from every case, or it would show which tools this one needs.

        With no `every_case` the cases are a recording's, and only the tools that were supplied today are typed again.
        """
        steps = defaultdict[str, list[Step]](list)
        for step in (step for case in every_case or cases for step in case.all_steps):
            steps[step.tool].append(step)
        tools = {id(tool): tool for case in cases for tool in case.tools}
        typed = {
            key: OfferedTool(**tool.stored | {"result_type": self.source_of(tool).result_type(tool, steps[tool.name])})
            for key, tool in tools.items()
            if (tool.name in self.supplied if tool.supplied else every_case)
        }
        return [case.model_copy(update={"tools": [typed.get(id(tool), tool) for tool in case.tools]}) for case in cases]

    def async_loop(self) -> asyncio.AbstractEventLoop:
        if self._callers_loop:
            return self._callers_loop
        self._tool_loop = self._tool_loop or LoopThread()
        return self._tool_loop.loop

    def close(self) -> None:
        if self._tool_loop:
            self._tool_loop.close()

    def validator(self, tool: OfferedTool) -> Any:
        if id(tool) not in self._validators:
            self._validators[id(tool)] = tool, validator_of(tool)  # holding the tool keeps its id its own
        return self._validators[id(tool)][1]

    def argument_problem(self, tool: OfferedTool, arguments: Json) -> str | None:
        try:
            errors = list(self.validator(tool).iter_errors(arguments))
        except referencing.exceptions.Unresolvable as error:
            raise EvalkitError(f"The schema of '{tool.name}' has a $ref that leads nowhere: {error.ref}") from None
        described = (f"{error.json_path[2:]}: {error.message}" if error.path else error.message for error in errors)
        return shorten("; ".join(described), 600) or None


@contextlib.contextmanager
def open_toolbox(
    given: Sequence[Any] = (), mcp_servers: Sequence[McpAddress] = (), loop: asyncio.AbstractEventLoop | None = None
) -> Iterator[Toolbox]:
    with contextlib.closing(Toolbox(loop)) as toolbox, contextlib.ExitStack() as servers:
        for each in given:
            with contextlib.chdir(home := Path.cwd()):
                _add(each, toolbox)
                toolbox.working_folder = toolbox.working_folder if Path.cwd() == home else Path.cwd()
        for address in mcp_servers:
            from evalkit.tools.mcp_server import connect

            toolbox.add(connect(address, servers, toolbox.async_loop))
        if problem := order_problem(list(toolbox.supplied.values())):
            raise EvalkitError(f"--tools: {problem}")
        yield toolbox


def _add(given: Any, toolbox: Toolbox) -> None:
    if is_toolset(given):
        toolbox.add(Toolset(given, toolbox.async_loop))
    elif isinstance(given, type) and any(map(is_toolset, given.__mro__)):
        raise EvalkitError(
            f"--tools: {given.__name__} only inherits from a toolset. Mark it with @evalkit.toolset too."
        )
    elif tools := framework_tools(given):
        toolbox.add(PythonTools(list(map(from_framework, tools)), toolbox.async_loop))
    elif callable(given):
        toolbox.add(PythonTools([from_function(given)], toolbox.async_loop))
    elif not isinstance(given, str | os.PathLike):
        fix = "the class itself, so that each trial gets an instance" if is_toolset(type(given)) else _WHAT_TOOLS_TAKES
        raise EvalkitError(f"--tools: an instance of {type(given).__name__} is not a tool. Give {fix}.")
    elif Path(given).suffix.lower() in _DATA_SUFFIXES:
        for definition in read_tool_file(Path(given)):
            toolbox.declare(definition)
    else:
        for each in tools_in(os.fspath(given)):
            _add(each, toolbox)
