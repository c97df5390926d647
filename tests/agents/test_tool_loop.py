"""Each result returns under the right id, and a bad call spoils no other."""

import json

import pytest
from harness import run_trials
from servers import PROVIDERS, THREE_CITIES, THREE_TEMPERATURES, batch, chat, error, in_turn, script, weather

TOKYO, ZURICH = '{"city": "Tokyo"}', '{"city": "Zurich"}'


def results_sent(server):
    return [
        (message["tool_call_id"], json.loads(message["content"]))
        for message in server.requests[-1].body["messages"]
        if message["role"] == "tool"
    ]


@pytest.mark.parametrize("provider", PROVIDERS)
@pytest.mark.parametrize("stream", [False, True])
def test_every_call_gets_a_result_though_some_fail(converse, provider, stream):
    calls = [*weather("Lima"), ("get_weather", {"town": 1}), ("nope", {}), *THREE_CITIES]
    run, server = converse(script(calls, THREE_TEMPERATURES), provider=provider, stream=stream)
    assert (run.trials["correct"][0], run.trials["faults"][0]) == (True, "unexpected bad_arguments unknown_tool")
    assert run.calls["error"].notna().tolist() == [True] * 3 + [False] * 3
    sent = json.dumps(server.requests[-1].body)
    assert sent.index("offline") < sent.index("sunny") < sent.index("cloudy")
    assert sent.count('"is_error": true') == (3 if provider in ("anthropic", "gemini-interactions") else 0)


@pytest.mark.parametrize("ids", [(None, None), ("", ""), ("same", "same")])
def test_calls_with_no_usable_id_get_their_own(converse, ids):
    run, server = converse(
        in_turn(chat((ids[0], "get_weather", TOKYO), (ids[1], "get_weather", ZURICH)), chat(text="ok"))
    )
    echoed = [call["id"] for call in server.requests[-1].body["messages"][2]["tool_calls"]]
    assert len(set(echoed)) == 2 and all(echoed)
    assert [(id_, result["city"]) for id_, result in results_sent(server)] == list(
        zip(echoed, ["Tokyo", "Zurich"], strict=True)
    )
    assert run.calls["provider_id"].tolist() == list(ids)
    assert run.calls["repairs"][1] in ("missing_id", "duplicate_id")


def test_an_id_reused_every_turn_still_pairs_each_call_with_its_result(converse):
    run, server = converse(
        in_turn(chat(("0", "get_weather", TOKYO)), chat(("0", "get_weather", ZURICH)), chat(text="ok"))
    )
    assert run.calls["id"].tolist() == ["t1b1", "t2b1"]
    assert [(id_, result["city"]) for id_, result in results_sent(server)] == [("0", "Tokyo"), ("0", "Zurich")]


def test_broken_json_is_an_error_and_null_is_a_repair(converse):
    run, server = converse(
        in_turn(
            chat(("a", "list_reminders", "{oops"), ("b", "list_reminders", "null"), ("c", "list_reminders", "")),
            chat(text="ok"),
        )
    )
    assert [list(result) for _, result in results_sent(server)] == [["error"], ["reminders"], ["reminders"]]
    assert run.calls["arguments"].tolist() == ["null", "null", "{}"]
    assert run.calls["repairs"].tolist() == ["", "null_arguments", ""]


REPAIRED = {
    "invocations_as_string": (
        "batch",
        "batch_tool",
        {"invocations": json.dumps([{"name": "get_weather", "arguments": TOKYO}])},
    ),
    "arguments_as_object": (
        "batch",
        "batch_tool",
        {"invocations": [{"name": "get_weather", "arguments": {"city": "Tokyo"}}]},
    ),
    "arguments_as_string": (
        "batch-object",
        "batch_tool",
        {"invocations": [{"name": "get_weather", "arguments": TOKYO}]},
    ),
    "parameters_for_arguments": (
        "batch",
        "batch_tool",
        {"invocations": [{"name": "get_weather", "parameters": TOKYO}]},
    ),
    "prefixed_name": ("native", "default_api.get_weather", {"city": "Tokyo"}),
    "double_encoded_arguments": ("native", "get_weather", TOKYO),
    "undeclared_batch prefixed_name": (
        "native",
        "multi_tool_use.parallel",
        {"tool_uses": [{"recipient_name": "functions.get_weather", "parameters": {"city": "Tokyo"}}]},
    ),
}


