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
        frame = self._table(frames.turn_rows, frames.TURN_COLUMNS)
        return frame.astype(dict.fromkeys(("input_tokens", "output_tokens", "cached_tokens"), "Int64"))

    @cached_property
    def calls(self) -> pd.DataFrame:
        return self._table(frames.call_rows, frames.CALL_COLUMNS)

    @property
    def summary(self) -> pd.DataFrame:
        return self._results.summary

    @property
    def comparison(self) -> pd.DataFrame:
        return self._results.comparison

    @property
    def model_comparison(self) -> pd.DataFrame:
        return self._results.model_comparison

    def _table(self, rows_of: frames.RowMaker, columns: tuple[str, ...]) -> pd.DataFrame:
        if self._results.folder.digest(self._size) != self._digest:
            raise EvalkitError(f"{self.path} has changed since this run was opened. Open it again with evalkit.load.")
        records = frames.records_at(self._results.folder, self._results.trials.index)
        rows = [row for record in records for row in rows_of([record[name] for name in frames.KEY], record["turns"])]
        frame = pd.DataFrame(rows, columns=[*frames.KEY, *columns], dtype=object)
        numbers = {name: "float64" for name in columns if name.endswith("_s")}
        return frame.astype(
            numbers | {name: "int64" for name in ("repeat", "turn", "blocks", "calls") if name in frame}
        )

    def __repr__(self) -> str:
        lines = [f"{each.subject}: {each.text}" for each in headlines(self._results)]
        return "\n".join([f"<evalkit run at {self.path}>", *(each.text for each in caveats(self._results)), *lines])

    def _repr_html_(self) -> str:
        return notebook_fragment(self._results)
