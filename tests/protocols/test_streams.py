"""Every call in a stream is assembled rightly, however it is cut up."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evalkit.protocols.failures import AttemptFailed
from evalkit.protocols.protocol import protocols
from evalkit.protocols.response import ResponseParser
from evalkit.simulator.behaviours import Message
from evalkit.simulator.dialects import dialect_at
from evalkit.simulator.dialects.base import Outgoing

PATHS = {
    "chat": "/chat/completions",
    "responses": "/responses",
    "messages": "/messages",
    "generate-content": ":generateContent",
    "interactions": "/interactions",
}
each_protocol = pytest.mark.parametrize("protocol", PATHS)
awkward_text = st.text(st.sampled_from(list('{}[]"\\:, aZ\né東\u2028\x85😀')), max_size=12)
values = st.recursive(
    awkward_text | st.integers(-9, 9) | st.none(),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(awkward_text, inner, max_size=2),
    max_leaves=4,
)
calls = st.lists(st.tuples(st.sampled_from(["a", "ab"]), st.dictionaries(awkward_text, values, max_size=3)), max_size=4)


def parse(protocol, *chunks):
    parser = ResponseParser(protocols()[protocol].codec)
    for chunk in chunks:
        parser.feed(chunk.encode() if isinstance(chunk, str) else chunk)
    return parser.finish()


def call_of_frame(frame):
    """Which call a frame is about, for frames that may legally be interleaved."""
    data = frame.partition("data: ")[2]
    event = {} if data.startswith("[DONE]") else json.loads(data)
    for choice in event.get("choices", ()):
        return next((call["index"] for call in choice["delta"].get("tool_calls", ())), None)
    return event.get("output_index", event.get("index"))


@each_protocol
@given(
    calls=calls,
    text=awkward_text,
    chance=st.randoms(use_true_random=False),
    cuts=st.lists(st.integers(1, 60), min_size=1, max_size=8),
)
@pytest.mark.slow
def test_any_interleaving_and_any_chunks_give_the_unstreamed_reply(protocol, calls, text, chance, cuts):
    dialect, outgoing = dialect_at(PATHS[protocol]), Outgoing("m", 1, Message("" if calls else text + ".", calls), 7, 3)
    frames = list(dialect.stream(outgoing))
    owners = [call_of_frame(frame) for frame in frames]
    queues = {
        owner: [frame for frame, each in zip(frames, owners, strict=True) if each == owner] for owner in set(owners)
    }
    shuffled = [owner for owner in owners if owner is not None]
    chance.shuffle(shuffled)
    body = "".join(queues[None if owner is None else shuffled.pop()].pop(0) for owner in owners).encode()
    chunks, start = [], 0
    while start < len(body):
        length = cuts[len(chunks) % len(cuts)]
        chunks.append(body[start : start + length])
        start += length
    streamed, whole = parse(protocol, *chunks), parse(protocol, json.dumps(dialect.whole(outgoing)))
    assert streamed.turn == whole.turn
    assert [(block.name, block.arguments) for block in streamed.turn.blocks] == calls
    assert streamed.echo == whole.echo


@each_protocol
def test_a_stream_cut_anywhere_before_its_end_is_a_failed_attempt(protocol):
    frames = list(dialect_at(PATHS[protocol]).stream(Outgoing("m", 1, Message("", [("a", {"x": 1})]), 7, 3)))
    terminal = next(
        n
        for n, frame in enumerate(frames)
        if any(word in frame for word in ('"finish_reason": "', "message_stop", ".completed", "finishReason"))
    )
    body = "".join(frames[: terminal + 1]).rstrip()
    for end in range(0, len(body), 11):
        with pytest.raises(AttemptFailed) as raised:
            parse(protocol, body[:end])
        assert raised.value.retryable


@each_protocol
def test_an_error_inside_a_stream_is_a_failed_attempt(protocol):
    frames = list(dialect_at(PATHS[protocol]).stream(Outgoing("m", 1, Message("hello"), 7, 3)))
    with pytest.raises(AttemptFailed, match="inside a 200: Overloaded"):
        parse(protocol, frames[0], 'data: {"error": {"message": "Overloaded"}}\n\n', *frames[1:])


def piece(arguments=None, *, name=None, **fields):
    return fields | {
        "function": {key: value for key, value in (("name", name), ("arguments", arguments)) if value is not None}
    }


def chat_turn(*chunks, finish="tool_calls", tail=()):
    events = [{"choices": [{"delta": {"tool_calls": each if isinstance(each, list) else [each]}}]} for each in chunks]
    events += [{"choices": [{"delta": {}, "finish_reason": finish}]}, *tail]
    return parse("chat", *(f"data: {json.dumps(event)}\n\n" for event in events), "data: [DONE]\n\n").turn


ONE, TWO = [("A", "f", {"x": 1})], [("A", "f", {"x": 1}), ("B", "f", {"x": 2})]
HABITS = {
    "interleaved, with braces in strings": (
        [
            piece('{"x":"}', name="f", id="A", index=0),
            piece('{"x"', name="g", id="B", index=1),
            piece('{"}', index=0),
            piece(":2}", index=1),
        ],
        [("A", "f", {"x": "}{"}), ("B", "g", {"x": 2})],
    ),
    "no index, by id": (
        [piece('{"x"', name="f", id="A"), piece('{"x"', name="f", id="B"), piece(":1}", id="A"), piece(":2}", id="B")],
        TWO,
    ),
    "null index, the only open call": (
        [
            piece('{"x":1}', name="f", id="A", index=None),
            piece("", name="f", id="B", index=None),
            piece('{"x":2}', index=None),
        ],
        TWO,
    ),
    "index from -1": (
        [
            piece('{"x":', name="f", id="A", index=-1),
            piece("1}", index=-1),
            piece('{"x":2}', name="f", id="B", index=0),
        ],
        TWO,
    ),
    "index from 1": ([piece('{"x":1}', name="f", id="A", index=1), piece('{"x":2}', name="f", id="B", index=2)], TWO),
    "whole calls all at index 0": (
        [piece('{"x":1}', name="f", id="A", index=0), piece('{"x":2}', name="f", id="B", index=0)],
        TWO,
    ),
    "whole calls at index 0 with no ids": ([piece('{"x":1}', name="f", index=0)] * 2, [(None, "f", {"x": 1})] * 2),
    "whole calls at index 0 with one id": ([piece('{"x":1}', name="f", id="A", index=0)] * 2, ONE * 2),
    "fragments of two calls at index 0": (
        [
            piece("", name="f", id="A", index=0),
            piece('{"x":1}', index=0),
            piece("", name="f", id="B", index=0),
            piece('{"x":2}', index=0),
        ],
        TWO,
    ),
    "no arguments, then another at index 0": (
        [piece("", name="g", id="B", index=0), piece('{"x":1}', name="f", id="A", index=0)],
        [("B", "g", {}), *ONE],
    ),
    "two entries for an index in a chunk": ([[piece("", name="f", id="A", index=0), piece('{"x":1}', index=0)]], ONE),
    "the id on every fragment": (
        [piece('{"x"', name="f", id="A", index=0), piece(":1}", id="A", index=0), piece("", id="A", index=0)],
        ONE,
    ),
    "a fresh id on every fragment": (
        [
            piece("", name="f", id="A", index=0),
            piece('{"x"', id="B", index=0),
            piece(":1}", id="C", index=0),
            piece("", id="D", index=0),
        ],
        ONE,
    ),
    "a fresh id and the name on every fragment": (
        [piece('{"x":', name="f", id="A", index=0), piece("1}", name="f", id="B", index=0)],
        ONE,
    ),
    "the name in pieces": (
        [piece(name="get_", id="A", index=0), piece(name="it", index=0), piece("{}", index=0)],
        [("A", "get_it", {})],
    ),
    "the name on every fragment": (
        [
            piece('{"x":', name="f", id="A", index=0),
            piece('{"y":1}', name="f", index=0),
            piece("}", name="f", index=0),
            piece("", name="f", index=0),
        ],
        [("A", "f", {"x": {"y": 1}})],
    ),
    "no arguments": (
        [piece(name="f", id="A", index=0), piece("", name="g", id="B", index=1)],
        [("A", "f", {}), ("B", "g", {})],
    ),
    "null arguments": ([piece("null", name="f", id="A", index=0)], [("A", "f", None)]),
}


@pytest.mark.parametrize(("chunks", "expected"), HABITS.values(), ids=HABITS)
@pytest.mark.parametrize("finish", ["tool_calls", "stop"])
def test_the_habits_of_compatible_hosts(chunks, expected, finish):
    turn = chat_turn(*chunks, finish=finish)
    assert [(block.provider_id, block.name, block.arguments) for block in turn.blocks] == expected
    assert turn.stop == "tool_calls"


def test_a_fragment_that_two_calls_could_own_is_reported_not_guessed():
    turn = chat_turn(piece('{"x":', name="f", id="A"), piece('{"x":', name="f", id="B"), piece("1}"), piece("2}"))
    assert turn.stop == "malformed" and "ambiguous" in turn.detail


@pytest.mark.parametrize("arguments", ["", '{"x": 1'])
def test_a_call_cut_off_by_the_limit_has_no_arguments(arguments):
    turn = chat_turn(piece(arguments, name="f", id="A", index=0), finish="length")
    assert (turn.stop, turn.blocks[0].arguments) == ("truncated", None)


def test_the_last_usage_wins():
    usages = [{"choices": [], "usage": {"prompt_tokens": 5, "completion_tokens": tokens}} for tokens in (1, 2, 9)]
    turn = chat_turn(piece("{}", name="f", id="A", index=0), tail=usages)
    assert (turn.input_tokens, turn.output_tokens) == (5, 9)


def test_partial_arguments_are_built_by_path():
    def chunk(call, **more):
        return f"data: {json.dumps({'candidates': [{'content': {'parts': [{'functionCall': call}]}, **more}]})}\n\n"

    def fragment(path, **value):
        return chunk({"partialArgs": [{"jsonPath": path, **value}], "willContinue": True})

    parser = ResponseParser(protocols()["generate-content"].codec)
    frames = [
        chunk({"name": "f", "willContinue": True}),
        fragment("$.items[0].name", stringValue="a{", willContinue=True),
        fragment("$.items[0].name", stringValue="é"),
        fragment("$.items[1]", boolValue=False),
        fragment("$['a.b']", nullValue=None),
        chunk({}),
        chunk({"name": "g"}, finishReason="STOP"),
    ]
    assert [len(parser.feed(frame.encode(), at)) for at, frame in enumerate(frames)] == [0, 0, 0, 0, 0, 1, 1]
    turn = parser.finish().turn
    assert [(block.arguments, block.ready_s) for block in turn.blocks] == [
        ({"items": [{"name": "a{é"}, False], "a.b": None}, 5),
        ({}, 6),
    ]
    assert turn.ttft_s == 0
