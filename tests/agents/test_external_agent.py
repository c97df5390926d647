"""`--agent`: the user's own process, behind the proxy."""

import dataclasses
import itertools
import json
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from harness import run_trials
from places import ROOT, SUPPORT
from servers import THREE_CITIES, THREE_TEMPERATURES, chat, error, in_turn, script, weather

import evalkit

KEY = "sk-real-7c1e90b4f2a6d385"
ONE_AT_A_TIME = [*([call] for call in THREE_CITIES), THREE_TEMPERATURES]


def agent(*habits):
    return shlex.join([sys.executable, "-S", str(SUPPORT / "small_agent.py"), *habits])


@pytest.fixture
def run(serve):
    def start(*habits, answer=None, **options):
        server = serve(answer or script(*ONE_AT_A_TIME))
        usual = {
            "models": server.model(),
            "strategies": "native",
            "cases": None if "datasets" in options else "three-cities",
        }
        return evalkit.run(agent=agent(*habits), **usual | options), server

    return start


def stored(run):
    return [json.loads(line) for line in (run.path / "trials.jsonl").read_text().splitlines()]


def left_running():
    pids = [int(pid) for pid in Path("pids").read_text().split()]
    _, alive = psutil.wait_procs([psutil.Process(pid) for pid in pids if psutil.pid_exists(pid)], timeout=0.2)
    return [each for each in alive if each.status() != psutil.STATUS_ZOMBIE]


EXAMPLES = [
    *(
        (f"{name}.py{flag}", provider)
        for name, provider in [
            ("openai_chat", "openai-chat"),
            ("openai_responses", "openai"),
            ("anthropic_messages", "anthropic"),
            ("gemini_chat", "gemini"),
        ]
        for flag in ("", " --stream")
    ),
    ("with_pydantic_ai.py", "openai-chat"),
    ("with_langgraph.py", "openai-chat"),
    ("with_openai_agents.py", "openai"),
]


@pytest.mark.slow
@pytest.mark.parametrize(("example", "provider"), EXAMPLES)
def test_an_unchanged_agent_takes_four_trips_natively_and_two_with_the_batch_tool(example, provider):
    command = f"{shlex.join([sys.executable])} {shlex.quote(str(ROOT / 'examples'))}/{example}"
    trials = run_trials(agent=command, models=f"{provider}:one-at-a-time@sim", cases="three-cities").trials
    assert trials[["round_trips", "calls", "batch_blocks", "correct"]].to_numpy().tolist() == [
        [4, 3, 0, True],
        [2, 3, 1, True],
    ]


def test_it_holds_only_dummy_keys_and_is_given_its_case_without_the_expectations(run, monkeypatch, write):
    for name in ("MY_KEY", "OPENAI_API_KEY", "COPY"):
        monkeypatch.setenv(name, KEY)
    case = {"id": "a", "prompt": "Two\nlines.", "state": {"n": 1}, "history": [{"user": "Hi."}], "answer": "secret"}
    options = {"datasets": write("d.json", case), "api_key_env": "MY_KEY", "record": "tapes"}
    result, server = run("reports", answer=script(f"The secret is {KEY}."), **options)
    state = stored(result)[0]["state"]
    assert state["given"] == {
        "id": "a",
        "messages": ["Two\nlines."],
        "history": [{"user": "Hi."}],
        "state": {"n": 1},
        "system": None,
    }
    assert {state["environment"][name] for name in ("MY_KEY", "OPENAI_API_KEY", "COPY")} == {"evalkit-sends-no-key"}
    request = server.requests[0]
    assert (request.headers["authorization"], request.body["model"]) == (f"Bearer {KEY}", "scripted")
    assert request.body["messages"][-1]["content"] == "Two lines."
    assert not any(KEY in path.read_text() for path in Path().rglob("*.*") if path.is_file())


def test_with_no_model_named_requests_go_where_they_would_have(serve, monkeypatch):
    server = serve(script(*ONE_AT_A_TIME))
    monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/v1")
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    trials = evalkit.run(agent=agent(), cases="three-cities", strategies="native").trials
    request = server.requests[0]
    assert trials.correct[0] and (request.path, request.body["model"]) == ("/v1/chat/completions", "its-own")
    assert request.headers["authorization"] == f"Bearer {KEY}"


