"""Addresses, credentials, settings and prices, against loopback stand-ins."""

import asyncio
import json
from pathlib import Path

import pytest
from google import genai
from harness import run_trials
from servers import PROVIDERS, THREE_CITIES, THREE_TEMPERATURES, chat, in_turn, script

import evalkit
from evalkit.models.model import parse_model

SOLVE = script(THREE_CITIES, THREE_TEMPERATURES)
VENDOR_KEYS = (
    "OPENAI_API_KEY",
    "ANTHROPIC_API_KEY",
    "ANTHROPIC_AUTH_TOKEN",
    "GOOGLE_API_KEY",
    "GEMINI_API_KEY",
    "OPENAI_ORG_ID",
)
each_provider = pytest.mark.parametrize("provider", PROVIDERS)


@pytest.mark.parametrize(
    ("spec", "parts"),
    [
        ("openai-chat:qwen3:8b@http://127.0.0.1:11434/v1", ("qwen3:8b", "http://127.0.0.1:11434/v1")),
        ("openai-chat:@cf/meta/llama@https://example.com/v1", ("@cf/meta/llama", "https://example.com/v1")),
        ("anthropic:claude-haiku-4-5@20251001", ("claude-haiku-4-5@20251001", None)),
        ("anthropic", ("claude-haiku-5-5", None)),
        ("ollama:qwen3:8b", ("qwen3:8b", "http://127.0.0.1:11434/v1")),
    ],
)
def test_model_names(spec, parts):
    model = parse_model(spec)
    assert (model.name, model.endpoint) == parts


@each_provider
def test_a_named_endpoint_is_never_sent_a_vendors_key(converse, monkeypatch, provider):
    for name in VENDOR_KEYS:
        monkeypatch.setenv(name, "vendor-secret-value")
    for name in ("OPENAI_CUSTOM_HEADERS", "ANTHROPIC_CUSTOM_HEADERS"):
        monkeypatch.setenv(name, "x-gateway: vendor-secret-value")
    run, server = converse(SOLVE, provider=provider)
    assert run.trials["correct"][0] and "vendor-secret" not in str(server.requests)


def test_with_no_model_every_keyed_provider_runs_after_asking(serve, cli, monkeypatch, instant):
    server = serve(SOLVE)
    for name in ("OPENAI_BASE_URL", "ANTHROPIC_BASE_URL", "GOOGLE_GEMINI_BASE_URL"):
        monkeypatch.setenv(name, server.url)
    for name in ("ANTHROPIC_API_KEY", "GEMINI_API_KEY"):
        monkeypatch.setenv(name, f"key-of-{name}")
    outcome = cli("run", "--case", "three-cities")
    assert outcome.code == 2 and "--yes" in outcome.text and "claude-haiku-5-5" in outcome.text and not server.requests
    assert cli("run", "--case", "three-cities", "--yes", "--out", "r").code == 0
    keys = {
        (request.headers.get("authorization"), request.headers.get("x-goog-api-key")) for request in server.requests
    }
    assert keys == {("Bearer key-of-ANTHROPIC_API_KEY", None), (None, "key-of-GEMINI_API_KEY")}
    costs = evalkit.load("r").trials.groupby("provider")["cost_usd"].first()
    assert costs.gt(0).all() and costs["anthropic"] != costs["gemini"]


@each_provider
def test_settings_are_sent_only_when_asked_for(converse, provider):
    plain = converse(SOLVE, provider=provider)[1].requests[0].body
    assert set(plain) <= {
        "model",
        "messages",
        "input",
        "contents",
        "tools",
        "store",
        "include",
        "max_tokens",
        "system",
        "instructions",
        "systemInstruction",
        "system_instruction",
    }
    assert not plain.get("store") and ("max_tokens" in plain) == (provider == "anthropic")
    options = {
        "max_output_tokens": 777,
        "temperature": 0.25,
        "reasoning_effort": "low",
        "extra_body": {"mine": {"a": 1}},
    }
    body = converse(SOLVE, provider=provider, strategies="nudge", **options)[1].requests[-1].body
    assert body["mine"] == {"a": 1}
    assert all(text in json.dumps(body).lower() for text in ("777", "0.25", '"low"', "make them together"))


