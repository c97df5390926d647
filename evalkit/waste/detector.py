"""What a detector of waste is, and how all of them are run on a conversation."""

from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache
from typing import ClassVar

from evalkit.plugins import declared_in
from evalkit.profiling.bill import Change
from evalkit.trial import Opportunity, Trial
from evalkit.waste.examined import Examined
from evalkit.waste.kind import Kind
from evalkit.waste.tally import Tallies, key_of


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

    A round trip counts once, for the first detector that finds it. For waste that costs no whole round trip, give
    `conversation.saved_by` the `Change` that would end it.
    """

    kinds: ClassVar[tuple[Kind, ...]]
    order: ClassVar[int] = 100  # the lowest goes first, among those that move calls and among those that do not

    @abstractmethod
    def find(self, conversation: Examined) -> Iterable[Opportunity]: ...

    def observe(self, trial: Trial) -> None:
        """For a detector that needs the whole audit: it is shown every conversation before `conclude`."""
        return

    def conclude(self, found: Tallies) -> Tallies:
        """The rows to report, from what it found in all the conversations."""
        return found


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
        totals[each.confidence] += each.round_trips if kind_named(each.kind).is_a_saveable_trip else 0
    scores = conversation.trial.scores
    scores.saveable_round_trips, scores.possibly_saveable_round_trips = totals["likely"], totals["possible"]
    _price(conversation)
    return sorted(conversation.found, key=lambda each: each.turn)


def _price(conversation: Examined) -> None:
    """Each finding alone, and then on top of those before it. One that the audit may drop comes after its peers."""
    bill, groups = conversation.bill, defaultdict(list)
    for each in conversation.found:
        if conversation.change_for(each):
            groups[key_of(each)].append(each)
    if not (bill and groups):
        return
    so_far, together = list[Change](), 0.0
    for key in sorted(groups, key=lambda key: (key.confidence != "likely", kind_named(key.kind).needs_the_whole_audit)):
        found = groups[key]
        change = Change.of_all(filter(None, map(conversation.change_for, found)))
        (tokens, dollars), before = bill.saved_by(change), together
        if bill.is_priced:
            so_far.append(change)
            together = bill.saved_by(Change.of_all(so_far))[1] if so_far[1:] else dollars
        for position, each in enumerate(found):
            if each.input_tokens is None:
                each.input_tokens = (tokens + position) // len(found)
            if bill.is_priced:
                each.cost_usd, each.further_usd = (
                    round(dollars / len(found), 12),
                    round((together - before) / len(found), 12),
                )
