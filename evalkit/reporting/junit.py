"""junit.xml: a test case per trial, for CI systems."""

from typing import TextIO
from xml.sax.saxutils import escape, quoteattr

from evalkit.analysis.results import Results
from evalkit.store.frames import counts_for_efficiency
from evalkit.text import printable
from evalkit.trial import UNSCORED, Trial


def outcome(trial: Trial) -> tuple[str, str, str] | None:
    """Its tag, its message and why, or None for a pass. An unchecked trial passes if it completed."""
    scores, why = trial.scores, trial.detail or "\n".join(trial.reasons)
    if trial.status in UNSCORED:
        return trial.status, scores.faults or trial.status, why
    if trial.status == "off_record":
        return "skipped", trial.status, why
    if scores.correct is False or trial.status != "completed":
        return "failure", scores.faults or trial.status, why
    return ("skipped", "unjudged", "Its judge criteria were not checked.") if scores.unjudged else None


class JUnitWriter:
    """Writes a test case for each trial, one at a time."""

    def __init__(self, file: TextIO, results: Results) -> None:
        self._file, trials = file, results.trials
        errors, skipped = results.total("errors"), results.total("skipped") + results.total("off_record")
        self._not_run = results.total("not_run")
        failures = len(trials) - errors - skipped - results.total("efficiency_trials")
        skipped += int((counts_for_efficiency(trials) & trials["unjudged"].fillna(0).gt(0)).sum())
        extra = bool(self._not_run)
        totals = f'tests="{len(trials) + extra}" failures="{failures}" errors="{errors + extra}" skipped="{skipped}"'
        file.write(
            f'<?xml version="1.0" encoding="utf-8"?>\n<testsuites {totals}>\n<testsuite name="evalkit" {totals}>\n'
        )

    def add(self, trial: Trial) -> None:
        scores = trial.scores
        suite = _attribute(f"{trial.model} {trial.strategy} ({trial.origin})")
        name = _attribute(f"{trial.case} #{trial.repeat}")
        body = ""
        if found := outcome(trial):
            tag, message, why = found
            body = f"<{tag} message={_attribute(message)}>{escape(printable(why))}</{tag}>"
        self._file.write(
            f'<testcase classname={suite} name={name} time="{scores.latency_s or 0:.3f}">{body}</testcase>\n'
        )

    def close(self) -> None:
        if self._not_run:
            message = f"{self._not_run} planned trials were not run"
            self._file.write(
                f'<testcase classname="evalkit" name="the run is whole"><error message="{message}"/></testcase>\n'
            )
        self._file.write("</testsuite>\n</testsuites>\n")


def _attribute(text: str) -> str:
    return quoteattr(printable(text))
