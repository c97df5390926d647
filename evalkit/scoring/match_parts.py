"""Fits a trial's calls to its case, a part at a time, so that plans do not multiply across parts."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from evalkit.cases.implied_waits import holders_of_needs, holds
from evalkit.cases.model import Case
from evalkit.cases.steps import Graph, Step
from evalkit.scoring.assignment import MadeCall, best_assignment, meets, too_early
from evalkit.scoring.step_index import Key, StepsByKey, key_of, keys_of


@dataclass
class Fit:
    """One part's steps, and the calls that met them. Some of those may have been made in an earlier part."""

    part: int
    graph: Graph
    made: dict[int, MadeCall]  # by the step's position
    out_of_order: list[tuple[MadeCall, MadeCall]]  # a call, and one that it should have waited for

    @property
    def missing(self) -> list[Step]:
        return [self.graph.steps[position] for position in sorted(self.graph.required - self.made.keys())]

    @property
    def hasty_effects(self) -> list[MadeCall]:
        return [made for made in self.made.values() if made.tried_an_effect and made.part < self.part]


class Fitter:
    """Matches calls to steps, and carries spare calls on to later parts."""

    def __init__(self, case: Case) -> None:
        self._case, self._parts = case, case.parts
        self._spare: defaultdict[Key, dict[MadeCall, None]] = defaultdict(dict)  # what a later part may claim
        self._made_by_id: dict[str, MadeCall] = {}
        self._so_far: list[MadeCall] = []

    @cached_property
    def _steps(self) -> StepsByKey:
        return StepsByKey.of(self._case)

    def fit(self, part: int, calls: Sequence[MadeCall]) -> Fit | None:
        """Takes each part in turn, with its own calls. None where any call may be right."""
        self._so_far += calls
        fits = [self._fit(part, graph, calls) for graph in self._case.graphs_of(self._parts[part - 1])]
        best = min(fits, key=lambda fit: self._misfit(fit, calls)) if fits[1:] else next(iter(fits), None)
        if part < len(self._parts):
            self._hand_on(best, calls)
        return best

    def _hand_on(self, fit: Fit | None, calls: Sequence[MadeCall]) -> None:
        for made in calls:
            for key in keys_of(made.call):
                self._spare[key][made] = None
        if fit is None:
            return
        for position, made in fit.made.items():
            if position in fit.graph.required or made.side_effects:
                for key in keys_of(made.call):
                    del self._spare[key][made]
            if name := fit.graph.steps[position].id:
                self._made_by_id[name] = made

    def _fit(self, part: int, graph: Graph, own: Sequence[MadeCall]) -> Fit:
        steps, own_ids = graph.steps, {step.id for step in graph.steps}

        def overtaken(step: Step, made: MadeCall) -> list[MadeCall]:
            needed = (self._made_by_id.get(name) for name in step.after if name not in own_ids)
            return [each for each in needed if each and each.moment >= made.moment]

        early: dict[MadeCall, None] = {}
        if self._spare:
            for step in steps:
                fitting = [made for made in self._spare.get(key_of(step), ()) if self._meets_early(step, made)]
                early |= dict.fromkeys([made for made in fitting if not overtaken(step, made)] or fitting)
        calls = [*early, *own]
        assignment = best_assignment(self._case, graph, calls)
        made = {position: calls[number] for position, number in assignment.items()}
        graph = self._with_implied_waits(part, graph, made)
        hurried = dict(too_early(graph, calls, assignment))
        out_of_order = [(made[step], made[earlier]) for step, earlier in hurried.items()]
        for position in graph.required & made.keys():
            out_of_order += [(made[position], each) for each in overtaken(steps[position], made[position])]
        return Fit(part, graph, made, out_of_order)

    def _with_implied_waits(self, part: int, graph: Graph, made: dict[int, MadeCall]) -> Graph:
        """A side effect waits for the first step that gave a value of its own, unless another call had given that."""
        effects = {position: each for position, each in made.items() if each.side_effects and len(made) > 1}
        results = {position: each.held for position, each in made.items()} if effects else {}
        for position, effect in effects.items():
            for value, holders in holders_of_needs(self._case, part, graph, position, effect.call.arguments, results):
                first, own = min(holders, key=lambda each: made[each].moment), {made[each] for each in holders}
                others = (each for each in reversed(self._so_far) if each.moment < effect.moment and each not in own)
                if not any(holds(each.held, value) for each in others):
                    graph = graph.with_wait(position, first)
        return graph

    def _meets_early(self, step: Step, made: MadeCall) -> bool:
        """Not if the answer has changed since."""
        tool = self._case.tool(step.tool)
        is_declared = bool(tool and tool.answers_from_steps and not made.side_effects and step.returns is not None)
        return meets(self._case, step, made) and not (is_declared and made.call.output != step.returns)

    def _misfit(self, fit: Fit, own: Sequence[MadeCall]) -> tuple[int, ...]:
        """Faults that fail it, then calls that no part wants. Of plans that fit alike, the shortest wins."""
        used = set(fit.made.values())
        others = [made for made in own if made not in used and not self._is_wanted_later(made)]
        failing = sum(made.had_effect or self._case.exact_calls for made in others)
        failing += len(fit.missing) + len(fit.out_of_order)  # a hasty effect fails it under any plan
        return failing, len(others), sum(map(self._is_wanted_later, used)), len(fit.graph.levels)

    def _is_wanted_later(self, made: MadeCall) -> bool:
        near = self._steps.near(made.call) if made.part < len(self._parts) and not made.side_effects else ()
        return any(part > made.part and self._meets_early(step, made) for part, step in near)


def fit_parts(case: Case, calls: Sequence[MadeCall]) -> dict[int, Fit]:
    by_part: defaultdict[int, list[MadeCall]] = defaultdict(list)
    for made in calls:
        by_part[made.part].append(made)
    fitter = Fitter(case)
    fits = (fitter.fit(number, by_part[number]) for number in range(1, len(case.parts) + 1))
    return {fit.part: fit for fit in fits if fit}
