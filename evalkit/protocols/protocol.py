"""What a protocol is. To add one, put a folder or a file here that sets `PROTOCOL`."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Literal
from urllib.parse import unquote

from evalkit.json_values import Json
from evalkit.plugins import declared_in
from evalkit.protocols.codec import Codec
from evalkit.protocols.rewriter import Rewriter

VendorName = Literal["openai", "anthropic", "gemini"]


@dataclass(frozen=True)
class WireProtocol:
    """One wire format. With this, runs can send it, the proxy can pass it on, and audits can read it."""

    name: str
    provider: str  # as in `-m PROVIDER:NAME`
    vendor: VendorName  # whose SDK, keys and base URL carry it
    path: str  # that a request is posted to, after the base URL. It may hold `{model}`
    endings: str  # a pattern for the end of every path that speaks it, in lower case
    codec: Codec
    rewriter: Rewriter | None = None  # without one, the proxy only passes requests through
    stream_path: str | None = None  # where it is not the same
    default_model: str | None = None
    claims: Callable[[Json, bytes], bool] = lambda request, response: False  # an exchange logged with no address


@cache
def protocols() -> dict[str, WireProtocol]:
    return {each.name: each for each in declared_in(str(__package__), "PROTOCOL")}


def protocol_at(path: str) -> WireProtocol | None:
    """None for a path at which no model answers."""
    path = unquote(path).lower().rstrip("/")
    return next((each for each in protocols().values() if re.search(f"(?:{each.endings})$", path)), None)
