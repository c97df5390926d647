"""A finished run, as Python sees it."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from evalkit.analysis.steady_cost import steady_costs
from evalkit.analysis.summary import METRICS, summarize
from evalkit.json_values import Json
from evalkit.stats import comparison
from evalkit.stats.ranking import Ranking
from evalkit.store import frames
from evalkit.store.folder import RunFolder
from evalkit.trial import Trial


class Results:
    """What the report's files are made from. Tables are computed when first asked for."""

    key: tuple[str, ...] = frames.KEY  # of a trial, in the tables of turns and calls
    trial_columns: tuple[str, ...] = frames.TRIAL_COLUMNS
    metrics: tuple[str, ...] = METRICS

    def __init__(self, path: Path) -> None:
        self.folder = RunFolder(path)
        self.manifest = self.folder.manifest()
        self.trials = frames.trials_frame(self.folder, self.manifest)
        if not self.manifest.audit:
            self.trials["steady_cost_usd"] = steady_costs(self.trials, self.folder, self.manifest)

    def turn_rows(self, trial: Trial) -> Iterator[list[Any]]:
        return frames.turn_rows(trial.key, trial.turns)

    def call_rows(self, trial: Trial) -> Iterator[list[Any]]:
        return frames.call_rows(trial.key, trial.turns)

    @cached_property
    def summary(self) -> pd.DataFrame:
        return summarize(self.trials, self.manifest)

    @cached_property
    def set_ups(self) -> comparison.SetUps:
        return comparison.SetUps(self.trials, self.manifest)

    @cached_property
    def comparison(self) -> pd.DataFrame:
        return self.set_ups.compare_strategies()

    @cached_property
    def model_comparison(self) -> pd.DataFrame:
        return self.set_ups.compare_models()

    @cached_property
    def ranker(self) -> Ranking:
        return Ranking(self.set_ups, self.arms)

    @cached_property
    def ranking(self) -> pd.DataFrame:
        return self.ranker.frame()

    @cached_property
    def arms(self) -> list[Json]:
        return frames.plain_records(self.summary)

    def total(self, column: str) -> int:
        return int(self.summary[column].sum())

    @property
    def incomplete(self) -> bool:
        return bool(self.total("errors") or self.total("not_run"))
