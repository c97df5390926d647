"""The proxy, through the real SDKs: what it passes on, what it rewrites, and what it refuses."""

import asyncio
import contextlib
import copy
import json
import re
import signal
import subprocess
import sys
import threading
from pathlib import Path

import anthropic
import httpx2
import openai
import pytest
from corpora import CORPORA, needs_corpora
from harness import run_trials
from hypothesis import given, settings
from hypothesis import strategies as st
from servers import DROP, THREE_CITIES, Response, batch, error, in_turn, script, weather

import evalkit
from evalkit.messages import Message, Request, ToolOffer
from evalkit.models.model import parse_model
from evalkit.protocols.response import read_response
from evalkit.proxy.relay import Relay
from evalkit.proxy.server import Proxy
from evalkit.proxy.strategies import applier_for
from evalkit.proxy.upstreams import Upstreams
from evalkit.simulator.behaviours import Message as Said
from evalkit.simulator.dialects import dialect_at
from evalkit.simulator.dialects.base import Outgoing
from evalkit.strategies.registry import resolve_strategy
from evalkit.tools.worker_threads import LoopThread
from evalkit.transport.network import Network

PATHS = {
    "openai-chat": "/openai/v1/chat/completions",
    "openai": "/openai/v1/responses",
    "anthropic": "/anthropic/v1/messages",
    "gemini": "/gemini/v1beta/models/m:generateContent",
    "gemini-interactions": "/gemini/v1beta/interactions",
}
REWRITTEN = list(PATHS)[:4]
WEATHER = ToolOffer("get_weather", "", {"type": "object", "properties": {"city": {"type": "string"}}})
BROKEN = ("batch_tool", {"invocations": "all of them"})


class Passing:
    """A watcher that lets everything through."""

    def __init__(self, source):
        self.source = source

    async def before_send(self, *_): ...
    def after_send(self, *_): ...
    def refused(self, *_): ...


@pytest.fixture(scope="module")
def opened():
    """Gives an address for a model and a strategy, with the network or another source behind it."""
    thread, proxy, stack = LoopThread(), Proxy(), contextlib.AsyncExitStack()

    async def start():
        await stack.enter_async_context(proxy.serving())
        return await stack.enter_async_context(contextlib.aclosing(Network(30)))

    def address(model, strategy="native", source=None):
        relay = Relay(
            Upstreams(model and parse_model(model), passes_keys=not model),
            applier_for(resolve_strategy(strategy, {})),
            Passing(source or network),
        )
        return stack.enter_context(proxy.address_for(relay))

    network = asyncio.run_coroutine_threadsafe(start(), thread.loop).result()
    yield address
    asyncio.run_coroutine_threadsafe(stack.aclose(), thread.loop).result()
    thread.close()


@pytest.fixture(scope="module")
def http():
    with httpx2.Client(trust_env=False) as client:
        yield client


def converse(http, address, provider, *, stream=False, edit=lambda body: body):
    """A plain tool loop, which answers each call with its city. Gives each reply as it saw it."""
    codec, path = parse_model(f"{provider}:m").codec, PATHS[provider]
    path = path.replace("generateContent", "streamGenerateContent?alt=sse") if stream else path
    body, replies = (
        codec.write_request(Request([Message.said("user", "Go.")], "m", tools=(WEATHER,), stream=stream)),
        [],
    )
    while not replies or replies[-1].turn.blocks:
        response = http.post(address + path, json=edit(copy.deepcopy(body)))
        replies.append(reply := read_response(codec, response.status_code, {}, response.content))
        results = (codec.result_for(reply, n, block.arguments["city"]) for n, block in enumerate(reply.turn.blocks))
        body = codec.next_request(body, reply, Message("user", tuple(results)))
    return replies


def seen(replies):
    return [[(block.name, block.arguments) for block in reply.turn.blocks] for reply in replies[:-1]]


