"""What running calls together saves, on the wall clock and with tools that really wait or work."""

import asyncio
import json
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import evalkit
from benchmarks.measuring import print_header, print_row

spans: list[tuple[float, float]] = []


def blocking(ms: float) -> None:
    started = time.perf_counter()
    time.sleep(ms / 1000)
    spans.append((started, time.perf_counter()))


async def awaiting(ms: float) -> None:
    started = time.perf_counter()
    await asyncio.sleep(ms / 1000)
    spans.append((started, time.perf_counter()))


def computing(ms: float) -> None:
    started, cpu = time.perf_counter(), time.thread_time()
    while time.thread_time() - cpu < ms / 1000:
        sum(range(1000))
    spans.append((started, time.perf_counter()))


def trial(
    tool: Callable[[float], object],
    latencies: list[float],
    model: str = "parallel",
    strategy: str = "native",
    **options: object,
) -> tuple[float, float, float]:
    """In milliseconds: from the first call's start to the last one's end, then the reported `tool_s` and
    `latency_s`.
    """
    spans.clear()
    with tempfile.TemporaryDirectory() as folder:
        dataset = Path(folder, "case.json")
        dataset.write_text(
            json.dumps(
                {"id": "c", "prompt": "p", "steps": [{"tool": tool.__name__, "args": {"ms": ms}} for ms in latencies]}
            )
        )
        row = evalkit.run(
            dataset,
            models=f"anthropic:{model}@sim",
            strategies=strategy,
            tools=[tool],
            out=Path(folder, "run"),
            **options,
        ).trials.iloc[0]
    return (
        1000 * (max(end for _, end in spans) - min(start for start, _ in spans)),
        1000 * row["tool_s"],
        1000 * row["latency_s"],
    )


if __name__ == "__main__":
    print_header(["Tools of 800, 600 and 400 ms", "First start to last end", "`tool_s`", "`latency_s`"])
    for name, arguments in {
        "native, sequential": {"tool_mode": "sequential"},
        "native, parallel": {"stream": True},
        "native, eager": {"tool_mode": "eager"},
        "batch, sequential": {"model": "one-at-a-time", "strategy": "batch", "tool_mode": "sequential"},
        "batch, parallel": {"model": "one-at-a-time", "strategy": "batch"},
        "one call a turn": {"model": "one-at-a-time"},
    }.items():
        print_row(name, *(f"{ms:,.0f} ms" for ms in trial(blocking, [800, 600, 400], **arguments)))

    print_header(["Width", "Latencies", "Ideal, max/sum", "Async", "Blocking", "CPU-bound"])
    for width in (2, 10, 50):
        for skew, times in {
            "1 ms each": [1.0] * width,
            "50 ms each": [50.0] * width,
            "one of 500 ms, the rest 5": [500.0] + [5.0] * (width - 1),
        }.items():
            shares = (trial(tool, times)[0] / sum(times) for tool in (awaiting, blocking, computing))
            print_row(width, skew, f"{max(times) / sum(times):.2f}", *(f"{share:.2f}" for share in shares))
