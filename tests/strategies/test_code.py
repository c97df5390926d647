"""The `code` strategy: the model's Python, in a sandbox."""

import dataclasses
import json
import sys
from pathlib import Path
from typing import Literal

import pydantic
import pytest
from harness import run_trials
from hypothesis import given
from hypothesis import strategies as st
from servers import PROVIDERS, THREE_TEMPERATURES, script
from test_list_tools import ORDERS

import evalkit
from evalkit.cases.signatures import function_names, type_of_examples
from evalkit.strategies.base import built_in_strategies

IN_ORDER = "import asyncio\nids = await list_orders()\nawait asyncio.gather(*[get_order(id=each) for each in ids])"
AT_ONCE = "import asyncio\nawait asyncio.gather(list_orders(), get_order(id='B'), get_order(id='C'))"
SCORES = ["correct", "faults", "round_trips", "excess_round_trips", "calls", "batch_blocks"]


@pytest.fixture
def coded(serve, write):
    """Each message is one program, or a list of them."""

    def run(*messages, dataset=ORDERS, provider="openai-chat", strategies="code", **options):
        listed = ([each] if isinstance(each, str) else each for each in messages)
        server = serve(script(*([("run_code", {"code": code}) for code in each] for each in listed), "Done."))
        result = run_trials(write("d.json", dataset), models=server.model(provider), strategies=strategies, **options)
        return result, server.requests

    return run


def scores(run):
    return run.trials[SCORES].iloc[0].tolist()


def result_in(request):
    return request.body["messages"][-1]["content"]


def description_in(request):
    (tool,) = request.body["tools"]
    return tool["function"]["description"]


@pytest.mark.slow
@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("provider", PROVIDERS)
def test_a_chain_and_its_fan_out_take_one_message_and_replay_alike(write, provider, stream):
    options = {"models": f"{provider}:one-at-a-time@sim", "strategies": ["list", "code"], "stream": stream}
    run = run_trials(write("d.json", ORDERS), record="tapes", **options)
    assert run.trials[SCORES].to_numpy().tolist() == [[True, "", 3, 0, 3, 1], [True, "", 2, -1, 3, 1]]
    for again in (run_trials(replay="tapes"), run_trials("d.json", replay="tapes")):
        assert again.trials.equals(run.trials.set_axis(again.trials.index)) and again.calls.equals(run.calls)


def test_results_flow_from_one_call_to_the_next_and_the_last_value_comes_back(coded):
    run, requests = coded("print('two orders')\n" + IN_ORDER)
    assert scores(run) == [True, "", 2, -1, 3, 1] and result_in(requests[1]) == 'two orders\n["b", "c"]'
    assert run.calls[["id", "parent_id"]].to_numpy().tolist() == [[f"t1b1.{n}", "t1b1"] for n in (1, 2, 3)]


@pytest.mark.parametrize("provider", PROVIDERS)
def test_code_that_fires_all_three_at_once_is_incorrect(coded, provider):
    assert scores(coded(AT_ONCE, provider=provider)[0])[:2] == [False, "premature"]


def test_two_programs_of_one_message_begin_together(coded):
    run, _ = coded(["await list_orders()", "await get_order(id='B')\nawait get_order(id='C')"])
    assert scores(run)[:2] == [False, "premature"] and run.trials.calls[0] == 3


def test_a_message_that_a_program_could_have_held_is_named(coded, cli):
    run, _ = coded("await list_orders()\nawait get_order(id='B')", "await get_order(id='C')")
    shown = cli("show", run.path, "orders").text
    assert scores(run)[:4] == [True, "", 3, 0] and "could have gone in message 1" in shown
    assert "await list_orders()" in shown and "The code gave: b" in shown


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("while True: pass", "TimeoutError"),
        ("try:\n  while True: pass\nexcept BaseException:\n  while True: pass", "TimeoutError"),
        ("x = []\nwhile True: x.append('a' * 10**6)", "MemoryError"),
        ("open('d.json').read()", "PermissionError"),
        ("from pathlib import Path\nPath('made').write_text('x')", "PermissionError"),
        ("import os\nos.getenv('PATH')", "not supported"),
        ("import socket", "ModuleNotFoundError"),
        ("import datetime\ndatetime.date.today()", "not supported"),
        ("def f(): return f()\nf()", "RecursionError"),
        ("import time\ntime.sleep(61)", "60 s of sleep"),
        ("def (", "SyntaxError"),
        ("await list_order()", "Did you mean 'list_orders'?"),
        ("x = [1]\nfor _ in range(60): x = [x, x]\nx", "more than 1,000,000"),
        ("x = [1]\nfor _ in range(60): x = [x, x]\nawait get_order(id=x)", "more than 1,000,000"),
        ("x = []\nfor _ in range(99): x = [x]\nx", "nested more than 64"),
        ("10 ** 10000", "cannot be written as JSON"),
    ],
)
def test_code_that_misbehaves_gets_an_error_and_the_run_goes_on(coded, monkeypatch, code, said):
    limits = built_in_strategies()["code"].wordings["code_tool"]["limits"]
    monkeypatch.setitem(limits, "seconds", 0.2 if said == "TimeoutError" else 5)
    run, requests = coded(code, IN_ORDER)
    assert said in json.loads(result_in(requests[1]))["error"] and scores(run)[:3] == [True, "code_error", 3]
    assert not Path("made").exists() and (said != "TimeoutError" or run.trials.tool_s[0] >= 0.2)


