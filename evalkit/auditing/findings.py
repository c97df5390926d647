"""What a conversation's client or model did that breaks tool loops or wastes round trips."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from evalkit.auditing.conversations import Conversation, Round, after_the_last_reply
from evalkit.messages import Message, Text, ToolResult, ToolUse, all_of
from evalkit.providers.codecs import CODECS
from evalkit.scoring.flow import draws_on
from evalkit.text import as_text, count

_SIGNATURE_FIELDS = ("signature", "thoughtSignature", "thought_signature", "encrypted_content")


@dataclass(frozen=True)
class Finding:
    turn: int
    kind: str
    detail: str
    round_trips: int = 0  # that could be saved, at most


def findings(conversation: Conversation) -> list[Finding]:
    requests = sorted([*conversation.rounds, *conversation.failed], key=lambda each: each.turn)
    found: dict[tuple[str, str], Finding] = {}
    for current in requests:
        earlier = conversation.rounds[current.turn - 2] if current.turn > 1 else None
        for kind, detail in (
            *_pairing(conversation.protocol, current, earlier),
            *_dropped_signatures(current, earlier),
        ):
            found.setdefault((kind, detail), Finding(current.turn, kind, detail))  # a history repeats its faults
    if serial := next((each for each in requests if each.history.serial), None):
        found["parallel_disabled", ""] = Finding(
            serial.turn, "parallel_disabled", "The request switches parallel tool calls off."
        )
    return sorted([*found.values(), *_serial_runs(conversation)], key=lambda finding: finding.turn)


@dataclass
class _CallsAndResults:
    calls: list[ToolUse] = field(default_factory=list)
    results: list[ToolResult] = field(default_factory=list)
    messages_with_results: set[int] = field(default_factory=set)
    has_other_text: bool = False
    interrupted: bool = False  # other text came before the last result


def _rounds_of_calls(messages: list[Message]) -> list[_CallsAndResults]:
    rounds = [_CallsAndResults()]
    for number, message in enumerate(messages):
        if message.role == "assistant" and (rounds[-1].results or rounds[-1].has_other_text):
            rounds.append(_CallsAndResults())
        last = rounds[-1]
        for content in message.content:
            if isinstance(content, ToolUse):
                last.calls.append(content)
            elif isinstance(content, ToolResult):
                last.results.append(content)
                last.messages_with_results.add(number)
                last.interrupted |= last.has_other_text
            elif message.role == "user":
                last.has_other_text = bool(last.calls)
    return [each for each in rounds if each.calls or each.results]


def _pairing(protocol: str, current: Round, earlier: Round | None) -> Iterator[tuple[str, str]]:
    history = current.history.messages
    sent = earlier.reply.turn.blocks if earlier and earlier.reply else []
    if current.history.previous_id:
        if earlier is None:
            return  # the calls are on the server, in a response that this file does not hold
        history = [Message("assistant", tuple(ToolUse(b.provider_id, b.name, b.arguments) for b in sent)), *history]
    rounds = _rounds_of_calls(history)
    for number, each in enumerate(rounds, 1):
        calls, results = each.calls, each.results
        # Gemini pairs by name and position, whatever ids a client makes up.
        by_id = (
            all(call.id for call in calls) and all(result.id for result in results)
        ) or protocol != "generate-content"
        asked = Counter(call.id if by_id else call.name for call in calls)
        answered = Counter(result.id if by_id else result.name for result in results)
        where = f"in round {number} of the history"
        for name in asked - answered:
            yield "call_without_result", f"The call '{name}' {where} has no result."
        for name in answered - asked:
            yield "result_without_call", f"The result for '{name}' {where} answers no call."
        messages = len(each.messages_with_results)
        if CODECS[protocol].results_share_a_message and messages > 1:
            yield (
                "split_results",
                f"The {len(results)} results {where} are split over {messages} messages. Send them in one.",
            )
        elif each.interrupted and protocol in ("chat", "messages"):
            yield "split_results", f"Other text comes before a result {where}. Send the results first, together."
    # A client may also rewrite one parallel message as several turns of a call and its result.
    if len(sent) > 1 and len(rounds) > 1 and all(block.provider_id for block in sent):
        ids = {block.provider_id for block in sent}
        before = sum(call.id in ids for call in all_of(ToolUse, earlier.history.messages)) if earlier else 0
        if not before and (spread := sum(any(call.id in ids for call in each.calls) for each in rounds)) > 1:
            yield (
                "split_results",
                f"The {len(sent)} calls of one message go back as {spread} separate turns. Send them as they came.",
            )


def _signatures(value: Any) -> set[str]:
    if isinstance(value, list):
        return {found for item in value for found in _signatures(item)}
    if not isinstance(value, dict):
        return set()
    names = ("data",) if value.get("type") in ("redacted_thinking", "reasoning.encrypted") else _SIGNATURE_FIELDS
    # Clients re-encode Gemini's signatures in URL-safe base64, which the API takes as the same.
    own = {
        value[name].replace("-", "+").replace("_", "/").rstrip("=")
        for name in names
        if isinstance(value.get(name), str)
    }
    inner = _signatures(
        [
            item
            for name, item in value.items()
            if name not in ("args", "arguments") and not (name == "input" and "id" in value)
        ]
    )
    return (own | inner) - {""}


def _dropped_signatures(current: Round, earlier: Round | None) -> Iterator[tuple[str, str]]:
    """Only a message with calls has to come back signed, and only if the server does not hold it."""
    if earlier and earlier.reply and earlier.reply.turn.blocks and not current.history.previous_id:
        items = current.request.get("input")
        by_reference = (
            {item.get("id") for item in items if isinstance(item, dict)}
            if isinstance(items, list) and current.request.get("store") is not False
            else set()
        )
        signed = [
            item
            for item in earlier.reply.echo
            if not (item.get("type") == "reasoning" and item.get("id") in by_reference)
        ]
        if dropped := _signatures(signed) - _signatures(current.request):
            yield (
                "dropped_signature",
                f"The request leaves out {count(len(dropped), 'reasoning signature')} of turn {earlier.turn}.",
            )


def _serial_runs(conversation: Conversation) -> Iterator[Finding]:
    """Runs of one-call messages in which no call's arguments hold anything from the results before it in the run."""
    run: list[Round] = []
    results: list[str] = []
    for current in [*conversation.rounds, None]:
        calls = current.reply.turn.calls if current and current.reply else []
        joins = bool(run) and len(calls) == 1
        if current and joins:
            new = current.history.messages[after_the_last_reply(current.history.messages) :]
            results += [as_text(result.value) for result in all_of(ToolResult, new)]
            before = [call for each in run if each.reply for call in each.reply.turn.calls]
            earlier = [message for each in conversation.rounds[: run[0].turn] for message in each.history.messages]
            said = [each.text for each in all_of(Text, earlier)]
            said += [as_text(result.value) for result in all_of(ToolResult, earlier)]
            known = " ".join([*said, *(str(call.arguments) for call in before)])
            is_retry = any((call.name, call.arguments) == (calls[0].name, calls[0].arguments) for call in before)
            user_spoke = any(message.text.strip() for message in new)
            joins = not (is_retry or user_spoke or draws_on(calls[0].arguments, results, known))
        if not joins:
            if len(run) > 1:
                names = ", ".join(call.name for each in run if each.reply for call in each.reply.turn.calls)
                detail = (
                    f"Turns {run[0].turn} to {run[-1].turn} make one call each ({names}), and no argument comes "
                    "from an earlier result."
                )
                yield Finding(run[0].turn, "serial_calls", detail, len(run) - 1)
            run, results = [], []
        if current and len(calls) == 1:
            run.append(current)