def test_a_model_of_another_protocol_is_refused_by_name(cli):
    outcome = cli("run", "--agent", agent(), "-m", "anthropic@sim", "--limit", 5, "--concurrency", 1)
    assert (
        outcome.code == 3 and "such as openai-chat:NAME" in outcome.text and "real tools will be called" in outcome.text
    )


def test_an_agent_that_never_calls_gets_one_message(cli):
    outcome = cli("run", "--agent", "sh -c 'echo x >> starts'", "-m", "openai@sim", "--limit", 9, "--concurrency", 1)
    assert outcome.code == 3 and outcome.text.count("Error in") == 1 and "OPENAI_BASE_URL" in outcome.text
    assert Path("starts").read_text() == "x\n" and "Round trips" not in outcome.text


@pytest.mark.parametrize(
    ("habit", "status", "words"),
    [
        ("crashes", "crashed", "RuntimeError: it broke"),
        ("hangs", "crashed", "without a request"),
        ("floods", "crashed", "had printed 16 MB"),
        ("behaves", "completed", ""),
    ],
)
@pytest.mark.slow
def test_whatever_it_does_costs_one_trial_and_leaves_no_process(run, habit, status, words):
    result, _ = run(habit, "leaves-children", timeout=1.5 if habit == "hangs" else 60)
    trial = stored(result)[0]
    assert (trial["status"], trial["scores"]["correct"]) == (status, status == "completed")
    assert words in (trial["detail"] or "") and len(trial["output"]) < 20_000 and left_running() == []


@pytest.mark.parametrize("habits", [("loops",), ()])
def test_one_that_never_stops_asking_is_stopped(run, habits):
    result, server = run(*habits, answer=script(weather("Tokyo")), max_turns=3)
    assert result.trials.status[0] == "max_turns" and len(server.requests) == (9 if habits else 3)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("number", "ignored"), [(signal.SIGINT, ()), (signal.SIGTERM, ()), (signal.SIGTERM, (signal.SIGINT, signal.SIGHUP))]
)
def test_ending_evalkit_ends_its_agents(serve, number, ignored):
    def set_signals():
        for each in (signal.SIGINT, signal.SIGHUP):
            signal.signal(each, signal.SIG_IGN if each in ignored else signal.SIG_DFL)

    flags = ["--agent", agent("leaves-children", "hangs"), "-m", serve(script(*ONE_AT_A_TIME)).model(), "-s", "native"]
    command = [sys.executable, "-m", "evalkit", "run", "--case", "three-cities", *flags]
    process = subprocess.Popen(command, preexec_fn=set_signals)
    while not (Path("pids").exists() and Path("pids").read_text()):
        assert process.poll() is None
        time.sleep(0.05)
    for each in ignored:
        process.send_signal(each)
        with pytest.raises(subprocess.TimeoutExpired):
            process.wait(1.5)
    process.send_signal(number)
    assert process.wait(60) == 130 and left_running() == []


def test_its_start_and_its_back_off_are_in_no_latency_and_its_retries_are_attempts(run):
    answer = script(*ONE_AT_A_TIME)
    result, _ = run("starts-slowly", "backs-off", "asks-twice", answer=in_turn(answer, answer, error(503), answer))
    trial = result.trials.iloc[0]
    assert (trial.correct, trial.round_trips, trial.retries, trial.input_tokens) == (True, 4, 2, 500)
    first, second = stored(result)[0]["turns"][:2]
    assert trial.latency_s == pytest.approx(sum(result.turns.model_s) + sum(result.turns.tool_s), abs=1e-4)
    assert first["tool_s"] < 0.3 and second["model_s"] < 0.3


@pytest.mark.parametrize("trouble", ["host", "tool"])
def test_an_outage_is_not_the_agents_fault(run, trouble):
    answer = in_turn(script(*ONE_AT_A_TIME), error(503, "over capacity")) if trouble == "host" else None
    trial = stored(run(f"is-{'down' if trouble == 'tool' else 'well'}", answer=answer)[0])[0]
    assert trial["status"] == "error" and ("over capacity" if answer else "connection refused") in trial["detail"]
    assert trouble == "tool" or "503" in trial["output"]