def test_calls_and_output_have_limits(coded):
    endless = "while True:\n  try: await list_orders()\n  except BaseException: pass"
    run, requests = coded(endless, "print('a' * 90000)\n'the end'")
    assert "limit of 200 calls" in result_in(requests[1]) and run.trials.calls[0] == 200
    assert len(cut := result_in(requests[2])) < 20_100 and "left out here" in cut and cut.endswith("the end")


def test_calls_are_validated_and_a_stray_side_effect_fails_the_trial(coded):
    wrong = "for call in (lambda: get_order(id=7), lambda: get_order('B')):\n  try: await call()\n"
    wrong += "  except RuntimeError as error: print(error)"
    dataset = ORDERS | {"tools": [tool | {"returns": "done"} for tool in ORDERS["tools"]]}
    run, requests = coded(wrong, IN_ORDER, "await cancel_order(id='B')", dataset=dataset)
    assert "7 is not of type 'string'" in result_in(requests[1]) and "only keyword" in result_in(requests[1])
    assert scores(run)[:2] == [False, "unexpected bad_arguments"]


def test_a_call_that_is_never_awaited_does_not_run_and_the_model_is_told(coded):
    run, requests = coded("cancel_order(id='B')\nNone")
    assert result_in(requests[1]) == "Never awaited, and so not run: cancel_order" and run.trials.calls[0] == 0


def test_a_tool_that_is_called_directly_or_hidden_is_not_there(converse, coded, write):
    run, server = converse(script([("get_weather", {"city": "Tokyo"})], THREE_TEMPERATURES), strategies="code")
    assert "bad_arguments" in run.trials.faults[0] and "only from the code" in result_in(server.requests[1])
    config = write("own.toml", '[strategies.safe]\nbase = "code"\nhide_tools = ["cancel_order"]')
    run, requests = coded("await cancel_order(id='B')", strategies="safe", config=config)
    assert "cancel_order" not in description_in(requests[0]) and "NameError" in result_in(requests[1])


def test_names_that_python_cannot_spell_still_work(coded):
    schema = {"type": "object", "properties": {"from": {"type": "string"}, "user-id": {"type": "integer"}}}
    names = ["get-fare", "sum", "run_code"]
    steps = [{"tool": name, "args": {"from": "A", "user-id": 1}} for name in names]
    dataset = {
        "tools": [{"name": name, "parameters": schema} for name in names],
        "cases": [{"id": "a", "prompt": "Go"}],
    }
    dataset["cases"][0]["steps"] = steps
    calls = "\n".join(f"await {name}(from_='A', user_id=1)" for name in ("get_fare", "sum_", "run_code"))
    run, requests = coded(calls, dataset=dataset)
    assert scores(run)[0] and "def sum_(*, from_: str = ..., user_id: int = ...)" in description_in(requests[0])
    assert run_trials("d.json", models="openai:parallel@sim", strategies="code").trials.correct[0]


@given(st.lists(st.text("ab_-1", min_size=1, max_size=3) | st.sampled_from(["list", "if", "list_"]), unique=True))
def test_every_tool_gets_a_name_of_its_own(names):
    spelled = function_names(names)
    assert len(set(spelled.values())) == len(names) and all(name.isidentifier() for name in spelled.values())


@dataclasses.dataclass
class Order:
    id: str
    total: float | None


def test_the_description_has_the_types_of_the_users_own_tools(coded):
    def find(customer: str, limit: int = 5) -> list[Order]:
        """Find orders.

        Args:
            customer: Their email address.
        """
        return [Order("A", 2.5)]

    dataset = [{"id": "a", "prompt": "Go", "steps": [{"tool": "find", "args": {"customer": "c"}}]}]
    run, requests = coded("(await find(customer='c'))[0]['total']", dataset=dataset, tools=[find])
    assert description_in(requests[0]).endswith(
        'async def find(*, customer: str, limit: int = 5) -> list[{"id": str, "total": float | None}]:\n'
        '    """Find orders.\n    customer: Their email address."""'
    )
    assert scores(run)[0] and result_in(requests[1]) == "2.5"


def test_a_declared_tools_type_gives_away_no_value_and_not_which_tools_a_case_needs(coded):
    assert type_of_examples([{"A1": 1}, {"gift_card_77": 2.5}]) == "dict[str, float]"
    assert type_of_examples([{"id": "x", "tags": []}, {"id": None}]) == '{"id": None | str, "tags"?: list[Any]}'
    dataset = ORDERS | {"cases": [*ORDERS["cases"], {"id": "idle", "prompt": "Hello", "steps": []}]}
    assert "list_orders() -> list[str]" in description_in(coded(dataset=dataset, cases="idle")[1][0])


