"""The tools of the `workflows` dataset: three small worlds that change as they are used."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import pydantic_core

from evalkit.cases.model import Case
from evalkit.cases.signatures import type_text
from evalkit.cases.steps import Step
from evalkit.cases.tools import OfferedTool
from evalkit.json_values import Json
from evalkit.tools.errors import ToolFailed, record_failure
from evalkit.tools.real import RealTool
from evalkit.tools.sessions import Session, ToolSource, wait_out
from evalkit.tools.toolsets import methods_of
from evalkit.trial import Call

PREFIX = "workflows."  # no tool's name has a dot
_LATENCY_S = 0.2


@cache
def worlds() -> dict[str, type]:
    from evalkit.tools.workflows.console import Console
    from evalkit.tools.workflows.shop import Shop
    from evalkit.tools.workflows.travel import Travel

    return {f"{PREFIX}{world.__name__.lower()}": world for world in (Shop, Travel, Console)}


@cache
def _methods() -> dict[str, tuple[type, RealTool]]:
    return {tool.definition.name: (world, tool) for world in worlds().values() for tool in methods_of(world)}


@cache
def tools_called(name: str) -> list[OfferedTool]:
    """Those of one world, or none if this names no world."""
    own = (
        (tool for world, tool in _methods().values() if world is worlds().get(name)) if name.startswith(PREFIX) else ()
    )
    return [OfferedTool(**{"side_effects": False} | tool.definition.stored | {"kind": "workflow"}) for tool in own]


def _flattened(value: Any, path: str = "") -> Json:
    if not isinstance(value, dict):
        return {path: value}
    return {
        key: leaf for name, each in value.items() for key, leaf in _flattened(each, f"{path} {name}".strip()).items()
    }


def _facts_of(world: object) -> Json:
    return _flattened(pydantic_core.to_jsonable_python(vars(world)))


@cache
def _facts_at_the_start(world: type) -> Json:
    return _facts_of(world())


class WorkflowSession(Session):
    """A case's `state` may list `failures`: a `tool`, a `value` among its arguments, a `message` and `once`."""

    def __init__(self, state: Json) -> None:
        self.failures: list[Json] = list(state.get("failures", ()))
        self._worlds: dict[type, object] = {}

    def run(self, name: str, arguments: Json) -> Any:
        """Raises ToolFailed."""
        for failure in self.failures:
            if failure["tool"] == name and failure["value"] in arguments.values():
                self.failures = [each for each in self.failures if each is not failure or not each.get("once")]
                raise ToolFailed(failure["message"])
        world, tool = _methods()[name]
        if world not in self._worlds:
            self._worlds[world] = world()
        return pydantic_core.to_jsonable_python(tool.invoker.invoke(arguments, self._worlds[world]))

    async def call(self, tool: OfferedTool, call: Call, part: int) -> float:
        try:
            call.output = self.run(tool.name, call.arguments or {})
        except ToolFailed as error:
            record_failure(call, error)
        return await wait_out(_LATENCY_S, tool, call)

    def changes(self) -> Json:
        """Only what differs from the start, and how much does, so that an `end_state` also rules out anything else."""
        changed: Json = {}
        for kind, world in self._worlds.items():
            before, now = _facts_at_the_start(kind), _facts_of(world)
            changed |= {key: now.get(key) for key in sorted(before | now) if now.get(key) != before.get(key)}
        return {"changes": len(changed), **changed}

    async def snapshot(self) -> Json:
        return self.changes()


class WorkflowTools(ToolSource):
    """Gives each trial a fresh copy of its world."""

    keeps_state = True

    async def open(self, case: Case) -> Session:
        return WorkflowSession(case.state or {})

    def result_type(self, tool: OfferedTool, steps: Sequence[Step]) -> str:
        schema = _methods()[tool.name][1].result_schema() or {}
        return type_text(schema, schema)
