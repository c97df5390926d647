"""One codec per protocol. Live runs, replays and the audit all read traffic through these."""

from evalkit.providers.codecs.base import Codec
from evalkit.providers.codecs.chat import ChatCodec
from evalkit.providers.codecs.generate_content import GenerateContentCodec
from evalkit.providers.codecs.interactions import InteractionsCodec
from evalkit.providers.codecs.messages import MessagesCodec
from evalkit.providers.codecs.responses import ResponsesCodec

CODECS: dict[str, Codec] = {
    "responses": ResponsesCodec(),
    "chat": ChatCodec(),
    "messages": MessagesCodec(),
    "generate-content": GenerateContentCodec(),
    "interactions": InteractionsCodec(),
}
