"""A strategy as changes that a user can make in their own code."""

import difflib
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from evalkit.cases.model import Case
from evalkit.cases.tools import OfferedTool
from evalkit.strategies.base import Strategy
from evalkit.text import BYTES_A_TOKEN

_LISTED_RESULT = [{"tool_name": "some_tool", "output": "..."}, {"tool_name": "other_tool", "error": "..."}]


@dataclass(frozen=True)
class Step:
    """One change, and the text that goes with it."""

    words: str
    language: str = ""
    text: str = ""

    @property
    def fence(self) -> str:
        return "`" * max(3, self.text.count("`") + 1 if "```" in self.text else 0)


def changes_by_hand(strategy: Strategy, cases: Sequence[Case], tools: Sequence[OfferedTool]) -> list[Step]:
    system = Counter(case.system or "" for case in cases).most_common(1)[0][0]
    return [*_in_the_prompt(strategy, system), *_in_the_tools(strategy, tools), *_elsewhere(strategy)]


def _in_the_prompt(strategy: Strategy, system: str) -> Iterator[Step]:
    if (new := strategy.system_for(system)) != system:
        diff = difflib.unified_diff(system.splitlines(), new.splitlines(), "before", "after", n=1, lineterm="")
        yield Step("Change the system prompt:", "diff", "\n".join(diff))


def _in_the_tools(strategy: Strategy, tools: Sequence[OfferedTool]) -> Iterator[Step]:
    if strategy.hide_tools:
        yield Step("Stop offering these tools:", "text", "\n".join(strategy.hide_tools))
    if strategy.descriptions:
        yield Step("Give these tools new descriptions:", "json", _json(strategy.descriptions))
    own = {tool.name for tool in tools}
    for technique in strategy.techniques:
        added = [each.declaration() for each in strategy.offers(tools) if each.name not in own]
        if added:
            yield Step(technique.by_hand, "json", _json(added[0] if len(added) == 1 else added))
        else:
            yield Step(technique.by_hand)
        if technique.only_adds_tools:
            words = "Run each call in it as you would any other, with its approvals. Answer with one result, in order:"
            yield Step(words, "json", json.dumps(_LISTED_RESULT))


def _elsewhere(strategy: Strategy) -> Iterator[Step]:
    if most := strategy.max_result_tokens:
        yield Step(f"Cut each tool's result to {most * BYTES_A_TOKEN:,} bytes, and say in it that it was cut.")
    if strategy.serial:
        yield Step("Switch parallel calls off.")
    if strategy.cache:
        yield Step("For Claude, put `cache_control` on the last tool, the system prompt and the newest message.")


def _json(value: object) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False)
