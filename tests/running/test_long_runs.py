"""Failures, limits, interruptions, shards and rescoring."""

import asyncio
import gc
import itertools
import json
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest
from harness import run_trials
from servers import DROP, PROVIDERS, THREE_CITIES, THREE_TEMPERATURES, Response, error, in_turn, script

import evalkit
from benchmarks import chaos
from evalkit.files import sole_writer
from evalkit.requesting.pacing import Governor, RateLimiter
from evalkit.running.loops import run_to_end
from evalkit.trial import Trial

SOLVE = script(THREE_CITIES, THREE_TEMPERATURES)
TRANSIENT = {
    "429": error(429),
    "500": error(500),
    "529": error(529),
    "plain text": Response(["upstream connect error"], 503),
    "dropped": Response(['data: {"cho', DROP]),
    "ended early": Response(['data: {"choices": []}\n\n']),
    "only its end": Response(["data: [DONE]\n\n"]),
    "inside a 200": error(200, "Overloaded"),
    "timeout": Response([2.0]),
}


@pytest.mark.parametrize("failure", TRANSIENT)
def test_a_failed_attempt_is_retried_and_is_neither_a_turn_nor_latency(converse, failure):
    run, _ = converse(in_turn(TRANSIENT[failure], SOLVE), timeout=1, record="c")
    trial = run.trials.iloc[0]
    assert (trial["correct"], trial["retries"], trial["round_trips"]) == (True, 1, 2)
    attempts = json.loads(next(Path("c").rglob("*.json")).read_text())["interactions"]
    assert trial["model_s"] == pytest.approx(sum(each["response"]["evalkit"]["elapsed_s"] for each in attempts[1:]))


@pytest.mark.parametrize("provider", PROVIDERS)
def test_retries_are_bounded_and_an_outage_is_not_a_wrong_answer(converse, provider):
    run, server = converse(in_turn(error(503)), provider=provider, max_retries=2)
    assert len(server.requests) == 3  # the SDK adds none of its own
    assert run.trials["status"][0] == "error" and run.trials["correct"].isna().all()
    assert (
        run.summary[["planned", "errors", "scored"]].to_numpy().tolist() == [[1, 1, 0]]
        and run.summary["accuracy"].isna().all()
    )


@pytest.mark.parametrize(
    "failure", [error(400), error(429, code="insufficient_quota"), error(429, headers={"retry-after": "86400"})]
)
def test_what_cannot_succeed_is_not_retried(converse, failure):
    assert len(converse(in_turn(failure))[1].requests) == 1


@pytest.mark.parametrize(
    "failure",
    [
        error(429, headers={"retry-after": "0.2"}),
        error(503, headers={"retry-after-ms": "200"}),
        error(429, details=[{"retryDelay": "0.2s"}]),
    ],
)
def test_the_servers_delay_is_honoured(converse, failure):
    first, second, _ = converse(in_turn(failure, SOLVE))[1].requests
    assert second.at - first.at >= 0.2


@pytest.mark.parametrize(
    "failure", [error(401, "bad key"), error(404, "no such model"), error(429, code="insufficient_quota")]
)
@pytest.mark.slow
def test_a_rejected_model_stops_at_once_and_the_others_go_on(serve, cli, instant, failure):
    bad, good = serve(in_turn(failure)), serve(script("ok"))
    outcome = cli(
        "run",
        "-m",
        bad.model(),
        "-m",
        good.model(),
        "--tag",
        "quick",
        "--concurrency",
        "2",
        "--out",
        "r",
        "--require",
        "accuracy>=1",
    )
    assert outcome.code == 3 and len(bad.requests) <= 2
    assert evalkit.load("r").summary["errors"].tolist() == [12, 12, 0, 0] and Path("r/report.html").exists()


def test_a_slow_endpoint_holds_up_no_other(serve):
    finished, waited = threading.Event(), []

    def fast_answer(request):
        if len(fast.requests) == 24:
            finished.set()
        return script("ok")(request)

    fast, slow = serve(fast_answer), serve(lambda request: waited.append(finished.wait(20)) or script("ok")(request))
    run_trials(models=[slow.model(), fast.model()], tags="quick", concurrency=2)
    assert all(waited)


def test_a_lane_keeps_its_rate_and_backs_off_under_429s():
    async def watch():
        lane, clock, sent, in_flight = RateLimiter(10, 60, None), asyncio.get_running_loop().time, [], []

        async def trial():
            async with lane:
                in_flight.append(lane._in_flight)
                await lane.wait_to_send()
                sent.append(clock())

        await asyncio.gather(*(trial() for _ in range(3)))
        lane.slow_down(30)
        await asyncio.gather(*(trial() for _ in range(20)))
        return sent, max(in_flight)

    sent, most = run_to_end(watch, simulated_time=True)
    assert sent[:5] == pytest.approx([0, 1, 2, 32, 32 + 1 / 0.7], abs=0.01) and most == 7


