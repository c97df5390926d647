"""Auditing traffic from other clients."""

import base64
import copy
import gzip
import json
from pathlib import Path

import pandas as pd
import pytest
import yaml
from corpora import CORPORA, needs_corpora
from servers import PROVIDERS, THREE_CITIES, script, weather

each_provider = pytest.mark.parametrize("provider", PROVIDERS)


@pytest.fixture
def traffic(converse):
    """Exchanges of a sound tool loop, as (url, request, response text)."""

    def record(provider, *messages, **options):
        answer = script(*messages or (THREE_CITIES,), "ok")
        _, server = converse(answer, provider=provider, **options)
        return [[f"https://example.com{each.path}", each.body, "".join(answer(each).parts)] for each in server.requests]

    return record


def as_log(exchanges):
    return "log.jsonl", "\n".join(
        json.dumps({"request": request, "response": response}) for _, request, response in exchanges
    )


def as_har(exchanges):
    entries = [
        {
            "request": {"url": url, "postData": {"text": json.dumps(request)}},
            "response": {
                "status": 200,
                "content": {"encoding": "base64", "text": base64.b64encode(response.encode()).decode()},
            },
        }
        for url, request, response in exchanges
    ]
    return "t.har", json.dumps({"log": {"entries": entries}})


def as_cassette(exchanges):
    interactions = [
        {
            "request": {"uri": url, "body": json.dumps(request).encode()},
            "response": {
                "status": {"code": 200},
                "headers": {"Content-Encoding": ["gzip"]},
                "body": {"string": gzip.compress(response.encode())},
            },
        }
        for url, request, response in exchanges
    ]
    return "c.yaml", yaml.safe_dump({"interactions": interactions})


@pytest.fixture
def audit(cli, write):
    def run(exchanges, form=as_cassette):
        outcome = cli("audit", write(*form(exchanges)), "--out", "a", "--overwrite")
        assert outcome.code == 0, outcome.text
        return pd.read_csv("a/summary.csv").iloc[0], pd.read_csv("a/findings.csv")["kind"].tolist()

    return run


@each_provider
@pytest.mark.parametrize(("form", "stream"), [(as_log, False), (as_log, True), (as_har, True), (as_cassette, False)])
@pytest.mark.slow
def test_interleaved_conversations_are_rebuilt_from_any_format(traffic, audit, provider, form, stream):
    first, second = traffic(provider, stream=stream)
    other = ["https://example.com/v1/embeddings", {"texts": ["x"]}, "{}"]
    summary, findings = audit([first, other, first, second, second], form)
    assert (summary["conversations"], summary["round_trips"], summary["calls_per_message"], findings) == (2, 4, 3, [])


@each_provider
@pytest.mark.parametrize("fault", ["call_without_result", "result_without_call", "dropped_signature"])
@pytest.mark.slow
def test_planted_faults_are_found(traffic, audit, provider, fault):
    exchanges = traffic(provider)
    body = exchanges[1][1]
    history = body.get("messages") or body.get("input") or body["contents"]
    results = {"anthropic": history[-1].get("content"), "gemini": history[-1].get("parts")}.get(provider, history)
    if fault == "call_without_result":
        results.pop()
    elif fault == "result_without_call":
        results.append(json.loads(json.dumps(results[-1]).replace("_sim_", "_other_")))
    elif provider == "openai-chat":
        exchanges[0][2] = exchanges[0][2].replace("reasoning_content", "thought_signature")
        del history[2]["reasoning_content"]
    else:
        exchanges[1][1] = json.loads(json.dumps(body).replace("c2ltdWxhdGVk", ""))
    assert audit(exchanges)[1] == [fault]


@pytest.mark.parametrize(("provider", "field"), [("anthropic", "content"), ("gemini", "parts")])
def test_split_results_are_found(traffic, audit, provider, field):
    exchanges = traffic(provider)
    history = exchanges[1][1].get("messages") or exchanges[1][1]["contents"]
    history.append({"role": "user", field: [history[-1][field].pop()]})
    assert audit(exchanges)[1] == ["split_results"]


@pytest.mark.parametrize("provider", PROVIDERS[:3])
def test_parallel_calls_switched_off_are_found(traffic, audit, provider):
    assert audit(traffic(provider, strategies="serial"))[1] == ["parallel_disabled"]


@each_provider
@pytest.mark.slow
def test_single_calls_count_as_saveable_only_if_they_owe_nothing_to_results(traffic, audit, provider):
    summary, findings = audit(traffic(provider, *([call] for call in THREE_CITIES)))
    assert (summary["saveable_round_trips_at_most"], findings) == (2, ["serial_calls"])
    assert audit(traffic(provider, weather("Tokyo"), [("calculate", {"expression": "18 * 2"})]))[1] == []


def test_a_retried_request_is_a_failed_attempt_not_a_turn(traffic, audit):
    first, second = traffic("anthropic")
    failed = [
        [*copy.deepcopy(each[:2]), '{"type": "error", "error": {"message": "Overloaded"}}'] for each in (first, second)
    ]
    summary, _ = audit([failed[0], first, failed[1], second])
    assert (summary["conversations"], summary["round_trips"], summary["failed_attempts"]) == (1, 2, 2)


def test_an_unreadable_file_is_named_and_stops_nothing(traffic, cli, write):
    good, bad = write(*as_har(traffic("openai"))), write("bad.yaml", "{ not: [valid")
    outcome = cli("audit", bad, "gone.har", good, "--out", "a")
    assert outcome.code == 3 and "bad.yaml" in outcome.text and "gone.har" in outcome.text
    assert len(pd.read_csv("a/calls.csv")) == 3 and cli("audit", bad).code == 2


@needs_corpora
def test_other_peoples_cassettes_give_the_expected_figures(cli):
    expected = json.loads((CORPORA / "wire/vcr/expected.json").read_text(encoding="utf-8"))
    assert (
        len(expected) == 16
        and cli("audit", *(CORPORA / "wire/vcr" / name for name in expected), "--out", "a").code == 0
    )
    all_turns, all_calls = pd.read_csv("a/turns.csv"), pd.read_csv("a/calls.csv", keep_default_na=False)
    for name, figures in expected.items():
        turns, calls = (frame[frame["source"].str.endswith(name)] for frame in (all_turns, all_calls))
        assert turns.groupby("conversation").size().tolist() == figures["round_trips_per_conversation"], name
        assert turns["calls"].tolist() == figures["calls_per_message"] and set(turns["model"]) == {figures["model"]}, (
            name
        )
        assert calls["name"].tolist() == [tool for message in figures["tool_names"] for tool in message]
        assert calls["provider_id"].tolist() == [id_ or "" for message in figures["call_ids"] for id_ in message]


@needs_corpora
def test_each_recorded_conversation_is_rebuilt_as_one(cli):
    paths = []
    for source in sorted(CORPORA.glob("wire/exchanges/*/*.json")):
        exchanges = json.loads(source.read_text(encoding="utf-8"))["exchanges"]
        if len(exchanges) > 1 and all(
            each["request"]["body"] and each["expect"].get("calls") for each in exchanges[:-1]
        ):
            paths.append(Path(f"{source.parent.name}-{source.stem}.jsonl"))
            paths[-1].write_text("\n".join(map(json.dumps, exchanges)), encoding="utf-8")
    assert len(paths) > 70 and cli("audit", *paths, "--out", "a").code == 0
    turns = pd.read_csv("a/turns.csv")
    assert turns.loc[turns["conversation"] > 1, "source"].tolist() == []
