"""When a request may be sent: within an endpoint's limits, and without loading the loop that times it."""

import asyncio
import collections
import itertools
import time

from evalkit.store.manifest import Clock

_TARGET_LOAD = 0.55
_REQUESTS_PER_ESTIMATE = 16
_FIRST_GAP_S, _LONGEST_GAP_S = 0.003, 0.05
_PROBE_INTERVAL_S = 0.037
_SLOW_DOWN_TO = 0.7
_SLOW_DOWN_EVERY_S = 1.0


class _Lag:
    """How late one event loop runs its timers."""

    def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
        self._loop, self.stopped = loop, False
        self._lags: collections.Counter[int] = collections.Counter()  # by tenths of a millisecond
        loop.call_soon_threadsafe(self._probe_later)

    def _probe_later(self) -> None:
        due = self._loop.time() + _PROBE_INTERVAL_S
        self._loop.call_at(due, self._note, due)

    def _note(self, due: float) -> None:
        if not self.stopped:
            self._lags[max(0, round((self._loop.time() - due) * 1e4))] += 1
            self._probe_later()

    def milliseconds(self, share: float) -> float:
        counts = sorted(dict(self._lags).items())
        seen = list(itertools.accumulate(count for _, count in counts))
        return next((lag / 10 for (lag, _), count in zip(counts, seen, strict=True) if count >= share * seen[-1]), 0.0)


class Governor:
    """Spaces all sends so that the event loop is idle often enough to see each response as it arrives.

    A response that waits for a busy loop looks slow. A request that waits to be sent does not: that is queueing.
    Queued requests leave in pairs, because a core that has been idle runs the first at about half speed. Larger
    groups would save more CPU, and show in the latency of a fast host.
    """

    def __init__(self, tool_loop: asyncio.AbstractEventLoop | None = None) -> None:
        self._loop = asyncio.get_running_loop()
        self._gap_s = _FIRST_GAP_S
        self._next_send = self._slot_with_room = 0.0
        self._sends = 0
        self._cpu_at_estimate = time.thread_time()
        self._lags = [_Lag(loop) for loop in (self._loop, tool_loop) if loop]
        self._held_s = 0.0

    async def wait_to_send(self) -> None:
        now = self._loop.time()
        if self._slot_with_room > now:
            slot, self._slot_with_room = self._slot_with_room, 0.0
        else:
            slot = self._slot_with_room = max(now, self._next_send)
        self._next_send = max(now, self._next_send) + self._gap_s
        if slot > now:
            self._held_s += slot - now
            await asyncio.sleep(slot - now)
        self._sends += 1
        if self._sends % _REQUESTS_PER_ESTIMATE == 0:
            cpu = time.thread_time()
            wanted = (cpu - self._cpu_at_estimate) / _REQUESTS_PER_ESTIMATE / _TARGET_LOAD
            self._gap_s += (min(wanted, _LONGEST_GAP_S) - self._gap_s) / 8
            self._cpu_at_estimate = cpu

    def stop(self) -> Clock:
        """How late the loops were, which bounds how much they can have added to any request's or tool's time."""
        for lag in self._lags:
            lag.stopped = True

        def milliseconds(share: float) -> float:
            return max(lag.milliseconds(share) for lag in self._lags)

        return Clock(
            lag_p50_ms=milliseconds(0.5),
            lag_p95_ms=milliseconds(0.95),
            lag_max_ms=milliseconds(1.0),
            held_back_ms_per_request=round(1000 * self._held_s / max(self._sends, 1), 1),
        )


class RateLimiter:
    """One endpoint's concurrency and rate. Both shrink under 429s and grow back with successes."""

    def __init__(self, concurrency: int, rpm: float | None, governor: Governor | None) -> None:
        self.concurrency = concurrency
        self._allowed = float(concurrency)
        self._share = 1.0  # of `rpm`
        self._rpm, self._governor = rpm, governor
        self._clock = asyncio.get_running_loop().time
        self._next_send = self._paused_until = self._next_slow_down = 0.0
        self._in_flight = 0
        self._room = asyncio.Condition()

    async def __aenter__(self) -> None:
        if self._in_flight >= int(self._allowed):
            async with self._room:
                await self._room.wait_for(lambda: self._in_flight < int(self._allowed))
        self._in_flight += 1

    async def __aexit__(self, *_: object) -> None:
        self._in_flight -= 1
        async with self._room:
            self._room.notify(max(0, int(self._allowed) - self._in_flight))

    async def wait_to_send(self) -> None:
        while (wait_s := max(self._next_send, self._paused_until) - self._clock()) > 0:
            await asyncio.sleep(wait_s + 1e-6)
        if self._rpm:
            self._next_send = self._clock() + 60 / (self._rpm * self._share)
        if self._governor:
            await self._governor.wait_to_send()

    def slow_down(self, delay_s: float | None) -> None:
        now = self._clock()
        self._paused_until = max(self._paused_until, now + (delay_s or 0))
        if now >= self._next_slow_down:  # one burst of 429s is one signal
            self._next_slow_down = now + _SLOW_DOWN_EVERY_S
            self._allowed = max(1.0, self._allowed * _SLOW_DOWN_TO)
            self._share = max(0.1, self._share * _SLOW_DOWN_TO)

    def speed_up(self) -> None:
        self._allowed = min(self.concurrency, self._allowed + 1 / self._allowed)
        self._share = min(1.0, self._share + 0.01)
