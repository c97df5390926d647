"""Flags that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

Out = Annotated[Path | None, Option(metavar="DIR", help="Where to write. By default a new folder under reports/.")]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace what is already there.")]
Tools = Annotated[
    list[str] | None,
    Option(metavar="FILE_OR_MODULE", help="Offer these Python tools, or the definitions in a JSON or YAML file."),
]
Definitions = Annotated[
    list[str] | None,
    Option("--tools", metavar="DEFINITIONS", help="The agent's tools and their side effects. None is run."),
]
Agent = Annotated[
    list[str] | None,
    Option(
        metavar="COMMAND",
        help="Your own agent, in place of evalkit's loop. To compare versions, give NAME=COMMAND for each.",
    ),
]
AgentForCi = Annotated[str | None, Option(metavar="COMMAND", help="Your own agent, for the CI job in FIX.md to run.")]
Mcp = Annotated[list[str] | None, Option(metavar="COMMAND_OR_URL", help="Offer the tools of this MCP server.")]
McpHeaders = Annotated[
    list[str] | None,
    Option("--mcp-header", metavar="HEADER", help="For --mcp URL, as in 'Authorization: Bearer ${TOKEN}'."),
]
Config = Annotated[Path | None, Option(metavar="FILE", help="By default evalkit.toml, if there is one.")]
Require = Annotated[
    list[str] | None, Option(metavar="EXPR", help="Exit 1 unless this holds everywhere, as in 'accuracy>=0.9'.")
]
AccuracyMargin = Annotated[float | None, Option(metavar="SHARE", help="The loss that counts as none. [default: 0.05]")]
RoundTripMargin = Annotated[
    float | None, Option(metavar="TRIPS", help="The difference that counts as none. [default: 0.1]")
]
Outcomes = Annotated[Path | None, Option(metavar="FILE", help="A CSV of `conversation` and `outcome`: good or bad.")]
Verbose = Annotated[bool, Option("--verbose", "-v", envvar="EVALKIT_VERBOSE", help="Print every reason and figure.")]