def test_strategies_are_interleaved_in_a_seeded_order(serve):
    def order(seed):
        server = serve(script("ok"))
        run_trials(models=server.model(), limit=20, concurrency=1, seed=seed)
        return ["batch_tool" in str(request.body) for request in server.requests]

    first = order(1)
    assert first == order(1) != order(2) and len(first) == 40
    assert max(len(list(same)) for _, same in itertools.groupby(first)) <= 2


def test_the_budget_stops_a_run_cleanly_and_counts_across_a_resume(serve, cli, write):
    server = serve(script("ok"))
    write("evalkit.toml", f'[models.m]\nmodel = "{server.model()}"\nprice = {{input = 1000, output = 0}}')
    write(
        "d.yaml",
        json.dumps({"tools": [{"name": "think"}], "cases": [{"id": f"c{n}", "prompt": "Hello."} for n in range(9)]}),
    )
    assert "could cost" in cli("run", "d.yaml", "--max-cost", "0.001").text and not server.requests
    outcome = cli("run", "d.yaml", "-s", "native", "--max-cost", "0.55", "--out", "r")
    assert outcome.code == 3 and "budget" in outcome.text and len(server.requests) == 5
    assert cli("run", "--resume", "--out", "r", "--max-cost", "0.85").code == 3 and len(server.requests) == 8


def test_the_budget_stops_a_trial_halfway_and_its_replies_are_not_bought_again(serve, cli, write):
    server = serve(script(*([("think", {"about": n})] for n in range(8)), "ok"))
    write("evalkit.toml", f'[models.m]\nmodel = "{server.model()}"\nprice = {{input = 1000, output = 0}}')
    write("d.yaml", "tools: [{name: think}]\ncases: [{id: long, prompt: Go., max_turns: 20}]")
    command = "run", "d.yaml", "-s", "native", "--record", "tapes", "--record-missing", "--max-cost"
    outcome = cli(*command, "0.55")
    assert outcome.code == 3 and "budget" in outcome.text and 0 < len(server.requests) <= 5  # each costs $0.10
    assert cli(*command, "9").code == 0 and len(server.requests) == 9


def test_a_dry_run_sends_and_writes_nothing_and_needs_no_key(cli):
    outcome = cli("run", "-m", "anthropic", "--tag", "quick", "--dry-run")
    assert outcome.code == 0 and not Path("reports").exists()
    assert all(text in outcome.text for text in ("24 trials", "$0.0", "12 independent samples", "fewer_trips"))


def start_run(server, *more):
    command = [
        sys.executable,
        "-m",
        "evalkit",
        "run",
        "-m",
        server.model(),
        "--tag",
        "quick",
        "--concurrency",
        "1",
        "--out",
        "r",
    ]
    return subprocess.Popen(
        [*command, *more],
        stderr=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    )


@pytest.mark.slow
def test_ctrl_c_exits_130_and_resume_runs_only_the_rest_and_the_errors(serve, cli):
    hung = threading.Event()
    server = serve(in_turn(error(400), *[script("ok")] * 5, Response([hung.set, 5.0]), script("ok")))
    process = start_run(server)
    assert hung.wait(60)
    process.send_signal(signal.SIGINT)
    assert "--resume" in process.communicate(timeout=60)[1] and process.returncode == 130
    assert len(evalkit.load("r").trials) == 6 and Path("r/report.html").exists()
    with Path("r/trials.jsonl").open("a") as file:
        file.write('{"case": "torn')
    assert cli("run", "--resume", "--out", "r").code == 0
    assert len(server.requests) == 7 + 19 and len(Path("r/trials.jsonl").read_text().splitlines()) == 24


@pytest.mark.slow
def test_a_full_disk_loses_nothing(cli):
    limited = (
        "import resource, signal; signal.signal(signal.SIGXFSZ, signal.SIG_IGN); "
        "resource.setrlimit(resource.RLIMIT_FSIZE, (25000, 25000)); from evalkit.cli import main; main()"
    )
    result = subprocess.run(
        [sys.executable, "-B", "-c", limited, "run", "-m", "openai@sim", "--tag", "quick", "--out", "r"],
        capture_output=True,
        text=True,
    )
    assert result.returncode == 3 and "--resume" in result.stderr and "Traceback" not in result.stderr
    assert 0 < len(evalkit.load("r").trials) < 24
    assert cli("run", "--resume", "--out", "r").code == 0 and len(evalkit.load("r").trials) == 24


@pytest.mark.slow
def test_a_run_killed_three_times_amid_failures_equals_a_clean_one(tmp_path):
    outcome = chaos.survive(tmp_path, cases=150)
    assert (
        outcome["kills"] == 3
        and outcome["retries"] > 30
        and outcome["lines"] == outcome["distinct"] == 300
        and outcome["same as clean"]
    )


