"""What a production agent's requests hold, and the proxy must keep: breakpoints, namespaces and choices of tools."""

import gzip
import json
import zlib

import pytest
from servers import Response, batch, script, weather
from test_proxy import PATHS, REWRITTEN, converse, http, opened, seen  # noqa: F401

from evalkit.models.providers import PROVIDERS
from evalkit.proxy.routes import variables_for
from evalkit.proxy.server import zstd
from evalkit.rewriting.streams import HeldStream
from evalkit.simulator.behaviours import Message
from evalkit.simulator.dialects import dialect_at
from evalkit.simulator.dialects.base import Outgoing

TWO = weather("Tokyo", "Zurich")
SCHEMA = {"type": "object", "properties": {"city": {"type": "string"}}}
EPHEMERAL, EXPLICIT = {"cache_control": {"type": "ephemeral"}}, {"prompt_cache_breakpoint": {"mode": "explicit"}}


def answering(*messages):
    """Without the simulator's checks, which know only plain requests."""
    left = list(messages)

    def answer(request):
        message = left.pop(0)
        said = Message(message) if isinstance(message, str) else Message("", message)
        return Response([json.dumps(dialect_at(request.path).whole(Outgoing("m", len(left) + 1, said, 1, 1)))])

    return answer


@pytest.fixture
def through(opened, http, serve):  # noqa: F811
    """The model's requests, and the replies as the agent saw them."""

    def run(provider, edit, *messages, strategy="batch", stream=False):
        server = serve(script(*messages) if stream else answering(*messages))
        replies = converse(http, opened(server.model(provider), strategy), provider, edit=edit, stream=stream)
        return [request.body for request in server.requests], replies

    return run


def on_a_part(item, field, kind, mark):
    item[field] = [{"type": kind, "text": item[field]} | mark]


@pytest.mark.parametrize(
    ("provider", "place", "mark"),
    [
        ("openai-chat", -1, lambda item: item.update(EPHEMERAL)),
        ("openai-chat", -1, lambda item: on_a_part(item, "content", "text", EXPLICIT)),
        ("openai-chat", 1, lambda item: item.update(EPHEMERAL)),
        ("openai", -1, lambda item: on_a_part(item, "output", "input_text", EXPLICIT)),
        ("anthropic", 1, lambda item: item["content"][-1].update(EPHEMERAL)),
    ],
)
def test_a_cache_breakpoint_stays_where_it_was(through, provider, place, mark):
    field = "input" if provider == "openai" else "messages"

    def edit(body):
        if body[field][1:]:
            mark(body[field][place])
        return body

    history = through(provider, edit, [batch(*TWO)], "Done.")[0][1][field]
    assert json.dumps(history[place]).count("cache_") == json.dumps(history).count("cache_") == 1


def test_a_breakpoint_on_the_last_tool_also_covers_ours(through):
    requests, _ = through("anthropic", lambda body: body | {"tools": [body["tools"][0] | EPHEMERAL]}, "Done.")
    assert ["cache_control" in tool for tool in requests[0]["tools"]] == [False, True]


def only_the_weather(body):
    if "contents" in body:
        body["tools"][0]["functionDeclarations"].append({"name": "get_secret"})
        return body | {
            "toolConfig": {"functionCallingConfig": {"mode": "VALIDATED", "allowedFunctionNames": ["get_weather"]}}
        }
    nested = "messages" in body
    tools = [
        {"type": "function"} | ({"function": {"name": name}} if nested else {"name": name})
        for name in ("get_weather", "get_secret")
    ]
    subset = {"mode": "auto", "tools": tools[:1]}
    choice = {"type": "allowed_tools"} | ({"allowed_tools": subset} if nested else subset)
    return body | {"tools": [*body["tools"], tools[1]], "tool_choice": choice}


