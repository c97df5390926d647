"""Applies a strategy to someone else's conversation: the model sees its tools, and the agent never does."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from evalkit.cases.tools import OfferedTool
from evalkit.json_values import Json
from evalkit.messages import ToolOffer, ToolUse
from evalkit.protocols.codec import Reply
from evalkit.protocols.definitions import definitions_in
from evalkit.protocols.protocol import WireProtocol
from evalkit.protocols.rewriter import Rewriter
from evalkit.rewriting.agents_tools import AgentsTools
from evalkit.rewriting.blocks import BlockReader, ReadBlock
from evalkit.rewriting.lists import NO_LOOK_UPS, Lists
from evalkit.rewriting.restoring import Memory, Original, Rewritten, answers_to
from evalkit.strategies.base import Strategy
from evalkit.traces.observed import ObservedRequest


class NotApplicable(Exception):
    """The trial is skipped, for this reason."""


def why_not(strategy: Strategy, protocol: WireProtocol | None) -> str | None:
    """With no protocol, only what holds for all of them."""
    if hidden := next((each for each in strategy.techniques if not each.only_adds_tools), None):
        return f"A proxy cannot offer {hidden.noun} on an agent's behalf."
    if strategy.edits_the_case:
        return "A proxy does not replace an agent's prompt, or hide or reword its tools. Change those in the agent."
    if protocol and strategy.serial and not protocol.codec.can_forbid_parallel:
        return "Gemini has no switch to turn parallel calls off."
    if protocol and not protocol.rewriter and changes_requests(strategy):
        return "On Interactions, the proxy can only pass requests through."
    return None


def never_reached(strategy: Strategy, requests: Sequence[ObservedRequest]) -> str | None:
    """Why a trial with these requests was no trial of the strategy."""
    offered = [(tool["name"], tool["description"]) for each in requests for tool in each.tools]
    parts = [any(technique.has_added(*tool) for tool in offered) for technique in strategy.techniques]
    if strategy.system:
        parts.append(any(strategy.system in each.system for each in requests))
    if strategy.serial:
        parts.append(any(each.serial for each in requests))
    if all(parts):
        return None
    why = "Each of the agent's requests forced a tool, or held none, as when they are in a cache on the server."
    if offered and Lists.key in strategy.wordings:
        why = NO_LOOK_UPS
    return f"{strategy.name} never reached the model. {why}"


def changes_requests(strategy: Strategy) -> bool:
    return bool(strategy.wordings or strategy.system or strategy.serial or strategy.edits_the_case)


@dataclass
class Applied:
    """One request of the agent's, as it goes to the model."""

    request: Json
    rewriter: Rewriter
    reader: BlockReader | None  # None where the model was offered nothing of ours
    place: str  # in its conversation, as the agent sees that
    tools: AgentsTools


class Applier:
    def __init__(self, strategy: Strategy, known: Sequence[OfferedTool] = (), *, strict: bool = False) -> None:
        self._side_effects = {tool.name: tool.side_effects for tool in known}
        self._strategy, self._strict, self._memory = strategy, strict, Memory()
        self._added = lru_cache(maxsize=16)(self._tools_to_add)

    async def apply(self, protocol: WireProtocol, body: Json) -> Applied | None:
        """None for a request that is left alone. Raises NotApplicable."""
        strategy = self._strategy
        if not changes_requests(strategy):
            return None
        if reason := why_not(strategy, protocol):
            raise NotApplicable(reason)
        assert protocol.rewriter is not None
        rewriter, tools = protocol.rewriter, definitions_in(body.get("tools"))
        own = AgentsTools(tools, rewriter.allowed_tools(body))
        request, place = await self._memory.restore(rewriter, body)
        was_restored, has_a_choice = request is not body, not rewriter.leaves_no_choice(body)
        if not (tools and (has_a_choice or was_restored)):  # a history's signatures are tied to its tools
            return Applied(request, rewriter, None, place, own) if was_restored else None
        added = self._added(json.dumps(tools))
        request = rewriter.with_tools(request, added) if added else request
        if added and has_a_choice and own.allowed is not None:
            request = rewriter.allowing(request, own.usable_among(offer.name for offer in added))
        request = rewriter.with_system(request, strategy.system) if strategy.system else request
        request = rewriter.without_parallel_calls(request) if strategy.serial and has_a_choice else request
        offered = own.descriptions | {each.name: each.description for each in added}
        reader = BlockReader(strategy, offered, strict=self._strict) if added else None
        return Applied(request, rewriter, reader, place, own)

    def _tools_to_add(self, definitions: str) -> tuple[ToolOffer, ...]:
        own, tools = AgentsTools(json.loads(definitions)), []
        for each in own.definitions:
            declared = self._side_effects.get(each["name"]) if own.can_have_a_twin(each) else True
            tools.append(OfferedTool.model_construct(**each, side_effects=declared))
        added = self._strategy.offers(tools)[len(tools) :]
        if taken := {offer.name for offer in added} & {tool.name for tool in tools}:
            raise NotApplicable(f"The agent has a tool of its own called {min(taken)}.")
        return added

    def read(self, applied: Applied, reply: Reply) -> Original:
        assert applied.reader is not None
        applied.rewriter.codec.give_missing_ids(reply, 0)
        blocks = [applied.reader.read(block) for block in reply.turn.blocks]
        for call in (call for each in blocks if each.technique for call in each.calls if not call.error):
            if problem := applied.tools.problem_with(call.name):
                call.fail("unknown_tool", problem)
        is_whole = reply.turn.stop == "tool_calls"
        shown = [
            _standing_in(each, number, applied) if is_whole or not each.technique else []
            for number, each in enumerate(blocks)
        ]
        return Original(reply, applied.rewriter.own_message(reply, applied.request), blocks, shown)

    async def answer_alone(self, applied: Applied, original: Original) -> tuple[Json, list[Json]]:
        """For a reply with no call that the agent could run: the next request, and what it adds to the history."""
        results = await answers_to(applied.rewriter, original, [])
        return applied.rewriter.following(applied.request, original.reply, results), [*original.message, *results]

    def remember(self, applied: Applied, original: Original, hidden: Sequence[Json], first_id: str | None) -> None:
        self._memory.remember(applied.rewriter, applied.place, Rewritten(list(hidden), original), first_id)


def _standing_in(block: ReadBlock, number: int, applied: Applied) -> list[ToolUse] | None:
    """Their ids follow from the reply alone, so that a replay gives the same ones."""
    if block.technique is None:
        return None
    seed = json.dumps([applied.place, number, block.block.provider_id, block.block.arguments])
    stem = applied.rewriter.id_prefix + hashlib.sha256(seed.encode()).hexdigest()[:20]
    has_ids = block.block.provider_id is not None
    uses = []
    for number, call in enumerate(call for call in block.calls if not call.error):
        tool, call_id = applied.tools.named(call.name)[0], f"{stem}{number:03}" if has_ids else None
        uses.append(ToolUse(call_id, tool["name"], call.arguments or {}, tool.get("namespace")))
    return uses
