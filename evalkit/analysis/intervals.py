"""Intervals for paired differences that hold in small samples. Nothing is resampled, so nothing is random."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import optimize, special

SHOWN = 0.0125  # each tail of a 97.5% interval, since two measures are tested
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

    def interval(self, tail: float) -> Interval:
        """Tango's score interval (1998).

        Fractions count as parts of a whole gain or loss, which errs on the wide side.
        """
        z = float(special.ndtri(1 - tail))
        n, gains, losses = self.groups, self.gains, self.losses

        def beyond(delta: float) -> float:
            b = -gains - losses + (2 * n - gains + losses) * delta
            loss_rate = (math.sqrt(max(b * b + 8 * n * losses * delta * (1 - delta), 0)) - b) / (4 * n)
            return (gains - losses - n * delta) ** 2 - z * z * n * (2 * loss_rate + delta * (1 - delta))

        def limit(side: int) -> float:
            start = self.mean + side * 1e-9
            return float(side) if abs(start) >= 1 else float(optimize.brentq(beyond, start, side))

        return limit(-1), limit(1)


@dataclass(frozen=True)
class MeanDifference:
    groups: float
    mean: float
    deviation: float
    unit: float  # one round trip's worth of the measure

    @classmethod
    def of(cls, differences: ArrayLike, unit: float = 1.0) -> Self:
        values = np.asarray(differences, dtype=float)
        return cls(len(values), float(values.mean()), float(values.std(ddof=1)) if len(values) > 1 else 0.0, unit)

    def scaled(self, factor: float) -> Self:
        return replace(self, groups=self.groups * factor)

    def interval(self, tail: float) -> Interval:
        """Student's interval, widened by what the groups that could differ, and were not drawn, would add."""
        if self.groups < 2:
            return -math.inf, math.inf
        spread = float(special.stdtrit(self.groups - 1, 1 - tail)) * self.deviation / math.sqrt(self.groups)
        unseen = self.unit * (1 - tail ** (1 / self.groups))
        half = spread + unseen
        return self.mean - half, self.mean + half


def wilson(rate: float, groups: float) -> Interval:
    """The 95% score interval of one accuracy."""
    z = float(special.ndtri(0.975))
    centre, shrink = rate + z * z / (2 * groups), 1 + z * z / groups
    half = z * math.sqrt(rate * (1 - rate) / groups + z * z / (4 * groups * groups))
    return max(0.0, (centre - half) / shrink), min(1.0, (centre + half) / shrink)
