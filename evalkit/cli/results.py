"""Prints what a run found, and turns it into an exit code."""

import shlex
from collections.abc import Sequence

from evalkit.analysis.audit_results import AuditResults
from evalkit.analysis.results import Results
from evalkit.cli.first_screens import show_a_run_briefly, show_an_audit_briefly
from evalkit.cli.terminal import VERDICT_STYLES, ExitCode, complain, say, show_chart, show_table
from evalkit.files import from_here
from evalkit.gates.requirements import Requirement, unmet, unverified
from evalkit.reporting.audit import overview
from evalkit.reporting.audit_words import next_step
from evalkit.reporting.caveats import caveats
from evalkit.reporting.decision import decision
from evalkit.reporting.passing import passing_in
from evalkit.reporting.tables import advice_table, difference_table, interval_words, main_table
from evalkit.text import listing

_MOST_ERRORS_SHOWN = 3


def show_audit(results: AuditResults) -> None:
    said = overview(results)
    say((said["headline"], "bold"), f" {said['totals']}")
    for chart in said["charts"]:
        show_chart(chart)
    tested: list[list[str]] = []
    for number, each in enumerate(said["advice"], 1):
        say(
            f"\n{number}. ",
            (f"[{each.confidence}] ", VERDICT_STYLES.get(each.confidence, "")),
            each.text,
            (f" {each.doubt}", "dim"),
        )
        say(
            ("   Example: ", "dim"),
            each.show_command,
            (f"  (message {each.example_turn})", "dim"),
            f"  {each.detail}".rstrip(),
        )
        say(("   Fix:     ", "dim"), each.fix)
        say(
            ("   Test it: ", "dim"),
            "as above" if each.test_commands in tested[-1:] else " && ".join(each.test_commands),
        )
        if each.preset:
            say(("            with this in evalkit.toml: ", "dim"), each.preset)
        tested.append(each.test_commands)
    if more := said["all_opportunities"] - len(said["advice"]):
        say(f"\n{more:,} more in opportunities.csv.")
    show_table(said["broken_loops"])
    show_table(said["main"])
    for caveat in said["caveats"]:
        say((caveat.text, "yellow" if caveat.is_warning else "dim"))


def show_run(results: Results) -> None:
    _show_decision(results)
    show_table(main_table(results))
    show_table(difference_table(rows := results.set_ups.against_the_baseline, is_brief=True))
    say((interval_words(rows), "dim"))


def _show_decision(results: Results) -> None:
    said = decision(results)
    say(said.subject)
    say((f"\n{said.lead} ", "bold"), said.grounds)
    for each in said.advice:
        action = (each.action, VERDICT_STYLES.get(each.advice, "bold"))
        say(f"\n{said.label_of(each)}", action, f" {each.reasons} ", (each.background, "dim"))
    if said.left_out:
        show_table(advice_table(results))
    say()
    for caveat in caveats(results):
        say((caveat.text, "yellow" if caveat.is_warning else "dim"))


def conclude_run(results: Results, requirements: Sequence[Requirement], *, verbose: bool) -> ExitCode:
    if verbose:
        show_run(results)
    elif step := show_a_run_briefly(results).next_step:
        say(step)
    errors = results.trials[results.trials["status"].isin(("error", "crashed"))]
    first_of_a_kind = errors[~errors.assign(kind=errors["detail"].str.slice(0, 24)).duplicated(["model", "kind"])]
    for _, trial in first_of_a_kind.groupby("model").head(_MOST_ERRORS_SHOWN).iterrows():
        what = "Error" if trial["status"] == "error" else "Crash"
        complain(f"\n{what} in {trial['case']} for {trial['model']} under {trial['strategy']}: {trial['detail']}")
    if len(wrong := results.trials.loc[results.trials["correct"].eq(False).fillna(False), "case"]):
        command = shlex.join(["evalkit", "show", str(from_here(results.folder.path)), wrong.iloc[0]])
        say(f"{passing_in(results).failed.capitalize()}: {listing(wrong.unique(), most=2)}. To see why: {command}")
    is_incomplete = results.incomplete or bool(requirements and results.total("stale"))
    return _conclude(results, requirements, list(unverified(requirements, results)), is_incomplete=is_incomplete)


def conclude_audit(results: AuditResults, requirements: Sequence[Requirement], *, verbose: bool) -> ExitCode:
    (show_audit if verbose else show_an_audit_briefly)(results)
    if step := next_step(results):
        say(f"\n{step}")
    return _conclude(results, requirements, [], is_incomplete=results.incomplete)


def _conclude(
    results: Results | AuditResults, requirements: Sequence[Requirement], doubts: list[str], *, is_incomplete: bool
) -> ExitCode:
    say(f"Report: {from_here(results.folder.path) / 'report.html'}")
    failures = list(unmet(requirements, results.summary))
    for reason in failures or doubts:
        complain(reason)
    if is_incomplete or (doubts and not failures):
        return ExitCode.INCOMPLETE
    if requirements and not failures:
        say("Every requirement holds.")
    return ExitCode.GATE_FAILED if failures else ExitCode.DONE
