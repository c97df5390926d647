"""Spreads work over the machine's cores, and gives the results in order."""

import gc
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from typing import Any, TypeVar

from evalkit.errors import EvalkitError

Job = TypeVar("Job")
Done = TypeVar("Done")
RARE_COLLECTIONS = 100_000  # an audit makes millions of objects and no cycles
_BATCH_BYTES = 2**20


class Workers:
    """With a count of one, all is done in this process."""

    def __init__(self, count: int) -> None:
        self._count = count
        self._pool = ProcessPoolExecutor(count, initializer=_prepare) if count > 1 else None

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)

    def map(
        self, work: Callable[[Job], Done], jobs: Iterable[Job], size_of: Callable[[Job], int | None]
    ) -> Iterator[tuple[Job, Done | None]]:
        """A job with no size is left to the caller, in its turn. Few are under way at once, so memory stays flat."""
        if self._pool is None:
            yield from ((job, None) for job in jobs)
            return
        waiting: deque[tuple[list[Job], Future[list[Done]] | None]] = deque()
        try:
            for batch, is_sent in _batches(jobs, size_of):
                waiting.append((batch, self._pool.submit(_each, work, batch) if is_sent else None))
                if len(waiting) > 2 * self._count:
                    yield from _results(*waiting.popleft())
            while waiting:
                yield from _results(*waiting.popleft())
        except BrokenExecutor:
            raise EvalkitError("A worker process was killed, perhaps for lack of memory. Add --workers 1.") from None


def _prepare() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the main process ends them
    gc.freeze()  # so that a forked one does not copy its parent's pages
    gc.set_threshold(RARE_COLLECTIONS)


def _each(work: Callable[[Any], Any], batch: list[Any]) -> list[Any]:
    return list(map(work, batch))


def _batches(jobs: Iterable[Job], size_of: Callable[[Job], int | None]) -> Iterator[tuple[list[Job], bool]]:
    batch: list[Job] = []
    total = 0
    for job in jobs:
        if (size := size_of(job)) is not None:
            batch.append(job)
            total += size
        if batch and (size is None or total >= _BATCH_BYTES):
            yield batch, True
            batch, total = [], 0
        if size is None:
            yield [job], False
    if batch:
        yield batch, True


def _results(batch: list[Job], future: Future[list[Done]] | None) -> Iterator[tuple[Job, Done | None]]:
    return zip(batch, future.result() if future else [None], strict=True)
