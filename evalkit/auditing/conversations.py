"""Rebuilds conversations from exchanges, which may be interleaved, retried or mixed with other services' calls."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote, urlsplit

from evalkit.auditing.traffic import Traffic, read_traffic
from evalkit.messages import Message, Request, Text, ToolResult, ToolUse, all_of
from evalkit.providers.codecs import CODECS
from evalkit.providers.codecs.base import Reply, legal_name
from evalkit.providers.failures import AttemptFailed
from evalkit.providers.response import read_response
from evalkit.strategies.answering import BlockReader
from evalkit.trace import Block, Json

Thread = tuple[tuple[str, str], ...]  # what the user said and which tools were called, in order

_PATHS = {
    "chat": r"/chat/completions$",
    "responses": r"/responses$",
    "messages": r"/messages$|/claude[^/]*:(stream)?rawpredict$|/model/[^/]*anthropic[^/]*/invoke$",
    "generate-content": r":(stream)?generatecontent$",
    "interactions": r"/interactions$",
}
_BODY_FIELDS = {"chat": "messages", "messages": "messages", "generate-content": "contents"}


@dataclass
class Round:
    """One request, and its reply unless it failed."""

    place: str
    request: Json
    history: Request
    reply: Reply | None
    turn: int = 0


@dataclass(eq=False)
class Conversation:
    source: str
    number: int
    protocol: str
    model: str
    rounds: list[Round] = field(default_factory=list)
    failed: list[Round] = field(default_factory=list)


@dataclass
class Reading:
    conversations: list[Conversation] = field(default_factory=list)
    other_calls: int = 0
    problems: list[str] = field(default_factory=list)


def read_conversations(path: Path) -> Reading:
    reading, linker = Reading(), _Linker()
    for traffic in read_traffic(path):
        protocol = _protocol(traffic)
        if traffic.problem:
            reading.problems.append(f"{path}, {traffic.place}: it cannot be read ({traffic.problem}).")
        elif protocol is None:
            reading.other_calls += 1
        else:
            try:
                current = _round(traffic, protocol)
            except (ValueError, LookupError, TypeError, AttributeError) as error:
                reading.problems.append(f"{path}, {traffic.place}: it is not in the form of {protocol} ({error}).")
                continue
            conversation = linker.continued_by(current)
            if conversation is None:
                conversation = Conversation(
                    str(path), len(reading.conversations) + 1, protocol, _model(traffic, current)
                )
                reading.conversations.append(conversation)
            if current.reply and not conversation.rounds:
                conversation.model = _model(traffic, current)
            linker.add(conversation, current)
    return reading


def _protocol(traffic: Traffic) -> str | None:
    request = traffic.request
    if not isinstance(request, dict):
        return None
    if traffic.url:
        path = unquote(urlsplit(traffic.url).path).lower().rstrip("/")
        protocol = next((name for name, ending in _PATHS.items() if re.search(ending, path)), None)
        return protocol if protocol and _BODY_FIELDS.get(protocol, "input") in request else None
    if "contents" in request:
        return "generate-content"
    if "messages" in request:
        is_anthropic = (
            re.search(rb'"(stop_reason|message_start)"|"type": ?"error"', traffic.response)
            and b'"choices"' not in traffic.response
        )
        return "messages" if is_anthropic else "chat"
    if "input" in request and not re.search(rb'"object": ?"(embedding|list)"', traffic.response[:300]):
        return (
            "interactions"
            if re.search(rb'"(steps|event_type)":|"object": ?"interaction"', traffic.response)
            else "responses"
        )
    return None


def _round(traffic: Traffic, protocol: str) -> Round:
    codec = CODECS[protocol]
    current = Round(traffic.place, traffic.request, codec.read_request(traffic.request), None)
    try:
        current.reply = read_response(codec, traffic.status, {}, traffic.response)
    except AttemptFailed as failure:
        if failure.unreadable:
            raise ValueError(str(failure)) from None
    else:
        current.reply.turn.model_s = traffic.elapsed_s
    return current


def _model(traffic: Traffic, current: Round) -> str:
    in_url = re.search(r"/(?:models|deployments)/([^/:?]+)", traffic.url)
    return str(
        (current.reply and current.reply.model) or current.request.get("model") or (in_url[1] if in_url else "unknown")
    )


def _thread(messages: list[Message]) -> Thread:
    thread = []
    for message in messages:
        for content in message.content:
            if isinstance(content, ToolUse):
                thread.append(("call", legal_name(content.name)))
            elif isinstance(content, Text) and message.role == "user" and content.text.strip():
                thread.append(("user", content.text.strip()))
    return tuple(thread)


def after_the_last_reply(messages: list[Message]) -> int:
    return max((position for position, each in enumerate(messages, 1) if each.role == "assistant"), default=0)


class _Linker:
    """A request continues the conversation whose last reply it holds: by response id, by call ids, or by its
    history.
    """

    def __init__(self) -> None:
        self._by_response_id: dict[str, Conversation] = {}
        self._by_call_id: defaultdict[str, list[Conversation]] = defaultdict(list)
        self._by_thread: defaultdict[Thread, list[Conversation]] = defaultdict(list)
        self._unanswered: dict[Thread, Conversation] = {}

    def continued_by(self, current: Round) -> Conversation | None:
        history, messages = current.history, current.history.messages
        if history.previous_id:
            return self._by_response_id.get(history.previous_id)
        if retried := self._unanswered.get(_thread(messages)):
            return retried
        if not (replied := after_the_last_reply(messages)):
            return None
        ids = {call.id for call in all_of(ToolUse, messages) if call.id}
        candidates = self._by_thread.get(_thread(messages[:replied]), [])
        by_id = [each for call in all_of(ToolUse, messages)[::-1] for each in self._by_call_id.get(call.id or "", ())]
        waiting = [
            each
            for each in [*candidates, *by_id]
            if len(each.rounds[-1].history.messages) < len(messages) or each not in candidates
        ]
        for conversation in waiting:
            if ids.intersection(block.provider_id for block in _blocks(conversation)):
                return conversation
        # With no ids to go by, the conversation whose results this request repeats, then the one that has waited
        # longest.
        results = [result.value for result in all_of(ToolResult, messages)]
        unnamed = [each for each in waiting if each in candidates]
        return max(unnamed, key=lambda each: _shared_start(results, each), default=None)

    def add(self, conversation: Conversation, current: Round) -> None:
        thread, reply = _thread(current.history.messages), current.reply
        if reply is None:
            current.turn = len(conversation.rounds) + 1
            conversation.failed.append(current)
            self._unanswered[thread] = conversation
            return
        self._unanswered.pop(thread, None)
        if conversation.rounds:
            earlier = self._by_thread[_thread_after(conversation)]
            earlier[:] = [each for each in earlier if each is not conversation]
        conversation.rounds.append(current)
        current.turn = len(conversation.rounds)
        _unwrap(current, reply)
        self._by_thread[_thread_after(conversation)].append(conversation)
        if reply.response_id:
            self._by_response_id[reply.response_id] = conversation
        for block in reply.turn.blocks:
            if block.provider_id:
                self._by_call_id[block.provider_id].append(conversation)


def _blocks(conversation: Conversation) -> list[Block]:
    reply = conversation.rounds[-1].reply
    return reply.turn.blocks if reply else []


def _thread_after(conversation: Conversation) -> Thread:
    return (
        *_thread(conversation.rounds[-1].history.messages),
        *(("call", legal_name(b.name)) for b in _blocks(conversation)),
    )


def _shared_start(results: list[object], conversation: Conversation) -> bool:
    earlier = [result.value for result in all_of(ToolResult, conversation.rounds[-1].history.messages)]
    return results[: len(earlier)] == earlier


def _unwrap(current: Round, reply: Reply) -> None:
    reader = BlockReader(None, None)
    for position, block in enumerate(reply.turn.blocks, 1):
        block.id = f"t{current.turn}b{position}"
        reply.turn.calls += reader.read(block).calls
