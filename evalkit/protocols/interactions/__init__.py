"""Gemini's Interactions API."""

import re

from evalkit.json_values import Json
from evalkit.protocols.gemini import DEFAULT_MODEL
from evalkit.protocols.interactions.codec import InteractionsCodec
from evalkit.protocols.protocol import WireProtocol


def _claims(request: Json, response: bytes) -> bool:
    return "input" in request and bool(re.search(rb'"(steps|event_type)":|"object": ?"interaction"', response))


PROTOCOL = WireProtocol(
    name="interactions",
    provider="gemini-interactions",
    vendor="gemini",
    path="interactions",
    endings="/interactions",
    codec=InteractionsCodec(),
    default_model=DEFAULT_MODEL,
    claims=_claims,
)