@pytest.mark.parametrize("provider", ["gemini", "gemini-interactions"])
@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.slow
def test_geminis_raw_path_sends_what_its_public_methods_send(converse, provider, stream):
    _, server = converse(SOLVE, provider=provider, stream=stream)
    ours = server.requests[-1]

    async def send_publicly():
        client = genai.Client(
            api_key=ours.headers["x-goog-api-key"], http_options={"base_url": server.url, "api_version": "v1beta"}
        ).aio
        if provider == "gemini":
            method = client.models.generate_content_stream if stream else client.models.generate_content
            reply = await method(model="scripted", contents="", config={"http_options": {"extra_body": ours.body}})
        else:
            reply = await client.interactions.create(**ours.body)
        reply = [event async for event in reply] if stream else reply
        await client.aclose()
        return reply

    assert "Bengaluru" in str(asyncio.run(send_publicly()))
    theirs = server.requests[-1]
    assert (theirs.path, {name: value for name, value in theirs.body.items() if value != {}}) == (ours.path, ours.body)
    assert {name for name in theirs.headers if name.startswith(("x-goog", "api-"))} <= set(ours.headers)


SETUPS = {
    "azure responses": (
        'model = "openai:my-deployment"\ncloud = "azure"\napi_version = "2025-04-01-preview"',
        "",
        "/openai/responses?api-version=2025-04-01-preview",
        "api-key",
    ),
    "azure chat": (
        'model = "openai-chat:mine"\ncloud = "azure"\napi_version = "2024-10-21"',
        "",
        "/openai/deployments/mine/chat/completions?api-version=2024-10-21",
        "api-key",
    ),
    "azure v1": ('model = "openai:mine"\ncloud = "azure"', "/openai/v1/", "/openai/v1/responses", "authorization"),
    "azure, no version": (
        'model = "openai-chat:m"\ncloud = "azure"',
        "",
        "/openai/v1/chat/completions",
        "authorization",
    ),
    "bedrock claude": (
        'model = "anthropic:anthropic.c"\ncloud = "bedrock"\nlocation = "us-east-1"',
        "/anthropic",
        "/anthropic/v1/messages",
        "authorization",
    ),
    "bedrock openai": ('model = "openai:openai.g"\ncloud = "bedrock"', "/v1", "/v1/responses", "authorization"),
    "vertex gemini": (
        'model = "gemini:g"\ncloud = "vertex"\nproject = "p"\nlocation = "l"',
        "",
        "/v1beta1/projects/p/locations/l/publishers/google/models/g:generateContent",
        "authorization",
    ),
    "vertex claude": (
        'model = "anthropic:c"\ncloud = "vertex"\nproject = "p"\nlocation = "l"',
        "/v1",
        "/v1/projects/p/locations/l/publishers/anthropic/models/c:rawPredict",
        "authorization",
    ),
    "openrouter": ('model = "openai-chat:vendor/name"', "/api/v1", "/api/v1/chat/completions", "authorization"),
    "vllm": ('model = "openai:Org/Name"', "/v1", "/v1/responses", "authorization"),
    "ollama": ('model = "ollama:qwen3:8b"', "/v1", "/v1/chat/completions", "authorization"),
}


@pytest.mark.parametrize(("lines", "base", "path", "key_header"), SETUPS.values(), ids=SETUPS)
@pytest.mark.slow
def test_other_hosts(serve, write, monkeypatch, instant, tmp_path, lines, base, path, key_header):
    server = serve(SOLVE)
    monkeypatch.setenv("THE_KEY", "dummy-credential")
    monkeypatch.setenv("TEAM", "dummy-team-token")
    write(
        "evalkit.toml",
        f'[models.mine]\n{lines}\nendpoint = "{server.url}{base}"\napi_key_env = "THE_KEY"\nheaders = '
        f'{{x-team = "${{TEAM}}"}}',
    )
    assert evalkit.run(cases="three-cities", record="c").trials["correct"].all()
    request = server.requests[-1]
    assert (request.path, request.headers["x-team"]) == (
        path,
        "dummy-team-token",
    ) and "dummy-credential" in request.headers[key_header]
    assert not any(b"dummy-" in file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())
    monkeypatch.delenv("THE_KEY")
    assert evalkit.run(replay="c").trials["correct"].all()


