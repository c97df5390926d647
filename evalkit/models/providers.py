"""The names that `-m` takes, and the vendors behind them."""

import os
from dataclasses import dataclass

from evalkit.protocols.protocol import WireProtocol, protocols


@dataclass(frozen=True)
class Vendor:
    """Where its clients look for a key and an address."""

    key_variables: tuple[str, ...]
    url_variables: tuple[str, ...]  # in the order in which frameworks prefer them. Its own SDK reads the last
    default_url: str
    suffix: str = ""  # which its clients expect in the variable


@dataclass(frozen=True)
class Provider:
    """A protocol, with the model and the endpoint to use if none is named."""

    protocol: WireProtocol
    default_model: str | None
    default_endpoint: str | None = None


VENDORS = {
    "openai": Vendor(("OPENAI_API_KEY",), ("OPENAI_API_BASE", "OPENAI_BASE_URL"), "https://api.openai.com/v1", "/v1"),
    "anthropic": Vendor(
        ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"),
        ("ANTHROPIC_API_URL", "ANTHROPIC_API_BASE", "ANTHROPIC_BASE_URL"),
        "https://api.anthropic.com",
    ),
    "gemini": Vendor(
        ("GOOGLE_API_KEY", "GEMINI_API_KEY"),
        ("GEMINI_API_BASE", "GOOGLE_GEMINI_BASE_URL"),
        "https://generativelanguage.googleapis.com",
    ),
}
PROVIDERS = {each.provider: Provider(each, each.default_model) for each in protocols().values()}
PROVIDERS["ollama"] = Provider(protocols()["chat"], None, "http://127.0.0.1:11434/v1")


def url_in_the_environment(vendor: str) -> str | None:
    """As the vendor's own SDK would find it."""
    return os.environ.get(VENDORS[vendor].url_variables[-1])


def key_variable(vendor: str) -> str | None:
    """The first of its variables that holds a key."""
    return next((name for name in VENDORS[vendor].key_variables if os.environ.get(name, "").strip()), None)
