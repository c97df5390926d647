"""Reads one call. What is repaired is named on the call; what cannot be is the call's error."""

from collections.abc import Collection
from dataclasses import dataclass

from evalkit.errors import suggest
from evalkit.trial import Block, Call

_PREFIXES = ("functions.", "default_api.", "default_api:")


@dataclass(frozen=True)
class CallReader:
    tools: Collection[str] | None  # None where any name will do, as in someone else's traffic
    strict: bool = False
    added: Collection[str] = ()  # by the strategy

    def knows(self, name: str) -> bool:
        return bool(name) if self.tools is None else name in self.tools

    def resolve(self, name: str, also: Collection[str] = ()) -> tuple[str, list[str]]:
        """The tool's own name, and the repair if it had a prefix."""
        for prefix in () if self.knows(name) else _PREFIXES:
            bare = name.removeprefix(prefix)
            if bare != name and (self.knows(bare) or bare in also):
                return bare, ["prefixed_name"]
        return name, []

    def plain_call(self, block: Block) -> Call:
        name, repairs = self.resolve(block.name)
        call = Call(block.id, name, block.arguments, block.provider_id, block.caller, block.raw_arguments)
        call.repairs, call.ready_s = [*block.repairs, *repairs], block.ready_s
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
