"""The tools of a run: their definitions, and the functions behind the real ones."""

import asyncio
import contextlib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import referencing.exceptions

from evalkit.cases.definitions import validator_of
from evalkit.cases.loading import Catalogue, order_problem, read_tool_file
from evalkit.cases.tools import OfferedTool
from evalkit.errors import EvalkitError
from evalkit.text import shorten
from evalkit.tools.builtin import BUILTIN_TOOLS, BuiltinTools
from evalkit.tools.declared import DeclaredTools
from evalkit.tools.functions import PythonTools, from_function, from_module
from evalkit.tools.real import RealTool, RealTools
from evalkit.tools.sessions import ToolSource
from evalkit.tools.threads import LoopThread
from evalkit.trace import Json

Given = str | Path | Callable[..., Any]
_DATA_SUFFIXES = (".json", ".yaml", ".yml", ".jsonl")


class Toolbox:
    def __init__(self) -> None:
        self.supplied: dict[str, OfferedTool] = {}
        self.real: dict[str, RealTool] = {}
        self.working_folder: Path | None = None  # where a tools file moved to as it was imported
        # By a definition's kind, and by its name where that kind has many sources.
        self._sources: dict[tuple[str, str | None], ToolSource] = {
            ("builtin", None): BuiltinTools(),
            ("declared", None): DeclaredTools(),
        }
        self._tool_loop: LoopThread | None = None
        self._validators: dict[int, tuple[OfferedTool, Any]] = {}

    @property
    def catalogue(self) -> Catalogue:
        return Catalogue(BUILTIN_TOOLS, self.supplied)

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

    def async_loop(self) -> asyncio.AbstractEventLoop:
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
def open_toolbox(given: Sequence[Given] = (), mcp_commands: Sequence[str] = ()) -> Iterator[Toolbox]:
    with contextlib.closing(Toolbox()) as toolbox, contextlib.ExitStack() as servers:
        for each in given:
            with contextlib.chdir(home := Path.cwd()):
                _add(each, toolbox)
                toolbox.working_folder = toolbox.working_folder if Path.cwd() == home else Path.cwd()
        for command in mcp_commands:
            from evalkit.tools.mcp_server import connect

            toolbox.add(connect(command, servers, toolbox.async_loop))
        if problem := order_problem(list(toolbox.supplied.values())):
            raise EvalkitError(f"--tools: {problem}")
        yield toolbox


def _add(given: Given, toolbox: Toolbox) -> None:
    if callable(given):
        toolbox.add(PythonTools([from_function(given)], toolbox.async_loop))
    elif Path(given).suffix.lower() in _DATA_SUFFIXES:
        for definition in read_tool_file(Path(given)):
            toolbox.declare(definition)
    else:
        toolbox.add(PythonTools(from_module(str(given)), toolbox.async_loop))
