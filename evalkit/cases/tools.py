"""A tool's definition."""

import hashlib
import json
from functools import cached_property
from typing import Any, Literal

from pydantic import Field

from evalkit.cases.fields import Names, Record
from evalkit.effects.deciding import has_side_effects
from evalkit.json_values import Json
from evalkit.messages import ToolOffer
from evalkit.protocols.portable import offer_of

TOOL_NAME = r"^[a-zA-Z0-9_-]{1,64}$"
_NOT_IN_THE_FIRST_RUNS = ("strict", "result_type")  # whose digests must still match


class ToolDefinition(Record):
    """What the model is told of a tool, and how its calls may be run."""

    name: str = Field(pattern=TOOL_NAME)
    description: str = ""
    parameters: Json = Field({"type": "object", "properties": {}}, description="A JSON Schema of the arguments.")
    returns: Any = Field(None, description="The answer to a call that matches no step.")
    latency_ms: float = Field(0, ge=0)
    side_effects: bool | None = Field(
        None, description="An unexpected or repeated call makes the trial incorrect. If left out, its name decides."
    )
    parallel_safe: bool = Field(True, description="If false, each call runs alone, in call order.")
    runs_after: Names = Field([], description="Within one message, wait for these tools' calls.")
    max_concurrency: int | None = Field(None, ge=1)
    timeout_s: float | None = Field(None, gt=0)
    strict: bool | None = Field(None, description="OpenAI's strict mode. It is sent only if the schema allows it.")


class OfferedTool(ToolDefinition):
    """A definition, and who answers its calls."""

    kind: Literal["declared", "builtin", "workflow", "python", "mcp", "agent"] = "declared"
    supplied: bool = False  # by --tools or --mcp
    replaces_a_builtin: bool = False  # an agent's tool of the same name, whose results have a shape of their own
    result_type: str | None = None  # filled in only for a run whose strategies tell the model

    @property
    def may_have_side_effects(self) -> bool:
        return has_side_effects(self.name, declared=self.side_effects)

    @property
    def answers_from_steps(self) -> bool:
        return self.kind == "declared"

    @property
    def runs_users_code(self) -> bool:
        return self.kind in ("python", "mcp", "agent")

    @property
    def is_the_users(self) -> bool:
        """Whether the user wrote its definition, and so can change it."""
        return self.kind not in ("builtin", "workflow")

    def as_an_agents(self) -> "OfferedTool":
        """Built anew, because a copy would keep what had been cached."""
        return OfferedTool(**self.stored | {"kind": "agent", "replaces_a_builtin": self.kind == "builtin"})

    @cached_property
    def for_model(self) -> Json:
        return {"name": self.name, "description": self.description, "parameters": self.parameters}

    @cached_property
    def for_request(self) -> ToolOffer:
        known = {"side_effects": self.side_effects, "result_type": self.result_type}
        return offer_of(self.name, self.description, self.parameters, self.strict, **known)

    @cached_property
    def takes_sets(self) -> bool:
        return '"uniqueItems": true' in json.dumps(self.parameters)

    @cached_property
    def stored(self) -> Json:
        return self.model_dump(exclude_defaults=True)

    @cached_property
    def conduct(self) -> Json:
        """As stored, but that declaring no side effects changes nothing that was sent or run."""
        return {name: value for name, value in self.stored.items() if (name, value) != ("side_effects", False)}

    @cached_property
    def digest(self) -> str:
        content = {name: value for name, value in self.conduct.items() if name not in _NOT_IN_THE_FIRST_RUNS}
        return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()
