"""Fits a trial's calls to its case, a part at a time, so that plans do not multiply across parts."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from evalkit.cases.model import Case
from evalkit.cases.steps import Graph, Step
from evalkit.scoring.assignment import MadeCall, best_assignment, meets, too_early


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
        return [made for made in self.made.values() if made.had_effect and made.part < self.part]


class Fitter:
    def __init__(self, case: Case) -> None:
        self._case, self._parts = case, case.parts
        self._spare: defaultdict[str, list[MadeCall]] = defaultdict(list)  # by tool, what a later part may claim
        self._made_by_id: dict[str, MadeCall] = {}

    def fit(self, part: int, calls: Sequence[MadeCall]) -> Fit | None:
        """Takes each part in turn, with its own calls. None where any call may be right."""
        fits = [self._fit(part, graph, calls) for graph in self._case.graphs_of(self._parts[part - 1])]
        best = min(fits, key=lambda fit: self._misfit(fit, calls), default=None)
        for made in calls:
            self._spare[made.call.name].append(made)
        for position, made in best.made.items() if best else ():
            assert best is not None
            if position in best.graph.required or made.side_effects:
                self._spare[made.call.name].remove(made)
            if name := best.graph.steps[position].id:
                self._made_by_id[name] = made
        return best

    def _fit(self, part: int, graph: Graph, own: Sequence[MadeCall]) -> Fit:
        steps = graph.steps
        early = {
            made: None for step in steps for made in self._spare.get(step.tool, ()) if meets(self._case, step, made)
        }
        calls = [*early, *own]
        assignment = best_assignment(self._case, graph, calls)
        made = {position: calls[number] for position, number in assignment.items()}
        out_of_order = [
            (made[step], made[earlier]) for step, earlier in dict(too_early(graph, calls, assignment)).items()
        ]
        own_ids = {step.id for step in steps}
        for position in graph.required & made.keys():
            needed = (self._made_by_id.get(name) for name in steps[position].after if name not in own_ids)
            out_of_order += [(made[position], each) for each in needed if each and each.turn >= made[position].turn]
        return Fit(part, graph, made, out_of_order)

    def _misfit(self, fit: Fit, own: Sequence[MadeCall]) -> tuple[int, ...]:
        """Faults that fail it, then other calls. Of plans that fit alike, the shortest sets the minimum."""
        used = set(fit.made.values())
        others = [made for made in own if made not in used]
        failing = sum(made.had_effect or self._case.exact_calls for made in others)
        failing += len(fit.missing) + len(fit.out_of_order)  # a hasty effect fails it under any plan
        return failing, len(others), len(fit.graph.levels)


def fit_parts(case: Case, calls: Sequence[MadeCall]) -> dict[int, Fit]:
    by_part: defaultdict[int, list[MadeCall]] = defaultdict(list)
    for made in calls:
        by_part[made.part].append(made)
    fitter = Fitter(case)
    fits = (fitter.fit(number, by_part[number]) for number in range(1, len(case.parts) + 1))
    return {fit.part: fit for fit in fits if fit}
