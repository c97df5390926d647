"""Intervals for paired differences that hold in small samples. Nothing is resampled, so nothing is random."""

import math
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import optimize, special

SHOWN = 0.0125  # each tail of a 97.5% interval, since two measures are tested. A report's comparisons share it
MARGIN = 0.05  # one-sided, at 95%
Interval = tuple[float, float]


@dataclass(frozen=True)
class RateDifference:
    """A difference in accuracy. Each group's difference lies between -1 and 1."""

    groups: float
    gains: float
    losses: float

    @classmethod
    def of(cls, differences: ArrayLike) -> Self:
        values = np.asarray(differences, dtype=float)
        return cls(len(values), float(values[values > 0].sum()), float(-values[values < 0].sum()))

    @property
    def mean(self) -> float:
        return (self.gains - self.losses) / self.groups

    def scaled(self, factor: float) -> Self:
        return replace(self, groups=self.groups * factor, gains=self.gains * factor, losses=self.losses * factor)

    def _beyond(self, delta: float, tail: float) -> float:
        """Tango's score test (1998): positive where a true difference of `delta` is ruled out.

        Fractions count as parts of a whole gain or loss, which errs on the wide side.
        """
        z, n, gains, losses = _normal(tail), self.groups, self.gains, self.losses
        b = -gains - losses + (2 * n - gains + losses) * delta
        loss_rate = (math.sqrt(max(b * b + 8 * n * losses * delta * (1 - delta), 0)) - b) / (4 * n)
        return (gains - losses - n * delta) ** 2 - z * z * n * (2 * loss_rate + delta * (1 - delta))

    def side_of(self, value: float, tail: float) -> int:
        """1 or -1 where the whole interval lies above or below the value, and otherwise 0."""
        return (1 if self.mean > value else -1) if self._beyond(value, tail) > 1e-12 else 0

    @property
    def chance_between_coins(self) -> float:
        """Of a gap this large, in this direction, between two that are right half the time and so differ most."""
        gap = abs(self.gains - self.losses)
        return float(special.betainc(self.groups + gap, self.groups - gap + 1, 0.5))

    def interval(self, tail: float) -> Interval:
        def limit(side: int) -> float:
            start = self.mean + side * 1e-9
            return float(side) if abs(start) >= 1 else float(optimize.brentq(self._beyond, start, side, (tail,)))

        return limit(-1), limit(1)


@dataclass(frozen=True)
class MeanDifference:
    """A difference in round trips, time, tokens or cost."""

    groups: float
    mean: float
    deviation: float
    unit: float  # one round trip's worth of the measure
    base: float = 0.0  # the baseline's mean, for margins that are a share of it

    @classmethod
    def of(cls, differences: ArrayLike, unit: float = 1.0, base: float = 0.0) -> Self:
        values = np.asarray(differences, dtype=float)
        return cls(len(values), float(values.mean()), float(values.std(ddof=1)) if len(values) > 1 else 0.0, unit, base)

    def scaled(self, factor: float) -> Self:
        return replace(self, groups=self.groups * factor)

    def interval(self, tail: float) -> Interval:
        """Student's interval, widened by what the groups that could differ, and were not drawn, would add."""
        if self.groups < fewest_groups(tail):
            return -math.inf, math.inf
        spread = _student(self.groups - 1, tail) * self.deviation / math.sqrt(self.groups)
        unseen = self.unit * (1 - tail ** (1 / self.groups))
        half = spread + unseen
        return self.mean - half, self.mean + half

    def side_of(self, value: float, tail: float) -> int:
        low, high = self.interval(tail)
        return (low > value) - (high < value)


def fewest_groups(tail: float) -> float:
    """Set-ups that waver alike differ by any one amount on up to a quarter of cases, and a few such show no spread."""
    return math.log(tail, 0.25)


@lru_cache(64)
def _normal(tail: float) -> float:
    return float(special.ndtri(1 - tail))


@lru_cache(1024)
def _student(degrees: float, tail: float) -> float:
    return float(special.stdtrit(degrees, 1 - tail))


def shared_tails(against_a_baseline: int, set_ups: int) -> tuple[float, float]:
    """For a strategy against its baseline, and for any other pair of set-ups. Over all pairs they add up to SHOWN.

    The first kind is what a run is for, so it gets at least half, however many models there are.
    """
    pairs = max(set_ups * (set_ups - 1) // 2, 1)
    first = SHOWN * max(1 / pairs, 0.5 / against_a_baseline if against_a_baseline else 0)
    others = pairs - against_a_baseline
    return first, (SHOWN - first * against_a_baseline) / others if others else first


def wilson(rate: float, groups: float) -> Interval:
    """The 95% score interval of one accuracy."""
    z = float(special.ndtri(0.975))
    centre, shrink = rate + z * z / (2 * groups), 1 + z * z / groups
    half = z * math.sqrt(rate * (1 - rate) / groups + z * z / (4 * groups * groups))
    return max(0.0, (centre - half) / shrink), min(1.0, (centre + half) / shrink)
