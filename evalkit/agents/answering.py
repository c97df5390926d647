"""Answers all the blocks of a message, and runs their calls together."""

import asyncio
import itertools
from collections.abc import Sequence

from evalkit.rewriting.blocks import ReadBlock
from evalkit.rewriting.technique import Answer, CallTools
from evalkit.trial import Call


async def answer_all(blocks: Sequence[ReadBlock], run_together: CallTools) -> list[Answer]:
    """Calls run once every block has asked for some or is answered, so that their order holds across blocks."""
    if len(blocks) == 1:
        return [await _answer(blocks[0], run_together)]
    if blocks and not any(block.technique or block.recorded for block in blocks):  # which need no task each
        await run_together(calls := [block.calls[0] for block in blocks])
        return list(map(_answer_to, calls))
    events: asyncio.Queue[tuple[int, Sequence[Call], asyncio.Event] | None] = asyncio.Queue()

    async def answer(position: int, block: ReadBlock) -> Answer:
        async def call_tools(calls: Sequence[Call]) -> None:
            events.put_nowait((position, calls, done := asyncio.Event()))
            await done.wait()

        try:
            return await _answer(block, call_tools)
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


def _answer_to(call: Call) -> Answer:
    return Answer(call.error or call.output, bool(call.error))


async def _answer(block: ReadBlock, call_tools: CallTools) -> Answer:
    if block.recorded:
        for _, wave in itertools.groupby(block.calls, key=lambda call: call.wave):
            await call_tools(list(wave))
        return Answer.of(block.recorded)
    if block.technique:
        return await block.technique.answer(block.block, block.calls, call_tools)
    await call_tools(block.calls)
    return _answer_to(block.calls[0])
