"""From the names and presets that a user gives to strategies."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, field_validator

from evalkit.cases.fields import Names
from evalkit.cases.model import Case
from evalkit.errors import EvalkitError, suggest
from evalkit.json_values import listed
from evalkit.rewriting.batch import Batch
from evalkit.rewriting.cutting import FEWEST_TOKENS
from evalkit.strategies.base import Strategy, all_techniques, built_in_strategies

DEFAULT_STRATEGIES = ("native", "batch")


class StrategyPreset(BaseModel):
    """A user's own strategy."""

    model_config = ConfigDict(extra="forbid")

    base: str = "native"
    system: str = ""
    batch_description: str | None = None
    replace_system: str | None = None
    hide_tools: Names = []
    descriptions: dict[str, str] = {}
    remove_system: list[Annotated[str, Field(pattern=r"\S")]] = []
    max_result_tokens: int | None = Field(None, ge=FEWEST_TOKENS)

    @field_validator("remove_system", mode="before")
    @classmethod
    def _one_or_several(cls, passages: Any) -> Any:
        return listed(passages)


def from_preset(name: str, preset: StrategyPreset) -> Strategy:
    if (name in built_in_strategies() and name != "cache") or "+" in name:  # an evalkit.toml may be older than `cache`
        raise EvalkitError(f"A strategy of your own cannot be called '{name}'. Choose a new name with no '+' in it.")
    own = Strategy(name=name, **preset.model_dump(exclude={"base", "batch_description"}))
    strategy = _combined(name, [resolve_strategy(preset.base, {}), own])
    if preset.batch_description:
        tool = strategy.wordings.get(Batch.key) or built_in_strategies()["batch"].wordings[Batch.key]
        worded = strategy.model_copy(update={Batch.key: tool | {"description": preset.batch_description}})
        return _combined(name, [worded])
    return strategy


def resolve_strategy(name: str, own: Mapping[str, Strategy]) -> Strategy:
    if name in own:
        return own[name]
    known = built_in_strategies() | dict(own)
    names = dict.fromkeys(piece.strip() for piece in name.split("+"))
    for part in names:
        if part not in known:
            fix = "Give each its own -s." if "," in part else suggest(part, known)
            raise EvalkitError(f"Unknown strategy '{part}'. {fix}")
    return _combined(name, [known[part] for part in names])


def _combined(name: str, parts: list[Strategy]) -> Strategy:
    wordings = [pair for part in parts for pair in part.wordings.items()]
    keys = [key for key, _ in wordings]
    if twice := next((key for key in keys if keys.count(key) > 1), None):
        raise EvalkitError(f"The strategy '{name}' offers two {twice.replace('_', ' ')}s. Keep one.")
    if len(keys) > 1:  # one's tools could not be called through the other's
        nouns = " and ".join(each.noun for part in parts for each in part.techniques)
        raise EvalkitError(f"The strategy '{name}' offers {nouns}. Give each its own -s, to compare them.")
    prompts = {part.replace_system for part in parts} - {None}
    descriptions = dict.fromkeys(pair for part in parts for pair in part.descriptions.items())
    if len(prompts) > 1 or len(dict(list(descriptions))) < len(descriptions):
        raise EvalkitError(f"The strategy '{name}' replaces the system prompt or a description twice. Keep one.")
    return Strategy(
        name=name,
        system="\n\n".join(part.system for part in parts if part.system),
        serial=any(part.serial for part in parts),
        replace_system=next(iter(prompts), None),
        hide_tools=sorted({tool for part in parts for tool in part.hide_tools}),
        descriptions=dict(list(descriptions)),
        remove_system=list(dict.fromkeys(passage for part in parts for passage in part.remove_system)),
        max_result_tokens=min(filter(None, (part.max_result_tokens for part in parts)), default=None),
        cache=any(part.cache for part in parts),
        **dict(wordings),
    )


def refuse_reserved_names(cases: Iterable[Case]) -> None:
    reserved = {name for kind in all_techniques() for name in kind.reserved_names}
    for case in cases:
        if clash := next((tool.name for tool in case.tools if tool.name in reserved), None):
            raise EvalkitError(
                f"The case '{case.id}' has the tool '{clash}', which a strategy adds. Remove or rename it."
            )