class Strict:
    """Answers in process, and holds each history to the very bytes of what it sent."""

    def __init__(self, provider, messages):
        self.codec, self.messages, self.echoes, self.requests = parse_model(f"{provider}:m").codec, messages, [], []

    async def respond(self, exchange):
        body, dialect = json.loads(exchange.request_body), dialect_at(exchange.url)
        self.requests.append(body)
        progress = dialect.check_history(body)
        assert progress.own == self.echoes
        message = Said(*self.messages[progress.turns])
        outgoing = Outgoing("m", progress.turns + 1, message, 1, 1)
        is_streamed = body.get("stream") or "stream" in exchange.url
        sent = ("".join(dialect.stream(outgoing)) if is_streamed else json.dumps(dialect.whole(outgoing))).encode()
        self.echoes.append(read_response(self.codec, 200, {}, sent).echo)
        exchange.status = 200
        exchange.headers = {"content-type": "text/event-stream" if is_streamed else "application/json"}
        for start in range(0, len(sent), 97):
            exchange.receive(sent[start : start + 97], 0.0)


a_call = st.builds(lambda city: ("get_weather", {"city": city}), st.text(max_size=6))
a_block = (
    a_call
    | st.just(BROKEN)
    | st.lists(a_call | st.just(("unheard_of", {})), min_size=1, max_size=3).map(lambda calls: batch(*calls))
)


def runnable(blocks):
    inner = (
        [(each["name"], json.loads(each["arguments"])) for each in arguments["invocations"]]
        if name == "batch_tool"
        else [(name, arguments)]
        for name, arguments in blocks
        if (name, arguments) != BROKEN
    )
    return [call for calls in inner for call in calls if call[0] == "get_weather"]


@pytest.mark.slow
@pytest.mark.parametrize("provider", REWRITTEN)
@settings(max_examples=25)
@given(st.lists(st.lists(a_block, min_size=1, max_size=3), max_size=4), st.booleans())
def test_rewriting_a_batch_and_restoring_it_gives_back_the_models_own_message(opened, http, provider, messages, stream):
    model = Strict(provider, [*(("", blocks) for blocks in messages), ("Done.", [])])
    replies = converse(http, opened(f"{provider}:m@http://model.invalid", "batch", model), provider, stream=stream)
    assert seen(replies) == list(filter(None, map(runnable, messages))) and replies[-1].turn.text == "Done."
    assert len(model.requests) == len(messages) + 1 and all(
        each["tools"] == model.requests[0]["tools"] for each in model.requests
    )


@pytest.mark.parametrize("provider", REWRITTEN)
def test_the_model_gets_one_result_even_from_a_client_that_rewrites_ids(opened, http, serve, provider):
    def with_its_own_ids(body):
        return json.loads(re.sub(r"(call|toolu)_[0-9a-f]{20}", "mine", json.dumps(body)))

    server = serve(script([batch(*THREE_CITIES)], "Done."))
    replies = converse(http, opened(server.model(provider), "batch"), provider, edit=with_its_own_ids)
    results = [{"tool_name": "get_weather", "output": arguments["city"]} for _, arguments in THREE_CITIES]
    sent = json.dumps(server.requests[1].body)
    assert seen(replies) == [THREE_CITIES] and (json.dumps(results) in sent or json.dumps(json.dumps(results)) in sent)


