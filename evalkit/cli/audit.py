"""`evalkit audit`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit

from evalkit.cli import flags
from evalkit.cli.terminal import ExitCode, complain, say, show_table
from evalkit.errors import EvalkitError

_MOST_FINDINGS_SHOWN = 30


def audit(
    files: Annotated[
        list[Path], Argument(metavar="FILE...", help="vcrpy cassettes, HAR files, JSON Lines logs, or folders of them.")
    ],
    out: flags.Out = None,
    overwrite: flags.Overwrite = False,
) -> None:
    """Find wasted round trips and broken tool loops in traffic from any client."""
    from evalkit.files import refuse_to_replace, sole_writer
    from evalkit.reporting.audit import AUDIT_FILES, audit_files
    from evalkit.store.folder import RunFolder

    if out and RunFolder(out).holds_a_run:
        raise EvalkitError(f"{out} holds a run. Choose another --out.")
    refuse_to_replace(files, [out / name for name in AUDIT_FILES] if out else [])
    if out and not overwrite:
        RunFolder(out).refuse_to_overwrite(AUDIT_FILES, "add --overwrite")
    result = audit_files(files)
    for problem in result.problems:
        complain(f"Not read: {problem}")
    if not result.by_model:
        raise EvalkitError(
            "No request to a model was found. evalkit reads Responses, Chat Completions, Messages, "
            "generateContent and Interactions."
        )
    folder = RunFolder.new(out).path
    with sole_writer(folder):
        result.write(folder)
    show_table(result.summary_table())
    for where, kind, detail in result.findings_table().rows[:_MOST_FINDINGS_SHOWN]:
        say((kind, "bold yellow"), f" in {where}: {detail}")
    if len(result.findings) > _MOST_FINDINGS_SHOWN:
        say(f"{len(result.findings) - _MOST_FINDINGS_SHOWN:,} more findings are in findings.csv.")
    say(f"{'' if result.findings else 'No findings.'}\n{result.headline}\nReport: {folder / 'report.md'}")
    raise Exit(ExitCode.INCOMPLETE if result.problems else ExitCode.DONE)
