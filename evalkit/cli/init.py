"""`evalkit init` and `evalkit schema`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument

from evalkit.cli.terminal import say
from evalkit.errors import EvalkitError

_STARTER = Path(__file__).parent / "starter"


def init(folder: Annotated[Path, Argument(metavar="[DIR]", help="By default this folder.")] = Path()) -> None:
    """Write a small working project: tools, cases and evalkit.toml."""
    files = {path.name.removesuffix(".txt"): path.read_text(encoding="utf-8") for path in sorted(_STARTER.glob("*.*"))}
    files["dataset.schema.json"] = _schema_text()
    if taken := [name for name in files if (folder / name).exists()]:
        raise EvalkitError(f"{folder / taken[0]} exists, so nothing was written. Name a new folder.")
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    say(f"Wrote {', '.join(files)}.")
    say(f"Try it on the simulator, with no key: {'' if folder == Path() else f'cd {folder} && '}evalkit run")


def schema() -> None:
    """Print the JSON Schema of a dataset, for editors."""
    print(_schema_text(), end="")


def _schema_text() -> str:
    from evalkit.datasets.schema import dataset_schema

    return json.dumps(dataset_schema(), indent=1) + "\n"
