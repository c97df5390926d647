"""An agent's process: started in a group of its own, and ended with all that it started."""

import asyncio
import contextlib
import os
import signal
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import IO

import psutil

from evalkit.agents.external.environment import CASE_VARIABLE

MAX_OUTPUT_MEGABYTES = 16
_KEPT_OF_THE_LOG, _KEPT_OF_AN_ANSWER = (2_000, 14_000), (32_000, 32_000)  # bytes, from the start and from the end
_POLL_S, _GRACE_S = 0.01, 1.0


class _Ends:
    """The start and the end of what may be too long to keep."""

    def __init__(self, of_the_start: int, of_the_end: int) -> None:
        self._of_the_start, self._of_the_end = of_the_start, of_the_end
        self._start, self._end, self.size = b"", b"", 0

    def add(self, chunk: bytes) -> None:
        room = self._of_the_start - len(self._start)
        self._start, self._end = self._start + chunk[:room], (self._end + chunk[room:])[-self._of_the_end :]
        self.size += len(chunk)

    def __str__(self) -> str:
        left_out = self.size - len(self._start) - len(self._end)
        gap = f"\n… {left_out:,} bytes left out …\n" if left_out else ""
        return (self._start + gap.encode() + self._end).decode(errors="replace")


class Process:
    """One run of the agent's command, with what it has printed."""

    def __init__(
        self, command: list[str], stdin: Path, environment: dict[str, str], on_flood: Callable[[], None]
    ) -> None:
        """Raises OSError or ValueError. asyncio's own would wait for any child that keeps the output open."""
        self._mark, self._on_flood = environment[CASE_VARIABLE], on_flood
        self._log, self._printed = _Ends(*_KEPT_OF_THE_LOG), list[_Ends]()
        with stdin.open("rb") as messages:
            self._process = subprocess.Popen(
                command,
                stdin=messages,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                env=environment,
                start_new_session=True,
            )
        self._pipes = [pipe for pipe in (self._process.stdout, self._process.stderr) if pipe]
        for pipe in self._pipes:
            os.set_blocking(pipe.fileno(), False)
            asyncio.get_running_loop().add_reader(pipe, self._read, pipe)

    @property
    def exit_code(self) -> int | None:
        return self._process.poll()

    @property
    def output(self) -> str:
        return str(self._log).strip()

    @property
    def printed(self) -> list[str]:
        """Its standard output after each request."""
        return list(map(str, self._printed))

    def note_a_request(self) -> None:
        self._drain()
        self._printed.append(_Ends(*_KEPT_OF_AN_ANSWER))

    def _drain(self) -> None:
        for pipe in self._pipes:
            while not pipe.closed and self._read(pipe):
                pass

    def _read(self, pipe: IO[bytes]) -> bool:
        try:
            chunk = os.read(pipe.fileno(), 2**16)
        except BlockingIOError:
            return False
        self._log.add(chunk)
        if pipe is self._process.stdout and self._printed:
            self._printed[-1].add(chunk)
        is_flooding = self._log.size > MAX_OUTPUT_MEGABYTES * 2**20
        if is_flooding or not chunk:
            asyncio.get_running_loop().remove_reader(pipe)
        if is_flooding:
            self._on_flood()
        return bool(chunk) and not is_flooding

    async def end(self) -> None:
        """Asks first. If this is cancelled, it still kills."""
        try:
            self._signal(signal.SIGTERM)
            for _ in range(int(_GRACE_S / _POLL_S)):
                if self.exit_code is not None:
                    break
                await asyncio.sleep(_POLL_S)
        finally:
            self._signal(signal.SIGKILL)
            self._process.wait()
            self._drain()
            for pipe in self._pipes:
                asyncio.get_running_loop().remove_reader(pipe)
                pipe.close()
            await asyncio.shield(asyncio.to_thread(_kill_strays, self._mark))

    def _signal(self, number: int) -> None:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, number)


def _kill_strays(mark: str) -> None:
    """A child that has left the group still has its trial's environment."""
    for pid in psutil.pids():
        with contextlib.suppress(psutil.Error, OSError):
            if (process := psutil.Process(pid)).environ().get(CASE_VARIABLE) == mark:
                process.kill()
