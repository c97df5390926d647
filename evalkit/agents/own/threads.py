"""Tells an agent's conversation with its user from its retries and its side requests."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field

from evalkit.auditing.sightings import Sighting
from evalkit.auditing.threads import Marks, last_reply, marks_of
from evalkit.cases.model import Case
from evalkit.cases.spellings import fold
from evalkit.tools.names import is_a_handoff
from evalkit.trace import Turn

_WAYS = (("exact", "exact"), ("call", "call"), ("loose", "loose"), ("reply", "reply"), ("older_call", "call"))


@dataclass(eq=False)
class Thread:
    """Requests of which each continues the one before, with the failed attempts among them."""

    rounds: list[Sighting] = field(default_factory=list)
    asks: object = None  # what its last request asked
    gives: Marks = field(default_factory=Marks)

    @property
    def answered(self) -> list[Sighting]:
        return [each for each in self.rounds if each.turn]

    @property
    def is_in_mid_air(self) -> bool:
        return bool((last := self.rounds[-1].turn) and last.blocks)

    def was_waiting_at(self, moment: float) -> bool:
        """For its tools, one of which may be another agent."""
        pairs = itertools.pairwise(self.rounds)
        return any(a.tools and a.turn and a.turn.blocks and (a.start or 0) < moment < (b.start or 0) for a, b in pairs)


@dataclass
class Sorted:
    main: list[Thread]
    side: list[Turn]


def says(current: Sighting, prompt: str) -> bool:
    """Whether the request is the first to carry this message of the user's."""
    news = current.history[last_reply(current.history)[1] :]
    return _plain(prompt) in _plain(" ".join(each.text for each in news))


def _plain(text: str) -> str:
    return " ".join(fold(text).split())


def sort_requests(sightings: Sequence[Sighting], case: Case) -> Sorted:
    threads, side = _threads(sightings)
    outer = [each for each in threads if not any(other.was_waiting_at(each.rounds[0].start or 0) for other in threads)]
    main: list[Thread] = []
    for part in case.parts:
        if any(says(each, part.prompt) for thread in main[-1:] for each in thread.rounds):
            continue
        later = [each for each in outer if not main or (each.rounds[0].start or 0) > (main[-1].rounds[-1].start or 0)]
        fitting = [thread for thread in later if any(says(each, part.prompt) for each in thread.rounds)]
        if candidates := fitting or (later if not main else []):
            main.append(max(candidates, key=lambda thread: _likeness(thread, case)))
        while main and main[-1].is_in_mid_air and (taking_over := _next_after(main[-1], outer)):
            main.append(taking_over)
    side += [each.turn for thread in threads if thread not in main for each in thread.rounds if each.turn]
    return Sorted(main, side)


def _threads(sightings: Sequence[Sighting]) -> tuple[list[Thread], list[Turn]]:
    """And the replies that the agent asked for again."""
    threads: list[Thread] = []
    discarded: list[Turn] = []
    for current in sightings:
        needs, history, gives = marks_of(current)
        asks = history, current.previous_id, current.system, current.tools
        thread = next((each for each in reversed(threads) if each.asks == asks), None)
        if thread and (last := thread.rounds[-1]).turn:
            discarded.append(last.turn)
            last.turn, last.failure = None, "the agent asked again"
        thread = thread or _continued(threads, current, needs)
        if thread is None:
            threads.append(thread := Thread())
        thread.rounds.append(current)
        thread.asks, thread.gives = asks, gives if current.turn else thread.gives
    return threads, discarded


def _continued(threads: Sequence[Thread], current: Sighting, needs: Marks) -> Thread | None:
    """A request that drops the tools to ask for a title or a summary holds the history too, and is no part of it."""
    free = [each for each in reversed(threads) if each.answered and not _is_about(each, current)]
    if current.previous_id:
        return next((each for each in free if each.answered[-1].response_id == current.previous_id), None)
    found = (
        each
        for need, give in _WAYS
        for each in free
        if (mark := getattr(needs, need)) and mark == getattr(each.gives, give)
    )
    return next(found, None)


def _is_about(thread: Thread, current: Sighting) -> bool:
    last = thread.answered[-1]
    return bool(last.tools and not current.tools and last.turn and not last.turn.blocks)


def _likeness(thread: Thread, case: Case) -> tuple[bool, bool, int, float]:
    """A title or a guardrail also sees the prompt, but not the tools."""
    offered = {tool["name"] for each in thread.rounds for tool in each.tools}
    has_the_tools = any(step.tool in offered for step in case.all_steps)
    return has_the_tools, bool(offered), len(thread.answered), -(thread.rounds[0].start or 0)


def _next_after(thread: Thread, threads: Sequence[Thread]) -> Thread | None:
    """A handoff may start the next agent on a history of its own."""
    last = thread.rounds[-1].turn
    if last is None or not any(is_a_handoff(block.name) for block in last.blocks):
        return None
    return next((each for each in threads if (each.rounds[0].start or 0) > (thread.rounds[-1].start or 0)), None)
