"""Passes a stream on as it arrives, up to its first call. The rest waits until the calls can be read."""

import contextlib
import json
import re
import time

from evalkit.protocols.rewriter import Rewriter, Shown
from evalkit.trial import Json

_END_OF_EVENT = re.compile(rb"\r?\n\r?\n")
_DONE = b"[DONE]"
_LONGEST_SILENCE_S = 1.0


class HeldStream:
    def __init__(self, rewriter: Rewriter, *, from_the_start: bool) -> None:
        self._rewriter, self._is_holding = rewriter, from_the_start
        self._unread, self._held = b"", list[bytes]()
        self.parts_passed_on: list[Json] = []
        self._last_passed = time.monotonic()

    def feed(self, chunk: bytes) -> bytes:
        """What may go on now."""
        self._unread, passed, start = self._unread + chunk, list[bytes](), 0
        for end in _END_OF_EVENT.finditer(self._unread):
            frame, start = self._unread[start : end.end()], end.end()
            event = {} if self._is_holding else _event_in(frame) or {}
            self._is_holding = self._is_holding or self._rewriter.starts_the_calls(event)
            is_a_ping = frame.startswith((b":", b"event: ping"))  # it keeps the client waiting
            (self._held if self._is_holding and not is_a_ping else passed).append(frame)
            if not self._is_holding and (part := self._rewriter.part_passed_on(event)):
                self.parts_passed_on.append(part)
        self._unread = self._unread[start:]
        if not passed and time.monotonic() - self._last_passed > _LONGEST_SILENCE_S:
            passed.append(self._rewriter.ping)  # the host is alive, and clients give up on a silent stream
        if passed:
            self._last_passed = time.monotonic()
        return b"".join(passed)

    def rest(self) -> bytes:
        return b"".join([*self._held, self._unread])

    def rewritten_rest(self, shown: Shown) -> bytes:
        frames = [*self._held, self._unread]
        events = self._rewriter.tail(list(filter(None, map(_event_in, frames))), shown)
        ending = (frame for frame in frames if _data_in(frame) == _DONE)
        return b"".join([*map(self._frame, events), *ending])

    def _frame(self, event: Json) -> bytes:
        name = f"event: {event['type']}\n" if self._rewriter.names_its_events else ""
        return f"{name}data: {json.dumps(event)}\n\n".encode()


def _data_in(frame: bytes) -> bytes:
    return b"\n".join(line[5:] for line in frame.splitlines() if line.startswith(b"data:")).strip()


def _event_in(frame: bytes) -> Json | None:
    with contextlib.suppress(ValueError, RecursionError):
        return event if isinstance(event := json.loads(_data_in(frame)), dict) else None
    return None
