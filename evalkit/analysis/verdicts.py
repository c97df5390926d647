"""From paired differences to a verdict and to advice. docs/statistics.md gives the rules and how often they err."""

from dataclasses import dataclass, replace
from typing import Literal

from evalkit.analysis.intervals import MARGIN, SHOWN, MeanDifference, RateDifference
from evalkit.store.manifest import Margins

Verdict = Literal["same", "worse", "tradeoff", "better", "fewer_trips", "inconclusive"]
Advice = Literal["adopt", "keep", "your_call", "more_cases", "unscored"]
Difference = RateDifference | MeanDifference | None
SAVING_WORTH_HAVING = 0.25  # round trips


@dataclass(frozen=True)
class Evidence:
    """Candidate minus baseline. None where no case has the measure on both sides."""

    accuracy: RateDifference | None = None
    round_trips: MeanDifference | None = None
    credited: MeanDifference | None = None  # round trips, less what was saved by skipping optional calls
    credited_checked: MeanDifference | None = None  # the same, without cases where giving up looks like a saving
    latency: MeanDifference | None = None
    completion: RateDifference | None = None  # of unchecked cases, which have no accuracy to lose
    tail: float = SHOWN  # this comparison's share of the report's chance of a false alarm

    def scaled(self, factor: float) -> "Evidence":
        known = {name: each for name, each in vars(self).items() if name != "tail" and each}
        return replace(self, **{name: each.scaled(factor) for name, each in known.items()})

    def direction(self, difference: Difference) -> int:
        """1 or -1 where a difference is shown, and 0 where it is not."""
        return difference.side_of(0, self.tail) if difference else 0


def _is_above(difference: Difference, value: float) -> bool:
    return bool(difference and difference.side_of(value, MARGIN) > 0)


def _is_within(difference: Difference, margin: float) -> bool:
    return _is_above(difference, -margin) and bool(difference and difference.side_of(margin, MARGIN) < 0)


def verdict(evidence: Evidence, margins: Margins) -> Verdict:
    direction = evidence.direction
    if direction(evidence.completion) < 0:
        return "worse"
    accuracy = direction(evidence.accuracy)
    trips = 1 if direction(evidence.round_trips) > 0 else min(direction(evidence.credited), 0)
    accuracy_holds = _is_above(evidence.accuracy, -margins.accuracy_margin)
    if _is_within(evidence.round_trips, margins.round_trip_margin) and _is_within(
        evidence.accuracy, margins.accuracy_margin
    ):
        return "same"
    if accuracy < 0 or (trips > 0 and accuracy == 0):
        return "worse"
    if (accuracy > 0 or trips < 0) and (trips > 0 or direction(evidence.latency) > 0):
        return "tradeoff"
    if accuracy > 0 or (trips < 0 and accuracy_holds and direction(evidence.credited_checked) < 0):
        return "better"
    return "fewer_trips" if trips < 0 else "inconclusive"


def advice(evidence: Evidence, found: Verdict) -> Advice:
    """Where both sides were scored."""
    if found == "better":
        return "adopt"
    has_little_to_save = _is_above(evidence.credited, -SAVING_WORTH_HAVING)
    may_gain = _is_above(evidence.accuracy, 0) or _is_above(evidence.completion, 0)
    if found in ("worse", "same") or (has_little_to_save and not may_gain):
        return "keep"
    return "more_cases" if found == "inconclusive" else "your_call"