def test_anthropics_sdk_sees_one_message_where_the_proxy_answered_a_broken_batch(opened, serve):
    server = serve(script([BROKEN], [batch(*weather("Oslo", "Bern"))], "Done."))
    client = anthropic.Anthropic(base_url=opened(server.model("anthropic"), "batch") + "/anthropic", api_key="none")
    messages, fields = (
        [{"role": "user", "content": "Go."}],
        {"model": "m", "max_tokens": 9, "tools": [WEATHER.declaration("input_schema")]},
    )
    with client.messages.stream(messages=messages, extra_headers={"anthropic-beta": "x"}, **fields) as stream:
        content = stream.get_final_message().content
    assert [block.type for block in content] == ["thinking", "thinking", "tool_use", "tool_use"]
    image = {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": "AA=="}}
    results = [{"type": "tool_result", "tool_use_id": block.id, "content": [image]} for block in content[2:]]
    results[1] |= {"content": "down", "is_error": True, "cache_control": {"type": "ephemeral"}}
    messages += [
        {"role": "assistant", "content": content},
        {"role": "user", "content": [*results, {"type": "text", "text": "Hurry."}]},
    ]
    assert client.messages.create(messages=messages, **fields).content[-1].text == "Done."
    merged, said = server.requests[2].body["messages"][-1]["content"]
    assert (merged["cache_control"], merged["content"][1], said["text"]) == ({"type": "ephemeral"}, image, "Hurry.")
    assert '"error": "down"' in merged["content"][0]["text"] and server.requests[0].headers["anthropic-beta"] == "x"


def test_openais_sdk_sees_one_response_too(opened, serve):
    server = serve(script([BROKEN], [batch(*weather("Oslo", "Bern"))]))
    client = openai.OpenAI(base_url=opened(server.model("openai"), "batch") + "/openai", api_key="none")
    with client.responses.stream(
        model="m", input=[{"role": "user", "content": "Go."}], tools=[{"type": "function"} | WEATHER.declaration()]
    ) as stream:
        output = stream.get_final_response().output
    assert [item.type for item in output] == ["reasoning", "reasoning", "function_call", "function_call"]


@pytest.mark.parametrize("provider", REWRITTEN[:3])
def test_system_text_and_the_switch_for_parallel_calls(opened, http, serve, provider):
    server = serve(script("Done."))
    converse(http, opened(server.model(provider), "nudge+serial"), provider)
    body = server.requests[0].body
    assert "make them together" in json.dumps(body) and dialect_at(server.requests[0].path).offer(body).serial


@pytest.mark.parametrize(
    ("provider", "strategy", "words"),
    [("gemini", "serial", "no switch"), ("gemini-interactions", "batch", "only pass")],
)
def test_a_strategy_that_cannot_be_applied_is_skipped(provider, strategy, words):
    trials = run_trials(agent="false", models=f"{provider}@sim", strategies=strategy, limit=1).trials
    assert trials.status[0] == "skipped" and words in trials.detail[0]


def test_a_request_that_forces_a_tool_or_is_no_turn_is_left_alone(opened, http, serve):
    server = serve(lambda request: Response(['{"input_tokens": 5}']))
    address = opened(server.model("anthropic", "m"), "batch+nudge")
    body = {"model": "m", "messages": [], "tools": [WEATHER.declaration("input_schema")]}
    forced = body | {"tool_choice": {"type": "tool", "name": "get_weather"}}
    http.post(f"{address}/anthropic/messages", json=forced)
    assert http.post(f"{address}/anthropic/v1/messages/count_tokens?beta=true", json=body).json() == {"input_tokens": 5}
    assert [(each.path, each.body) for each in server.requests] == [
        ("/v1/messages", forced),
        ("/v1/messages/count_tokens?beta=true", body),
    ]


@pytest.mark.parametrize("strategy", ["native", "batch"])
def test_a_stream_goes_on_as_it_arrives_and_an_error_as_it_was_sent(opened, http, serve, strategy):
    has_arrived, chunk = threading.Event(), 'data: {"choices": [{"delta": {"content": "Hi"}}]}\n\n'
    stream = Response([chunk, lambda: has_arrived.wait(20), DROP], headers={"content-type": "text/event-stream"})
    refusal = error(429, "Slow down.", {"retry-after": "7"})
    url = opened(serve(in_turn(stream, refusal)).model(), strategy) + PATHS["openai-chat"]
    body = {"messages": [{"role": "user", "content": "Go."}], "tools": [{"function": WEATHER.declaration()}]}
    with http.stream("POST", url, json=body, timeout=10) as response:
        pieces = response.iter_text()
        assert next(pieces) == chunk
        has_arrived.set()
        with pytest.raises(httpx2.RemoteProtocolError):
            next(pieces)
    again = http.post(url, json=body)
    assert (again.status_code, again.headers["retry-after"], again.text) == (429, "7", refusal.parts[0])


def test_what_it_refuses_never_reaches_a_model(opened, http, serve, monkeypatch):
    monkeypatch.setattr("evalkit.proxy.server.MAX_BODY_MEGABYTES", 1)
    model, elsewhere = serve(script("Done.")), serve(script("Done."))
    address, path = opened(model.model()), PATHS["openai-chat"]
    root = address.rpartition("/")[0]
    statuses = [
        http.post(f"{root}/{'0' * 32}{path}", json={}),
        http.post(root + path, json={}),
        http.post(address + path, json={}, headers={"origin": "https://a.example"}),
        http.post(
            address + path,
            json={},
            headers={"host": elsewhere.url.removeprefix("http://").replace("127.0.0.1", "a.example")},
        ),
        http.post(f"{address}/openai/v1/%2e%2e/admin", json={}),
        http.post(f"{address}/{elsewhere.url}", json={}),
        http.get(f"{address}/openai/v1/responses", headers={"upgrade": "websocket"}),
        http.post(address + PATHS["anthropic"], json={}),
        http.post(address + path, content=b" " * (2**20 + 1)),
    ]
    assert [each.status_code for each in statuses] == [403, 403, 403, 403, 404, 404, 400, 400, 413]
    assert model.requests == elsewhere.requests == []


def test_a_redirect_is_passed_on_and_not_followed(opened, http, serve):
    elsewhere = serve(script("Done."))
    model = serve(lambda request: Response([], 307, {"location": elsewhere.url + "/chat/completions"}))
    assert (
        http.post(opened(model.model()) + PATHS["openai-chat"], json={}).status_code == 307 and not elsewhere.requests
    )


@needs_corpora
def test_native_passes_on_the_bytes_of_every_recorded_conversation(opened, http):
    class Recorded:
        async def respond(self, exchange):
            self.got = exchange.request_body
            exchange.status, exchange.headers = response["status"], {"content-type": response["content_type"] or ""}
            for start in range(0, len(sent), 1000):
                exchange.receive(sent[start : start + 1000], 0.0)

    source, total = Recorded(), 0
    address = opened(None, source=source)
    for path in sorted(CORPORA.glob("wire/exchanges/*/*.json")):
        for each in json.loads(path.read_text(encoding="utf-8"))["exchanges"]:
            response, asked = (
                each["response"],
                json.dumps(each["request"]["body"], indent=1, ensure_ascii=False).encode(),
            )
            sent, total = response["body"].encode(), total + 1
            got = http.post(address + PATHS[path.parent.name.removesuffix("-responses")], content=asked)
            assert (source.got, got.status_code, got.content) == (asked, response["status"], sent), path
    assert total > 250


@pytest.mark.slow
def test_alone_it_passes_on_the_clients_key_and_leaves_an_audit(serve, monkeypatch):
    server, key = serve(script([batch(*THREE_CITIES)], "All three.")), "sk-mine-90d1c4e7b3a2f685"
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    command = [sys.executable, "-m", "evalkit", "proxy", "--out", "audit", "-s", "batch"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            line = next(line for line in process.stdout if line.startswith("export OPENAI_BASE_URL="))
            address = line.strip().partition("=")[2].removesuffix("/openai/v1")
            with httpx2.Client(headers={"authorization": f"Bearer {key}"}, trust_env=False) as client:
                assert seen(converse(client, address, "openai-chat", stream=True)) == [THREE_CITIES]
        finally:
            process.send_signal(signal.SIGINT)
        printed = process.stdout.read()
    assert process.returncode == 0 and "User: Go." in printed and "All three." in printed
    assert server.requests[0].headers["authorization"] == f"Bearer {key}"
    assert evalkit.load("audit").trials[["round_trips", "calls"]].to_numpy().tolist() == [[2, 3]]
    assert not any(key in path.read_text() for path in Path("audit").iterdir())
