"""Hands each block of a message to the technique that it belongs to, and runs the calls of all of them together."""

import asyncio
import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from evalkit.cases.tools import OfferedTool
from evalkit.rewriting.calls import CallReader
from evalkit.strategies.base import Answer, CallTools, Strategy, Technique, all_techniques
from evalkit.trial import Block, Call, Program


@dataclass(frozen=True)
class ReadBlock:
    block: Block
    calls: list[Call]
    technique: Technique | None  # None for an ordinary call
    recorded: Program | None = None  # which is not run again. The calls are then those that it made

    async def answer(self, call_tools: CallTools) -> Answer:
        if self.recorded:
            for _, wave in itertools.groupby(self.calls, key=lambda call: call.wave):
                await call_tools(list(wave))
            return Answer.of(self.recorded)
        if self.technique:
            return await self.technique.answer(self.block, self.calls, call_tools)
        await call_tools(self.calls)
        return _answer_to(self.calls[0])


def _answer_to(call: Call) -> Answer:
    return Answer(call.error or call.output, bool(call.error))


class BlockReader:
    def __init__(
        self,
        strategy: Strategy | None,
        offered: Mapping[str, str] | None,
        *,
        strict: bool = False,
        tools: Sequence[OfferedTool] = (),
    ) -> None:
        """From the descriptions of a request's tools. Someone else's traffic has no strategy and no known tools."""
        wordings = strategy.wordings if strategy else {}
        self._techniques = [kind(wordings.get(kind.key), tools) for kind in all_techniques()]
        in_use = [technique for technique in self._techniques if technique.wording]
        added = {tool[0] for tool in (offered or {}).items() if any(each.has_added(*tool) for each in in_use)}
        own = None if offered is None else [name for name in offered if name not in added]
        self._reader = CallReader(own, strict, added)

    def read(self, block: Block) -> ReadBlock:
        for technique in self._techniques:
            if (calls := technique.calls_in(block, self._reader)) is not None:
                block.is_batch = True
                return ReadBlock(block, calls, technique)
        return ReadBlock(block, [self._reader.plain_call(block)], None)


async def answer_all(blocks: Sequence[ReadBlock], run_together: CallTools) -> list[Answer]:
    """Calls run once every block has asked for some or is answered, so that their order holds across blocks."""
    if len(blocks) == 1:
        return [await blocks[0].answer(run_together)]
    if blocks and not any(block.technique or block.recorded for block in blocks):  # which need no task each
        await run_together(calls := [block.calls[0] for block in blocks])
        return list(map(_answer_to, calls))
    events: asyncio.Queue[tuple[int, Sequence[Call], asyncio.Event] | None] = asyncio.Queue()

    async def answer(position: int, block: ReadBlock) -> Answer:
        async def call_tools(calls: Sequence[Call]) -> None:
            events.put_nowait((position, calls, done := asyncio.Event()))
            await done.wait()

        try:
            return await block.answer(call_tools)
        finally:
            events.put_nowait(None)

    tasks = [asyncio.create_task(answer(*each)) for each in enumerate(blocks)]
    try:
        active = len(tasks)
        while active:
            asking = sorted(filter(None, [await events.get() for _ in range(active)]), key=lambda event: event[0])
            if active := len(asking):
                await run_together([call for _, calls, _ in asking for call in calls])
            for _, _, done in asking:
                done.set()
        return [await task for task in tasks]
    finally:
        for task in tasks:
            task.cancel()