CASES = [
    {
        "id": name,
        "prompt": name,
        "tools": [{"name": "get", "returns": 0}],
        "steps": [{"tool": "get", "args": {"n": 1}, "returns": 5}],
        "answer": ["x"],
    }
    for name in "abc"
]


def test_resume_names_what_changed_and_goes_by_content_not_position(cli, write):
    again = ("run", write("d.json", CASES), "-m", "openai@sim", "--out", "r")
    assert cli(*again).code == 0
    before = Path("r/trials.jsonl").read_text()
    assert "--resume" in cli(*again).text
    assert "--max-turns" in cli(*again, "--resume", "--max-turns", "3").text
    assert "'serial' was added" in cli(*again, "--resume", "-s", "serial").text
    write("d.json", [CASES[0], CASES[1] | {"prompt": "new"}, CASES[2]])
    outcome = cli(*again, "--resume")
    assert outcome.code == 2 and "the case 'b'" in outcome.text
    write("d.json", CASES[::-1])
    assert cli(*again, "--resume").code == 0 and Path("r/trials.jsonl").read_text() == before


@pytest.mark.parametrize("flag", ["--out", "--record"])
def test_two_writers_never_share_a_folder(cli, flag):
    with sole_writer(Path("busy")):
        outcome = cli("run", "-m", "openai@sim", flag, "busy")
    assert outcome.code == 2 and "another evalkit process" in outcome.text


@pytest.mark.slow
def test_shards_merge_into_the_report_of_an_unsharded_run(cli):
    common = ("run", "-m", "openai:sloppy@sim", "-m", "gemini:one-at-a-time@sim", "--tag", "quick", "--repeats", "2")
    cli(*common, "--out", "whole")
    for number in (1, 2, 3):
        assert cli(*common, "--shard", f"{number}/3", "--out", f"s{number}").code == 0
        assert set(evalkit.load(f"s{number}").trials["case"].value_counts()) == {8}
    assert cli("report", "s3", "s1", "s2", "s1", "--out", "merged").code == 0
    for name in ("trials", "turns", "calls", "summary", "comparison", "model_comparison"):
        assert Path(f"merged/{name}.csv").read_text() == Path(f"whole/{name}.csv").read_text()
    assert Path("merged/report.md").read_text() == Path("whole/report.md").read_text()
    outcome = cli("report", "s1", "s2")
    assert outcome.code == 3 and "32 of 96 trials were not run" in outcome.text


def test_rescoring_applies_new_expectations_and_flags_stale_answers(cli, write):
    cli("run", write("d.json", CASES), "-m", "openai@sim", "-s", "native", "--out", "r")
    write("d.json", [CASES[0], CASES[1] | {"answer": ["y"]}, CASES[2] | {"steps": [{"tool": "get", "returns": 6}]}])
    assert "would now have answered differently" in cli("report", "r", "--rescore", "--out", "new").text
    trials = evalkit.load("new").trials
    assert trials["correct"].tolist() == [True, False, True] and trials["stale"].fillna(False).tolist() == [
        False,
        False,
        True,
    ]
    assert evalkit.load("r").trials["correct"].all()
    assert cli("report", "new", "--require", "accuracy>=0").code == cli("compare", "r", "new").code == 3
    write("d.json", [CASES[0] | {"prompt": "new"}])
    assert "another prompt" in cli("report", "r", "--rescore").text


def test_a_blocked_loop_is_measured_and_warned_of(serve, write):
    async def blocks():
        time.sleep(0.1)

    run = evalkit.run(
        write("d.json", [{"id": "a", "prompt": "p"}]),
        models=serve(script([("blocks", {})], "ok")).model(),
        tools=[blocks],
        repeats=3,
    )
    assert "latencies may be inflated" in Path(run.path, "report.md").read_text()


@pytest.mark.parametrize("strategy", ["native", "batch", "list"])
def test_a_finished_trial_is_freed_without_the_garbage_collector(strategy):
    def trials_in_memory():
        return sum(type(each) is Trial for each in gc.get_objects())

    gc.disable()  # whose pauses would be timed as the latency of other trials
    try:
        before = trials_in_memory()
        run = run_trials(models="openai:parallel@sim", cases="three-cities", strategies=strategy, repeats=5)
        assert (len(run.trials), trials_in_memory()) == (5, before)
    finally:
        gc.enable()


def test_queued_requests_leave_in_pairs_and_a_lone_one_at_once():
    async def departures():
        governor, clock = Governor(), asyncio.get_running_loop().time

        async def waited_ms():
            began = clock()
            await governor.wait_to_send()
            return round(1000 * (clock() - began))

        queued = await asyncio.gather(*(waited_ms() for _ in range(6)))
        await asyncio.sleep(1)
        return queued, await waited_ms()

    assert run_to_end(departures, simulated_time=True) == ([0, 3, 3, 9, 9, 15], 0)
