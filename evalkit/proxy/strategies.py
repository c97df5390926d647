"""Which strategies the proxy can apply, and whether it did."""

from collections.abc import Sequence

from evalkit.cases.tools import OfferedTool
from evalkit.protocols.protocol import WireProtocol
from evalkit.rewriting.adjusting import Adjuster
from evalkit.rewriting.applying import Applier
from evalkit.rewriting.lists import NO_LOOK_UPS, Lists
from evalkit.rewriting.memory import Memory
from evalkit.strategies.base import Strategy
from evalkit.text import shorten
from evalkit.traces.observed import ObservedRequest


def why_not(strategy: Strategy, protocol: WireProtocol | None) -> str | None:
    """With no protocol, only what holds for all of them."""
    if hidden := next((each for each in strategy.techniques if not each.only_adds_tools), None):
        return f"A proxy cannot offer {hidden.noun} on an agent's behalf."
    return applier_for(strategy).obstacle(protocol) if protocol else None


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


def never_applied(strategy: Strategy, applier: Applier) -> str | None:
    """A misspelt tool or passage would leave a preset the same as its base."""
    targets = strategy.edits.targets
    if not targets or applier.adjuster.targets_found:
        return None
    return f"{strategy.name} changed nothing: no request of the agent's had '{shorten(targets[0], 80)}'."


def applier_for(strategy: Strategy, tools: Sequence[OfferedTool] = (), *, strict: bool = False) -> Applier:
    declared = {tool.name: tool.side_effects for tool in tools}
    adjuster = Adjuster(strategy.system, strategy.serial, strategy.edits, strategy.cache)
    return Applier(Memory(), adjuster, strategy.techniques, declared, strict)
