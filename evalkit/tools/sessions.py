"""What every kind of tool is to the executor: a source that opens a session for each trial."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Sequence

from evalkit.cases.model import Case
from evalkit.cases.steps import Step
from evalkit.cases.tools import OfferedTool
from evalkit.json_values import Json
from evalkit.tools.errors import timeout_text
from evalkit.trial import Call


class Session(ABC):
    """One trial's use of one source."""

    @abstractmethod
    async def call(self, tool: OfferedTool, call: Call, part: int) -> float:
        """Put the output or the error on the call. Returns the seconds that the tool took."""

    async def lets_start(self, call: Call) -> bool:
        """Whether a call to any of the trial's tools may start. If not, it has been failed."""
        return True

    def forget(self, call: Call) -> None:
        """The call was started early, from a message that then did not arrive whole."""
        return

    async def snapshot(self) -> Json | None:
        return None

    async def close(self) -> None:
        return None


class ToolSource(ABC):
    """Where tools of one kind come from."""

    keeps_state = False  # whether its sessions give a snapshot

    @abstractmethod
    async def open(self, case: Case) -> Session: ...

    def result_type(self, tool: OfferedTool, steps: Sequence[Step]) -> str | None:
        """If it is known. The steps are all those that use the tool."""
        return None

    def outage(self) -> str | None:
        """Why its tools can never answer again."""
        return None


async def wait_out(latency_s: float, tool: OfferedTool, call: Call) -> float:
    """Take a made-up latency, and fail the call if that passes its timeout."""
    waited_s = min(latency_s, tool.timeout_s or latency_s)
    if waited_s:
        await asyncio.sleep(waited_s)
    if waited_s < latency_s:
        call.fail("failed", timeout_text(waited_s))
    return waited_s
