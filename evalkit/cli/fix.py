"""`evalkit fix`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option, confirm

from evalkit.cli import flags
from evalkit.cli.terminal import ExitCode, complain, say, show_table
from evalkit.errors import EvalkitError

if TYPE_CHECKING:
    from evalkit.fixing.search import Search


def fix(
    traces: Annotated[list[Path], Argument(metavar="TRACES_OR_AUDIT...")],
    model: Annotated[str, Option("-m", "--model", metavar="MODEL", help="The one that your agent uses.")],
    max_cost: Annotated[float, Option(metavar="USD", help="The most to spend, over every try with this --out.")],
    out: Annotated[Path, Option(metavar="DIR", help="Give the same one again to go on.")] = Path("fix"),
    tools: flags.Definitions = None,
    outcomes: flags.Outcomes = None,
    agent: flags.AgentForCi = None,
    judge: Annotated[str | None, Option(metavar="MODEL", help="A model that compares the answers.")] = None,
    config: flags.Config = None,
    api_key_env: Annotated[
        str | None, Option(metavar="NAME", help="The variable whose value is sent as the key.")
    ] = None,
    concurrency: Annotated[int | None, Option(metavar="N", help="Trials in flight. [default: 8]")] = None,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Write the candidates and show the plan, but send nothing.")
    ] = False,
    yes: Annotated[bool, Option("--yes", "-y", help="Spend without asking.")] = False,
    overwrite: flags.Overwrite = False,
) -> None:
    """Find, confirm and write the fix that saves most, from an agent's traces."""
    from evalkit.fixing.api import opened_search
    from evalkit.fixing.words import plan_of
    from evalkit.json_values import given

    options = {
        "models": [model],
        "max_cost": max_cost,
        "judge": judge,
        "api_key_env": api_key_env,
        "concurrency": concurrency,
    }
    with opened_search(
        traces, out, given(tools=tools or None, outcomes=outcomes), options, config, agent, overwrite=overwrite
    ) as search:
        for problem in search.place.audit.notes.problems[:3]:
            complain(f"Not read: {problem}")
        for line in plan_of(search) if search.candidates or dry_run else ():
            say(line)
        if dry_run:
            return
        if search.candidates and not yes and not (sys.stdin.isatty() and confirm("Run this?")):
            raise EvalkitError("Nothing was sent. To spend that, add --yes.")
        raise Exit(_carry_out(search))


def _carry_out(search: "Search") -> ExitCode:
    from evalkit.cli.progress import ProgressDisplay
    from evalkit.files import from_here
    from evalkit.fixing.api import carried_out
    from evalkit.fixing.search import Watchers
    from evalkit.text import count

    progress = ProgressDisplay(None, only_agrees=True)

    def announce(stage: str, names: list[str]) -> None:
        complain(f"Confirming {names[0]}." if stage == "confirm" else f"Screening {count(len(names), 'candidate')}.")

    search.watchers = Watchers(announce, progress.advance)
    progress.start(0)
    try:
        outcome, said = carried_out(search)
    except KeyboardInterrupt:
        complain("Interrupted. Run it again to go on: nothing is paid twice.")
        return ExitCode.INTERRUPTED
    finally:
        progress.stop()
    say((f"\n{said.lead}", "bold"))
    for text, style in ((said.evidence, ""), *((f"Unproven: {each}", "yellow") for each in said.unproven)):
        if text:
            say((text, style))
    if said.tried:
        show_table(said.tried)
    say(said.next_step)
    say(f"{said.spent} Details: {from_here(search.place.path) / 'report.html'}")
    return ExitCode.INCOMPLETE if outcome.is_incomplete else ExitCode.DONE
