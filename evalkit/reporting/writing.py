"""Writes the files that derive from a run's record."""

from pathlib import Path

from evalkit.analysis.results import Results
from evalkit.files import writing_a_report
from evalkit.reporting.comparison_frames import comparison_frame, model_comparison_frame
from evalkit.reporting.csv_files import csv_file, write_frame
from evalkit.reporting.junit import JUnitWriter
from evalkit.reporting.page import write_pages
from evalkit.store import frames
from evalkit.store.migrations import may_hold_secrets
from evalkit.store.run_folder import REPORT_FILES


def report_run(path: Path) -> Results:
    results = Results(path)
    with writing_a_report(path):
        _write_files(results)
        if may_hold_secrets(results.manifest):
            known = (secret for model in results.manifest.models for secret in model.secrets())
            results.folder.remove_secrets_from(REPORT_FILES, known)
    return results


def _write_files(results: Results) -> None:
    folder = results.folder.path
    write_frame(folder / "trials.csv", results.trials[list(results.trial_columns)])
    write_frame(folder / "summary.csv", results.summary)
    write_frame(folder / "comparison.csv", comparison_frame(results))
    write_frame(folder / "model_comparison.csv", model_comparison_frame(results))
    write_frame(folder / "ranking.csv", results.ranking)
    with (
        csv_file(folder / "turns.csv", (*results.key, *frames.TURN_COLUMNS)) as write_turns,
        csv_file(folder / "calls.csv", (*results.key, *frames.CALL_COLUMNS)) as write_calls,
        (folder / "junit.xml").open("w", encoding="utf-8") as junit_file,
    ):
        junit = JUnitWriter(junit_file, results)
        for trial in results.each_trial():
            write_turns(results.turn_rows(trial))
            write_calls(results.call_rows(trial))
            junit.add(trial)
        junit.close()
    write_frame(folder / "profile.csv", results.profile)
    write_pages(results)
