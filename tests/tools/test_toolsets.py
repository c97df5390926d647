"""Tools with state: an instance for each trial, and the state that it ends in."""

import json
import re
from decimal import Decimal
from pathlib import Path

import pytest
from harness import run_trials
from places import ROOT
from servers import script

import evalkit

PAGE = (ROOT / "docs" / "reference" / "conversations.md").read_text(encoding="utf-8")
LIST = [("list_orders", {})]
BOTH = [("cancel", {"id": "A1"}), ("cancel", {"id": "B2"})]


@pytest.fixture
def shop(serve, write):
    """The shop of the docs, against a scripted model."""
    for name, text in re.findall(r'title="(.+?)"\n(.*?)```', PAGE, re.DOTALL):
        write(name, text)
    return lambda *messages, **options: evalkit.run(
        "shop.yaml", tools="shop.py", models=serve(script(*messages)).model(), strategies="native", **options
    )


@pytest.fixture
def by_state(serve, write):
    def run(tools, *messages, repeats=1, **case):
        path = write("d.json", [{"id": "a", "prompt": "Go.", "end_state": {"count": 1}} | case])
        model = serve(script(*messages, "Done.")).model()
        return evalkit.run(path, tools=tools, models=model, strategies="native", repeats=repeats)

    return run


def stored(run):
    return [json.loads(line) for line in (run.path / "trials.jsonl").read_text().splitlines()]


@pytest.mark.parametrize(
    ("messages", "faults"),
    [
        ([LIST, "Both?", BOTH, "Cancelled."], ""),
        ([LIST, BOTH, "Cancelled.", "Already done."], "premature"),
        ([LIST, "Both?", "Both are cancelled."], "missing wrong_state"),
    ],
)
def test_the_shop_must_ask_and_then_really_cancel(shop, messages, faults):
    trial = shop(*messages).trials.iloc[0]
    assert (trial.faults, trial.correct) == (faults, not faults)


def test_each_difference_in_state_is_in_the_report(shop):
    page = (shop(LIST, "Both?", "Both are cancelled.").path / "report.html").read_text()
    assert all(f"orders.{order} is open, and should be cancelled" in page for order in ("A1", "B2"))


@pytest.mark.slow
def test_200_trials_share_no_state_and_replay_with_the_same_scores(shop):
    run = shop(LIST, "Both?", BOTH, "Cancelled.", repeats=200, concurrency=32, record="tapes")
    listed = [trial["turns"][0]["calls"][0]["output"] for trial in stored(run)]
    assert listed == [{"A1": "open", "B2": "open", "C3": "shipped"}] * 200 and run.trials.correct.all()
    Path("shop.py").unlink()
    assert run_trials(replay="tapes").trials.drop(columns="origin").equals(run.trials.drop(columns="origin"))


def test_a_replay_checks_the_recorded_state_against_todays_case(shop, write):
    shop(LIST, "Both?", BOTH, "Cancelled.", record="tapes")
    write("shop.yaml", Path("shop.yaml").read_text().replace("cancelled, C3: shipped", "cancelled, C3: cancelled"))
    assert evalkit.run("shop.yaml", replay="tapes").trials.faults[0] == "wrong_state"
    write("shop.yaml", Path("shop.yaml").read_text().replace("A1: open", "A1: shipped"))
    assert evalkit.run("shop.yaml", replay="tapes").trials.status[0] == "error"


class Counting:
    def __init__(self, state):
        self.count = state.get("count", 0)

    @evalkit.tool(side_effects=True)
    def add(self, amount: int) -> int:
        if amount < 0:
            raise RuntimeError("no")
        self.count += amount
        return self.count

    def snapshot(self):
        return {"count": self.count}


def counter(**members):
    return evalkit.toolset(type("Counter", (Counting,), members))


def add(amount):
    return [("add", {"amount": amount})]


def fail(*_):
    raise RuntimeError("it broke")


def test_with_no_steps_only_the_state_counts(by_state):
    assert by_state(counter(), add(-1), add(0), add(1)).trials[["correct", "faults"]].values.tolist() == [[True, ""]]
    assert by_state(counter(), add(-1)).trials.faults[0] == "wrong_state"
    assert by_state(counter(), add(2), end_state={"count": {"$any_of": [2, 3]}}).trials.correct[0]


def test_a_part_without_steps_is_open_only_if_no_step_says_how_the_state_changes(by_state):
    messages, step = (add(1), "Added.", add(0)), {"tool": "add", "args": {"amount": 1}}
    closed = by_state(counter(), *messages, steps=[step], then=[{"prompt": "Thanks."}]).trials
    assert (closed.faults[0], closed.correct[0], closed.min_round_trips[0]) == ("unexpected", False, 3)
    assert by_state(counter(), "Sure?", add(1), steps=[], then=[{"prompt": "Yes."}]).trials.correct[0]


