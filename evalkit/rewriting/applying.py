"""Applies a strategy to someone else's conversation: the model sees its tools, and the agent never does."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from evalkit.json_values import Json
from evalkit.messages import ToolOffer, ToolUse
from evalkit.protocols.codec import Reply
from evalkit.protocols.portable import offer_of
from evalkit.protocols.protocol import WireProtocol
from evalkit.protocols.rewriter import Rewriter
from evalkit.rewriting.adjusting import Adjuster, NotApplicable
from evalkit.rewriting.agents_tools import AgentsTools
from evalkit.rewriting.blocks import BlockReader, ReadBlock
from evalkit.rewriting.edits import tools_in
from evalkit.rewriting.restoring import Original, Restorer
from evalkit.rewriting.technique import Technique


@dataclass
class Applied:
    """One request of the agent's, as it goes to the model."""

    request: Json
    rewriter: Rewriter
    reader: BlockReader | None  # None where the model was offered nothing of ours
    place: str  # in its conversation, as the agent sees that
    tools: AgentsTools


@dataclass
class Applier:
    """Rewrites each request of one agent, and reads each reply to it."""

    restorer: Restorer
    adjuster: Adjuster = field(default_factory=Adjuster)
    techniques: Sequence[Technique] = ()
    side_effects: Mapping[str, bool | None] = field(default_factory=dict)  # as declared, by tool
    strict: bool = False

    def __post_init__(self) -> None:
        self._added = lru_cache(maxsize=16)(self._tools_to_add)

    def obstacle(self, protocol: WireProtocol) -> str | None:
        return self.adjuster.obstacle(protocol, adds_tools=bool(self.techniques))

    def apply(self, protocol: WireProtocol, body: Json) -> Applied | None:
        """None for a request that is left alone. Raises NotApplicable."""
        if reason := self.obstacle(protocol):
            raise NotApplicable(reason)
        if not (rewriter := protocol.rewriter):
            return None
        if self.techniques:
            applied = self._with_tools(rewriter, self.adjuster.edited(rewriter, body))
            applied.request = self.adjuster.marked(rewriter, applied.request)
        else:
            applied = Applied(self.adjuster.adjusted(protocol, body), rewriter, None, "", AgentsTools([]))
        return applied if applied.reader or applied.request != body else None

    def _with_tools(self, rewriter: Rewriter, body: Json) -> Applied:
        tools = tools_in(body, self.adjuster.once)
        own = AgentsTools(tools, rewriter.allowed_tools(body))
        request, place = self.restorer.restore(rewriter, body)
        was_restored, has_a_choice = request is not body, not rewriter.leaves_no_choice(body)
        if not (tools and (has_a_choice or was_restored)):  # a history's signatures are tied to its tools
            return Applied(request, rewriter, None, place, own)
        request, added = self.adjuster.instructed(rewriter, request), self._added(json.dumps(tools))
        request = rewriter.with_tools(request, added) if added else request
        if added and has_a_choice and own.allowed is not None:
            request = rewriter.allowing(request, own.usable_among(offer.name for offer in added))
        offered = own.descriptions | {each.name: each.description for each in added}
        reader = BlockReader(self.techniques, offered, strict=self.strict) if added else None
        return Applied(request, rewriter, reader, place, own)

    def _tools_to_add(self, definitions: str) -> tuple[ToolOffer, ...]:
        own, offers = AgentsTools(json.loads(definitions)), []
        for each in own.definitions:
            declared = self.side_effects.get(each["name"]) if own.can_have_a_twin(each) else True
            offers.append(offer_of(each["name"], each["description"], each["parameters"], side_effects=declared))
        names = {offer.name for offer in offers}
        for technique in self.techniques:
            offers = technique.offer(offers)
        added = tuple(offers[len(own.definitions) :])
        if taken := names.intersection(offer.name for offer in added):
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
        shown = [_standing_in(each, applied.tools) if is_whole or not each.technique else [] for each in blocks]
        return Original(reply, applied.rewriter.own_message(reply, applied.request), blocks, shown)


def _standing_in(block: ReadBlock, tools: AgentsTools) -> list[ToolUse] | None:
    """They have no ids yet."""
    if block.technique is None:
        return None
    runnable = ((tools.named(call.name)[0], call) for call in block.calls if not call.error)
    return [ToolUse(None, tool["name"], call.arguments or {}, tool.get("namespace")) for tool, call in runnable]
