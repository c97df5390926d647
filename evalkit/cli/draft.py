"""`evalkit draft`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from evalkit.cli import flags
from evalkit.cli.terminal import complain


def draft(
    run: Annotated[Path, Argument(metavar="RUN")],
    out: Annotated[
        Path | None, Option(metavar="DATASET", help="The file to write. By default standard output.")
    ] = None,
    overwrite: flags.Overwrite = False,
) -> None:
    """Write steps from what the models did, for you to review."""
    from evalkit.analysis.draft import HEADER, draft_dataset
    from evalkit.cases.documents import dump
    from evalkit.files import write_new
    from evalkit.store.folder import RunFolder
    from evalkit.text import printable

    folder = RunFolder(run)
    folder.manifest()
    dataset, notes = draft_dataset(folder)
    text = dump(dataset, out.suffix) if out and out.suffix.lower() in (".json", ".jsonl") else HEADER + dump(dataset)
    if out:
        write_new(out, text, overwrite=overwrite, inputs=run.iterdir())
        notes.append(
            f"Wrote {out}. Review every step, then score the run by it: evalkit report {run} --rescore --dataset {out}"
        )
    else:
        sys.stdout.buffer.write(printable(text).encode())  # a dataset is UTF-8, whatever the locale
    for note in notes:
        complain(note)
