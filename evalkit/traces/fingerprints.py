"""Fingerprints of a history, by which a request finds the one that it continues."""

import hashlib
import itertools
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from evalkit.messages import Message, Text, ToolResult, ToolUse, all_of
from evalkit.protocols.codec import legal_name
from evalkit.text import as_text
from evalkit.traces.observed import ObservedRequest
from evalkit.trial import Block, read_block

SHORTEST_UNIQUE_ID = 12


@dataclass
class Marks:
    """Of a conversation as it stood after a reply, from the strictest to the loosest."""

    exact: bytes | None = None  # everything that was said
    loose: bytes | None = None  # what the user said, and which tools were called
    reply: bytes | None = None  # the reply alone, and the user's last words if it is only text
    call: str | None = None  # one of the reply's call ids
    older_call: str | None = None  # the same of the reply before, since a client may add a call of its own


class _Thread:
    def __init__(self) -> None:
        self._exact, self._loose = hashlib.blake2b(digest_size=12), hashlib.blake2b(digest_size=12)
        self._last_words = ""

    def hear(self, messages: Iterable[Message]) -> None:
        exact, loose = [], []
        for message in messages:
            for content in message.content:
                if isinstance(content, ToolUse):
                    exact.append(f"\0{content.id or ''}")
                    loose.append(f"\0{legal_name(content.name)}")
                elif isinstance(content, ToolResult):
                    exact.append(f"\1{as_text(content.value)}")
                elif message.role == "user" and (words := content.text.strip()):
                    self._last_words = words
                    exact.append(f"\2{words}")
                    loose.append(f"\2{words}")
        self._exact.update(_bytes("".join(exact)))
        self._loose.update(_bytes("".join(loose)))

    @property
    def digest(self) -> bytes:
        return self._exact.digest()

    def marks_after(self, text: str, blocks: Sequence[Block]) -> Marks:
        calls = [[legal_name(block.name), block.arguments or {}] for block in blocks]
        said = _bytes(json.dumps(calls, sort_keys=True) if blocks else f"{self._last_words}\0{text.strip()}")
        ids = [block.provider_id for block in blocks if block.provider_id]
        exact, loose = self._exact.copy(), self._loose.copy()
        exact.update(said + _bytes("".join(ids)))
        loose.update(_bytes("".join(f"\0{name}" for name, _ in calls)))
        reply = hashlib.blake2b(said, digest_size=12).digest() if blocks or text.strip() else None
        return Marks(exact.digest(), loose.digest(), reply, min(ids, default=None))


def _bytes(text: str) -> bytes:
    return text.encode(errors="surrogatepass")


def last_reply(history: Sequence[Message]) -> tuple[int, int]:
    """Where the model's last message starts and ends. Instruments may write it as several."""
    start = end = next((n for n in range(len(history), 0, -1) if history[n - 1].role == "assistant"), 0)
    while start and history[start - 1].role == "assistant":
        start -= 1
    return start, end


def marks_of(current: ObservedRequest) -> tuple[Marks, bytes, Marks]:
    """What it continues, what it asks, and what a request that continues it would hold."""
    history, thread, needs = current.history, _Thread(), Marks()
    start, end = last_reply(history)
    thread.hear(history[:start])
    if reply := history[start:end]:
        blocks = [read_block(use.name or "", use.arguments or "", use.id) for use in all_of(ToolUse, reply)]
        needs = thread.marks_after("".join(each.text for each in all_of(Text, reply)), blocks)
        older = all_of(ToolUse, history[slice(*last_reply(history[:start]))])
        needs.older_call = min((str(use.id) for use in older if use.id), default=None)
    else:  # the server may hold all but the results
        needs.call = min((str(result.id) for result in all_of(ToolResult, history) if result.id), default=None)
    thread.hear(history[start:])
    turn = current.turn if current.has_reply else None
    if turn and turn.stop == "paused" and not turn.text:  # the request that goes on reads the same
        return needs, thread.digest, needs
    return needs, thread.digest, thread.marks_after(turn.text, turn.blocks) if turn else Marks()


def stages_of(rounds: Sequence[ObservedRequest], conversation_id: str | None) -> list[bytes]:
    """Of a message log after each reply, once an id tells it from another conversation with the same words."""
    thread, stages, has_an_id = _Thread(), [], bool(conversation_id)
    thread.hear([Message.said("user", conversation_id or "")])
    for current in rounds:
        thread.hear(current.history)
        blocks = current.turn.blocks if current.turn else []
        has_an_id = has_an_id or any(block.provider_id for block in blocks)
        said = itertools.chain(
            [current.turn.text if current.turn else ""], (str(block.provider_id) for block in blocks)
        )
        thread.hear([Message.said("user", "\0".join(said))])
        if has_an_id:
            stages.append(thread.digest)
    return stages
