"""The built-in dataset is what it claims to be, and every expected value follows from the tools."""

import json
import re
from pathlib import Path

import pytest
import yaml
from harness import builtin_cases, play

from evalkit.cases.facts import unstated
from evalkit.cases.matchers import example
from evalkit.tools.builtin import run_builtin
from evalkit.tools.builtin.world import World
from evalkit.tools.errors import ToolFailed

CASES = builtin_cases()
STRONG = yaml.safe_load((Path(__file__).parent / "strong_transcripts.yaml").read_text(encoding="utf-8"))


def test_it_is_large_and_varied():
    cases = list(CASES.values())
    assert len({case.group or case.id for case in cases}) >= 150
    assert sum(any(not step.optional for step in case.steps) for case in cases) >= 2 / 3 * len(cases)
    assert {max(map(len, case.levels()), default=0) for case in cases} == set(range(11))
    assert {"chain", "diamond", "failing-tool", "control", "de", "tr", "vi", "hi"} <= {
        tag for case in cases for tag in case.tags
    }
    assert sum("quick" in case.tags for case in cases) == 12


def test_no_prompt_asks_for_parallel_calls_and_only_clock_cases_lack_the_date():
    for case in CASES.values():
        assert not re.search(r"parallel|simultaneous|batch|at once|in one go", case.prompt, re.IGNORECASE)
        assert ("March 12, 2025" in case.system) != ("clock" in case.tags)


def as_a_statement(step, call):
    """A result in words, with what an answer may bind it to: its city, its zone's city, or its day."""
    if call.error or "temperature" not in call.output:
        zone = call.arguments.get("timezone", "").replace("_", " ").replace("Kolkata", "Delhi")
        return f"{zone} {' '.join(step.after)} {json.dumps(call.error or call.output, ensure_ascii=False)}"
    return "{city}, {date}: {temperature}, {condition}".format(**{"date": ""} | call.output)


@pytest.mark.parametrize("case", [case for case in CASES.values() if case.steps], ids=lambda case: case.id)
def test_the_tools_meet_every_step_and_supply_every_fact(case):
    trial = play(case, *([(step.tool, example(step.args)) for step in level] for level in case.levels()))
    assert trial.scores["faults"] in ("", "wrong_answer")
    calls = [call for turn in trial.turns for call in turn.calls]
    assert sum(bool(call.error) for call in calls) == sum(step.error is not None for step in case.steps)
    steps = [step for level in case.levels() for step in level]
    results = [as_a_statement(step, call) for step, call in zip(steps, calls, strict=True)]
    for fact in case.answer:
        assert any(not unstated([fact], text) for text in results), fact


@pytest.mark.parametrize(("case", "messages", "answer"), STRONG, ids=[entry[0] for entry in STRONG])
def test_a_strong_models_own_way_is_correct(case, messages, answer):
    trial = play(CASES[case], *messages, answer=answer)
    assert trial.scores["correct"], trial.reasons


def test_there_are_at_least_thirty_such_transcripts():
    assert len(STRONG) >= 30


def run(tool, **arguments):
    return run_builtin(tool, arguments, World.of(CASES["three-cities"]))


@pytest.mark.parametrize(
    ("start", "amount", "unit", "expected"),
    [
        ("2025-03-12", 50, "days", "2025-05-01T00:00:00"),
        ("2025-03-12", 100, "days", "2025-06-20T00:00:00"),
        ("2025-01-31", 1, "months", "2025-02-28T00:00:00"),
        ("2024-01-31", 1, "months", "2024-02-29T00:00:00"),
        ("2024-02-29", 1, "years", "2025-02-28T00:00:00"),
        ("2100-02-28", 1, "days", "2100-03-01T00:00:00"),
        ("2025-12-31T23:30", 45, "minutes", "2026-01-01T00:15:00"),
        ("2025-03-14", 1, "business_days", "2025-03-17T00:00:00"),
        ("2025-03-15", 5, "business_days", "2025-03-21T00:00:00"),
        ("2025-03-17", -6, "business_days", "2025-03-07T00:00:00"),
    ],
)
def test_date_arithmetic(start, amount, unit, expected):
    assert run("add_duration", datetime=start, amount=amount, unit=unit)["datetime"] == expected


@pytest.mark.parametrize(
    "expression", ["__import__('os')", "9**9**9", "1/0", "'a'*3", "(-1)**0.5", "x", "-" * 400 + "(", "1e999"]
)
def test_the_calculator_does_only_arithmetic(expression):
    with pytest.raises(ToolFailed):
        run("calculate", expression=expression)


def test_reminders_last_for_one_trial():
    case = CASES["one-reminder"]
    first = play(
        case, [("list_reminders", {}), ("set_reminder", {"content": "plants", "datetime": "2025-03-13T18:00"})]
    )
    assert len(first.turns[0].calls[0].output["reminders"]) == 1
    assert play(case, [("list_reminders", {})]).turns[0].calls[0].output == {"reminders": []}
