"""Builds a conversation from a log of events, in the order in which they happened."""

from collections.abc import Iterator
from typing import Any

from evalkit.json_values import Json
from evalkit.messages import Message
from evalkit.traces.observed import Conversation, ObservedRequest, PassedOver, Returned
from evalkit.traces.reminders import split_off_injected
from evalkit.trial import Turn, read_block

_LONGEST_SILENT_REQUEST_S = 600


class Session:
    """Tell it what was said and done, and yield from `finish`. Times are seconds since 1970, or None."""

    def __init__(self, source: str, conversation_id: Any = None, *, model: Any = "", provider: Any = "") -> None:
        self.rounds: list[ObservedRequest] = []
        stated = str(conversation_id) if conversation_id else None
        self.conversation = Conversation(source, self.rounds, stated, holds_only_news=True)
        self.model, self.provider, self.system = str(model or ""), str(provider or ""), ""
        self.tools: list[Json] = []
        self._said: list[str] = []  # since the last reply, as are the next three
        self._injected: list[str] = []
        self._heard_at: float | None = None
        self._forgets = 0
        self._replies: dict[str, Turn] = {}
        self._calls: dict[str, tuple[ObservedRequest, int]] = {}  # with each one's place among the blocks
        self.turns = 0

    def user_says(self, text: str, at: float | None = None) -> None:
        """What the harness wrapped in its tags is not the user's."""
        words, injected = split_off_injected(text)
        if words or not injected:
            self._said.append(words)
        self.harness_says(injected, at)

    def harness_says(self, text: str, at: float | None = None) -> None:
        if text:
            self._injected.append(text)
        self._heard_at = at or self._heard_at

    def forget(self, turns: int | None = None) -> None:
        """The context loses its last turns, as in a rewind, or else all of them, as in a compaction."""
        self._forgets = self.turns if turns is None else max(turns, self._forgets)

    def has_reply(self, reply_id: str) -> bool:
        return reply_id in self._replies

    def model_replies(self, text: str = "", at: float | None = None, *, reply_id: Any = None) -> Turn:
        """Gives the turn, for its tokens to be set. The id of the latest reply adds to that one.

        `at` is when the reply ended. An id must be unique among all logs, since a reply that two hold counts once.
        """
        reply_id = str(reply_id) if reply_id else None
        if reply_id is None or (turn := self._replies.get(reply_id)) is None:
            turn = self._begin_a_turn(reply_id, at)
        turn.text += f"\n\n{text}" if turn.text and text else text
        if at and (current := self.rounds[-1]).turn is turn:
            current.end = at
        return turn

    def _begin_a_turn(self, reply_id: str | None, at: float | None) -> Turn:
        turn = Turn(injected="\n".join(self._injected) or None, forgets=self._forgets)
        start, previous = self._heard_at, self.rounds[-1].end if self.rounds else None
        if previous and at and not (start and start >= previous):
            start = previous if at - previous < _LONGEST_SILENT_REQUEST_S else at
        history, source = [Message.said("user", each) for each in self._said], self.conversation.source
        current = ObservedRequest(history, turn, source, "log", model=self.model, provider=self.provider, start=start)
        current.system, current.tools, current.response_id, current.returned = self.system, self.tools, reply_id, {}
        self.rounds.append(current)
        if reply_id:
            self._replies[reply_id] = turn
        self._said, self._injected, self._forgets = [], [], 0
        self.turns += 1
        return turn

    def model_calls(self, name: Any, arguments: Any, call_id: Any = None) -> str:
        """In the latest reply. Gives the id by which `tool_returns` knows the call."""
        current = next(each for each in reversed(self.rounds) if each.turn)
        assert current.turn is not None
        blocks, stated = current.turn.blocks, str(call_id) if call_id else None
        key = stated or f"{len(self.rounds)}.{len(blocks)}"
        if key not in self._calls or self._calls[key][0] is not current:  # a line may be logged twice
            self._calls[key] = current, len(blocks)
            blocks.append(read_block(str(name or ""), "" if arguments is None else arguments, stated))
            current.turn.stop = "tool_calls"
        return key

    def tool_returns(self, call_id: Any, returned: Returned) -> None:
        if found := self._calls.get(str(call_id)):
            current, position = found
            assert current.returned is not None
            current.returned[position] = returned
        self._heard_at = max(returned.end or 0, self._heard_at or 0) or None

    def request_fails(self, why: str) -> None:
        self.rounds.append(ObservedRequest([], None, self.conversation.source, "log", failure=why, model=self.model))

    def finish(self) -> Iterator[Conversation | PassedOver]:
        answered = [(each, each.turn) for each in self.rounds if each.turn]
        has_usage = any(turn.input_tokens for _, turn in answered)
        for current, turn in answered:
            if current.start and current.end:
                turn.model_s = round(max(current.end - current.start, 0), 6)
            if has_usage and not turn.input_tokens:  # or one gap would hide the cost of a whole session
                turn.input_tokens = turn.output_tokens = turn.cached_tokens = 0
                current.is_undercounted = True
        yield self.conversation if answered else PassedOver("session with no request")
