"""What a run can be asked to do. Flags, `evalkit.toml` and `evalkit.run` all end up here."""

import re
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from evalkit.bundled import DEMO_CASSETTES, is_bundled
from evalkit.json_values import Json
from evalkit.models.model import Access, Settings
from evalkit.redaction.urls import public_label
from evalkit.store.manifest import Margins
from evalkit.strategies.registry import StrategyPreset
from evalkit.tools.mcp_addresses import McpAddress, mcp_addresses

_A_VERSION = re.compile(r"([\w.-]+)=")


def _as_list(value: Any) -> Any:
    return list(value) if isinstance(value, list | tuple) else [value]


Names = Annotated[list[str], BeforeValidator(_as_list)]


def _as_commands(value: Any) -> Any:
    return [f"{name}={command}" for name, command in value.items()] if isinstance(value, dict) else _as_list(value)


def chosen_settings(source: Settings) -> Json:
    """The settings that were given, rather than left at their defaults."""
    return {name: getattr(source, name) for name in Settings.model_fields if name in source.model_fields_set}


class ModelPreset(Access, Settings):
    """A `[models.NAME]` table of evalkit.toml."""

    model: str
    endpoint: str | None = None


class RunOptions(Settings, Margins):
    """Every option of a run, checked."""

    datasets: Annotated[list[Path], BeforeValidator(_as_list)] = []
    models: Names = []
    strategies: Names = []
    judge: str | None = None
    agent: Annotated[list[str], BeforeValidator(_as_commands)] = []
    tools: Annotated[list[Any], BeforeValidator(_as_list)] = []
    mcp: Names = []
    mcp_headers: Names = []
    cases: Names = []
    tags: Names = []
    limit: int | None = Field(None, ge=1)
    repeats: int = Field(1, ge=1)
    until_settled: bool = False
    shard: str | None = None
    seed: int = 0
    out: Path | None = None
    record: Path | None = None
    replay: Path | None = None
    record_missing: bool = False
    overwrite: bool = False
    resume: bool = False
    api_key_env: str | None = None
    concurrency: int | None = Field(None, ge=1, le=4096)
    max_retries: int = Field(5, ge=0)
    timeout: float = Field(300, gt=0)
    rpm: float | None = Field(None, gt=0)
    max_cost: float | None = Field(None, gt=0)
    model_presets: dict[str, ModelPreset] = {}
    strategy_presets: dict[str, StrategyPreset] = {}
    default_settings: Json = {}  # a config file's, which a model's own settings override

    @field_validator("shard")
    @classmethod
    def _shard_is_a_fraction(cls, shard: str | None) -> str | None:
        parts = re.fullmatch(r"(\d+)/(\d+)", shard or "1/1")
        if not parts or not 1 <= int(parts[1]) <= int(parts[2]):
            raise ValueError(f"'{shard}' is not a shard. Write K/N with K from 1 to N, such as 2/4.")
        return shard

    @field_validator("agent")
    @classmethod
    def _versions_have_names(cls, commands: list[str]) -> list[str]:
        names = [found and found[1] for found in map(_A_VERSION.match, commands)]
        if len(commands) > 1 and (None in names or len(set(names)) < len(names)):
            raise ValueError("to compare versions, give each a name of its own, as in --agent 'old=python agent.py'.")
        return commands

    @model_validator(mode="after")
    def _options_agree(self) -> Self:
        for clash, problem in (
            (
                self.record and self.replay,
                "--record and --replay do not go together. Use --record with --record-missing.",
            ),
            (self.record_missing and not self.record, "--record-missing needs --record DIR."),
            (self.until_settled and self.shard, "--until-settled needs all the cases in one run. Drop --shard."),
            (self.resume and not self.out, "--resume needs --out, the folder of the run to go on with."),
            (self.resume and self.overwrite, "--resume keeps a run and --overwrite replaces it. Choose one."),
        ):
            if clash:
                raise ValueError(problem)
        return self

    @property
    def agent_versions(self) -> dict[str, str]:
        """Their commands by name, where there are several."""
        return dict(each.split("=", 1) for each in self.agent) if len(self.agent) > 1 else {}

    @property
    def own_datasets(self) -> list[Path]:
        return [path for path in self.datasets if not is_bundled(path)]

    @property
    def mcp_servers(self) -> list[McpAddress]:
        return mcp_addresses(self.mcp, self.mcp_headers)

    @property
    def files(self) -> list[object]:
        """What may name a file that is read."""
        return [*self.datasets, *self.tools]

    def stored(self) -> Json:
        """For run.json. Code, commands and anything that could hold a key are left out."""
        hidden = {"tools", "mcp", "mcp_headers", "api_key_env", "model_presets", "strategy_presets", "default_settings"}
        hidden |= {"agent", "out", "resume", "overwrite"} | ({"replay"} if self.replay == DEMO_CASSETTES else set())
        stored = self.model_dump(mode="json", exclude_unset=True, exclude=hidden)
        return stored | ({"judge": public_label(self.judge)} if self.judge else {})
