"""The tools of a run: their definitions, and the functions behind the real ones."""

import asyncio
import contextlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import referencing.exceptions

from evalkit.cases.definitions import validator_of
from evalkit.cases.loading import Catalogue, order_problem, read_tool_file
from evalkit.cases.model import OfferedTool
from evalkit.errors import EvalkitError
from evalkit.text import shorten
from evalkit.tools.builtin import BUILTIN_TOOLS
from evalkit.tools.functions import RealTool, from_function, from_module
from evalkit.tools.invoking import Invocation
from evalkit.tools.threads import ToolLoop
from evalkit.trace import Json

ToolSource = str | Path | Callable[..., Any]


@dataclass
class Toolbox:
    supplied: dict[str, OfferedTool] = field(default_factory=dict)
    real: dict[str, RealTool] = field(default_factory=dict)
    overdue: dict[str, Invocation] = field(default_factory=dict)  # by tool, where it must run alone and timed out
    working_folder: Path | None = None  # where a tools file moved to as it was imported
    _tool_loop: ToolLoop | None = None
    _limits: dict[str, asyncio.Semaphore] = field(default_factory=dict)
    _validators: dict[int, tuple[OfferedTool, Any]] = field(default_factory=dict)

    @property
    def catalogue(self) -> Catalogue:
        return Catalogue(BUILTIN_TOOLS, self.supplied)

    def add(self, tool: OfferedTool | RealTool) -> None:
        definition = tool.definition if isinstance(tool, RealTool) else tool
        if definition.name in self.supplied:
            raise EvalkitError(f"Two supplied tools are called '{definition.name}'. Rename one.")
        self.supplied[definition.name] = definition.model_copy(update={"supplied": True})
        if isinstance(tool, RealTool):
            self.real[definition.name] = tool

    def async_loop(self) -> asyncio.AbstractEventLoop:
        self._tool_loop = self._tool_loop or ToolLoop()
        return self._tool_loop.loop

    def close(self) -> None:
        if self._tool_loop:
            self._tool_loop.close()

    def outage(self, tools: Sequence[OfferedTool]) -> str | None:
        """Why one of these tools can never answer again."""
        real = (self.real[tool.name] for tool in tools if tool.supplied and tool.name in self.real)
        return next(filter(None, (tool.outage() for tool in real)), None)

    def shared_limit(self, tool: OfferedTool) -> contextlib.AbstractAsyncContextManager[Any]:
        """A real service has one limit for all the trials in flight."""
        limit = tool.max_concurrency if tool.parallel_safe else 1
        if limit is None:
            return contextlib.nullcontext()
        return self._limits.setdefault(tool.name, asyncio.Semaphore(limit))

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
def open_toolbox(sources: Sequence[ToolSource] = (), mcp_commands: Sequence[str] = ()) -> Iterator[Toolbox]:
    toolbox = Toolbox()
    for source in sources:
        if callable(source):
            toolbox.add(from_function(source))
        else:
            is_data = Path(source).suffix.lower() in (".json", ".yaml", ".yml", ".jsonl")
            with contextlib.chdir(home := Path.cwd()):
                for tool in read_tool_file(Path(source)) if is_data else from_module(str(source)):
                    toolbox.add(tool)
                toolbox.working_folder = toolbox.working_folder if Path.cwd() == home else Path.cwd()
    with contextlib.ExitStack() as servers:
        servers.callback(toolbox.close)
        for command in mcp_commands:
            from evalkit.tools.mcp_server import connect

            for served in connect(command, servers):
                toolbox.add(served)
        if problem := order_problem(list(toolbox.supplied.values()), kinds=("declared", "python")):
            raise EvalkitError(f"--tools: {problem}")
        yield toolbox
