"""What an agent does counts, wherever it does it: in a tool that no case names, in a sub-agent, or as it prints."""

import json
import shlex
import sys

import pytest
from harness import run_trials
from places import SUPPORT
from servers import batch, error, script

LOOK, REFUND = ("get_order", {"id": "A1"}), ("refund", {"cents": 750})
LOOK_STEP, REFUND_STEP = ({"tool": tool, "args": args} for tool, args in (LOOK, REFUND))


def agent(**given):
    return shlex.join([sys.executable, "-S", str(SUPPORT / "scripted_agent.py"), json.dumps(given)])


@pytest.fixture
def trial_of(serve, write):
    """The same live, replayed with the agent, and replayed without it."""

    def run(case, messages, of_the_sub_agent=(), strategy="native", **given):
        def answer(request):
            if given.get("overflows") and len(request.body["messages"]) > 1:
                return error(400, "This model's maximum context length is 8192 tokens.")
            return script(*(of_the_sub_agent if "sub-task" in str(request.body) else messages))(request)

        dataset, command = write("d.json", {"id": "a", "prompt": "Go."} | case), agent(**given)
        runs = [run_trials(dataset, agent=command, models=serve(answer).model(), strategies=strategy, record="c")]
        runs += [run_trials(dataset, agent=command, replay="c"), run_trials(replay="c")]
        live, *replayed = (each.trials.iloc[0] for each in runs)
        assert all(
            each[["status", "correct", "faults"]].equals(live[["status", "correct", "faults"]]) for each in replayed
        )
        return live

    return run


@pytest.mark.parametrize(
    ("stray", "correct"),
    [(("terminate_instance", {}), False), (("bash", {"command": "rm a"}), False), (("bash", {"command": "ls"}), True)],
)
@pytest.mark.slow
def test_a_tool_that_the_dataset_does_not_mention(trial_of, stray, correct):
    trial = trial_of({"steps": [LOOK_STEP]}, [[LOOK], [stray], "Done."], tools=["get_order", stray[0]])
    assert (trial.correct, trial.faults) == (correct, "unexpected")


@pytest.mark.parametrize(
    ("steps", "done", "correct"),
    [
        ([LOOK_STEP], [[LOOK], [REFUND]], False),
        ([LOOK_STEP], [[LOOK], [("get_order", {"id": "B2"})]], True),
        ([LOOK_STEP, REFUND_STEP], [[LOOK], [REFUND]], True),
        ([LOOK_STEP, REFUND_STEP], [[REFUND], [LOOK]], False),
    ],
)
@pytest.mark.filterwarnings("ignore:.*did not offer")
def test_a_sub_agents_calls_meet_steps_and_its_strays_fail(trial_of, steps, done, correct):
    given = {"tools": ["billing"], "sub": {"billing": ["get_order", "refund"]}, "result": {"cents": 750}}
    trial = trial_of({"steps": steps}, [[("billing", {})], "Done."], [*done, "Finished."], **given)
    assert (trial.correct, trial.round_trips, trial.side_requests) == (correct, 2, 3)


@pytest.mark.parametrize(
    ("written", "given", "faults"),
    [
        ("It is 42.", {"prints": ["It is 17."], "logs": "result: {result}\n", "warns": "42"}, "answer_not_printed"),
        ("It is 42.", {"prints": [""], "warns": "A library is deprecated."}, ""),
        ("It is 42.", {"prints": ["\x1b[1m42\x1b[0m"]}, ""),
        ("Done.", {"prints": ["The total is 42."]}, ""),
        ("It is 17.", {"prints": ["{history}"]}, "wrong_answer"),
        ("It is 42.", {"prints": ["{history}\nIt is 17."]}, "answer_not_printed"),
        ("It is 42.", {"prints": ["{history}\nTokens used: 17"]}, ""),
    ],
)
@pytest.mark.slow
def test_what_is_printed_is_the_answer(trial_of, written, given, faults):
    case = {"steps": [LOOK_STEP], "answer": [42]}
    trial = trial_of(case, [[LOOK], written], tools=["get_order"], result={"total": 42}, **given)
    assert (trial.correct, trial.faults) == (not faults, faults)


def test_each_user_message_has_its_own_printed_answer(trial_of):
    case = {"answer": [42], "then": [{"prompt": "Again.", "answer": [42]}]}
    assert trial_of(case, ["It is 42."], tools=["get_order"], prints=["17", "42"]).faults == "answer_not_printed"


TWO = [("get_order", {"id": each}) for each in "AB"]
AS_A_LIST = ("get_order_many", {"items": [args for _, args in TWO]})


@pytest.mark.parametrize(
    ("strategy", "own", "block"),
    [
        ("native", "batch_tool", batch(*TWO)),
        ("native", "batch_tool", ("batch_tool", {"calls": [{"tool": tool, "args": args} for tool, args in TWO]})),
        ("list", "run_parallel", ("run_parallel", {"calls": [{"tool": tool, "args": args} for tool, args in TWO]})),
        ("native", AS_A_LIST[0], AS_A_LIST),
        ("batch", AS_A_LIST[0], batch(AS_A_LIST)),
    ],
)
@pytest.mark.slow
def test_its_own_batch_or_list_tool_is_unwrapped(trial_of, strategy, own, block):
    case = {"steps": [{"tool": tool, "args": args, "result": "ok"} for tool, args in TWO]}
    trial = trial_of(case, [[block], "Done."], strategy=strategy, tools=["get_order", own])
    assert trial[["correct", "faults", "calls", "batch_blocks", "repairs"]].tolist() == [True, "", 2, 1, 0]


def test_unless_a_step_expects_that_tool(trial_of):
    assert trial_of({"steps": [{"tool": AS_A_LIST[0]}]}, [[AS_A_LIST], "Done."], tools=[AS_A_LIST[0]]).correct


@pytest.mark.parametrize(
    ("strategy", "given"),
    [
        ("batch", {"tools": []}),
        ("nudge", {"tools": ["get_order"], "body": {"tool_choice": "none"}}),
        ("list", {"tools": ["refund"]}),
    ],
)
def test_a_strategy_that_never_reached_the_model_is_not_scored(trial_of, strategy, given):
    trial = trial_of({"answer": [42]}, ["It is 42."], strategy=strategy, **given)
    assert trial.status == "skipped" and f"{strategy} never reached the model" in trial.detail


def test_a_conversation_that_outgrows_the_context_is_a_failure(trial_of):
    trial = trial_of({"steps": [LOOK_STEP]}, [[LOOK]], tools=["get_order"], overflows=True)
    assert (trial.status, trial.correct) == ("overflowed", False)
