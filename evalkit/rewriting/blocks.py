"""Hands each block of a message to the technique that it belongs to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from evalkit.rewriting.batch import Batch
from evalkit.rewriting.calls import CallReader
from evalkit.rewriting.technique import Technique
from evalkit.trial import Block, Call, Program


@dataclass(frozen=True)
class ReadBlock:
    """A block, and the calls that it stands for."""

    block: Block
    calls: list[Call]
    technique: Technique | None  # None for an ordinary call
    recorded: Program | None = None  # which is not run again. The calls are then those that it made


class BlockReader:
    """Takes the techniques in use, and each offered tool's description. Someone else's traffic has no offer."""

    def __init__(
        self, in_use: Sequence[Technique] = (), offered: Mapping[str, str] | None = None, *, strict: bool = False
    ) -> None:
        self._techniques = [*in_use, Batch(None)]  # which a model may use though it is not on offer
        added = {tool[0] for tool in (offered or {}).items() if any(each.has_added(*tool) for each in in_use)}
        own = None if offered is None else [name for name in offered if name not in added]
        self._reader = CallReader(own, strict, added)

    def read(self, block: Block) -> ReadBlock:
        for technique in self._techniques:
            if (calls := technique.calls_in(block, self._reader)) is not None:
                block.is_batch = True
                return ReadBlock(block, calls, technique)
        return ReadBlock(block, [self._reader.plain_call(block)], None)
