"""Runs one call of a real tool, and times it."""

import asyncio
import contextlib
import inspect
import json
import threading
import time
from typing import Any

import pydantic_core

from evalkit.tools.errors import BadArguments, ToolFailed
from evalkit.tools.functions import RealTool
from evalkit.trace import Call

DEFAULT_TIMEOUT_S = 60.0


def record_failure(call: Call, error: BaseException) -> None:
    if isinstance(error, ToolFailed):
        call.fail("bad_arguments" if isinstance(error, BadArguments) else "failed", str(error))
    else:
        call.fail("failed", f"{type(error).__name__}: {error}")


def record_timeout(call: Call, seconds: float) -> None:
    call.fail("failed", f"The tool timed out after {seconds:g} s.")


async def invoke_real(tool: RealTool, call: Call) -> float:
    """Put the output or the error on the call. Returns the seconds that the tool took."""
    limit = tool.definition.timeout_s or DEFAULT_TIMEOUT_S
    started = time.perf_counter()
    try:
        async with asyncio.timeout(limit) as deadline:
            if tool.is_async:
                output = tool.invoke(call.arguments or {})
            else:
                output, elapsed = await _on_a_thread(tool, call)
            if inspect.isawaitable(output):
                output = await output
                elapsed = time.perf_counter() - started
        call.output = json.loads(pydantic_core.to_json(output, fallback=str, inf_nan_mode="null", bytes_mode="base64"))
    except (Exception, SystemExit) as error:
        if deadline.expired():
            record_timeout(call, limit)
            return limit
        record_failure(call, error)
        return time.perf_counter() - started
    return elapsed


async def _on_a_thread(tool: RealTool, call: Call) -> tuple[Any, float]:
    """A thread per call: a pool would make calls queue, and one that hangs would keep the process alive."""
    loop = asyncio.get_running_loop()
    finished = asyncio.Event()
    outcome: list[Any] = []

    def work() -> None:
        started = time.perf_counter()
        try:
            outcome.extend((tool.invoke(call.arguments or {}), time.perf_counter() - started))
        except BaseException as error:
            outcome.append(error if isinstance(error, Exception) else ToolFailed(f"{type(error).__name__}: {error}"))
        with contextlib.suppress(RuntimeError):  # the run ended first
            loop.call_soon_threadsafe(finished.set)

    threading.Thread(target=work, daemon=True).start()
    await finished.wait()
    if len(outcome) == 1:
        raise outcome[0]
    return outcome[0], outcome[1]
