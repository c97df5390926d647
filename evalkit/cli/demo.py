"""`evalkit demo`."""

from typer import Exit

from evalkit.bundled import DEMO_CASSETTES, DEMO_SIMULATION, DEMO_TRACES
from evalkit.cli import flags
from evalkit.cli.terminal import ExitCode, say


def demo(out: flags.Out = None, overwrite: flags.Overwrite = False) -> None:
    """Replay a real model, simulate a comparison of fixes, and audit an agent's traces: no key, no network."""
    from evalkit.analysis.audit_results import AuditResults
    from evalkit.analysis.results import Results
    from evalkit.api import planned, write_an_audit
    from evalkit.cli.results import show_decision
    from evalkit.config import resolve_options
    from evalkit.files import from_here
    from evalkit.reporting.audit_words import advice, headline
    from evalkit.reporting.decision import decision
    from evalkit.reporting.writing import report_run
    from evalkit.running.execution import Execution

    def run(**given: object) -> Results:
        config = None if "replay" in given else DEMO_SIMULATION
        with planned(resolve_options(given | {"datasets": "builtin", "overwrite": overwrite}, config)) as plan:
            return Execution(plan).run(report_run)

    def say_where(results: Results | AuditResults) -> None:
        say(f"Report: {from_here(results.folder.path) / 'report.html'}")

    say(("1. Real recordings", "bold underline"))
    real = run(replay=DEMO_CASSETTES, out=out)
    show_decision(real)
    say_where(real)

    say(("\n2. A simulated example, with enough cases for clear advice", "bold underline"))
    simulated = run(out=real.folder.path / "simulated")
    said = decision(simulated)
    say(said.subject)
    say((said.lead, "bold"), f" {said.advice[0].reasons}")
    say_where(simulated)

    say(("\n3. An example audit, of our example agent's traffic with a simulated model", "bold underline"))
    audited = write_an_audit([DEMO_TRACES], real.folder.path / "audit", (), overwrite=overwrite)
    say((headline(audited), "bold"), *(f" {each.text}" for each in advice(audited, 1)))
    say_where(audited)
    raise Exit(ExitCode.INCOMPLETE if real.incomplete or simulated.incomplete else ExitCode.DONE)
