"""Intervals that stay valid however often they are looked at, for a run that stops when it knows."""

import hashlib
import math
from dataclasses import dataclass, field
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from evalkit.stats.intervals import Interval, MeanDifference, RateDifference, fewest_groups

_MOST_STAKED = 0.9  # of the wealth, on one group
# Until the groups show more, a bet against a loss of 5 points expects none, and a bet against none expects 15 points.
_AGAINST, _GAP_BET_ON = (-0.05, 0.0), (0.05, 0.15)
_OF_THE_TAIL_FOR_REPEATS = 0.1  # since each repeat is one more look at every group
_FIRST_VARIANCE, _FIRST_GROUPS = 0.15, 4.0  # the guess that the first stakes are made on, and its weight
_TIGHTEST_AT = 100  # groups
_HALVINGS = 14


def place_of(unit: str, seed: int) -> str:
    """Groups are taken, and bet on, in the order of this. It does not depend on which others there are."""
    return hashlib.sha256(f"{seed} {unit}".encode(errors="replace")).hexdigest()


@dataclass(frozen=True)
class BettingDifference(RateDifference):
    """A betting martingale (Waudby-Smith and Ramdas, arXiv 2010.09686).

    A value is ruled out once bets against it, each staked on the groups before, have multiplied the wealth by 1 / tail.
    """

    values: NDArray[np.float64] = field(default_factory=lambda: np.zeros(0), compare=False)
    is_repeated: bool = False  # some groups are averages of several trials of a case

    @classmethod
    def of(cls, differences: ArrayLike, *, is_repeated: bool = False) -> Self:
        plain = RateDifference.of(values := np.asarray(differences, dtype=float))
        return cls(plain.groups, plain.gains, plain.losses, values, is_repeated)

    def scaled(self, factor: float) -> RateDifference:  # type: ignore[override]
        """For a forecast. Being free to stop takes about half as many groups again."""
        return RateDifference(self.groups, self.gains, self.losses).scaled(factor / 1.5)

    def _enough(self, tail: float) -> float:
        return -math.log(tail * (_OF_THE_TAIL_FOR_REPEATS if self.is_repeated else 1))

    def side_of(self, value: float, tail: float) -> int:
        above, below = (_most_won(side * self.values, side * value) >= self._enough(tail) for side in (1, -1))
        return above - below

    def interval(self, tail: float) -> Interval:
        def limit(side: int) -> float:
            kept, ruled_out = self.mean, float(side)
            for _ in range(_HALVINGS):
                middle = (kept + ruled_out) / 2
                if _most_won(-side * self.values, -side * middle) >= self._enough(tail):
                    ruled_out = middle
                else:
                    kept = middle
            return ruled_out

        return limit(-1), limit(1)


def _most_won(values: NDArray[np.float64], mean: float) -> float:
    """The log of the highest wealth, from betting that the true mean is higher."""
    if mean <= -1:
        return math.inf
    before = np.arange(len(values)) + _FIRST_GROUPS
    means = (np.cumsum(values) - values) / before
    variances = (np.cumsum(values**2) - values**2 + _FIRST_VARIANCE * _FIRST_GROUPS) / before - means**2
    gaps = np.maximum(means - mean - 1.5 * np.sqrt(variances / before), np.interp(mean, _AGAINST, _GAP_BET_ON))
    stakes = np.minimum(gaps / (variances + gaps**2), _MOST_STAKED / (1 + mean))
    return float(np.cumsum(np.log1p(stakes * (values - mean))).max(initial=0))


@dataclass(frozen=True)
class RunningMeanDifference(MeanDifference):
    """Dollars have no bound to bet within, so this is an asymptotic confidence sequence (arXiv 2103.06476)."""

    def interval(self, tail: float) -> Interval:
        if self.groups < fewest_groups(tail):
            return -math.inf, math.inf
        surprise = -2 * math.log(2 * tail)
        mixing = (surprise + math.log(surprise + 1)) / _TIGHTEST_AT
        time = self.groups * mixing + 1
        width = math.sqrt(2 * time * math.log(1 + math.sqrt(time) / (2 * tail)) / mixing) / self.groups
        half = self.deviation * width + self.unit * (1 - tail ** (1 / self.groups))
        return self.mean - half, self.mean + half
