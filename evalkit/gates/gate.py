"""What `evalkit compare` concludes."""

from dataclasses import dataclass, field

FAIL_ON = ("worse", "inconclusive", "any-regression")
BILL_MARGIN = 0.1  # the share by which a bill may rise


@dataclass
class Gate:
    """It passes only if all three lists are empty."""

    incomplete: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)  # it cannot pass, though nothing is shown to be worse


def rise(before: float, after: float) -> str:
    by = f"{after / before - 1:.0%}, " if before else ""
    return f"its bill rose {by}from ${1000 * before:,.2f} to ${1000 * after:,.2f} per 1,000"
