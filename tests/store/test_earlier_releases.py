"""What earlier releases stored. `format_1`, `format_2` and `first_demo` are theirs, and are never written again."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest
from places import TESTS

import evalkit

STORED = TESTS / "format_1"
FORMAT_2 = TESTS / "format_2"
MODELS = ["openai:parallel@sim", "anthropic:one-at-a-time@sim"]


@pytest.fixture
def old():
    return Path(shutil.copytree(STORED, "old"))


def test_it_opens_and_replays_whole(old):
    expected = pd.read_csv(old / "run" / "trials.csv")
    for run in (
        evalkit.load(old / "run"),
        evalkit.run(replay=old / "cassettes"),
        evalkit.run(old / "cases.yaml", replay=old / "cassettes"),
    ):
        assert set(expected.columns) <= set(run.trials.columns)
        for column in ("case", "correct", "round_trips", "calls", "latency_s"):
            assert run.trials[column].tolist() == expected[column].tolist()
        assert len(run.calls) == expected["calls"].sum()
        assert set(run.turns.part) == set(run.calls.part) == set(run.trials.user_messages) == {1}


def test_it_is_rescored(cli, old):
    assert (
        cli("report", old / "run", "--rescore", "--dataset", old / "cases.yaml", "--require", "accuracy>=1").code == 0
    )


def test_it_resumes_and_becomes_todays_format(cli, old):
    lines = (old / "run" / "trials.jsonl").read_text().splitlines(keepends=True)
    (old / "run" / "trials.jsonl").write_text("".join(lines[:2]))
    assert cli("run", old / "cases.yaml", "--resume", "--out", old / "run").code == 0
    assert json.loads((old / "run" / "run.json").read_text())["format"] == 3
    resumed, stored = (evalkit.load(folder / "run").trials for folder in (old, STORED))
    assert resumed.round_trips.equals(stored.round_trips) and resumed.correct.all()


def test_it_merges_and_compares_with_todays_format(cli, old):
    evalkit.run(old / "cases.yaml", models=MODELS, out="same")
    evalkit.run(old / "cases.yaml", models="gemini:parallel@sim", out="other")
    assert cli("compare", old / "run", "same", "--fail-on", "any-regression").code == 0
    assert cli("report", old / "run", "other", "--out", "both").code == 0
    assert evalkit.load("both").trials.groupby("model").correct.sum().tolist() == [2, 2, 2]


def test_its_cassettes_are_kept_beside_new_ones(old):
    before = {path: path.read_bytes() for path in (old / "cassettes").rglob("*.json")}
    models = [*MODELS, "gemini:parallel@sim"]
    evalkit.run(old / "cases.yaml", models=models, record=old / "cassettes", record_missing=True, stream=True)
    assert evalkit.run(replay=old / "cassettes").trials.correct.tolist() == [True] * 6
    for path, content in before.items():
        assert json.loads(path.read_bytes())["interactions"] == json.loads(content)["interactions"]


def test_a_later_format_asks_for_an_upgrade(cli, old):
    manifest = json.loads((old / "run" / "run.json").read_text())
    (old / "run" / "run.json").write_text(json.dumps(manifest | {"format": 4}))
    shown = cli("show", old / "run")
    assert shown.code == 2 and "Upgrade" in shown.text


def test_the_first_demos_real_recordings_still_replay():
    trials = evalkit.run("builtin", replay=TESTS / "first_demo", cases="three-cities").trials
    assert trials.provider.tolist() == ["openai-chat", "gemini", "anthropic", "openai"] and trials.correct.all()
    assert trials.latency_s.round(2).tolist() == [42.93, 37.58, 46.18, 42.6] and trials.ttft_s.count() == 1


def assert_holds_the_stored_trials(run, name):
    expected = pd.read_csv(FORMAT_2 / name / "trials.csv")
    assert set(expected.columns) <= set(run.trials.columns) and len(run.calls) == expected.calls.sum()
    for column in {"case", "model", "strategy", "correct", "round_trips", "requests", "model_s"} & set(expected):
        assert run.trials[column].tolist() == expected[column].tolist(), column


@pytest.mark.parametrize("name", ["run", "agent-run", "audit"])
def test_format_2_opens_whole_and_is_reported_again(cli, name):
    shutil.copytree(FORMAT_2 / name, "copy")
    assert cli("report", "copy", "--out", "copy").code == cli("show", "copy", "*").code == 0
    assert_holds_the_stored_trials(evalkit.load("copy"), name)


@pytest.mark.parametrize("prefix", ["", "agent-"])
def test_format_2_replays_and_compares_with_today(cli, prefix):
    assert_holds_the_stored_trials(evalkit.run(replay=FORMAT_2 / f"{prefix}cassettes", out="today"), f"{prefix}run")
    assert "No case changed" in cli("compare", FORMAT_2 / f"{prefix}run", "today").text


def test_a_dataset_of_format_2_still_fits_its_recordings():
    assert_holds_the_stored_trials(evalkit.run(FORMAT_2 / "cases.yaml", replay=FORMAT_2 / "cassettes"), "run")
