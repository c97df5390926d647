"""OpenAI's Responses API."""

import re

from evalkit.json_values import Json
from evalkit.protocols.protocol import WireProtocol
from evalkit.protocols.responses.codec import ResponsesCodec
from evalkit.protocols.responses.rewriter import ResponsesRewriter


def _claims(request: Json, response: bytes) -> bool:
    """Embeddings and moderations take an `input` too. So does Interactions, which is asked first."""
    is_no_turn = re.search(rb'"object": ?"(embedding|list)"|"flagged":', response[:300])
    return "input" in request and not is_no_turn


PROTOCOL = WireProtocol(
    name="responses",
    provider="openai",
    vendor="openai",
    path="/responses",
    endings="/responses",
    codec=ResponsesCodec(),
    rewriter=ResponsesRewriter(),
    default_model="gpt-6-luna",
    claims=_claims,
)
