"""Which model and strategy to use. Nothing is put ahead of another on a difference that is not shown."""

import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import pandas as pd

from evalkit.analysis.comparison import SetUp, SetUps
from evalkit.analysis.intervals import MARGIN
from evalkit.analysis.pairs import Pairs
from evalkit.trace import Json

_FROM_THE_SUMMARY = (
    *("origin", "planned", "scored", "checked", "correct", "accuracy", "accuracy_low", "accuracy_high"),
    *("round_trips", "latency_s", "cost_per_correct_usd"),
)
COLUMNS = ("model", "strategy", "rank", "recommended", "reason", *_FROM_THE_SUMMARY)
_FAR_BEHIND = 0.5  # in accuracy, where an exact test sees what the interval of a small run cannot
_SHARE_FOR_SPEED = 0.25  # of two models' chance of a false alarm, which their verdict has mostly used
_SKIPPING_THAT_MATTERS = 0.05  # round trips
_GAINS = {"latency_s": "faster", "cost_usd": "cheaper", "input_tokens": "lighter on input tokens"}


@dataclass(frozen=True)
class Lead:
    """What one set-up has over another, on the cases that they share."""

    is_comparable: bool = False
    in_accuracy: str = ""  # as in "It ..."
    may_cost_accuracy: bool = False  # it solved, finished or got through fewer, by more than the margin
    largest_loss: float = 0.0  # in accuracy, that these cases do not rule out
    savings: Mapping[str, float] = field(default_factory=dict)  # the clear ones in speed and cost, by measure

    @property
    def gains(self) -> str:
        """As in "It is ..."."""
        return " and ".join(_GAINS[measure] for measure in self.savings)


def _leads(set_ups: SetUps, first: SetUp, second: SetUp, gap_in_scored: float) -> tuple[Lead, Lead]:
    """Of the second over the first, and the reverse. Speed and cost count only on checked cases that both solved."""
    pairs, tail = Pairs(set_ups.arms[first], set_ups.arms[second]), set_ups.tail(first, second)
    accuracy, completion = pairs.rate("accuracy"), pairs.rate("completion")
    if accuracy is None:
        return Lead(), Lead()
    # Two strategies of one model have the same price for a token, whatever it is.
    is_priced = first[0] != second[0] or pairs.measure("cost_usd") is not None
    clear = {
        name: each.mean
        for name in ("latency_s", "cost_usd" if is_priced else "input_tokens")
        if (each := pairs.measure(name, only_checked=True))
        and each.side_of(0, tail if first[0] == second[0] else tail * _SHARE_FOR_SPEED)
    }
    low, high = accuracy.interval(MARGIN)
    gaps = (accuracy.mean, completion.mean if completion else 0, gap_in_scored)

    def lead(sign: int, skipping: float | None) -> Lead:
        claims = {
            "is more accurate": accuracy.side_of(0, tail) == sign,
            "finishes more of the unchecked cases": completion and completion.side_of(0, tail) == sign,
            "got far more right": sign * accuracy.mean >= _FAR_BEHIND and accuracy.chance_between_coins <= tail,
        }
        counts = (skipping or 0) < _SKIPPING_THAT_MATTERS  # or it is quick by leaving optional calls out
        savings = {name: abs(change) for name, change in clear.items() if counts and sign * change < 0}
        return Lead(
            is_comparable=True,
            in_accuracy=next((claim for claim, holds in claims.items() if holds), ""),
            may_cost_accuracy=any(sign * gap < -set_ups.manifest.margins.accuracy_margin for gap in gaps),
            largest_loss=max(0.0, -low if sign > 0 else high),
            savings=savings,
        )

    return lead(1, pairs.mean(pairs.saved_by_skipping)), lead(-1, pairs.mean(pairs.added_by_not_skipping))


