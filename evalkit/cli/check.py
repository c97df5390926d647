"""`evalkit check`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from evalkit.bundled import BUILTIN_DATASET
from evalkit.cli import flags
from evalkit.cli.terminal import ExitCode, complain, say, show_table
from evalkit.text import count

if TYPE_CHECKING:
    from evalkit.preparing.review import ToolReview


def check(
    datasets: Annotated[
        list[Path] | None, Argument(metavar="[DATASET]...", help="By default those that `run` would use.")
    ] = None,
    agent: flags.Agent = None,
    tools: flags.Tools = None,
    mcp: flags.Mcp = None,
    mcp_headers: flags.McpHeaders = None,
    config: flags.Config = None,
    write_tools: Annotated[
        Path | None, Option(metavar="FILE", help="Write the tool list with the suggested flags set.")
    ] = None,
    overwrite: flags.Overwrite = False,
) -> None:
    """Validate datasets, and audit their tools for parallel safety."""
    from evalkit.api import opened_tools
    from evalkit.config import resolve_options
    from evalkit.datasets.documents import dump
    from evalkit.datasets.loading import all_cases, load_dataset
    from evalkit.files import write_new
    from evalkit.preparing.for_agents import catalogue_for
    from evalkit.preparing.review import ignored_returns, review_tools, step_errors
    from evalkit.reporting.tables import Table
    from evalkit.running.preflight import check_for_any_vendor
    from evalkit.strategies.registry import refuse_reserved_names

    given = {"datasets": datasets, "agent": agent, "tools": tools, "mcp": mcp, "mcp_headers": mcp_headers}
    options = resolve_options({name: value or None for name, value in given.items()}, config)
    with opened_tools(options) as toolbox:
        loaded = [
            load_dataset(path, catalogue_for(path, toolbox.supplied, is_for_an_agent=bool(options.agent)))
            for path in options.datasets or [BUILTIN_DATASET]
        ]
    cases = all_cases(loaded)
    refuse_reserved_names(cases)
    toolbox.refuse_unreadable_state(() if options.agent else cases)
    if errors := [error for dataset in loaded for error in step_errors(dataset, toolbox)]:
        for error in errors:
            complain(f"Error: {error}")
        raise Exit(ExitCode.BAD_INPUT)
    check_for_any_vendor(cases)
    steps, unchecked = (
        sum(len(case.all_steps) for case in cases),
        sum(not (case.checked or any(part.judge for part in case.parts)) for case in cases),
    )
    say(
        f"Valid: {count(len(cases), 'case')} with "
        f"{count(steps, 'step')}{f', {unchecked:,} of them unchecked' if unchecked else ''}."
    )
    if names := ignored_returns(cases):
        text = f"`returns` is not used for tools that really run: {', '.join(names)}. To check an output, use `result`."
        say((text, "yellow"))
    reviews = review_tools(cases)
    rows = list(map(_row, reviews))
    show_table(Table(["Tool", "Kind", "Runs", "After", "Side effects", "Widest fan-out"], rows, text_columns=5))
    for review in reviews:
        for finding in review.findings:
            say((review.tool.name, "bold yellow"), f": {finding}")
    if not any(review.findings for review in reviews):
        say("No tool looks unsafe to run as marked.")
    if write_tools:
        revised = [review.revised if review.tool.is_the_users else review.tool.name for review in reviews]
        write_new(write_tools, dump({"tools": revised}, write_tools.suffix), overwrite=overwrite, inputs=options.files)
        say(f"Wrote the revised tool list to {write_tools}.")


def _row(review: "ToolReview") -> list[str]:
    tool = review.tool
    together = f"{tool.max_concurrency} at a time" if tool.max_concurrency else "together"
    effects = ("yes" if tool.may_have_side_effects else "no") + (" (by its name)" if tool.side_effects is None else "")
    runs = together if tool.parallel_safe else "alone"
    return [tool.name, tool.kind, runs, ", ".join(tool.runs_after), effects, str(review.widest)]
