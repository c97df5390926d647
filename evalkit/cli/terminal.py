"""Everything that is printed goes through here, so that it holds no secret, and no markup or control code."""

import enum
import itertools
import sys
from typing import TYPE_CHECKING, TextIO

from evalkit.redaction.redactor import Redactor
from evalkit.text import printable

if TYPE_CHECKING:
    from rich.console import Console

    from evalkit.reporting.profile_bars import Chart
    from evalkit.reporting.tables import Table

_WIDTH_OFF_A_TERMINAL, _LONGEST_BAR = 200, 16
VERDICT_STYLES = {"better": "bold green", "worse": "bold red", "tradeoff": "bold yellow", "fewer_trips": "bold yellow"}
VERDICT_STYLES |= {"likely": "bold green", "adopt": "bold green", "your_call": "bold yellow", "unscored": "bold red"}


class ExitCode(enum.IntEnum):
    """What the process returns."""

    DONE = 0
    GATE_FAILED = 1
    BAD_INPUT = 2
    INCOMPLETE = 3
    INTERRUPTED = 130


def console(stream: TextIO | None = None) -> "Console":
    from rich.console import Console

    stream = stream or sys.stdout
    width = None if stream.isatty() else _WIDTH_OFF_A_TERMINAL
    return Console(file=stream, width=width, markup=False, emoji=False, highlight=False)


def _writable(text: str, stream: TextIO) -> str:
    encoding = stream.encoding or "utf-8"
    return printable(Redactor()(text)).encode(encoding, errors="replace").decode(encoding)


def say(*parts: str | tuple[str, str], stream: TextIO | None = None) -> None:
    """Print one line. A pair is text and its style."""
    from rich.text import Text

    stream = stream or sys.stdout
    pairs = [(part, "") if isinstance(part, str) else part for part in parts]
    console(stream).print(Text.assemble(*((_writable(text, stream), style) for text, style in pairs)), soft_wrap=True)


def complain(text: str) -> None:
    say(text, stream=sys.stderr)


def show_chart(chart: "Chart", colour: str = "cyan") -> None:
    block, width = "█" if _writable("█", sys.stdout) == "█" else "#", max(len(bar.amount) for bar in chart.bars)
    say((f"\n{chart.title}", "bold"))
    for bar in chart.bars:
        drawn = block * round(bar.length * _LONGEST_BAR)
        say(f"  {bar.amount:>{width}} ", (f"{drawn:<{_LONGEST_BAR}}", colour), f"  {bar.label}")


def show_columns(table: "Table") -> None:
    """With no rules, and a line for each row however long its names are. A note that does not fit goes below."""
    arrow = "→" if _writable("→", sys.stdout) == "→" else ">"
    widths = [max(map(len, column)) for column in zip(table.headers, *table.rows, strict=True)]
    to_the_left = {n for n, header in enumerate(table.headers) if n < table.text_columns or header == "Note"}
    has_notes_below = table.headers[-1] == "Note" and sum(widths) + 2 * len(widths) > console().width
    for row in (table.headers, *table.rows):
        cells = (
            (
                f"  {cell.replace('→', arrow):{'<' if n in to_the_left else '>'}{widths[n]}}",
                "dim" if row is table.headers else VERDICT_STYLES.get(cell.replace(" ", "_"), ""),
            )
            for n, cell in enumerate(row[:-1] if has_notes_below else row)
        )
        *first, (last, style) = cells
        say(*first, (last.rstrip(), style))
        if has_notes_below and row[-1] and row is not table.headers:
            say((f"      {row[-1]}", "dim"))


def show_table(table: "Table") -> None:
    from rich import box
    from rich.table import Table as RichTable

    natural_width = sum(2 + max(map(len, column)) for column in zip(*table.rows, strict=True))
    # Where model names would be folded to fit, each becomes the title of its own rows.
    titled = table.headers[:2] == ["Model", "Strategy"] and natural_width + len(table.headers) > console().width
    for title, rows in itertools.groupby(table.rows, key=lambda row: row[0] if titled else ""):
        drawn = RichTable(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
        for number, header in list(enumerate(table.headers))[titled:]:
            drawn.add_column(header, justify="left" if number < table.text_columns else "right", overflow="fold")
        for row in rows:
            drawn.add_row(*(_writable(cell, sys.stdout) for cell in row[titled:]))
        if titled:
            say((title, "bold"))
        console().print(drawn)
