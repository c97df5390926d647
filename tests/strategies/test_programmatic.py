"""The vendors' own programmatic tool calling, in a run and in an audit."""

import json
from pathlib import Path

import pytest
from corpora import CORPORA, needs_corpora
from harness import run_trials
from servers import Response, in_turn
from test_list_tools import ORDERS

import evalkit

SCORES = ["correct", "round_trips", "requests", "excess_round_trips", "calls", "batch_blocks"]
TAKES_ANYTHING = {"type": "object", "properties": {"sku": {"type": "string"}, "player": {"type": "string"}}}


def simulate(write, model, **options):
    return run_trials(write("d.json", ORDERS), models=f"{model}@sim", strategies="programmatic", **options)


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("provider", ["anthropic", "openai"])
def test_a_request_that_only_resumes_is_no_round_trip_in_a_run_a_replay_or_an_audit(write, cli, provider, stream):
    run = simulate(write, f"{provider}:one-at-a-time", stream=stream, record="tapes", max_turns=2)
    for each in (run, evalkit.run(replay="tapes")):
        assert each.trials[SCORES].iloc[0].tolist() == [True, 2, 3, -1, 3, 1]
        assert each.trials.tool_s[0] == 0.3 and each.calls.id.tolist() == ["t1b1", "t1b2", "t1b3"]
    assert "list_orders()" in (shown := cli("show", run.path, "orders").text) and "The code gave: simulated" in shown
    audit = evalkit.audit("tapes")
    assert audit.trials[["round_trips", "requests", "calls", "saveable_round_trips"]].values.tolist() == [[2, 3, 3, 0]]
    assert audit.summary.broken_loops[0] == 0


@pytest.mark.parametrize("provider", ["anthropic", "openai"])
def test_a_response_that_begins_another_program_is_a_round_trip(write, provider):
    assert simulate(write, f"{provider}:stubborn").trials[SCORES].iloc[0].tolist() == [True, 4, 4, 1, 3, 3]


@pytest.mark.parametrize("provider", ["openai-chat", "gemini", "gemini-interactions"])
def test_other_protocols_are_skipped(write, provider):
    trial = simulate(write, f"{provider}:parallel").trials.iloc[0]
    assert trial.status == "skipped" and "Only Messages and Responses" in trial.detail


def openai(*items, tokens=5):
    usage = {"input_tokens": tokens, "output_tokens": tokens}
    return Response([json.dumps({"status": "completed", "output": list(items), "usage": usage})])


def call(number, name, **arguments):
    made = {"type": "function_call", "call_id": f"c{number}", "name": name, "arguments": json.dumps(arguments)}
    return made | {"caller": {"type": "program", "caller_id": "p"}}


PROGRAM = {"type": "program", "call_id": "p", "code": "...", "fingerprint": "f"}
ENDED = {"type": "program_output", "call_id": "p", "status": "completed", "result": "b c"}
ANSWER = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Done."}]}
FAN_OUT = [call(2, "get_order", id="B"), call(3, "get_order", id="C")]


@pytest.fixture
def scripted(serve, write):
    def run(*responses, provider="openai", dataset=ORDERS, **options):
        server = serve(in_turn(*responses))
        model = server.model(provider)
        return run_trials(write("d.json", dataset), models=model, strategies="programmatic", **options), server.requests

    return run


def test_a_response_with_neither_calls_nor_a_message_is_asked_again(scripted):
    resumed = [openai(*FAN_OUT, tokens=0), openai(ENDED, tokens=0)]
    run, requests = scripted(openai(PROGRAM, call(1, "list_orders")), *resumed, openai(ANSWER), record="tapes")
    assert run.trials[SCORES].iloc[0].tolist() == [True, 2, 4, -1, 3, 1] and requests[-1].body["input"][-1] == ENDED
    assert "It returns list[str] as JSON text" in requests[0].body["tools"][0]["description"]
    assert evalkit.audit("tapes").trials[["round_trips", "requests"]].values.tolist() == [[2, 4]]


def test_a_program_that_does_not_wait_is_incorrect(scripted):
    run, _ = scripted(openai(PROGRAM, call(1, "list_orders"), *FAN_OUT), openai(ENDED, ANSWER))
    assert run.trials.faults[0] == "premature"