@pytest.mark.slow
def test_the_built_in_tools_give_the_types_that_they_state():
    from evalkit.store.run_folder import RunFolder
    from evalkit.tools.builtin import RESULT_TYPES

    run = evalkit.run(models="openai:parallel@sim", strategies="code")
    calls = [call for trial in RunFolder(run.path).trials() for turn in trial.turns for call in turn.calls]
    seen = {name: [call.output for call in calls if call.name == name and not call.error] for name in RESULT_TYPES}
    for name, stated in RESULT_TYPES.items():
        assert type_of_examples(seen[name]).replace("int", "float") == stated.replace("int", "float")
    assert run.trials.correct.all()


def test_without_the_extra_a_run_says_how_to_get_it_and_a_replay_needs_none(coded, cli, monkeypatch):
    run, _ = coded("await list_order()", IN_ORDER, record="tapes")
    monkeypatch.setitem(sys.modules, "pydantic_monty", None)
    monkeypatch.setitem(sys.modules, "evalkit.tools.sandbox", None)
    outcome = cli("run", "d.json", "-m", "openai:parallel@sim", "-s", "code")
    assert outcome.code == 2 and "`code` extra" in outcome.text
    again = run_trials(replay="tapes")
    assert scores(again) == scores(run) and again.trials.latency_s[0] == run.trials.latency_s[0]


def test_everyday_python_works_and_sleep_takes_time(coded):
    code = "await asyncio.sleep(0.05)\nids = await list_orders()\nnext(each for each in ids if each > 'B')"
    run, requests = coded(code)
    assert result_in(requests[1]) == "C" and run.trials.tool_s[0] >= 0.05


def test_a_tools_failure_is_named_and_is_neither_the_codes_fault_nor_its_time(coded):
    steps = [{"tool": "cancel_order", "args": {"id": "B"}}, {"tool": "list_orders", "error": "feed time limit passed"}]
    dataset = ORDERS | {"cases": [{"id": "a", "prompt": "Go", "steps": steps}]}
    run, requests = coded("await asyncio.gather(cancel_order(id='B'), list_orders())", dataset=dataset)
    assert all(each in result_in(requests[1]) for each in ("list_orders({}) failed", "before the error: cancel_order"))
    assert scores(run)[:2] == [True, ""] and run.trials.tool_s[0] < 4
    assert '-> {"ok": bool}' in description_in(requests[0])
    run, _ = coded("try: await list_orders()\nexcept RuntimeError as e: print(e)\nnothing", dataset=dataset)
    assert "code_error" in run.trials.faults[0]


class Weight(pydantic.BaseModel):
    unit: Literal["g", "kg"] = pydantic.Field(description="Metric only")


class Item(pydantic.BaseModel):
    weight: Weight | None
    parts: list["Item"]


def test_a_signature_holds_what_the_schema_does(coded):
    def ship(items: list[Item], at: tuple[int, str]): ...

    either = {"anyOf": [{"type": "object", "properties": {name: {"type": "string"}}} for name in ("id", "email")]}
    dataset = {"tools": ["ship", {"name": "find", "parameters": either}], "cases": [{"id": "a", "prompt": "Go"}]}
    described = description_in(coded(dataset=dataset, tools=[ship])[1][0])
    assert """list[{"weight": {"unit": Literal['g', 'kg']} | None, "parts": list[Any]}]""" in described
    assert "items.weight.unit: Metric only" in described and "at: tuple[int, str]" in described
    assert "find(*, id: str = ..., email: str = ...)" in described and "as a JSON Schema" in described


@pytest.mark.slow
def test_a_run_is_not_resumed_with_another_type_of_result(write):
    def count() -> int:
        return 1

    write("d.json", [{"id": "a", "prompt": "Go", "steps": [{"tool": "count"}]}])
    options = {"models": "openai@sim", "strategies": "code", "tools": [count], "out": "r"}
    evalkit.run("d.json", **options)
    evalkit.run("d.json", resume=True, **options)
    count.__annotations__["return"] = str
    with pytest.raises(evalkit.EvalkitError, match="type of the results of count"):
        evalkit.run("d.json", resume=True, **options)


@pytest.mark.slow
@pytest.mark.parametrize("dataset", [None, "d.json"])
@pytest.mark.parametrize("names_the_tools", [False, True])
def test_a_recording_with_your_own_tools_replays_whatever_is_named(write, dataset, names_the_tools):
    def count() -> int:
        return 1

    write("d.json", [{"id": "a", "prompt": "Go", "steps": [{"tool": "count"}]}])
    run_trials("d.json", models="openai@sim", strategies="code", tools=[count], record="tapes")
    assert run_trials(dataset, replay="tapes", tools=[count] * names_the_tools).trials.correct.tolist() == [True]


def test_gathered_sleeps_overlap(coded):
    code = (
        "woke = []\nasync def nap(seconds):\n    await asyncio.sleep(seconds)\n    woke.append(seconds)\n"
        "await asyncio.gather(nap(0.1), nap(0.05), *[nap(0.1) for _ in range(90)], list_orders())\nwoke[:2]"
    )
    run, requests = coded(code)
    assert result_in(requests[1]) == "[0.05, 0.1]" and run.turns.tool_s[0] < 1
