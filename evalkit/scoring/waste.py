"""The fewest round trips that a trial's steps need, and one note for each trip beyond them."""

from collections.abc import Mapping, Sequence

from evalkit.cases.model import Case
from evalkit.scoring.assignment import Assignment, MadeCall


class Depths:
    """For each step that is required or was made, the earliest message that could have held it."""

    def __init__(self, case: Case, calls: Sequence[MadeCall], assignment: Assignment) -> None:
        required = {position for position, step in enumerate(case.steps or ()) if not step.optional}
        self._made = {position: calls[number] for position, number in assignment.items()}
        self._waits_for: dict[int, list[int]] = {}
        self._depth: dict[int, int] = {}
        for step, earlier in case.prerequisites().items():
            if step in required or step in self._made:
                waits = [each for each in sorted(earlier) if {step, each} <= required or self._came_before(each, step)]
                self._waits_for[step] = waits
                self._depth[step] = 1 + max((self._depth[each] for each in waits), default=0)

    def _came_before(self, first: int, second: int) -> bool:
        return first in self._made and second in self._made and self._made[first].turn < self._made[second].turn

    @property
    def min_round_trips(self) -> int:
        return 1 + max(self._depth.values(), default=0)

    def wasted(self, round_trips: int) -> list[str]:
        """For a correct trial. A message is needed only if it goes deeper than all before it, and it can go one deeper.

        So the others are exactly as many as the trips beyond the minimum.
        """
        by_turn: dict[int, list[int]] = {}
        for step in sorted(self._made, key=lambda step: (-self._depth[step], step)):
            by_turn.setdefault(self._made[step].turn, []).append(step)
        reached_in: dict[int, int] = {}  # a depth: the first message that went so deep
        notes = []
        for turn in range(1, round_trips):
            steps = by_turn.get(turn)
            if not steps:
                notes.append(f"Message {turn} cost a round trip and met no step.")
            elif reached_in.setdefault(self._depth[steps[0]], turn) != turn:
                notes.append(f"Message {turn} cost a round trip: {self._could_have(steps, reached_in)}.")
        return notes

    def _could_have(self, steps: list[int], reached_in: Mapping[int, int]) -> str:
        target = reached_in[self._depth[steps[0]]]
        late = list({each: None for step in steps for each in self._waits_for[step] if self._made[each].turn >= target})
        text = f"{self._named(steps)} could have gone in message {target}"
        if not late:
            return text
        earlier = reached_in[max(self._depth[each] for each in late)]
        return f"{text}, had {self._named(late)} gone {'by' if late[1:] else 'in'} message {earlier}"

    def _named(self, steps: list[int]) -> str:
        return self._made[steps[0]].call.brief + (f" and {len(steps) - 1} more" if steps[1:] else "")
