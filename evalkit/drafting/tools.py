"""The tools of a draft: the recorded definitions where they fit the calls, and else ones made from the calls."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from evalkit.auditing.scoring import Assumptions
from evalkit.cases.tools import OfferedTool
from evalkit.datasets.definitions import read_definitions, validator_of
from evalkit.datasets.documents import Document
from evalkit.effects.deciding import depends_on_its_command
from evalkit.effects.names import is_a_scratchpad, is_an_answer
from evalkit.errors import EvalkitError
from evalkit.json_values import Json
from evalkit.protocols.codec import tool_name
from evalkit.strategies.base import all_techniques
from evalkit.trial import Call

_TYPES = {bool: "boolean", int: "number", float: "number", str: "string", list: "array", dict: "object"}


class DraftedTools:
    """Collects the calls of a draft, and then defines its tools."""

    def __init__(self, given: Mapping[str, OfferedTool], found: Sequence[Json], assumptions: Assumptions) -> None:
        self._given, self._found, self._assumptions = given, found, assumptions
        self._read: dict[str, OfferedTool | None] = {}
        self._fitting: dict[str, bool] = {}  # by digest
        self._calls: defaultdict[str, list[Json]] = defaultdict(list)  # the arguments that worked, by tool
        self._wrappers = {name for kind in all_techniques() for name in kind.reserved_names}
        self.guessed: set[str] = set()

    def note_calls(self, calls: Iterable[Call]) -> None:
        for call in calls:
            if not call.error:
                self._calls[tool_name(call.name)].append(call.arguments or {})

    def leave_out(self, names: Iterable[str]) -> None:
        """A user's own batch tool. A run offers its own, or none."""
        self._wrappers.update(names)

    def offered(self, recorded: Sequence[Json], called: Iterable[str]) -> list[Json]:
        """Call this once every call has been noted."""
        known = {tool.name: tool for tool in filter(None, map(self._checked, recorded or self._found))}
        known |= {name: tool for name, tool in self._given.items() if name in known or not recorded}
        names = [name for name in dict.fromkeys([*known, *called]) if name not in self._wrappers]
        return [self._declared(name, known.get(name) or self._given.get(name), names) for name in names]

    def _checked(self, definition: Json) -> OfferedTool | None:
        if (key := repr(definition)) not in self._read:
            entry = definition | {"name": tool_name(definition["name"])}
            try:
                self._read[key] = read_definitions(entry, Document(Path(), entry, lambda location: ""), ())[0]
            except EvalkitError:
                self._read[key] = None
        return self._read[key]

    def _declared(self, name: str, tool: OfferedTool | None, beside: list[str]) -> Json:
        declared: Json = (
            tool.model_dump(exclude_defaults=True, exclude={"kind", "supplied"}) if tool else {"name": name}
        )
        if tool is None or not self._fits(tool):
            self.guessed.add(name)
            declared["parameters"] = _schema_of(self._calls[name])
        if "runs_after" in declared:
            declared["runs_after"] = [each for each in declared["runs_after"] if each in beside]
        if self._assumptions.has_side_effects(name):
            declared["parallel_safe"] = False
            if not depends_on_its_command(name):
                declared["side_effects"] = True
        elif self._assumptions.stated.get(name) is False:
            declared["side_effects"] = False
        return declared | ({"returns": ""} if is_a_scratchpad(name) or is_an_answer(name) else {})

    def _fits(self, tool: OfferedTool) -> bool:
        if tool.digest not in self._fitting:
            validator, names = validator_of(tool), tool.parameters.get("properties", {})
            is_open = not names or tool.parameters.get("additionalProperties")
            self._fitting[tool.digest] = all(
                validator.is_valid(each) and (is_open or each.keys() <= names.keys()) for each in self._calls[tool.name]
            )
        return self._fitting[tool.digest]


def _schema_of(calls: Sequence[Json]) -> Json:
    properties: Json = {}
    for name in dict.fromkeys(name for arguments in calls for name in arguments):
        kinds = {_TYPES.get(type(arguments[name])) for arguments in calls if name in arguments}
        kind = kinds.pop() if len(kinds) == 1 else None
        properties[name] = ({"type": kind} if kind else {}) | ({"items": {}} if kind == "array" else {})
    required = [name for name in properties if all(name in arguments for arguments in calls)]
    return {"type": "object", "properties": properties} | ({"required": required} if required else {})
