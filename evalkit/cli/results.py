"""Prints a run's verdicts, and turns them into an exit code."""

from collections.abc import Sequence

from evalkit.analysis.gates import Requirement, unmet
from evalkit.analysis.results import Results
from evalkit.cli.terminal import VERDICT_STYLES, ExitCode, complain, say, show_table
from evalkit.files import from_here
from evalkit.reporting.headlines import caveats, headlines
from evalkit.reporting.tables import main_table

_MOST_ERRORS_SHOWN = 3


def show_results(results: Results) -> None:
    show_table(main_table(results))
    for caveat in caveats(results):
        say((caveat.text, "yellow" if caveat.is_warning else "dim"))
    say()
    for line in headlines(results):
        verdict = (f" [{line.verdict}]" if line.verdict else "", VERDICT_STYLES.get(line.verdict or "", "bold"))
        say((line.subject, "bold"), verdict, f": {line.text}")


def conclude(results: Results, requirements: Sequence[Requirement] = ()) -> ExitCode:
    show_results(results)
    errors = results.trials[results.trials["status"] == "error"]
    first_of_a_kind = errors[~errors.assign(kind=errors["detail"].str.slice(0, 24)).duplicated(["model", "kind"])]
    for _, trial in first_of_a_kind.groupby("model").head(_MOST_ERRORS_SHOWN).iterrows():
        complain(f"\nError in {trial['case']} for {trial['model']} under {trial['strategy']}: {trial['detail']}")
    say(f"\nReport: {from_here(results.folder.path) / 'report.html'}")
    failures = list(unmet(requirements, results))
    for failure in failures:
        complain(failure)
    if results.incomplete or (requirements and results.total("stale")):
        return ExitCode.INCOMPLETE
    if requirements and not failures:
        say("Every requirement holds.")
    return ExitCode.GATE_FAILED if failures else ExitCode.DONE
