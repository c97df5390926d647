"""Whether an audit's estimates come true: plants a waste, audits it, removes it, and looks at the host's own bill."""

import json
import math
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path

import pandas as pd

import evalkit
from benchmarks.billing_host import ChatHost, Host, Json, MessagesHost
from benchmarks.measuring import print_header, print_row
from benchmarks.planted_agents import traffic, trips

HOSTS = (MessagesHost, ChatHost)
TOLERANCE = 0.25


@dataclass(frozen=True)
class Planting:
    """The wastes of one row of the table, and the kind of finding that should price them. None means every kind."""

    title: str
    wastes: tuple[str, ...]
    kind: str | None
    hosts: tuple[type[Host], ...] = HOSTS


PLAIN = ("unused_tools", "large_result", "failure", "poll", "bookkeeping", "fan_out", "repeat")
CLEAN = Planting("Nothing (likely findings only)", (), None)
PLANTINGS = (
    Planting("`no_cache`", ("no_cache",), "no_cache", (MessagesHost,)),
    Planting("`cache_break`: a clock", ("clock",), "cache_break"),
    Planting("`cache_break`: a sliding window", ("window",), "cache_break"),
    *(Planting(f"`{kind}`", (kind,), kind) for kind in PLAIN),
    Planting("The clock and the last seven at once", ("clock", *PLAIN), None),
    CLEAN,
)


@dataclass(frozen=True)
class Row:
    """What the audit said of one planting on one host, beside what the host charged."""

    planting: Planting
    host: str
    estimated_usd: float
    realised_usd: float
    profile_usd: float
    bill_usd: float
    likely: tuple[str, ...]

    @property
    def error(self) -> float:
        """Where the cure saves nothing, the only right estimate is none."""
        if self.realised_usd <= 0:
            return math.inf if self.estimated_usd else 0.0
        return self.estimated_usd / self.realised_usd - 1

    def faults(self) -> Iterator[str]:
        if not math.isclose(self.profile_usd, self.bill_usd, rel_tol=1e-4):
            yield f"the profile adds up to ${self.profile_usd:.4f}, and the bill is ${self.bill_usd:.4f}"
        if self.planting == CLEAN and self.likely:
            yield f"the clean agent has likely findings: {', '.join(self.likely)}"
        if abs(self.error) > TOLERANCE:
            yield f"${self.estimated_usd:.4f} was estimated, and ${self.realised_usd:.4f} was saved"

    def cells(self) -> tuple[str, str, str]:
        return f"${self.estimated_usd:.3f}", f"${self.realised_usd:.3f}", f"{self.error:+.1%}"


def audited(entries: list[Json]) -> tuple[pd.DataFrame, pd.DataFrame]:
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "traffic.jsonl")
        log.write_text("".join(json.dumps(entry) + "\n" for entry in entries), encoding="utf-8")
        audit = evalkit.audit(log, out=Path(folder, "audit"))
        return audit.opportunities, audit.profile


def row(planting: Planting, host: type[Host]) -> Row:
    wasteful, cured = host(), host()
    found, profile = audited(traffic(wasteful, trips(planting.wastes)))
    traffic(cured, trips(()))
    likely = found[found.confidence == "likely"]
    if planting.kind:
        estimated = found.cost_usd[found.kind == planting.kind].sum()
    else:
        estimated = (likely if planting == CLEAN else found).further_usd.sum()
    realised = wasteful.bill_usd - cured.bill_usd
    return Row(planting, host.name, estimated, realised, profile.cost_usd.sum(), wasteful.bill_usd, tuple(likely.kind))


def rows() -> list[Row]:
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        started = [pool.submit(row, planting, host) for planting in PLANTINGS for host in planting.hosts]
        return [each.result() for each in started]


def main() -> int:
    measured = rows()
    print("The hosts and the agent are scripted: no model was called. Each host keeps its own bill, at the list prices")
    print(f"of {' and '.join(host.model for host in HOSTS)}. Realised is the fall in that bill once the waste is gone.")
    print_header(["Waste", *(title for host in HOSTS for title in (f"{host.name}: estimated", "Realised", "Error"))])
    for planting in PLANTINGS:
        cells = {each.host: each.cells() for each in measured if each.planting == planting}
        print_row(planting.title, *(cell for host in HOSTS for cell in cells.get(host.name, ("", "", ""))))
    faults = [f"{each.planting.title}, {each.host}: {fault}" for each in measured for fault in each.faults()]
    passed = f"Every estimate is within {TOLERANCE:.0%}, and every profile adds up to its host's bill."
    print("", *(faults or [passed]), sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
