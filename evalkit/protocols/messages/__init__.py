"""Anthropic's Messages API."""

import re

from evalkit.json_values import Json
from evalkit.protocols.messages.codec import MessagesCodec
from evalkit.protocols.messages.rewriter import MessagesRewriter
from evalkit.protocols.protocol import WireProtocol


def _claims(request: Json, response: bytes) -> bool:
    is_anthropics = re.search(rb'"(stop_reason|message_start)"|"type": ?"error"', response)
    return "messages" in request and bool(is_anthropics) and b'"choices"' not in response


PROTOCOL = WireProtocol(
    name="messages",
    provider="anthropic",
    vendor="anthropic",
    path="/v1/messages",
    endings="/messages|/claude[^/]*:(stream)?rawpredict|/model/[^/]*anthropic[^/]*/invoke",
    codec=MessagesCodec(),
    rewriter=MessagesRewriter(),
    default_model="claude-haiku-5-5",
    claims=_claims,
)
