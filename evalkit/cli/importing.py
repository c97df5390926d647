"""`evalkit import`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from evalkit.cli import flags
from evalkit.cli.terminal import complain, say
from evalkit.errors import EvalkitError
from evalkit.text import count

app = Typer(help="Convert another benchmark's cases.", no_args_is_help=True, rich_markup_mode=None)


@app.command()
def bfcl(
    questions: Annotated[Path, Argument(metavar="QUESTIONS")],
    answers: Annotated[Path, Argument(metavar="ANSWERS")],
    out: Annotated[Path, Option(metavar="DATASET", help="The .yaml, .json or .jsonl file to write.")],
    overwrite: flags.Overwrite = False,
) -> None:
    """Convert a category of the Berkeley Function Calling Leaderboard."""
    from evalkit.datasets.bfcl import convert
    from evalkit.datasets.documents import dump
    from evalkit.files import write_new

    if out.suffix.lower() not in (".yaml", ".yml", ".json", ".jsonl"):
        raise EvalkitError(f"--out {out}: name a file that ends in .yaml, .json or .jsonl.")
    dataset, warnings = convert(questions, answers)
    write_new(out, dump(dataset, out.suffix), overwrite=overwrite, inputs=(questions, answers))
    for warning in warnings:
        complain(f"Warning: {warning}")
    say(f"Wrote {count(len(dataset['cases']), 'case')} to {out}.")
