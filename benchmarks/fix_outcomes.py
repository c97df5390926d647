"""What `evalkit fix` ships for planted agents, and what that does to the bill of new conversations."""

import argparse
import functools
import importlib.util
import itertools
import resource
import statistics
import subprocess
import sys
import tempfile
import tomllib
import uuid
from pathlib import Path

from benchmarks.measuring import print_header, print_row
from benchmarks.planted_agent import Host, Planted, traffic
from evalkit.errors import EvalkitError
from evalkit.shipped.clients import wrapped
from evalkit.shipped.sending import FixWithTools
from evalkit.strategies.registry import StrategyPreset, from_preset, resolve_strategy

AGENTS = {
    "Every fix is harmless": Planted(),
    "Cutting results saves most, and loses 10 points": Planted(needs_the_end=0.1),
    "A batch loses 8 points": Planted(errs_in_a_batch=0.08),
}
_NEW, _FOR_A_BILL = 200, 3  # conversations


def wrap_in(folder: Path):
    spec = importlib.util.spec_from_file_location(name := f"fix_{uuid.uuid4().hex}", folder / "evalkit_fix/__init__.py")
    sys.modules[name] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module.wrap


def best_harmless_saving(host: Host, folder: Path) -> float:
    """Over every combination of the candidates."""
    presets = tomllib.loads((folder / "evalkit.toml").read_text())["strategies"]
    own = {name: from_preset(name, StrategyPreset(**preset)) for name, preset in presets.items()}
    harmful = {"no-large-result": host.planted.needs_the_end, "with-batch": host.planted.errs_in_a_batch}
    names, bills = [name for name in own if not harmful.get(name)], []
    for parts in (each for size in range(len(names)) for each in itertools.combinations(names, size + 1)):
        try:
            strategy = resolve_strategy("+".join(parts), own)
            fix = FixWithTools(strategy.model_dump(), list(map(type, strategy.techniques)))
        except EvalkitError:  # a batch and a list do not go together
            continue
        bills.append(traffic(host, range(_FOR_A_BILL), functools.partial(wrapped, fix=fix))[1])
    return 1 - min(bills) / traffic(host, range(_FOR_A_BILL))[1]


def one_run(planted: Planted, seed: int, conversations: int) -> tuple[float, float, float, float]:
    """The saving, the best that could be had, the accuracy lost, and evalkit's CPU seconds."""
    host, first = Host(planted, seed), seed * (conversations + _NEW)
    with tempfile.TemporaryDirectory() as name:
        (folder := Path(name)).joinpath("t.jsonl").write_text(traffic(host, range(first, first + conversations))[0])
        (folder / "evalkit.toml").write_text(host.config)
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        command = [sys.executable, "-m", "evalkit", "fix", "t.jsonl", "-m", "shop", "--max-cost", "200", "--yes"]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        cpu_s, best = (
            sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before,
            best_harmless_saving(host, folder / "fix"),
        )
        if not (folder / "fix/evalkit_fix").exists():
            return 0.0, best, 0.0, cpu_s
        new = range(first + conversations, first + conversations + _NEW)
        (_, bill, right), (_, fixed_bill, fixed_right) = traffic(host, new), traffic(host, new, wrap_in(folder / "fix"))
        return 1 - fixed_bill / bill, best, right - fixed_right, cpu_s


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--conversations", type=int, default=240)
    given = parser.parse_args()
    print_header(["Planted", "Saved", "The best harmless saving", "Runs that lost over 5 points", "evalkit's CPU"])
    for title, planted in AGENTS.items():
        saved, best, lost, cpu_s = zip(
            *(one_run(planted, seed, given.conversations) for seed in range(given.runs)), strict=True
        )
        harmed = f"{sum(each > 0.05 for each in lost)} of {given.runs}"
        print_row(title, f"{statistics.mean(saved):.0%}", f"{statistics.mean(best):.0%}", harmed, f"{max(cpu_s):.0f} s")
