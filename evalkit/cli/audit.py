"""`evalkit audit`."""

import os
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from evalkit.cli import flags


def audit(
    files: Annotated[
        list[Path],
        Argument(
            metavar="FILE...", help="Coding agents' sessions, traces, message logs, HAR files, or folders of them."
        ),
    ],
    out: flags.Out = None,
    tools: flags.Definitions = None,
    format: Annotated[
        str | None, Option(metavar="NAME", help="Read only this format. By default the content tells.")
    ] = None,
    outcomes: flags.Outcomes = None,
    since: Annotated[
        str | None, Option(metavar="WHEN", help="Only conversations active since a date, or an age such as 7d.")
    ] = None,
    price_as: Annotated[
        str | None, Option(metavar="MODEL", help="Price requests that name no model, or one with no price, as this.")
    ] = None,
    workers: Annotated[int | None, Option(min=1, help="Processes to use. By default, one for each core.")] = None,
    require: flags.Require = None,
    overwrite: flags.Overwrite = False,
    verbose: flags.Verbose = False,
) -> None:
    """Find where an agent's dollars and seconds went, and what would save them."""
    from evalkit.api import write_an_audit
    from evalkit.cli.progress import StageDisplay
    from evalkit.cli.results import conclude_audit
    from evalkit.gates.requirements import of_an_audit

    requirements = of_an_audit(require or ())
    with StageDisplay() as progress:
        results = write_an_audit(
            files,
            out,
            tools or (),
            overwrite=overwrite,
            format=format,
            outcomes=outcomes,
            since=since,
            price_as=price_as,
            workers=workers or _cores(),
            on_progress=progress.update,
        )
    raise Exit(conclude_audit(results, requirements, verbose=verbose))


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
