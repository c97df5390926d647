"""How many cases would settle a comparison."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from scipy import special

from evalkit.stats.intervals import MeanDifference, RateDifference
from evalkit.stats.verdicts import Evidence, advice, verdict
from evalkit.store.manifest import Margins

MOST_CASES_CONSIDERED = 10_000
FEWEST_SCORED, FEWEST_SOLVED = 10, 5  # groups, below which nothing is estimated
_SHARE_SETTLED = 0.85
_FUTURES, _STRIDES = 31, (1, 7, 18)  # a lattice of quantiles, for round trips, gains and losses


def cases_to_settle(evidence: Evidence, margins: Margins, cases: int) -> int | None:
    """How many would give another verdict, if they went exactly as these did."""
    now = verdict(evidence, margins)
    return _first(cases, 1.1, lambda size: verdict(evidence.scaled(size / cases), margins) not in (now, "inconclusive"))


def has_enough_to_estimate(evidence: Evidence) -> bool:
    scored, solved = evidence.accuracy or evidence.completion, evidence.credited
    return bool(scored and solved and scored.groups >= FEWEST_SCORED and solved.groups >= FEWEST_SOLVED)


def cases_needed(evidence: Evidence, margins: Margins, cases: int) -> tuple[int | None, int | None]:
    """If the rest go as these did; and in most of the ways that they could go, given how little these show."""

    def is_settled(future: Evidence) -> bool:
        found = verdict(future, margins)
        is_all_that_can_be_known = found == "fewer_trips" and future.accuracy is None
        return advice(future, found) in ("adopt", "keep") or found == "tradeoff" or is_all_that_can_be_known

    if not has_enough_to_estimate(evidence) or is_settled(evidence):
        return None, None
    evidence = _without_what_may_be_chance(evidence)
    # Most changes change nothing, and that takes the most cases to show, so the number must also serve for it.
    families = [list(_futures(evidence, is_alike=is_alike)) for is_alike in (True, False)]

    def is_enough(size: int) -> bool:
        settled = (sum(is_settled(future(size / cases)) for future in futures) for futures in families)
        return all(number >= _SHARE_SETTLED * _FUTURES for number in settled)

    most = _first(cases, 1.25, is_enough)
    fewest = _first(cases, 1.1, lambda size: is_settled(evidence.scaled(size / cases)))
    return min(filter(None, (fewest, most)), default=None), most


def _without_what_may_be_chance(evidence: Evidence) -> Evidence:
    """With enough cases like these, any stray difference in time or cost would be shown."""
    names = ["latency", "latency_checked", "cost", "bill", *([] if evidence.may_be_cheaper else ["cost_checked"])]
    unshown: dict[str, Any] = {name: None for name in names if not evidence.direction(getattr(evidence, name))}
    return replace(evidence, **unshown)


def _first(cases: int, growth: float, is_enough: Callable[[int], bool]) -> int | None:
    size = cases
    while cases and size < MOST_CASES_CONSIDERED:
        size = math.ceil(size * growth)
        if is_enough(size):
            step = 10 ** max(len(str(size)) - 2, 0)
            return int(math.ceil(size / step) * step)
    return None


def _futures(evidence: Evidence, *, is_alike: bool) -> Iterator[Callable[[float], Evidence]]:
    """Each gives the evidence after so many times the cases. With `is_alike`, only what is already shown differs."""
    for number in range(_FUTURES):
        of_trips, of_gains, of_losses = ((number * stride % _FUTURES + 0.5) / _FUTURES for stride in _STRIDES)
        trips = {
            name: _later_trips(now, of_trips, is_alike=is_alike and not evidence.direction(now))
            for name in ("round_trips", "credited", "credited_checked")
            if (now := getattr(evidence, name))
        }
        later: dict[str, Callable[[float], Any]] = dict(trips)
        if evidence.accuracy:
            later["accuracy"] = _later_accuracy(evidence.accuracy, (of_gains, of_losses), is_alike=is_alike)
        yield partial(_after, evidence, later)


def _after(evidence: Evidence, later: dict[str, Callable[[float], Any]], factor: float) -> Evidence:
    return replace(evidence.scaled(factor), **{name: grown(factor) for name, grown in later.items()})


def _later_trips(now: MeanDifference, quantile: float, *, is_alike: bool) -> Callable[[float], MeanDifference]:
    # A few groups understate the spread: take its upper limit at 80%, as if two more had differed by one.
    degrees = max(now.groups - 1, 1)
    deviation = math.sqrt(now.deviation**2 * degrees / special.chdtri(degrees, 0.8) + 2 / now.groups)
    shift = float(special.ndtri(quantile)) * deviation / math.sqrt(now.groups)

    def after(factor: float) -> MeanDifference:
        alike = (now.mean + shift * math.sqrt(factor - 1)) / factor
        mean = alike if is_alike else now.mean + shift * math.sqrt(1 - 1 / factor)
        return MeanDifference(now.groups * factor, mean, deviation, now.unit)

    return after


def _later_accuracy(
    now: RateDifference, quantiles: tuple[float, float], *, is_alike: bool
) -> Callable[[float], RateDifference]:
    def rate(seen: float, quantile: float) -> float:
        """By Jeffreys' prior, so that what has not been seen yet may still happen."""
        return float(special.betaincinv(seen + 0.5, now.groups - seen + 0.5, quantile))

    either = rate(now.gains + now.losses, 0.8) / 2
    rates = [either, either] if is_alike else list(map(rate, (now.gains, now.losses), quantiles))
    shifts = [float(special.ndtri(quantile)) * is_alike for quantile in quantiles]

    def after(factor: float) -> RateDifference:
        expected = (now.groups * (factor - 1) * each / max(sum(rates), 1) for each in rates)
        more = [max(each + shift * math.sqrt(each), 0) for each, shift in zip(expected, shifts, strict=True)]
        fit = min(1, now.groups * (factor - 1) / (sum(more) or 1))
        return RateDifference(now.groups * factor, now.gains + more[0] * fit, now.losses + more[1] * fit)

    return after
