"""Passes a stream on as it arrives, up to its first call. The rest waits until the calls can be read."""

import contextlib
import json
import time

from evalkit.json_values import Json
from evalkit.protocols.events import DONE, Frames, data_in, frame_of
from evalkit.protocols.rewriter import Rewriter, Shown

_LONGEST_SILENCE_S = 1.0


class HeldStream:
    """One response on its way to the agent."""

    def __init__(self, rewriter: Rewriter, *, from_the_start: bool) -> None:
        self._rewriter, self._is_holding = rewriter, from_the_start
        self._frames, self._held = Frames(), list[bytes]()
        self.parts_passed_on: list[Json] = []
        self._last_passed = time.monotonic()

    def feed(self, chunk: bytes) -> bytes:
        """What may go on now."""
        passed: list[bytes] = []
        for frame in self._frames.feed(chunk):
            event = {} if self._is_holding else _event_in(frame) or {}
            self._is_holding = self._is_holding or self._rewriter.starts_the_calls(event)
            is_a_ping = frame.startswith((b":", b"event: ping"))  # it keeps the client waiting
            (self._held if self._is_holding and not is_a_ping else passed).append(frame)
            if not self._is_holding and (part := self._rewriter.part_passed_on(event)):
                self.parts_passed_on.append(part)
        if not passed and time.monotonic() - self._last_passed > _LONGEST_SILENCE_S:
            passed.append(self._rewriter.ping)  # the host is alive, and clients give up on a silent stream
        if passed:
            self._last_passed = time.monotonic()
        return b"".join(passed)

    def rest(self) -> bytes:
        return b"".join([*self._held, self._frames.unfinished])

    def rewritten_rest(self, shown: Shown) -> bytes:
        frames = [*self._held, self._frames.unfinished]
        events = self._rewriter.tail(list(filter(None, map(_event_in, frames))), shown)
        ending = (frame for frame in frames if data_in(frame) == DONE)
        return b"".join([*(frame_of(each, is_named=self._rewriter.names_its_events) for each in events), *ending])


def _event_in(frame: bytes) -> Json | None:
    with contextlib.suppress(ValueError, RecursionError):
        return event if isinstance(event := json.loads(data_in(frame)), dict) else None
    return None
