"""How often `evalkit compare` exits with anything but 0, on seeded made-up runs and audits whose truth is known."""

import numpy as np
import pandas as pd

from benchmarks.measuring import print_header, print_row
from benchmarks.verdict_errors import NOISY, Scenario, by_case
from evalkit.gates.audits import AuditGate, judge_audits
from evalkit.gates.runs import RunGate, judge_set_ups
from evalkit.store.manifest import Margins

SIZES = (5, 12, 40, 150)
LOSES = Scenario("Loses 20 points", 0.7, slips=0.5, loss=0.2 / 0.7)


def stopped_runs(set_ups: int, cases: int, gates: int, new: Scenario = NOISY, price: float = 1.0) -> float:
    chance, stopped = np.random.default_rng([set_ups, cases]), 0
    for _ in range(gates):
        arms = {
            (f"m{number}", "native"): (by_case(NOISY, cases, chance), by_case(new, cases, chance, price))
            for number in range(set_ups)
        }
        judge_set_ups(gate := RunGate(), arms, (), Margins())
        stopped += bool(gate.failures or gate.doubts)
    return stopped / gates


def conversations(size: int, chance: np.random.Generator, price: float = 1.0) -> pd.DataFrame:
    """Of 1 to 4 user messages. Some conversations cost several times as much a round trip as others."""
    messages = chance.integers(1, 5, size)
    trips = messages + chance.poisson(2 * messages)
    cost = price * trips * chance.lognormal(-7, 0.8, size)
    return pd.DataFrame({"user_messages": messages, "round_trips": trips, "cost_usd": cost})


def stopped_audits(size: int, gates: int, price: float = 1.0) -> float:
    chance, stopped = np.random.default_rng(size), 0
    for _ in range(gates):
        judge_audits(
            gate := AuditGate(), conversations(size, chance), conversations(size, chance, price), (), Margins()
        )
        stopped += bool(gate.failures or gate.doubts)
    return stopped / gates


if __name__ == "__main__":
    print_header(["Truth", *(f"{size} cases" for size in SIZES)])
    for name, set_ups, changes in (
        ("Identical, 1 set-up", 1, {}),
        ("Identical, 2 set-ups", 2, {}),
        ("Identical, 6 set-ups", 6, {}),
        (LOSES.name, 1, {"new": LOSES}),
        ("Costs 30% more", 1, {"price": 1.3}),
    ):
        print_row(
            name, *(f"{stopped_runs(set_ups, size, 1000 if set_ups < 6 else 400, **changes):.1%}" for size in SIZES)
        )
    for name, price in (("Identical audits", 1.0), ("An audit costs 50% more", 1.5)):
        print_row(name, *(f"{stopped_audits(size, 4000, price):.1%}" for size in SIZES))
