"""Tells an agent's conversation with its user from its retries and its side requests."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

from evalkit.cases.model import Case
from evalkit.effects.names import is_a_handoff, is_an_answer
from evalkit.matching.spellings import fold
from evalkit.traces.fingerprints import last_reply
from evalkit.traces.joining import joined
from evalkit.traces.observed import ObservedRequest
from evalkit.trial import Turn


@dataclass(eq=False)
class Thread:
    """Requests of which each continues the one before, with the failed attempts among them."""

    rounds: list[ObservedRequest]

    @property
    def answered(self) -> list[ObservedRequest]:
        return [each for each in self.rounds if each.turn]

    @property
    def began(self) -> float:
        return self.rounds[0].start or 0

    @property
    def last_asked(self) -> float:
        return self.rounds[-1].start or 0

    @property
    def awaited(self) -> list[str]:
        """The tools whose results its model has yet to see."""
        return _called_in(self.answered[-1]) if self.answered else []

    @property
    def makes_calls(self) -> bool:
        return any(map(_called_in, self.answered))

    def was_waiting_at(self, moment: float) -> bool:
        """For its tools, one of which may be another agent."""
        pairs = itertools.pairwise(self.rounds)
        return any(a.tools and a.turn and a.turn.blocks and (a.start or 0) < moment < (b.start or 0) for a, b in pairs)


@dataclass
class Sorted:
    """An agent's requests, by the part that they play."""

    main: list[Thread]
    side: list[Thread]
    discarded: list[Turn]  # replies that the agent asked for again


def says(current: ObservedRequest, prompt: str) -> bool:
    """Whether the request is the first to carry this message of the user's."""
    news = current.history[last_reply(current.history)[1] :]
    return _plain(prompt) in _plain(" ".join(each.text for each in news))


def has_the_history(first: ObservedRequest, case: Case) -> bool:
    """An agent may trim it, so the last of what was said will do. It may also put it in its prompt."""
    said = [past.user or past.assistant for past in case.history if past.user or past.assistant][-2:]
    sent = _plain(" ".join([first.system, *(each.text for each in first.history)]))
    return not said or bool(first.previous_id) or any(_plain(each or "") in sent for each in said)


def turn_starts(rounds: Sequence[ObservedRequest], turns: Sequence[Turn]) -> list[float]:
    """When each turn's request came."""
    starts = {id(each.turn): each.start or 0 for each in rounds}
    return [starts[id(turn)] for turn in turns]


def _called_in(current: ObservedRequest) -> list[str]:
    return [block.name for block in current.turn.blocks if not is_an_answer(block.name)] if current.turn else []


def _plain(text: str) -> str:
    return " ".join(fold(text).split())


def sort_requests(observed: Sequence[ObservedRequest], case: Case) -> Sorted:
    threads, discarded = _threads(observed)
    outer = [each for each in threads if not any(other.was_waiting_at(each.began) for other in threads)]
    strands = _strands(outer)
    main: list[Thread] = []
    chosen: list[Thread] = []
    for part in case.parts:
        if any(says(each, part.prompt) for each in _rounds(chosen)):
            continue
        later = [each for each in strands if not main or each[0].began > main[-1].last_asked]
        fitting = [strand for strand in later if any(says(each, part.prompt) for each in _rounds(strand))]
        if candidates := fitting or (later if not main else []):
            main += (chosen := max(candidates, key=lambda strand: _likeness(strand, case)))
    return Sorted(main, [thread for thread in threads if thread not in main], discarded)


def _threads(observed: Sequence[ObservedRequest]) -> tuple[list[Thread], list[Turn]]:
    """And the replies that the agent asked for again."""
    threads: list[Thread] = []
    discarded: list[Turn] = []
    for first, *rest in sorted(_joined(observed), key=lambda rounds: rounds[0].start or 0):
        earlier = next((each for each in reversed(threads) if _ask_the_same(each.rounds[-1], first)), None)
        if earlier is None:
            threads.append(Thread([first, *rest]))
            continue
        if (last := earlier.rounds[-1]).turn:
            discarded.append(last.turn)
            last.turn, last.failure = None, "the agent asked again"
        earlier.rounds += [first, *rest]
    return threads, discarded


def _joined(observed: Sequence[ObservedRequest]) -> list[list[ObservedRequest]]:
    """A request that drops the tools to ask for a title or a summary holds the history too, and is no part of it."""
    threads = joined(observed)
    asides = {
        id(current)
        for rounds in threads
        for last, current in itertools.pairwise(rounds)
        if last.tools and not current.tools and not _called_in(last)
    }
    if not asides:
        return threads
    return _joined([each for each in observed if id(each) not in asides]) + joined(
        [e for e in observed if id(e) in asides]
    )


def _ask_the_same(one: ObservedRequest, other: ObservedRequest) -> bool:
    return all(getattr(one, name) == getattr(other, name) for name in ("history", "previous_id", "system", "tools"))


def _strands(threads: Sequence[Thread]) -> list[list[Thread]]:
    """Threads of which each goes on with the work of the one before, on a history of its own."""
    strands: list[list[Thread]] = []
    for thread in threads:
        earlier = (each for each in reversed(strands) if _goes_on_from(each[-1], thread))
        if strand := next(earlier, None):
            strand.append(thread)
        else:
            strands.append([thread])
    return strands


def _goes_on_from(before: Thread, after: Thread) -> bool:
    """After a handoff, with its results summed up or folded into a prompt, or all over again."""
    if not before.answered or after.began <= before.last_asked:
        return False
    last, first = before.answered[-1], after.rounds[0]
    has_the_same_tools = bool(last.tools) and _offered_in([last]) == _offered_in([first])
    if before.awaited:
        return has_the_same_tools or any(map(is_a_handoff, before.awaited))
    return has_the_same_tools and last.system == first.system and before.makes_calls and after.makes_calls


def _rounds(strand: Sequence[Thread]) -> list[ObservedRequest]:
    return [each for thread in strand for each in thread.rounds]


def _offered_in(rounds: Sequence[ObservedRequest]) -> set[str]:
    return {tool["name"] for each in rounds for tool in each.tools}


def _likeness(strand: Sequence[Thread], case: Case) -> tuple[bool, bool, int, float]:
    """A title or a guardrail also sees the prompt, but not the tools."""
    offered = _offered_in(_rounds(strand))
    has_the_tools = any(step.tool in offered for step in case.all_steps)
    return has_the_tools, bool(offered), sum(len(each.answered) for each in strand), -strand[0].began