def test_side_requests_are_counted_and_never_taken_for_the_answer(run, cli):
    def answer(request):
        return script(*ONE_AT_A_TIME)(request) if len(request.body.get("tools", ())) == 2 else chat(text="A title")

    result, _ = run("titles", "delegates", answer=answer)
    trial = result.trials.iloc[0]
    assert (trial.correct, trial.round_trips, trial.side_requests) == (True, 4, 5)
    assert "Side request: A title" in cli("show", result.path, "three-cities").text and "5 side requests" in repr(
        result
    )


@pytest.mark.parametrize(
    ("habits", "faults"), [((), ""), (("prints",), ""), (("prints", "loses-it"), "answer_not_printed")]
)
def test_an_answer_that_the_agent_does_not_pass_on_fails(run, habits, faults):
    result, _ = run(*habits)
    assert (result.trials.correct[0], result.trials.faults[0]) == (not faults, faults)
    assert ("but not what your agent printed" in repr(result)) == bool(faults)


def test_a_result_that_was_never_sent_is_not_shown_as_null(run, cli):
    folder = run("crashes")[0].path
    assert "-> (not recorded)" in cli("show", folder, "three-cities").text
    assert '"(not recorded)",0,' in (folder / "report.html").read_text(encoding="utf-8")


def test_a_simulated_pass_says_that_the_answer_was_copied(run):
    assert "copy each case's `answer`" in repr(run(models="openai-chat@sim")[0])


def with_tools(*messages, otherwise=lambda number: f"Text {number}"):
    """Whatever the history, a request that offers the agent's tools gets the next message."""
    left, numbers = list(messages), itertools.count()

    def answer(request):
        is_main = len(request.body.get("tools", ())) >= 2
        message = left.pop(0) if is_main else otherwise(next(numbers))
        return script(message)(dataclasses.replace(request, body={"messages": [{"role": "user", "content": "?"}]}))

    return answer


def test_one_that_sums_up_its_history_is_followed_and_waits_for_the_summary(run):
    def slowly(number):
        time.sleep(0.05)
        return f"Summary {number}"

    trial = run("sums-up", answer=with_tools(*ONE_AT_A_TIME, otherwise=slowly))[0].trials.iloc[0]
    assert (trial.correct, trial.round_trips, trial.calls, trial.side_requests) == (True, 4, 3, 3)
    assert trial.tool_s >= 0.15


def test_one_that_starts_over_answers_for_both_tries(run, write):
    dataset = write("d.json", {"id": "a", "prompt": "Cancel it.", "steps": [{"tool": "cancel_trip"}]})
    trial = run("starts-over", answer=script(CANCEL, "Done."), datasets=dataset)[0].trials.iloc[0]
    assert (trial.correct, trial.faults, trial.round_trips, trial.side_requests) == (False, "duplicate", 4, 0)


def test_a_title_after_an_answer_in_a_call_is_a_side_request(run):
    answer = with_tools(THREE_CITIES, [("final_result", {"answer": THREE_TEMPERATURES})])
    trial = run("titles", "answers-by-call", answer=answer)[0].trials.iloc[0]
    assert (trial.correct, trial.round_trips, trial.side_requests) == (True, 2, 2)


@pytest.mark.parametrize(("limit", "status"), [(3, "max_turns"), (4, "completed")])
def test_a_trimmed_history_does_not_lift_the_limit_of_turns(run, limit, status):
    assert run("trims", answer=with_tools(*ONE_AT_A_TIME), max_turns=limit)[0].trials.status[0] == status


CONVERSATION = {
    "id": "a",
    "prompt": "Tokyo?",
    "steps": [{"tool": "get_weather", "args": {"city": "Tokyo"}}],
    "then": [{"prompt": "Cancel it.", "steps": [{"tool": "cancel_trip"}]}],
}
CANCEL = [("cancel_trip", {})]


@pytest.mark.parametrize(
    ("habits", "messages", "expected"),
    [
        ((), [weather("Tokyo"), "Rain.", CANCEL, "Done."], ("completed", True, "")),
        (("say={prompt}",), [weather("Tokyo"), "Rain.", CANCEL, "Done."], ("completed", True, "")),
        ((), [[*weather("Tokyo"), *CANCEL], "Rain.", "Done."], ("completed", False, "premature")),
        (("stops-early",), [weather("Tokyo"), "Rain."], ("crashed", False, "")),
    ],
)
def test_a_conversation_with_tools_that_the_dataset_only_names(run, write, habits, messages, expected):
    trial = run(*habits, answer=script(*messages), datasets=write("d.json", CONVERSATION))[0].trials.iloc[0]
    assert (trial.status, trial.correct, trial.faults) == expected


