"""`evalkit demo`."""

import contextlib
import json
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

from typer import Exit

from evalkit.bundled import DEMO_CASSETTES, DEMO_SIMULATION
from evalkit.cli import flags
from evalkit.cli.terminal import ExitCode, say

if TYPE_CHECKING:
    from evalkit.analysis.results import Results

_AGENTS_MODEL = "openai-chat:one-at-a-time@sim"


def demo(out: flags.Out = None, overwrite: flags.Overwrite = False) -> None:
    """Compare providers, then audit and fix an example agent, with no key and no network."""
    from evalkit.cli.first_screens import show_a_run_briefly

    say("evalkit measures what tool calls cost, in dollars, seconds and round trips (requests to the model).")
    say(("\n1. Compare providers", "bold underline"))
    real = _run(None, datasets="builtin", replay=DEMO_CASSETTES, out=out, overwrite=overwrite)
    simulated = _run(DEMO_SIMULATION, datasets="builtin", out=real.folder.path / "simulated", overwrite=overwrite)
    show_a_run_briefly(simulated)
    _say_where(simulated.folder.path)
    say(("\nReal recordings:", "bold"), f" {_uptake(real)}")
    _say_where(real.folder.path)

    say(("\n2. Cut an agent's bill", "bold underline"))
    _fix_the_example(real.folder.path, overwrite=overwrite)
    say(("\nNow yours:", "bold"), " evalkit run -m openai, or evalkit audit YOUR_AGENTS_LOGS")
    raise Exit(ExitCode.INCOMPLETE if real.incomplete or simulated.incomplete else ExitCode.DONE)


def _run(config: Path | None, **given: object) -> "Results":
    from evalkit.api import planned
    from evalkit.config import resolve_options
    from evalkit.reporting.writing import report_run
    from evalkit.running.execution import Execution

    with planned(resolve_options(given, config)) as plan:
        return Execution(plan).run(report_run)


def _uptake(real: "Results") -> str:
    used = real.trials.loc[real.trials["strategy"] == "batch", "batch_blocks"].gt(0)
    said = (
        f"used batch in {used.sum()} of {len(used)} trials" if used.any() else f"never used batch in {len(used)} trials"
    )
    return f"one small open model {said}."


def _fix_the_example(folder: Path, *, overwrite: bool) -> None:
    from evalkit.analysis.results import Results
    from evalkit.api import carry_out, report_audits, write_an_audit
    from evalkit.fixing.api import carried_out, opened_search
    from evalkit.fixing.example import shop_dataset
    from evalkit.reporting.audit_words import advice, headline

    with tempfile.TemporaryDirectory() as name, contextlib.ExitStack() as stack:
        (dataset := Path(name, "shop.json")).write_text(json.dumps(shop_dataset()), encoding="utf-8")
        given = {"datasets": dataset, "models": _AGENTS_MODEL, "strategies": "native", "limit": 1000}
        carry_out(given | {"record": Path(name, "traffic"), "out": Path(name, "run")}, DEMO_SIMULATION, finish=Results)
        audit = folder.absolute() / "audit"
        stack.enter_context(contextlib.chdir(name))  # so that the audit names no temporary folder
        write_an_audit([Path("traffic")], audit, (), overwrite=overwrite)
    audited = report_audits([folder / "audit"], None, overwrite=True)  # whose commands must work from here
    say((headline(audited), "bold"))
    for each in advice(audited, 2):
        say(f"  {each.amount:>7}  {each.brief}")
    _say_where(folder / "audit")
    options = {"models": [_AGENTS_MODEL], "max_cost": 10}
    with opened_search(
        [folder / "audit"], folder / "fix", {}, options, DEMO_SIMULATION, None, overwrite=overwrite
    ) as search:
        _, said = carried_out(search)
    say((f"\n{said.lead}", "bold"))
    say("Once a real model confirms a fix, it ships in one line: client = evalkit_fix.wrap(client)")
    _say_where(folder / "fix")


def _say_where(folder: Path) -> None:
    from evalkit.files import from_here

    say(f"Report: {from_here(folder) / 'report.html'}")
