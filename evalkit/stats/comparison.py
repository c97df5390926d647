"""One set-up against another: every paired difference, the verdict and the advice."""

import math
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from evalkit.stats.intervals import MARGIN
from evalkit.stats.pairs import EFFICIENCY, Pairs
from evalkit.stats.sample_size import cases_needed
from evalkit.stats.verdicts import Advice, Difference, Evidence, Setting, Verdict, advice, verdict
from evalkit.store.manifest import Margins

MEASURES = ("accuracy", *EFFICIENCY)


@dataclass(frozen=True)
class Change:
    """In one measure, over the cases that have it on both sides. What is not known is NaN."""

    base: float = math.nan
    new: float = math.nan
    diff: float = math.nan
    low: float = math.nan  # NaN also where there are too few groups for an interval
    high: float = math.nan
    cases: int = 0

    @property
    def is_known(self) -> bool:
        return not math.isnan(self.diff)

    @property
    def has_interval(self) -> bool:
        return not math.isnan(self.low)

    @property
    def shown(self) -> int:
        """1 or -1 where the interval leaves out zero, and otherwise 0."""
        return int(self.low > 0) - int(self.high < 0)


@dataclass
class Comparison:
    """A row of comparison.csv or model_comparison.csv. Differences are new minus base."""

    evidence: Evidence
    verdict: Verdict
    reverse_verdict: Verdict
    advice: Advice
    changes: dict[str, Change]  # by measure, with `credited_round_trips` and `completion`
    cases: int
    groups: int
    unchecked_cases: int
    largest_accuracy_loss: float
    largest_round_trip_saving: float
    round_trips_saved_by_skipping: float
    round_trips_diff_by_case: float  # where a group does not count as one
    offer_input_tokens: float
    interval_level: float
    cause: str | None = None  # why too many trials of one side were not scored
    cases_needed: int | None = None
    cases_needed_low: int | None = None
    on_checked: "Comparison | None" = None  # where giving up on the other cases cannot pass for a saving
    model: str = ""
    strategy: str = ""
    baseline: str = ""  # a strategy, or a model
    origin: str = ""
    unscored: str = ""  # says how many trials were not scored, where that is no `cause`

    @property
    def set_up(self) -> tuple[str, str]:
        return self.model, self.strategy

    def __getitem__(self, measure: str) -> Change:
        return self.changes[measure]


def compare(
    base: pd.DataFrame, new: pd.DataFrame, margins: Margins, setting: Setting, cause: str | None = None
) -> Comparison:
    """Takes two `by_case` frames."""
    pairs = Pairs(base, new, setting.seed)
    evidence, tail = pairs.evidence(setting), setting.tail
    changes = {name: _change(pairs, name, tail) for name in MEASURES}
    changes |= {
        "credited_round_trips": _spread(evidence.credited, tail),
        "completion": _spread(evidence.completion, tail),
    }
    row = Comparison(
        evidence,
        found := verdict(evidence, margins),
        verdict(Pairs(new, base, setting.seed).evidence(setting.swapped()), margins),
        advice(evidence, found),
        changes,
        pairs.cases,
        pairs.groups,
        unchecked_cases=pairs.cases - changes["accuracy"].cases,
        largest_accuracy_loss=_largest_fall(evidence.accuracy),
        largest_round_trip_saving=_largest_fall(evidence.credited),
        round_trips_saved_by_skipping=pairs.mean(pairs.saved_by_skipping),
        round_trips_diff_by_case=float(pd.Series(pairs.differences["round_trips"]).mean()),
        offer_input_tokens=pairs.mean(pairs.differences["first_input_tokens"]),
        interval_level=1 - 2 * tail,
        cause=cause,
    )
    if base.empty or new.empty:
        row.advice = "unscored"
    elif cause and found != "worse":  # the trials that got through may be the easy ones
        row.advice = "more_cases"
    else:
        row.cases_needed_low, row.cases_needed = cases_needed(evidence, margins, pairs.cases)
    if row.unchecked_cases and row["accuracy"].cases:
        row.on_checked = compare(base.dropna(subset="accuracy"), new.dropna(subset="accuracy"), margins, setting)
    return row


def _change(pairs: Pairs, measure: str, tail: float) -> Change:
    unpaired = np.isnan(pairs.differences[measure])
    base, new = (pairs.mean(np.where(unpaired, np.nan, arm[measure])) for arm in (pairs.base, pairs.new))
    difference = pairs.rate(measure) if measure == "accuracy" else pairs.measure(measure)
    return replace(_spread(difference, tail), base=base, new=new, cases=int((~unpaired).sum()))


def _spread(difference: Difference, tail: float) -> Change:
    if difference is None:
        return Change()
    low, high = (limit if math.isfinite(limit) else math.nan for limit in difference.interval(tail))
    return Change(diff=difference.mean, low=low, high=high)


def _largest_fall(difference: Difference) -> float:
    fall = -difference.interval(MARGIN)[0] if difference else math.inf
    return max(0.0, fall) if math.isfinite(fall) else math.nan
