"""Reads the calls, with their results, from the requests of one of an agent's conversations."""

from collections.abc import Collection

from evalkit.messages import ToolResult
from evalkit.planning.planned import PlannedTrial
from evalkit.rewriting.agents_tools import AgentsTools
from evalkit.rewriting.blocks import BlockReader
from evalkit.rewriting.lists import Lists
from evalkit.rewriting.results import share_result
from evalkit.traces.observed import Conversation, ObservedRequest
from evalkit.traces.trials import TrialBuilder
from evalkit.trial import Block, Call, Trial, Turn


def read_calls(planned: PlannedTrial, conversation: Conversation) -> Trial:
    def reader_of(current: ObservedRequest) -> BlockReader:
        # With none in the request, the server holds its tools, as in a cache or a stored prompt.
        offered = AgentsTools(current.tools).descriptions or None
        techniques = planned.strategy.techniques if offered else [*planned.strategy.techniques, Lists(None)]
        return BlockReader(techniques, offered, strict=planned.model.settings.strict)

    trial = TrialBuilder(conversation, lambda *_: [], lambda _: frozenset(), reader_of).build()
    expected = {step.tool for step in planned.case.all_steps}
    for turn in trial.turns:
        for call in turn.calls:
            if call.parent_id and call.error_kind != "unknown_tool":  # in a batch, it may name its namespace
                call.name = call.name.rpartition(".")[2]
        turn.calls = [inner for call in turn.calls for inner in _unwrapped(call, turn, expected)]
    return trial


def _unwrapped(call: Call, turn: Turn, expected: Collection[str]) -> list[Call]:
    """The agent's own batch or list tool stands for its calls, as in an audit, unless a step expects it."""
    if call.name in expected or call.error_kind in ("unknown_tool", "bad_arguments"):
        return [call]
    block = Block(call.name, call.arguments, call.provider_id, ready_s=call.ready_s, id=call.id)
    read = BlockReader([Lists(None)]).read(block)
    if not (read.technique and read.calls):
        return [call]
    if call.error or call.output is not None:
        share_result(block, read.calls, ToolResult(None, None, call.error or call.output, bool(call.error)))
    for each in turn.blocks:
        each.is_batch |= each.id == call.id
    for inner in read.calls:
        inner.wave = call.wave
    return read.calls
