"""Two arms, paired by case, with repeats averaged first and groups as the unit."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from evalkit.analysis.frames import counts_for_efficiency, sample_units
from evalkit.analysis.intervals import MeanDifference, RateDifference
from evalkit.analysis.verdicts import Evidence
from evalkit.trace import UNSCORED

Values = NDArray[np.float64]
EFFICIENCY = (
    "round_trips",
    "calls_per_message",
    "latency_s",
    "input_tokens",
    "output_tokens",
    "cost_usd",
    "billed_cost_usd",
)


def by_case(arm: pd.DataFrame) -> pd.DataFrame:
    scored = arm[~arm["status"].isin(UNSCORED)]
    # What a cache saves depends on which request came first, and not on the strategy.
    scored = scored.assign(billed_cost_usd=scored["cost_usd"], cost_usd=scored["uncached_cost_usd"])
    measures = scored[[*EFFICIENCY, "optional_calls", "optional_turns"]].astype("float64")
    measures.loc[~counts_for_efficiency(scored)] = np.nan
    measures["accuracy"] = scored["correct"].astype("float64")
    measures["completion"] = (scored["status"] == "completed").astype("float64").where(scored["correct"].isna())
    measures["first_input_tokens"] = scored["first_input_tokens"].astype("float64")
    cases = measures.groupby(scored["case"]).mean()
    cases["unit"] = sample_units(scored).groupby(scored["case"]).first()  # the last column, and the only text
    return cases


class Pairs:
    """The cases that two arms both have. Differences are new minus base."""

    def __init__(self, base: pd.DataFrame, new: pd.DataFrame) -> None:
        if not base.index.equals(new.index):
            base, new = base.align(new, join="inner", axis=0)
        self.cases, (self._group_of, groups) = len(base), pd.factorize(base["unit"])
        self.groups = len(groups)
        self.base, self.new = (
            dict(zip(arm.columns[:-1], arm.iloc[:, :-1].to_numpy(dtype=float).T, strict=True)) for arm in (base, new)
        )
        self.differences = {name: self.new[name] - self.base[name] for name in self.base}
        # The most that the candidate can have saved merely by making fewer optional calls.
        limits = (-self.differences["round_trips"], -self.differences["optional_calls"], self.base["optional_turns"])
        self.saved_by_skipping = np.minimum.reduce(limits).clip(min=0)
        limits = (self.differences["round_trips"], self.differences["optional_calls"], self.new["optional_turns"])
        self.added_by_not_skipping = np.minimum.reduce(limits).clip(min=0)

    def by_group(self, values: Values) -> Values:
        known = ~np.isnan(values)
        sizes = np.bincount(self._group_of[known])
        return np.bincount(self._group_of[known], values[known])[sizes > 0] / sizes[sizes > 0]

    def mean(self, values: Values) -> float | None:
        return float(groups.mean()) if len(groups := self.by_group(values)) else None

    def rate(self, measure: str) -> RateDifference | None:
        return RateDifference.of(groups) if len(groups := self.by_group(self.differences[measure])) else None

    def spread(self, values: Values, unit: float = 1.0) -> MeanDifference | None:
        return MeanDifference.of(groups, unit) if len(groups := self.by_group(values)) else None

    def measure(self, name: str, *, only_checked: bool = False) -> MeanDifference | None:
        per_trip = 1.0 if name == "calls_per_message" else self.mean(self.base[name] / self.base["round_trips"])
        differences = self.where_checked(self.differences[name]) if only_checked else self.differences[name]
        return self.spread(differences, per_trip or 0.0)

    def where_checked(self, values: Values) -> Values:
        return np.where(np.isnan(self.differences["accuracy"]), np.nan, values)

    def evidence(self, tail: float) -> Evidence:
        credited = self.differences["round_trips"] + self.saved_by_skipping
        return Evidence(
            accuracy=self.rate("accuracy"),
            round_trips=self.measure("round_trips"),
            credited=self.spread(credited),
            credited_checked=self.spread(self.where_checked(credited)),
            latency=self.measure("latency_s"),
            completion=self.rate("completion"),
            tail=tail,
        )
