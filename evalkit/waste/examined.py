"""What a detector is given, and how it says what it found."""

import itertools
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from evalkit.profiling.bill import Bill, Change
from evalkit.profiling.layout import HistoryEdit
from evalkit.profiling.preamble import Preamble
from evalkit.trial import Opportunity, Trial
from evalkit.waste.dependence import Link, Setting
from evalkit.waste.kind import Kind
from evalkit.waste.linking import links_of

Messages = dict[int, list[Link]]  # the calls of each turn that has any, by its number


@dataclass
class Surroundings:
    """What an audit knows beyond a conversation's turns."""

    preambles: Mapping[int, Preamble] = field(default_factory=dict)  # from this turn on
    edits: Mapping[int, HistoryEdit] = field(default_factory=dict)  # by turn
    neighbours: Sequence[tuple[Preamble, float]] = ()  # that the same model was sent so many seconds before it began
    called: Collection[str] = ()  # by any conversation
    redact: Callable[[str], str] = str  # for a text that is about to be cut, after which a secret would not be known

    def preamble_at(self, turn: int) -> Preamble:
        return next(self.preambles[each] for each in range(turn, 0, -1) if each in self.preambles)


@dataclass
class Examined:
    """One conversation, and what earlier detectors have found in it. It has a bill if its tokens are known."""

    trial: Trial
    setting: Setting
    bill: Bill | None = None
    surroundings: Surroundings = field(default_factory=Surroundings)
    found: list[Opportunity] = field(default_factory=list)
    _changes: dict[int, tuple[Opportunity, Change]] = field(default_factory=dict)  # by identity

    @cached_property
    def links(self) -> list[Link]:
        """Each call, with what it had to wait for. Empty unless two messages or more have calls."""
        return links_of(self.trial, self.setting) if sum(bool(turn.calls) for turn in self.trial.turns) > 1 else []

    def messages(self) -> Messages:
        """Less those whose calls need not have been made at all."""
        needless = {turn for each in self.found if (change := self.change_for(each)) for turn in change.unsaid}
        by_turn = itertools.groupby(self.links, key=lambda link: link.turn)
        return {turn: list(links) for turn, links in by_turn if turn not in needless}

    def without_turn(
        self,
        number: int,
        kind: Kind,
        tools: list[str],
        *,
        other_turn: int = 0,
        doubt: str = "",
        is_sure: bool = True,
        cause: str = "",
    ) -> Opportunity:
        """What leaving out that round trip would save. Turns count from 1."""
        change = Change(dropped={number}, unsaid=set() if kind.moves_calls else {number})
        found = self.saved_by(change, number, kind, tools, doubt=doubt, cause=cause)
        found.round_trips, found.seconds, found.other_turn = 1, self.trial.turns[number - 1].model_s, other_turn
        found.confidence = found.confidence if is_sure else "possible"
        return found

    def saved_by(
        self, change: Change, number: int, kind: Kind, tools: list[str], *, doubt: str = "", cause: str = ""
    ) -> Opportunity:
        """What a change would save. It is priced later, together with the others that have its tools and its cause."""
        found = Opportunity(number, kind.name, "possible" if doubt else "likely", tools, 0, doubt, None, 0, cause=cause)
        self._changes[id(found)] = found, change
        return found

    def change_for(self, found: Opportunity) -> Change | None:
        return self._changes[id(found)][1] if id(found) in self._changes else None