@pytest.mark.slow
def test_a_program_that_never_ends_is_stopped(scripted):
    run, requests = scripted(openai(PROGRAM, call(1, "list_orders")), openai(call(1, "list_orders"), tokens=0))
    assert run.trials.status[0] == "max_turns" and len(requests) == 201


def test_a_paused_turn_goes_back_as_it_came(scripted):
    begun = [{"type": "server_tool_use", "id": "s", "name": "code_execution", "input": {"code": "1"}}]
    paused = {"content": begun, "stop_reason": "pause_turn", "container": {"id": "box"}}
    done = {"content": [{"type": "text", "text": "Done."}], "stop_reason": "end_turn"}
    run, requests = scripted(*(Response([json.dumps(each)]) for each in (paused, done)), provider="anthropic")
    assert requests[1].body["messages"][-1] == {"role": "assistant", "content": begun}
    assert requests[1].body["container"] == "box" and run.trials.status[0] == "completed"


def streams_in(path):
    responses, events = [], ""
    for line in path.read_text(encoding="utf-8").splitlines():
        events += f"data: {line}\n\n"
        if json.loads(line)["type"] in ("message_stop", "response.completed"):
            responses, events = [*responses, events], ""
    return responses


RECORDINGS = [
    ("anthropic", "anthropic.*.chunks.txt", [2, 15, 14]),
    ("anthropic", "anthropic.*.json", [1, 1, 4]),  # one message, in which the program has already ended
    ("openai", "openai.*.chunks.txt", [2, 3, 2]),
    ("openai", "openai.*.json", [2, 3, 2]),
]


@needs_corpora
@pytest.mark.parametrize(("provider", "pattern", "counts"), RECORDINGS)
@pytest.mark.slow
def test_the_vendors_recordings_in_a_run_and_in_an_audit(scripted, provider, pattern, counts):
    files = sorted((CORPORA / "wire" / "programmatic").glob(pattern))
    bodies = [each for f in files for each in (streams_in(f) if f.suffix == ".txt" else [f.read_text("utf-8")])]
    names = ("rollDie", "getInventory", "getDemand")
    tools = [{"name": name, "parameters": TAKES_ANYTHING, "returns": {"n": 1}} for name in names]
    dataset = {"tools": tools, "cases": [{"id": "a", "prompt": "Go"}]}
    run, requests = scripted(*(Response([body]) for body in bodies), provider=provider, dataset=dataset, record="tapes")
    assert run.trials.status[0] == "completed" and len(requests) == counts[1]
    for each in (run, evalkit.run(replay="tapes"), evalkit.audit("tapes"), evalkit.audit(files)):
        assert each.trials[["round_trips", "requests", "calls"]].values.tolist() == [counts]
    assert (
        evalkit.audit(files).trials.saveable_round_trips[0] == 0 and not evalkit.audit("tapes").summary.broken_loops[0]
    )


def test_a_saved_stream_that_stops_short_is_named(cli, write):
    begun = {"object": "response", "status": "completed", "output": [PROGRAM, call(1, "list_orders")]}
    write("events.txt", json.dumps(begun) + '\n{"type": "response.created"}\n')
    outcome = cli("audit", "events.txt", "--out", "a")
    assert outcome.code == 3 and "stops before its last event" in outcome.text and Path("a/trials.csv").exists()


def test_eager_tools_change_no_time_of_a_program(write):
    write("d.json", ORDERS | {"tools": [tool | {"latency_ms": 200} for tool in ORDERS["tools"]]})
    run = run_trials("d.json", models="openai@sim", strategies="programmatic", tool_mode="eager")
    assert run.trials.tool_s[0] == 0.7


def test_an_empty_reply_that_read_the_prompt_is_a_round_trip(scripted):
    empty = {"output": [], "tools": [{"type": "programmatic_tool_calling"}], "usage": {"input_tokens": 900}}
    run, requests = scripted(Response([json.dumps(empty)]), max_turns=3)
    assert len(requests) == run.trials.round_trips[0] == 3
