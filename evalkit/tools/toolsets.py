"""Offers a class's methods as tools, on an instance of its own for each trial."""

import copy
import functools
import inspect
import types
import warnings
from collections.abc import Callable
from typing import Any

from evalkit.cases.model import Case
from evalkit.errors import EvalkitError, EvalkitWarning
from evalkit.json_values import Json
from evalkit.tools.frameworks import framework_tools
from evalkit.tools.functions import from_function
from evalkit.tools.invoking import Invocation, Invoker
from evalkit.tools.real import Limits, Loop, RealSession, RealTool, RealTools
from evalkit.tools.sessions import Session
from evalkit.trial import Call

_NOT_TOOLS = ("snapshot", "close")


def methods_of(cls: type) -> list[RealTool]:
    tools = []
    for name in dict.fromkeys(name for base in reversed(cls.__mro__) for name in vars(base)):
        member = inspect.getattr_static(cls, name)
        is_method = callable(member) and inspect.isfunction(inspect.unwrap(member))
        if name.startswith("_") or name in _NOT_TOOLS:
            continue
        if framework_tools(member):
            raise EvalkitError(
                f"{cls.__name__}.{name}: a toolset takes plain methods. Remove the framework's decorator."
            )
        if isinstance(member, staticmethod | classmethod):
            tools.append(from_function(getattr(cls, name), name, member))
        elif is_method:
            tools.append(from_function(types.MethodType(member, cls), name))
    if not tools:
        raise EvalkitError(f"The toolset {cls.__name__} has no public method. Add one.")
    return tools


def _takes_state(cls: type) -> bool:
    signature = inspect.signature(cls)
    for arguments in (["state"], []):
        try:
            signature.bind(*arguments)
        except TypeError:
            continue
        return bool(arguments)
    raise EvalkitError(f"The toolset {cls.__name__} must take the case's state, or nothing: __init__(self, state).")


class Toolset(RealTools):
    """The source for one class."""

    def __init__(self, cls: type, loop: Loop) -> None:
        super().__init__(methods_of(cls), loop)
        self._cls, self._takes_state = cls, _takes_state(cls)
        self.keeps_state = hasattr(cls, "snapshot")

    async def open(self, case: Case) -> Session:
        made: list[Any] = []

        def make() -> None:
            made.append(self._cls(copy.deepcopy(case.state or {})) if self._takes_state else self._cls())

        async def make_on_their_loop() -> None:
            make()

        is_async = any(tool.invoker.is_async for tool in self.tools)
        await _outcome_of(f"{self._cls.__name__}.__init__", make_on_their_loop if is_async else make, self._loop)
        return _Instance(made[0], self._invokers, self._loop, self._limits)


class _Instance(RealSession):
    shares_state = False

    def __init__(self, instance: Any, methods: dict[str, Invoker], loop: Loop, limits: Limits) -> None:
        bound = {
            name: Invoker(functools.partial(method.invoke, instance=instance), method.is_async)
            for name, method in methods.items()
        }
        super().__init__(bound, loop, limits)
        self._instance = instance

    async def _call_own(self, name: str) -> Any:
        return await _outcome_of(f"{type(self._instance).__name__}.{name}", getattr(self._instance, name), self._loop)

    async def snapshot(self) -> Json | None:
        if not hasattr(self._instance, "snapshot"):
            return None
        if not isinstance(state := await self._call_own("snapshot"), dict):
            raise EvalkitError(f"Your {type(self._instance).__name__}.snapshot must return a dict, as `end_state` is.")
        return state

    async def close(self) -> None:
        try:
            if hasattr(self._instance, "close"):
                await self._call_own("close")
        except EvalkitError as error:  # the trial itself is whole
            warnings.warn(str(error), EvalkitWarning, stacklevel=1)


async def _outcome_of(name: str, function: Callable[[], Any], loop: Loop) -> Any:
    """It is the user's code, so it gets a tool's thread and timeout."""
    call = Call("", name, {})
    await Invocation(Invoker(lambda _: function(), inspect.iscoroutinefunction(function)), call, loop).run()
    if call.error:
        raise EvalkitError(f"Your {name} failed: {call.error}")
    return call.output
