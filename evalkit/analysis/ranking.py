"""Which model and strategy to use. Nothing is put ahead of another on a difference that is not shown."""

import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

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
_FAR_BEHIND = 0.25  # in accuracy, at which even a small run's word is taken
_SKIPPING_THAT_MATTERS = 0.05  # round trips


@dataclass(frozen=True)
class Lead:
    """What one set-up has over another, on the cases that they share."""

    is_more_accurate: bool = False
    is_faster: bool = False
    is_cheaper: bool = False
    may_cost_accuracy: bool = False  # it solved fewer, by more than the margin
    is_priced: bool = True
    seems_more_accurate: bool = False  # as it would be shown to be, were this the only comparison

    @property
    def gains(self) -> str:
        cheaper = "cheaper" if self.is_priced else "lighter on input tokens"
        return " and ".join(word for word, has in (("faster", self.is_faster), (cheaper, self.is_cheaper)) if has)


def _leads(set_ups: SetUps, first: SetUp, second: SetUp) -> tuple[Lead, Lead]:
    """Of the second over the first, and the reverse. Speed and cost count only on checked cases that both solved."""
    pairs, tail = Pairs(set_ups.arms[first], set_ups.arms[second]), set_ups.tail(first, second)
    accuracy, margin = pairs.rate("accuracy"), set_ups.manifest.margins.accuracy_margin
    if accuracy is None:
        return Lead(), Lead()
    is_far = abs(accuracy.mean) >= _FAR_BEHIND
    more_accurate = accuracy.side_of(0, MARGIN if is_far else tail)
    # Two strategies of one model have the same price for a token, whatever it is.
    is_priced = first[0] != second[0] or pairs.measure("cost_usd") is not None
    slower, dearer = (
        spread.side_of(0, tail) if (spread := pairs.measure(name, only_checked=True)) else 0
        for name in ("latency_s", "cost_usd" if is_priced else "input_tokens")
    )

    def lead(sign: int, skipping: float | None) -> Lead:
        counts = (skipping or 0) < _SKIPPING_THAT_MATTERS  # or it is quick by leaving optional calls out
        return Lead(
            more_accurate == sign,
            counts and slower == -sign,
            counts and dearer == -sign,
            sign * accuracy.mean < -margin,
            is_priced,
            accuracy.side_of(0, MARGIN) == sign,
        )

    return lead(1, pairs.mean(pairs.saved_by_skipping)), lead(-1, pairs.mean(pairs.added_by_not_skipping))


class Ranking:
    def __init__(self, set_ups: SetUps, arms: Sequence[Json], comparison: Sequence[Json]) -> None:
        self._baseline = set_ups.baseline
        self._arms = {(arm["model"], arm["strategy"]): arm for arm in arms}
        self._advice = {(row["model"], row["strategy"]): row["advice"] for row in comparison}
        has_a_real_one = any(arm["scored"] and arm["origin"] != "simulated" for arm in arms)
        self._measured = [  # the best first, so that a reason names the best that applies
            key
            for key, arm in sorted(self._arms.items(), key=lambda item: _by_figures(item[1]))
            if arm["checked"] and not (has_a_real_one and arm["origin"] == "simulated")
        ]
        self.leads: dict[tuple[SetUp, SetUp], Lead] = {}  # of the first over the second
        for first, second in itertools.combinations(self._measured, 2):
            self.leads[second, first], self.leads[first, second] = _leads(set_ups, first, second)

    def frame(self) -> pd.DataFrame:
        left = [key for key in self._measured if 2 * self._arms[key]["scored"] > self._arms[key]["planned"]]
        reasons = {key: self._why_unranked(key) for key in self._arms if key not in left}
        ranks: dict[SetUp, int] = {}
        while left:
            behind = self._behind(left)
            reasons = behind | reasons
            ranks |= dict.fromkeys((key for key in left if key not in behind), len(ranks) + 1)
            left = [key for key in left if key in behind]
        for key in (key for key, rank in ranks.items() if rank == 1):
            if reason := self._why_not_accurate(key, self._measured):
                reasons[key] = reason
        rows: list[Json] = [
            arm | {"rank": ranks.get(key), "recommended": key not in reasons, "reason": reasons.get(key)}
            for key, arm in self._arms.items()
        ]
        rows.sort(key=lambda row: (row["rank"] or math.inf, *_by_figures(row)))
        kinds = {"rank": "Int64", "recommended": "bool"} | dict.fromkeys(_FROM_THE_SUMMARY[5:], "float64")
        return pd.DataFrame(rows, columns=list(COLUMNS)).astype(kinds)

    def _why_unranked(self, key: SetUp) -> str:
        arm = self._arms[key]
        if 2 * arm["scored"] <= arm["planned"]:
            return f"{arm['scored']:,} of its {arm['planned']:,} trials were scored."
        return "It is simulated." if arm["checked"] else "None of its cases is checked."

    def _why_not_accurate(self, key: SetUp, others: Sequence[SetUp]) -> str | None:
        if not self._arms[key]["correct"]:
            return "It solved nothing."
        better = next((each for each in others if each != key and self.leads[each, key].is_more_accurate), None)
        return better and f"{_name(better, key)} is more accurate."

    def _behind(self, among: Sequence[SetUp]) -> dict[SetUp, str]:
        """Those that do not share the first place, each with its reason. Some always do."""
        behind: dict[SetUp, str] = {}
        for why in (self._why_not_accurate, self._why_outdone, self._why_not_advised):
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
        """What is still tied goes by the advice, so that the two never disagree without a cause."""
        baseline = key[0], self._baseline
        if key == baseline:
            adopted = next((each for each in others if each[0] == key[0] and self._advice.get(each) == "adopt"), None)
            return adopted and f"{_name(adopted, key)} is better."
        if self._advice.get(key) == "keep" and baseline in others and not self.leads[key, baseline].gains:
            return f"It gains nothing over {self._baseline}."
        return None


def _by_figures(arm: Json) -> tuple[float, float]:
    return -(arm["accuracy"] or 0), arm["latency_s"] or 0


def _name(key: SetUp, beside: SetUp) -> str:
    return key[1] if key[0] == beside[0] else f"{key[0]} with {key[1]}"