class Ranking:
    def __init__(self, set_ups: SetUps, arms: Sequence[Json], comparison: Sequence[Json]) -> None:
        self._baseline = set_ups.baseline
        self._arms = {(arm["model"], arm["strategy"]): arm for arm in arms}
        self._rows = {(row["model"], row["strategy"]): row for row in comparison}
        has_a_real_one = any(arm["trials"] and arm["origin"] != "simulated" for arm in arms)
        self._measured = [  # the best first, so that a reason names the best that applies
            key
            for key, arm in sorted(self._arms.items(), key=lambda item: _by_figures(item[1]))
            if arm["checked"] and not (has_a_real_one and arm["origin"] == "simulated")
        ]
        self.leads: dict[tuple[SetUp, SetUp], Lead] = {}  # of the first over the second
        for first, second in itertools.combinations(self._measured, 2):
            gap = self._share_scored(second) - self._share_scored(first)
            self.leads[second, first], self.leads[first, second] = _leads(set_ups, first, second, gap)

    def _share_scored(self, key: SetUp) -> float:
        return float(self._arms[key]["scored"] / max(self._arms[key]["planned"], 1))

    def frame(self) -> pd.DataFrame:
        left = [key for key in self._measured if self._share_scored(key) > 0.5]
        reasons = {key: self._why_unranked(key) for key in self._arms if key not in left}
        ranks: dict[SetUp, int] = {}
        while left:
            behind = self._behind(left)
            reasons = behind | reasons
            ranks |= dict.fromkeys((key for key in left if key not in behind), len(ranks) + 1)
            left = [key for key in left if key in behind]
        first = [key for key, rank in ranks.items() if rank == 1]
        for key in first:
            apart = [each for each in first if each != key and not self.leads[each, key].is_comparable]
            if reason := self._why_not_accurate(key, self._measured):
                reasons[key] = reason
            elif apart:
                reasons[key] = f"It shares no checked case with {_name(apart[0], key)}."
        rows: list[Json] = [
            arm | {"rank": ranks.get(key), "recommended": key not in reasons, "reason": reasons.get(key)}
            for key, arm in self._arms.items()
        ]
        rows.sort(key=lambda row: (row["rank"] or math.inf, *_by_figures(row)))
        kinds = {"rank": "Int64", "recommended": "bool"} | dict.fromkeys(_FROM_THE_SUMMARY[5:], "float64")
        return pd.DataFrame(rows, columns=list(COLUMNS)).astype(kinds)

    def _why_unranked(self, key: SetUp) -> str:
        arm = self._arms[key]
        if self._share_scored(key) <= 0.5:
            return f"{arm['scored']:,} of its {arm['planned']:,} trials were scored."
        return "It is simulated." if arm["checked"] else "None of its cases is checked."

    def _why_not_accurate(self, key: SetUp, others: Sequence[SetUp]) -> str | None:
        if not self._arms[key]["correct"]:
            return "It solved nothing."
        better = next((each for each in others if each != key and self.leads[each, key].in_accuracy), None)
        if better is None:
            return None
        where = ", in the few of its trials that were scored" * (self._share_scored(better) <= 0.5)
        return f"{_name(better, key)} {self.leads[better, key].in_accuracy}{where}."

    def _behind(self, among: Sequence[SetUp]) -> dict[SetUp, str]:
        """Those that do not share the first place, each with its reason. Some always do."""
        behind: dict[SetUp, str] = {}
        for why in (self._why_not_accurate, self._why_not_advised, self._why_outdone):
            left = [key for key in among if key not in behind]
            found: Mapping[SetUp, str] = {key: reason for key in left if (reason := why(key, left))}
            behind |= found if len(found) < len(left) else {}
        return behind

    def _why_outdone(self, key: SetUp, others: Sequence[SetUp]) -> str | None:
        for other in (each for each in others if each != key):
            lead = self.leads[other, key]
            if lead.gains and not lead.may_cost_accuracy and not self.leads[key, other].gains:
                return f"{_name(other, key)} is {lead.gains}."
        return None

    def _why_not_advised(self, key: SetUp, others: Sequence[SetUp]) -> str | None:
        """Between a strategy and its baseline, the advice comes before speed and cost."""
        baseline = key[0], self._baseline
        if key == baseline:
            own = (each for each in others if each[0] == key[0] and each != key)
            adopted = next((each for each in own if self._rows[each]["advice"] == "adopt"), None)
            return adopted and f"{_name(adopted, key)} is better."
        if self._rows[key]["advice"] != "keep" or baseline not in others:
            return None
        if self._rows[key]["verdict"] == "worse":
            return f"It is worse than {self._baseline}."
        return None if self.leads[key, baseline].gains else f"No gain is shown over {self._baseline}."


def _by_figures(arm: Json) -> tuple[float, float]:
    return -(arm["accuracy"] or 0), arm["latency_s"] or 0


def _name(key: SetUp, beside: SetUp) -> str:
    return key[1] if key[0] == beside[0] else f"{key[0]} with {key[1]}"
