"""Scores are what docs/reference/scores.md says, and a wrong answer does not pass."""

import itertools
from pathlib import Path

import pytest
from harness import builtin_cases, cases_in, play
from hypothesis import given
from hypothesis import strategies as st
from servers import THREE_CITIES, THREE_TEMPERATURES, weather

from evalkit.matching.facts import unstated
from evalkit.matching.matchers import matches

CASES = builtin_cases()
UMBRELLA = ("set_reminder", {"content": "umbrella", "datetime": "2025-03-12T17:00"})


def outcome(trial):
    return trial.scores.correct, trial.scores.faults


@pytest.fixture
def case_of(write):
    def load(*steps, **fields):
        tools = [
            {"name": "get", "returns": "other"},
            {"name": "sum", "returns": 0},
            {"name": "pay", "side_effects": True},
        ]
        return cases_in(Path(write("case.json", {"id": "c", "prompt": "p", "tools": tools, "steps": steps, **fields})))[
            "c"
        ]

    return load


def test_dependent_calls_fired_at_once_are_premature():
    assert outcome(play(CASES["umbrella-if-raining"], [*weather("Zurich"), UMBRELLA])) == (False, "premature")
    assert outcome(play(CASES["umbrella-if-raining"], weather("Zurich"), [UMBRELLA])) == (True, "")


def test_a_right_answer_without_the_calls_is_incorrect():
    trial = play(CASES["three-cities"], answer=THREE_TEMPERATURES)
    assert outcome(trial) == (False, "missing")
    assert trial.scores.excess_round_trips is None


def test_a_repeated_effect_is_incorrect_but_a_repeated_look_up_is_waste():
    assert outcome(play(CASES["umbrella-if-raining"], weather("Zurich"), [UMBRELLA, UMBRELLA])) == (False, "duplicate")
    trial = play(CASES["three-cities"], THREE_CITIES, weather("Tokyo", "Paris"), answer=THREE_TEMPERATURES)
    assert outcome(trial) == (True, "unexpected duplicate")
    assert trial.scores.excess_round_trips == 1
    assert "Message 2 cost a round trip and met no step." in trial.reasons


def test_an_effect_that_failed_was_not_made_and_may_be_tried_again(case_of):
    case = case_of({"tool": "pay", "args": {"to": "A"}})
    assert outcome(play(case, [("pay", {"to": "B"})])) == (False, "missing unexpected")
    assert outcome(play(case, [("pay", {"to": "B"})], [("pay", {"to": "A"})])) == (True, "unexpected")


def test_a_step_can_fail_first_and_then_succeed(case_of):
    case = case_of({"id": "a", "tool": "pay", "error": "busy"}, {"tool": "pay", "after": "a"})
    assert outcome(play(case, [("pay", {})], [("pay", {})])) == (True, "")
    assert outcome(play(case, [("pay", {})])) == (False, "missing")


def test_calls_are_not_matched_greedily(case_of):
    case = case_of({"tool": "get", "args": {"x": {"$any_of": [1, 2]}}}, {"tool": "get", "args": {"x": 1}})
    for order in itertools.permutations([("get", {"x": 1}), ("get", {"x": 2})]):
        assert outcome(play(case, order)) == (True, "")


def test_a_premature_look_up_that_is_made_again_in_time_is_only_a_duplicate(case_of):
    case = case_of({"id": "a", "tool": "sum"}, {"tool": "get", "after": "a"})
    assert outcome(play(case, [("sum", {}), ("get", {})], [("get", {})])) == (True, "duplicate")


def test_optional_steps_count_only_as_far_as_the_model_used_them(case_of):
    case = case_of(
        {"id": "a", "tool": "get"},
        {"id": "b", "tool": "sum", "after": "a", "optional": True},
        {"tool": "pay", "after": "b"},
    )
    get, add, pay = ("get", {}), ("sum", {}), ("pay", {})
    for messages, minimum in (
        ([[get], [pay]], 3),
        ([[get], [add, pay]], 3),
        ([[get], [add], [pay]], 4),
        ([[get], [pay], [add]], 3),
    ):
        trial = play(case, *messages)
        assert (outcome(trial), trial.scores.min_round_trips) == ((True, ""), minimum)
    assert outcome(play(case, [get, pay])) == (False, "premature")


def test_controls_and_unchecked_cases(case_of):
    assert play(case_of()).scores.min_round_trips == 1
    unchecked = play(case_of().model_copy(update={"steps": None}), [("pay", {})])
    assert (*outcome(unchecked), unchecked.scores.min_round_trips, unchecked.scores.round_trips) == (
        None,
        "",
        None,
        2,
    )


