"""Tokens and dollars as the bill has them, whichever tool wrote the trace."""

import json
from pathlib import Path

import pytest
from google.protobuf.json_format import ParseDict
from opentelemetry.proto.trace.v1.trace_pb2 import TracesData
from sample_traces import as_lines, chat, conversation

import evalkit

HAIKU = {"gen_ai.operation.name": "chat", "gen_ai.request.model": "claude-haiku-4-5"}
SENT, RECEIVED, READ = (f"gen_ai.usage.{each}" for each in ("input_tokens", "output_tokens", "cache_read.input_tokens"))


def span(number, attributes, *, trace=None, parent=None, scope="sdk", start=0, seconds=1):
    begins = 1_790_000_000 + start
    ids = {"trace_id": trace or f"t{number}", "span_id": f"s{number}", "parent_span_id": parent}
    return ids | {
        "start_time": begins,
        "end_time": begins + seconds,
        "attributes": attributes,
        "scope": {"name": scope},
    }


@pytest.fixture
def trials(write):
    return lambda lines: evalkit.audit(write("t.jsonl", as_lines(lines)), out="a", overwrite=True).trials


@pytest.mark.parametrize(
    ("usage", "counts"),
    [
        ({"prompt_tokens": 42_100, "cache_read_input_tokens": 42_000}, [42_100, 42_000, None]),
        ({"input_tokens": 0, "cache_read_input_tokens": 900}, [900, 900, None]),
        ({"input_tokens": 900, "input_tokens_details": {"cache_write_tokens": 800}}, [900, None, 800]),
    ],
)
def test_usage_in_a_message_log(trials, usage, counts):
    log = [{"role": "user", "content": "Hi."}, {"role": "assistant", "content": "Hi.", "usage": usage}]
    found = trials([log])[["input_tokens", "cached_tokens", "cache_write_tokens"]]
    assert found.to_numpy(dtype=object, na_value=None).tolist() == [counts]


@pytest.mark.parametrize("name", ["cache_read_tokens", "input_cached_tokens", "details.cache_read_tokens"])
def test_other_names_for_a_read(trials, name):
    assert trials([span(1, HAIKU | {SENT: 1000, RECEIVED: 0, f"gen_ai.usage.{name}": 900})]).cost_usd[0] == 0.00019


def test_an_inner_span_that_knows_the_cache_decides(trials):
    used = HAIKU | {SENT: 1000, RECEIVED: 5}
    spans = [span(1, used | {READ: 0}, trace="t", scope="a"), span(2, used | {READ: 900}, trace="t", parent="s1")]
    assert trials(spans)[["round_trips", "cached_tokens"]].to_numpy().tolist() == [[1, 900]]


def test_one_span_shows_that_its_instrument_leaves_the_cache_out(trials):
    counts = [("sdk", 10, 900), ("sdk", 3000, 2000), ("other", 3000, 2000)]
    spans = [span(n, HAIKU | {SENT: sent, READ: read}, scope=scope) for n, (scope, sent, read) in enumerate(counts)]
    assert trials(spans).input_tokens.tolist() == [910, 5000, 3000]


def test_thinking_that_only_the_total_holds(trials):
    assert trials([span(1, HAIKU | {SENT: 100, RECEIVED: 50, "llm.token_count.total": 2150})]).output_tokens[0] == 2050


@pytest.mark.parametrize(
    ("provider", "model"),
    [
        ("aws.bedrock", "us.anthropic.claude-haiku-4-5-20251001-v1:0"),
        ("deepseek", "deepseek-chat"),
        ("mistral_ai", "mistral-small-latest"),
        ("x_ai", "grok-3"),
        ("", "xai/grok-3"),
    ],
)
def test_a_provider_is_known_by_its_name(trials, provider, model):
    named = {"gen_ai.provider.name": provider, "gen_ai.request.model": model, SENT: 1000, RECEIVED: 5}
    assert trials([span(1, HAIKU | named)]).cost_usd[0] > 0


