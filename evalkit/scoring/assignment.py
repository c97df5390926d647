"""Matches calls to steps so that the model gets the best reading of what it did, whatever the order."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.optimize import linear_sum_assignment

from evalkit.cases.implied_waits import held_in
from evalkit.cases.model import Case
from evalkit.cases.steps import Graph, Step
from evalkit.effects.names import names_a_change
from evalkit.matching.matchers import result_matches
from evalkit.trial import TOOL_FAILURES, Call, Trial

Assignment = dict[int, int]  # a step's position: a call's position
_SEARCH_LIMIT = 50_000


@dataclass(frozen=True, eq=False)
class MadeCall:
    """A call, with its place in the conversation."""

    call: Call
    turn: int
    part: int
    side_effects: bool
    by_a_sub_agent: bool = False

    @property
    def moment(self) -> tuple[int, int]:
        """A call can have seen the results of those with an earlier one."""
        return self.turn, self.call.wave

    @cached_property
    def held(self) -> set[str]:
        """The values that its result gave the model."""
        return held_in(self.call.error or self.call.output)

    @property
    def had_effect(self) -> bool:
        return self.side_effects and not self.call.error

    @property
    def tried_an_effect(self) -> bool:
        """It reached its tool, whether or not that then refused."""
        return self.side_effects and self.call.error_kind in (None, *TOOL_FAILURES)

    @property
    def doubt(self) -> str:
        """A sentence for a side effect of which nobody knows whether it happened."""
        was_cut_off = self.side_effects and self.call.error_kind == "timed_out"
        return f"{self.call.brief} timed out, but may have taken effect." if was_cut_off else ""


def made_calls(trial: Trial, case: Case, skipped_turns: int = 0) -> list[MadeCall]:
    turns = enumerate(trial.turns[skipped_turns:], skipped_turns + 1)
    made = [MadeCall(call, n, turn.part, _has_side_effects(call, case)) for n, turn in turns for call in turn.calls]
    for turn in trial.side_turns:
        for call in filter(lambda call: _may_have_run(call, case), turn.calls):
            made.append(MadeCall(call, turn.after_turn, turn.part, _has_side_effects(call, case), by_a_sub_agent=True))
    return sorted(made, key=lambda each: each.moment) if trial.side_turns else made


def _has_side_effects(call: Call, case: Case) -> bool:
    """Where a sub-agent did the work, its own calls are the effects."""
    tool = case.tool(call.name)
    return case.has_side_effects(call.name, call.arguments) and not (
        call.delegates and not (tool and tool.side_effects)
    )


def _may_have_run(call: Call, case: Case) -> bool:
    """A guardrail gives its verdict as a call that nothing answers. But a sub-agent may also stop after its tool."""
    return bool(call.error or call.output is not None or case.tool(call.name) or names_a_change(call.name))


def meets(case: Case, step: Step, made: MadeCall) -> bool:
    call = made.call
    if call.name != step.tool or call.error_kind in ("unknown_tool", "cancelled"):
        return False
    if not call.error:
        if step.result is not None:
            is_ours_no_more = case.is_for_an_agent and bool((tool := case.tool(step.tool)) and tool.replaces_a_builtin)
            return result_matches(step.result, call.output, case.zone) or (
                is_ours_no_more and case.accepts(step, call.arguments)
            )
        return case.accepts(step, call.arguments)
    # A look-up that the tool failed was still the right call. An effect that did not happen was not made.
    was_right = call.error_kind in TOOL_FAILURES and not made.side_effects and step.result is None
    return (was_right or step.error is not None) and case.accepts(step, call.arguments)


def too_early(graph: Graph, calls: Sequence[MadeCall], assignment: Assignment) -> list[tuple[int, int]]:
    """Pairs of a step and a step that it should have waited for. Optional steps are on neither side."""
    return [pair for pair in _not_waited_for(graph, calls, assignment) if graph.required.issuperset(pair)]


def _not_waited_for(graph: Graph, calls: Sequence[MadeCall], assignment: Assignment) -> list[tuple[int, int]]:
    moments = {step: calls[number].moment for step, number in assignment.items()}
    return [
        (step, earlier)
        for step, prerequisites in graph.prerequisites.items()
        if step in moments
        for earlier in sorted(prerequisites)
        if earlier in moments and moments[step] <= moments[earlier]
    ]


def best_assignment(case: Case, graph: Graph, calls: Sequence[MadeCall]) -> Assignment:
    steps = graph.steps
    candidates = [[number for number, made in enumerate(calls) if meets(case, step, made)] for step in steps]
    every = [number for numbers in candidates for number in numbers]
    if len(every) == len(set(every)) and all(len(numbers) <= 1 for numbers in candidates):
        return {position: numbers[0] for position, numbers in enumerate(candidates) if numbers}
    assignment = _heaviest(steps, calls, candidates)
    if too_early(graph, calls, assignment):
        assignment = _in_order(graph, calls, candidates) or assignment
    if len(graph.required) < len(steps) and _not_waited_for(graph, calls, assignment):
        return _untangled(graph, calls, candidates, assignment)
    return assignment


def _untangled(
    graph: Graph, calls: Sequence[MadeCall], candidates: Sequence[Sequence[int]], assignment: Assignment
) -> Assignment:
    """An optional step's edges count only where the model waited, so alike steps get their calls in its order."""

    def disorder(chosen: Assignment) -> tuple[int, int]:
        pairs = _not_waited_for(graph, calls, chosen)
        return sum(map(graph.required.issuperset, pairs)), len(pairs)

    claims = Counter(number for numbers in candidates for number in numbers)
    alike: defaultdict[tuple[str, bool], list[int]] = defaultdict(list)
    for position, step in enumerate(graph.steps):
        is_contested = any(claims[number] > 1 for number in candidates[position])
        if is_contested and (position in assignment or step.optional):
            alike[step.tool, step.error is None].append(position)
    for positions in alike.values():
        assignment = min(assignment, _dealt_again(graph, calls, candidates, assignment, positions), key=disorder)
    return assignment


