"""Recorded provider traffic is read rightly, and answered in the structure that the provider accepted."""

import itertools
import json
import re
from types import SimpleNamespace

import pytest
from corpora import CORPORA, needs_corpora

from evalkit.messages import Message, Text, ToolResult, ToolUse
from evalkit.protocols.failures import AttemptFailed
from evalkit.protocols.protocol import protocols
from evalkit.protocols.response import ResponseParser, read_response

pytestmark = needs_corpora
PROTOCOLS = {
    "openai-chat": "chat",
    "openai-responses": "responses",
    "anthropic": "messages",
    "gemini": "generate-content",
    "gemini-interactions": "interactions",
}
FILES = sorted(CORPORA.glob("wire/exchanges/*/*.json"))
each_file = pytest.mark.parametrize("path", FILES, ids=lambda path: f"{path.parent.name}/{path.stem}")


def load(path):
    recording = json.loads(path.read_text(encoding="utf-8"))
    return protocols()[PROTOCOLS[recording["protocol"]]].codec, recording


def read(codec, exchange):
    response = exchange["response"]
    return read_response(codec, response["status"], response.get("headers") or {}, response["body"].encode())


def test_the_corpus_is_whole():
    assert sum(len(load(path)[1]["exchanges"]) for path in FILES) == 273


@each_file
def test_each_response_gives_what_is_expected(path):
    codec, recording = load(path)
    for exchange in recording["exchanges"]:
        expected = exchange["expect"]
        if "error" in expected:
            with pytest.raises(AttemptFailed) as raised:
                read(codec, exchange)
            assert raised.value.status == expected["error"]["status"]
            assert "protocol's form" not in str(raised.value)
            continue
        turn = read(codec, exchange).turn
        assert [(block.provider_id, block.name, block.arguments) for block in turn.blocks] == [
            (call["id"], call["name"], call["arguments"]) for call in expected["calls"]
        ]
        assert turn.text == expected["text"]
        assert turn.provider_stop == (None if expected["stop"] is None else str(expected["stop"]))
        assert (turn.input_tokens, turn.output_tokens) == (expected["input_tokens"], expected["output_tokens"])
        for trait, stop in (("truncated", "truncated"), ("refusal", "refused")):
            assert (turn.stop == stop) == (trait in recording["traits"])

        parser, body = ResponseParser(codec), exchange["response"]["body"].encode()
        for start in range(0, len(body), 7):
            parser.feed(body[start : start + 7])
        assert parser.finish().turn == turn


def last_round(codec, request):
    """The last calls and their results: ids, and which of them share a message."""
    messages = codec.read_request(request).messages
    items = [
        SimpleNamespace(kind=type(each), id=each.id, name=each.name, message=number)
        for number, message in enumerate(messages)
        for each in message.content
        if not isinstance(each, Text)
    ]
    results, calls = [], []
    while items and items[-1].kind is ToolResult:
        results.insert(0, items.pop())
    while items and items[-1].kind is ToolUse:
        calls.insert(0, items.pop())
    return calls, results


def signatures(value):
    found = re.findall(r'"(?:signature|thoughtSignature|encrypted_content|data)": "([^"]+)"', json.dumps(value))
    return {signature.replace("-", "+").replace("_", "/").rstrip("=") for signature in found}


@each_file
def test_the_follow_up_has_the_structure_that_was_accepted(path):
    codec, recording = load(path)
    exchanges = recording["exchanges"]
    for exchange, following in itertools.pairwise(exchanges):
        request, accepted = exchange["request"]["body"], following["request"]["body"]
        if not request or not exchange["expect"].get("calls") or following["response"]["status"] == 400:
            continue
        if isinstance(request.get("input"), str):
            request = request | {"input": [{"role": "user", "content": request["input"]}]}
        reply = read(codec, exchange)
        codec.give_missing_ids(reply, 1)
        sent_ids = [call["id"] for call in exchange["expect"]["calls"]]
        answers = tuple(codec.result_for(reply, position, "ok") for position in range(len(sent_ids)))
        built = codec.next_request(request, reply, Message("user", answers))

        calls, results = last_round(codec, built)
        their_calls, _ = last_round(codec, accepted)
        assert [result.id for result in results] == [call.id for call in calls]
        if all(sent_ids):
            assert [call.id for call in calls] == sent_ids
        assert signatures(accepted) - signatures(request) <= signatures(built)
        assert signatures(built) - signatures(request) <= signatures(reply.echo)
        if [call.name for call in their_calls] == [call.name for call in calls]:
            assert len({call.message for call in calls}) == len({call.message for call in their_calls})
            # Lenient hosts let two clients split or merge their results, so the protocol's rule is the measure.
            assert len({item.message for item in results}) == (1 if codec.results_share_a_message else len(calls))
        else:
            # The recording client kept the history on the server, or wrote a call of its own into it.
            assert "server-side-state" in recording["traits"] or their_calls[-1].name == "search_tools"


@pytest.mark.parametrize(
    ("name", "kind", "delay"),
    [
        ("gemini/error-429-retry-info", "rate_limit", 48.939935699),
        ("gemini/error-400-bad-key", "access", None),
        ("gemini/error-404-model", "access", None),
        ("anthropic/error-400-prompt-too-long", "too_long", None),
        ("anthropic/error-529-after-call", "transient", None),
        ("anthropic/error-overloaded-in-stream", "transient", None),
        ("openai-responses/error-400-model", "access", None),
        ("openai-responses/error-quota-in-stream", "quota", None),
        ("openai-chat/error-429-tokens", "bad_prompt", None),
        ("openai-chat/mistral-error-429", "rate_limit", None),
        ("openai-chat/groq-error-in-stream-tool-use-failed", "malformed", None),
    ],
)
def test_real_errors_are_told_apart(name, kind, delay):
    codec, recording = load(CORPORA / "wire/exchanges" / f"{name}.json")
    with pytest.raises(AttemptFailed) as raised:
        read(codec, recording["exchanges"][-1])
    assert (raised.value.kind, raised.value.delay) == (kind, delay)
