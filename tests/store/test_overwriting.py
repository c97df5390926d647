"""An input is never replaced, and an earlier run never stands for a later one."""

import json
from pathlib import Path

import pytest

import evalkit

CASES = "".join(json.dumps({"id": name, "prompt": "p", "steps": []}) + "\n" for name in "abc")
RUN = "run -m openai@sim --tag quick --out r"


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("cases.jsonl", "run cases.jsonl -m openai@sim --limit 1 --out ."),
        ("cases.jsonl", "run link.jsonl -m openai@sim --out ."),
        ("cases.jsonl", "report old --rescore --dataset cases.jsonl --out ."),
        ("cases.jsonl", "check cases.jsonl --write-tools cases.jsonl"),
        ("old/cases.jsonl", "draft old --out old/cases.jsonl"),
        ("turns.csv", "audit turns.csv --out ."),
    ],
)
def test_overwrite_never_touches_an_input(cli, write, name, command):
    evalkit.run(write("cases.jsonl", CASES), models="openai@sim", out="old")
    Path("link.jsonl").symlink_to("cases.jsonl")
    write("turns.csv", "mine")
    before = Path(name).read_text()
    outcome = cli(*command.split(), "--overwrite")
    assert outcome.code == 2 and "is an input" in outcome.text and Path(name).read_text() == before


@pytest.mark.parametrize(
    ("command", "stands"),
    [
        (f"{RUN} --overwrite missing.yaml", False),
        (f"{RUN} --overwrite --repeats x", False),
        (f"{RUN} --resume --repeats 2", False),
        ("report missing --out r --overwrite", False),
        (f"{RUN} missing.yaml", True),
        (f"{RUN} --overwrite --dry-run missing.yaml", True),
    ],
)
@pytest.mark.slow
def test_an_earlier_junit_file_fails_with_the_run_that_was_to_replace_it(cli, command, stands):
    cli(*RUN.split())
    assert cli(*command.split()).code == 2
    assert ('errors="0"' in Path("r/junit.xml").read_text()) is stands
    assert len(evalkit.load("r").trials) == 24


def test_a_cases_file_that_no_run_wrote_is_never_replaced(cli, write):
    write("cases.jsonl", CASES)
    assert cli("demo", "--out", ".", "--overwrite").code == 2 and Path("cases.jsonl").read_text() == CASES


@pytest.mark.slow
def test_while_a_run_goes_on_its_folder_holds_no_earlier_report(write):
    seen = []

    def look():
        seen.append(('errors="1"' in Path("r/junit.xml").read_text(), Path("r/report.html").exists()))

    write("d.json", [{"id": "a", "prompt": "p", "steps": [{"tool": "look"}]}])
    for _ in range(2):
        evalkit.run("d.json", models="openai@sim", strategies="native", tools=look, out="r", overwrite=True)
    assert seen == [(True, False)] * 2


def test_a_run_object_gives_its_own_results_or_says_that_the_folder_changed():
    options = {"models": "openai@sim", "out": "r", "overwrite": True}
    first = evalkit.run(cases="three-cities", **options)
    second = evalkit.run(cases="five-cities", **options)
    evalkit.run(out="r", resume=True)
    assert (first.trials["case"][0], len(second.calls)) == ("three-cities", 10)
    with pytest.raises(evalkit.EvalkitError, match="has changed since"):
        _ = first.calls