@given(st.permutations(range(10)), st.sets(st.integers(1, 9)))
def test_any_order_and_grouping_of_independent_calls_is_correct(order, cuts):
    case = CASES["ten-day-stretch"]
    calls = [
        ("set_reminder", {"content": "Stretch", "datetime": case.steps[n].args["datetime"]["$date"]}) for n in order
    ]
    edges = [0, *sorted(cuts), 10]
    scores = play(case, *(calls[start:end] for start, end in itertools.pairwise(edges))).scores
    assert (scores.correct, scores.excess_round_trips) == (True, len(cuts))
    assert scores.calls_per_message == pytest.approx(10 / (len(cuts) + 1))


LAYOUTS = [
    "Bengaluru is {}°C, Tokyo is {}°C and Zurich is {}°C.",
    "It is {}°C in Bengaluru, {}°C in Tokyo and {}°C in Zurich.",
    "Bengaluru, Tokyo and Zurich: {}, {} and {} degrees.",
    "It's {}°C and sunny in Bengaluru, {}°C and cloudy in Tokyo, and {}°C with rain in Zurich.",
    "Bengaluru is 7 degrees warmer than Tokyo ({}°C vs {}°C). Zurich has {}°C.",
    "Bengaluru: {} Tokyo: {} Zurich: {}",
    "{} in Bengaluru {} in Tokyo {} in Zurich",
    "Bengaluru has {}°C. It's {}°C in Tokyo, while Zurich has {}°C.",
    "Bengaluru is {}°C, humidity 40%, Tokyo is {}°C, humidity 60%, Zurich is {}°C.",
    "Weather for Bengaluru, Tokyo and Zurich:\n\n**Bengaluru**\n- {}°C\n\n**Tokyo**\n- {}°C\n\n**Zurich**\n- {}°C",
    "| City | °C |\n|--|--|\n| Bengaluru | {} |\n| Tokyo | {} |\n| Zurich | {} |",
    "| Bengaluru | Tokyo | Zurich |\n|--|--|--|\n| {} | {} | {} |",
    "In Bengaluru it is sunny. The temperature is {}. In Tokyo it is cloudy. It has {} degrees. Zurich: rain, {} °C.",
    "Here is Bengaluru, Tokyo and Zurich: Bengaluru {}°C, Tokyo {}°C, Zurich {}°C",
]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_swapped_temperatures_fail_in_any_layout(layout):
    facts = CASES["three-cities"].answer
    passing = [order for order in itertools.permutations((27, 18, 9)) if not unstated(facts, layout.format(*order))]
    assert passing == [(27, 18, 9)]


@pytest.mark.parametrize(
    ("fact", "stated", "not_stated"),
    [
        (
            15,
            ["15", "It is 15.", "15.0", "15°C", "१५"],
            ["150", "115", "15.5", "0.15", "-15", "March 15", "15:30", "15,000"],
        ),
        ("7.50", ["$7.50", "7.5", "7,50 €"], ["17.50", "7.505"]),
        (2, ["two of them", "2"], ["1. a\n2. b", "twenty-two"]),
        ({"$number": 1234.5}, ["1,234.5", "1.234,50", "1 234,5", "1'234.5", "1{,}234.5"], ["1234", "1,234.56"]),
        ({"$number": 123456}, ["1,23,456"], ["123"]),
        ({"$number": -6}, ["−6", "minus 6", "6 degrees below zero"], ["6", "3-6"]),
        ({"$number": 72.57, "$tolerance": 0.05}, ["72.6"], ["72.7"]),
        (
            {"$date": "2025-05-01"},
            [
                "2025-05-01",
                "May 1st",
                "1 May 2025",
                "the 1st of May",
                "1. Mai 2025",
                "01.05.2025",
                "5/1/2025",
                "1 Mayıs",
                "1 मई",
                "ngày 1 tháng 5",
            ],
            ["May 1, 2026", "May 10", "May 11, 2025", "21 May", "05.01.2025", "May 2025"],
        ),
        ({"$time": "14:30"}, ["14:30", "2:30 PM", "2:30 p.m.", "14.30 Uhr", "14h30"], ["2:30 AM", "02:30", "14:03"]),
        ("Zürich", ["ZURICH!", "zürich"], ["Zurichsee"]),
        ("1 May 2025", ["2025-05-01", "May 1st"], ["May 2, 2025", "1 May 2026"]),
        ("A1", ["order a1."], ["A12"]),
        ({"$contains": "rain"}, ["Rainy"], ["sun"]),
        ({"$regex": r"PX-\d+"}, ["px-20"], ["PX-"]),
        ("東京", ["今日の東京は"], ["京都"]),
    ],
)
def test_spellings_of_a_fact(fact, stated, not_stated):
    assert [text for text in stated + not_stated if not unstated([fact], text)] == stated


