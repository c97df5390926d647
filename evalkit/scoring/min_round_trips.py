"""The fewest round trips that a trial's steps need, and one note for each trip beyond them."""

import itertools
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from evalkit.cases.model import Case
from evalkit.matching.flow import draws_on
from evalkit.scoring.assignment import MadeCall
from evalkit.scoring.match_parts import Fit
from evalkit.trial import Turn


@dataclass(eq=False)
class _Placed:
    """A step that is required or was made. It counts in the part where it was made."""

    id: str | None
    made: MadeCall | None
    waits_for: list["_Placed"]

    def __post_init__(self) -> None:
        self.depth: int = 1 + max((each.depth for each in self.waits_for), default=0)
        self.turn = self.made.turn if self.made else 0

    def came_before(self, other: MadeCall | None) -> bool:
        return bool(self.made and other and self.made.moment < other.moment)


class Depths:
    """For each step, the earliest message of its part that could have held it."""

    def __init__(self, case: Case, fits: Mapping[int, Fit]) -> None:
        self._case = case
        self._by_part: dict[int, list[_Placed]] = {number: [] for number in range(1, len(case.parts) + 1)}
        self._seen: set[MadeCall] = set()
        for fit in fits.values():
            self._place(fit)

    def _place(self, fit: Fit) -> None:
        graph = fit.graph
        placed: dict[int, tuple[int, _Placed]] = {}
        for position, earlier in graph.prerequisites.items():
            made = fit.made.get(position)
            if (not made and position not in graph.required) or made in self._seen:
                continue
            part = made.part if made else fit.part
            waits = [
                placed[each][1]
                for each in sorted(earlier & placed.keys())
                if placed[each][0] == part
                if {position, each} <= graph.required or placed[each][1].came_before(made)
            ]
            if made and part < fit.part:
                waits += self._needed_by_an_early(made, graph.steps[position].after)
            placed[position] = part, _Placed(graph.steps[position].id, made, waits)
            self._by_part[part].append(placed[position][1])
            if made:
                self._seen.add(made)

    def _needed_by_an_early(self, made: MadeCall, after: Sequence[str]) -> list[_Placed]:
        """A case need not say that a later part's step follows an earlier one's, so the arguments are asked too."""
        known = " ".join(part.prompt for part in self._case.parts[: made.part])
        return [
            each
            for each in self._by_part[made.part]
            if each.made and each.came_before(made)
            if each.id in after or draws_on(made.call.arguments, each.made.call.output, known)
        ]

    @property
    def min_round_trips(self) -> int:
        return sum(1 + max((each.depth for each in steps), default=0) for steps in self._by_part.values())

    def wasted(self, turns: Sequence[Turn]) -> list[str]:
        """For a correct trial. A message is needed only if it goes deeper than all before it in its part.

        Only a program can go more than one deeper, so without any the others are exactly the trips beyond the minimum.
        """
        by_turn: defaultdict[int, list[_Placed]] = defaultdict(list)
        for step in sorted((each for steps in self._by_part.values() for each in steps), key=lambda each: -each.depth):
            by_turn[step.turn].append(step)
        reached_in: dict[int, int] = {}  # a depth: the part's first message that went so deep
        notes = []
        for number, (turn, following) in enumerate(itertools.pairwise(turns), 1):
            steps, cost = by_turn[number], f"Message {number} cost a round trip"
            if following.part != turn.part:
                reached_in = {}
            elif following.user is not None and not self._case.is_for_an_agent:
                notes.append(f"{cost}: it stopped with a step unmade.")
            elif not steps:
                notes.append(f"{cost} and met no step.")
            elif steps[0].depth in reached_in:
                notes.append(f"{cost}: {_could_have(steps, reached_in)}.")
            else:
                reached_in = dict.fromkeys(range(1, steps[0].depth + 1), number) | reached_in
        return notes


def _could_have(steps: list[_Placed], reached_in: Mapping[int, int]) -> str:
    target = reached_in[steps[0].depth]
    late = list({each: None for step in steps for each in step.waits_for if each.turn >= target})
    text = f"{_named(steps)} could have gone in message {target}"
    if not late:
        return text
    earlier = reached_in[max(each.depth for each in late)]
    return f"{text}, had {_named(late)} gone {'by' if late[1:] else 'in'} message {earlier}"


def _named(steps: list[_Placed]) -> str:
    first = steps[0].made.call.brief if steps[0].made else ""
    return first + (f" and {len(steps) - 1} more" if steps[1:] else "")
