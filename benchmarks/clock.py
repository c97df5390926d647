"""How far the reported `model_s` is from the server's own time, on every protocol and as concurrency grows."""

import json
import tempfile
from pathlib import Path

import numpy as np

import evalkit
from benchmarks import server
from benchmarks.measuring import EVALKIT, measure, print_header, print_row

PROVIDERS = ("openai", "openai-chat", "anthropic", "gemini", "gemini-interactions")


def row(provider: str, stream: bool, in_flight: int, delay_s: float, scratch: Path) -> None:
    dataset, out = server.write_dataset(scratch / "cases.json", max(320, 2 * in_flight)), scratch / "run"
    with server.running(delay_s) as url:
        flags = (
            "-s",
            "native",
            "--concurrency",
            in_flight,
            "--out",
            out,
            "--overwrite",
            "--stream" if stream else "--no-stream",
        )
        measure(*EVALKIT, "run", dataset, "-m", f"{provider}:loopback@{url}", *flags)
        truth = 2 * float(np.median(server.true_durations(url)))
    median, p95 = np.percentile(evalkit.load(out).trials["model_s"], [50, 95]) / truth - 1
    held_ms = json.loads((out / "run.json").read_text())["clock"]["held_back_ms_per_request"]
    print_row(
        provider,
        "yes" if stream else "no",
        in_flight,
        f"{1000 * truth:.0f} ms",
        f"{median:+.1%}",
        f"{p95:+.1%}",
        f"{held_ms:.0f} ms",
    )


if __name__ == "__main__":
    print_header(
        ["Provider", "Streamed", "--concurrency", "True", "Error, median", "Error, p95", "Held back per request"]
    )
    with tempfile.TemporaryDirectory() as folder:
        for name in PROVIDERS:
            for streamed in (False, True):
                row(name, streamed, 64, 0.2, Path(folder))
        for limit, delay in ((64, 0.05), (64, 0.02), (256, 0.2), (256, 2.0), (512, 2.0)):
            row("openai-chat", True, limit, delay, Path(folder))
