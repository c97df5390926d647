"""Caching, cutting results and editing the prompt or the tools, in evalkit's loop and through the proxy."""

import copy
import json
import shlex
import sys
from pathlib import Path

import pytest
from caching_host import tasks
from harness import run_trials
from hypothesis import given
from hypothesis import strategies as st
from servers import PROVIDERS

import evalkit
from evalkit.messages import Message, Request, ToolOffer, ToolResult, ToolUse
from evalkit.models.model import parse_model
from evalkit.protocols.cache_marks import with_marks
from evalkit.protocols.definitions import definitions_in, system_of
from evalkit.proxy.strategies import applier_for
from evalkit.rewriting.cutting import cut
from evalkit.simulator.cache import without_marks
from evalkit.simulator.dialects.base import objects_in
from evalkit.strategies.registry import StrategyPreset, from_preset

AGENT = Path(__file__).parent.parent / "support" / "scripted_agent.py"
LONG = [{"id": number, "text": "abc " * 20} for number in range(100)]
MARK = {"cache_control": {"type": "ephemeral"}}
JSON = st.recursive(
    st.none() | st.integers() | st.text(max_size=40).map(lambda text: text * 20),
    lambda inner: st.lists(inner, max_size=9) | st.dictionaries(st.text(max_size=9), inner, max_size=9),
)


@given(JSON, st.integers(50, 300))
def test_a_cut_result_fits_says_so_and_stays_json(value, tokens):
    text = json.dumps([value], ensure_ascii=False)
    shorter = cut(text, tokens)
    assert isinstance(json.loads(shorter), list) and len(shorter.encode()) <= 4 * tokens
    assert (shorter == text or "[cut" in shorter) and cut(shorter, tokens) == shorter


def test_small_fields_survive_a_cut():
    shorter = cut({"items": LONG, "next_page": "p2"}, 100)
    assert shorter == {"items": [*LONG[:3], "[cut: 97 more items]"], "next_page": "p2"}
    assert cut("abc " * 1000, 50).endswith("abc  [cut: 3,848 more characters]")


def sent(provider, change=lambda body: body, name="m", **preset):
    """A request in the middle of a conversation, and what the model gets in its place."""
    model = parse_model(f"{provider}:m")
    use, result = ToolUse("c1", "get", {}), ToolResult("c1", "get", {"output": LONG} if provider == "gemini" else LONG)
    messages = [Message.said("user", "Go."), Message("assistant", (use,)), Message("user", (result,))]
    tools = tuple(ToolOffer(each, "Old.", {"type": "object"}) for each in ("get", "old"))
    body = change(model.codec.write_request(Request(messages, name, "One at a time.\nBe kind.", tools)))
    untouched = copy.deepcopy(body)
    applied = applier_for(from_preset("mine", StrategyPreset(**preset))).apply(model.protocol, body)
    assert body == untouched
    return body, applied.request if applied else body


def system_in(body):
    return system_of(body) or "".join(
        m["content"] for m in body.get("messages", ()) if m["role"] in ("system", "developer")
    )


@pytest.mark.parametrize("provider", PROVIDERS[:4])
def test_every_key_of_a_preset_works_through_the_proxy(provider):
    edits = {"remove_system": "One at a time.", "hide_tools": "old", "descriptions": {"get": "New."}}
    _, request = sent(provider, base="list", system="Added.", max_result_tokens=100, **edits)
    assert system_in(request).split() == ["Be", "kind.", "Added."]
    tools = definitions_in(request["tools"])
    assert [each["name"] for each in tools] == ["get", "get_many"] and tools[0]["description"] == "New."
    assert "[cut: 97 more items]" in json.dumps(request)
    assert system_in(sent(provider, replace_system="New.")[1]) == "New."
    assert (
        not system_in(bare := sent(provider, replace_system="", hide_tools=["get", "old"])[1]) and "tools" not in bare
    )


