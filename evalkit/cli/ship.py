"""`evalkit ship`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from evalkit.cli import flags
from evalkit.cli.terminal import say


def ship(
    run: Annotated[Path, Argument(metavar="RUN")],
    out: Annotated[Path, Option(metavar="DIR", help="The folder for evalkit_fix and FIX.md.")],
    strategy: Annotated[
        str | None, Option("-s", "--strategy", metavar="STRATEGY", help="By default, the one that the run adopted.")
    ] = None,
    agent: flags.AgentForCi = None,
    overwrite: flags.Overwrite = False,
) -> None:
    """Write a run's strategy as a wrapper for your own client, with its evidence and a CI job."""
    from evalkit.analysis.results import Results
    from evalkit.errors import EvalkitError
    from evalkit.reporting.run_and_audit import open_results
    from evalkit.shipping import shipment
    from evalkit.shipping.package import how_to_use
    from evalkit.text import listing

    if (run / "fix.json").exists():
        raise EvalkitError(
            f"{run} is a search, which ships what it confirms. Its runs are {run}/confirm and {run}/screen."
        )
    if not isinstance(results := open_results(run), Results):
        raise EvalkitError(f"{run} is an audit, which has tested no fix. Try `evalkit fix {run}`.")
    check = shipment.AgentCheck(agent, shipment.cases_of(results)) if agent else None
    shipped = shipment.ship(results, strategy, out, check, overwrite=overwrite)
    say((f"Shipped {shipped.strategy.name}, which {listing(shipped.strategy.gists, most=20)}.", "bold"))
    for text in shipped.unproven:
        say((f"Unproven: {text}", "yellow"))
    if shipped.has_a_package:
        say(how_to_use(out))
    say(f"{'Evidence and CI job' if shipped.has_a_package else 'How to make the change'}: {out / shipment.NOTE}")
