"""The BFCL importer, on a case of our own and on the real categories."""

import json
import random
from pathlib import Path

import pytest
from corpora import CORPORA, needs_corpora
from harness import cases_in, play, run_trials

import evalkit

PARAMETERS = {
    "city": {"type": "string"},
    "days": {"type": "integer"},
    "rate": {"type": "float"},
    "unit": {"type": "string"},
}
QUESTION = {
    "id": "parallel_0",
    "question": [[{"role": "user", "content": "p"}]],
    "function": [{"name": "trip.plan", "parameters": {"type": "dict", "properties": PARAMETERS}}],
}
ANSWER = {
    "id": "parallel_0",
    "ground_truth": [{"trip.plan": {"city": ["New York, NY"], "days": [2], "rate": [4], "unit": ["", "km"]}}] * 2,
}
GOOD = {"city": "new york ny", "days": 2, "rate": 4.0}


@pytest.fixture
def imported(cli, write):
    assert cli("import", "bfcl", write("q.json", QUESTION), write("a.json", ANSWER), "--out", "d.yaml").code == 0
    return cases_in(Path("d.yaml"))["parallel_0"]


@pytest.mark.parametrize(
    ("change", "passes"),
    [
        ({}, True),
        ({"rate": 4, "unit": "KM"}, True),
        ({"days": 2.0}, False),
        ({"unit": "mi"}, False),
        ({"other": 1}, False),
    ],
)
def test_bfcls_matching_rules(imported, change, passes):
    assert play(imported, [("trip_plan", GOOD), ("trip_plan", GOOD | change)]).scores.correct is passes


def test_a_wrong_count_fails_and_slow_is_told_from_wrong(imported):
    assert play(imported, [("trip_plan", GOOD)] * 3).scores.correct is False
    summary = run_trials("d.yaml", models="openai:one-at-a-time@sim").summary
    assert summary[["accuracy", "first_message_accuracy"]].to_numpy().tolist() == [[1, 0], [1, 1]]


def test_swapped_files_are_explained(cli, write):
    outcome = cli("import", "bfcl", write("a.json", ANSWER), write("q.json", QUESTION), "--out", "d.yaml")
    assert outcome.code == 2 and "questions first" in outcome.text


def pick(allowed, required, chance):
    def concrete(value):
        if isinstance(value, dict):
            return {key: concrete(option) for key, options in value.items() if (option := chance.choice(options)) != ""}
        return [concrete(item) for item in value] if isinstance(value, list) else value

    chosen = {
        name: chance.choice([each for each in options if each != "" or name not in required] or [""])
        for name, options in allowed.items()
        if options
    }
    return {name: concrete(value) for name, value in chosen.items() if value != "" or name in required}


@needs_corpora
@pytest.mark.parametrize(
    ("category", "size"),
    [("parallel", 200), ("parallel_multiple", 200), ("live_parallel", 16), ("live_parallel_multiple", 24)],
)
@pytest.mark.slow
def test_every_case_passes_on_its_own_answers_in_any_order_and_fails_with_one_left_out(cli, category, size):
    name, chance = f"BFCL_v4_{category}.json", random.Random(0)
    answers = CORPORA / "bfcl" / "possible_answer" / name
    assert cli("import", "bfcl", CORPORA / "bfcl" / name, answers, "--out", "d.yaml").code == 0
    cases = cases_in(Path("d.yaml"))
    assert len(cases) == size
    for answer in map(json.loads, answers.read_text(encoding="utf-8").splitlines()):
        case = cases[answer["id"]]
        calls = [
            (tool.name, pick(allowed, tool.parameters.get("required", ()), chance))
            for call in answer["ground_truth"]
            for name, allowed in call.items()
            for tool in [case.tool(name.replace(".", "_"))]
        ]
        for order in (calls, calls[::-1], chance.sample(calls, len(calls))):
            trial = play(case, order)
            assert trial.scores.correct and trial.scores.first_message_complete, (case.id, trial.reasons)
        assert not play(case, chance.sample(calls, len(calls) - 1)).scores.correct
    assert cli("check", "d.yaml").code == 0
    assert evalkit.run("d.yaml", models="gemini@sim", strategies="native").summary["correct"][0] == size
