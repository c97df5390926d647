"""Turns the bytes of a response, in chunks split anywhere, into a reply."""

import codecs
import json
from collections.abc import Mapping
from typing import Any

from evalkit.protocols.codec import Codec, Reply
from evalkit.protocols.events import DONE, Frames, data_in
from evalkit.protocols.failures import AttemptFailed, http_failure, in_band_failure, readable
from evalkit.text import shorten
from evalkit.trial import Block

_SHAPE_ERRORS = (ValueError, LookupError, TypeError, AttributeError, RecursionError)
_KEPT_OF_THE_START = 20_000


class ResponseParser:
    """Reads a JSON body, a JSON array of events, or server-sent events. The first character tells which."""

    def __init__(self, codec: Codec) -> None:
        self._reader = codec.reader()
        self._frames, self._unread = Frames(), b""
        self._is_event_stream: bool | None = None
        self._events = 0
        self._start = b""  # to show, should the body turn out to be something else
        self._failure: AttemptFailed | None = None

    def feed(self, chunk: bytes, at: float | None = None) -> list[Block]:
        """Take a chunk that arrived `at` seconds into the turn. Returns the blocks that it made whole."""
        self._reader.now = at
        self._unread += chunk
        if not self._events and len(self._start) < _KEPT_OF_THE_START:
            self._start += chunk[:_KEPT_OF_THE_START]
        if self._is_event_stream is None and not codecs.BOM_UTF8.startswith(self._unread):
            self._unread = self._unread.removeprefix(codecs.BOM_UTF8).lstrip()
            self._is_event_stream = not self._unread.startswith((b"{", b"[")) if self._unread else None
        if self._is_event_stream and not self._failure:
            try:
                self._read_frames()
            except AttemptFailed as failure:
                self._failure = failure
            except _SHAPE_ERRORS as error:
                self._failure = self._unreadable(error)
        ready, self._reader.ready = self._reader.ready, []
        return ready

    def finish(self) -> Reply:
        """Raises AttemptFailed for an error inside the body, or a stream that stopped short."""
        if self._is_event_stream:
            self._end_last_event()
        if self._failure:
            raise self._failure
        try:
            if not self._is_event_stream:
                self._read_json()
            if self._is_event_stream and not self._events:
                raise ValueError("it holds no message")
            if not self._reader.ended:
                raise AttemptFailed("transient", "the stream ended with no terminal event", status=200)
            return self._reader.finish()
        except _SHAPE_ERRORS as error:
            raise self._unreadable(error) from None

    def _end_last_event(self) -> None:
        earlier = self._failure
        self.feed(b"\n\n", self._reader.now)
        if not earlier and self._failure and self._failure.unreadable:
            self._failure = AttemptFailed("transient", "the stream ended in the middle of an event", status=200)

    def _read_frames(self) -> None:
        chunk, self._unread = self._unread, b""
        for data in map(data_in, self._frames.feed(chunk)):
            if data == DONE:
                self._reader.ended = True
            elif data:
                self._read_event(json.loads(data))

    def _read_event(self, event: Any) -> None:
        self._events += 1
        if event.get("error") or event.get("type") == "error":
            raise in_band_failure(event)
        self._reader.read_event(event)

    def _read_json(self) -> None:
        body = json.loads(self._unread.decode(errors="replace"))
        self._reader.now = None
        if isinstance(body, list):
            for event in body:
                self._read_event(event)
        elif body.get("error"):
            raise in_band_failure(body)
        else:
            self._reader.read_whole(body)
            self._reader.ended = True

    def _unreadable(self, error: Exception) -> AttemptFailed:
        why = shorten(f"{type(error).__name__}: {error}", 200)
        start = shorten(readable(self._start.decode("utf-8-sig", errors="replace")), 300)
        body = "" if self._events else f". It is {start or 'empty'}"
        failure = AttemptFailed("transient", f"the response is not in this protocol's form ({why}){body}", status=200)
        failure.unreadable = True
        return failure


def read_response(codec: Codec, status: int, headers: Mapping[str, str], body: bytes) -> Reply:
    if not 200 <= status < 300:
        raise http_failure(status, headers, body.decode(errors="replace"))
    parser = ResponseParser(codec)
    parser.feed(body)
    return parser.finish()
