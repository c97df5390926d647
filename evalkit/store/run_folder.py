"""A run's folder. Beside its trials, it keeps the cases as they were run."""

import contextlib
import json
import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from evalkit.cases.history import PastMessage
from evalkit.cases.model import Case, StoredCases
from evalkit.errors import EvalkitError
from evalkit.files import read_text, sole_writer, write_whole
from evalkit.json_values import Json
from evalkit.redaction.redactor import Mask
from evalkit.store.folder import TrialFolder
from evalkit.store.manifest import DatasetName, Manifest
from evalkit.store.migrations import upgraded_tools

_OUTCOMES = ("answer", "end_state", "judge")
REPORT_FILES = (
    *(f"{name}.csv" for name in ("trials", "turns", "calls", "summary", "comparison", "model_comparison", "ranking")),
    *("profile.csv", "report.html", "report.md", "junit.xml"),
)
RUN_FILES = ("run.json", "trials.jsonl", "cases.jsonl", *REPORT_FILES)
_UNFINISHED = """<?xml version="1.0" encoding="utf-8"?>
<testsuites tests="1" failures="0" errors="1">
<testsuite name="evalkit" tests="1" failures="0" errors="1">
<testcase classname="evalkit" name="the run is whole"><error message="The run did not finish."/></testcase>
</testsuite>
</testsuites>
"""


class RunFolder(TrialFolder):
    """The record is run.json, cases.jsonl and trials.jsonl."""

    def manifest(self) -> Manifest:
        if self.holds_an_audit:
            raise EvalkitError(f"{self.path} holds an audit. Name a run's folder.")
        return self._manifest(Manifest)

    def withdraw_report(self) -> None:
        """Until a run has ended, an earlier one's report must not stand for it, even after a `kill -9`."""
        for name in REPORT_FILES:
            (self.path / name).unlink(missing_ok=True)
        write_whole(self.path / "junit.xml", _UNFINISHED)

    def fail_junit(self) -> None:
        """For a run that a failed command was to replace: CI would take its JUnit file for that command's."""
        if (self.path / "junit.xml").is_file() and (self.path / "run.json").is_file():
            with contextlib.suppress(EvalkitError, OSError), sole_writer(self.path):
                write_whole(self.path / "junit.xml", _UNFINISHED)

    def with_relative_paths(self, datasets: list[DatasetName]) -> list[DatasetName]:
        """Paths are stored from the run's folder, so that a repository can move and no home folder is named."""
        here = self.path.resolve()

        def relative(path: str) -> str:
            return os.path.relpath(path, here) if Path(path).drive == here.drive else path

        return [DatasetName(name=each.name, path=each.path and relative(each.path)) for each in datasets]

    def with_absolute_paths(self, datasets: list[DatasetName]) -> list[DatasetName]:
        return [
            DatasetName(name=each.name, path=each.path and str((self.path / each.path).resolve())) for each in datasets
        ]

    def expect(self, cases: Iterable[Case]) -> None:
        """Before their trials are written."""
        for case in cases:
            if case.id not in self._masks:
                self._masks[case.id] = Mask.of_a_case(self.redact, case.stored_text)

    def write_cases(self, cases: Sequence[Case]) -> None:
        """A line leaves out `tools` where they are those of the line above."""
        self.expect(cases)
        tools = None
        with (self.path / "cases.jsonl").open("w", encoding="utf-8") as file:
            for case in cases:
                mask = self._masks[case.id]
                stored = json.loads(mask.applied_to(json.dumps(case.stored()))) if mask else case.stored()
                if stored["tools"] == tools:
                    del stored["tools"]
                tools = stored.get("tools", tools)
                file.write(json.dumps(stored) + "\n")

    def cases(self) -> Iterator[Case]:
        path, reader = self.path / "cases.jsonl", StoredCases()
        tools: list[Json] = []
        format_ = self.manifest().format
        for number, line in enumerate(read_text(path, max_megabytes=2000).splitlines(), 1):
            try:
                stored = json.loads(line)
                tools = upgraded_tools(stored.setdefault("tools", tools), format_)
                yield reader.read(stored)
            except (ValueError, AttributeError, LookupError, TypeError):
                raise EvalkitError(f"{path}, line {number}: it is damaged. Restore it from a copy.") from None

    def openings(self) -> dict[str, tuple[str | None, list[PastMessage]]]:
        """Each case's system text and history."""
        return {
            each["id"]: (each.get("system"), list(map(PastMessage.model_validate, each.get("history", ()))))
            for each in self._stored_cases("history", "system")
        }

    def expects_outcomes(self) -> bool:
        """Whether any case checks more than calls."""
        return any(
            part.get(key)
            for each in self._stored_cases(*_OUTCOMES)
            for part in (each, *each.get("then", ()))
            for key in _OUTCOMES
        )

    def has_recorded_answers(self) -> bool:
        return next(self._stored_cases("recorded_answer"), None) is not None

    def _stored_cases(self, *holding: str) -> Iterator[Json]:
        """Those whose line holds one of these keys, without the work of validating them."""
        path = self.path / "cases.jsonl"
        lines = read_text(path, max_megabytes=2000).splitlines() if path.exists() else []
        return (json.loads(line) for line in lines if any(f'"{key}"' in line for key in holding))
