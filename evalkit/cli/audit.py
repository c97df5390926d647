"""`evalkit audit`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit

from evalkit.cli import flags


def audit(
    files: Annotated[
        list[Path],
        Argument(
            metavar="FILE...", help="OpenTelemetry traces, message logs, HAR files, cassettes, or folders of them."
        ),
    ],
    out: flags.Out = None,
    tools: flags.Definitions = None,
    require: flags.Require = None,
    overwrite: flags.Overwrite = False,
) -> None:
    """Rank the wasted round trips in an agent's traces, each with its fix."""
    from evalkit.api import write_an_audit
    from evalkit.cli.progress import StageDisplay
    from evalkit.cli.results import conclude_audit
    from evalkit.gates.requirements import of_an_audit

    requirements = of_an_audit(require or ())
    with StageDisplay() as progress:
        results = write_an_audit(files, out, tools or (), overwrite=overwrite, on_progress=progress.update)
    raise Exit(conclude_audit(results, requirements))
