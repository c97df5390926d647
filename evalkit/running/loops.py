"""Running a coroutine to its end: from a script or a notebook, on real or on simulated time."""

import asyncio
import selectors
from collections.abc import Callable, Coroutine
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

T = TypeVar("T")


class _SkippingSelector(selectors.DefaultSelector):
    now = 0.0

    def select(self, timeout: float | None = None) -> list[tuple[selectors.SelectorKey, int]]:
        if timeout is None:
            return super().select()
        self.now += timeout
        return super().select(0)


class SimulatedTimeLoop(asyncio.SelectorEventLoop):
    """Jumps to its next timer instead of waiting, so a simulated run keeps its order of events and takes no time."""

    def __init__(self) -> None:
        self._skipping = _SkippingSelector()
        super().__init__(self._skipping)

    def time(self) -> float:
        return self._skipping.now


def run_to_end(
    work: Callable[[], Coroutine[Any, Any, T]], *, simulated_time: bool = False, stop: Future[None] | None = None
) -> T:
    """Ctrl-C, or `stop` from another thread, cancels the work, lets it clean up, and raises KeyboardInterrupt."""
    stopped = stop or Future[None]()

    async def stoppable() -> T:
        task = asyncio.current_task()
        assert task is not None
        stopped.add_done_callback(lambda _: task.done() or task.get_loop().call_soon_threadsafe(task.cancel))
        return await work()

    def run() -> T:
        with asyncio.Runner(loop_factory=SimulatedTimeLoop if simulated_time else None) as runner:
            try:
                return runner.run(stoppable())
            except asyncio.CancelledError:
                if stopped.done():
                    raise KeyboardInterrupt from None
                raise

    if asyncio._get_running_loop() is None:
        return run()
    with ThreadPoolExecutor(1) as pool:  # a notebook's own loop holds this thread
        try:
            return pool.submit(run).result()
        except KeyboardInterrupt:
            stopped.set_result(None)
            raise
