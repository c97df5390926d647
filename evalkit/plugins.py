"""Finds what a folder's modules declare, so that a new strategy, protocol, format or detector is one new file."""

import importlib
import pkgutil
from typing import Any


def declared_in(package: str, name: str) -> list[Any]:
    """The value of `name` in each of the package's modules that has one."""
    found = pkgutil.iter_modules(importlib.import_module(package).__path__)
    modules = (importlib.import_module(f"{package}.{each.name}") for each in found)
    return [vars(module)[name] for module in modules if name in vars(module)]
