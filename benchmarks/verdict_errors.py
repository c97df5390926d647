"""How often the verdicts, the advice and `cases_needed` are wrong, on seeded made-up runs whose truth is known."""

import itertools
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd

from benchmarks.measuring import print_header, print_row
from evalkit.stats.intervals import SHOWN, MeanDifference, RateDifference, shared_tails
from evalkit.stats.pairs import EFFICIENCY, Pairs
from evalkit.stats.sample_size import cases_needed
from evalkit.stats.verdicts import Evidence, Setting, advice, verdict
from evalkit.store.manifest import Margins

MARGINS = Margins()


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
    STEADY := Scenario("Identical, steady", 0.99, slips=0.05),
    NOISY := Scenario("Identical, noisy", 0.7, slips=0.5),
    Scenario("Loses 2 points", 1.0, loss=0.02),
    Scenario("Loses 8 points, saves trips", 1.0, loss=0.08, saving_share=0.6),
    FALLS := Scenario("Loses 20 points, saves trips", 0.95, loss=0.2 / 0.95, saving_share=0.6),
    Scenario("Saves 0.2 trips, rarely", 1.0, saving_share=0.1),
    SAVES := Scenario("Saves 1.2 trips", 0.99, slips=0.05, saving_share=0.6),
    Scenario("Saves 1.2 trips, noisy", 0.9, slips=0.3, saving_share=0.6),
)


def arm(scenario: Scenario, cases: int, chance: np.random.Generator, *, is_the_candidate: bool = False) -> np.ndarray:
    """Two rows: whether each case was solved, and its wasted round trips."""

    def some_trips(share: float) -> np.ndarray:
        return (chance.random(cases) < share) * chance.integers(1, 4, cases)

    solved = (chance.random(cases) < scenario.accuracy) & (chance.random(cases) >= scenario.loss * is_the_candidate)
    return np.array([solved, some_trips(scenario.slips) - some_trips(scenario.saving_share * is_the_candidate)])


def by_case(scenario: Scenario, cases: int, chance: np.random.Generator, price: float = 1.0) -> pd.DataFrame:
    """A set-up's cases, whose times and costs grow with their round trips and vary at random."""
    solved, wasted = arm(scenario, cases, chance, is_the_candidate=True)
    trips = 2.0 + wasted
    bill = price * trips * chance.lognormal(-7, 0.3, cases)
    measures = dict.fromkeys((*EFFICIENCY, "weighted_tokens"), bill) | {"round_trips": trips}
    measures["latency_s"] = trips * chance.lognormal(0, 0.5, cases)
    measures |= dict.fromkeys(("optional_calls", "optional_turns", "first_input_tokens"), 0.0)
    columns = {name: np.where(solved, values, np.nan) for name, values in measures.items()}
    names = [f"c{number}" for number in range(cases)]
    return pd.DataFrame(
        columns | {"accuracy": solved * 1.0, "completion": np.nan, "off_record": 0.0, "bill": bill, "unit": names},
        names,
    )


def evidence_of(base: np.ndarray, new: np.ndarray, tail: float = SHOWN) -> Evidence:
    differences = (new[1] - base[1])[base[0] & new[0] > 0]
    trips = MeanDifference.of(differences) if len(differences) else None
    return Evidence(RateDifference.of(new[0] - base[0]), trips, trips, trips, setting=Setting(tail))


def simulate(scenario: Scenario, cases: int, runs: int) -> dict[str, float]:
    chance, tally = np.random.default_rng(cases), Counter()
    for _ in range(runs):
        evidence = evidence_of(arm(scenario, cases, chance), arm(scenario, cases, chance, is_the_candidate=True))
        found = verdict(evidence, MARGINS)
        tally[advice(evidence, found)] += 1
        tally["called different"] += found not in ("same", "inconclusive")
        for name, difference, truth in (
            ("accuracy", evidence.accuracy, -scenario.accuracy * scenario.loss),
            ("round trips", evidence.round_trips, -2 * scenario.saving_share),
        ):
            tally[f"{name} covered"] += not difference or not difference.side_of(truth, SHOWN)
    return Counter({name: number / runs for name, number in tally.items()})


def advice_on_cost(price: float, cases: int, runs: int) -> dict[str, float]:
    """For a steady model, whose strategy changes nothing but what a request costs."""
    chance, tally = np.random.default_rng(cases), Counter()
    for _ in range(runs):
        evidence = Pairs(by_case(STEADY, cases, chance), by_case(STEADY, cases, chance, price)).evidence(Setting())
        tally[advice(evidence, verdict(evidence, MARGINS))] += 1 / runs
    return tally


def false_alarms(models: int, strategies: int, runs: int, cases: int = 150) -> float:
    """The share of reports on identical noisy set-ups that call any pair different."""
    chance, alarms = np.random.default_rng(models), 0
    keys = list(itertools.product(range(models), range(strategies)))
    tails = shared_tails(models * (strategies - 1), len(keys))
    for _ in range(runs):
        arms = {key: arm(NOISY, cases, chance) for key in keys}
        alarms += any(
            verdict(evidence_of(arms[a], arms[b], tails[not (a[0] == b[0] and a[1] == 0)]), MARGINS)
            not in ("same", "inconclusive")
            for a, b in itertools.combinations(keys, 2)
        )
    return alarms / runs


def followed(scenario: Scenario, cases: int, runs: int) -> tuple[int, float]:
    """How many runs gave a `cases_needed`, and the share that were settled once the cases had been made up to it."""
    chance, outcomes = np.random.default_rng(cases), []
    for _ in range(runs):
        arms = [arm(scenario, cases, chance, is_the_candidate=side) for side in (False, True)]
        if needed := cases_needed(evidence_of(*arms), MARGINS, cases)[1]:
            more = [arm(scenario, needed - cases, chance, is_the_candidate=side) for side in (False, True)]
            evidence = evidence_of(*map(np.hstack, zip(arms, more, strict=True)))
            found = verdict(evidence, MARGINS)
            outcomes.append(advice(evidence, found) in ("adopt", "keep") or found == "tradeoff")
    return len(outcomes), float(np.mean(outcomes)) if outcomes else 1.0


if __name__ == "__main__":
    columns = ("accuracy covered", "round trips covered", "called different", "adopt", "keep", "your_call")
    print_header(["Truth", "Cases", *(each.capitalize() for each in columns[:3]), *(f"`{e}`" for e in columns[3:])])
    for each in SCENARIOS:
        for size in (30, 150):
            rates = simulate(each, size, runs=4000)
            print_row(each.name if size == 30 else "", size, *(f"{rates[name]:.1%}" for name in columns))
    print_header(["Cost", "Cases", *(f"`{name}`" for name in columns[3:])])
    for price, size in itertools.product((1.0, 0.96, 0.8, 1.2), (30, 150)):
        rates = advice_on_cost(price, size, runs=2000)
        print_row(f"{price - 1:+.0%}" if size == 30 else "", size, *(f"{rates[name]:.1%}" for name in columns[3:]))
    sizes = (5, 12, 150)
    print_header(["Models", "Strategies", *(f"{size} cases" for size in sizes)])
    for shape in ((2, 1), (3, 1), (6, 1), (3, 2), (8, 5)):
        print_row(*shape, *(f"{false_alarms(*shape, 4000 if shape < (8, 5) else 500, size):.1%}" for size in sizes))
    print_header(["Truth", "Settled, from 12 cases", "From 40"])
    for each in SCENARIOS:
        print_row(each.name, *("{1:.0%} of {0}".format(*followed(each, size, runs=300)) for size in (12, 40)))
