"""Answers one trial's requests in process. Its latencies, token counts and cache are made up."""

import asyncio
import json

from evalkit.json_values import Json
from evalkit.simulator.behaviours import Message, Solution, script
from evalkit.simulator.cache import CHARACTERS_PER_TOKEN, PrefixCache, without_marks
from evalkit.simulator.dialects import dialect_at
from evalkit.simulator.dialects.base import Dialect, Outgoing, Progress, Rejected, read_request
from evalkit.transport.exchange import Exchange

_FIRST_TOKEN_S = 0.3
_TOKEN_S = 0.01


class SimulatedEndpoint:
    """Like a vendor, it knows a conversation only from the history in each request."""

    def __init__(self, behaviour: str, solution: Solution, seed: str) -> None:
        self._behaviour, self._solution, self._seed = behaviour, solution, seed
        self._has_checked_tools = False  # they are the same in every request
        self._cache = PrefixCache()

    def _next_message(self, dialect: Dialect, request: Json) -> tuple[int, Message]:
        """Its number, and what it says. Raises Rejected."""
        if not self._has_checked_tools:
            dialect.check_tools(request)
            self._has_checked_tools = True
        return self._scripted(dialect, request, dialect.check_history(request, self._solution.earlier_user_messages))

    def _scripted(self, dialect: Dialect, request: Json, progress: Progress) -> tuple[int, Message]:
        messages = script(self._behaviour, self._solution, dialect.offer(request), self._seed, progress.said)
        if progress.turns_since >= len(messages):
            raise Rejected("The conversation has already ended.")
        return progress.turns + 1, messages[progress.turns_since]

    def _dialect_at(self, url: str, request: Json) -> Dialect:
        return dialect_at(url)

    def _sent(self, dialect: Dialect, request: Json, outgoing: Outgoing) -> None:
        """It keeps nothing."""

    async def respond(self, exchange: Exchange) -> None:
        dialect = dialect_at(exchange.url)
        exchange.headers = {"content-type": "application/json"}
        try:
            request = read_request(exchange.request_body)
            dialect = self._dialect_at(exchange.url, request)
            turn, message = self._next_message(dialect, request)
        except Rejected as rejection:
            exchange.status = 400
            exchange.receive(json.dumps(dialect.error(str(rejection))).encode(), 0.0)
            return
        output_tokens = 1 + len(message.text + (message.code or json.dumps(message.blocks))) // CHARACTERS_PER_TOKEN
        prompt = {name: value for name, value in request.items() if not name.startswith("stream")}
        has_marks = b'"cache_control"' in exchange.request_body
        input_tokens = len(json.dumps(without_marks(prompt) if has_marks else prompt)) // CHARACTERS_PER_TOKEN
        is_signed = dialect.wants_signatures and not message.only_resumes
        input_tokens, output_tokens = (0, 0) if message.only_resumes else (input_tokens, output_tokens)
        cached = (0, 0)
        if input_tokens and (has_marks or dialect.caches_unasked):
            cached = self._cache.use(prompt, has_to_be_asked=not dialect.caches_unasked)
        name = f"simulated-{self._behaviour}"
        outgoing = Outgoing(name, turn, message, input_tokens, output_tokens, is_signed, *cached)
        self._sent(dialect, request, outgoing)
        end_s = _FIRST_TOKEN_S + output_tokens * _TOKEN_S
        exchange.status = 200
        if request.get("stream") or "streamGenerateContent" in exchange.url:
            exchange.headers = {"content-type": "text/event-stream"}
            frames = [frame.encode() for frame in dialect.stream(outgoing)]
            step_s = (end_s - _FIRST_TOKEN_S) / len(frames)
            timed = [(_FIRST_TOKEN_S + number * step_s, frame) for number, frame in enumerate(frames, 1)]
        else:
            timed = [(end_s, json.dumps(dialect.whole(outgoing)).encode())]
        clock = asyncio.get_running_loop().time
        began = clock()
        for at, chunk in timed:
            if exchange.on_chunk or chunk is timed[-1][1]:
                await asyncio.sleep(began + at - clock())
            exchange.receive(chunk, at)
