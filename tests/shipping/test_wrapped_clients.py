"""The shipped package, through the real SDKs: the model gets from it what it got from the proxy."""

import asyncio
import importlib.util
import json
import logging
import os
import re
import subprocess
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import anthropic
import openai
import pytest
from google import genai
from harness import run_trials
from hypothesis import given
from hypothesis import strategies as st
from places import TESTS
from servers import Response, batch, chat, error, in_turn, script, weather

from evalkit.messages import ToolUse
from evalkit.shipped.call_ids import FORMS, id_that_carries, plain_id, read_id, stem_for
from evalkit.shipping.package import write_package
from evalkit.strategies.registry import StrategyPreset, from_preset

EXAMPLES = TESTS.parent / "examples"
CITIES = weather("Bengaluru", "Tokyo", "Zurich")
BROKEN, ANSWER = ("batch_tool", {"invocations": "all of them"}), "27, 18 and 9."
PRESETS = {
    "batch": 'base = "batch"',
    "list": 'base = "list+nudge+cache"\ndescriptions.get_weather = "Weather."\nmax_result_tokens = 50',
    "no tools": 'base = "nudge+cache"\ndescriptions.get_weather = "Weather."\nmax_result_tokens = 50',
}
SCRIPTS = {
    "a batch": ("batch", [[batch(*CITIES)]]),
    "a batch beside a call": ("batch", [[CITIES[0], batch(*CITIES[1:])], [batch(CITIES[0])]]),
    "a bad call in a batch": ("batch", [[batch(*CITIES, ("nonsense", {}))]]),
    "a broken batch, then a good one": ("batch", [[BROKEN], [batch(*CITIES)]]),
    "a broken batch, then calls": ("batch", [[BROKEN], CITIES]),
    "plain calls": ("no tools", [CITIES]),
    "a list": ("list", [[("get_weather_many", {"items": [each[1] for each in CITIES]})]]),
}
AGENTS = {
    "openai_chat.py": "openai-chat",
    "openai_responses.py": "openai",
    "anthropic_messages.py": "anthropic",
    "gemini_chat.py": "gemini",
    "with_langgraph.py": "openai-chat",
    "with_openai_agents.py": "openai",
    "with_pydantic_ai.py": "openai-chat",
}
# Wraps each client as an example makes it, where evalkit cannot be imported, and forgets all between requests.
WRAPPING = """
import runpy, sys
sys.modules["evalkit"] = None
import anthropic, openai, evalkit_fix
from google import genai
from evalkit_fix.shipped import items
items._MOST_KEPT = -1
def wrapping(init):
    def made(self, *arguments, **named):
        init(self, *arguments, **named)
        if not hasattr(named.get("http_client"), "applies_a_fix"):
            plain = object.__new__(type(self))
            plain.__dict__.update(self.__dict__)
            self.__dict__ = dict(evalkit_fix.wrap(plain).__dict__, kept=plain)
    return made
for kind in (openai.OpenAI, openai.AsyncOpenAI, anthropic.Anthropic, genai.Client):
    kind.__init__ = wrapping(kind.__init__)
sys.argv = sys.argv[1:]
sys.path.append(sys.argv[0].rpartition("/")[0])
runpy.run_path(sys.argv[0], run_name="__main__")
"""


def settings_of(name):
    return from_preset("fix", StrategyPreset(**tomllib.loads(PRESETS[name]))).model_dump()


@pytest.fixture(scope="module")
def wrap(tmp_path_factory):
    """From a copy of the package, under another name."""
    write_package(folder := tmp_path_factory.mktemp("shipped"), settings_of("batch"))
    spec = importlib.util.spec_from_file_location("renamed_fix", folder / "evalkit_fix/__init__.py")
    sys.modules["renamed_fix"] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    yield module.wrap
    for name in [name for name in sys.modules if name.startswith("renamed_fix")]:
        del sys.modules[name]


