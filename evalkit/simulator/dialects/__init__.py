"""The server's side of each protocol."""

from evalkit.simulator.dialects.anthropic import Messages
from evalkit.simulator.dialects.base import Dialect
from evalkit.simulator.dialects.gemini import GenerateContent, Interactions
from evalkit.simulator.dialects.openai import Chat, Responses

_BY_ENDING: dict[tuple[str, ...], Dialect] = {
    ("/chat/completions",): Chat(),
    ("/responses",): Responses(),
    ("/messages", "awPredict"): Messages(),
    ("enerateContent",): GenerateContent(),
    ("/interactions",): Interactions(),
}


def dialect_at(url: str) -> Dialect:
    path = url.partition("?")[0]
    return next(dialect for endings, dialect in _BY_ENDING.items() if path.endswith(endings))


def is_a_turn(url: str) -> bool:
    return any(url.partition("?")[0].endswith(endings) for endings in _BY_ENDING)