@pytest.mark.parametrize("provider", ["openai", "openai-chat", "gemini"])
def test_a_choice_among_allowed_tools_gets_the_strategy_and_no_way_around(through, provider):
    requests, replies = through(provider, only_the_weather, [batch(*TWO, ("get_secret", {}))], "Done.")
    assert "batch_tool" in json.dumps(requests[0].get("tool_choice") or requests[0]["toolConfig"])
    assert seen(replies) == [TWO] and "may not be called now" in json.dumps(requests[1])
    (request,), _ = through(provider, only_the_weather, "Done.", strategy="list")
    allowed = json.dumps(request.get("tool_choice") or request["toolConfig"])
    assert "get_weather_many" in allowed and "get_secret" not in allowed


def in_namespaces(*names):
    return lambda body: (
        body | {"tools": [{"type": "namespace", "name": name, "tools": body["tools"]} for name in names]}
    )


@pytest.mark.parametrize("stream", [False, True])
def test_an_unwrapped_call_names_its_namespace(serve, opened, http, stream):  # noqa: F811
    plain = script([batch(*TWO)], "Done.")

    def answer(request):
        request.body["tools"] = [tool for each in request.body["tools"] for tool in each.get("tools", [each])]
        return plain(request)

    replies = converse(
        http, opened(serve(answer).model("openai"), "batch"), "openai", edit=in_namespaces("sky"), stream=stream
    )
    assert [item["namespace"] for item in replies[0].call_items] == ["sky", "sky"]


def test_a_name_in_two_namespaces_must_say_which(through):
    calls = batch(TWO[0], ("sea.get_weather", TWO[1][1]))
    requests, replies = through("openai", in_namespaces("sky", "sea"), [calls], "Done.")
    assert [(item["namespace"], item["name"]) for item in replies[0].call_items] == [("sea", "get_weather")]
    assert "Write sky.get_weather or sea.get_weather" in requests[1]["input"][-1]["output"]


def test_no_twin_is_offered_of_a_vendors_tool_or_a_deferred_one(through):
    others = [
        {"type": "web_search_20250305", "name": "web_search"},
        {"type": "tool_search_tool_bm25_20251119", "name": "tool_search_tool_bm25"},
        {"name": "get_tides", "input_schema": SCHEMA, "defer_loading": True},
    ]
    requests, _ = through("anthropic", lambda body: body | {"tools": [*body["tools"], *others]}, "Hi.", strategy="list")
    assert [tool["name"] for tool in requests[0]["tools"][4:]] == ["get_weather_many"]


@pytest.mark.parametrize(
    ("coding", "compress", "status"),
    [
        ("zstd", zstd.compress, 200),
        ("gzip", gzip.compress, 200),
        ("deflate", zlib.compress, 200),
        ("br", bytes, 415),
        ("zstd", bytes, 400),
    ],
)
def test_a_compressed_request_is_read_or_refused_by_name(opened, http, serve, coding, compress, status):  # noqa: F811
    body = compress(json.dumps({"model": "m", "messages": [{"role": "user", "content": "Hi"}]}).encode())
    url = opened(serve(script("Hello.")).model()) + PATHS["openai-chat"]
    response = http.post(url, content=body, headers={"content-encoding": coding})
    assert response.status_code == status and ("Hello." if status == 200 else coding) in response.text


@pytest.mark.parametrize("provider", REWRITTEN)
def test_a_held_stream_is_kept_alive(through, monkeypatch, provider):
    monkeypatch.setattr("evalkit.rewriting.streams._LONGEST_SILENCE_S", -1)
    rewriter = PROVIDERS[provider].protocol.rewriter
    assert HeldStream(rewriter, from_the_start=True).feed(b'data: {"a": 1}\n\n') == rewriter.ping
    assert seen(through(provider, lambda body: body, [batch(*TWO)], "Done.", stream=True)[1]) == [TWO]


@pytest.mark.parametrize(
    ("own", "expected"),
    [({}, "true"), ({"ENABLE_TOOL_SEARCH": "false"}, None), ({"ANTHROPIC_BASE_URL": "http://a"}, None)],
)
def test_claude_code_searches_for_tools_as_it_does_without_the_proxy(monkeypatch, own, expected):
    monkeypatch.delenv("ENABLE_TOOL_SEARCH", raising=False)
    for name, value in own.items():
        monkeypatch.setenv(name, value)
    assert variables_for("http://127.0.0.1:1").get("ENABLE_TOOL_SEARCH") == expected