def in_order(messages):
    """Each request gets the next message, also where the server holds the history."""

    def answering(number, message):
        def answer(request):
            if "input" not in request.body:
                return script(message)(request)
            response = script(message)(replace(request, body=request.body | {"input": ASKED["messages"]}))
            return replace(
                response, parts=[re.sub(r"sim_1|(?<=resp_)\w+", f"sim_{number}", part) for part in response.parts]
            )

        return answer

    return in_turn(*(answering(*each) for each in enumerate([*messages, ANSWER])))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("agent", "flag", "name"),
    [
        *((agent, "", "a batch beside a call") for agent in AGENTS),
        *(
            (agent, flag, name)
            for agent, flag in zip(AGENTS, ["--stream"] * 4, strict=False)
            for name in ("a list", "a broken batch, then a good one")
        ),
        *((agent, "--stream", "plain calls") for agent in list(AGENTS)[:4]),
        ("with_openai_agents.py", "", "plain calls"),
        ("anthropic_messages.py", "", "a bad call in a batch"),
        ("gemini_chat.py", "", "a broken batch, then calls"),
    ],
)
def test_the_model_gets_the_same_requests_as_from_the_proxy(serve, write, agent, flag, name):
    preset, messages = SCRIPTS[name]
    write("evalkit.toml", f"[strategies.fix]\n{PRESETS[preset]}")
    tested, shipped = serve(in_order(messages)), serve(in_order(messages))
    case = {"id": "c", "prompt": "Go.", "answer": ["27"]}
    command = f"{sys.executable} {EXAMPLES / agent} {flag}"
    run = run_trials(
        write("d.json", {"cases": [case]}), models=tested.model(AGENTS[agent]), strategies="fix", agent=command
    )
    assert run.trials.status[0] == "completed", run.trials.detail[0]

    write_package(Path(), settings_of(preset))
    variables = dict.fromkeys(("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GOOGLE_API_KEY"), "none")
    variables |= {
        "OPENAI_BASE_URL": f"{shipped.url}/v1",
        "ANTHROPIC_BASE_URL": shipped.url,
        "GOOGLE_GEMINI_BASE_URL": shipped.url,
    }
    variables |= {"OPENAI_AGENTS_DISABLE_TRACING": "1"}
    words = [sys.executable, write("wrapping.py", WRAPPING), str(EXAMPLES / agent), flag]
    ended = subprocess.run(words, input="Go.\n", capture_output=True, text=True, env=os.environ | variables)
    assert (ended.stdout.strip(), ended.returncode) == (ANSWER, 0), ended.stderr[-900:]
    assert "without the fix" not in ended.stderr and len(shipped.requests) == len(messages) + 1
    assert [each.body | {"model": ""} for each in shipped.requests] == [
        each.body | {"model": ""} for each in tested.requests
    ]


TOOL = {
    "name": "get_weather",
    "description": "",
    "parameters": {"type": "object", "properties": {"city": {"type": "string"}}},
}
ASKED = {
    "model": "m",
    "messages": [{"role": "user", "content": "Go."}],
    "tools": [{"type": "function", "function": TOOL}],
}


def client_of(server):
    return openai.OpenAI(base_url=f"{server.url}/v1", api_key="none", max_retries=0)


async def cities_seen(provider, server, wrap, *, stream):
    if provider == "gemini":
        models = wrap(genai.Client(api_key="none", http_options={"base_url": server.url})).aio.models
        asked = {"model": "m", "contents": "Go.", "config": {"tools": [{"function_declarations": [TOOL]}]}}
        replies = (
            [each async for each in await models.generate_content_stream(**asked)]
            if stream
            else [await models.generate_content(**asked)]
        )
        return [call.args["city"] for reply in replies for call in reply.function_calls or ()]
    if provider == "anthropic":
        tool = {"name": "get_weather", "input_schema": TOOL["parameters"]}
        api, asked = (
            wrap(anthropic.AsyncAnthropic(base_url=server.url, api_key="none")).messages,
            ASKED | {"tools": [tool], "max_tokens": 99},
        )
        if not stream:
            return [block.input["city"] for block in (await api.create(**asked)).content if block.type == "tool_use"]
        async with api.stream(**asked) as events:
            return [
                block.input["city"] for block in (await events.get_final_message()).content if block.type == "tool_use"
            ]
    async with wrap(openai.AsyncOpenAI(base_url=f"{server.url}/v1", api_key="none")) as client:
        if provider == "openai":
            reply = await client.responses.create(
                model="m", input="Go.", tools=[TOOL | {"type": "function"}], stream=stream
            )
            output = ([each async for each in reply][-1].response if stream else reply).output
            calls = [item for item in output if item.type == "function_call"]
        elif stream:
            chunks = [each async for each in await client.chat.completions.create(**ASKED, stream=True)]
            calls = [
                call.function for each in chunks for choice in each.choices for call in choice.delta.tool_calls or ()
            ]
        else:
            calls = [
                call.function for call in (await client.chat.completions.create(**ASKED)).choices[0].message.tool_calls
            ]
        return [json.loads(call.arguments)["city"] for call in calls]


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("provider", ["openai-chat", "openai", "anthropic", "gemini"])
def test_an_async_client_sees_ordinary_calls(serve, wrap, provider, stream):
    server = serve(in_order([[BROKEN], [batch(*CITIES)]]))
    assert asyncio.run(cities_seen(provider, server, wrap, stream=stream)) == ["Bengaluru", "Tokyo", "Zurich"]


