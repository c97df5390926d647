"""What a cassette holds besides its exchanges: the trial that was asked, and what its tools gave."""

import operator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, Field

from evalkit.json_values import Json
from evalkit.models.model import StoredModel
from evalkit.planning.planned import PlannedTrial
from evalkit.redaction.redactor import Mask
from evalkit.store.migrations import upgraded_recording
from evalkit.strategies.base import Strategy
from evalkit.transport.exchange import Exchange
from evalkit.transport.vcr_file import VcrFile, damaged
from evalkit.trial import Call, ErrorKind, Program, Status, Turn


class RecordedCall(BaseModel):
    """What a tool gave, and when."""

    output: Any
    error: str | None
    error_kind: ErrorKind | None
    started_s: float | None
    ended_s: float | None


class RecordedProgram(BaseModel):
    """With its calls, which are not on the wire. A replay then needs no sandbox, and cannot be changed by a new one."""

    program: Program
    calls: list[Call]  # without their outcomes


class RecordedTurn(BaseModel):
    """What the wire does not show of a turn."""

    cost_usd: float | None
    uncached_cost_usd: float | None = None
    calls: dict[str, RecordedCall]
    part: int = 1
    programs: list[RecordedProgram] = Field([], exclude_if=operator.not_)

    @classmethod
    def of(cls, turn: Turn) -> Self:
        def calls_of(program: Program) -> list[Call]:
            return [replace(call, output=None) for call in turn.calls if call.parent_id == program.id]

        ours = {block.id for block in turn.blocks}
        programs = [RecordedProgram(program=each, calls=calls_of(each)) for each in turn.programs if each.id in ours]
        calls = {call.id: vars(call) for call in turn.calls}
        return cls.model_validate(vars(turn) | {"calls": calls, "programs": programs})


class Place(BaseModel):
    """Where a trial stands in its plan."""

    order: tuple[int, int, int]  # of its case, its model and its strategy
    planned_cases: int
    planned_repeats: int = 1
    planned_models: dict[str, str] = {}  # each label's provider
    planned_strategies: list[str] = []
    settling_seed: int | None = Field(None, exclude_if=lambda seed: seed is None)  # of a run until settled


class AgentEnding(BaseModel):
    """What the traffic of the user's own agent does not show."""

    status: Status | None = None  # None where it exited well, and by itself
    reason: str = ""
    output: str = ""  # with its standard error
    printed: list[tuple[float, str]] = []  # on standard output, after the request that began at each time
    state: Json | None = None
    costs: list[tuple[float | None, float | None] | None] = []  # by exchange: as billed, and without caching


class Notes(Place):
    """A cassette's metadata."""

    case: Json  # read only when needed, with its tool list shared
    model: StoredModel
    strategy: Strategy
    repeat: int
    date: str
    status: Status
    detail: str | None
    turns: list[RecordedTurn]
    ending: Status | None = None
    state: Json | None = None
    agent: AgentEnding | None = None
    finished_before: int | None = None
    verdict: tuple[bool | None, str] = (None, "")  # `correct` and `faults`, before any judge and any redaction
    portable_requests: bool = True  # false, like the next, only in what an earlier release recorded
    twins_by_name: bool = True


@dataclass
class Cassette:
    """One trial, as it was recorded."""

    notes: Notes
    exchanges: list[Exchange]

    @classmethod
    def read(cls, path: Path, *, notes_only: bool = False) -> Self:
        """Raises EvalkitError."""
        cassette = VcrFile.read(path, metadata_only=notes_only)
        try:
            return cls(Notes.model_validate(upgraded_recording(cassette.metadata)), cassette.exchanges)
        except (ValueError, LookupError, TypeError) as error:
            raise damaged(path, error) from None

    def masking(self, planned: PlannedTrial) -> PlannedTrial:
        """With the placeholders that this recording has for the case's secrets, so that its calls meet the steps."""
        case = planned.case.masked_like(self.notes.case)
        return planned if case is planned.case else replace(planned, case=case)

    def to_json(self, mask: Mask) -> str:
        return VcrFile(self.exchanges, self.notes.model_dump()).to_json(mask)
