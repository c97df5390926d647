"""A strategy's settings, applied to the requests of a vendor's SDK."""

import logging
import re
from collections.abc import Callable
from typing import Any, TypeVar

from evalkit.json_values import Json
from evalkit.protocols.chat import PROTOCOL as CHAT
from evalkit.protocols.generate_content import PROTOCOL as GENERATE_CONTENT
from evalkit.protocols.messages import PROTOCOL as MESSAGES
from evalkit.protocols.protocol import WireProtocol
from evalkit.protocols.responses import PROTOCOL as RESPONSES
from evalkit.rewriting.adjusting import Adjuster, NotApplicable
from evalkit.rewriting.edits import Edits
from evalkit.shipped.items import Items

log = logging.getLogger("evalkit_fix")
T = TypeVar("T")
_OF_THE_OLD_BODY = (b"content-length", b"content-encoding", b"transfer-encoding")


class Fix:
    """One that changes only requests. `settings` are a strategy's as a run stores them. `http` is httpx or httpx2."""

    def __init__(self, settings: Json) -> None:
        edits = Edits(
            settings.get("replace_system"),
            tuple(settings.get("remove_system", ())),
            tuple(settings.get("hide_tools", ())),
            settings.get("descriptions", {}),
            settings.get("max_result_tokens"),
        )
        system, serial, cache = settings.get("system", ""), settings.get("serial", False), settings.get("cache", False)
        self.items = Items()
        self.adjuster = Adjuster(system, serial, edits, cache, self.items.once)

    def sender(self, http: Any, inner: Any, vendor: str) -> Callable[..., Any]:
        """What takes the place of `inner.send`, blocking or async."""

        def send(request: Any, **options: Any) -> Any:
            body = self.rewritten(vendor, request, self._changed)
            return inner.send(self.request_with(body, http, request) if body else request, **options)

        return send

    def _changed(self, protocol: WireProtocol, body: Json) -> Json | None:
        adjusted = self.adjuster.adjusted(protocol, body)
        return None if adjusted == body else adjusted

    def rewritten(self, vendor: str, request: Any, rewrite: Callable[[WireProtocol, Json], T]) -> T | None:
        """None for a request that goes as it is. No log holds what a request says."""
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
            body = self.items.loads(request.content)
            return rewrite(protocol, body) if protocol.codec.history_field in body else None
        except Exception as error:  # the agent must go on, whatever this makes of its request
            why = error if isinstance(error, NotApplicable) else type(error).__name__
            log.warning("A request went without the fix: %s", why)
            return None

    def request_with(self, body: Json, http: Any, like: Any) -> Any:
        content = self.items.dumps(body)
        return http.Request("POST", like.url, headers=headers_of(like), content=content, extensions=like.extensions)


def headers_of(message: Any) -> list[tuple[bytes, bytes]]:
    """For the same request or response with another body."""
    return [(name, value) for name, value in message.headers.raw if name.lower() not in _OF_THE_OLD_BODY]
