"""An agent turns a planned trial into a `Trial`. Whose loop it is, is its own business."""

from dataclasses import dataclass, field
from typing import Protocol

from evalkit.store.planned import PlannedTrial
from evalkit.trace import Trial
from evalkit.transport.exchange import Exchange


@dataclass
class Finished:
    trial: Trial  # not yet scored
    exchanges: list[Exchange] = field(default_factory=list)


class Agent(Protocol):
    async def run(self, planned: PlannedTrial) -> Finished:
        """A failure is the trial's status, not an exception."""
