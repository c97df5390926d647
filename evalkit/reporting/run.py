"""The object that `evalkit.run` and `evalkit.load` return."""

from functools import cached_property
from pathlib import Path

import pandas as pd

from evalkit.analysis import frames
from evalkit.analysis.results import Results
from evalkit.errors import EvalkitError
from evalkit.reporting.headlines import caveats, headlines
from evalkit.reporting.page import notebook_fragment


class Run:
    """A run's tables as DataFrames. Their columns are those of the CSV files, and their text is exact."""

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)
        self._results = Results(self.path.resolve())
        self._size = self._results.folder.trials_file.stat().st_size
        self._digest = self._results.folder.digest(self._size)

    @cached_property
    def trials(self) -> pd.DataFrame:
        return self._results.trials.reset_index(drop=True)

    @cached_property
    def turns(self) -> pd.DataFrame:
        return self._table(frames.turn_rows, frames.TURN_COLUMNS, frames.TURN_DTYPES)

    @cached_property
    def calls(self) -> pd.DataFrame:
        return self._table(frames.call_rows, frames.CALL_COLUMNS, frames.CALL_DTYPES)

    @property
    def summary(self) -> pd.DataFrame:
        return self._results.summary

    @property
    def comparison(self) -> pd.DataFrame:
        return self._results.comparison

    @property
    def model_comparison(self) -> pd.DataFrame:
        return self._results.model_comparison

    def _table(self, rows_of: frames.RowMaker, columns: tuple[str, ...], dtypes: dict[str, str]) -> pd.DataFrame:
        if self._results.folder.digest(self._size) != self._digest:
            raise EvalkitError(f"{self.path} has changed since this run was opened. Open it again with evalkit.load.")
        trials = self._results.folder.trials_at(self._results.trials.index)
        rows = [row for trial in trials for row in rows_of(trial.key, trial.turns)]
        frame = pd.DataFrame(rows, columns=[*frames.KEY, *columns], dtype=object)
        return frame.astype({name: dtype for name, dtype in dtypes.items() if name in frame})

    def __repr__(self) -> str:
        lines = [f"{each.subject}: {each.text}" for each in headlines(self._results)]
        return "\n".join([f"<evalkit run at {self.path}>", *(each.text for each in caveats(self._results)), *lines])

    def _repr_html_(self) -> str:
        return notebook_fragment(self._results)
