"""Reads a message log: one whole conversation, in which each message of the model stands for a request."""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any

from evalkit.json_values import Json, first
from evalkit.messages import Message, plain_text
from evalkit.protocols.definitions import definitions_in, system_of
from evalkit.traces.format import Entry, Format, Found
from evalkit.traces.logged import ID_KEYS, Logged, are_messages, is_a_message, message_lists, read_logged
from evalkit.traces.observed import Conversation, ObservedRequest, PassedOver, Unreadable
from evalkit.traces.outcomes import outcome_among
from evalkit.traces.replies import moment, read_usage, turn_of
from evalkit.trial import Turn

_SAME_PROMPT = 30  # characters, since the rest may hold a name or a date


class MessageLog(Format):
    """A list of messages, an object that holds one, or one message an entry."""

    name, order = "messages", 90

    @staticmethod
    def claims(value: Any) -> bool:
        if isinstance(value, dict):
            return is_a_message(value) or bool(message_lists(value))
        return isinstance(value, list) and are_messages(value)

    @staticmethod
    def needs_its_array(value: Any) -> bool:
        return is_a_message(value)

    def read(self, entry: Entry) -> Iterator[Found]:
        if is_a_message(entry.value):
            self.shelf.put(str(first(entry.value, *ID_KEYS)), entry.value)
            return
        messages, around = _messages_of(entry.value)
        for each in (part for own in _by_conversation(messages) for part in _from_each_start(own)):
            conversation = read_transcript(each, around, self.source)
            yield conversation if conversation.rounds else PassedOver("unanswered conversation")

    def finish(self) -> Iterator[Entry]:
        return map(Entry, self.shelf.take())


def _messages_of(transcript: Any) -> tuple[list[Any], Json]:
    """Its messages, and the object that they are in."""
    if isinstance(transcript, list):
        return transcript, {}
    found = message_lists(transcript)
    if "messages" in found and len(found) > 1 and all(len(each) <= len(found["messages"]) for each in found.values()):
        found = {"messages": found["messages"]}
    if found.keys() == {"input", "output"}:
        return [*found["input"], *found["output"]], transcript
    if len(found) > 1:
        raise Unreadable(
            "it has messages under both '{}' and '{}'. Keep one, or put each on a line of its own".format(*found)
        )
    return next(iter(found.values())), transcript


def _by_conversation(items: list[Any]) -> list[list[Any]]:
    """A table of messages may hold many, each row with its conversation's id."""
    ids = [first(item, *ID_KEYS) if isinstance(item, dict) and "parts" not in item else None for item in items]
    if None in ids:
        return [items]
    groups: dict[str, list[Any]] = {}
    for stated, item in zip(ids, items, strict=True):
        groups.setdefault(str(stated), []).append(item)
    return list(groups.values())


def _from_each_start(items: list[Any]) -> list[list[Any]]:
    """Conversations may run together, each from the same system prompt, after the model has had the last word."""
    roles = [item.get("role") if isinstance(item, dict) else None for item in items]
    starts = [
        position
        for position in range(2, len(items))
        if roles[0] == roles[position] in ("system", "developer")
        and roles[position - 1] == "assistant"
        and plain_text(items[position])[:_SAME_PROMPT] == plain_text(items[0])[:_SAME_PROMPT]
    ]
    return [items[start:end] for start, end in itertools.pairwise([0, *starts, len(items)])]


def read_transcript(items: Sequence[Any], around: Json, source: str) -> Conversation:
    logged = [read_logged(item) for item in items]
    system, model = system_of(around), first(around, "model", "model_name")
    tools = definitions_in(first(around, "tools", "functions"))
    rounds: list[ObservedRequest] = []
    news: list[Message] = []
    said = _each_reply_together([each for each in logged if each.message or each.system])
    for is_the_model, group in itertools.groupby(said, lambda each: each.message and each.message.role == "assistant"):
        if not is_the_model:
            for each in group:
                system = each.system if each.message and each.system else system or each.system
                if each.message:
                    news.append(each.message)
            continue
        for reply in _replies(list(group)):
            messages = [each.message for each in reply if each.message]
            current = ObservedRequest(
                news, turn_of(messages), source, "log", model=str(model or ""), system=system, tools=tools
            )
            _read_details(max(reversed(reply), key=_output_tokens).fields, current)
            rounds.append(current)
            news = messages
    stated = first(around, *ID_KEYS) or next(filter(None, (first(each.fields, *ID_KEYS) for each in logged)), None)
    conversation = Conversation(source, rounds, stated and str(stated), news, holds_only_news=True)
    conversation.outcome = outcome_among(around.items())
    if isinstance(usage := around.get("usage"), dict):
        read_usage(total := Turn(), usage)
        conversation.total = total if total.input_tokens else None
    return conversation


def _each_reply_together(items: list[Logged]) -> list[Logged]:
    """A reply may be a line for each block, all with one id, and results may fall between them."""
    latest: tuple[object, int] = (None, 0)  # its id, and the position of its first line
    places = []
    for position, each in enumerate(items):
        place = position
        if each.message and each.message.role == "assistant":
            name = str(each.fields.get("id"))
            is_more = (
                name == latest[0]
                and name.startswith("msg_")
                and items[latest[1]].fields.get("usage") is not None
                and _input_of(each) == _input_of(items[latest[1]])
            )
            latest = latest if is_more else (name, position)
            place = latest[1]
        places.append(place)
    return [each for _, each in sorted(zip(places, items, strict=True), key=lambda pair: pair[0])]


def _replies(items: list[Logged]) -> list[list[Logged]]:
    """Items side by side are one message, unless each has a usage of its own."""
    has_own_usage = all(first(each.fields, "usage", "usage_metadata") for each in items)
    are_apart = has_own_usage and len({str(each.fields.get("id") or id(each)) for each in items}) > 1
    return [[each] for each in items] if are_apart else [items]


def _input_of(item: Logged) -> list[Any]:
    return [value for name, value in (item.fields.get("usage") or {}).items() if "input" in name]


def _output_tokens(item: Logged) -> int:
    return int((item.fields.get("usage") or {}).get("output_tokens") or 0)


def _read_details(fields: Json, current: ObservedRequest) -> None:
    """What pydantic-ai, LangChain and a stored Anthropic response keep with a message."""
    metadata, turn = fields.get("response_metadata") or {}, current.turn
    assert turn is not None
    current.model = str(first(fields, "model_name", "model") or first(metadata, "model_name", "model") or current.model)
    current.provider = str(fields.get("provider_name") or metadata.get("model_provider") or "")
    read_usage(turn, first(fields, "usage_metadata", "usage") or metadata.get("token_usage") or {})
    current.start, current.end = moment(fields.get("request_timestamp")), moment(fields.get("timestamp"))
    if current.start and current.end:
        turn.model_s = round(max(current.end - current.start, 0), 6)


FORMAT = MessageLog
