"""Takes a run from its flags to its exit code, telling the user what is about to happen."""

import sys
from collections.abc import Sequence
from pathlib import Path

import typer

from evalkit.api import planned
from evalkit.cases.model import only_agrees
from evalkit.cli.progress import ProgressDisplay
from evalkit.cli.results import conclude_run
from evalkit.cli.terminal import ExitCode, complain, say, show_table
from evalkit.config import resolve_options
from evalkit.errors import EvalkitError
from evalkit.gates.requirements import of_a_run
from evalkit.json_values import Json, parse_json
from evalkit.reporting.tables import Table
from evalkit.reporting.writing import report_run
from evalkit.running.execution import Execution
from evalkit.running.forecast import cost_of_an_answer, forecast, reachable_verdicts
from evalkit.running.plan import Plan
from evalkit.text import count


def launch(
    given: Json,
    *,
    config: Path | None = None,
    require: Sequence[str] = (),
    dry_run: bool = False,
    yes: bool = False,
    verbose: bool = False,
) -> ExitCode:
    requirements = of_a_run(require)
    if given.get("extra_body") is not None:
        try:
            given = given | {"extra_body": parse_json(given["extra_body"])}
        except ValueError as error:
            raise EvalkitError(f"--extra-body: not valid JSON ({error}). Write it like '{{\"seed\": 1}}'.") from None
    options = resolve_options(given, config)
    with planned(options) as plan:
        if dry_run:
            _show_plan(plan)
            _show_real_tools(plan)
            return ExitCode.DONE
        execution = Execution(plan)
        _show_real_tools(plan)
        if not (options.models or options.model_presets or options.replay or options.agent):
            _show_plan(plan)
            _confirm(yes)
        progress = ProgressDisplay(
            None if plan.options.until_settled else plan.size, any(only_agrees(case.tags) for case in plan.cases)
        )
        try:
            results = execution.run(report_run, progress.start, progress.advance, on_look=progress.show_standings)
        except KeyboardInterrupt:
            where = (
                f" The finished trials are kept. Run it again with --resume --out {execution.folder.path}"
                if execution.folder
                else ""
            )
            progress.stop()
            complain(f"Interrupted.{where}")
            return ExitCode.INTERRUPTED
        finally:
            progress.stop()
    return conclude_run(results, requirements, verbose=verbose)


def _show_plan(plan: Plan) -> None:
    trials = f"{'At most ' if plan.options.until_settled else ''}{count(plan.size, 'trial')}"
    say(f"{trials}: {count(len(plan.cases), 'case')} under {', '.join(each.name for each in plan.strategies)}.")
    if plan.options.replay or plan.options.agent:
        say(
            "Its requests are the agent's own, so their cost cannot be foreseen."
            if not plan.options.replay
            else "A replay sends nothing and costs nothing."
        )
    else:
        rows = []
        for model_plan in plan.model_plans:
            each = forecast(plan, model_plan)
            unpriced = "free (simulated)" if model_plan.model.simulated else "unknown"
            cost = "${:,.4f} to ${:,.4f}".format(*each.cost_usd) if each.cost_usd else unpriced
            rows.append([each.model, f"{each.trials:,}", "{:,} to {:,}".format(*each.requests), cost])
        show_table(Table(["Model", "Trials", "Requests", "Rough cost"], rows, text_columns=1))
        say("The ranges run from no waste to one call at a time. Long reasoning would add to the cost.")
    say(cost_of_an_answer(plan) if plan.options.until_settled else reachable_verdicts(plan))


def _show_real_tools(plan: Plan) -> None:
    if plan.options.agent:
        complain(
            f"Your agent will be started {count(plan.size, 'time')}, and its real tools will be called. "
            "Point them at a test system."
        )
        return
    offered = {tool.name for case in plan.cases for tool in case.tools if tool.supplied}
    real = [] if plan.options.replay else [tool for name, tool in plan.toolbox.real.items() if name in offered]
    if names := [tool.definition.name for tool in real if tool.definition.may_have_side_effects]:
        complain(
            f"These real tools have side effects, and may be called in any of {count(plan.size, 'trial')}: "
            f"{', '.join(names)}."
        )
    if names := [tool.definition.name for tool in real if tool.definition.side_effects is None]:
        complain(
            "Whether these have side effects is taken from their names (say it with @evalkit.tool(side_effects=...)): "
            f"{', '.join(names)}."
        )


def _confirm(yes: bool) -> None:
    if yes:
        return
    if not sys.stdin.isatty():
        raise EvalkitError("No model was named, and these would cost money. Add --yes to run them, or choose with -m.")
    if not typer.confirm("Run this?"):
        raise EvalkitError("Nothing was sent. Choose models with -m, or try `evalkit demo`.")
