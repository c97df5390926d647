"""`evalkit proxy`."""

import signal
from typing import Annotated

from typer import Exit, Option

from evalkit.cli import flags
from evalkit.cli.terminal import ExitCode, complain, say
from evalkit.errors import EvalkitError

TRAFFIC_FILE = "traffic.jsonl"


def proxy(
    out: flags.Out = None,
    port: Annotated[int, Option(metavar="N", help="By default any that is free.")] = 0,
    strategy: Annotated[str, Option("-s", "--strategy", metavar="STRATEGY", help="To apply on the way.")] = "native",
    model: Annotated[
        str | None, Option("-m", "--model", metavar="MODEL", help="In place of the one that the application names.")
    ] = None,
    config: flags.Config = None,
    overwrite: flags.Overwrite = False,
    verbose: flags.Verbose = False,
) -> None:
    """Stand between your running application and its model, and leave an audit on Ctrl-C."""
    from evalkit.api import write_an_audit
    from evalkit.cli.results import conclude_audit
    from evalkit.config import resolve_options
    from evalkit.files import sole_writer
    from evalkit.proxy.alone import serve_alone
    from evalkit.proxy.strategies import why_not
    from evalkit.running.loops import run_to_end
    from evalkit.running.plan import model_named, strategy_named
    from evalkit.store.audit_folder import AUDIT_FILES
    from evalkit.store.run_folder import RunFolder

    options = resolve_options({}, config)
    chosen, named = strategy_named(strategy, options), model_named(model, options) if model else None
    if named and named.simulated:
        raise EvalkitError("-m: the simulator answers only a dataset's cases. Use it with `evalkit run --agent`.")
    if reason := why_not(chosen, named.protocol if named else None):
        raise EvalkitError(f"-s {strategy}: {reason}")
    folder = RunFolder.new(out)
    if folder.holds_a_run and not folder.holds_an_audit:
        raise EvalkitError(f"{folder.path} holds a run. Choose another --out.")
    if not overwrite:
        folder.refuse_to_overwrite([TRAFFIC_FILE, *AUDIT_FILES], "add --overwrite")
    traffic = folder.path / TRAFFIC_FILE

    def on_ready(variables: dict[str, str]) -> None:
        log.truncate(0)
        if not named:
            say("It forwards to each vendor, or where this shell's own variable, such as OPENAI_BASE_URL, points.")
        say("Start your application with these. Ctrl-C ends this, and writes the audit.")
        say("\n".join(f"export {name}={url}" for name, url in variables.items()))

    for number in (signal.SIGINT, signal.SIGTERM):  # a shell's background job would ignore the first
        signal.signal(number, signal.default_int_handler)
    try:
        with sole_writer(folder.path), traffic.open("a", encoding="utf-8", errors="backslashreplace") as log:
            run_to_end(lambda: serve_alone(chosen, named, port, log, on_ready=on_ready, say=say))
    except KeyboardInterrupt:
        say()
    finally:
        if traffic.is_file() and not traffic.stat().st_size:
            traffic.unlink()
    if not traffic.exists():
        complain("No request to a model came, so there is no audit.")
        raise Exit(ExitCode.DONE)
    raise Exit(conclude_audit(write_an_audit([traffic], folder.path, (), overwrite=True), (), verbose=verbose))
