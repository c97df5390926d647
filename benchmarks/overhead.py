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
SIZES = {  # far enough apart that the noise of starting up is a small part of the difference
    "bare": (100, 5100),
    "bare, 8 at once": (100, 5100),
    "evalkit": (100, 5100),
    "evalkit --record": (100, 5100),
    "evalkit --replay": (100, 5100),
    "pydantic-evals": (50, 850),
    "inspect": (50, 450),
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


def summary(values: list[float], digits: int, unit: str = "") -> str:
    spread = f" ({min(values):.{digits}f} to {max(values):.{digits}f})" if values[1:] else ""
    return f"{statistics.median(values):.{digits}f}{unit}{spread}"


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
        ratios = [own / bare for own, bare in zip(slopes, cpu_ms["bare"], strict=False)]  # within a round
        ratio = "1.00" if harness == "bare" else summary(ratios, 2)
        print_row(harness, *reported.get(harness, [""] * 3), summary(slopes, 1, " ms"), ratio)
    ours, theirs = (
        min(measure(program, "--help").wall_s for _ in range(3))
        for program in (Path(sys.executable).with_name("evalkit"), venv / "bin/inspect")
    )
    print(f"\n--help: evalkit {ours:.2f} s, Inspect {theirs:.2f} s, ratio {ours / theirs:.2f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]), Path(folder))
