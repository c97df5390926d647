"""The simulated models. Each writes out its whole conversation from a case's steps."""

import json
import random
from collections.abc import Mapping
from dataclasses import dataclass, field

from evalkit.cases.matchers import NoExample, example
from evalkit.cases.model import Case
from evalkit.cases.steps import Step
from evalkit.text import as_text
from evalkit.trace import Json, listed

BEHAVIOURS = ("parallel", "one-at-a-time", "stubborn", "sloppy")
Invocation = tuple[str, Json]
_MISTAKES = ("omits", "hurries", "repeats", "misreports", "misspells", "invents", "gives_up")
_MISTAKE_RATE = 0.35


@dataclass(frozen=True)
class Wrapper:
    """A tool that takes a list of calls to the others."""

    name: str
    field: str
    wants_text: bool

    @classmethod
    def among(cls, schemas: Mapping[str, Json]) -> "Wrapper | None":
        """Like a model, it goes by the shape of what it is offered."""
        for name, schema in schemas.items():
            for key, listing in schema.get("properties", {}).items():
                match listing:
                    case {"items": {"properties": {"name": _, "arguments": {"type": kind}}}}:
                        return cls(name, key, kind == "string")
        return None

    def holding(self, calls: list[Invocation]) -> Invocation:
        encode = json.dumps if self.wants_text else dict
        return self.name, {self.field: [{"name": name, "arguments": encode(arguments)} for name, arguments in calls]}


@dataclass(frozen=True)
class Offer:
    """What the request allows."""

    serial: bool
    schemas: dict[str, Json]  # by tool


@dataclass
class Solution:
    levels: list[list[Invocation]]
    answer: str
    tools: set[str]  # the case's own


@dataclass
class Message:
    text: str = ""
    blocks: list[Invocation] = field(default_factory=list)


def solve(case: Case) -> Solution:
    """Raises NoExample where the case does not say what to send or to answer."""
    if not case.checked:
        raise NoExample("it has no steps and no answer")
    facts = [as_text(value) for fact in example(case.answer) for value in listed(fact)]
    levels = [[_invocation(step, case) for step in level] for level in case.levels()]
    return Solution(levels, "\n".join(["Simulated answer.", *facts]), {tool.name for tool in case.tools})


def _invocation(step: Step, case: Case) -> Invocation:
    arguments, tool = example(step.args), case.tool(step.tool)
    for name in tool.parameters.get("required", ()) if tool else ():
        if name not in arguments:
            raise NoExample(f"a step gives no value for the required argument '{name}' of {step.tool}")
    return step.tool, arguments


def script(behaviour: str, solution: Solution, offer: Offer, seed: str) -> list[Message]:
    wrapper = Wrapper.among({name: each for name, each in offer.schemas.items() if name not in solution.tools})
    levels, answer = solution.levels, solution.answer
    if behaviour == "sloppy":
        levels, answer = _with_a_mistake(levels, answer, random.Random(seed))
    one_block = offer.serial or behaviour in ("one-at-a-time", "stubborn")
    messages = []
    for level in levels:
        if len(level) == 1 or not one_block:
            messages.append(Message(blocks=level))
        elif wrapper and behaviour != "stubborn":
            messages.append(Message(blocks=[wrapper.holding(level)]))
        else:
            messages += [Message(blocks=[invocation]) for invocation in level]
    return [*messages, Message(text=answer)]


def _with_a_mistake(
    levels: list[list[Invocation]], answer: str, chance: random.Random
) -> tuple[list[list[Invocation]], str]:
    if not levels or chance.random() >= _MISTAKE_RATE:
        return levels, answer
    first = levels[0][0]
    match chance.choice(_MISTAKES):
        case "omits":
            levels = [*levels[:-1], levels[-1][:-1]]
        case "hurries":
            levels = [[invocation for level in levels for invocation in level]]
        case "repeats":
            levels = [*levels, levels[-1][-1:]]
        case "misreports":
            answer = "Simulated answer, with its facts left out."
        case "misspells":
            levels = [[(first[0], {f"{name}_": value for name, value in first[1].items()})], *levels]
        case "invents":
            levels = [[("look_it_up", {})], *levels]
        case _:
            levels, answer = [], "Simulated answer: I give up."
    return [level for level in levels if level], answer
