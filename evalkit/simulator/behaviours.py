"""The simulated models. Each writes out its whole conversation from a case's steps."""

import itertools
import json
import random
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from evalkit.cases.implied_waits import with_declared_waits
from evalkit.cases.model import Case, Part
from evalkit.cases.steps import Graph, Step
from evalkit.json_values import Json, listed
from evalkit.matching.matchers import NoExample, example
from evalkit.simulator.programs import python_for
from evalkit.text import as_text

BEHAVIOURS = ("parallel", "one-at-a-time", "stubborn", "sloppy")
Invocation = tuple[str, Json]
_MISTAKES = ("omits", "hurries", "repeats", "misreports", "misspells", "invents", "gives_up")
_MISTAKE_RATE = 0.35
_ANSWER = "Simulated answer."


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
    has_programs: bool = False  # the vendor's own


@dataclass
class SolvedPart:
    """The calls, level by level, and the answer for one user message."""

    prompt: str
    levels: list[list[Invocation]]
    answer: str


@dataclass
class Solution:
    """How a simulated model solves a case."""

    parts: list[SolvedPart]
    tools: list[str]  # the case's own, less any that are hidden
    earlier_user_messages: int = 0


@dataclass
class Message:
    """What a simulated model says in one turn."""

    text: str = ""
    blocks: list[Invocation] = field(default_factory=list)
    program: str | None = None  # the id of the vendor's program that makes the calls
    code: str | None = None  # of that program, if it begins here
    ends: str | None = None  # the id of one that has finished

    @property
    def only_resumes(self) -> bool:
        return bool(self.program) and self.code is None


def solve(case: Case, hidden: Collection[str] = ()) -> Solution:
    """Raises NoExample where the case does not say what to send or to answer."""
    if case.leaves_the_way_open and not all(part.graphs for part in case.parts):
        raise NoExample("it has an end state, but not the steps that lead there")
    if not (case.checked or case.criteria or case.is_drafted):
        raise NoExample("it has no steps and no answer")
    speakers = [bool(past.user) for past in case.history] + [True]
    user_messages = sum(is_user for is_user, _ in itertools.groupby(speakers))  # those in a row are sent as one
    parts = [_solved(number, part, case, hidden) for number, part in enumerate(case.parts, 1)]
    return Solution(parts, [tool.name for tool in case.tools if tool.name not in hidden], user_messages - 1)


def _solved(number: int, part: Part, case: Case, hidden: Collection[str]) -> SolvedPart:
    """By the first plan that gives every value, and needs no hidden tool."""
    facts = [as_text(value) for fact in example(part.answer) for value in listed(fact)]
    problems = []
    for graph in part.graphs or [Graph([])]:
        try:
            if tool := next((step.tool for step in graph.steps if step.tool in hidden and not step.optional), None):
                raise NoExample(f"the strategy hides {tool}")
            in_order = with_declared_waits(case, number, graph).levels
            levels = [[_invocation(step, case) for step in level if step.tool not in hidden] for level in in_order]
            return SolvedPart(
                part.prompt,
                list(filter(None, levels)),
                "\n".join([_ANSWER, *facts, *filter(None, [part.recorded_answer])]),
            )
        except NoExample as problem:
            problems.append(problem)
    raise problems[0]


def ruling_on(answers: list[str], criteria: int) -> Solution:
    """The simulated judge reads no criterion. It knows only whether a simulated model botched an answer."""
    met = all(answer.startswith(_ANSWER) for answer in answers)
    rulings = [{"criterion": number, "reason": "simulated", "met": met} for number in range(1, criteria + 1)]
    return Solution([SolvedPart("", [], json.dumps({"rulings": rulings}))], [])


def _invocation(step: Step, case: Case) -> Invocation:
    arguments, tool = example(step.args), case.tool(step.tool)
    if tool:
        for name in tool.parameters.get("required", ()):
            if name not in arguments:
                raise NoExample(f"a step gives no value for the required argument '{name}' of {step.tool}")
    return step.tool, arguments


