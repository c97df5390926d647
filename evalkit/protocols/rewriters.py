"""Edits someone else's requests and responses in place, one rewriter per protocol. Interactions has none."""

from evalkit.protocols.chat.rewriter import ChatRewriter
from evalkit.protocols.generate_content.rewriter import GenerateContentRewriter
from evalkit.protocols.messages.rewriter import MessagesRewriter
from evalkit.protocols.responses.rewriter import ResponsesRewriter
from evalkit.protocols.rewriter import Rewriter

REWRITERS: dict[str, Rewriter] = {
    "chat": ChatRewriter(),
    "responses": ResponsesRewriter(),
    "messages": MessagesRewriter(),
    "generate-content": GenerateContentRewriter(),
}
