"""The command line. A command imports what it needs when it runs, so that `--help` is quick."""

import os
import sys
import warnings
from typing import Annotated

import typer

from evalkit.cli import audit, check, compare, demo, draft, fix, importing, init, proxy, report, run, ship, show
from evalkit.cli.exiting import exit_despite_threads, fail_earlier_junit
from evalkit.cli.grouped_help import Commands, Flags
from evalkit.cli.terminal import ExitCode, complain
from evalkit.errors import EvalkitError, EvalkitWarning, StorageError
from evalkit.version import __version__

app = typer.Typer(
    cls=Commands,
    help="Compare providers and tool-calling strategies, and find what your own agent wastes.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
for _command in (
    demo.demo,
    init.init,
    run.run,
    report.report,
    compare.compare,
    show.show,
    check.check,
    draft.draft,
    audit.audit,
    fix.fix,
    ship.ship,
    proxy.proxy,
    init.schema,
):
    app.command(cls=Flags)(_command)
app.add_typer(importing.app, name="import")


def _print_version(asked: bool) -> None:
    if asked:
        print(f"evalkit {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Holds the options that come before a command."""


def _show_warning(message: Warning | str, category: type[Warning], *where: object, **named: object) -> None:
    complain(f"{'Warning' if issubclass(category, EvalkitWarning) else category.__name__}: {message}")


def main(arguments: list[str] | None = None) -> None:
    # evalkit multiplies no matrices, and BLAS's idle threads would spin beside the loop that keeps the time.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        _dispatch(arguments)
    except SystemExit as leaving:
        if leaving.code == ExitCode.BAD_INPUT:
            fail_earlier_junit(sys.argv[1:] if arguments is None else arguments)
        if arguments is None:  # the process is evalkit's own
            exit_despite_threads(int(leaving.code or 0))
        raise


def _dispatch(arguments: list[str] | None) -> None:
    try:
        with warnings.catch_warnings():
            warnings.showwarning = _show_warning
            app(arguments, prog_name="evalkit")
    except EvalkitError as error:
        complain(f"Error: {error}")
        sys.exit(ExitCode.INCOMPLETE if isinstance(error, StorageError) else ExitCode.BAD_INPUT)
    except OSError as error:
        complain(f"Error: {error.filename or 'a file'}: {error.strerror}. Check the path and its permissions.")
        sys.exit(ExitCode.BAD_INPUT)
