"""Compare providers and tool-calling strategies on round trips, latency, cost and correctness, and audit traces.

The names in `__all__` are the public interface. Everything in the submodules is internal.
"""

import importlib
from typing import TYPE_CHECKING, Any

from evalkit.version import __version__

if TYPE_CHECKING:
    from evalkit.api import audit, load, run, run_async
    from evalkit.errors import EvalkitError
    from evalkit.fixing.api import Fix, fix
    from evalkit.reporting.run_and_audit import Audit, Run
    from evalkit.tools.marking import tool, toolset

__all__ = [
    "Audit",
    "EvalkitError",
    "Fix",
    "Run",
    "__version__",
    "audit",
    "fix",
    "load",
    "run",
    "run_async",
    "tool",
    "toolset",
]

# Imported on first use, so that `evalkit --help` and other projects' test suites do not wait for pandas.
_HOMES = {
    "EvalkitError": "errors",
    "Audit": "reporting.run_and_audit",
    "Run": "reporting.run_and_audit",
    "audit": "api",
    "Fix": "fixing.api",
    "fix": "fixing.api",
    "load": "api",
    "run": "api",
    "run_async": "api",
    "tool": "tools.marking",
    "toolset": "tools.marking",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'evalkit' has no attribute '{name}'")
    return getattr(importlib.import_module(f"evalkit.{_HOMES[name]}"), name)
