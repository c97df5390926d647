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
from evalkit.trace import Json

ToolSource = str | Path | Callable[..., Any]


@dataclass
class Toolbox:
    supplied: dict[str, OfferedTool] = field(default_factory=dict)
    real: dict[str, RealTool] = field(default_factory=dict)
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
            for tool in read_tool_file(Path(source)) if is_data else from_module(str(source)):
                toolbox.add(tool)
    with contextlib.ExitStack() as servers:
        for command in mcp_commands:
            from evalkit.tools.mcp_server import connect

            for served in connect(command, servers):
                toolbox.add(served)
        if problem := order_problem(list(toolbox.supplied.values()), kinds=("declared", "python")):
            raise EvalkitError(f"--tools: {problem}")
        yield toolbox
