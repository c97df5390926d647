"""A user's tool that is down makes an error, and no tool can hang a run, end it or move its files."""

import asyncio
import enum
import functools
import json
import os
import subprocess
import sys
import threading
from pathlib import Path

import pydantic
import pytest
from harness import run_trials
from servers import script

import evalkit

SIMULATED = {"models": "openai-chat:parallel@sim", "strategies": "native"}


@pytest.fixture
def run_with(write):
    def run(*tools, steps=({"tool": "look"},), **options):
        dataset = write("d.json", [{"id": "a", "prompt": "p", "steps": steps}])
        return run_trials(dataset, tools=list(tools), **SIMULATED | options)

    return run


def raising(error):
    def look(key: str = "a"):
        if isinstance(error, BaseException):
            raise error
        return "found"

    return look


@pytest.mark.slow
@pytest.mark.parametrize("error", [ConnectionError("refused"), RuntimeError("boom"), SystemExit(0)])
def test_a_tool_that_fails_the_right_call_is_an_error_until_a_resume(run_with, cli, error):
    run = run_with(raising(error), out="r", record="c")
    assert run.trials[["status", "tool_errors"]].to_numpy().tolist() == [["error", 1]]
    assert cli("run", "--replay", "c", "--require", "errors>=0").code == 3
    assert run_with(raising(None), out="r", resume=True).trials["correct"].tolist() == [True]
    assert evalkit.run(replay="c").trials["correct"].tolist() == [True]


@pytest.mark.slow
def test_a_failure_that_the_case_declares_is_the_models_to_handle(run_with, cli):
    assert run_with(raising(ConnectionError()), out="r").trials["status"][0] == "error"
    assert run_with(raising(ConnectionError()), steps=[{"tool": "look", "error": "down"}]).trials["correct"][0]
    assert cli("report", "r", "--rescore", "--out", "again").code == 0
    assert evalkit.load("again").trials["correct"][0]


@pytest.mark.parametrize(
    ("error", "status"),
    [
        (KeyError("b"), "completed"),
        (TimeoutError(), "error"),
        (RuntimeError("could not connect to db"), "error"),
        (ValueError("they are not connected"), "completed"),
        (type("SeatUnavailable", (Exception,), {})(), "completed"),
    ],
)
def test_a_wrong_call_that_fails_is_the_models_unless_it_is_an_outage(run_with, serve, error, status):
    model = serve(script([("look", {"key": "b"})], "Sorry.")).model()
    run = run_with(raising(error), steps=[{"tool": "look", "args": {"key": "a"}}], models=model)
    assert run.trials["status"][0] == status


@pytest.mark.parametrize(("error", "status"), [(RuntimeError("boom"), "error"), (KeyError("b"), "completed")])
def test_with_no_steps_a_failure_is_the_models_only_if_it_points_to_the_arguments(run_with, serve, error, status):
    model = serve(script([("look", {"key": "b"})], "Sorry.")).model()
    assert run_with(raising(error), steps=None, models=model).trials["status"][0] == status


def test_a_call_that_fails_because_it_came_too_early_is_the_models(run_with, serve):
    def login(): ...

    steps = [{"id": "in", "tool": "login"}, {"tool": "look", "after": "in"}]
    model = serve(script([("look", {})], "Sorry.")).model()
    run = run_with(raising(PermissionError()), login, steps=steps, models=model)
    assert run.trials["correct"].tolist() == [False]


@pytest.mark.slow
@pytest.mark.parametrize("error", [asyncio.CancelledError(), SystemExit(1), KeyboardInterrupt()])
@pytest.mark.parametrize("in_a_task", [False, True])
def test_an_async_tool_cannot_end_the_run(run_with, error, in_a_task):
    async def fail():
        raise error

    async def look():
        await (asyncio.create_task(fail()) if in_a_task else fail())

    details = run_with(look, repeats=2).trials["detail"]
    assert details.str.contains(type(error).__name__).tolist() == [True, True]


