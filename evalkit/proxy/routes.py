"""The proxy's addresses: which vendor and protocol a path stands for, and the variables that lead an SDK there."""

import os
import re
from dataclasses import dataclass
from urllib.parse import parse_qsl, unquote, urlencode

from evalkit.models.providers import VENDORS, url_in_the_environment
from evalkit.protocols.protocol import WireProtocol, protocol_at

_PATH = re.compile(rf"/({'|'.join(VENDORS)})(?:/(v\d\w*))*/(.+)")
_GEMINI_MODEL = re.compile(r"(?:models|tunedModels)/([^:]+):(\w+)")


@dataclass(frozen=True)
class Route:
    """What a request's path asks for."""

    vendor: str
    version: str | None
    path: str  # after the version, as it was sent
    query: str
    protocol: WireProtocol | None  # None for a request that is not a model's turn

    @classmethod
    def of(cls, method: str, path: str, query: str) -> "Route | None":
        parts = _PATH.fullmatch(path)
        if parts is None or {".", ".."} & set(unquote(path).replace("\\", "/").split("/")):
            return None
        protocol = protocol_at(path)
        is_a_turn = method == "POST" and protocol and protocol.vendor == parts[1]
        return cls(parts[1], parts[2], parts[3], query, protocol if is_a_turn else None)

    def with_model(self, name: str) -> str:
        """Its path, where that names a model that answers or counts."""
        in_gemini = _GEMINI_MODEL.fullmatch(unquote(self.path))
        if not in_gemini or not (self.protocol or in_gemini[2] == "countTokens"):
            return self.path
        return f"{'' if '/' in name else 'models/'}{name}:{in_gemini[2]}"

    @property
    def query_without_key(self) -> str:
        return urlencode([(name, value) for name, value in parse_qsl(self.query) if name != "key"])


def variables_for(address: str) -> dict[str, str]:
    """Those that lead a client to the proxy, and keep it working as it does without one."""
    urls = {
        variable: f"{address}/{name}{vendor.suffix}"
        for name, vendor in VENDORS.items()
        for variable in vendor.url_variables
    }
    # Behind any other address, Claude Code loads every tool's schema unless it is told that searching works.
    own_url = (url_in_the_environment("anthropic") or "").rstrip("/")
    has_its_own_way = os.environ.get("ENABLE_TOOL_SEARCH") or own_url not in ("", VENDORS["anthropic"].default_url)
    return urls if has_its_own_way else urls | {"ENABLE_TOOL_SEARCH": "true"}
