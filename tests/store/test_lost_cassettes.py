"""A replay that lacks part of what was recorded is incomplete, however its cases were chosen."""

import json
import shutil
from pathlib import Path

import pytest

GATE = ("run", "--replay", "c", "--require", "accuracy>=0")
MODELS = ("-m", "openai:parallel@sim", "-m", "anthropic:parallel@sim")


@pytest.fixture
def record(cli, write):
    steps = [{"tool": "get", "args": {}}]
    cases = [{"id": name, "prompt": "Get it.", "steps": steps, "tags": [tag]} for name, tag in ("ax", "bx", "cy")]
    write("d.json", {"tools": [{"name": "get"}], "cases": cases})

    def run(*flags):
        assert cli("run", "d.json", "--record", "c", *flags).code == 0

    return run


def delete(pattern):
    paths = list(Path("c").glob(pattern))
    assert paths
    for path in paths:
        shutil.rmtree(path) if path.is_dir() else path.unlink()


@pytest.mark.parametrize(
    ("choice", "code"),
    [
        (("--limit", "2"), 3),
        (("--tag", "x"), 3),
        (("--case", "*"), 3),
        (("--shard", "1/2"), 3),
        (("--limit", "1"), 0),
        (("--case", "a"), 0),
    ],
)
@pytest.mark.slow
def test_a_lost_case_is_missed_if_it_may_be_among_the_chosen(cli, record, choice, code):
    record(*MODELS[:2], "-s", "native")
    delete("*/*/b.1.json")
    assert cli(*GATE, *choice).code == code


@pytest.mark.parametrize("pattern", ["anthropic*", "*/batch", "*/*/*.2.json", "anthropic*/*/a.*"])
@pytest.mark.slow
def test_a_lost_model_strategy_or_repeat_is_missed(cli, record, pattern):
    record(*MODELS, "--repeats", "2")
    delete(pattern)
    assert cli(*GATE).code == 3


def test_a_model_that_was_dropped_on_purpose_is_not_missed(cli, record):
    record(*MODELS, "-s", "native")
    delete("anthropic*")
    assert cli(*GATE, *MODELS[:2]).code == 0
    record(*MODELS[:2], "-s", "native", "--record-missing")
    assert cli(*GATE).code == 0
    stored = json.loads(next(Path("c").rglob("a.1.json")).read_text(encoding="utf-8"))
    assert stored["interactions"][0]["request"]["headers"]["content-type"] == ["application/json"]
