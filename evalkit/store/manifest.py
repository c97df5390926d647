"""run.json: what a run was asked to do, or what an audit read."""

import datetime as dt
import platform
import uuid
from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field

from evalkit.bundled import is_bundled
from evalkit.json_values import Json
from evalkit.models.model import StoredModel
from evalkit.strategies.base import Strategy
from evalkit.version import __version__

RUN_FORMAT = 3
Counts = dict[str, dict[str, int]]


class Margins(BaseModel):
    """The differences that count as none."""

    model_config = ConfigDict(extra="forbid")

    accuracy_margin: float = Field(0.05, ge=0, lt=1)
    round_trip_margin: float = Field(0.1, ge=0)


class DatasetName(BaseModel):
    """A dataset that a run used. A built-in one has no path."""

    name: str
    path: str | None = Field(None, exclude_if=lambda path: path is None)


class Clock(BaseModel):
    """How late the event loop ran."""

    lag_p50_ms: float
    lag_p95_ms: float
    lag_max_ms: float
    held_back_ms_per_request: float


class AuditNotes(BaseModel):
    """What an audit read, and what it could not."""

    sources: int
    tools: list[Json] = []  # as --tools gave them
    definitions: list[Json] = []  # found among the inputs
    definition_files: list[str] = []
    problems: list[str] = []
    unread: int = 0
    passed_over: dict[str, int] = {}
    files_passed_over: list[str] = []
    seen_twice: int = 0  # requests
    superseded: int = 0  # earlier copies of a conversation
    cut: int = 0  # conversations of which a span had dropped attributes
    unmatched_outcomes: list[str] = []  # the names in --outcomes that no conversation has
    priced_as: list[str] = []  # by --price-as
    side_effects: dict[str, bool] = {}
    stated: list[str] = []  # the tools of which that was not assumed


class Stamp(BaseModel):
    """What the record of a run and that of an audit both start with."""

    format: int = RUN_FORMAT  # of the files beside it
    id: str
    created: str
    versions: dict[str, str]
    margins: Margins


def stamp(libraries: dict[str, str]) -> Json:
    versions = {"evalkit": __version__, "python": platform.python_version()} | libraries
    return {
        "id": uuid.uuid4().hex,
        "created": dt.datetime.now(dt.UTC).isoformat(timespec="seconds"),
        "versions": versions,
    }


class AuditManifest(Stamp):
    """An audit's run.json."""

    audit: AuditNotes


class Manifest(Stamp):
    """A run's run.json."""

    datasets: list[DatasetName]
    models: list[StoredModel]
    strategies: list[Strategy]  # the baseline first
    options: Json
    planned: Counts  # trials by model and strategy
    planned_in_all_shards: Counts | None = None
    clock: Clock | None = None
    stopped_by: str | None = None
    spent_on_errors_usd: float = 0.0  # by trials that a resume has dropped
    cases: dict[str, tuple[int, str]]  # position and digest, for every shard's cases
    agent: str | None = Field(None, exclude_if=lambda digest: digest is None)  # of its command, which may hold a key

    @property
    def dataset_paths(self) -> list[Path]:
        """Files, and the names of built-in datasets. A replay that used the recorded cases has none."""
        return [Path(each.path or each.name) for each in self.datasets if each.path or is_bundled(Path(each.name))]
