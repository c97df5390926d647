"""What a strategy is. A new one is a module here with a `STRATEGIES` tuple, and `TECHNIQUES` if it offers a tool."""

import operator
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from pydantic import BaseModel, ConfigDict, Field, model_validator

from evalkit.cases.tools import OfferedTool
from evalkit.json_values import Json
from evalkit.messages import ToolOffer
from evalkit.models.model import Model
from evalkit.plugins import declared_in
from evalkit.rewriting.edits import Edits
from evalkit.rewriting.technique import Technique
from evalkit.text import count


class Strategy(BaseModel):
    """A strategy's exact wording, as it is stored with a run or a cassette. Each further field is a technique's."""

    model_config = ConfigDict(extra="allow")

    name: str
    system: str = ""
    serial: bool = False
    replace_system: str | None = Field(None, exclude_if=lambda text: text is None)
    hide_tools: list[str] = Field([], exclude_if=operator.not_)
    descriptions: dict[str, str] = Field({}, exclude_if=operator.not_)  # by tool
    remove_system: list[str] = Field([], exclude_if=operator.not_)
    max_result_tokens: int | None = Field(None, exclude_if=operator.not_)
    cache: bool = Field(False, exclude_if=operator.not_)

    @model_validator(mode="before")
    @classmethod
    def _without_unused_techniques(cls, fields: Json) -> Json:
        return {name: value for name, value in fields.items() if value is not None}

    @property
    def wordings(self) -> dict[str, Json]:
        return self.model_extra or {}

    @property
    def techniques(self) -> list[Technique]:
        wordings = self.wordings
        return [kind(wordings[kind.key]) for kind in all_techniques() if kind.key in wordings]

    @property
    def edits(self) -> Edits:
        lists = tuple(self.remove_system), tuple(self.hide_tools)
        return Edits(self.replace_system, *lists, self.descriptions, self.max_result_tokens)

    @property
    def gists(self) -> list[str]:
        changes = {
            "switches parallel calls off": self.serial,
            "replaces the system prompt": self.replace_system is not None,
            "removes passages of the system prompt": self.remove_system,
            "adds to the system prompt": self.system,
            f"hides {count(len(self.hide_tools), 'tool')}": self.hide_tools,
            f"rewords {count(len(self.descriptions), 'tool')}": self.descriptions,
            f"cuts results to {self.max_result_tokens or 0:,} tokens": self.max_result_tokens,
            "asks for caching": self.cache,
        }
        return [*(each.gist for each in self.techniques), *(text for text, does in changes.items() if does)]

    def obstacle(self, model: Model) -> str | None:
        """Why its trials on this model are skipped."""
        if self.serial and not model.codec.can_forbid_parallel:
            return "Gemini has no switch to turn parallel calls off."
        found = (
            each.obstacle(model.protocol.name, model.name, model.cloud, serial=self.serial) for each in self.techniques
        )
        return next(filter(None, found), None)

    def system_for(self, own: str | None) -> str:
        return "\n\n".join(filter(None, [self.edits.system_for(own or ""), self.system]))

    def shown(self, tools: Sequence[OfferedTool]) -> list[ToolOffer]:
        return [tool.for_request for tool in tools if tool.name not in self.hide_tools]

    def offers(self, tools: Sequence[OfferedTool]) -> tuple[ToolOffer, ...]:
        reworded, shown = self.descriptions, self.shown(tools)
        offers = [replace(each, description=reworded[each.name]) if each.name in reworded else each for each in shown]
        for technique in self.techniques:
            offers = technique.offer(offers)
        return tuple(offers)


@cache
def all_techniques() -> list[type[Technique]]:
    return [kind for kinds in declared_in(str(__package__), "TECHNIQUES") for kind in kinds]


@cache
def built_in_strategies() -> dict[str, Strategy]:
    return {each.name: each for strategies in declared_in(str(__package__), "STRATEGIES") for each in strategies}
