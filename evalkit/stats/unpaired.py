"""Compares two audits. Their conversations differ, so nothing can be paired."""

import math
from collections.abc import Collection
from dataclasses import dataclass

import pandas as pd
from scipy import special

from evalkit.auditing.results import AuditResults
from evalkit.gates.runs import BILL_MARGIN, Gate, rise
from evalkit.stats.intervals import MARGIN, SHOWN
from evalkit.store.manifest import Margins
from evalkit.text import count

FEWEST_CONVERSATIONS = 5
_ADD_CONVERSATIONS = "Audit more conversations to settle it."
_MEASURES = {
    "round_trips": "Round trips",
    "saveable_round_trips": "Likely saveable",
    "calls": "Calls",
    "tool_errors": "Failed calls",
    "model_s": "Model seconds",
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
        if len(known) <= len(trials) / 2:  # those few would not stand for the rest
            return None
        amounts, messages = known[measure].to_numpy(float), known["user_messages"].to_numpy(float)
        value, size = amounts.sum() / messages.sum(), len(known)
        spread = ((amounts - value * messages) ** 2).sum() / max(size - 1, 1)
        return cls(value, spread / (size * messages.mean() ** 2), size)


@dataclass(frozen=True)
class Change:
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


def changes(base: pd.DataFrame, new: pd.DataFrame) -> list[Change]:
    """Round trips come first."""
    rates = ((title, Rate.of(base, name), Rate.of(new, name)) for name, title in _MEASURES.items())
    return [Change(title, before, after) for title, before, after in rates if before and after]


def verdict_on(trips: Change, margins: Margins) -> str:
    """Never `better`, since a trace does not say whether the answers stayed right."""
    low, high = trips.interval()
    if max(map(abs, trips.interval(MARGIN))) <= margins.round_trip_margin:
        return "same"
    return "worse" if low > 0 else "fewer_trips" if high < 0 else "inconclusive"


def compare_audits(base: AuditResults, new: AuditResults, fail_on: Collection[str], margins: Margins) -> Gate:
    gate = Gate()
    for name, results in (("base", base), ("new", new)):
        if results.incomplete:
            gate.incomplete.append(
                f"The {name} audit could not read {count(results.notes.unread, 'item')} of its input."
            )
        if results.fragments:
            gate.incomplete.append(f"The {name} audit's requests could not be joined, so there is no verdict.")
    if not (base.fragments or new.fragments):
        judge_audits(gate, base.trials, new.trials, fail_on, margins)
    return gate


def judge_audits(gate: Gate, base: pd.DataFrame, new: pd.DataFrame, fail_on: Collection[str], margins: Margins) -> None:
    """Takes each audit's table of conversations."""
    if not (found := changes(base, new)):
        gate.failures.append("One of the audits has no round trip.")
        return
    verdict = verdict_on(found[0], margins)
    gate.rows.append({"verdict": verdict, "changes": found})
    if verdict == "worse":
        gate.failures.append("The new audit takes more round trips.")
    elif "inconclusive" in fail_on and verdict == "inconclusive":
        gate.failures.append("The new audit is not shown to take the same round trips or fewer.")
    elif "any-regression" in fail_on and found[0].difference > 1e-9:
        gate.failures.append("The new audit's round trips rose, though perhaps by chance.")
    _judge_the_bill(gate, Rate.of(base, "cost_usd"), Rate.of(new, "cost_usd"))
    if verdict == "inconclusive" and found[0].may_have_doubled:
        gate.doubts.append(f"The round trips doubled. {_ADD_CONVERSATIONS}")


def _judge_the_bill(gate: Gate, before: Rate | None, after: Rate | None) -> None:
    if before and after:
        bill, said = Change("Dollars", before, after), f"{rise(before.value, after.value)} user messages."
        if bill.interval()[0] > 0 and bill.difference > BILL_MARGIN * before.value:
            gate.failures.append(f"The new audit costs more: {said}")
        elif bill.may_have_doubled:
            gate.doubts.append(f"The new audit may cost more: {said} {_ADD_CONVERSATIONS}")
    elif before or after:
        gate.doubts.append("Only one of the audits has a cost, so the bills cannot be compared.")
