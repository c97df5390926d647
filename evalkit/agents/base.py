"""An agent turns a planned trial into a `Trial`. Whose loop it is, is its own business."""

from dataclasses import dataclass, field
from typing import Protocol, Self

from evalkit.planning.planned import PlannedTrial
from evalkit.store.cassette import AgentEnding
from evalkit.transport.exchange import Exchange
from evalkit.trial import Status, Trial


@dataclass
class Finished:
    """A trial that has ended, with what its cassette needs."""

    trial: Trial  # not yet scored
    exchanges: list[Exchange] = field(default_factory=list)
    ending: AgentEnding | None = None  # of the user's own agent

    @classmethod
    def unsent(cls, trial: Trial, status: Status, reason: str) -> Self:
        trial.status, trial.detail = status, reason
        return cls(trial)


class Agent(Protocol):
    """Anything that can run a trial."""

    async def run(self, planned: PlannedTrial) -> Finished:
        """A failure is the trial's status, not an exception."""
