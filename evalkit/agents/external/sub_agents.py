"""Places an agent's side requests in its conversation, so that what a sub-agent does is scored too."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from evalkit.agents.external.calls import read_calls
from evalkit.agents.external.main_conversation import Thread, says, turn_starts
from evalkit.effects.deciding import depends_on_its_command, has_side_effects
from evalkit.effects.names import names_a_change, names_an_agent
from evalkit.planning.planned import PlannedTrial
from evalkit.traces.observed import Conversation, ObservedRequest
from evalkit.trial import Turn


def side_turns(
    planned: PlannedTrial, threads: Sequence[Thread], main: Sequence[ObservedRequest], turns: Sequence[Turn]
) -> list[Turn]:
    starts, prompts = turn_starts(main, turns), [part.prompt for part in planned.case.parts]
    placed: list[tuple[float, Turn]] = []
    begun_after: defaultdict[int, list[Thread]] = defaultdict(list)
    for thread in threads:
        own = read_calls(planned, Conversation("", thread.rounds)).turns
        begun_after[sum(start <= thread.began for start in starts)].append(thread)
        for start, turn in zip(turn_starts(thread.rounds, own), own, strict=True):
            turn.after_turn = sum(each <= start for each in starts)
            last = turns[turn.after_turn - 1] if turn.after_turn else Turn(stop="tool_calls")
            has_the_next = last.stop == "end" and any(
                says(each, prompt) for each in thread.rounds for prompt in prompts[last.part :][:1]
            )
            turn.part = last.part + has_the_next
            placed.append((start, turn))
    waves: Counter[int] = Counter()
    for _, turn in sorted(placed, key=lambda each: each[0]):
        waves[turn.after_turn] += 1
        for call in turn.calls:
            call.wave = waves[turn.after_turn]
    for number, turn in enumerate(turns, 1):
        _mark_delegations(turn, begun_after[number])
    return [turn for _, turn in placed]


def _mark_delegations(turn: Turn, threads: Sequence[Thread]) -> None:
    """A call is one if it is named so, or if a sub-agent with tools began for each call whose name tells nothing."""
    unknown = [
        call
        for call in turn.calls
        if has_side_effects(call.name, call.arguments)
        and (names_an_agent(call.name) or not (names_a_change(call.name) or depends_on_its_command(call.name)))
    ]
    is_each_explained = sum(bool(thread.rounds[0].tools) for thread in threads) >= len(unknown)
    if threads:
        for call in unknown:
            call.delegates = is_each_explained or names_an_agent(call.name)
