"""A live bar on a terminal, and a plain line now and then elsewhere."""

import sys
import time
from collections import Counter
from typing import Self

from rich.progress import BarColumn, MofNCompleteColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

from evalkit.cli.terminal import complain, console
from evalkit.trial import Trial

_LINE_EVERY_S = 10


class ProgressDisplay:
    """Counts a run's trials as they end."""

    def __init__(self, total: int) -> None:
        self._total, self._done = total, 0
        self._tally: Counter[str] = Counter()
        self._last_line = time.monotonic()
        self._bar: Progress | None = None

    def start(self, already_done: int) -> None:
        self._done = already_done
        if already_done:
            complain(f"Resuming: {already_done:,} of {self._total:,} trials are already done.")
        if sys.stderr.isatty():
            columns = (BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), TextColumn("{task.description}"))
            # Drawing takes the interpreter from the loop that keeps the time, so it is rare.
            self._bar = Progress(*columns, console=console(sys.stderr), transient=True, refresh_per_second=2)
            self._task = self._bar.add_task("", total=self._total, completed=already_done)
            self._bar.start()

    def advance(self, trial: Trial) -> None:
        self._done += 1
        checked = {True: "correct", False: "incorrect", None: "unchecked"}[trial.scores.correct]
        self._tally[trial.status if trial.status in ("error", "skipped") else checked] += 1
        tally = ", ".join(f"{number:,} {name}" for name, number in sorted(self._tally.items()))
        if self._bar:
            self._bar.update(self._task, completed=self._done, description=tally)
        elif self._done == self._total or time.monotonic() - self._last_line >= _LINE_EVERY_S:
            self._last_line = time.monotonic()
            print(f"{self._done:,}/{self._total:,} trials: {tally}", file=sys.stderr, flush=True)
        if self._done == self._total:
            self.stop()

    def stop(self) -> None:
        if self._bar:
            self._bar.stop()


class StageDisplay:
    """For work that goes in stages, each with a size of its own."""

    def __init__(self) -> None:
        self._bar = Progress(
            TextColumn("{task.description}"),
            BarColumn(),
            TaskProgressColumn(),
            TimeElapsedColumn(),
            console=console(sys.stderr),
            transient=True,
            disable=not sys.stderr.isatty(),
        )
        self._task = self._bar.add_task("Reading", total=None)
        self._last_line = time.monotonic()

    def __enter__(self) -> Self:
        self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if not self._bar.disable:
            self._bar.stop()

    def update(self, stage: str, done: int, total: int) -> None:
        if not self._bar.disable:
            self._bar.update(self._task, description=stage, completed=done, total=total)
        elif time.monotonic() - self._last_line >= _LINE_EVERY_S:
            self._last_line = time.monotonic()
            print(f"{stage}: {done / max(total, 1):.0%}", file=sys.stderr, flush=True)
