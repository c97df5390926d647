"""An audit of coding agents' sessions, beside `json.loads` over the same lines and beside ccusage.

It takes a folder of Claude Code sessions to copy, the sizes in MB, and optionally `--ccusage PROGRAM`.
"""

import argparse
import itertools
import json
import os
import re
import statistics
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pandas as pd

from benchmarks.measuring import EVALKIT, measure, print_header, print_row

_AN_ID = re.compile(r'("(?:id|requestId|sessionId|tool_use_id|uuid|parentUuid)":"[\w-]+)"')


def write_copies(samples: list[str], folder: Path, megabytes: int) -> None:
    """Each with ids of its own, or it would count as a copy."""
    folder.mkdir(parents=True)
    written = 0
    for number, text in enumerate(itertools.cycle(samples)):
        if written >= megabytes * 1e6:
            return
        written += (folder / f"{number}.jsonl").write_bytes(_AN_ID.sub(rf'\g<1>{number}"', text).encode())


def parsing_s(folder: Path) -> float:
    total = 0.0
    for path in folder.iterdir():
        lines, started = path.read_text(encoding="utf-8").split("\n"), time.process_time()
        for line in filter(None, lines):
            json.loads(line)
        total += time.process_time() - started
    return total


def compare(samples: list[str], home: Path, megabytes: int, ccusage: str | None) -> None:
    """Each figure is the least of its rounds. Cores may share hardware, so the parse is also timed on all at once."""
    write_copies(samples, sessions := home / "claude" / "projects" / "p", megabytes)
    rounds, cores = range(max(360 // megabytes, 1)), len(os.sched_getaffinity(0))

    def audit(path: Path, workers: int):
        command = (*EVALKIT, "audit", path, "--out", home / "audit", "--overwrite", "--workers", workers)
        return min((measure(*command) for _ in rounds), key=lambda used: used.cpu_s)

    start_up = audit(min(sessions.iterdir(), key=lambda each: each.stat().st_size), 1).cpu_s
    parses = {}
    for workers in (1, cores):
        with ProcessPoolExecutor(workers) as pool:
            parses[workers] = min(statistics.fmean(pool.map(parsing_s, [sessions] * workers)) for _ in rounds)
        used = audit(sessions, workers)
        dollars, beyond = pd.read_csv(home / "audit" / "trials.csv")["cost_usd"].sum(), used.cpu_s - start_up
        print_row(
            f"{megabytes:,} MB",
            f"evalkit, --workers {workers}",
            f"{beyond:.1f} s",
            f"{parses[workers]:.2f} s",
            f"{beyond / parses[workers]:.1f}",
            f"{used.wall_s:.1f} s",
            f"{used.peak_mb:.0f} MB",
            f"${dollars:,.2f}",
        )
    if ccusage:
        (home / "empty").mkdir()
        settings = (f"HOME={home / 'empty'}", f"CLAUDE_CONFIG_DIR={home / 'claude'}")
        used = measure("env", *settings, ccusage, "claude", "daily", "--offline", "--mode", "calculate", "--json")
        dollars = json.loads(used.output)["totals"]["totalCost"]
        print_row(
            "",
            "ccusage",
            f"{used.cpu_s:.1f} s",
            "",
            f"{used.cpu_s / parses[cores]:.1f}",
            f"{used.wall_s:.1f} s",
            f"{used.peak_mb:.0f} MB",
            f"${dollars:,.2f}",
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("samples", type=Path)
    parser.add_argument("megabytes", type=int, nargs="+")
    parser.add_argument("--ccusage")
    given = parser.parse_args()
    texts = [path.read_text(encoding="utf-8") for path in sorted(given.samples.rglob("*.jsonl"))]
    print_header(["Size", "Program", "CPU", "The parse", "Times the parse", "Wall time", "Peak memory", "Dollars"])
    for size in given.megabytes:
        with tempfile.TemporaryDirectory() as folder:
            compare(texts, Path(folder), size, given.ccusage)
