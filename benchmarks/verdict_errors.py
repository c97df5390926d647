"""How often the verdicts and intervals are wrong, on seeded made-up runs whose truth is known."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from benchmarks.measuring import print_header, print_row
from evalkit.analysis.intervals import SHOWN, MeanDifference, RateDifference
from evalkit.analysis.verdicts import Evidence, verdict
from evalkit.store.manifest import Margins


@dataclass(frozen=True)
class Scenario:
    name: str
    accuracy: float  # of each arm, independently, before any loss
    slips: float = 0.0  # the chance that an arm wastes 1 to 3 round trips on a case
    loss: float = 0.0  # the share of cases that only the candidate fails
    saving_share: float = 0.0  # the share of cases on which the candidate saves 1 to 3 round trips

    @property
    def identical(self) -> bool:
        return not (self.loss or self.saving_share)


SCENARIOS = (
    Scenario("Identical, steady", 0.99, slips=0.05),
    Scenario("Identical, noisy", 0.7, slips=0.5),
    Scenario("Loses 2 points", 1.0, loss=0.02),
    Scenario("Loses 8 points, saves trips", 1.0, loss=0.08, saving_share=0.6),
    Scenario("Loses 20 points", 0.95, loss=0.2 / 0.95),
    Scenario("Saves 0.2 trips, rarely", 1.0, saving_share=0.1),
    Scenario("Saves 1.2 trips", 0.99, slips=0.05, saving_share=0.6),
    Scenario("Saves 1.2 trips, noisy", 0.9, slips=0.3, saving_share=0.6),
)


def simulate(scenario: Scenario, cases: int, runs: int) -> dict[str, float]:
    chance, tally = np.random.default_rng(cases), Counter()

    def some_trips(share: float) -> np.ndarray:
        return (chance.random(cases) < share) * chance.integers(1, 4, cases)

    for _ in range(runs):
        base = chance.random(cases) < scenario.accuracy
        new = (chance.random(cases) < scenario.accuracy) & (chance.random(cases) >= scenario.loss)
        differences = (some_trips(scenario.slips) - some_trips(scenario.slips) - some_trips(scenario.saving_share))[
            base & new
        ]
        accuracy, trips = (
            RateDifference.of(new.astype(int) - base),
            MeanDifference.of(differences) if len(differences) else None,
        )
        found = verdict(Evidence(accuracy, trips, trips, trips), Margins())
        tally[found] += 1
        tally["called different"] += found not in ("same", "inconclusive")
        for name, difference, truth in (
            ("accuracy", accuracy, -scenario.accuracy * scenario.loss),
            ("round trips", trips, -2 * scenario.saving_share),
        ):
            low, high = difference.interval(SHOWN) if difference else (-np.inf, np.inf)
            tally[f"{name} covered"] += low <= truth <= high
    return Counter({name: number / runs for name, number in tally.items()})


if __name__ == "__main__":
    columns = ("accuracy covered", "round trips covered", "called different", "same", "better", "worse")
    print_header(
        ["Truth", "Cases", *(name.capitalize() for name in columns[:3]), *(f"`{name}`" for name in columns[3:])]
    )
    for each in SCENARIOS:
        for size in (12, 30, 150):
            rates = simulate(each, size, runs=4000)
            print_row(each.name if size == 12 else "", size, *(f"{rates[name]:.1%}" for name in columns))
