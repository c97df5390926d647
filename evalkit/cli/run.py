"""`evalkit run`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from evalkit.cli import flags


def run(
    datasets: Annotated[
        list[Path] | None,
        Argument(metavar="[DATASET]...", help="Files, `workflows`, or `builtin`, which is the default."),
    ] = None,
    models: Annotated[
        list[str] | None,
        Option("-m", "--model", metavar="MODEL", help="PROVIDER:NAME[@URL or @sim], or a name from evalkit.toml."),
    ] = None,
    strategies: Annotated[
        list[str] | None,
        Option(
            "-s",
            "--strategy",
            metavar="STRATEGY",
            help=(
                "native, batch, batch-object, list, code, programmatic, serial, nudge, cache, a name from "
                "evalkit.toml, or A+B. The first is the baseline. [default: native, batch]"
            ),
        ),
    ] = None,
    out: flags.Out = None,
    cases: Annotated[list[str] | None, Option("--case", metavar="GLOB", help="Only cases whose id matches.")] = None,
    tags: Annotated[list[str] | None, Option("--tag", metavar="TAG", help="Only cases with one of these tags.")] = None,
    limit: Annotated[int | None, Option(metavar="N", help="Only the first N cases.")] = None,
    repeats: Annotated[int | None, Option(metavar="N", help="Trials of each case. [default: 1]")] = None,
    until_settled: Annotated[
        bool | None, Option("--until-settled", help="Stop as soon as the advice is sure. Repeat the cases if need be.")
    ] = None,
    record: Annotated[Path | None, Option(metavar="DIR", help="Save a cassette of each trial.")] = None,
    record_missing: Annotated[
        bool | None, Option("--record-missing", help="Record only new, changed and failed trials.")
    ] = None,
    replay: Annotated[
        Path | None, Option(metavar="DIR", help="Answer from cassettes, with no key and no network.")
    ] = None,
    agent: flags.Agent = None,
    tools: flags.Tools = None,
    mcp: flags.Mcp = None,
    mcp_headers: flags.McpHeaders = None,
    judge: Annotated[
        str | None, Option(metavar="MODEL", help="The model that checks the cases' `judge` criteria.")
    ] = None,
    config: flags.Config = None,
    api_key_env: Annotated[
        str | None, Option(metavar="NAME", help="The variable whose value is sent as the key.")
    ] = None,
    stream: Annotated[bool | None, Option("--stream/--no-stream", help="Stream the responses.")] = None,
    max_turns: Annotated[
        int | None, Option(metavar="N", help="Round trips for each user message. [default: 20]")
    ] = None,
    tool_mode: Annotated[
        str | None, Option(metavar="MODE", help="parallel, sequential, or eager, which streams and starts calls early.")
    ] = None,
    reply_order: Annotated[
        str | None, Option(metavar="ORDER", help="Return results in call or completion order.")
    ] = None,
    strict: Annotated[
        bool | None, Option("--strict/--no-strict", help="Answer a malformed call with an error, not a repair.")
    ] = None,
    max_output_tokens: Annotated[int | None, Option(metavar="N", help="The limit on each message.")] = None,
    temperature: Annotated[float | None, Option(metavar="T", help="Sent only if given.")] = None,
    reasoning_effort: Annotated[
        str | None, Option(metavar="LEVEL", help="In the provider's own words, such as low.")
    ] = None,
    extra_body: Annotated[str | None, Option(metavar="JSON", help="Fields to merge into every request.")] = None,
    concurrency: Annotated[int | None, Option(metavar="N", help="Trials in flight per endpoint. [default: 8]")] = None,
    rpm: Annotated[float | None, Option(metavar="N", help="Requests a minute per endpoint.")] = None,
    max_retries: Annotated[int | None, Option(metavar="N", help="Retries of each request. [default: 5]")] = None,
    timeout: Annotated[
        float | None,
        Option(metavar="S", help="Seconds for each attempt, and between an agent's requests. [default: 300]"),
    ] = None,
    max_cost: Annotated[
        float | None, Option(metavar="USD", help="Start no trial that could take the run past this.")
    ] = None,
    shard: Annotated[str | None, Option(metavar="K/N", help="Run the Kth of N parts of the cases.")] = None,
    seed: Annotated[
        int | None, Option(metavar="N", help="Of the order of trials, and of the simulator. [default: 0]")
    ] = None,
    resume: Annotated[bool | None, Option("--resume", help="Go on with the run in --out.")] = None,
    overwrite: flags.Overwrite = False,
    accuracy_margin: flags.AccuracyMargin = None,
    round_trip_margin: flags.RoundTripMargin = None,
    require: flags.Require = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Show the trials, requests and cost, and send nothing.")] = False,
    yes: Annotated[bool, Option("--yes", "-y", help="Use every provider whose key is set, without asking.")] = False,
    verbose: flags.Verbose = False,
) -> None:
    """Run cases against models, with and without a fix, and say which to use."""
    given = {
        name: value
        for name, value in locals().items()
        if name not in ("config", "require", "dry_run", "yes", "verbose") and value != []
    }
    from evalkit.cli.launching import launch

    raise Exit(launch(given, config=config, require=require or (), dry_run=dry_run, yes=yes, verbose=verbose))
