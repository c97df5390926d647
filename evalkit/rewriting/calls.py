"""Reads one call. What is repaired is named on the call; what cannot be is the call's error."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from evalkit.errors import suggest
from evalkit.json_values import structured_if_it_is
from evalkit.trial import Block, Call

_PREFIXES = ("functions.", "default_api.", "default_api:")


@dataclass(frozen=True)
class CallReader:
    """Knows the tools on offer, and how forgiving to be."""

    tools: Collection[str] | None  # None where any name will do, as in someone else's traffic
    strict: bool = False
    added: Collection[str] = ()  # by the strategy

    def knows(self, name: str) -> bool:
        return bool(name) if self.tools is None else name in self.tools

    def resolve(self, name: str, also: Collection[str] = ()) -> tuple[str, list[str]]:
        """The tool's own name, and the repair if it had a prefix."""
        if self.knows(name):
            return name, []
        for prefix in _PREFIXES:
            bare = name.removeprefix(prefix)
            if bare != name and (self.knows(bare) or bare in also):
                return bare, ["prefixed_name"]
        return name, []

    def plain_call(self, block: Block) -> Call:
        name, repairs = self.resolve(block.name)
        call = Call(block.id, name, block.arguments, block.provider_id, block.caller, block.raw_arguments)
        call.repairs, call.ready_s = [*block.repairs, *repairs], block.ready_s
        return self.checked(call)

    def inner_call(self, block: Block, number: int, read: Block, repairs: list[str]) -> Call:
        """One of those in a batch or a list."""
        call = Call(f"{block.id}.{number}", read.name, read.arguments, block.provider_id, block.id, read.raw_arguments)
        call.repairs, call.ready_s = list(dict.fromkeys([*repairs, *read.repairs])), block.ready_s
        return self.checked(call)

    def checked(self, call: Call) -> Call:
        if not self.knows(call.name):
            call.fail("unknown_tool", f"There is no tool '{call.name}'. {suggest(call.name, self.tools or ())}")
        elif call.arguments is None and "null_arguments" not in call.repairs:
            call.fail("bad_arguments", "The arguments are not a valid JSON object.")
        elif self.strict and call.repairs:
            call.fail("bad_arguments", f"The call is malformed: {', '.join(call.repairs).replace('_', ' ')}.")
        if call.error:
            call.repairs = []
        return call


def entries_of(value: Any, name: str) -> tuple[list[Any], list[str]]:
    """The list in a batch's argument of this name, which is empty if there is none, and the repair if it was text."""
    if not isinstance(value, str):
        return value if isinstance(value, list) else [], []
    parsed = structured_if_it_is(value)
    return parsed if isinstance(parsed, list) else [], [f"{name}_as_string"]
