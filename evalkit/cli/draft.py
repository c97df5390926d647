"""`evalkit draft`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from evalkit.cli import flags
from evalkit.cli.terminal import complain


def draft(
    run: Annotated[Path, Argument(metavar="AUDIT_OR_RUN")],
    out: Annotated[
        Path | None, Option(metavar="DATASET", help="The file to write. By default standard output.")
    ] = None,
    tools: flags.Definitions = None,
    limit: Annotated[int, Option(metavar="N", min=1, help="The most cases to draft from an audit.")] = 500,
    whole: Annotated[bool, Option("--whole", help="A case for each whole conversation, as --agent needs.")] = False,
    overwrite: flags.Overwrite = False,
) -> None:
    """Write a dataset from an audit, or steps from what a run's models did."""
    from evalkit.api import definitions_of
    from evalkit.datasets.documents import dump
    from evalkit.drafting.from_audit import DESCRIPTION, draft_from_audit
    from evalkit.drafting.from_run import HEADER, draft_dataset
    from evalkit.errors import EvalkitError
    from evalkit.files import write_new
    from evalkit.store.audit_folder import AuditFolder
    from evalkit.store.run_folder import RunFolder
    from evalkit.text import count, printable

    if (folder := AuditFolder(run)).holds_an_audit:
        drafted = draft_from_audit(folder, definitions_of(tools or ()), limit, is_whole=whole)
        dataset, header, notes = drafted.dataset, "", [*drafted.remarks, DESCRIPTION]
        under_test = "--agent COMMAND" if whole else "-m MODEL"
        what = f"Compare the fixes on its {count(len(dataset['cases']), 'case')}: evalkit run {out} {under_test}"
    elif tools or whole:
        raise EvalkitError(f"{'--tools' if tools else '--whole'} is for drafting from an audit, and this is a run.")
    else:
        (dataset, notes), header = draft_dataset(RunFolder(run)), HEADER
        what = f"Review every step, then score the run by it: evalkit report {run} --rescore --dataset {out}"
    text = dump(dataset, out.suffix) if out and out.suffix.lower() in (".json", ".jsonl") else header + dump(dataset)
    if out:
        write_new(out, text, overwrite=overwrite, inputs=[*run.iterdir(), *(tools or ())])
        notes.append(f"Wrote {out}. {what}")
    else:
        sys.stdout.buffer.write(printable(text).encode())  # a dataset is UTF-8, whatever the locale
    for note in notes:
        complain(note)
