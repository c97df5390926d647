"""A strategy's settings, applied to the requests of a vendor's SDK."""

import logging
import re
from typing import Any

from evalkit.json_values import Json
from evalkit.protocols.chat import PROTOCOL as CHAT
from evalkit.protocols.generate_content import PROTOCOL as GENERATE_CONTENT
from evalkit.protocols.messages import PROTOCOL as MESSAGES
from evalkit.protocols.responses import PROTOCOL as RESPONSES
from evalkit.rewriting.applying import Applied, Applier, NotApplicable
from evalkit.rewriting.batch import Batch
from evalkit.rewriting.edits import Edits
from evalkit.rewriting.lists import Lists
from evalkit.shipped.items import Items
from evalkit.shipped.recall import Recall

log = logging.getLogger("evalkit_fix")


class Fix:
    """`settings` are a strategy's as a run stores them, with `side_effects` by tool."""

    def __init__(self, settings: Json) -> None:
        edits = Edits(
            settings.get("replace_system"),
            tuple(settings.get("remove_system", ())),
            tuple(settings.get("hide_tools", ())),
            settings.get("descriptions", {}),
            settings.get("max_result_tokens"),
        )
        self.items = Items()
        self.applier = Applier(
            Recall(self.items.once),
            [kind(settings[kind.key]) for kind in (Batch, Lists) if kind.key in settings],
            settings.get("system", ""),
            settings.get("serial", False),
            settings.get("side_effects", {}),
            settings.get("strict", False),
            edits,
            settings.get("cache", False),
            self.items.once,
        )

    def applied_to(self, vendor: str, request: Any) -> Applied | None:
        """Takes an httpx request. None for one that goes as it is. No log holds what a request says."""
        path = request.url.path.lower().rstrip("/")
        spoken = (each for each in (CHAT, RESPONSES, MESSAGES, GENERATE_CONTENT) if each.vendor == vendor)
        protocol = next((each for each in spoken if re.search(f"(?:{each.endings})$", path)), None)
        try:
            if path.endswith("/interactions"):
                raise NotApplicable("Gemini's Interactions cannot be rewritten.")
            if protocol is None or request.method != "POST":
                return None
            if request.headers.get("authorization", "").startswith("AWS4-"):
                raise NotApplicable("It is signed for AWS.")
            body = self.items.read(request.content)
            return self.applier.apply(protocol, body) if protocol.codec.history_field in body else None
        except Exception as error:  # the agent must go on, whatever this makes of its request
            why = error if isinstance(error, NotApplicable) else type(error).__name__
            log.warning("A request went without the fix: %s", why)
            return None