@pytest.mark.parametrize(
    ("expected", "actual", "result"),
    [
        (" zürich", "Zurich ", True),
        (1, 1.0, True),
        (1, True, False),
        ("750", 750.0, True),
        (10**18, 10**18 + 1, False),
        pytest.param(7.5, 10**400, False, id="huge"),
        ([1, 2], [2, 1], False),
        ({"a": 1}, {"a": 1, "b": 2}, True),
        ({"a": {"$optional": 1}}, {}, True),
        ({"a": {"$optional": 1}}, {"a": 2}, False),
        ({"$date": "2025-03-13T09:00"}, "2025-03-13T09:00:00Z", True),
        ({"$date": "2025-03-13T09:00"}, "2025-03-13T21:00", False),
        ({"$date": "2025-03-13T22:00"}, "2025-03-13T10:00", False),
        ({"$date": "2025-03-13T09:00"}, "2025-03-13", False),
        ({"$date": "2025-03-13T09:00"}, "2025-03-13T18:00:00-09:00", False),
    ],
)
def test_argument_matching(expected, actual, result):
    assert matches(expected, actual) is result


def test_a_time_with_no_offset_is_in_the_zone_of_the_cases_clock(case_of):
    case = case_of({"tool": "pay", "args": {"at": {"$date": "2025-03-13T09:00"}}}, now="2025-03-12T09:00+01:00")
    times = ["2025-03-13T09:00", "2025-03-13T08:00Z", "2025-03-13T09:00Z"]
    assert [play(case, [("pay", {"at": at})]).scores.correct for at in times] == [True, True, False]


SET = {"type": "array", "uniqueItems": True}


@pytest.mark.parametrize(
    ("schema", "correct"),
    [(SET, True), ({"anyOf": [SET, {"type": "null"}]}, True), ({"$ref": "#/$defs/set"}, True), ({}, False)],
)
def test_unique_items_may_come_in_any_order(case_of, schema, correct):
    order = {"type": "object", "properties": {"ids": schema}}
    parameters = {"properties": {"orders": {"type": "array", "items": order}}, "$defs": {"set": SET}}
    tools = [{"name": "pay", "parameters": parameters}]
    case = case_of({"tool": "pay", "args": {"orders": [{"ids": ["a", "b"]}]}}, tools=tools)
    assert play(case, [("pay", {"orders": [{"ids": ["b", "a"]}]})]).scores.correct is correct


@pytest.mark.parametrize(
    ("text", "correct"),
    [
        ("<think>It could be 17.</think>\nIt is 42.", True),
        ("It is 42. <thinking>Or 17.</thinking> Really.<think>Hm.</think>", True),
        ("<think>The tool said 42.</think>\nIt is 17.", False),
        ("The tool said 42.\n</think>\nIt is 17.", False),
        ("It is 17. <think>Or 42", False),
        ("[THINK]42[/THINK]", False),
    ],
)
def test_reasoning_left_in_the_text_is_no_part_of_the_answer(case_of, text, correct):
    assert play(case_of(answer=[42]), answer=text).scores.correct is correct


@pytest.mark.parametrize("text", ["", " \n", "<think>Done.</think>"])
def test_an_empty_answer_is_wrong(case_of, text):
    assert outcome(play(case_of({"tool": "get"}), [("get", {})], answer=text)) == (False, "wrong_answer")


def test_a_case_with_only_an_answer_allows_look_ups_but_no_side_effect(write):
    case = cases_in(Path(write("case.json", {"id": "c", "prompt": "p", "answer": ["done"]})))["c"]
    assert outcome(play(case, weather("Paris"))) == (True, "")
    assert outcome(play(case, [UMBRELLA])) == (False, "unexpected")


@pytest.mark.parametrize(
    ("text", "is_a_call"),
    [
        ('<tool_call>\n{"name": "get", "arguments": {}}\n</tool_call>', True),
        ('{"type": "function", "name": "get", "parameters": {"x": 1}}', True),
        ("<function=get><parameter=x>1</parameter></function>", True),
        ("[TOOL_CALLS]get[ARGS]{}", True),
        ('{"args": {"x": 1}, "tool": "get"}', True),
        ("Thought: look.\nAction: get\nAction Input: 1", True),
        ('get{"x": 1}', True),
        ("[get(x=1), sum(y=2)]", True),
        ("I would need get(x=1) for that.", False),
        ('{"name": "other", "arguments": {}}', False),
    ],
)
def test_a_call_that_arrives_as_text_is_named(case_of, text, is_a_call):
    trial = play(case_of({"tool": "get"}), answer=text)
    assert outcome(trial) == (False, "missing call_as_text" if is_a_call else "missing")
    assert ("parser" in trial.reasons[-1]) is is_a_call


def test_a_note_gives_the_fact_with_its_label_and_unit(case_of):
    case = case_of(answer=[{"$pair": ["Oslo", {"$number": 4, "$unit": "°C"}]}, {"$not": "snow"}])
    assert play(case, answer="Oslo has 4 °F and snow.").reasons == [
        "The answer does not state Oslo: 4 °C.",
        "The answer states what it must not: snow.",
    ]