@pytest.mark.parametrize(
    ("model", "said", "low", "high"),
    [("gpt-5", {}, 0.00125, 0.0125), ("gpt-5", {READ: 0}, 0.0125, 0.0125), ("claude-haiku-4-5", {}, 0.01, 0.01)],
)
def test_unknown_caching_is_a_range_where_the_vendor_caches_unasked(trials, model, said, low, high):
    found = trials([span(1, HAIKU | {"gen_ai.request.model": model, SENT: 10_000, RECEIVED: 0} | said)])
    assert (found.cost_usd_low[0], found.cost_usd[0]) == pytest.approx((low, high))
    assert (" to $" in Path("a/report.md").read_text(encoding="utf-8").replace("\\", "")) == (low < high)


def test_a_sub_agent_in_a_tools_span_has_a_parent_and_the_tool_a_definition(trials):
    def said(user, reply, *history):
        asked = [{"role": "user", "content": user}, *history]
        return HAIKU | {"gen_ai.input.messages": json.dumps(asked), "gen_ai.output.messages": json.dumps([reply])}

    calling = {"tool_calls": [{"id": "c", "name": "research"}]}
    tool = {"gen_ai.tool.name": "research", "gen_ai.tool.description": "Asks an expert."}
    spans = [
        span(1, said("Why?", calling), trace="t"),
        span(2, tool, trace="t", start=2, seconds=5),
        span(3, said("Find out.", {"content": "Because."}), trace="t", parent="s2", start=3),
        span(4, said("Why?", {"content": "Because."}, {"role": "assistant", **calling}), trace="t", start=8),
    ]
    assert trials(spans).parent.fillna("").tolist() == ["", "c1"]
    assert "Asks an expert." in Path("a/run.json").read_text(encoding="utf-8")


def test_a_conversation_that_two_exports_hold_counts_once(trials):
    logs = [{"messages": chat(conversation(tag)), "reward": reward} for tag, reward in ("a1", "b0", "b0")]
    assert trials(logs).outcome.tolist() == ["good", "bad"]


def test_conversations_that_run_together_are_told_apart_by_their_system_prompt(trials):
    lines = [each for tag in "ab" for each in ({"role": "system", "content": "Help."}, *chat(conversation(tag)))]
    assert trials(lines).round_trips.tolist() == [7, 7]


def test_a_reminder_after_each_result_is_not_the_user(trials):
    reminder = {"role": "user", "content": "Call tools together."}
    messages = [{"role": "user", "content": "Where are A-1 and B-2?"}]
    for name in ("A-1", "B-2"):
        call = {"id": name, "function": {"name": "get_order", "arguments": {"id": name}}}
        messages += [{"role": "assistant", "tool_calls": [call]}, {"role": "tool", "content": "sent"}, reminder]
    found = trials([[*messages, {"role": "assistant", "content": "Sent."}]])
    assert found[["user_messages", "saveable_round_trips"]].to_numpy().tolist() == [[1, 1]]


@pytest.mark.parametrize(
    "path", sorted((Path(__file__).parent / "exports").glob("*.json*")), ids=lambda path: path.name
)
def test_what_phoenix_and_mlflow_export(cli, path):
    assert cli("audit", path, "--out", "a").code == 0
    found, name = evalkit.load("a").trials, path.name.split("-")[0]
    columns = ["format", "round_trips", "calls", "input_tokens", "cached_tokens", "saveable_round_trips"]
    assert found[columns].to_numpy().tolist() == [[name, 3, 2, 6300, 2048, 1]]
    assert found.outcome.fillna("")[0] == ("good" if name == "mlflow" else "")


@pytest.mark.parametrize("framing", [lambda data: data, lambda data: len(data).to_bytes(4) + data])
def test_otlp_in_protobuf(cli, framing):
    attributes = [{"key": key, "value": {"stringValue": str(value)}} for key, value in (HAIKU | {SENT: 700}).items()]
    ids = {"traceId": "q83vEjRWeJCrze8SNFZ4kA==", "spanId": "q83vEjRWeJA=", "startTimeUnixNano": 17 * 10**17}
    request = ParseDict(
        {"resourceSpans": [{"scopeSpans": [{"spans": [ids | {"attributes": attributes}]}]}]}, TracesData()
    )
    Path("t.pb").write_bytes(data := framing(request.SerializeToString()))
    assert cli("audit", "t.pb", "--out", "a").code == 0
    assert evalkit.load("a").trials[["format", "input_tokens"]].to_numpy().tolist() == [["otlp-protobuf", 700]]
    Path("t.pb").write_bytes(data[:-9])
    assert cli("audit", "t.pb", "--out", "b").code == 2