@pytest.mark.slow
def test_threads_that_never_end_do_not_keep_the_process(write):
    write(
        "t.py",
        "import asyncio, threading, time, evalkit\n"
        "@evalkit.tool(timeout_s=0.1)\n"
        "async def look():\n"
        "    threading.Thread(target=time.sleep, args=(999,), daemon=False).start()\n"
        "    await asyncio.to_thread(time.sleep, 999)\n"
        "@evalkit.tool(timeout_s=0.1)\n"
        "def pool(): asyncio.run(asyncio.to_thread(time.sleep, 999))\n"
        "@evalkit.tool(timeout_s=0.1)\n"
        "async def block(): time.sleep(999)\n",
    )
    write("d.json", [{"id": "a", "prompt": "p", "steps": [{"tool": "look"}, {"tool": "pool"}, {"tool": "block"}]}])
    command = [sys.executable, "-m", "evalkit", "run", "d.json", "--tools", "t.py", "-m", "openai@sim", "--out", "r"]
    assert subprocess.run(command, capture_output=True, timeout=100).returncode == 3
    assert Path("r/report.html").exists()


def test_changing_the_folder_moves_no_file(cli, write, tmp_path):
    Path("data/deeper").mkdir(parents=True)
    write("t.py", "import os\nos.chdir('data')\ndef look(): os.chdir('deeper')")
    write("d.json", [{"id": "a", "prompt": "p", "steps": [{"tool": "look"}]}])
    outcome = cli("run", "d.json", "--tools", "t.py", "-m", "openai@sim", "-s", "native", "--out", "r", "--record", "c")
    assert outcome.code == 0 and f"Report: r{os.sep}report.html" in outcome.text
    assert Path.cwd() == tmp_path and list(Path("data").rglob("*")) == [Path("data/deeper")]
    assert evalkit.run(replay="c").trials["correct"].all()


def test_changing_the_arguments_does_not_change_the_record(run_with):
    def look(query):
        query["ids"].clear()

    run = run_with(look, steps=[{"tool": "look", "args": {"query": {"ids": [1]}}}])
    assert run.trials["correct"][0] and json.loads(run.calls["arguments"][0]) == {"query": {"ids": [1]}}


@pytest.mark.slow
@pytest.mark.parametrize("is_async", [False, True])
def test_nothing_starts_beside_a_timed_out_call_that_must_run_alone(run_with, is_async):
    release, started = threading.Event(), []

    def hang():
        started.append("pay")
        release.wait(30)

    async def hang_on_a_thread():
        await asyncio.to_thread(hang)

    def look():
        started.append("look")

    pay = evalkit.tool(side_effects=True, parallel_safe=False, timeout_s=0.2)(hang_on_a_thread if is_async else hang)
    run = run_with(pay, look, steps=[{"tool": pay.__name__}, {"tool": "look"}], repeats=2)
    release.set()
    assert started.count("pay") == 1 and started.count("look") == 1  # the other trial's look-up is not beside it
    assert run.trials["status"].tolist() == ["error", "error"]
    assert run.trials["detail"].str.contains("may have taken effect").sum() == 1


async def fetch():
    await asyncio.sleep(0)
    return "fetched"


@pytest.mark.slow
@pytest.mark.parametrize("body", [lambda: fetch(), lambda: asyncio.run(fetch())])
def test_a_plain_wrapper_around_an_async_function(run_with, body):
    run = run_with(functools.wraps(fetch)(lambda: body()), steps=[{"tool": "fetch", "result": "fetched"}])
    assert run.trials["correct"][0]


class Size(enum.Enum):
    SMALL = "small"


class Order(pydantic.BaseModel, strict=True):
    size: Size
    spot: tuple[int, int]


def test_an_async_generator_gives_its_items(run_with):
    async def look():
        yield 1

    assert run_with(look, steps=[{"tool": "look", "result": [1]}]).trials["correct"][0]


def test_a_strict_model_takes_its_enum_from_json(run_with):
    def look(order: Order):
        return order.size is Size.SMALL

    steps = [{"tool": "look", "args": {"order": {"size": "small", "spot": [1, 2]}}, "result": True}]
    assert run_with(look, steps=steps).trials["correct"][0]
