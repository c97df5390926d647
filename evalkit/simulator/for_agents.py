"""The simulator as someone else's agent meets it: with side requests, stored responses, and reasoning if asked."""

import copy
import json

from evalkit.json_values import Json
from evalkit.simulator.behaviours import Invocation, Message, Solution, as_a_line
from evalkit.simulator.dialects import dialect_at, is_a_turn
from evalkit.simulator.dialects.base import Dialect, Outgoing, Rejected
from evalkit.simulator.endpoint import SimulatedEndpoint
from evalkit.transport.exchange import Exchange

_SIDE_ANSWER = "Simulated reply to a request that offers none of the case's tools."
_FIRST_SIDE_TURN = 1000  # so that its ids are not the conversation's


class EndpointForAgents(SimulatedEndpoint):
    """Also answers side requests, and keeps stored responses."""

    def __init__(self, behaviour: str, solution: Solution, seed: str) -> None:
        super().__init__(behaviour, solution, seed)
        self._blocks: dict[int, list[Invocation]] = {}  # that it sent, by turn
        self._stored: dict[str, list[Json]] = {}  # each response's history, with its own output
        self._side_turn = _FIRST_SIDE_TURN

    async def respond(self, exchange: Exchange) -> None:
        exchange.headers = {"content-type": "application/json"}
        try:
            if is_a_turn(exchange.url):
                await super().respond(exchange)
                return
            tokens = len(exchange.request_body) // 4
            is_a_count = "token" in exchange.url.rpartition("/")[2].lower()
            exchange.status = 200 if is_a_count else 404
            body: Json = {"input_tokens": tokens, "totalTokens": tokens}
            body = body if is_a_count else {"error": {"message": "The simulator has only turns and token counts."}}
        except (LookupError, TypeError, AttributeError, ValueError) as error:
            exchange.status, body = 400, dialect_at(exchange.url).error(f"The request is malformed ({error!r}).")
        exchange.receive(json.dumps(body).encode(), 0.0)

    def _dialect_at(self, url: str, request: Json) -> Dialect:
        dialect = copy.copy(dialect_at(url))
        dialect.wants_signatures = dialect.asks_for_reasoning(request)
        if isinstance(said := request.get("input"), str):
            request["input"] = [{"type": "user_input", "role": "user", "content": said}]
        if previous := request.get("previous_response_id") or request.get("previous_interaction_id"):
            if previous not in self._stored:
                raise Rejected(f"The previous response '{previous}' was not found.")
            request["input"] = [*self._stored[previous], *request["input"]]
        return dialect

    def _next_message(self, dialect: Dialect, request: Json) -> tuple[int, Message]:
        solution, offered = self._solution, dialect.offer(request).schemas
        needed = {name for part in solution.parts for level in part.levels for name, _ in level}
        if needed and not needed & offered.keys():
            self._side_turn += 1
            return self._side_turn, Message(_SIDE_ANSWER)
        dialect.check_tools(request)
        said = dialect.user_messages(request)
        earlier = next((n for n, text in enumerate(said) if as_a_line(solution.parts[0].prompt) in as_a_line(text)), 0)
        progress = dialect.check_history(request, earlier)
        for turn, items in enumerate(progress.own, 1):
            if _blocks_in(items) != self._blocks.get(turn):
                raise Rejected(f"The calls of assistant turn {turn} are not the ones that were sent.")
        return self._scripted(dialect, request, progress)

    def _sent(self, dialect: Dialect, request: Json, outgoing: Outgoing) -> None:
        self._blocks[outgoing.turn] = outgoing.message.blocks
        if "input" in request:
            whole = dialect.whole(outgoing)
            self._stored[whole["id"]] = [*request["input"], *(whole.get("output") or whole["steps"])]


def _blocks_in(items: list[Json]) -> list[Invocation]:
    holders = ("tool_calls", "content", "parts")
    inner = [each for item in items for key in holders if isinstance(item.get(key), list) for each in item[key]]
    blocks = []
    for each in (*items, *inner):
        call = each.get("function") or each.get("functionCall") or each
        sent = [call[key] for key in ("arguments", "args", "input") if key in call]
        if "name" in call and (sent or each is not call):
            arguments = (sent or [{}])[0]
            blocks.append((call["name"], json.loads(arguments) if isinstance(arguments, str) else arguments))
    return blocks
