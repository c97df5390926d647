"""What a strategy changes in a request's own prompt, tools and results."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from evalkit.json_values import Json, listed
from evalkit.protocols.definitions import definitions_in, with_definitions
from evalkit.protocols.rewriter import Rewriter
from evalkit.rewriting.cutting import cut

Once = Callable[..., Any]  # calls a function, or gives what that gave for the same objects before


@dataclass(frozen=True)
class Edits:
    """Each is a preset's key."""

    replace_system: str | None = None
    remove_system: Sequence[str] = ()
    hide_tools: Sequence[str] = ()
    descriptions: Mapping[str, str] = field(default_factory=dict)
    max_result_tokens: int | None = None

    def __bool__(self) -> bool:
        return self != Edits()

    @property
    def targets(self) -> list[str]:
        """The passages and tools that it names."""
        return [*self.remove_system, *self.hide_tools, *self.descriptions]

    def system_for(self, own: str) -> str:
        text = own if self.replace_system is None else self.replace_system
        for passage in self.remove_system:
            text = _without(passage, text)
        return text

    def passages_in(self, text: str) -> list[str]:
        return [passage for passage in self.remove_system if _without(passage, text) != text]

    def result_for(self, result: Any) -> Any:
        return cut(result, self.max_result_tokens) if self.max_result_tokens else result

    def applied_to(self, rewriter: Rewriter, body: Json, found: set[str], once: Once) -> Json:
        """Adds to `found` the targets that the request had. One with no tools, as for a title, keeps its own prompt."""
        names = {tool["name"] for tool in tools_in(body, once)}
        found |= names.intersection(self.targets)
        if self.replace_system is not None and names:
            body = rewriter.with_system_replaced(body, self.replace_system)
        if self.remove_system:

            def without_the_passages(text: str) -> str:
                found.update(self.passages_in(text))
                return Edits(remove_system=self.remove_system).system_for(text)

            body = rewriter.with_system_edited(body, without_the_passages)
        if not names.isdisjoint([*self.hide_tools, *self.descriptions]):
            hidden = set(self.hide_tools) - rewriter.tools_insisted_on(body)
            body = rewriter.with_only(body, with_definitions(body["tools"], hidden, self.descriptions), hidden)
        if self.max_result_tokens and isinstance(items := body.get(name := rewriter.codec.history_field), list):
            return body | {name: [once(_with_results_cut, rewriter, item, self.max_result_tokens) for item in items]}
        return body


def _with_results_cut(rewriter: Rewriter, item: Json, tokens: int) -> Json:
    return rewriter.with_results_edited(item, lambda result: cut(result, tokens))


def tools_in(body: Json, once: Once) -> list[Json]:
    return [tool for each in listed(body.get("tools")) for tool in once(definitions_in, each)]


@lru_cache(maxsize=32)  # every request brings the prompt again
def _without(passage: str, text: str) -> str:
    """Line breaks may fall anywhere in it. A passage that is whole lines takes its line break with it."""
    words = r"\s+".join(map(re.escape, passage.split()))
    return re.sub(rf"^[ \t]*{words}[ \t]*(?:\r?\n|\Z)|{words}[ \t]?", "", text, flags=re.MULTILINE)