def test_one_that_starts_afresh_at_each_message(run, write):
    def answer(request):
        return script(CANCEL if "Cancel" in str(request.body["messages"][1]) else weather("Tokyo"), "Done.")(request)

    result, _ = run("forgets", answer=answer, datasets=write("d.json", CONVERSATION))
    assert result.trials.correct[0] and result.turns.part.tolist() == [1, 1, 2, 2]


def test_a_side_effect_that_the_dataset_never_mentions_is_still_wrong(run):
    trial = run(answer=script(THREE_CITIES, CANCEL, THREE_TEMPERATURES))[0].trials.iloc[0]
    assert (trial.correct, trial.faults) == (False, "unexpected")


def test_its_end_state_is_checked(run, write):
    dataset = write(
        "d.json", {"id": "a", "prompt": "Go.", "state": {"n": 1}, "end_state": {"given": {"state": {"n": 1}}}}
    )
    assert run("reports", answer=script("Done."), datasets=dataset)[0].trials.correct[0]
    assert "EVALKIT_STATE" in run(answer=script("Done."), datasets=dataset)[0].trials.detail[0]


@pytest.mark.slow
def test_a_replay_rescores_or_runs_the_real_agent_offline(cli, serve, monkeypatch):
    server = serve(script(THREE_CITIES, THREE_TEMPERATURES))
    options = {"models": server.model(), "cases": "three-cities", "record": "tapes"}
    live = run_trials(agent=agent("titles"), **options).trials.drop(columns="origin")
    sent = len(server.requests)
    assert live.correct.all(), live[["status", "faults", "round_trips", "calls"]].to_dict()
    for given in ({}, {"agent": agent("titles")}, {"datasets": "builtin"}):
        assert run_trials(replay="tapes", **given).trials.drop(columns="origin").equals(live)
    monkeypatch.setenv("AGENT_PROMPT", "Be thorough.")
    changed = cli("run", "--replay", "tapes", "--agent", agent("titles"))
    assert changed.code == 3 and '-   "content": "Be brief."' in changed.text and "Be thorough." in changed.text
    monkeypatch.delenv("AGENT_PROMPT")
    assert "One more." in cli("run", "--replay", "tapes", "--agent", agent("titles", "adds-one")).text
    monkeypatch.setenv("AGENT_PROMPT", "Be thorough.")
    assert len(server.requests) == sent
    run_trials(agent=agent("titles"), record_missing=True, **options)
    assert cli("run", "--replay", "tapes", "--agent", agent("titles"), "--require", "accuracy>=1").code == 0


@pytest.mark.slow
def test_resume_shards_and_rescoring(cli, serve, write):
    dataset = write("d.json", [{"id": name, "prompt": "Go.", "steps": CONVERSATION["steps"]} for name in "ab"])
    answer = script(weather("Tokyo"), "Done.")
    flags = ("run", dataset, "-m", serve(in_turn(error(500), error(500), answer)).model(), "-s", "native")
    assert cli(*flags, "--agent", agent(), "--shard", "1/2", "--out", "one").code == 3
    assert "cannot be resumed without its --agent" in cli("run", "builtin", "--resume", "--out", "one").text
    assert "the command of --agent" in cli("run", "--agent", agent("trims"), "--resume", "--out", "one").text
    assert cli("run", "--agent", agent(), "--resume", "--out", "one").code == 0
    assert cli(*flags, "--agent", agent(), "--shard", "2/2", "--out", "two").code == 0
    assert cli("report", "one", "two", "--rescore", "--require", "correct==2").code == 0
    assert cli("check", dataset, "--agent", agent()).code == 0 and "small_agent" not in Path("one/run.json").read_text()


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--agent", "no-such-program x"], "no program 'no-such-program'"),
        (["--agent", "sh 'x"], "Check its quotes"),
        (["--agent", "sh", "--stream"], "the agent's own code decides"),
        (["--agent", "sh", "-m", "anthropic"], "ANTHROPIC_API_KEY"),
    ],
)
def test_what_cannot_work_is_refused_before_anything_starts(cli, flags, words):
    outcome = cli("run", "--limit", 1, *flags)
    assert outcome.code == 2 and words in outcome.text
