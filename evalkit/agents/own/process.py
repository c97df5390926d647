"""An agent's process: started in a group of its own, and ended with all that it started."""

import asyncio
import contextlib
import os
import signal
import subprocess
from collections.abc import Callable
from pathlib import Path

import psutil

from evalkit.agents.own.environment import CASE_VARIABLE

MAX_OUTPUT_MEGABYTES = 16
_KEPT_OF_THE_START, _KEPT_OF_THE_END = 2_000, 14_000
_POLL_S, _GRACE_S = 0.01, 1.0


class Process:
    def __init__(
        self, command: list[str], stdin: Path, environment: dict[str, str], on_flood: Callable[[], None]
    ) -> None:
        """Raises OSError or ValueError. asyncio's own would wait for any child that keeps the output open."""
        self._mark, self._on_flood = environment[CASE_VARIABLE], on_flood
        self._start, self._end, self._size = b"", b"", 0
        with stdin.open("rb") as messages:
            self._process = subprocess.Popen(
                command,
                stdin=messages,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                env=environment,
                start_new_session=True,
            )
        assert self._process.stdout is not None
        self._pipe = self._process.stdout
        os.set_blocking(self._pipe.fileno(), False)
        asyncio.get_running_loop().add_reader(self._pipe, self._read)

    @property
    def exit_code(self) -> int | None:
        return self._process.poll()

    @property
    def output(self) -> str:
        left_out = self._size - len(self._start) - len(self._end)
        gap = f"\n… {left_out:,} bytes left out …\n" if left_out else ""
        return (self._start + gap.encode() + self._end).decode(errors="replace").strip()

    def _read(self) -> bool:
        try:
            chunk = os.read(self._pipe.fileno(), 2**16)
        except BlockingIOError:
            return False
        room = _KEPT_OF_THE_START - len(self._start)
        self._start, self._end = self._start + chunk[:room], (self._end + chunk[room:])[-_KEPT_OF_THE_END:]
        self._size += len(chunk)
        is_flooding = self._size > MAX_OUTPUT_MEGABYTES * 2**20
        if is_flooding or not chunk:
            asyncio.get_running_loop().remove_reader(self._pipe)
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
            while self._read():
                pass
            asyncio.get_running_loop().remove_reader(self._pipe)
            self._pipe.close()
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
