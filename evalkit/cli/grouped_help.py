"""`--help`, with the commands and the flags grouped by their job."""

from collections.abc import Iterable
from typing import Any

from typer.core import TyperCommand, TyperGroup

_COMMANDS = {
    "Start": "demo init",
    "Compare providers and strategies": "run show report compare",
    "Cut your own agent's bill": "audit fix ship proxy",
    "Write cases": "draft check import schema",
}
_FLAGS = {
    "What to run": "--model --strategy --agent --judge --config --api-key-env",
    "Cases": "--case --tag --limit --repeats --until-settled --shard --seed",
    "Tools": "--tools --mcp --mcp-header --tool-mode --reply-order --strict",
    "Requests": "--stream --max-turns --max-output-tokens --temperature --reasoning-effort --extra-body",
    "Spending and pace": "--dry-run --max-cost --yes --concurrency --rpm --max-retries --timeout",
    "Recordings and gates": "--record --record-missing --replay --require --accuracy-margin --round-trip-margin",
    "Output": "--out --overwrite --resume --verbose --help",
}
_FEWEST_TO_GROUP = 13


def _write(formatter: Any, groups: dict[str, str], rows: Iterable[tuple[str, tuple[str, str]]], rest: str) -> None:
    left = dict(rows)
    for title, names in groups.items():
        if own := [left.pop(name) for name in names.split() if name in left]:
            with formatter.section(title):
                formatter.write_dl(own)
    if left:
        with formatter.section(rest):
            formatter.write_dl(list(left.values()))


class Commands(TyperGroup):
    """The program itself."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        rows = ((name, (name, each.get_short_help_str(100))) for name, each in self.commands.items())
        _write(formatter, _COMMANDS, rows, "Others")


class Flags(TyperCommand):
    """One command."""

    def format_options(self, ctx: Any, formatter: Any) -> None:
        options = [each for each in self.get_params(ctx) if each.param_type_name == "option"]
        if len(options) < _FEWEST_TO_GROUP:
            return super().format_options(ctx, formatter)
        records = ((max(each.opts, key=len), each.get_help_record(ctx)) for each in self.get_params(ctx))
        rows = [(name, record) for name, record in records if record]
        _write(formatter, {}, (row for row in rows if not row[0].startswith("-")), "Arguments")
        return _write(formatter, _FLAGS, (row for row in rows if row[0].startswith("-")), "Others")