def test_a_refusal_after_the_models_own_mistake_is_no_outage(by_state):
    def once(self, amount: int):
        self.count = amount if not self.count else fail()

    tools, steps = counter(add=evalkit.tool(side_effects=True)(once)), [{"tool": "add", "args": {"amount": 1}}]
    assert by_state(tools, add(5), add(1), steps=steps).trials.status[0] == "completed"


def test_a_refusal_that_sounds_like_an_outage_is_only_a_result(by_state):
    def refuse(self, amount: int):
        raise ValueError("The return window timed out")

    assert by_state(counter(add=refuse), add(1)).trials.faults[0] == "wrong_state"


@pytest.mark.parametrize(
    ("expected", "actual", "holds"), [({}, {"A1": 5}, False), ({}, {}, True), (1.5, Decimal("1.50"), True)]
)
def test_empty_means_empty_and_a_decimal_is_a_number(by_state, expected, actual, holds):
    tools = counter(snapshot=lambda self: {"refunds": actual})
    assert by_state(tools, end_state={"refunds": expected}).trials.correct[0] == holds


def test_only_its_public_methods_are_tools(by_state):
    async def later(self) -> int:
        return self.count

    members = {
        "later": later,
        "fixed": evalkit.tool(side_effects=True)(staticmethod(lambda: 7)),
        "named": classmethod(lambda cls: cls.__name__),
        "size": property(fail),
        "Kind": dict,
        "_hidden": fail,
        "close": lambda self: None,
    }
    run = by_state(counter(**members), [("later", {}), ("fixed", {}), ("named", {})], state={"count": 1})
    tools = json.loads((run.path / "cases.jsonl").read_text())["tools"]
    assert {tool["name"]: tool.get("side_effects", False) for tool in tools} == {
        "add": True,
        "later": False,
        "fixed": True,
        "named": False,
    }
    assert [call["output"] for call in stored(run)[0]["turns"][0]["calls"]] == [1, 7, "Counter"]


@pytest.mark.parametrize(
    ("members", "words"),
    [
        ({"__init__": fail}, "Counter.__init__ failed: RuntimeError: it broke"),
        ({"snapshot": fail}, "Counter.snapshot failed"),
        ({"snapshot": lambda self: [1]}, "must return a dict"),
    ],
)
def test_a_broken_toolset_is_not_the_models_fault(by_state, members, words):
    trial = stored(by_state(counter(**members), add(1)))[0]
    assert trial["status"] == "error" and words in trial["detail"]


def test_every_instance_is_closed_however_its_trial_ends(by_state):
    closed = []

    async def close(self):
        closed.append(self)

    by_state(counter(close=close, snapshot=fail), add(1), repeats=3)
    assert len(set(closed)) == 3
    with pytest.warns(UserWarning, match="close failed"):
        assert by_state(counter(close=fail), add(1)).trials.correct[0]


def test_a_toolset_that_gives_back_what_it_never_touched_hides_no_change(by_state):
    @evalkit.toolset
    class Other:
        def __init__(self, state):
            self.state = state

        def meddle(self):
            self.state["count"] = 5

        def snapshot(self):
            return self.state

    for tools in ([counter(), Other], [Other, counter()]):
        assert by_state(tools, add(1), state={"count": 0}).trials.correct[0]
    assert "differ on 'count'" in stored(by_state(tools, add(1), [("meddle", {})], state={"count": 0}))[0]["detail"]


@pytest.mark.parametrize(
    ("tools", "words"),
    [
        (fail, "none of its tools can report one"),
        (counter()({}), "the class itself"),
        (type("Child", (counter(),), {}), "only inherits"),
        (counter(__init__=lambda self, state, client: None), "must take the case's state"),
        (evalkit.toolset(type("Empty", (), {})), "no public method"),
    ],
    ids=range(5),
)
def test_what_cannot_work_is_refused_before_anything_is_sent(by_state, tools, words):
    with pytest.raises(evalkit.EvalkitError, match=words):
        by_state([tools])


def test_yaml_keys_that_are_numbers_match_a_snapshots(serve, write):
    write("d.yaml", "id: a\nprompt: Go.\nstate: {seats: {12: free}}\nend_state: {seats: {12: taken}}")
    tools = counter(snapshot=lambda self: {"seats": {12: "taken"}})
    assert run_trials("d.yaml", tools=tools, models=serve(script("Done.")).model()).trials.correct.all()
