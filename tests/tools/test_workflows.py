"""The `workflows` dataset is as hard as it says, and its expectations are what its tools give."""

import re
import subprocess
import sys
from collections import Counter
from functools import cache
from pathlib import Path

import pytest
from harness import cases_in, play, run_trials
from places import ROOT

import evalkit
from evalkit.matching.flow import tokens, values_in
from evalkit.store.run_folder import RunFolder

DATASETS = ROOT / "datasets"


@cache
def cases():
    return cases_in(Path("workflows"))


@pytest.mark.slow
def test_it_is_what_its_solutions_give_on_todays_tools():
    built = subprocess.run([sys.executable, "-B", DATASETS / "recipe" / "build.py"], capture_output=True, check=True)
    assert built.stdout.decode().splitlines() == (DATASETS / "workflows.yaml").read_text("utf-8").splitlines()


def test_it_is_deep_and_varied():
    every = cases().values()
    assert len(every) >= 80 and not any(case.group for case in every)
    assert sum(len(case.levels()) + len(case.parts) >= 5 for case in every) >= 30
    assert sum(len(case.all_steps) - len(case.levels()) >= 3 for case in every) >= 40
    tags = Counter(tag for case in every for tag in case.tags)
    kinds = ("shop", "travel", "console", "pages", "filter", "confirmation", "change-of-mind", "failure", "in-order")
    assert tags.keys() == set(kinds) and min(tags.values()) >= 5


def test_nothing_hints_at_batching():
    for case in cases().values():
        said = [case.system, case.if_asked, *(p.prompt for p in case.parts), *(t.description for t in case.tools)]
        assert not re.search(r"(?i)batch|parallel|at once|simultan|concurrent|same message", " ".join(said)), case.id


@pytest.mark.slow
def test_one_call_at_a_time_solves_it_all_and_each_fix_is_better():
    strategies = ["native", "batch", "list", "code"]
    run = evalkit.run("workflows", models="openai-chat:one-at-a-time@sim", strategies=strategies)
    assert run.trials.correct.all() and set(run.trials.faults) == {""} and set(run.comparison.verdict) == {"better"}
    assert (run.trials.query("strategy == 'batch'").excess_round_trips == 0).all()
    # Every id that a step sends was in the prompt, or in the result of a step that it follows.
    for trial in (each for each in RunFolder(run.path).trials() if each.strategy == "batch"):
        case = cases()[trial.case]
        known = tokens([part.prompt for part in case.parts])
        for turn in trial.turns:
            sent = tokens(list(values_in([call.arguments for call in turn.calls])))
            assert {each for each in sent if re.fullmatch(r"[a-z]\w+-[0-9a-f]{5}", each)} <= known, case.id
            known |= tokens([call.output for call in turn.calls])


@pytest.mark.slow
def test_a_sloppy_model_is_caught():
    run = run_trials("workflows", models="anthropic:sloppy@sim", strategies="native")
    faults = {fault for each in run.trials.faults for fault in each.split()}
    assert run.summary.accuracy[0] < 0.9 and faults >= {"missing", "premature", "wrong_state"}


def test_patching_everything_without_waiting_for_the_canary_is_wrong():
    case = cases()["the-canary-lives"]
    calls = [(step.tool, step.args) for step in case.all_steps]
    look_ups, patches = ([each for each in calls if (each[0] == "patch_host") == wanted] for wanted in (False, True))
    assert play(case, look_ups[:1], look_ups[1:], patches[:1], patches[1:]).scores.correct
    assert play(case, look_ups[:1], look_ups[1:], patches).scores.faults == "premature"


def test_a_change_that_nobody_asked_for_shows_in_the_state():
    case = cases()["who-is-on-call"]
    trial = play(case, *([(step.tool, step.args)] for step in case.all_steps), [("restart_host", case.steps[0].args)])
    assert trial.scores.faults == "wrong_state unexpected"


@pytest.mark.slow
def test_it_replays_and_a_dataset_of_your_own_can_use_its_tools(write):
    write("own.yaml", "tools: [workflows.console]\ncases: [{id: a, prompt: Go, steps: [{tool: list_services}]}]")
    run = run_trials(["own.yaml", "workflows"], models="gemini:parallel@sim", cases=["a", "sold-out"], record="tapes")
    assert run.trials.correct.all() and run_trials(replay="tapes").trials.correct.all()