def test_one_client_serves_many_threads_and_ids_fit_openais_limit(serve, wrap):
    def answer(request):
        first, *rest = request.body["messages"]
        arguments = json.dumps(batch(*weather(first["content"], "Oslo"))[1])
        return chat(text=rest[1]["content"]) if rest else chat(("call_" + "a" * 24, "batch_tool", arguments))

    def converse(city):
        messages = [{"role": "user", "content": city}]
        said = client.chat.completions.create(**ASKED | {"messages": messages}).choices[0].message
        assert all(len(call.id) <= 40 for call in said.tool_calls)
        results = [
            {"role": "tool", "tool_call_id": call.id, "content": call.function.arguments} for call in said.tool_calls
        ]
        reply = client.chat.completions.create(**ASKED | {"messages": [*messages, said, *results]})
        return json.loads(reply.choices[0].message.content)[0]["output"]["city"]

    client, cities = wrap(client_of(serve(answer))), [f"City {n}" for n in range(48)]
    with ThreadPoolExecutor(8) as threads:
        assert list(threads.map(converse, cities)) == cities


def test_a_tool_that_needs_approval_still_asks(serve, wrap):
    from agents import Agent, OpenAIChatCompletionsModel, RunConfig, Runner, function_tool

    @function_tool(needs_approval=True)
    def get_weather(city: str) -> str:
        raise AssertionError("it ran unasked")

    client = wrap(openai.AsyncOpenAI(base_url=f"{serve(script([batch(*CITIES)])).url}/v1", api_key="none"))
    agent = Agent("a", tools=[get_weather], model=OpenAIChatCompletionsModel("m", client))
    result = asyncio.run(Runner.run(agent, "Go.", run_config=RunConfig(tracing_disabled=True)))
    assert len(result.interruptions) == 3


def test_what_it_cannot_rewrite_goes_untouched_and_is_logged(serve, wrap, caplog):
    server, own = (
        serve(lambda request: chat(text="Hello.")),
        {"type": "function", "function": TOOL | {"name": "batch_tool"}},
    )
    with caplog.at_level(logging.WARNING, "evalkit_fix"):
        wrap(client_of(server)).chat.completions.create(**ASKED | {"tools": [own]})
    assert server.requests[0].body["tools"] == [own] and "without the fix" in caplog.text


def test_errors_and_odd_replies_reach_the_client_as_they_came(serve, wrap):
    client = wrap(
        client_of(
            serve(in_turn(error(429, "Slow down."), Response(['{"choices": []}'], headers={"x-region": "Zürich"})))
        )
    )
    with pytest.raises(openai.RateLimitError, match="Slow down"):
        client.chat.completions.create(**ASKED)
    assert client.chat.completions.create(**ASKED).choices == []


def test_the_client_that_was_wrapped_stays_as_it_is_and_the_fix_can_be_switched_off(serve, wrap, monkeypatch):
    plain = client_of(server := serve(script("Hello.")))
    wrap(wrap(plain)).with_options(timeout=9).chat.completions.create(**ASKED)
    plain.chat.completions.create(**ASKED)
    monkeypatch.setenv("EVALKIT_FIX", "off")
    wrap(plain).chat.completions.create(**ASKED)
    assert [len(each.body["tools"]) for each in server.requests] == [2, 1, 1]


@given(st.none() | st.from_regex(r"[a-zA-Z0-9_:.-]{1,30}", fullmatch=True), st.integers(0, len(FORMS) - 1), st.text())
def test_an_id_gives_back_what_went_into_it(own, form, text):
    stem = stem_for(own, form, text)
    found = read_id(plain_id(stem, 12, "get_weather"))
    assert (found.own, found.form, found.tool) == (own, FORMS[form], "get_weather")
    assert read_id(id_that_carries(stem, {"text": text})).carried == {"text": text}
    assert FORMS[form].written(own, [ToolUse(None, "f", {"x": text})], as_text=True).id == own
