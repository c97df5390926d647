"""One codec per protocol. Live runs, replays and the audit all read traffic through these."""

from evalkit.protocols.chat.codec import ChatCodec
from evalkit.protocols.codec import Codec
from evalkit.protocols.generate_content.codec import GenerateContentCodec
from evalkit.protocols.interactions.codec import InteractionsCodec
from evalkit.protocols.messages.codec import MessagesCodec
from evalkit.protocols.responses.codec import ResponsesCodec

CODECS: dict[str, Codec] = {
    "responses": ResponsesCodec(),
    "chat": ChatCodec(),
    "messages": MessagesCodec(),
    "generate-content": GenerateContentCodec(),
    "interactions": InteractionsCodec(),
}
