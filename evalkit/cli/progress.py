"""A live bar on a terminal, and a plain line now and then elsewhere."""

import math
import sys
import time
from collections import Counter
from typing import Self

from rich.progress import BarColumn, MofNCompleteColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

from evalkit.cli.terminal import complain, console
from evalkit.reporting.comparison_words import standing_of
from evalkit.reporting.passing import AGREEMENT, CORRECTNESS
from evalkit.running.settling import Standing
from evalkit.text import count
from evalkit.trial import Trial

_LINE_EVERY_S = 10


class ProgressDisplay:
    """Counts a run's trials as they end."""

    def __init__(self, total: int | None, only_agrees: bool = False) -> None:
        """A run until settled has no total."""
        self._total, self._done, self._words = total, 0, AGREEMENT if only_agrees else CORRECTNESS
        self._standings: dict[object, tuple[bool, float]] = {}  # as last shown, and when
        self._tally: Counter[str] = Counter()
        self._last_line = time.monotonic()
        self._bar: Progress | None = None

    def start(self, already_done: int) -> None:
        self._done = already_done
        if already_done:
            complain(
                f"Resuming: {already_done:,}{f' of {self._total:,}' if self._total else ''} trials are already done."
            )
        if sys.stderr.isatty():
            columns = (BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), TextColumn("{task.description}"))
            # Drawing takes the interpreter from the loop that keeps the time, so it is rare.
            self._bar = Progress(*columns, console=console(sys.stderr), transient=True, refresh_per_second=2)
            self._task = self._bar.add_task("", total=self._total, completed=already_done)
            self._bar.start()

    def advance(self, trial: Trial) -> None:
        self._done += 1
        checked = self._words.of(trial.scores.correct)
        self._tally[trial.status if trial.status in ("error", "skipped", "off_record") else checked] += 1
        tally = ", ".join(f"{number:,} {name}" for name, number in sorted(self._tally.items()))
        if self._bar:
            self._bar.update(self._task, completed=self._done, description=tally)
        elif self._done == self._total or time.monotonic() - self._last_line >= _LINE_EVERY_S:
            self._last_line = time.monotonic()
            done = f"{self._done:,}/{self._total:,} trials" if self._total else count(self._done, "trial")
            print(
                f"{done}: {tally}",
                file=sys.stderr,
                flush=True,
            )
        if self._done == self._total:
            self.stop()

    def show_standings(self, standings: list[Standing]) -> None:
        """Each when it is settled, and every few seconds until then."""
        for each in standings:
            row, now = each.row, time.monotonic()
            was_settled, shown_at = self._standings.get(key := (row.set_up, row.baseline), (False, -math.inf))
            if not was_settled and (each.is_settled or now - shown_at >= _LINE_EVERY_S):
                self._standings[key] = each.is_settled, now
                complain(standing_of(row, is_settled=each.is_settled))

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
