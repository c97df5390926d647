"""The object that `evalkit.run`, `evalkit.audit` and `evalkit.load` return."""

from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from evalkit.analysis.results import Results
from evalkit.auditing.results import AuditResults, open_results
from evalkit.errors import EvalkitError
from evalkit.reporting import audit
from evalkit.reporting.caveats import caveats
from evalkit.reporting.decision import decision
from evalkit.reporting.page import notebook_fragment
from evalkit.store import frames
from evalkit.trial import Trial


class Run:
    """A run's tables as DataFrames. Their columns are those of the CSV files, and their text is exact."""

    def __init__(self, path: str | Path, *, _results: Results | None = None) -> None:
        self.path = Path(path)
        self._results = _results or open_results(self.path.resolve())
        self._size = self._results.folder.trials_file.stat().st_size
        self._digest = self._results.folder.digest(self._size)

    @cached_property
    def trials(self) -> pd.DataFrame:
        return self._results.trials[list(self._results.trial_columns)].reset_index(drop=True)

    @cached_property
    def turns(self) -> pd.DataFrame:
        return self._table(self._results.turn_rows, frames.TURN_COLUMNS, frames.TURN_DTYPES)

    @cached_property
    def calls(self) -> pd.DataFrame:
        return self._table(self._results.call_rows, frames.CALL_COLUMNS, frames.CALL_DTYPES)

    @property
    def summary(self) -> pd.DataFrame:
        return self._results.summary

    @property
    def comparison(self) -> pd.DataFrame:
        return self._results.comparison

    @property
    def model_comparison(self) -> pd.DataFrame:
        return self._results.model_comparison

    @property
    def ranking(self) -> pd.DataFrame:
        if isinstance(self._results, AuditResults):
            raise EvalkitError(f"{self.path} is an audit, which checks no answers. Only a run ranks its set-ups.")
        return self._results.ranking

    @property
    def opportunities(self) -> pd.DataFrame:
        """Of an audit."""
        if not isinstance(self._results, AuditResults):
            raise EvalkitError(f"{self.path} is a run. Only an audit ranks opportunities; see `excess_round_trips`.")
        return self._results.opportunities

    def _table(
        self, rows_of: Callable[[Trial], Iterable[list[Any]]], columns: tuple[str, ...], dtypes: dict[str, str]
    ) -> pd.DataFrame:
        if self._results.folder.digest(self._size) != self._digest:
            raise EvalkitError(f"{self.path} has changed since this run was opened. Open it again with evalkit.load.")
        trials = self._results.folder.trials_at(self._results.trials.index)
        rows = [row for trial in trials for row in rows_of(trial)]
        frame = pd.DataFrame(rows, columns=[*self._results.key, *columns], dtype=object)
        return frame.astype({name: dtype for name, dtype in dtypes.items() if name in frame})

    def __repr__(self) -> str:
        if isinstance(self._results, AuditResults):
            said = audit.overview(self._results)
            lines = [said["headline"], *(each.text for each in (*said["advice"], *said["caveats"]))]
            return "\n".join([f"<evalkit audit at {self.path}>", *lines])
        lines = [*decision(self._results).lines, *(each.text for each in caveats(self._results))]
        return "\n".join([f"<evalkit run at {self.path}>", *lines])

    def _repr_html_(self) -> str:
        results = self._results
        return audit.notebook_fragment(results) if isinstance(results, AuditResults) else notebook_fragment(results)
