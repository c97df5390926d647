"""Two arms, paired by case, with repeats averaged first and groups as the unit."""

import math
from functools import partial

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from evalkit.cases.model import NOTHING_TO_CHECK
from evalkit.stats.intervals import MeanDifference, RateDifference
from evalkit.stats.sequential import BettingDifference, RunningMeanDifference, place_of
from evalkit.stats.verdicts import SKIPPING_THAT_MATTERS, Evidence, Setting
from evalkit.store.frames import counts_for_efficiency, sample_units

Values = NDArray[np.float64]
COSTS = ("cost_usd", "billed_cost_usd", "steady_cost_usd")  # without caching, as billed, and the one that decides
EFFICIENCY = (
    "round_trips",
    "calls_per_message",
    "latency_s",
    "input_tokens",
    "output_tokens",
    *COSTS,
)
# In input tokens. Those include the cached ones, which cost a tenth.
_TYPICAL_PRICES = {"input_tokens": 1.0, "cached_tokens": -0.9, "output_tokens": 5.0}
_MOST_UNKNOWN = 0.1


def by_case(arm: pd.DataFrame) -> pd.DataFrame:
    scored = arm[arm["scored"]]
    scored = scored.assign(billed_cost_usd=scored["cost_usd"], cost_usd=scored["uncached_cost_usd"])
    measures = scored[[*EFFICIENCY, "optional_calls", "optional_turns"]].astype("float64")
    measures.loc[~counts_for_efficiency(scored)] = np.nan
    measures["accuracy"] = scored["correct"].astype("float64")
    is_off_record, is_wrong = scored["status"] == "off_record", scored["correct"].eq(False).fillna(False)
    is_unchecked = (scored["correct"].isna() | scored["tags"].str.contains(NOTHING_TO_CHECK)) & ~is_off_record
    measures["completion"] = ((scored["status"] == "completed") & ~is_wrong).astype("float64").where(is_unchecked)
    measures["off_record"] = is_off_record.astype("float64")
    measures["first_input_tokens"] = scored["first_input_tokens"].astype("float64")
    measures["bill"] = scored["steady_cost_usd"]  # of failures too
    measures["bill_without_caching"] = scored["cost_usd"]
    used = scored[list(_TYPICAL_PRICES)].astype("float64").fillna({"cached_tokens": 0})
    measures["weighted_tokens"] = (used * _TYPICAL_PRICES).sum(axis=1, skipna=False)
    cases = measures.groupby(scored["case"]).mean()
    cases["repeats"] = scored.groupby("case").size()
    cases["unit"] = sample_units(scored).groupby(scored["case"]).first()  # the last column, and the only text
    return cases


def without_caching(cases: pd.DataFrame) -> pd.DataFrame:
    """A `by_case` frame in which the cost without caching decides."""
    return cases.assign(steady_cost_usd=cases["cost_usd"], bill=cases["bill_without_caching"])


class Pairs:
    """The cases that two arms both have. Differences are new minus base."""

    def __init__(self, base: pd.DataFrame, new: pd.DataFrame, seed: int | None = None) -> None:
        """With a seed, the run was free to stop early, and took its groups in that seed's order."""
        if not base.index.equals(new.index):
            base, new = base.align(new, join="inner", axis=0)
        units = base["unit"] if seed is None else base["unit"].map(lambda unit: place_of(unit, seed))
        self.cases, (self._group_of, groups) = len(base), pd.factorize(units, sort=seed is not None)
        is_repeated = seed is not None and bool((new["repeats"] > 1).any())
        self._rate = RateDifference.of if seed is None else partial(BettingDifference.of, is_repeated=is_repeated)
        self._mean = MeanDifference if seed is None else RunningMeanDifference
        self.groups = len(groups)
        self.base, self.new = (
            dict(zip(arm.columns[:-1], arm.iloc[:, :-1].to_numpy(dtype=float).T, strict=True)) for arm in (base, new)
        )
        self.differences = {name: self.new[name] - self.base[name] for name in self.base}
        # The most that the candidate can have saved merely by making fewer optional calls.
        limits = (-self.differences["round_trips"], -self.differences["optional_calls"], self.base["optional_turns"])
        self.saved_by_skipping = np.minimum.reduce(limits).clip(min=0)

    def by_group(self, values: Values) -> Values:
        known = ~np.isnan(values)
        sizes = np.bincount(self._group_of[known])
        return np.bincount(self._group_of[known], values[known])[sizes > 0] / sizes[sizes > 0]

    def mean(self, values: Values) -> float:
        return float(groups.mean()) if len(groups := self.by_group(values)) else math.nan

    def rate(self, measure: str) -> RateDifference | None:
        return self._rate(groups) if len(groups := self.by_group(self.differences[measure])) else None

    def spread(self, values: Values) -> MeanDifference | None:
        return self._mean.of(groups) if len(groups := self.by_group(values)) else None

    def measure(self, name: str, *, only_checked: bool = False) -> MeanDifference | None:
        differences = self.where_checked(self.differences[name]) if only_checked else self.differences[name]
        if not len(groups := self.by_group(differences)):
            return None
        base = self.mean(np.where(np.isnan(differences), np.nan, self.base[name]))
        per_trip = 1.0 if name == "calls_per_message" else self.mean(self.base[name] / self.base["round_trips"])
        return self._mean.of(groups, 0.0 if math.isnan(per_trip) else per_trip, base)

    def where_checked(self, values: Values) -> Values:
        return np.where(np.isnan(self.differences["accuracy"]), np.nan, values)

    def lost(self, measure: str) -> int:
        """The cases that have it in the base arm alone."""
        return int((~np.isnan(self.base[measure]) & np.isnan(self.new[measure])).sum())

    def is_one_sided(self, measure: str) -> bool:
        return bool((np.isnan(self.base[measure]) != np.isnan(self.new[measure])).sum() > _MOST_UNKNOWN * self.cases)

    def evidence(self, setting: Setting) -> Evidence:
        credited = self.differences["round_trips"] + self.saved_by_skipping
        bill, is_of_one_model = self.measure("bill"), not setting.is_of_two_models
        return Evidence(
            accuracy=self.rate("accuracy"),
            round_trips=self.measure("round_trips"),
            credited=self.spread(credited),
            credited_checked=self.spread(self.where_checked(credited)),
            latency=self.measure("latency_s"),
            latency_checked=self.measure("latency_s", only_checked=True),
            cost=self.measure("steady_cost_usd"),
            cost_checked=self.measure("steady_cost_usd", only_checked=True),
            bill=bill,
            tokens=self.measure("weighted_tokens") if is_of_one_model and not bill else None,
            cost_is_one_sided=is_of_one_model and (self.is_one_sided("bill") or self.is_one_sided("weighted_tokens")),
            completion=self.rate("completion"),
            off_record=self.rate("off_record")
            if self.new["off_record"].any() or self.base["off_record"].any()
            else None,
            skips_calls=self.mean(self.saved_by_skipping) >= SKIPPING_THAT_MATTERS,
            setting=setting,
        )
