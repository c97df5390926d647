"""All that a strategy changes in someone else's request, short of adding tools. The reply needs no change."""

import operator
from dataclasses import dataclass, field

from evalkit.json_values import Json
from evalkit.protocols.protocol import WireProtocol
from evalkit.protocols.rewriter import Rewriter
from evalkit.rewriting.edits import Edits, Once, tools_in


class NotApplicable(Exception):
    """The trial is skipped, for this reason."""


@dataclass
class Adjuster:
    """A request is edited, then instructed, and marked for the cache last."""

    system: str = ""  # text to add
    serial: bool = False
    edits: Edits = field(default_factory=Edits)
    cache: bool = False
    once: Once = operator.call
    targets_found: set[str] = field(default_factory=set)  # of those that the edits name

    def obstacle(self, protocol: WireProtocol, *, adds_tools: bool = False) -> str | None:
        if self.serial and not protocol.codec.can_forbid_parallel:
            return "Gemini has no switch to turn parallel calls off."
        if (adds_tools or self.system or self.serial or self.edits) and not protocol.rewriter:
            return f"On {protocol.name.capitalize()}, the proxy can only pass requests through."
        return None

    def adjusted(self, protocol: WireProtocol, body: Json) -> Json:
        """Raises NotApplicable."""
        if reason := self.obstacle(protocol):
            raise NotApplicable(reason)
        if not (rewriter := protocol.rewriter):
            return body
        body = self.edited(rewriter, body)
        if (self.system or self.serial) and tools_in(body, self.once) and not rewriter.leaves_no_choice(body):
            body = self.instructed(rewriter, body)
        return self.marked(rewriter, body)

    def edited(self, rewriter: Rewriter, body: Json) -> Json:
        return self.edits.applied_to(rewriter, body, self.targets_found, self.once) if self.edits else body

    def instructed(self, rewriter: Rewriter, body: Json) -> Json:
        body = rewriter.with_system(body, self.system) if self.system else body
        return rewriter.without_parallel_calls(body) if self.serial and not rewriter.leaves_no_choice(body) else body

    def marked(self, rewriter: Rewriter, body: Json) -> Json:
        return rewriter.with_cache_marks(body) if self.cache else body
