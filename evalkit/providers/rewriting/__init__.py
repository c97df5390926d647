"""Edits someone else's requests and responses in place, one rewriter per protocol. Interactions has none."""

from evalkit.providers.rewriting.base import Rewriter
from evalkit.providers.rewriting.chat import ChatRewriter
from evalkit.providers.rewriting.generate_content import GenerateContentRewriter
from evalkit.providers.rewriting.messages import MessagesRewriter
from evalkit.providers.rewriting.responses import ResponsesRewriter

REWRITERS: dict[str, Rewriter] = {
    "chat": ChatRewriter(),
    "responses": ResponsesRewriter(),
    "messages": MessagesRewriter(),
    "generate-content": GenerateContentRewriter(),
}
