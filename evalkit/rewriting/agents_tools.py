"""The tools in an agent's request, by the names that a model may give them inside a batch."""

from collections.abc import Iterable
from dataclasses import dataclass

from evalkit.json_values import Json
from evalkit.rewriting.lists import SUFFIX


@dataclass(frozen=True)
class AgentsTools:
    """Says which of them a batch may call."""

    definitions: list[Json]
    allowed: set[str] | None = None  # where the request lets the model choose among only some

    @property
    def descriptions(self) -> dict[str, str]:
        return {name: tool["description"] for tool in self.definitions for name in _names_of(tool)}

    def named(self, name: str) -> list[Json]:
        """One in no namespace comes ahead of any that are in one."""
        found = [tool for tool in self.definitions if name in _names_of(tool)]
        return [tool for tool in found if "namespace" not in tool][:1] or found

    def problem_with(self, name: str) -> str | None:
        """A batch must not reach what a plain call could not."""
        tool, *others = found = self.named(name)
        if others:
            return f"Several tools are called '{name}'. Write {' or '.join(_names_of(each)[-1] for each in found)}."
        if not (_is_direct(tool) and self._allows(tool)):
            return f"The tool '{name}' may not be called now."
        return None

    def can_have_a_twin(self, tool: Json) -> bool:
        """That of a deferred tool would put its schema back into every request."""
        is_unique = sum(each["name"] == tool["name"] for each in self.definitions) == 1
        return is_unique and _is_direct(tool) and not tool.get("defer_loading")

    def usable_among(self, added: Iterable[str]) -> list[str]:
        """Of a strategy's tools, those through which an allowed one can be called."""

        def reached_by(name: str) -> list[Json]:
            return self.named(name.removesuffix(SUFFIX)) or self.definitions

        return [name for name in added if any(map(self._allows, reached_by(name)))]

    def _allows(self, tool: Json) -> bool:
        return self.allowed is None or not self.allowed.isdisjoint([*_names_of(tool), tool.get("namespace", "")])


def _names_of(tool: Json) -> list[str]:
    return [tool["name"], f"{tool['namespace']}.{tool['name']}"] if "namespace" in tool else [tool["name"]]


def _is_direct(tool: Json) -> bool:
    return "direct" in tool.get("allowed_callers", ["direct"])
