"""How often a run until settled adopts or drops a fix, and how soon, with a look after every group.

The fix saves a round trip and a fifth of the cost. Only its accuracy differs from row to row.
"""

import numpy as np

from benchmarks.measuring import print_header, print_row
from evalkit.stats.sequential import BettingDifference, RunningMeanDifference
from evalkit.stats.verdicts import Evidence, advice, is_settled, verdict
from evalkit.store.manifest import Margins

MOST_GROUPS, _STRIDE = 1100, 25
# The share of groups that only the fix gets right, and that only the baseline does.
TRUTHS = {
    "No loss, steady": (0.0, 0.0),
    "No loss, a fifth of outcomes differ": (0.1, 0.1),
    "Loses 5 points, steady": (0.0, 0.05),
    "Loses 5 points, a fifth differ": (0.075, 0.125),
    "Loses 20 points, steady": (0.0, 0.2),
    "Loses 20 points, noisy": (0.075, 0.275),
}


def evidence_of(accuracy, chance: np.random.Generator, *, is_repeated: bool = False):
    """Gives the evidence of the first so many groups."""
    trips, cost = chance.normal(-1, 0.8, len(accuracy)), chance.normal(-0.2, 0.2, len(accuracy))

    def after(groups: int) -> Evidence:
        solved = max(int(0.6 * groups), 2)  # by both, which is where efficiency is compared
        saved, spent = RunningMeanDifference.of(trips[:solved], 1, 4), RunningMeanDifference.of(cost[:solved], 0.25, 1)
        rate = BettingDifference.of(accuracy[:groups], is_repeated=is_repeated)
        return Evidence(rate, saved, saved, saved, cost=spent, cost_checked=spent, bill=spent)

    return after


def settled(after, most: int) -> tuple[str, int]:
    """The advice, and the groups that it took. A bet that has won stays won, so most looks can be passed over."""
    for late in range(_STRIDE, most + 1, _STRIDE):
        if is_settled(after(late), Margins()):
            groups = next(n for n in range(max(late - _STRIDE, 2), late + 1) if is_settled(after(n), Margins()))
            return advice(evidence := after(groups), verdict(evidence, Margins())), groups
    return "open", most


def one_run(truth: tuple[float, float], chance: np.random.Generator) -> tuple[str, int]:
    accuracy = chance.choice([1.0, -1.0, 0.0], MOST_GROUPS, p=[*truth, 1 - sum(truth)])
    return settled(evidence_of(accuracy, chance), MOST_GROUPS)


def with_repeats(groups: int, loss: float, chance: np.random.Generator) -> tuple[str, int]:
    """Groups differ in how hard they are, and the whole loss lies in a few of them, which a run may not have drawn."""
    base = chance.beta(1.4, 0.6, groups)
    new, totals = base * (chance.random(groups) >= loss / 0.7), np.zeros(groups)
    for repeat in range(1, 11):
        totals += (chance.random(groups) < new).astype(float) - (chance.random(groups) < base)
        found, _ = settled(evidence_of(totals / repeat, chance, is_repeated=repeat > 1), groups)
        if found != "open":
            break
    return found, groups * repeat


def row_of(runs: list[tuple[str, int]]) -> list[str]:
    shares = (f"{np.mean([found == name for found, _ in runs]):.1%}" for name in ("adopt", "keep", "open"))
    return [*shares, *(f"{each:,.0f}" for each in np.quantile([pairs for _, pairs in runs], [0.5, 0.8]))]


if __name__ == "__main__":
    seeded = np.random.default_rng(0)
    print_header(["Truth", "Adopted", "Dropped", "Still open", "Pairs, median", "Pairs, 80%"])
    for name, truth in TRUTHS.items():
        print_row(name, *row_of([one_run(truth, seeded) for _ in range(2000)]))
    for name, loss in (("No loss", 0.0), ("Loses 5 points", 0.05)):
        print_row(f"{name}, 200 groups repeated", *row_of([with_repeats(200, loss, seeded) for _ in range(2000)]))