@pytest.mark.parametrize("repair", REPAIRED)
@pytest.mark.parametrize("strict", [False, True])
def test_repairs_are_counted_and_named_or_refused_under_strict(converse, repair, strict):
    strategy, name, arguments = REPAIRED[repair]
    run, server = converse(
        in_turn(chat(("a", name, json.dumps(arguments))), chat(text="ok")), strategies=strategy, strict=strict
    )
    assert (run.calls["name"][0], run.calls["repairs"][0], run.trials["repairs"][0]) == (
        "get_weather",
        "" if strict else repair,
        int(not strict),
    )
    assert ("cloudy" in json.dumps(results_sent(server))) != strict
    assert "." not in server.requests[-1].body["messages"][2]["tool_calls"][0]["function"]["name"]


def test_bad_entries_of_a_batch_show_the_valid_shape_and_the_rest_run(converse):
    name, arguments = batch(batch(), ("nope", {}), *weather("Tokyo"))
    arguments["invocations"].insert(0, {"arguments": "{}"})
    run, server = converse(
        in_turn(chat(("a", name, json.dumps(arguments)), ("b", name, '{"invocations": []}')), chat(text="ok")),
        strategies="batch",
    )
    (_, entries), (_, empty) = results_sent(server)
    assert all("The valid shape is" in entry["error"] for entry in [*entries[:3], empty])
    assert entries[3] == {
        "tool_name": "get_weather",
        "output": {"city": "Tokyo", "temperature": 18, "unit": "celsius", "condition": "cloudy"},
    }
    assert (run.trials["calls"][0], run.trials["batch_blocks"][0]) == (4, 2)


def test_the_batch_tool_is_unknown_where_it_was_not_offered(converse):
    run, _ = converse(script([batch(*THREE_CITIES)], THREE_TEMPERATURES))
    assert run.trials["faults"][0] == "missing unknown_tool"


@pytest.mark.parametrize(
    ("reply", "status"),
    [
        (chat(("a", "get_weather", TOKYO), ("b", "get_weather", '{"ci'), finish="length"), "truncated"),
        (chat(text="no", finish="content_filter"), "refused"),
        (chat(finish="tool_calls"), "malformed"),
        (error(400, code="tool_use_failed"), "malformed"),
    ],
)
def test_a_message_that_ends_badly_is_scored_and_never_repeated(converse, reply, status):
    run, server = converse(in_turn(reply))
    assert (run.trials["status"][0], run.trials["correct"][0], len(server.requests)) == (status, False, 1)
    assert run.calls["error"].str.contains("Cancelled").tolist() == [True] * (2 if status == "truncated" else 0)
    assert run.calls["started_s"].isna().all()


def test_the_last_allowed_turns_calls_are_recorded(converse):
    run, server = converse(script(THREE_CITIES), max_turns=2)
    assert (run.trials["status"][0], len(run.calls), len(server.requests)) == ("max_turns", 6, 2)


@pytest.mark.slow
@pytest.mark.parametrize(("provider", "first"), [("anthropic", "sunny"), ("openai", "sunny"), ("gemini", "rain")])
def test_results_return_as_they_finished_except_where_position_pairs_them(serve, provider, first):

    server = serve(script(THREE_CITIES[::-1], THREE_TEMPERATURES))
    run = run_trials(models=server.model(provider), cases="three-cities", strategies="native", reply_order="completion")
    sent = json.dumps(server.requests[-1].body)
    assert run.trials["correct"][0] and min(("sunny", "rain"), key=sent.index) == first
