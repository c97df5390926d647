"""Compares two audits. Their conversations differ, so nothing can be paired."""

import math
from dataclasses import dataclass

import pandas as pd
from scipy import special

from evalkit.stats.intervals import MARGIN, SHOWN
from evalkit.store.manifest import Margins

FEWEST_CONVERSATIONS = 5
_DEEPEST_SUB_AGENT = 5
_MEASURES = {
    "round_trips": "Round trips",
    "saveable_round_trips": "Likely saveable",
    "calls": "Calls",
    "tool_errors": "Failed calls",
    "model_s": "Model seconds",
    "latency_s": "Seconds",
    "input_tokens": "Input tokens",
    "cost_usd": "Dollars",
}


@dataclass(frozen=True)
class Rate:
    """Of a measure for each user message, with each conversation as one sample."""

    value: float
    variance: float
    conversations: int

    @classmethod
    def of(cls, trials: pd.DataFrame, measure: str) -> "Rate | None":
        known = trials[trials[measure].notna() & trials["user_messages"].notna()]
        if len(known) <= len(trials) / 2 or not known["user_messages"].sum():  # those few would not stand for the rest
            return None
        amounts, messages = known[measure].to_numpy(float), known["user_messages"].to_numpy(float)
        value, size = amounts.sum() / messages.sum(), len(known)
        spread = ((amounts - value * messages) ** 2).sum() / max(size - 1, 1)
        return cls(value, spread / (size * messages.mean() ** 2), size)


@dataclass(frozen=True)
class RateChange:
    """From one audit to another."""

    title: str
    before: Rate
    after: Rate

    @property
    def difference(self) -> float:
        return self.after.value - self.before.value

    @property
    def may_have_doubled(self) -> bool:
        """It did, and chance either does not explain that or cannot be reckoned."""
        low = self.interval(MARGIN)[0]
        return self.difference >= self.before.value and self.difference > 0 and (low > 0 or math.isinf(low))

    def interval(self, tail: float = SHOWN) -> tuple[float, float]:
        """Student's, with the smaller side's degrees of freedom, which errs on the wide side."""
        size = min(self.before.conversations, self.after.conversations)
        if size < FEWEST_CONVERSATIONS:
            return -math.inf, math.inf
        half = float(special.stdtrit(size - 1, 1 - tail)) * math.sqrt(self.before.variance + self.after.variance)
        return self.difference - half, self.difference + half


def with_their_sub_agents(trials: pd.DataFrame) -> pd.DataFrame:
    """A row for each conversation with a user. A sub-agent whose parent is not in the audit has that for its user."""
    parents, roots = dict(zip(trials["case"], trials["parent"], strict=True)), trials["case"]
    for _ in range(_DEEPEST_SUB_AGENT):
        roots = roots.map(parents).fillna(roots)
    measures = trials[[*_MEASURES, "user_messages"]].astype(float)
    measures.loc[trials["parent"].notna(), "latency_s"] = 0  # it is within its parent's wait
    is_known = measures.notna().groupby(roots).all()
    together = measures.groupby(roots).sum().where(is_known)
    return together.assign(user_messages=together["user_messages"].clip(lower=1))


def changes(base: pd.DataFrame, new: pd.DataFrame) -> list[RateChange]:
    """Round trips come first."""
    rates = ((title, Rate.of(base, name), Rate.of(new, name)) for name, title in _MEASURES.items() if name in base)
    return [RateChange(title, before, after) for title, before, after in rates if before and after]


def verdict_on(trips: RateChange, margins: Margins) -> str:
    """Never `better`, since a trace does not say whether the answers stayed right."""
    low, high = trips.interval()
    if max(map(abs, trips.interval(MARGIN))) <= margins.round_trip_margin:
        return "same"
    return "worse" if low > 0 else "fewer_trips" if high < 0 else "inconclusive"
