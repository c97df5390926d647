"""Gemini's generateContent API."""

from evalkit.protocols.gemini import DEFAULT_MODEL
from evalkit.protocols.generate_content.codec import GenerateContentCodec
from evalkit.protocols.generate_content.rewriter import GenerateContentRewriter
from evalkit.protocols.protocol import WireProtocol

PROTOCOL = WireProtocol(
    name="generate-content",
    provider="gemini",
    vendor="gemini",
    path="{model}:generateContent",
    stream_path="{model}:streamGenerateContent?alt=sse",
    endings=":(stream)?generatecontent",
    codec=GenerateContentCodec(),
    rewriter=GenerateContentRewriter(),
    default_model=DEFAULT_MODEL,
    claims=lambda request, response: "contents" in request,
)
