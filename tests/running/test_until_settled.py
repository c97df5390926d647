"""A run that stops when it knows."""

import json
import re

import pytest
from servers import script

import evalkit

pytestmark = pytest.mark.slow
MODEL = "openai-chat:one-at-a-time@sim"


@pytest.fixture
def cases(write):
    def dataset(number, groups=None):
        def case(n):
            steps = [{"tool": "get_order", "args": {"id": f"{letter}-{n}"}, "returns": "open"} for letter in "ABCD"]
            return {"id": f"c{n}", "group": f"g{n % (groups or number)}", "prompt": f"Orders of {n}?", "steps": steps}

        tool = {
            "name": "get_order",
            "description": "An order.",
            "parameters": {"properties": {"id": {"type": "string"}}},
        }
        return write("d.json", {"system": "Be brief. " * 150, "tools": [tool], "cases": list(map(case, range(number)))})

    return dataset


def test_it_stops_once_the_advice_is_settled_and_replays_to_the_same_decision(cli, cases):
    outcome = cli("run", cases(300), "-m", MODEL, "--until-settled", "--record", "tapes", "--out", "live")
    live = evalkit.load("live")
    assert outcome.code == 0 and "settled: adopt" in outcome.text and "groups: open" in outcome.text
    assert live.comparison.advice.tolist() == ["adopt"] and 68 <= live.trials.case.nunique() <= 80
    assert cli("run", "d.json", "--replay", "tapes", "--out", "again").code == 0
    again = evalkit.load("again")
    assert again.comparison.advice.tolist() == ["adopt"] and set(again.trials.case) == set(live.trials.case)


def test_a_set_up_that_loses_is_dropped_while_the_others_go_on(write, cases, serve):
    def answer(request):
        number, text = re.search(r"Orders of (\d+)", json.dumps(request.body))[1], json.dumps(request.body)
        calls = [("get_order", {"id": f"{letter}-{number}"}) for letter in "ABCD"]
        messages = [] if "Hurry." in text else [calls] if "together" in text else [[each] for each in calls]
        return script(*messages, "Open.")(request)

    write("evalkit.toml", '[strategies.hasty]\nsystem = "Hurry."\n')
    run = evalkit.run(
        cases(300), models=serve(answer).model(), strategies=["native", "nudge", "hasty"], until_settled=True
    )
    trials = run.trials.groupby("strategy").size()
    assert dict(zip(run.comparison.strategy, run.comparison.advice, strict=True)) == {"nudge": "adopt", "hasty": "keep"}
    assert trials["hasty"] <= 20 < trials["nudge"] == trials["native"]


def test_it_resumes_where_the_budget_ended_with_nothing_run_twice(cli, cases):
    assert cli("run", cases(300), "-m", MODEL, "--until-settled", "--max-cost", 0.2, "--out", "r").code == 3
    before = len(evalkit.load("r").trials)
    assert cli("run", "--resume", "--max-cost", 100, "--out", "r").code == 0
    run = evalkit.load("r")
    assert 0 < before < len(run.trials) <= 160 and run.comparison.advice.tolist() == ["adopt"]
    assert not run.trials.duplicated(["case", "strategy", "repeat"]).any()


def test_cases_and_repeats_of_one_group_are_not_new_groups(cases):
    run = evalkit.run(cases(80, groups=5), models=MODEL, until_settled=True)
    assert run.comparison.groups.tolist() == [5] and run.comparison.advice[0] != "adopt"


def test_a_dry_run_gives_the_likely_cost_of_an_answer(cli, cases):
    assert (
        "likely to take 140 trials and about $"
        in cli("run", cases(300), "-m", "openai:gpt-4.1", "--until-settled", "--dry-run").text
    )
    assert "to adopt a fix takes 68" in cli("run", cases(9), "-m", MODEL, "--until-settled", "--dry-run").text