def test_config_strategies_prices_and_flags_that_override_them(serve, write, instant):
    server = serve(SOLVE)
    write(
        "evalkit.toml",
        f'[run]\nstrategies = ["native", "mine"]\nrepeats = 3\nmax_output_tokens = 1\ntemperature = 1\n'
        f'[models.m]\nmodel = "{server.model()}"\nmax_output_tokens = 2\ntemperature = 1\nprice = '
        f"{{input = 10, output = 100}}\n"
        '[strategies.mine]\nsystem = "Be quick."\nbatch_description = "Do many."',
    )
    run = evalkit.run(cases="three-cities", repeats=1, temperature=0)
    assert run.trials["cost_usd"].tolist() == pytest.approx([0.004, 0.004])
    mine = next(request.body for request in server.requests if "Be quick." in str(request.body))
    assert (mine["max_tokens"], mine["temperature"], mine["tools"][-1]["function"]["description"]) == (2, 0, "Do many.")
    assert "Do many." in Path(run.path, "run.json").read_text()


def test_unknown_tokens_and_prices_are_empty_not_zero(converse):
    run, _ = converse(in_turn(chat(text="ok")))
    assert run.trials[["input_tokens", "output_tokens", "cached_tokens", "cost_usd"]].isna().all().all()
    assert run.summary["cost_usd"].isna().all()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-m", "anthropic"], "ANTHROPIC_API_KEY"),
        (["-m", "antropic:x"], "Did you mean 'anthropic'?"),
        (["-m", "openai:gpt-6-luna@sim"], "no model 'gpt-6-luna'"),
        (["-m", "openai:x@localhost:8000/v1"], "http://"),
        (["-m", "openai:x@http://me:secret@127.0.0.1/v1"], "--api-key-env"),
        (["-m", "anthropic", "--temperature", "0"], "no longer takes a temperature"),
        (["-s", "bach"], "Did you mean 'batch'?"),
        (["--tag", "quik"], "Did you mean 'quick'?"),
        (["--tool-mode", "fast"], "--tool-mode"),
        (["--repeats", "0"], "--repeats"),
        (["--shard", "3/2"], "K/N"),
        (["--max-cost", "1"], "price"),
        (["--require", "accuracy>=90"], "0 to 1"),
        (["--require", "__import__('os')"], "--require"),
        (["--extra-body", "{"], "--extra-body"),
        (["--api-key-env", "sk-typed-by-mistake"], "not a key"),
        (["missing.yaml"], "missing.yaml"),
    ],
)
def test_bad_usage_exits_2_before_anything_is_sent(serve, cli, arguments, message):
    server = serve(SOLVE)
    outcome = cli("run", "-m", server.model(), *arguments)
    assert outcome.code == 2 and message in outcome.text and outcome.text.count("\n") == 1
    assert (
        not server.requests
        and not Path("reports").exists()
        and "secret" not in outcome.text
        and "sk-typed" not in outcome.text
    )


def test_with_no_key_it_points_to_the_demo(cli):
    outcome = cli("run")
    assert outcome.code == 2 and "evalkit demo" in outcome.text


def test_a_gateways_key_does_not_go_to_a_vendor(serve, monkeypatch, cli):
    vendor, gateway = serve(script("ok")), serve(script("ok"))
    for name, value in (("ANTHROPIC_BASE_URL", vendor.url), ("ANTHROPIC_API_KEY", "vendors"), ("GATEWAY", "gateways")):
        monkeypatch.setenv(name, value)
    run_trials(models=["anthropic", gateway.model()], limit=1, api_key_env="GATEWAY")
    assert [each.requests[0].headers["authorization"] for each in (vendor, gateway)] == [
        "Bearer vendors",
        "Bearer gateways",
    ]
    monkeypatch.setenv("OPENAI_BASE_URL", gateway.url)
    assert "several vendors" in cli("run", "-m", "anthropic", "-m", "openai", "--api-key-env", "GATEWAY").text


@each_provider
def test_late_requests_go_out_as_the_sdk_sent_the_first(serve, instant, monkeypatch, provider):
    monkeypatch.setenv("OWN_KEY", "sk-own-0123456789")
    server = serve(SOLVE)
    options = {"cases": "three-cities", "strategies": "native", "repeats": 3, "concurrency": 1}
    run = evalkit.run(models=server.model(provider), api_key_env="OWN_KEY", **options)
    first, *_, last = ((each.path, each.headers, each.raw) for each in server.requests[::2])
    assert run.trials.correct.all() and first == last and "sk-own-0123456789" in str(last[1])
