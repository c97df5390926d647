"""A loopback provider that costs almost no CPU and knows how long it really took.

It speaks all five protocols. A conversation is two requests: three calls, then an answer.
"""

import argparse
import asyncio
import contextlib
import functools
import gc
import json
import random
import re
import subprocess
import sys
import urllib.request
from collections.abc import Iterator
from pathlib import Path

from evalkit.simulator.behaviours import Message
from evalkit.simulator.dialects import dialect_at
from evalkit.simulator.dialects.base import Outgoing

CITIES = ("Oslo", "Rome", "Cairo")
TOOL = {
    "name": "get_weather",
    "description": "Get the weather.",
    "parameters": {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]},
}
PROMPT = "What is the weather in Oslo, Rome and Cairo?"
ANSWER = "It is sunny in Oslo, in Rome and in Cairo, so you can leave the umbrella at home today."
_WRITES_PER_STREAM = 8
_RESULT = re.compile(rb'"role": ?"tool"|function_call_output|tool_result|functionResponse|function_result')
_FAULTS = ("429", "500", "503", "529", "timeout", "drop", "early end", "in a 200")


def write_dataset(path: Path, cases: int) -> Path:
    steps = [{"tool": "get_weather", "args": {"city": city}, "returns": "sunny"} for city in CITIES]
    entries = [
        {"id": f"c{n}", "prompt": f"{PROMPT} ({n})", "steps": steps, "answer": ["rainy" if n % 10 == 9 else "sunny"]}
        for n in range(cases)
    ]
    path.write_text(json.dumps({"tools": [TOOL], "cases": entries}))
    return path


def _head(status: int, content_type: str, more: str = "") -> bytes:
    return f"HTTP/1.1 {status} X\r\ncontent-type: {content_type}\r\ntransfer-encoding: chunked\r\n{more}\r\n".encode()


def _chunk(text: str) -> bytes:
    return b"%x\r\n%s\r\n" % (len(text.encode()), text.encode())


@functools.cache
def _writes(path: str, answering: bool, stream: bool) -> list[bytes]:
    message = Message(ANSWER) if answering else Message("", [("get_weather", {"city": city}) for city in CITIES])
    dialect, outgoing = dialect_at(path), Outgoing("loopback", 1 + answering, message, 100, 30)
    if not stream:
        return [_head(200, "application/json") + _chunk(json.dumps(dialect.whole(outgoing))) + _chunk("")]
    frames = [_chunk(frame) for frame in dialect.stream(outgoing)]
    size = -(-len(frames) // _WRITES_PER_STREAM)
    writes = [b"".join(frames[start : start + size]) for start in range(0, len(frames), size)]
    writes[0], writes[-1] = _head(200, "text/event-stream") + writes[0], writes[-1] + _chunk("")
    return writes


class _Connection(asyncio.Protocol):
    def __init__(self, delay_s: float, failing: float, chance: random.Random, durations: list[float]) -> None:
        self._delay_s, self._failing, self._chance, self._durations = delay_s, failing, chance, durations
        self._buffer, self._loop = b"", asyncio.get_running_loop()

    def connection_made(self, transport: asyncio.Transport) -> None:
        self._transport = transport

    def data_received(self, data: bytes) -> None:
        received = self._loop.time()
        self._buffer += data
        head, _, body = self._buffer.partition(b"\r\n\r\n")
        if head.startswith(b"GET"):
            self._transport.write(_head(200, "application/json") + _chunk(json.dumps(self._durations)) + _chunk(""))
            self._durations.clear()
        elif (length := re.search(rb"(?i)content-length: (\d+)", head)) and len(body) >= int(length[1]):
            self._buffer, path = b"", head.split(b" ", 2)[1].decode()
            writes = _writes(
                path, bool(_RESULT.search(body)), "stream" in path or bool(re.search(rb'"stream": ?true', body))
            )
            if self._chance.random() < self._failing:
                self._fail(self._chance.choice(_FAULTS), writes)
            else:
                self._write(writes, 0, received)

    def _write(self, writes: list[bytes], number: int, received: float) -> None:
        for position in range(number, len(writes)):
            due = received + self._delay_s * (position + 1) / len(writes)
            if due > self._loop.time():
                self._loop.call_at(due, self._write, writes, position, received)
                return
            if position == len(writes) - 1:
                self._durations.append(self._loop.time() - received)
            self._transport.write(writes[position])

    def _fail(self, fault: str, writes: list[bytes]) -> None:
        error = _chunk('{"error": {"message": "planted"}}') + _chunk("")
        if fault.isdigit():
            self._transport.write(_head(int(fault), "application/json", "retry-after: 0.01\r\n") + error)
        elif fault == "in a 200":
            self._transport.write(_head(200, "application/json") + error)
        elif fault == "early end":
            self._transport.write(_head(200, "text/event-stream") + _chunk("data: {}\n\n") + _chunk(""))
        elif fault == "drop":
            self._transport.write(writes[0][:-10])
            self._transport.close()


@contextlib.contextmanager
def running(delay_s: float = 0.0, failing: float = 0.0) -> Iterator[str]:
    """The server in a process of its own. Gives its URL."""
    with subprocess.Popen(
        [sys.executable, __file__, str(delay_s), str(failing)], stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            yield process.stdout.readline().strip()
        finally:
            process.kill()


def true_durations(url: str) -> list[float]:
    """Each request's time inside the server, since this was last asked."""
    with urllib.request.urlopen(url) as response:
        return json.load(response)


async def _serve(delay_s: float, failing: float) -> None:
    connection = functools.partial(_Connection, delay_s, failing, random.Random(0), [])
    server = await asyncio.get_running_loop().create_server(connection, "127.0.0.1", 0, backlog=2048)
    gc.freeze()
    print(f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}", flush=True)
    await asyncio.sleep(3600)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("delay_s", type=float)
    parser.add_argument("failing", type=float)
    asyncio.run(_serve(**vars(parser.parse_args())))
