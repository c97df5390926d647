"""OpenAI's Chat Completions, as OpenAI and the compatible hosts speak it."""

from evalkit.json_values import Json
from evalkit.protocols.chat.codec import ChatCodec
from evalkit.protocols.chat.rewriter import ChatRewriter
from evalkit.protocols.messages import PROTOCOL as MESSAGES
from evalkit.protocols.protocol import WireProtocol


def _claims(request: Json, response: bytes) -> bool:
    return "messages" in request and not MESSAGES.claims(request, response)


PROTOCOL = WireProtocol(
    name="chat",
    provider="openai-chat",
    vendor="openai",
    path="/chat/completions",
    endings="/chat/completions",
    codec=ChatCodec(),
    rewriter=ChatRewriter(),
    default_model="gpt-5.4-mini",  # the newest small one that can use tools here without its reasoning switched off
    claims=_claims,
)
