"""The `evalkit.tool` decorator. It imports nothing heavy, because users' own modules import it."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar, overload

F = TypeVar("F", bound=Callable[..., Any])
FLAGS_ATTRIBUTE = "__evalkit_flags__"


@overload
def tool(function: F, /) -> F: ...
@overload
def tool(
    *,
    side_effects: bool = False,
    parallel_safe: bool = True,
    runs_after: Sequence[str] = (),
    max_concurrency: int | None = None,
    timeout_s: float | None = None,
) -> Callable[[F], F]: ...
def tool(
    function: F | None = None,
    /,
    *,
    side_effects: bool = False,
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
        setattr(function, FLAGS_ATTRIBUTE, flags)
        return function

    return mark(function) if function else mark
