"""A dataset as people type it and spreadsheets save it means what they meant, or they are told."""

from pathlib import Path

import pytest
from harness import cases_in, play

from evalkit.errors import EvalkitError, EvalkitWarning


@pytest.fixture
def with_answer(write):
    return lambda cell: cases_in(Path(write("d.csv", f"case;prompt;tool;answer\na;p;;{cell}\n")))["a"]


@pytest.mark.parametrize(
    ("cell", "right", "wrong"),
    [
        ("1,234.50", "It is 1234.5", "It is 1234"),
        ("1.234,50", "It is 1234.5", "It is 1.2345"),
        ("12,5", "It is 12.5", "It is 125"),
        ("2025-05-01 00:00:00", "On 1 May 2025", "On 5 January 2025"),
        ("1-May-25", "On 1 May 2025", "On 25 May"),
    ],
)
def test_formatted_answers(with_answer, cell, right, wrong):
    assert [play(with_answer(cell), answer=text).scores.correct for text in (right, wrong)] == [True, False]


@pytest.mark.parametrize("cell", ["1.23E+11", "#DIV/0!", "#N/A", "########", "1-May", "May-25", "5/1/2025 0:00"])
def test_a_cell_that_lost_something_is_refused_by_name(with_answer, cell):
    with pytest.raises(EvalkitError, match="row 2, answer") as raised:
        with_answer(cell)
    assert cell in str(raised.value)


def test_a_dot_that_could_mark_thousands(with_answer):
    with pytest.warns(EvalkitWarning, match="decimals or thousands"):
        assert play(with_answer("1.234"), answer="1234").scores.correct


def test_a_long_cell(write):
    assert len(cases_in(Path(write("d.csv", f'case,prompt,tool\na,"{"x" * 150_000}",\n')))["a"].prompt) == 150_000


VERSIONS = """
tools:
  - name: get
    parameters:
      {properties: {v: {type: string, enum: [3.1, 3.10]}, all: {items: {type: string}}, price: {type: number}}}
cases:
  - id: 3.10
    prompt: p
    steps: [{tool: get, args: {v: 3.10, all: [{$any_of: [1.50]}], price: 7.50, any: 2.0e+3}, returns: 0.10}]
    answer: [7.50, {$contains: 3.10}]
"""


def test_a_yaml_number_stays_as_typed_wherever_text_is_meant(write):
    case = cases_in(Path(write("d.yaml", VERSIONS)))["3.10"]
    (step,) = case.steps
    assert step.args == {"v": "3.10", "all": [{"$any_of": ["1.50"]}], "price": 7.5, "any": "2.0e+3"}
    assert case.tools[0].parameters["properties"]["v"]["enum"] == ["3.1", "3.10"]
    assert case.answer == [7.5, {"$contains": "3.10"}]
    assert {type(number) for number in (step.args["price"], step.returns, case.answer[0])} == {float}


@pytest.mark.parametrize(
    ("line", "warning"),
    [
        ("prompt: Look up order #123", "line 3: the text is cut at ' #'"),
        ("prompt: Grüße für # 12", "line 3: the text is cut at ' #'"),
        ("prompt: p\n  steps: [{tool: get_weather, args: {city: Paris, France}}]", "line 4: 'France' is read as a key"),
        ("prompt: Look it up  # a comment", None),
        ("prompt: 'order #123' #comment", None),
        ("prompt: p\n  steps: [{tool: get_weather, args: {city: Paris, unit: }}]", None),
    ],
)
@pytest.mark.parametrize("command", ["check", "run -m openai@sim"])
def test_text_that_yaml_cuts_gets_a_warning(cli, write, command, line, warning):
    text = cli(*command.split(), write("d.yaml", f"cases:\n- id: a\n  {line}\n")).text
    assert f"Warning: d.yaml, {warning}" in text if warning else "Warning" not in text


def test_a_case_can_name_a_tool_that_its_file_declares(write):
    tools = [{"name": "find"}, {"name": "pay", "runs_after": "find", "side_effects": True}]
    dataset = {"tools": tools, "cases": [{"id": "a", "prompt": "p", "tools": ["pay", "calculate"]}]}
    case = cases_in(Path(write("d.json", dataset)))["a"]
    assert [(tool.name, tool.side_effects) for tool in case.tools] == [("pay", True), ("calculate", False)]
