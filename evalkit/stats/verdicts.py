"""From paired differences to a verdict and to advice, by the rules in docs/reference/statistics.md."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

from evalkit.stats.intervals import MARGIN, SHOWN, MeanDifference, RateDifference
from evalkit.store.manifest import Margins

Verdict = Literal["same", "worse", "tradeoff", "better", "fewer_trips", "inconclusive"]
Advice = Literal["adopt", "keep", "your_call", "more_cases", "unscored"]
Difference = RateDifference | MeanDifference | None
_DIFFERENCES = (RateDifference, MeanDifference)
SAVING_WORTH_HAVING, SKIPPING_THAT_MATTERS = 0.25, 0.05  # round trips
COST_MARGIN, LATENCY_MARGIN = 0.05, 0.1  # shares of the baseline's
_LEAST_LATENCY_S = 0.05
_COLLAPSE = 0.5


@dataclass(frozen=True)
class Setting:
    """What a comparison's verdict depends on, besides its cases."""

    tail: float = SHOWN  # its share of the report's chance of a false alarm
    cost_margin: float = COST_MARGIN
    is_of_two_models: bool = False  # so that latency can decide
    lost_to_errors: float = 0.0  # the share of the candidate's trials that gave no score, less the baseline's
    offer_went_unused: bool = False  # the model never called what the candidate adds
    seed: int | None = None  # of the order of its groups, where the run was free to stop early

    def swapped(self) -> "Setting":
        return replace(self, lost_to_errors=-self.lost_to_errors, offer_went_unused=False)


@dataclass(frozen=True)
class Evidence:
    """Candidate minus baseline. None where no case has the measure on both sides.

    Those named `checked` leave out the cases where giving up looks like a saving.
    """

    accuracy: RateDifference | None = None
    round_trips: MeanDifference | None = None
    credited: MeanDifference | None = None  # round trips, less what was saved by skipping optional calls
    credited_checked: MeanDifference | None = None
    latency: MeanDifference | None = None
    latency_checked: MeanDifference | None = None
    cost: MeanDifference | None = None
    cost_checked: MeanDifference | None = None
    bill: MeanDifference | None = None  # the cost of every scored trial, right or wrong
    tokens: MeanDifference | None = None  # weighted as vendors price them, where one model has no price
    cost_is_one_sided: bool = False  # many cases have it, or their tokens, on one side alone
    completion: RateDifference | None = None  # of unchecked cases, which have no accuracy to lose
    off_record: RateDifference | None = None  # of trials that a draft could not judge
    skips_calls: bool = False  # so that time and money saved cannot be credited
    setting: Setting = Setting()

    def scaled(self, factor: float) -> "Evidence":
        known: dict[str, Any] = {name: each for name, each in vars(self).items() if isinstance(each, _DIFFERENCES)}
        return replace(self, **{name: each.scaled(factor) for name, each in known.items()})

    def direction(self, difference: Difference) -> int:
        """1 or -1 where a difference is shown, and 0 where it is not."""
        return difference.side_of(0, self.setting.tail) if difference else 0

    def _past(self, difference: MeanDifference | None, share: float, least: float = 0.0) -> int:
        """1 or -1 where the whole interval lies beyond that share of the baseline's mean."""
        if not difference:
            return 0
        low, high = difference.interval(self.setting.tail)
        margin = max(share * difference.base, least)
        return (low > margin) - (high < -margin)

    def rose(self, difference: MeanDifference | None, share: float) -> bool:
        """A rise is shown, and measures over that share. It takes less to hold a change back than to credit it."""
        return bool(difference and self.direction(difference) > 0 and difference.mean > share * difference.base)

    def fell(self, difference: MeanDifference | None, share: float) -> bool:
        """As `rose` would say with the sides swapped."""
        if not difference:
            return False
        return self.direction(difference) < 0 and -difference.mean > share * (difference.base + difference.mean)

    @cached_property
    def in_accuracy(self) -> int:
        return collapse(self.accuracy, self.setting.tail) or self.direction(self.accuracy)

    @property
    def leaves_the_record(self) -> bool:
        """Clearly more often than the baseline, so that its accuracy is known only where it behaved alike."""
        return bool(self.off_record and self.off_record.side_of(0, MARGIN) > 0)

    @cached_property
    def in_round_trips(self) -> int:
        return 1 if self.direction(self.round_trips) > 0 else min(self.direction(self.credited), 0)

    @cached_property
    def in_cost(self) -> int:
        margin = self.setting.cost_margin
        if any(self._past(each, margin) > 0 for each in self._costs):
            return 1
        return -(self._past(self.cost_checked, margin) < 0 and not self.skips_calls and not self.is_dearer)

    @cached_property
    def in_latency(self) -> int:
        change = self._past(self.latency_checked, LATENCY_MARGIN, _LEAST_LATENCY_S) * self.setting.is_of_two_models
        return max(change, 0) if self.skips_calls else change

    @property
    def _costs(self) -> list[MeanDifference | None]:
        """Solving more costs more than giving up, and that is no loss."""
        return [self.cost] if self.in_accuracy > 0 else [self.cost, self.bill]

    @cached_property
    def is_dearer(self) -> bool:
        return any(self.rose(each, self.setting.cost_margin) for each in self._costs)

    @property
    def change_in_the_bill(self) -> float | None:
        """As a share, over every scored trial. With no price, tokens stand in."""
        bill = self.bill or self.tokens
        return bill.mean / bill.base if bill and bill.base else None

    @property
    def measured_rise(self) -> float:
        """In cost, as a share, shown or not. A few runaway tasks can multiply a bill, and show nothing."""
        return max((each.mean / each.base for each in (*self._costs, self.tokens) if each and each.base), default=0.0)

    @property
    def may_be_dearer(self) -> bool:
        return self.cost_is_one_sided or self.measured_rise > 2 * self.setting.cost_margin

    @property
    def baseline_may_be_dearer(self) -> bool:
        """As `may_be_dearer` would say with the sides swapped."""
        margin, known = 2 * self.setting.cost_margin, filter(None, (*self._costs, self.tokens))
        return self.cost_is_one_sided or any(-each.mean > margin * (each.base + each.mean) for each in known)

    @property
    def may_be_cheaper(self) -> bool:
        """The saving is likely or large, so that it would be rash to settle for the baseline."""
        cost = self.cost_checked
        if not cost or self.skips_calls or self.is_dearer:
            return False
        saving, margin = -cost.mean, self.setting.cost_margin * cost.base
        return saving > 2 * margin or (saving > margin and cost.side_of(0, MARGIN) < 0)