def test_a_forced_tool_is_not_hidden_and_breakpoints_outlive_what_they_were_on():
    forced = sent("anthropic", lambda body: body | {"tool_choice": {"type": "tool", "name": "old"}}, hide_tools="old")
    assert forced[0] == forced[1]

    def marked(body):
        system = [{"type": "text", "text": "Stays."}, {"type": "text", "text": "Goes."} | MARK]
        return body | {"tools": [body["tools"][0], body["tools"][1] | MARK], "system": system}

    _, request = sent("anthropic", marked, hide_tools="old", remove_system="Goes.")
    assert request["system"] == [{"type": "text", "text": "Stays."} | MARK] and "cache_control" in request["tools"][0]


def marks_in(body):
    return [each["cache_control"].get("ttl", "5m") for each in objects_in(body) if "cache_control" in each]


@pytest.mark.parametrize(
    ("provider", "name", "marks"),
    [
        ("anthropic", "m", 4),
        ("openai-chat", "anthropic/claude-x", 4),
        *((each, "m", 0) for each in PROVIDERS if each != "anthropic"),
    ],
)
def test_cache_adds_marks_where_they_are_needed_and_changes_nothing_else(provider, name, marks):
    body, request = sent(provider, name=name, base="cache")
    assert len(marks_in(request)) == marks and without_marks(request) == without_marks(body)


def test_the_agents_own_marks_leave_less_room_and_a_longer_lifetime_stays_first():
    body, hour = sent("anthropic")[0], {"cache_control": {"type": "ephemeral", "ttl": "1h"}}
    body["system"] = [{"type": "text", "text": "Rules."} | hour]
    assert marks_in(with_marks(body)) == ["1h", "5m", "5m"] and marks_in(with_marks(body | hour)) == ["1h", "1h"]
    body["system"] = [{"type": "text", "text": "Rules."} | MARK] * 3
    assert len(marks_in(marked := with_marks(body))) == 4 and marks_in(marked["messages"][-1])


@pytest.mark.parametrize("provider", PROVIDERS)
def test_in_our_own_loop_the_cures_lower_a_simulated_bill_and_replay(write, provider):
    write("evalkit.toml", "[strategies.short]\nmax_result_tokens = 100")
    options = {
        "models": f"{provider}:parallel@sim",
        "strategies": ["native", "cache", "short"],
        "config": "evalkit.toml",
    }
    live = run_trials(write("d.json", tasks(1, system_words=2000, result_words=500)), record="tapes", **options)
    native, cached, short = live.trials.itertuples()
    assert live.trials.correct.all() and short.input_tokens < native.input_tokens - 1500
    assert cached.input_tokens == native.input_tokens and cached.cached_tokens > 4000
    assert native.cached_tokens == (0 if provider == "anthropic" else cached.cached_tokens)
    assert (cached.cost_usd < native.cost_usd) == (provider == "anthropic")
    assert run_trials(replay="tapes").trials.cost_usd.tolist() == live.trials.cost_usd.tolist()


def test_providers_costs_are_compared_like_for_like(write):
    models, dataset = ["openai:parallel@sim", "anthropic:parallel@sim"], write("d.json", tasks(8, system_words=4000))
    run = evalkit.run(dataset, models=models, strategies=["native", "cache"])
    assert run.summary.cost_usd[2] > 4 * run.summary.cost_usd[0] and "priced without caching" in repr(run)
    unasked, asked = run.model_comparison.itertuples()
    assert unasked.steady_cost_usd_new == pytest.approx(unasked.steady_cost_usd_base, rel=0.02)
    assert asked.steady_cost_usd_base < unasked.steady_cost_usd_base / 4
    assert run.comparison.steady_cost_usd_diff.tolist()[1] < 0


@pytest.mark.slow
def test_an_agent_is_run_under_a_preset_and_one_that_changes_nothing_is_skipped(write):
    write("evalkit.toml", '[strategies.lean]\nhide_tools = "old"\n[strategies.typo]\nhide_tools = "olf"')
    agent = shlex.join([sys.executable, str(AGENT), json.dumps({"tools": ["get", "old"]})])
    run = evalkit.run(
        write("d.json", tasks(1)), models="openai-chat@sim", strategies=["native", "lean", "typo"], agent=agent
    )
    assert run.trials.status.tolist() == ["completed", "completed", "skipped"] and "'olf'" in run.trials.detail[2]
    assert run.profile[run.profile.tool == "old"].strategy.tolist() == ["native", "typo"]
