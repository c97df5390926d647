"""What a detector of waste is, and what it is given."""

import itertools
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import ClassVar

from evalkit.plugins import declared_in
from evalkit.trial import Finding, Opportunity, Trial, Turn
from evalkit.waste.dependence import Link, Setting
from evalkit.waste.linking import links_of

Messages = dict[int, list[Link]]  # the calls of each turn that has any, by its number


@dataclass(frozen=True)
class Kind:
    """One kind of waste, with all that a report says of it.

    `sentence` may hold {tools}, {first}, {last}, {where} and {would}, and is followed by what would be saved.
    `note` follows "Message N" in a transcript, and may hold {could} and {other}. `fix` may hold {first}.
    """

    name: str
    sentence: str
    note: str
    fix: str
    tested_with: tuple[str, ...] = ()  # strategies. With none, the fix is tested by auditing again
    moves_calls: bool = False  # to another message, where they are still written and paid for
    is_in_totals: bool = True
    as_a_finding: Callable[[Trial, list[Opportunity]], Finding] | None = None  # of several in a row, for findings.csv


@dataclass
class Examined:
    """One conversation, and what earlier detectors have found in it."""

    trial: Trial
    setting: Setting
    price: Callable[[int, Turn], float | None] = lambda number, turn: None  # of a turn, had it been sent as that one
    found: list[Opportunity] = field(default_factory=list)

    @cached_property
    def links(self) -> list[Link]:
        """Each call, with what it had to wait for. Empty unless two messages or more have calls."""
        return links_of(self.trial, self.setting) if sum(bool(turn.calls) for turn in self.trial.turns) > 1 else []

    def messages(self) -> Messages:
        """Less those whose calls need not have been made at all."""
        needless = {each.turn for each in self.found if each.round_trips and not kind_named(each.kind).moves_calls}
        by_turn = itertools.groupby(self.links, key=lambda link: link.turn)
        return {turn: list(links) for turn, links in by_turn if turn not in needless}

    def without_turn(
        self, number: int, kind: Kind, tools: list[str], *, other_turn: int = 0, doubt: str = "", is_sure: bool = True
    ) -> Opportunity:
        """What leaving out that round trip would save. Turns count from 1."""
        turn, confidence = self.trial.turns[number - 1], "likely" if is_sure and not doubt else "possible"
        saved = replace(turn, output_tokens=0) if kind.moves_calls else turn
        if turn.used_a_cache or any(each.used_a_cache for each in self.trial.turns[number : number + 1]):
            # What was new in it is still paid for, by the next request, which then no longer reads it from the cache.
            saved = replace(saved, cached_tokens=turn.input_tokens, cache_write_tokens=0)
        cost = self.price(number, saved)
        return Opportunity(
            number, kind.name, confidence, tools, other_turn, doubt, cost, 1, turn.input_tokens, turn.model_s
        )


class Detector(ABC):
    """Finds waste in one conversation. To add one, put a file in `detectors/` that sets `DETECTOR`:

    PING = Kind("ping", "{tools} is called in {where}. Leaving it out {would} save", "only pings", "Remove the tool.")

    class Pings(Detector):
        kinds = (PING,)

        def find(self, conversation):
            for number, turn in enumerate(conversation.trial.turns, 1):
                if [call.name for call in turn.calls] == ["ping"]:
                    yield conversation.without_turn(number, PING, ["ping"])

    DETECTOR = Pings

    A round trip counts once, for the first detector that finds it. Waste that costs no whole round trip is an
    `Opportunity` with `round_trips=0`, and its own tokens, dollars and seconds.
    """

    kinds: ClassVar[tuple[Kind, ...]]
    order: ClassVar[int] = 100  # the lowest goes first, among those that move calls and among those that do not

    @abstractmethod
    def find(self, conversation: Examined) -> Iterable[Opportunity]: ...

    def observe(self, trial: Trial) -> None:
        """For a detector that needs the whole audit: it is shown every conversation before `is_borne_out`."""
        return

    def is_borne_out(self, tools: tuple[str, ...], conversations: int) -> bool:
        """Whether to report what it found for these tools, in so many conversations."""
        return True


@cache
def detectors() -> list[type[Detector]]:
    """Those that drop messages go first, so that no call is then moved into a message that has gone."""
    found = declared_in(f"{__package__}.detectors", "DETECTOR")
    return sorted(found, key=lambda each: (any(kind.moves_calls for kind in each.kinds), each.order))


@cache
def kinds() -> dict[str, Kind]:
    return {kind.name: kind for detector in detectors() for kind in detector.kinds}


def kind_named(name: str) -> Kind:
    """A stored audit may hold a kind whose detector this evalkit does not have."""
    unknown = Kind(name, "{tools} has waste of another kind in {where}. Ending it {would} save", "is wasteful", "")
    return kinds().get(name, unknown)


def find_waste(conversation: Examined) -> list[Opportunity]:
    """Also sets the trial's counts of saveable round trips."""
    for detector in detectors():
        taken = {each.turn for each in conversation.found if each.round_trips}
        conversation.found += [
            each for each in detector().find(conversation) if not each.round_trips or each.turn not in taken
        ]
    totals: Counter[str] = Counter()
    for each in conversation.found:
        totals[each.confidence] += each.round_trips if kind_named(each.kind).is_in_totals else 0
    scores = conversation.trial.scores
    scores.saveable_round_trips, scores.possibly_saveable_round_trips = totals["likely"], totals["possible"]
    return sorted(conversation.found, key=lambda each: each.turn)
