"""Where users' code runs: on threads that nothing waits for, so that no tool can hold up or end a run."""

import asyncio
import contextlib
import contextvars
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

T = TypeVar("T")
# The work that the current call has started. Python cannot stop a thread, so some of it may outlive the call.
STARTED: contextvars.ContextVar[list[Future[Any]]] = contextvars.ContextVar("evalkit_started")


def on_a_thread(work: Callable[[], T]) -> Future[T]:
    """A thread per call: a pool would make calls queue, and one that hangs would keep the process alive."""
    future: Future[T] = Future()
    future.set_running_or_notify_cancel()
    STARTED.get([]).append(future)

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=contextvars.copy_context().run, args=(run,), daemon=True).start()
    return future


class _UnjoinedThreads(ThreadPoolExecutor):
    """For `asyncio.to_thread`. A loop takes no other kind of executor as its default."""

    def submit(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        return on_a_thread(lambda: fn(*args, **kwargs))


class LoopThread:
    """One event loop for all of a run's async tools, apart from the one that times the requests."""

    def __init__(self) -> None:
        self.loop = asyncio.new_event_loop()
        self.loop.set_default_executor(_UnjoinedThreads())
        self._closing = False
        threading.Thread(target=self._serve, daemon=True).start()

    def _serve(self) -> None:
        while not self._closing:
            with contextlib.suppress(SystemExit, KeyboardInterrupt):  # a task lets these out through its loop
                self.loop.run_forever()
        left = asyncio.all_tasks(self.loop)
        for task in left:
            task.cancel()
        if left:
            self.loop.run_until_complete(asyncio.wait(left))
        self.loop.close()

    def close(self) -> None:
        def stop() -> None:
            self._closing = True
            self.loop.stop()

        self.loop.call_soon_threadsafe(stop)
