"""A finished run, as Python sees it."""

from functools import cached_property
from pathlib import Path

import pandas as pd

from evalkit.analysis import comparison, frames
from evalkit.analysis.summary import summarize
from evalkit.store.folder import RunFolder
from evalkit.trace import Json


class Results:
    """What the report's files are made from. Tables are computed when first asked for."""

    def __init__(self, path: Path) -> None:
        self.folder = RunFolder(path)
        self.manifest = self.folder.manifest()
        self.trials = frames.trials_frame(self.folder, self.manifest)

    @cached_property
    def summary(self) -> pd.DataFrame:
        return summarize(self.trials, self.manifest)

    @cached_property
    def by_case(self) -> comparison.Arms:
        return comparison.arms(self.trials, self.manifest)

    @cached_property
    def comparison(self) -> pd.DataFrame:
        return comparison.compare_strategies(self.trials, self.by_case, self.manifest)

    @cached_property
    def model_comparison(self) -> pd.DataFrame:
        return comparison.compare_models(self.trials, self.by_case, self.manifest)

    @cached_property
    def arms(self) -> list[Json]:
        return frames.plain_records(self.summary)

    def total(self, column: str) -> int:
        return int(self.summary[column].sum())

    @property
    def incomplete(self) -> bool:
        return bool(self.total("errors") or self.total("not_run"))
