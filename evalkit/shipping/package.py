"""The package `evalkit_fix`: a strategy's settings as data, and the code that applies them."""

import pprint
import shutil
from pathlib import Path

from evalkit.json_values import Json
from evalkit.shipping.copying import shipped_sources
from evalkit.version import __version__

PACKAGE = "evalkit_fix"
_ENTRY = '''"""Applies a tested fix to a client of openai, anthropic or google-genai: `client = wrap(client)`.

Written by evalkit {version}. SETTINGS are the fix, and the rest is evalkit's own code, under the MIT licence.
EVALKIT_FIX=off in the environment switches it off.
"""

from .shipped.clients import C, wrapped
from .shipped.fix import Fix

__all__ = ["SETTINGS", "wrap"]

SETTINGS = {settings}
_FIX = Fix(SETTINGS)


def wrap(client: C) -> C:
    """A client like this one, sync or async, that applies the fix. This one stays as it is."""
    return wrapped(client, _FIX)
'''


def write_package(folder: Path, settings: Json) -> None:
    entry = _ENTRY.format(version=__version__, settings=pprint.pformat(settings, width=108, sort_dicts=False))
    remove_package(folder)
    for path, text in (shipped_sources() | {Path("__init__.py"): entry}).items():
        (file := folder / PACKAGE / path).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, encoding="utf-8", newline="\n")


def remove_package(folder: Path) -> None:
    if (folder / PACKAGE).is_dir():
        shutil.rmtree(folder / PACKAGE)


def how_to_use(folder: Path) -> str:
    return f"Copy {folder / PACKAGE} into your project, and add: client = {PACKAGE}.wrap(client)"
