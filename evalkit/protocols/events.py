"""Server-sent events, in which every protocol streams."""

import json
import re

from evalkit.json_values import Json

DONE = "[DONE]"
_END_OF_FRAME = re.compile(rb"\r?\n\r?\n")


class Frames:
    """Cuts a stream, whose chunks may end anywhere, into one frame for each event."""

    def __init__(self) -> None:
        self.unfinished = b""

    def feed(self, chunk: bytes) -> list[bytes]:
        """Those that this chunk ends."""
        unread, frames, start = self.unfinished + chunk, [], 0
        for end in _END_OF_FRAME.finditer(unread, max(len(self.unfinished) - 3, 0)):
            frames.append(unread[start : end.end()])
            start = end.end()
        self.unfinished = unread[start:]
        return frames


def data_in(frame: bytes) -> str:
    """Gemini ends a failing stream with bare JSON, which counts as data too."""
    lines = (line for line in frame.split(b"\n") if line.startswith((b"data:", b"{", b" ", b"}")))
    return b"\n".join(line.removeprefix(b"data:") for line in lines).decode(errors="replace").strip()


def frame_of(event: Json, *, is_named: bool) -> bytes:
    name = f"event: {event['type']}\n" if is_named else ""
    return f"{name}data: {json.dumps(event)}\n\n".encode()
