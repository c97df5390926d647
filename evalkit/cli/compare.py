"""`evalkit compare`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from evalkit.cli import flags
from evalkit.cli.terminal import VERDICT_STYLES, ExitCode, complain, say, show_table
from evalkit.errors import EvalkitError, suggest
from evalkit.text import shorten

if TYPE_CHECKING:
    from evalkit.analysis.audit_results import AuditResults
    from evalkit.analysis.results import Results
    from evalkit.gates.audits import AuditGate
    from evalkit.gates.runs import RunGate

_MOST_CHANGES_SHOWN = 50


def compare(
    base: Annotated[Path, Argument(metavar="BASE_RUN")],
    new: Annotated[Path, Argument(metavar="NEW_RUN")],
    fail_on: Annotated[
        list[str] | None, Option(metavar="WHAT", help="Besides worse: inconclusive, any-regression.")
    ] = None,
    pair: Annotated[
        list[str] | None, Option(metavar="OLD=NEW", help="Compare two models with different names.")
    ] = None,
    accuracy_margin: flags.AccuracyMargin = None,
    round_trip_margin: flags.RoundTripMargin = None,
) -> None:
    """A gate for CI: exit 1 if the new run or audit is worse or dearer than the base one."""
    from evalkit.analysis.audit_results import AuditResults
    from evalkit.config import resolve_margins
    from evalkit.gates.audits import compare_audits
    from evalkit.gates.gate import FAIL_ON, Gate
    from evalkit.gates.runs import compare_runs
    from evalkit.reporting.run_and_audit import open_results

    levels = [level.strip() for given in fail_on or () for level in given.split(",")]
    for level in levels:
        if level not in FAIL_ON:
            raise EvalkitError(f"--fail-on: unknown value '{level}'. {suggest(level, FAIL_ON)}")
    if any("=" not in each for each in pair or ()):
        raise EvalkitError("--pair: write the base run's model, '=', and the new run's model.")
    renamed = {old: name for each in pair or () for old, _, name in [each.partition("=")]}
    before, after = open_results(base), open_results(new)
    margins = resolve_margins(before.manifest.margins, accuracy_margin, round_trip_margin)
    if isinstance(before, AuditResults) and isinstance(after, AuditResults):
        gate: Gate = _show_audits(compare_audits(before, after, levels, margins), before, after)
    elif isinstance(before, AuditResults) or isinstance(after, AuditResults):
        raise EvalkitError("One of these is an audit and the other a run. Compare two of a kind.")
    else:
        gate = _show_runs(compare_runs(before, after, levels, margins, renamed), before, after)
    say()
    for reason in (*gate.incomplete, *gate.failures, *gate.doubts):
        complain(reason)
    if gate.incomplete or gate.failures or gate.doubts:
        raise Exit(ExitCode.GATE_FAILED if gate.failures and not gate.incomplete else ExitCode.INCOMPLETE)
    say("The gate passes.")


def _show_audits(gate: "AuditGate", before: "AuditResults", after: "AuditResults") -> "AuditGate":
    from evalkit.reporting.profile_moves import moves_table
    from evalkit.reporting.tables import unpaired_table

    if gate.changes:
        trips = gate.changes[0]
        say(
            (f"[{gate.verdict}] ", VERDICT_STYLES.get(gate.verdict, "bold")),
            f"Round trips for each user message went from {trips.before.value:.2f} to {trips.after.value:.2f}, "
            f"over {trips.before.conversations:,} and {trips.after.conversations:,} conversations.",
        )
        show_table(unpaired_table(gate.changes))
        show_table(moves_table(before, after))
        if before.trials["estimated"].any() or after.trials["estimated"].any():
            say("Tokens and dollars are estimated from the text, where the traces have no usage.")
    say(
        "This comparison is unpaired: the conversations differ, so a change in what users asked looks like a change "
        "in the agent. Traces do not show whether the answers stayed right. For a paired test, use `evalkit draft`."
    )
    return gate


def _show_runs(gate: "RunGate", before: "Results", after: "Results") -> "RunGate":
    from evalkit.reporting.caveats import caveats, model_notes
    from evalkit.reporting.comparison_words import describe

    warnings = (caveat.text for results in (before, after) for caveat in caveats(results))
    for text in dict.fromkeys([*model_notes(before), *model_notes(after), *warnings]):
        say((text, "dim"))
    if gate.edited_cases:
        edited = shorten(", ".join(gate.edited_cases), 400)
        say(
            (
                f"These cases or their tools differ between the runs, so the model may not be what changed: {edited}",
                "yellow",
            )
        )
    for row, changed in gate.rows:
        verdict = (f" [{row.verdict}]", VERDICT_STYLES.get(row.verdict, "bold"))
        say(
            (f"\n{row.model} under {row.strategy}", "bold"),
            verdict,
            f": {describe(row, 'the base run', 'the new run')}",
        )
        for change in changed[:_MOST_CHANGES_SHOWN]:
            say(
                ("  worse   ", "red") if change["worse"] else ("  better  ", "green"),
                f"{change['case']}: {change['text']}",
            )
        if not changed and row.cases:
            say("  No case changed.")
        elif len(changed) > _MOST_CHANGES_SHOWN:
            say(f"  and {len(changed) - _MOST_CHANGES_SHOWN:,} more")
    return gate
