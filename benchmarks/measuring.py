"""Runs a command in a process of its own and reports what it used."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from dataclasses import dataclass

EVALKIT = (sys.executable, "-m", "evalkit")


@dataclass(frozen=True)
class Usage:
    wall_s: float
    cpu_s: float
    peak_mb: float
    output: str


def measure(*command: object) -> Usage:
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        started = time.perf_counter()
        process = subprocess.Popen([str(part) for part in command], stdout=output, stderr=errors)
        _, status, used = os.wait4(process.pid, 0)
        wall_s, process.returncode = time.perf_counter() - started, status
        output.seek(0)
        errors.seek(0)
        if status:
            raise RuntimeError(f"{command} failed:\n{errors.read()[-2000:]}")
        return Usage(wall_s, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024, output.read())


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_header(titles: Iterable[str]) -> None:
    titles = list(titles)
    print()
    print_row(*titles)
    print("|" + "---|" * len(titles))
