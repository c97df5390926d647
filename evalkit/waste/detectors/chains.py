"""A call that only passes on the result before it, so that one tool could do both."""

import itertools
from collections import Counter
from collections.abc import Iterator

from evalkit.trial import Opportunity, Trial
from evalkit.waste.dependence import Link, tools_of
from evalkit.waste.detector import Detector
from evalkit.waste.examined import Examined
from evalkit.waste.kind import Kind
from evalkit.waste.tally import Tallies

CHAIN = Kind(
    "chain",
    "{last} only passes on the result of {first} in {where}. One call for both {would} save",
    "only passes on the result of message {other}",
    "Offer one tool that does both, or let the model write code that calls them.",
    "Write a script that does both, and name it in {rules}.",
    moves_calls=True,
    needs_the_whole_audit=True,
    brief="Merge {tools} into one tool.",
)


class Chains(Detector):
    """It is reported only if it holds in most of the conversations where the one tool follows the other."""

    kinds, order = (CHAIN,), 30

    def __init__(self) -> None:
        self._with_the_pair: Counter[tuple[str, ...]] = Counter()

    def find(self, conversation: Examined) -> Iterator[Opportunity]:
        links, messages = conversation.links, conversation.messages()

        def only_passes_on(link: Link) -> bool:
            follows = link.shown_after < link.turn - 1 and link.is_explained
            return follows and any(links[n].turn == link.turn - 1 and not links[n].call.error for n in link.copies_from)

        for turn, own in messages.items():
            pair = [*tools_of(messages.get(turn - 1, ())), *tools_of(own)]
            if len(pair) == len(set(pair)) == 2 and all(map(only_passes_on, own)):
                yield conversation.without_turn(turn, CHAIN, pair, other_turn=turn - 1, is_sure=False)

    def observe(self, trial: Trial) -> None:
        pairs = ((one, other) for one, other in itertools.pairwise(trial.turns) if one.calls and other.calls)
        self._with_the_pair.update(
            {(one.calls[0].name, other.calls[0].name) for one, other in pairs if other.user is None}
        )

    def conclude(self, found: Tallies) -> Tallies:
        return {key: each for key, each in found.items() if each.conversations > self._with_the_pair[key.tools] / 2}


DETECTOR = Chains
