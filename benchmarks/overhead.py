"""evalkit beside a bare SDK loop, pydantic-evals and Inspect: reported latency, CPU and start-up.

python -m benchmarks.overhead PEERS_VENV
"""

import json
import os
import statistics
import sys
import tempfile
from pathlib import Path

import numpy as np

import evalkit
from benchmarks import server
from benchmarks.measuring import EVALKIT, Usage, measure, print_header, print_row

PEERS = Path(__file__).with_name("peers.py")
SIZES = {
    "bare": (100, 1300),
    "bare, 8 at once": (100, 1300),
    "evalkit": (100, 1300),
    "evalkit --record": (100, 1300),
    "evalkit --replay": (100, 1300),
    "pydantic-evals": (50, 350),
    "inspect": (50, 250),
}
ROUNDS, SLOW = 5, ("pydantic-evals", "inspect")  # which are measured once


def run(harness: str, url: str, conversations: int, venv: Path, scratch: Path) -> tuple[Usage, list[float]]:
    if not harness.startswith("evalkit"):
        usage = measure(venv / "bin/python", PEERS, harness, url, conversations)
        times = json.loads(usage.output.splitlines()[-1])
    else:
        dataset, cassettes = server.write_dataset(scratch / "cases.json", conversations), scratch / f"c{conversations}"
        mode = [*harness.split()[1:], cassettes] if " " in harness else []
        common = (
            "-m",
            f"openai-chat:loopback@{url}",
            "-s",
            "native",
            "--concurrency",
            64,
            "--out",
            scratch / "run",
            "--overwrite",
        )
        usage = measure(*EVALKIT, "run", dataset, *common, *mode)
        times = evalkit.load(scratch / "run").trials["model_s"].tolist()
    assert len(times) == conversations
    return usage, times


def main(venv: Path, scratch: Path) -> None:
    reported = {}
    with server.running(delay_s=0.2) as url:
        for harness in ("bare", "evalkit", "pydantic-evals", "inspect"):
            times = run(harness, url, 320, venv, scratch)[1]
            truth = 2 * statistics.median(server.true_durations(url))
            reported[harness] = [f"{1000 * value:.0f} ms" for value in (truth, *np.percentile(times, [50, 95]))]
    os.environ["SKIP_TIMES"] = "1"
    print_header(
        ["Harness", "True", "Reported median", "Reported p95", "CPU per added conversation", "Against the bare loop"]
    )
    cpu_ms: dict[str, list[float]] = {harness: [] for harness in SIZES}
    with server.running() as url:
        for done in range(ROUNDS):  # taking turns, so that a slow minute is shared
            for harness, (few, many) in SIZES.items():
                if done == 0 or harness not in SLOW:
                    small, large = (run(harness, url, size, venv, scratch)[0].cpu_s for size in (few, many))
                    cpu_ms[harness].append(1000 * (large - small) / (many - few))
    for harness, slopes in cpu_ms.items():
        median = statistics.median(slopes)
        spread = f" ({min(slopes):.1f} to {max(slopes):.1f})" if slopes[1:] else ""
        ratio = median / statistics.median(cpu_ms["bare"])
        print_row(harness, *reported.get(harness, [""] * 3), f"{median:.1f} ms{spread}", f"{ratio:.2f}")
    ours, theirs = (
        min(measure(program, "--help").wall_s for _ in range(3))
        for program in (Path(sys.executable).with_name("evalkit"), venv / "bin/inspect")
    )
    print(f"\n--help: evalkit {ours:.2f} s, Inspect {theirs:.2f} s, ratio {ours / theirs:.2f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]), Path(folder))
