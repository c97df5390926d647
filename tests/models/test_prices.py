"""A cost is what the vendor would bill. The expected dollars are worked out from the vendors' price lists."""

import json

import pytest
from harness import run_trials
from servers import Response

import evalkit

OPUS, SOL = "anthropic:claude-opus-5", "openai:gpt-5.6"  # each $5 a million input tokens


def messages(**usage):
    content = [{"type": "text", "text": "Canberra"}]
    return {"content": content, "stop_reason": "end_turn", "usage": {"input_tokens": 0, "output_tokens": 0} | usage}


def responses(*items, tier="default", tokens=20_000, **details):
    output = [*items, {"type": "message", "content": [{"type": "output_text", "text": "Canberra"}]}]
    usage = {"input_tokens": tokens, "output_tokens": 0, "input_tokens_details": details}
    return {"status": "completed", "output": output, "service_tier": tier, "usage": usage}


def chat(tier):
    choices = [{"message": {"role": "assistant", "content": "Canberra"}, "finish_reason": "stop"}]
    return {"choices": choices, "service_tier": tier, "usage": {"prompt_tokens": 20_000, "completion_tokens": 0}}


def gemini(*queries, tokens=1):
    said = {"content": {"parts": [{"text": "Canberra"}]}, "finishReason": "STOP"}
    grounded = said | {"groundingMetadata": {"webSearchQueries": queries}}
    return {"candidates": [grounded], "usageMetadata": {"promptTokenCount": tokens}}


def iteration(kind, tokens, **more):
    return {"type": kind, "input_tokens": tokens, "output_tokens": 0} | more


AN_HOUR = {"cache_creation_input_tokens": 20_000, "cache_creation": {"ephemeral_1h_input_tokens": 10_000}}
HAIKU = "claude-haiku-4-5"
BILLS = [
    (OPUS, messages(**AN_HOUR), 0.0625 + 0.10),
    (
        OPUS,
        messages(input_tokens=20_000, speed="fast", inference_geo="us", server_tool_use={"web_search_requests": 5}),
        0.27,
    ),
    (OPUS, messages(input_tokens=20_000, service_tier="batch"), 0.05),
    (
        OPUS,
        messages(input_tokens=20_000, iterations=[iteration("compaction", 180_000), iteration("message", 20_000)]),
        1.0,
    ),
    (OPUS, messages(input_tokens=20_000, iterations=[iteration("advisor_message", 10_000, model=HAIKU)]), 0.11),
    (
        OPUS,
        messages(
            input_tokens=20_000,
            iterations=[
                iteration("message", 20_000, model="claude-opus-5", output_tokens=1000),
                iteration("fallback_message", 20_000, model=HAIKU),
            ],
        ),
        0.125 + 0.02,
    ),
    (SOL, responses(cache_write_tokens=20_000, cache_write_tokens_details={"ttl_12h_tokens": 20_000}), 0.25),
    (SOL, responses(tier="flex"), 0.05),
    (
        SOL,
        responses(*({"type": "web_search_call", "action": {"type": kind}} for kind in ("search", "open_page"))),
        0.11,
    ),
    ("openai-chat:gpt-5.6", chat("priority"), 0.20),
    ("gemini:gemini-3.5-flash-lite", gemini("a", "", "b", "a"), 0.028),
    ("gemini:gemini-2.5-pro", gemini("a", "b"), 0.035),
]
PATHS = {"anthropic": "/v1/messages", "openai": "/v1/responses", "openai-chat": "/v1/chat/completions"}


def audited(write, model, body, day):
    provider, name = model.split(":")
    request = {"model": name, "messages": [{"role": "user", "content": "Hi"}], "input": "Hi", "contents": []}
    url = "https://host.example" + PATHS.get(provider, f"/v1beta/models/{name}:generateContent")
    entry = {"url": url, "request": request, "response": body, "timestamp": f"{day}T12:00:00Z"}
    return evalkit.audit(write("t.jsonl", json.dumps(entry) + "\n")).trials.cost_usd[0]


@pytest.mark.parametrize(("model", "body", "dollars"), BILLS)
def test_what_a_response_costs(write, model, body, dollars):
    assert audited(write, model, body, "2026-12-20") == pytest.approx(dollars, abs=1e-5)


def test_a_trace_has_the_prices_of_its_day(write):
    costs = [
        audited(write, "gemini:gemini-2.5-pro", gemini(tokens=100_000), day) for day in ("2026-09-10", "2026-12-20")
    ]
    assert costs == [0.125, 0.075]


def test_the_budget_and_a_replay_have_the_same_figures(serve, write):
    model = serve(lambda _: Response([json.dumps(messages(**AN_HOUR))])).model("anthropic")
    write("evalkit.toml", f'[models.m]\nmodel = "{model}"\nprice = {{input = 5, output = 25, cache_write = 6.25}}')
    run = run_trials(strategies="native", limit=8, max_cost=0.5, record="c")
    assert run.trials.cost_usd.tolist() == run_trials(replay="c").trials.cost_usd.tolist() == [0.1625] * 3
    assert run.trials.uncached_cost_usd.tolist() == [0.1] * 3
