"""How parallel tool use is offered to a model."""

from collections.abc import Mapping

from pydantic import BaseModel, ConfigDict

from evalkit.cases.portable import portable
from evalkit.errors import EvalkitError, suggest
from evalkit.messages import ToolOffer
from evalkit.strategies.batch import BATCH_DESCRIPTION, batch_definition
from evalkit.trace import Json

DEFAULT_STRATEGIES = ("native", "batch")
NUDGE = "When several tool calls do not depend on each other's results, make them together in one message."


class Strategy(BaseModel):
    """A strategy's exact wording, as it is stored with a run or a cassette."""

    name: str
    system: str = ""
    serial: bool = False
    batch_tool: Json | None = None

    @property
    def offers(self) -> list[ToolOffer]:
        tool = self.batch_tool
        return [ToolOffer(tool["name"], tool["description"], portable(tool["parameters"]))] if tool else []


class StrategyPreset(BaseModel):
    """A user's own strategy."""

    model_config = ConfigDict(extra="forbid")

    base: str = "native"
    system: str = ""
    batch_description: str | None = None


_BUILTIN = {
    strategy.name: strategy
    for strategy in (
        Strategy(name="native"),
        Strategy(name="batch", batch_tool=batch_definition(object_arguments=False)),
        Strategy(name="batch-object", batch_tool=batch_definition(object_arguments=True)),
        Strategy(name="serial", serial=True),
        Strategy(name="nudge", system=NUDGE),
    )
}


def from_preset(name: str, preset: StrategyPreset) -> Strategy:
    if name in _BUILTIN or "+" in name:
        raise EvalkitError(f"A strategy of your own cannot be called '{name}'. Choose a new name with no '+' in it.")
    base = resolve_strategy(preset.base, {})
    batch_tool = base.batch_tool or (_BUILTIN["batch"].batch_tool if preset.batch_description else None)
    return Strategy(
        name=name,
        system="\n\n".join(text for text in (base.system, preset.system) if text),
        serial=base.serial,
        batch_tool=batch_tool and batch_tool | {"description": preset.batch_description or BATCH_DESCRIPTION},
    )


def resolve_strategy(name: str, own: Mapping[str, Strategy]) -> Strategy:
    if name in own:
        return own[name]
    known = {**_BUILTIN, **own}
    parts = []
    for part in dict.fromkeys(piece.strip() for piece in name.split("+")):
        if part not in known:
            raise EvalkitError(f"Unknown strategy '{part}'. {suggest(part, known)}")
        parts.append(known[part])
    batch_tools = [part.batch_tool for part in parts if part.batch_tool]
    if len(batch_tools) > 1:
        raise EvalkitError(f"The strategy '{name}' offers two batch tools. Keep one.")
    return Strategy(
        name=name,
        system="\n\n".join(part.system for part in parts if part.system),
        serial=any(part.serial for part in parts),
        batch_tool=next(iter(batch_tools), None),
    )