def collapse(change: RateDifference | None, tail: float) -> int:
    """1 or -1 for a gap so wide that an exact test sees it, where the interval of a small run cannot."""
    if change and abs(change.mean) >= _COLLAPSE and change.chance_between_coins <= tail:
        return 1 if change.mean > 0 else -1
    return 0


def _is_above(difference: Difference, value: float) -> bool:
    return bool(difference and difference.side_of(value, MARGIN) > 0)


def _is_within(difference: Difference, margin: float) -> bool:
    return _is_above(difference, -margin) and bool(difference and difference.side_of(margin, MARGIN) < 0)


def verdict(evidence: Evidence, margins: Margins) -> Verdict:
    if evidence.direction(evidence.completion) < 0:
        return "worse"
    if _is_the_same(evidence, margins):
        return "same"
    if evidence.in_accuracy < 0:
        return "worse"
    efficiency = evidence.in_round_trips, evidence.in_cost, evidence.in_latency
    if evidence.in_accuracy == 0 and min(efficiency) >= 0:
        if max(efficiency) == 0 or _may_repay_a_loss(evidence, margins):
            return "inconclusive"
        others = evidence.latency, evidence.cost, evidence.bill
        has_a_gain = evidence.baseline_may_be_dearer or any(evidence.fell(each, COST_MARGIN) for each in others)
        return "tradeoff" if has_a_gain else "worse"
    if max(efficiency) > 0 or evidence.is_dearer or evidence.rose(evidence.latency, COST_MARGIN):
        return "tradeoff"
    saves = evidence.direction(evidence.credited_checked) < 0 and evidence.in_round_trips < 0
    holds = _is_above(evidence.accuracy, -margins.accuracy_margin)
    is_better = evidence.in_accuracy > 0 or (holds and (saves or min(evidence.in_cost, evidence.in_latency) < 0))
    if is_better and evidence.setting.lost_to_errors <= margins.accuracy_margin:
        return "tradeoff" if evidence.may_be_dearer or evidence.leaves_the_record else "better"
    return "fewer_trips" if evidence.in_round_trips < 0 else "inconclusive"


def _is_the_same(evidence: Evidence, margins: Margins) -> bool:
    is_dearer = evidence.is_dearer or (evidence.may_be_dearer and evidence.bill is not None)
    return (
        _is_within(evidence.round_trips, margins.round_trip_margin)
        and _is_within(evidence.accuracy, margins.accuracy_margin)
        and not (is_dearer or evidence.may_be_cheaper or evidence.in_latency)
    )


def _may_repay_a_loss(evidence: Evidence, margins: Margins) -> bool:
    """The slower or dearer side is not worse if the other got there by solving, finishing or checking less."""
    gains = (each for each in (evidence.accuracy, evidence.completion) if each and each.mean > 0)
    if any(each.side_of(margins.accuracy_margin, MARGIN) >= 0 for each in gains):
        return True
    checked = [each.mean for each in (evidence.credited_checked, evidence.cost_checked) if each]
    loses_only_unchecked = bool(checked) and max(checked) <= 0 and evidence.in_latency <= 0
    return loses_only_unchecked or evidence.setting.lost_to_errors < -margins.accuracy_margin


def advice(evidence: Evidence, found: Verdict) -> Advice:
    """Where both sides were scored."""
    if found == "better":
        return "adopt"
    may_save = evidence.may_be_cheaper or not _is_above(evidence.credited, -SAVING_WORTH_HAVING)
    may_gain = _is_above(evidence.accuracy, 0) or _is_above(evidence.completion, 0) or evidence.in_accuracy > 0
    if found in ("worse", "same") or not (may_save or may_gain):
        return "keep"
    if found == "inconclusive" and evidence.in_cost >= 0:
        return "keep" if evidence.setting.offer_went_unused else "more_cases"
    return "your_call"


def is_settled(evidence: Evidence, margins: Margins) -> bool:
    """Whether more groups would leave the advice as it is, for a run that may stop."""
    found, cost = verdict(evidence, margins), evidence.cost_checked
    if found in ("better", "worse"):
        return True
    if advice(evidence, found) == "keep":  # which a fixed run also says of an unused tool, or of a saving in doubt
        saves_no_money = not cost or _is_above(cost, -evidence.setting.cost_margin * cost.base)
        return found == "same" or (_is_above(evidence.credited, -SAVING_WORTH_HAVING) and saves_no_money)
    if found == "tradeoff":
        return (
            evidence.is_dearer or evidence.leaves_the_record or evidence.in_round_trips > 0 or evidence.in_latency > 0
        )
    return found == "fewer_trips" and evidence.accuracy is None and evidence.off_record is None
