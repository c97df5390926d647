"""The built-in dataset is what it claims to be, and every expected value follows from the tools."""

import itertools
import json
import re
from pathlib import Path

import pytest
import yaml
from corpora import CORPORA, needs_corpora
from harness import builtin_cases, play
from places import SUPPORT
from servers import script, weather

import evalkit
from evalkit.bundled import BUILTIN_DATASET
from evalkit.datasets.loading import load_dataset
from evalkit.matching.facts import unstated
from evalkit.matching.matchers import example, matcher_name
from evalkit.matching.mentions import alternatives, kind_of
from evalkit.simulator.behaviours import solve
from evalkit.text import as_text
from evalkit.tools.builtin import run_builtin
from evalkit.tools.builtin.world import World
from evalkit.tools.errors import ToolFailed
from evalkit.tools.toolbox import Toolbox

CASES = builtin_cases()
STRONG = yaml.safe_load((SUPPORT / "strong_transcripts.yaml").read_text(encoding="utf-8"))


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


def solved(case, answer):
    return play(case, *([(step.tool, example(step.args)) for step in level] for level in case.levels()), answer=answer)


def values_in(fact):
    """Each set of values of which an answer must, or may, state one."""
    name = matcher_name(fact)
    if name == "$pair":
        return values_in(fact[name][1])
    if name == "$any_of" and matcher_name(fact[name][0]) == "$any_order":
        return [values for each in fact[name][0]["$any_order"] for values in values_in(each)]
    return [] if name in ("$not", "$regex") else [fact.get("$optional", fact) if name else fact]


@pytest.mark.parametrize("case", [case for case in CASES.values() if case.steps], ids=lambda case: case.id)
def test_the_tools_meet_every_step_and_supply_every_fact(case):
    trial = solved(case, solve(case).parts[0].answer)
    assert (trial.scores.correct, trial.scores.faults) == (True, ""), trial.reasons
    calls = [call for turn in trial.turns for call in turn.calls]
    assert sum(bool(call.error) for call in calls) == sum(step.error is not None for step in case.steps)
    results = [json.dumps(call.error or call.output, ensure_ascii=False) for call in calls]
    for value in (value for fact in case.answer for value in values_in(fact)):
        assert any(not unstated([value], text) for text in results), value


def pairs_of(case):
    """The label and the value of each plain pair that an answer has to state."""
    pairs = (fact["$pair"] for fact in case.answer if matcher_name(fact) == "$pair")
    return [(label, value) for label, value in pairs if matcher_name(value) not in ("$optional", "$pair")]


@pytest.mark.parametrize("case", [case for case in CASES.values() if len(pairs_of(case)) > 1], ids=lambda case: case.id)
@pytest.mark.slow
def test_no_two_values_can_change_places(case):
    lines = [[as_text(example(label)), as_text(example(value))] for label, value in pairs_of(case)]
    facts = [{"$pair": list(pair)} for pair in pairs_of(case)]
    kinds = [kind_of(alternatives(value)[0]) for _, value in pairs_of(case)]
    for layout in ("{0}: {1}", "{1} for {0}."):
        assert not unstated(facts, "\n".join(layout.format(*line) for line in lines), case.prompt)
        for first, second in itertools.combinations(range(len(lines)), 2):
            swapped = [list(line) for line in lines]
            swapped[first][1], swapped[second][1] = lines[second][1], lines[first][1]
            if kinds[first] == kinds[second] and sorted(swapped) != sorted(lines):
                assert unstated(facts, "\n".join(layout.format(*line) for line in swapped), case.prompt), swapped


def test_every_temperature_has_a_unit_and_every_forbidden_claim_fails():
    for case in CASES.values():
        answer = solve(case).parts[0].answer
        for fact in case.answer:
            if matcher_name(fact) == "$not":
                assert fact in unstated(case.answer, f"{example(fact['$not'])}.\n{answer}"), (case.id, fact)
        if any(step.tool in ("get_weather", "get_forecast") for step in case.steps) and "°C" in str(pairs_of(case)):
            assert unstated(case.answer, re.sub(r"(?m)(: -?\d+)$", r"\1 °F", answer)), case.id


@pytest.mark.parametrize(
    ("case", "dates", "correct"),
    [
        ("business-day-deadlines", "April 9, May 6", True),
        ("business-day-deadlines", "April 9, May 9", True),
        ("business-day-deadlines", "April 9, May 7", False),
        ("spaced-revision", "March 14, March 19, March 28, April 16, May 21, July 30", True),
        ("spaced-revision", "March 14, March 21, April 6, May 11, July 20, December 7", True),
        ("spaced-revision", "March 14, March 21, March 28, April 16, May 21, July 30", False),
    ],
)
def test_either_fair_reading_is_correct_but_no_mix_of_them(case, dates, correct):
    assert play(CASES[case], answer=dates).scores.correct is correct


@needs_corpora
def test_others_right_and_wrong_transcripts_are_told_apart():
    lines = (CORPORA / "answers" / "builtin.jsonl").read_text(encoding="utf-8").splitlines()
    misjudged = []
    for entry in map(json.loads, lines):
        messages = ([(call["name"], call["arguments"]) for call in message] for message in entry["messages"])
        if play(CASES[entry["case"]], *messages, answer=entry["answer"]).scores.correct is not entry["right"]:
            misjudged.append(entry["answer"])
    assert len(lines) > 30 and not misjudged


@pytest.mark.parametrize(("case", "messages", "answer"), STRONG, ids=[entry[0] for entry in STRONG])
def test_a_strong_models_own_way_is_correct(case, messages, answer):
    trial = play(CASES[case], *messages, answer=answer)
    assert trial.scores.correct, trial.reasons


@pytest.mark.parametrize(("case", "messages", "answer"), STRONG, ids=[entry[0] for entry in STRONG])
def test_the_same_transcript_fails_without_its_answer_or_its_calls(case, messages, answer):
    if any(not step.optional for step in CASES[case].steps):
        assert not play(CASES[case], answer=answer).scores.correct
    assert not play(CASES[case], *messages, answer="I could not set or find anything.").scores.correct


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


@pytest.fixture
def lenient_run(serve, instant, monkeypatch, write):
    """A run and a recording of one wrong answer, made when the built-in dataset expected less."""
    older = yaml.safe_load(BUILTIN_DATASET.read_text(encoding="utf-8").replace("now: 2025-03-12T09:00:00", ""))
    older["cases"] = [{"id": "warmer-of-two", "prompt": CASES["warmer-of-two"].prompt, "answer": [17, 20]}]
    with monkeypatch.context() as patch:
        dataset = load_dataset(Path(write("older.json", older | {"anchors": None})), Toolbox().catalogue)
        patch.setattr("evalkit.running.plan._builtin_dataset", lambda: dataset)
        model = serve(script(weather("Lisbon", "Athens"), "17°C in Athens, 20°C in Lisbon.")).model()
        run = evalkit.run(models=model, strategies="native", cases="warmer-of-two", record="tapes", out="old")
    assert run.trials["correct"].tolist() == [True]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "folder"),
    [
        ("run builtin --replay tapes --out new", "new"),
        ("report old --rescore --out new", "new"),
        ("run --resume --out old", "old"),
    ],
)
def test_earlier_runs_of_it_can_be_scored_by_todays_expectations(lenient_run, cli, command, folder):
    assert cli(*command.split()).code == 0
    assert evalkit.load(folder).trials["faults"].tolist() == ["wrong_answer"]
