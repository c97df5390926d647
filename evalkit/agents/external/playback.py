"""Answers a real agent from a cassette. Its requests may come in any order, but must be the recorded ones."""

import json
from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

from evalkit.redaction.recovery import Recovery
from evalkit.store.cassette_folder import difference
from evalkit.transport.exchange import Exchange


class AgentPlayback:
    """Stands in for the model, and reports a request that was not recorded."""

    def __init__(self, exchanges: list[Exchange], secrets: Recovery, on_miss: Callable[[str], None]) -> None:
        self._secrets, self._on_miss = secrets, on_miss
        self._left = [(self._question(each), each) for each in exchanges]
        self.played: list[Exchange] = []

    def _question(self, exchange: Exchange) -> tuple[str, str, Any]:
        text = exchange.request_body.decode(errors="replace")
        try:
            body = json.loads(text)
        except ValueError:
            body = None  # a form's boundary is new each time
        return exchange.method, urlsplit(exchange.url).path.rpartition("/")[2], body

    async def respond(self, exchange: Exchange) -> None:
        asked = self._question(exchange)
        questions = [question for question, _ in self._left]
        fitting = (
            n for n, each in enumerate(questions) if each[:2] == asked[:2] and self._secrets.fits(each[2], asked[2])
        )
        number = questions.index(asked) if asked in questions else next(fitting, None)
        if number is None:
            exchange.failure = "this request was not recorded"
            self._on_miss(self._miss(asked))
            return
        self.played.append(recorded := self._left.pop(number)[1])
        exchange.status, exchange.headers, exchange.failure = recorded.status, recorded.headers, recorded.failure
        for at, chunk in recorded.chunks:  # the agent's tools need what the model passed on to them
            exchange.receive(self._secrets.revealed(chunk), at)

    def _miss(self, asked: tuple[str, str, Any]) -> str:
        alike = [question for question, _ in self._left if question[:2] == asked[:2]] or [
            each for each, _ in self._left
        ]
        if not alike:
            news = difference(self._question(self.played[-1])[2] if self.played else None, asked[2])
            return f"Cassette miss: the agent made more requests than were recorded. Beside the last:\n{news}"
        then, now = (alike[0][2], asked[2]) if alike[0][:2] == asked[:2] else (alike[0][:2], asked[:2])
        number, shown = len(self.played) + 1, difference(then, self._secrets.as_stored(then, now))
        return f"Cassette miss: the agent's request {number} differs from the recorded one.\n{shown}"
