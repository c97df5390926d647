"""The package `evalkit_fix`: a strategy's settings as data, and the code that applies them."""

import pprint
import shutil
from pathlib import Path
from typing import Any

from evalkit.json_values import Json
from evalkit.rewriting.batch import Batch
from evalkit.rewriting.lists import Lists
from evalkit.shipped.clients import wrapped
from evalkit.shipped.fix import Fix
from evalkit.shipped.sending import FixWithTools
from evalkit.shipping.copying import shipped_sources
from evalkit.version import __version__

PACKAGE = "evalkit_fix"
_ENTRY = '''"""Applies a tested fix to a client of openai, anthropic or google-genai: `client = wrap(client)`.

Written by evalkit {version}. SETTINGS are the fix, and the rest is evalkit's own code, under the MIT licence.
EVALKIT_FIX=off in the environment switches it off.
"""

from typing import TypeVar

{imports}

__all__ = ["SETTINGS", "wrap"]

C = TypeVar("C")
SETTINGS = {settings}
_FIX = {fix}


def wrap(client: C) -> C:
    """A client like this one, sync or async, that applies the fix. This one stays as it is."""
    return wrapped(client, _FIX)
'''


def write_package(folder: Path, settings: Json) -> None:
    """With only the code that these settings need."""
    kinds = [kind for kind in (Batch, Lists) if kind.key in settings]
    needed: list[Any] = [*kinds, wrapped, FixWithTools if kinds else Fix]
    names = [(each.__module__, each.__name__) for each in needed]
    entry = _ENTRY.format(
        version=__version__,
        imports="\n".join(f"from {module.removeprefix('evalkit')} import {name}" for module, name in names),
        settings=pprint.pformat(settings, width=108, sort_dicts=False),
        fix=f"FixWithTools(SETTINGS, [{', '.join(kind.__name__ for kind in kinds)}])" if kinds else "Fix(SETTINGS)",
    )
    remove_package(folder)
    for path, text in (shipped_sources(names) | {Path("__init__.py"): entry}).items():
        (file := folder / PACKAGE / path).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, encoding="utf-8", newline="\n")


def remove_package(folder: Path) -> None:
    if (folder / PACKAGE).is_dir():
        shutil.rmtree(folder / PACKAGE)


def how_to_use(folder: Path) -> str:
    return f"Copy {folder / PACKAGE} into your project, and add: client = {PACKAGE}.wrap(client)"
