"""From paired differences to one verdict. docs/statistics.md gives the rules and how often they err."""

import math
from dataclasses import dataclass
from typing import Literal

from evalkit.analysis.intervals import MARGIN, SHOWN, MeanDifference, RateDifference
from evalkit.store.manifest import Margins

Verdict = Literal["same", "worse", "tradeoff", "better", "fewer_trips", "inconclusive"]
MOST_CASES_CONSIDERED = 10_000


@dataclass(frozen=True)
class Evidence:
    """Candidate minus baseline. None where no case has the measure on both sides."""

    accuracy: RateDifference | None = None
    round_trips: MeanDifference | None = None
    credited: MeanDifference | None = None  # round trips, less what was saved by skipping optional calls
    credited_checked: MeanDifference | None = None  # the same, without cases where giving up looks like a saving
    latency: MeanDifference | None = None
    completion: RateDifference | None = None  # of unchecked cases, which have no accuracy to lose

    def scaled(self, factor: float) -> "Evidence":
        return Evidence(**{name: each and each.scaled(factor) for name, each in vars(self).items()})


def direction(difference: RateDifference | MeanDifference | None) -> int:
    """1 or -1 where a difference is shown, and 0 where it is not."""
    low, high = difference.interval(SHOWN) if difference else (-math.inf, math.inf)
    return (low > 0) - (high < 0)


def verdict(evidence: Evidence, margins: Margins) -> Verdict:
    if direction(evidence.completion) < 0:
        return "worse"
    accuracy = direction(evidence.accuracy)
    trips = 1 if direction(evidence.round_trips) > 0 else min(direction(evidence.credited), 0)
    accuracy_low, accuracy_high = evidence.accuracy.interval(MARGIN) if evidence.accuracy else (-math.inf, math.inf)
    trips_low, trips_high = evidence.round_trips.interval(MARGIN) if evidence.round_trips else (-math.inf, math.inf)
    accuracy_holds = accuracy_low >= -margins.accuracy_margin
    if (
        accuracy_holds
        and accuracy_high <= margins.accuracy_margin
        and max(-trips_low, trips_high) <= margins.round_trip_margin
    ):
        return "same"
    if accuracy < 0 or (trips > 0 and accuracy == 0):
        return "worse"
    if (accuracy > 0 or trips < 0) and (trips > 0 or direction(evidence.latency) > 0):
        return "tradeoff"
    if accuracy > 0 or (trips < 0 and accuracy_holds and direction(evidence.credited_checked) < 0):
        return "better"
    return "fewer_trips" if trips < 0 else "inconclusive"


def cases_to_settle(evidence: Evidence, margins: Margins, cases: int) -> int | None:
    """About how many cases would give another verdict, if they went as these did."""
    now, needed = verdict(evidence, margins), float(cases)
    while cases and needed < MOST_CASES_CONSIDERED:
        needed = math.ceil(needed * 1.1)
        if verdict(evidence.scaled(needed / cases), margins) not in (now, "inconclusive"):
            step = 10 ** max(len(str(needed)) - 2, 0)
            return int(math.ceil(needed / step) * step)
    return None
