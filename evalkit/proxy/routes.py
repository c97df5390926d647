"""The proxy's addresses: which vendor and protocol a path stands for, and the variables that lead an SDK there."""

import os
import re
from dataclasses import dataclass
from urllib.parse import parse_qsl, unquote, urlencode

from evalkit.models.model import PROVIDERS, Model


@dataclass(frozen=True)
class Vendor:
    provider: str  # that holds its keys' names
    url_variables: tuple[str, ...]  # in the order in which frameworks prefer them
    default_url: str
    suffix: str = ""  # which its clients expect in the variable


VENDORS = {
    "openai": Vendor("openai", ("OPENAI_API_BASE", "OPENAI_BASE_URL"), "https://api.openai.com/v1", "/v1"),
    "anthropic": Vendor(
        "anthropic", ("ANTHROPIC_API_URL", "ANTHROPIC_API_BASE", "ANTHROPIC_BASE_URL"), "https://api.anthropic.com"
    ),
    "gemini": Vendor(
        "gemini", ("GEMINI_API_BASE", "GOOGLE_GEMINI_BASE_URL"), "https://generativelanguage.googleapis.com"
    ),
}
_VENDOR_OF_SDK = {"openai": "openai", "anthropic": "anthropic", "google-genai": "gemini"}
_PATH = re.compile(rf"/({'|'.join(VENDORS)})(?:/(v\d\w*))*/(.+)")
_GEMINI_MODEL = re.compile(r"(?:models|tunedModels)/([^:]+):(\w+)")
_TURNS = {
    ("openai", "chat/completions"): "chat",
    ("openai", "responses"): "responses",
    ("anthropic", "messages"): "messages",
    ("gemini", "interactions"): "interactions",
    ("gemini", "generateContent"): "generate-content",
    ("gemini", "streamGenerateContent"): "generate-content",
}


@dataclass(frozen=True)
class Route:
    vendor: str
    version: str | None
    path: str  # after the version, as it was sent
    query: str
    protocol: str | None  # None for a request that is not a model's turn

    @classmethod
    def of(cls, method: str, path: str, query: str) -> "Route | None":
        parts = _PATH.fullmatch(path)
        if parts is None or {".", ".."} & set(unquote(path).replace("\\", "/").split("/")):
            return None
        in_gemini = _GEMINI_MODEL.fullmatch(unquote(parts[3]))
        protocol = _TURNS.get((parts[1], in_gemini[2] if in_gemini else parts[3].rstrip("/")))
        return cls(parts[1], parts[2], parts[3], query, protocol if method == "POST" else None)

    def with_model(self, name: str) -> str:
        """Its path, where that names a model that answers or counts."""
        in_gemini = _GEMINI_MODEL.fullmatch(unquote(self.path))
        if not in_gemini or not (self.protocol or in_gemini[2] == "countTokens"):
            return self.path
        return f"{'' if '/' in name else 'models/'}{name}:{in_gemini[2]}"

    @property
    def query_without_key(self) -> str:
        return urlencode([(name, value) for name, value in parse_qsl(self.query) if name != "key"])


def vendor_of(model: Model) -> str:
    return _VENDOR_OF_SDK[PROVIDERS[model.provider].sdk]


def variables_for(address: str) -> dict[str, str]:
    """Those that lead a client to the proxy, and keep it working as it does without one."""
    urls = {
        variable: f"{address}/{name}{vendor.suffix}"
        for name, vendor in VENDORS.items()
        for variable in vendor.url_variables
    }
    # Behind any other address, Claude Code loads every tool's schema unless it is told that searching works.
    has_its_own_way = os.environ.get("ENABLE_TOOL_SEARCH") or os.environ.get("ANTHROPIC_BASE_URL", "").rstrip(
        "/"
    ) not in ("", VENDORS["anthropic"].default_url)
    return urls if has_its_own_way else urls | {"ENABLE_TOOL_SEARCH": "true"}
