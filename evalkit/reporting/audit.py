"""The tables and files of an audit."""

from pathlib import Path

from evalkit.analysis.audit_results import FINDING_COLUMNS, AuditResults, finding_rows
from evalkit.analysis.opportunities import COLUMNS
from evalkit.files import writing_a_report
from evalkit.json_values import Json
from evalkit.reporting import audit_words
from evalkit.reporting.audit_caveats import audit_caveats
from evalkit.reporting.caveats import limits_among, warnings_among
from evalkit.reporting.csv_files import csv_file, write_frame
from evalkit.reporting.explorer import audit_explorer_data
from evalkit.reporting.page import page_parts, render, write_page
from evalkit.reporting.profile_bars import charts_of, cost_by_day, dearest_conversations
from evalkit.reporting.tables import Table, formatted, if_any, table_of
from evalkit.store import frames
from evalkit.store.audit_folder import AUDIT_REPORT_FILES, AuditFolder
from evalkit.store.migrations import may_hold_secrets
from evalkit.trial import Trial

_MOST_ADVICE, _MOST_BARS, _MOST_ROWS, _MOST_DAYS = 5, 6, 200, 31


def summary_table(results: AuditResults) -> Table:
    columns = [
        ("Model", formatted("model", "{}")),
        ("Conversations", formatted("conversations", "{:,}")),
        ("User messages", formatted("user_messages", "{:,.0f}")),
        ("Round trips", formatted("round_trips", "{:,}")),
        ("Calls", formatted("calls", "{:,.0f}")),
        ("Calls per message", formatted("calls_per_message", "{:.2f}")),
        ("Likely saveable", formatted("saveable_round_trips", "{:,.0f}")),
        ("Possibly, besides", formatted("possibly_saveable_round_trips", "{:,.0f}")),
        ("Failed requests", if_any("failed_attempts")),
        ("Cost", lambda row: audit_words.cost_range(row["cost_usd_low"], row["cost_usd"])),
    ]
    return table_of(frames.plain_records(results.summary), columns, text_columns=1)


def broken_loop_table(results: AuditResults) -> Table:
    columns = [
        ("Fault", formatted("kind", "{}")),
        ("Example", formatted("case", "{}")),
        ("There", formatted("detail", "{}")),
        ("Conversations", formatted("conversations", "{:,}")),
    ]
    return table_of(results.broken_loops, columns, text_columns=3)


def overview(results: AuditResults) -> Json:
    return {
        "headline": audit_words.headline(results),
        "totals": audit_words.totals(results),
        "next_step": audit_words.next_step(results),
        "advice": audit_words.advice(results, _MOST_ADVICE),
        "caveats": (caveats := audit_caveats(results)),
        "warnings": warnings_among(caveats),
        "limits": limits_among(caveats),
        "charts": charts_of(results, _MOST_BARS),
        "main": summary_table(results),
        "all_opportunities": len(results.opportunities),
        "broken_loops": broken_loop_table(results),
    }


def audit_fragment(results: AuditResults) -> str:
    return render("audit_notebook.html", **overview(results))


def report_audit(path: Path) -> AuditResults:
    with writing_a_report(path):
        results = _write_rows(path)
        _write_files(results)
        if may_hold_secrets(results.manifest):
            results.folder.remove_secrets_from(AUDIT_REPORT_FILES)
    return results


def _write_rows(folder: Path) -> AuditResults:
    """As the record is read, since that takes most of a report's time."""
    AuditFolder(folder).manifest()  # so that nothing is replaced in a folder that cannot be read
    with (
        csv_file(folder / "turns.csv", (*AuditResults.key, *frames.TURN_COLUMNS)) as write_turns,
        csv_file(folder / "calls.csv", (*AuditResults.key, *frames.CALL_COLUMNS)) as write_calls,
        csv_file(folder / "findings.csv", FINDING_COLUMNS) as write_findings,
    ):

        def write(trial: Trial) -> None:
            write_turns(AuditResults.turn_rows(trial))
            write_calls(AuditResults.call_rows(trial))
            write_findings(finding_rows(trial))

        return AuditResults(folder, write)


def _write_files(results: AuditResults) -> None:
    folder = results.folder.path
    write_frame(folder / "trials.csv", results.trials[list(results.trial_columns)])
    write_frame(folder / "summary.csv", results.summary)
    write_frame(folder / "opportunities.csv", results.opportunities[list(COLUMNS)])
    write_frame(folder / "profile.csv", results.profile)
    dates = sorted(set(results.trials["date"]) - {""})
    shared: Json = overview(results) | {"manifest": results.manifest, "trials": len(results.trials), "dates": dates}
    write_page(folder / "report.md", "audit.md", shared)
    shown = {each.number for each in shared["advice"]}
    shared["smaller"] = [each for each in audit_words.advice(results, _MOST_ROWS) if each.number not in shown]
    shared["more_charts"] = [cost_by_day(results.trials, _MOST_DAYS), dearest_conversations(results.trials, _MOST_BARS)]
    write_page(folder / "report.html", "audit.html", shared | page_parts(audit_explorer_data(results)))