def _dealt_again(
    graph: Graph,
    calls: Sequence[MadeCall],
    candidates: Sequence[Sequence[int]],
    assignment: Assignment,
    positions: Sequence[int],
) -> Assignment:
    """The calls of these steps. By rank: required steps, edges to the other steps, later calls for later steps."""
    others = {step: number for step, number in assignment.items() if step not in positions}
    numbers = sorted((assignment[step] for step in assignment.keys() - others), key=lambda n: (calls[n].moment, n))
    weights, prerequisites = np.full((len(positions), len(numbers)), -np.inf), graph.prerequisites
    for row, step in enumerate(positions):
        before = [calls[number].moment for other, number in others.items() if other in prerequisites[step]]
        after = [calls[number].moment for other, number in others.items() if step in prerequisites[other]]
        depth = len(prerequisites[step]) / len(graph.steps)
        for column, number in enumerate(numbers):
            if number in candidates[step]:
                moment = calls[number].moment
                broken = sum(each >= moment for each in before) + sum(each <= moment for each in after)
                weights[row, column] = 1e6 * (step in graph.required) - broken + depth * column / len(numbers) ** 2
    rows, columns = linear_sum_assignment(weights, maximize=True)
    return others | {positions[int(row)]: numbers[int(column)] for row, column in zip(rows, columns, strict=True)}


def _heaviest(steps: Sequence[Step], calls: Sequence[MadeCall], candidates: Sequence[Sequence[int]]) -> Assignment:
    """By rank: required steps, effects accounted for, optional steps, the latest part, no error, early calls."""
    weights, last_part = np.zeros((len(steps), len(calls))), max(made.part for made in calls)
    for position, (step, numbers) in enumerate(zip(steps, candidates, strict=True)):
        for number in numbers:
            made = calls[number]
            as_expected = bool(made.call.error) == (step.error is not None)
            weight = (
                1e12 * (not step.optional)
                + 1e9 * made.had_effect
                + 1e6
                + 1e4 * (made.part == last_part)
                + 1e3 * as_expected
            )
            weights[position, number] = weight - made.turn - made.call.wave / (1 + made.call.wave)
    rows, columns = linear_sum_assignment(weights, maximize=True)
    return {int(row): int(column) for row, column in zip(rows, columns, strict=True) if weights[row, column]}


def _in_order(graph: Graph, calls: Sequence[MadeCall], candidates: Sequence[Sequence[int]]) -> Assignment | None:
    """Search for an assignment that meets every required step in time and accounts for every effect."""
    steps, prerequisites = graph.steps, graph.prerequisites
    ordered = {each for step, earlier in prerequisites.items() if earlier for each in (step, *earlier)}
    linked = [step for step in prerequisites if step in ordered and not steps[step].optional]
    effects = {number for numbers in candidates for number in numbers if calls[number].had_effect}
    kind = [(made.moment, made.had_effect, tuple(n in each for each in candidates)) for n, made in enumerate(calls)]
    fallback: list[Assignment] = []
    visits = 0

    def extend(chosen: Assignment) -> Assignment | None:
        nonlocal visits
        visits += 1
        if len(chosen) == len(linked):
            whole = _heaviest(
                steps,
                calls,
                [
                    [chosen[n]] if n in chosen else [c for c in each if c not in chosen.values()]
                    for n, each in enumerate(candidates)
                ],
            )
            if not graph.required <= whole.keys():
                return None
            fallback.append(whole)
            return whole if effects <= set(whole.values()) else None
        step = linked[len(chosen)]
        after = max((calls[chosen[each]].moment for each in prerequisites[step] if each in chosen), default=(0, 0))
        free = [n for n in candidates[step] if calls[n].moment > after and n not in chosen.values()]
        for number in {kind[n]: n for n in free}.values():  # calls of one kind are interchangeable
            if visits < _SEARCH_LIMIT and (found := extend(chosen | {step: number})):
                return found
        return None

    return extend({}) or next(iter(fallback), None)
