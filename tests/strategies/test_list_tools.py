"""The `list` strategy: a twin beside each look-up."""

import json
import sys

import jsonschema
import pytest
import sample_traces as traces
from harness import run_trials
from places import ROOT, SUPPORT
from servers import PROVIDERS, THREE_TEMPERATURES, script

import evalkit

CITIES = [{"city": city} for city in ("Bengaluru", "Tokyo", "Zurich")]
ALL_THREE = [("get_weather_many", {"items": CITIES})]
TAKES_AN_ID = {"type": "object", "properties": {"id": {"type": "string"}}, "required": ["id"]}
ORDERS = {
    "tools": [
        {"name": "list_orders"},
        {"name": "get_order", "parameters": TAKES_AN_ID},
        {"name": "cancel_order", "parameters": TAKES_AN_ID, "side_effects": True},
    ],
    "cases": [
        {
            "id": "orders",
            "prompt": "Where are my orders?",
            "steps": [
                {"id": "a", "tool": "list_orders", "returns": ["B", "C"]},
                *({"tool": "get_order", "args": {"id": each}, "after": "a", "returns": each.lower()} for each in "BC"),
            ],
        }
    ],
}


@pytest.fixture
def scripted(serve, write):
    def run(*messages, dataset=ORDERS, provider="openai-chat", strategies="list", **options):
        server = serve(script(*messages, "Done."))
        result = run_trials(write("d.json", dataset), models=server.model(provider), strategies=strategies, **options)
        return result, server.requests

    return run


def offered(request):
    return {(tool := each.get("function", each))["name"]: tool for each in request.body["tools"]}


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("provider", PROVIDERS)
@pytest.mark.slow
def test_a_fan_out_takes_one_trip_and_replays_alike(write, provider, stream):
    options = {"models": f"{provider}:one-at-a-time@sim", "strategies": ["native", "list"], "stream": stream}
    run = evalkit.run(write("d.json", ORDERS), record="tapes", **options)
    for each in (run, evalkit.run(replay="tapes")):
        scores = each.trials.set_index("strategy")[["correct", "round_trips", "calls", "batch_blocks"]]
        assert scores.loc[["native", "list"]].to_numpy().tolist() == [[True, 4, 3, 0], [True, 3, 3, 1]]
    assert "The model used a list tool in 1 of 1 trial" in (run.path / "report.md").read_text(encoding="utf-8")


def test_only_a_look_up_has_a_twin_and_a_made_up_one_runs_nothing(scripted):
    run, requests = scripted([("cancel_order_many", {"items": [{"id": "B"}]})])
    assert list(offered(requests[0]))[3:] == ["list_orders_many", "get_order_many"]
    assert run.trials.calls[0] == 1 and "There is no tool" in requests[1].body["messages"][-1]["content"]


def test_with_no_twin_on_offer_it_is_an_unknown_tool(converse):
    assert "unknown_tool" in converse(script(ALL_THREE, THREE_TEMPERATURES))[0].trials.faults[0]


def test_a_tool_of_that_name_stays_the_users_and_a_long_name_has_no_twin(scripted):
    own = [{"name": "get_order_many", "returns": "its own", "side_effects": True}, {"name": "g" * 60}]
    message = [("get_order_many", {"items": [{"id": "B"}]})]
    _, requests = scripted(message, dataset=ORDERS | {"tools": [*ORDERS["tools"], *own]})
    assert list(offered(requests[0]))[5:] == ["list_orders_many"]
    assert requests[1].body["messages"][-1]["content"] == "its own"


def test_each_item_has_its_own_result_or_error(scripted):
    items = [{"id": "C"}, {"number": 1}, "B", {"id": "B"}]
    _, requests = scripted([("list_orders", {})], [("get_order_many", {"items": items})])
    results = json.loads(requests[2].body["messages"][-1]["content"])
    assert [each.get("output") for each in results] == ["c", None, None, "b"]
    assert "id" in results[1]["error"] and "The valid shape is" in results[2]["error"]


def test_a_list_that_is_sent_too_early_is_premature(scripted):
    run, _ = scripted([("list_orders", {}), ("get_order_many", {"items": [{"id": "B"}, {"id": "C"}]})])
    assert (run.trials.correct[0], run.trials.faults[0]) == (False, "premature")


