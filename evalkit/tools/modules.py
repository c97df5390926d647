"""Finds the tools in a user's Python file or module."""

import asyncio
import importlib
import importlib.util
import inspect
import sys
import traceback
from pathlib import Path
from types import ModuleType
from typing import Any

from evalkit.errors import EvalkitError
from evalkit.tools.frameworks import framework_tools, functions_inside
from evalkit.tools.marking import flags_of, is_toolset


def tools_in(source: str) -> list[Any]:
    """What `__all__` lists. Or else the public functions that it defines, and all that is marked as a tool."""
    module = _import(source)
    listed = getattr(module, "__all__", None)
    found: list[Any] = []
    for name, value in vars(module).items():
        if not name.startswith("_") if listed is None else name in listed:
            members = value if isinstance(value, list | tuple) else [value]
            wrapped = [tool for member in members for tool in framework_tools(member)]
            is_offered = _is_function(value) and (listed or value.__module__ == module.__name__ or flags_of(value))
            found += wrapped or ([value] if is_offered or is_toolset(value) else [])
    if not found:
        raise EvalkitError(
            f"{source}: it defines no public function. Add one, mark a class with @evalkit.toolset, "
            "or list imported tools in __all__."
        )
    inside = {id(function) for value in found for function in functions_inside(value)}
    return list({id(value): value for value in found if id(value) not in inside}.values())


def _is_function(value: Any) -> bool:
    return callable(value) and inspect.isfunction(inspect.unwrap(value))


def _import(source: str) -> ModuleType:
    path = Path(source)
    is_file = path.suffix == ".py"
    if is_file and not path.is_file():
        raise EvalkitError(f"{source}: no such file. Check the path given to --tools.")
    folder = str(path.resolve().parent if is_file else Path.cwd())
    if folder not in sys.path:
        sys.path.append(folder)
    try:
        if not is_file:
            return importlib.import_module(source)
        spec = importlib.util.spec_from_file_location(f"evalkit_tools_{path.stem}", path)
        assert spec is not None and spec.loader is not None
        module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
    except (Exception, SystemExit, asyncio.CancelledError) as error:
        frames = [
            frame for frame in traceback.extract_tb(error.__traceback__) if Path(frame.filename).name == path.name
        ]
        place = f"{source}, line {frames[-1].lineno}" if frames else source
        raise EvalkitError(f"{place}: it could not be imported. {type(error).__name__}: {error}") from None
    return module