def script(behaviour: str, solution: Solution, offer: Offer, seed: str, said: list[str]) -> list[Message]:
    """Its messages in answer to the last of what the user has said."""
    number, was_nudged = 0, False
    for text in said[1:]:
        was_nudged = not any(
            as_a_line(part.prompt) in as_a_line(text) for part in solution.parts[number + 1 : number + 2]
        )
        number += not was_nudged
    part = solution.parts[number]
    levels, answer = part.levels, part.answer
    if behaviour == "sloppy":
        if (rushed := _rushed_part(solution, seed)) in (number, number + 1):
            levels = [] if rushed == number else [*levels, *solution.parts[number + 1].levels]
        chance = random.Random(f"{seed} {number}" if number else seed)
        if levels and chance.random() < _MISTAKE_RATE / len(solution.parts):
            levels, answer = _with_a_mistake(levels, answer, chance)
    if was_nudged:
        made = [each for level in levels for each in level]
        levels, answer = [left for level in part.levels if (left := [e for e in level if e not in made])], part.answer
    programs = [[[call]] for level in levels for call in level] if behaviour == "stubborn" else [levels][: len(levels)]
    if offer.has_programs:
        return _at_the_vendor(programs, answer, solution, f"sim_program_{len(said)}")
    if runner := _code_runner(offer):
        blocks = [(runner, {"code": python_for(each, solution.tools)}) for each in programs]
        return [*(Message(blocks=[block]) for block in blocks), Message(text=answer)]
    return [*_as_calls(behaviour, levels, solution, offer), Message(text=answer)]


def _at_the_vendor(programs: list[list[list[Invocation]]], answer: str, solution: Solution, name: str) -> list[Message]:
    """A response for each wait of each program. The code is only for show, since nothing runs it."""
    messages, ended = [], None
    for number, levels in enumerate(programs):
        program = f"{name}_{number}"
        messages.append(Message(blocks=levels[0], program=program, code=python_for(levels, solution.tools), ends=ended))
        messages += [Message(blocks=level, program=program) for level in levels[1:]]
        ended = program
    return [*messages, Message(answer, ends=ended)]


def _code_runner(offer: Offer) -> str | None:
    """The one tool on offer, if it is there to run code."""
    match list(offer.schemas.items()):
        case [(name, {"properties": {"code": {"description": "The Python to run"}}})]:
            return str(name)
    return None


def _as_calls(behaviour: str, levels: list[list[Invocation]], solution: Solution, offer: Offer) -> list[Message]:
    added = {name: each for name, each in offer.schemas.items() if name not in solution.tools}
    twins = {tool: name for name in added if (tool := name.rpartition("_")[0]) in offer.schemas}
    twins = {tool: name for tool, name in twins.items() if list(added[name].get("properties", ())) == ["items"]}
    wrapper = Wrapper.among({name: each for name, each in added.items() if name not in twins.values()})
    one_block = offer.serial or behaviour in ("one-at-a-time", "stubborn")
    messages = []
    for level in levels:
        if len(level) == 1 or not one_block:
            messages.append(Message(blocks=level))
        elif wrapper and behaviour != "stubborn":
            messages.append(Message(blocks=[wrapper.holding(level)]))
        else:
            blocks = level if behaviour == "stubborn" else _in_lists(level, twins)
            messages += [Message(blocks=[block]) for block in blocks]
    return messages


def _in_lists(level: list[Invocation], twins: Mapping[str, str]) -> list[Invocation]:
    """Several calls to a tool become one to its twin, in the first one's place."""
    blocks: list[Invocation] = []
    for tool, arguments in level:
        items = [each for name, each in level if name == tool]
        if tool not in twins or len(items) == 1:
            blocks.append((tool, arguments))
        elif (block := (twins[tool], {"items": items})) not in blocks:
            blocks.append(block)
    return blocks


def as_a_line(text: str) -> str:
    """As an agent gets a prompt, and may wrap it."""
    return " ".join(text.split())


def _rushed_part(solution: Solution, seed: str) -> int | None:
    """A later part whose calls it makes before the user has said it."""
    chance = random.Random(f"{seed} rushes")
    later = range(1, len(solution.parts))
    return chance.choice(later) if later and chance.random() < _MISTAKE_RATE / 2 else None


def _with_a_mistake(
    levels: list[list[Invocation]], answer: str, chance: random.Random
) -> tuple[list[list[Invocation]], str]:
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