@pytest.mark.parametrize("arguments", [{}, {"items": []}, {"items": "all"}, {"items": {"id": "B"}}])
def test_one_with_no_list_is_told_the_shape(scripted, arguments):
    run, requests = scripted([("get_order_many", arguments)])
    assert "holds no list of items" in requests[1].body["messages"][-1]["content"] and run.trials.calls[0] == 0


@pytest.mark.parametrize("strict", [False, True])
def test_items_as_text_are_a_repair(converse, strict):
    answer = script([("get_weather_many", {"items": json.dumps(CITIES)})], THREE_TEMPERATURES)
    run, _ = converse(answer, strategies="list", strict=strict)
    assert run.trials.correct[0] != strict and (strict or set(run.calls.repairs) == {"items_as_string"})


def test_a_twins_schema_takes_what_its_tools_does(scripted):
    properties = {"at": {"$ref": "#/$defs/n"}, "inner": {"$ref": "#"}, "same": {"$ref": "#/properties/at"}}
    schema = {"type": "object", "properties": properties, "$defs": {"n": {"type": "integer"}}}
    dataset = {"tools": [{"name": "list_tree", "parameters": schema}], "cases": [{"id": "a", "prompt": "Go."}]}
    twin = offered(scripted(dataset=dataset)[1][0])["list_tree_many"]["parameters"]
    for item in ({"at": 1, "inner": {"same": 2}}, {"at": "x"}, {"inner": {"at": "x"}}, {"same": "x"}):
        fits = jsonschema.Draft202012Validator(schema).is_valid(item)
        assert jsonschema.Draft202012Validator(twin).is_valid({"items": [item]}) == fits == (item.get("at") == 1)


def test_a_strict_tools_twin_is_strict(scripted):
    tool = {"name": "get_order", "parameters": TAKES_AN_ID | {"additionalProperties": False}, "strict": True}
    _, requests = scripted(dataset={"tools": [tool], "cases": [{"id": "a", "prompt": "Go."}]}, provider="openai")
    twin = offered(requests[0])["get_order_many"]
    assert twin["strict"] is True and twin["parameters"]["additionalProperties"] is False


def test_it_cannot_be_combined_with_the_batch_tool(cli):
    outcome = cli("run", "-m", "openai@sim", "-s", "list+batch")
    assert outcome.code == 2 and "offers a list tool and the batch tool" in outcome.text


def test_the_proxy_applies_it_to_an_agents_look_ups(serve):
    server = serve(script(ALL_THREE, THREE_TEMPERATURES))
    command = f"{sys.executable} -S {SUPPORT / 'small_agent.py'}"
    run = run_trials(agent=command, models=server.model(), cases="three-cities", strategies="list")
    assert run.trials[["correct", "round_trips", "calls", "batch_blocks"]].to_numpy().tolist() == [[True, 2, 3, 1]]
    assert list(offered(server.requests[0])) == ["get_weather", "cancel_trip", "get_weather_many"]
    assert [each["output"] for each in json.loads(server.requests[1].body["messages"][-1]["content"])] == CITIES


@pytest.mark.slow
@pytest.mark.parametrize(
    ("example", "provider"),
    [("anthropic_messages.py --stream", "anthropic"), ("gemini_chat.py", "gemini"), ("openai_responses.py", "openai")],
)
def test_an_sdks_agent_takes_two_trips(example, provider):
    command = f"{sys.executable} {ROOT / 'examples' / example}"
    run = run_trials(agent=command, models=f"{provider}:one-at-a-time@sim", cases="three-cities", strategies="list")
    assert run.trials[["correct", "round_trips"]].to_numpy().tolist() == [[True, 2]]


@pytest.mark.parametrize(("name", "calls"), [("get_weather_many", 3), ("insert_many", 1)])
def test_an_audit_unwraps_a_list_of_look_ups(write, name, calls):
    call = {"id": "c", "name": name, "args": {"items": CITIES}, "result": [27, 18, 9]}
    log = traces.chat([("user", "Weather?"), ("calls", [call]), ("text", "Mild.")])
    assert evalkit.audit(write("log.jsonl", traces.as_lines([log]))).trials.calls[0] == calls


def test_with_no_look_up_in_the_dataset_it_is_not_scored_as_if_it_had_been_tried(write):
    dataset = {"tools": [{"name": "cancel"}], "cases": [{"id": "a", "prompt": "Go.", "steps": [{"tool": "cancel"}]}]}
    run = run_trials(write("d.json", dataset), models="openai@sim", strategies=["native", "list"])
    assert run.trials.status.tolist() == ["completed", "skipped"] and run.comparison.advice[0] == "unscored"
