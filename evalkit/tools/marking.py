"""`evalkit.tool` and `evalkit.toolset`. This imports nothing heavy, because users' own modules import it."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar, overload

F = TypeVar("F")  # a function, or a framework's tool
C = TypeVar("C", bound=type)
FLAGS_ATTRIBUTE = "__evalkit_flags__"
_TOOLSET_ATTRIBUTE = "__evalkit_toolset__"


@overload
def tool(function: F, /) -> F: ...
@overload
def tool(
    *,
    side_effects: bool | None = None,
    parallel_safe: bool = True,
    runs_after: Sequence[str] = (),
    max_concurrency: int | None = None,
    timeout_s: float | None = None,
) -> Callable[[F], F]: ...
def tool(
    function: F | None = None,
    /,
    *,
    side_effects: bool | None = None,
    parallel_safe: bool = True,
    runs_after: Sequence[str] = (),
    max_concurrency: int | None = None,
    timeout_s: float | None = None,
) -> F | Callable[[F], F]:
    """Set a function's scheduling flags. The function itself is returned, and is called as before."""

    def mark(function: F) -> F:
        flags = {
            "side_effects": side_effects,
            "parallel_safe": parallel_safe,
            "runs_after": [runs_after] if isinstance(runs_after, str) else list(runs_after),
            "max_concurrency": max_concurrency,
            "timeout_s": timeout_s,
        }
        # LangChain's tools refuse an attribute that is not one of their fields.
        (setattr if isinstance(function, type) else object.__setattr__)(function, FLAGS_ATTRIBUTE, flags)
        return function

    return mark if function is None else mark(function)


def toolset(cls: C, /) -> C:
    """Offer a class's public methods as tools, on a fresh instance for each trial.

    It is made with a copy of the case's `state`, if it takes an argument. `snapshot` and `close` are not tools.
    """
    if not isinstance(cls, type):
        raise TypeError("@evalkit.toolset goes on a class. For a function, use @evalkit.tool.")
    setattr(cls, _TOOLSET_ATTRIBUTE, True)
    return cls


def is_toolset(value: Any) -> bool:
    return isinstance(value, type) and _TOOLSET_ATTRIBUTE in vars(value)


def flags_of(*wrappings: Any) -> dict[str, Any]:
    """Those of the first that has any."""
    return next(filter(None, (getattr(each, FLAGS_ATTRIBUTE, None) for each in wrappings)), {})
