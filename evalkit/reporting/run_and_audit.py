"""The objects that `evalkit.run`, `evalkit.audit` and `evalkit.load` return."""

from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path
from typing import Any, Generic, TypeVar

import pandas as pd

from evalkit.analysis.audit_results import AuditResults
from evalkit.analysis.opportunities import COLUMNS
from evalkit.analysis.results import Results
from evalkit.errors import EvalkitError
from evalkit.reporting.audit import audit_fragment, overview
from evalkit.reporting.caveats import caveats
from evalkit.reporting.comparison_frames import comparison_frame, model_comparison_frame
from evalkit.reporting.decision import decision
from evalkit.reporting.page import notebook_fragment
from evalkit.store import frames
from evalkit.store.folder import TrialFolder
from evalkit.trial import Trial

R = TypeVar("R", Results, AuditResults)


def open_results(path: Path) -> Results | AuditResults:
    return AuditResults(path) if TrialFolder(path).holds_an_audit else Results(path)


class _Tables(Generic[R]):
    def __init__(self, path: Path, results: R) -> None:
        self.path = path
        self._results: R = results
        self._size = results.folder.trials_file.stat().st_size
        self._digest = results.folder.digest(self._size)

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
    def profile(self) -> pd.DataFrame:
        return self._results.profile

    def _table(
        self, rows_of: Callable[[Trial], Iterable[list[Any]]], columns: tuple[str, ...], dtypes: dict[str, str]
    ) -> pd.DataFrame:
        if self._results.folder.digest(self._size) != self._digest:
            raise EvalkitError(f"{self.path} has changed since it was opened. Open it again with evalkit.load.")
        trials = self._results.folder.trials_at(self._results.trials.index)
        rows = [row for trial in trials for row in rows_of(trial)]
        frame = pd.DataFrame(rows, columns=[*self._results.key, *columns], dtype=object)
        return frame.astype({name: dtype for name, dtype in dtypes.items() if name in frame})


class Run(_Tables[Results]):
    """A run's tables as DataFrames. Their columns are those of the CSV files, and their text is exact."""

    @cached_property
    def comparison(self) -> pd.DataFrame:
        return comparison_frame(self._results)

    @cached_property
    def model_comparison(self) -> pd.DataFrame:
        return model_comparison_frame(self._results)

    @property
    def ranking(self) -> pd.DataFrame:
        return self._results.ranking

    def __repr__(self) -> str:
        lines = [*decision(self._results).lines, *(each.text for each in caveats(self._results))]
        return "\n".join([f"<evalkit run at {self.path}>", *lines])

    def _repr_html_(self) -> str:
        return notebook_fragment(self._results)


class Audit(_Tables[AuditResults]):
    """An audit's tables as DataFrames. `trials` has a row for each conversation."""

    @property
    def opportunities(self) -> pd.DataFrame:
        return self._results.opportunities[list(COLUMNS)]

    def __repr__(self) -> str:
        said = overview(self._results)
        lines = [said["headline"], said["totals"], *(each.text for each in (*said["advice"], *said["caveats"]))]
        return "\n".join([f"<evalkit audit at {self.path}>", *lines])

    def _repr_html_(self) -> str:
        return audit_fragment(self._results)
