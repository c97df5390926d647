"""Which model and strategy to use. One rule: a set-up ranks below each that beats it, by the report's own verdicts."""

import itertools
import math
from collections.abc import Sequence

import pandas as pd

from evalkit.json_values import Json
from evalkit.stats.set_ups import SetUp, SetUps
from evalkit.stats.verdicts import Evidence
from evalkit.text import listing

_FROM_THE_SUMMARY = (
    *("origin", "planned", "scored", "checked", "correct", "accuracy", "accuracy_low", "accuracy_high"),
    *("round_trips", "latency_s", "cost_per_correct_usd"),
)
COLUMNS = ("model", "strategy", "rank", "recommended", "reason", *_FROM_THE_SUMMARY)
RULE = (
    "A set-up ranks below each one that beats it, and the unbeaten share first place. One beats another if its verdict "
    "is better, or the other's is worse. Where the advice is to keep the baseline, that decides."
)


class Ranking:
    """The set-ups of one report, in order."""

    def __init__(self, set_ups: SetUps, arms: Sequence[Json]) -> None:
        self._set_ups = set_ups
        self._arms = {(arm["model"], arm["strategy"]): arm for arm in sorted(arms, key=_by_figures)}
        self._has_a_real_one = any(arm["trials"] and arm["origin"] != "simulated" for arm in arms)
        self._advice = {row.set_up: row.advice for row in set_ups.against_the_baseline}
        self.contenders = [key for key in self._arms if not self._why_unranked(key)]

    def _why_unranked(self, key: SetUp) -> str | None:
        arm = self._arms[key]
        if 2 * arm["scored"] <= arm["planned"]:
            return f"{arm['scored']:,} of its {arm['planned']:,} trials were scored."
        if key[0] in self._set_ups.cannot_judge:
            return "The draft cannot judge it."
        if not arm["checked"]:
            return "None of its cases is checked."
        return "It is simulated." if self._has_a_real_one and arm["origin"] == "simulated" else None

    def is_kept_over(self, one: SetUp, other: SetUp) -> bool:
        return one == (other[0], self._set_ups.baseline) and self._advice.get(other) == "keep"

    def beats(self, one: SetUp, other: SetUp) -> bool:
        if self.is_kept_over(one, other) or self.is_kept_over(other, one):
            return self.is_kept_over(one, other)
        return self._set_ups.verdict(other, one) == "better" or self._set_ups.verdict(one, other) == "worse"

    def frame(self) -> pd.DataFrame:
        reasons = {key: self._why_unranked(key) for key in self._arms}
        ranks: dict[SetUp, int] = {}
        for key, rank, beaten_by in self._places([key for key in self.contenders if self._arms[key]["correct"]]):
            ranks[key], reasons[key] = rank, self._why_behind(key, beaten_by) if beaten_by else None
        last = [key for key in self.contenders if key not in ranks]
        ranks, reasons = (
            ranks | dict.fromkeys(last, len(ranks) + 1),
            reasons | dict.fromkeys(last, "It solved nothing."),
        )
        for key, other in itertools.permutations([key for key, reason in reasons.items() if not reason], 2):
            if self._set_ups.evidence(other, key).accuracy is None:
                reasons[key] = f"It shares no checked case with {name_beside(other, key)}."
        rows: list[Json] = [
            arm | {"rank": ranks.get(key), "recommended": not reasons[key], "reason": reasons[key]}
            for key, arm in self._arms.items()
        ]
        rows.sort(key=lambda row: row["rank"] or math.inf)
        kinds = {"rank": "Int64", "recommended": "bool"} | dict.fromkeys(_FROM_THE_SUMMARY[5:], "float64")
        return pd.DataFrame(rows, columns=list(COLUMNS)).astype(kinds)

    def _places(self, keys: list[SetUp]) -> list[tuple[SetUp, int, SetUp | None]]:
        """Each with its rank, and the best placed of those ahead that beat it."""
        winners = {key: {other for other in keys if other != key and self.beats(other, key)} for key in keys}
        places: list[tuple[SetUp, int, SetUp | None]] = []
        while keys:
            ahead, defeats = [key for key, *_ in places], {key: len(winners[key].intersection(keys)) for key in keys}
            fewest = min(defeats.values())  # none, unless some beat each other in a circle
            for key in (key for key in keys if defeats[key] == fewest):
                beaten_by = next((other for other in (*ahead, *keys) if other in winners[key]), None)
                places.append((key, len(ahead) + 1, beaten_by if ahead else None))
            keys = [key for key in keys if defeats[key] > fewest]
        return places

    def _why_behind(self, key: SetUp, winner: SetUp) -> str:
        if self.is_kept_over(winner, key) and self._set_ups.verdict(winner, key) != "worse":
            return f"The advice is to keep {winner[1]}."
        return f"{name_beside(winner, key)} {self.advantage(winner, key)}."

    def advantage(self, one: SetUp, other: SetUp) -> str:
        """What the verdicts found for the first, as in "It ...". Empty where they found nothing."""
        found = (_gains(self._set_ups.evidence(other, one), -1), _gains(self._set_ups.evidence(one, other), 1))
        said = list(dict.fromkeys(itertools.chain(*found)))
        qualities = [each for each in said if not each.startswith(("takes", "finishes"))]
        parts = [each for each in said if each not in qualities]
        return listing([f"is {listing(qualities)}", *parts] if qualities else parts) if said else ""


def _gains(evidence: Evidence, lower: int) -> list[str]:
    """`lower` is the direction in which the side in question has less."""
    claims = {
        "more accurate": evidence.in_accuracy == -lower,
        "faster": evidence.in_latency == lower,
        "cheaper": evidence.in_cost == lower,
        "takes fewer round trips": evidence.in_round_trips == lower,
        "finishes more of the unchecked cases": evidence.direction(evidence.completion) == -lower,
    }
    return [claim for claim, holds in claims.items() if holds]


def _by_figures(arm: Json) -> tuple[float, float]:
    return -(arm["accuracy"] or 0), math.inf if arm["latency_s"] is None else arm["latency_s"]


def name_beside(key: SetUp, beside: SetUp) -> str:
    return key[1] if key[0] == beside[0] else f"{key[0]} with {key[1]}"
