"""`evalkit compare` on two audits."""

from collections.abc import Collection
from dataclasses import dataclass, field

import pandas as pd

from evalkit.analysis.audit_results import AuditResults
from evalkit.gates.gate import BILL_MARGIN, Gate, rise
from evalkit.stats.unpaired import Rate, RateChange, changes, verdict_on, with_their_sub_agents
from evalkit.store.manifest import Margins
from evalkit.text import count

_ADD_CONVERSATIONS = "Audit more conversations to settle it."


@dataclass
class AuditGate(Gate):
    """With what changed for each user message. Round trips come first."""

    verdict: str = ""
    changes: list[RateChange] = field(default_factory=list)


def compare_audits(base: AuditResults, new: AuditResults, fail_on: Collection[str], margins: Margins) -> AuditGate:
    gate = AuditGate()
    for name, results in (("base", base), ("new", new)):
        if results.incomplete:
            gate.incomplete.append(
                f"The {name} audit could not read {count(results.notes.unread, 'item')} of its input."
            )
        if results.fragments:
            gate.incomplete.append(f"The {name} audit's requests could not be joined, so there is no verdict.")
    if base.trials["estimated"].any() != new.trials["estimated"].any():
        gate.doubts.append("Only one of the audits has estimated tokens, so the bills cannot be compared.")
    if not (base.fragments or new.fragments):
        judge_audits(gate, with_their_sub_agents(base.trials), with_their_sub_agents(new.trials), fail_on, margins)
    return gate


def judge_audits(
    gate: AuditGate, base: pd.DataFrame, new: pd.DataFrame, fail_on: Collection[str], margins: Margins
) -> None:
    """Takes each audit's table of conversations."""
    if not (found := changes(base, new)):
        gate.failures.append("One of the audits has no round trip.")
        return
    verdict = verdict_on(found[0], margins)
    gate.verdict, gate.changes = verdict, found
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
        bill, said = RateChange("Dollars", before, after), f"{rise(before.value, after.value)} user messages."
        if bill.interval()[0] > 0 and bill.difference > BILL_MARGIN * before.value:
            gate.failures.append(f"The new audit costs more: {said}")
        elif bill.may_have_doubled:
            gate.doubts.append(f"The new audit may cost more: {said} {_ADD_CONVERSATIONS}")
    elif before or after:
        gate.doubts.append("Only one of the audits has a cost, so the bills cannot be compared.")
