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
    "evalkit": (100, 1300),
    "evalkit --record": (100, 1300),
    "evalkit --replay": (100, 1300),
    "pydantic-evals": (50, 350),
    "inspect": (50, 250),
}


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
    cpu_ms = {}
    with server.running() as url:
        for harness, (few, many) in SIZES.items():
            # The small run comes before and after, because a cold disk cache would add to the first.
            before, large, after = (run(harness, url, size, venv, scratch)[0].cpu_s for size in (few, many, few))
            small = min(before, after)
            cpu_ms[harness] = 1000 * (large - small) / (many - few)
            print_row(
                harness,
                *reported.get(harness, [""] * 3),
                f"{cpu_ms[harness]:.1f} ms",
                f"{cpu_ms[harness] / cpu_ms['bare']:.2f}",
            )
    ours, theirs = (
        min(measure(program, "--help").wall_s for _ in range(3))
        for program in (Path(sys.executable).with_name("evalkit"), venv / "bin/inspect")
    )
    print(f"\n--help: evalkit {ours:.2f} s, Inspect {theirs:.2f} s, ratio {ours / theirs:.2f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]), Path(folder))
