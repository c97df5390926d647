"""What a conversation's client did that breaks tool loops."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from evalkit.messages import Message, ToolResult, ToolUse, all_of, use_of
from evalkit.protocols.codec import Codec
from evalkit.protocols.protocol import protocols
from evalkit.text import count
from evalkit.traces.observed import ObservedRequest

Fault = tuple[str, str]  # its kind and its detail


def faults_in(current: ObservedRequest, earlier: ObservedRequest | None, turn: int) -> Iterator[Fault]:
    """A span's history is its instrument's retelling, so only the wire's can be at fault."""
    if current.serial:
        yield "parallel_disabled", "The request switches parallel tool calls off."
    if current.protocol:
        yield from _pairing(protocols()[current.protocol].codec, current, earlier)
    # Only a message with calls has to come back signed, and only if the server does not hold it.
    if current.protocol and earlier and earlier.turn and earlier.turn.blocks and not current.previous_id:
        referred = (each for item, each in earlier.signatures_by_reference.items() if item in current.references_sent)
        if dropped := earlier.signatures_given.difference(current.signatures_sent, *referred):
            left_out = count(len(dropped), "reasoning signature")
            yield "dropped_signature", f"The request leaves out {left_out} of turn {turn - 1}."


def faults_in_a_log(news: list[Message], turn: int) -> Iterator[Fault]:
    """`news` is a message of the model, and what came before its next."""
    for each in _rounds_of_calls(news):
        by_id = all(call.id for call in each.calls) and all(result.id for result in each.results)
        if by_id or len(each.calls) != len(each.results):
            yield from _unpaired(each, f"of turn {turn - 1}", by_id=by_id)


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


def _unpaired(each: _CallsAndResults, where: str, *, by_id: bool) -> Iterator[Fault]:
    asked = Counter(call.id if by_id else call.name for call in each.calls)
    answered = Counter(result.id if by_id else result.name for result in each.results)
    for name in asked - answered:
        yield "call_without_result", f"The call '{name}' {where} has no result."
    for name in answered - asked:
        yield "result_without_call", f"The result for '{name}' {where} answers no call."


def _pairing(codec: Codec, current: ObservedRequest, earlier: ObservedRequest | None) -> Iterator[Fault]:
    history = current.history
    sent = earlier.turn.blocks if earlier and earlier.turn else []
    if current.previous_id:
        if earlier is None:
            return  # the calls are on the server, in a response that this file does not hold
        history = [Message("assistant", tuple(map(use_of, sent))), *history]
    rounds = _rounds_of_calls(history)
    for number, each in enumerate(rounds, 1):
        results, where = each.results, f"in round {number} of the history"
        if [call.id for call in each.calls] != [result.id for result in results] or not results[0].id:
            # Gemini pairs by name and position, whatever ids a client makes up.
            by_id = codec.id_field is not None or (
                all(call.id for call in each.calls) and all(result.id for result in results)
            )
            yield from _unpaired(each, where, by_id=by_id)
        messages = len(each.messages_with_results)
        if codec.results_share_a_message and messages > 1:
            yield (
                "split_results",
                f"The {len(results)} results {where} are split over {messages} messages. Send them in one.",
            )
        elif each.interrupted and codec.results_come_first:
            yield "split_results", f"Other text comes before a result {where}. Send the results first, together."
    # A client may also rewrite one parallel message as several turns of a call and its result.
    if len(sent) > 1 and len(rounds) > 1 and all(block.provider_id for block in sent):
        ids = {block.provider_id for block in sent}
        before = sum(call.id in ids for call in all_of(ToolUse, earlier.history)) if earlier else 0
        if not before and (spread := sum(any(call.id in ids for call in each.calls) for each in rounds)) > 1:
            yield (
                "split_results",
                f"The {len(sent)} calls of one message go back as {spread} separate turns. Send them as they came.",
            )
