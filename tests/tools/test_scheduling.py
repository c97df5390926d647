"""The order and overlap of calls, observed from inside real tools rather than timed."""

import asyncio
import threading

import pytest
from harness import run_trials
from servers import DROP, batch, in_turn, script

import evalkit

natively_and_in_a_batch = pytest.mark.parametrize(
    "wrap", [list, lambda calls: [batch(*calls)]], ids=["native", "batch"]
)


@pytest.fixture
def run_tools(serve, write, instant):
    def run(tools, answer, cases=1, **options):
        dataset = write("d.json", [{"id": f"c{number}", "prompt": "p"} for number in range(cases)])
        return run_trials(dataset, models=serve(answer).model(), strategies="batch", tools=tools, **options)

    return run


@natively_and_in_a_batch
def test_blocking_calls_really_run_together(run_tools, wrap):
    meeting = threading.Barrier(40, timeout=10)  # more than a default thread pool holds

    def meet() -> int:
        return meeting.wait()

    assert run_tools([meet], script(wrap([("meet", {})] * 20), "ok"), cases=2).calls["error"].isna().all()


@natively_and_in_a_batch
@pytest.mark.parametrize("mode", ["parallel", "sequential", "eager"])
def test_write_file_waits_for_create_file(run_tools, wrap, mode):
    events = []

    async def create_file():
        await asyncio.sleep(0.02)
        events.append("created")

    @evalkit.tool(runs_after=["create_file"])
    def write_file():
        events.append("written")

    run_tools([create_file, write_file], script(wrap([("write_file", {}), ("create_file", {})]), "ok"), tool_mode=mode)
    assert events == ["created", "written"]


@natively_and_in_a_batch
@pytest.mark.parametrize("mode", ["parallel", "eager"])
def test_an_unsafe_tool_runs_alone_and_in_call_order(run_tools, wrap, mode):
    events = []

    async def read(n: int):
        events.append(f"+{n}")
        await asyncio.sleep(0.05)
        events.append(f"-{n}")

    @evalkit.tool(parallel_safe=False)
    async def alone(n: int):
        await read(n)

    run_tools(
        [read, alone],
        script(wrap([("read", {"n": 1}), ("alone", {"n": 2}), ("read", {"n": 3}), ("read", {"n": 4})]), "ok"),
        tool_mode=mode,
    )
    assert events == ["+1", "-1", "+2", "-2", "+3", "+4", "-3", "-4"]


@natively_and_in_a_batch
def test_a_limit_holds_across_trials_and_their_queueing_is_not_latency(run_tools, wrap):
    running, most = [], []

    @evalkit.tool(max_concurrency=3)
    async def limited():
        running.append(1)
        most.append(len(running))
        await asyncio.sleep(0.01)
        running.pop()

    run = run_tools([limited], script(wrap([("limited", {})] * 10), "ok"), cases=4)
    assert (max(most), len(most)) == (3, 40)
    for _, calls in run.calls.groupby("case"):
        assert calls["started_s"].tolist()[:3] == [calls["started_s"].min()] * 3
        assert set(calls["started_s"].tolist()[3:]) <= set(calls["ended_s"])


@natively_and_in_a_batch
def test_a_tool_that_hangs_or_raises_spoils_no_other(run_tools, wrap):
    released = threading.Event()

    @evalkit.tool(timeout_s=0.05)
    def hangs():
        released.wait(30)

    def raises():
        raise SystemExit("gone")

    def works():
        return {1, 2}

    run = run_tools([hangs, raises, works], script(wrap([("hangs", {}), ("raises", {}), ("works", {})]), "ok"))
    released.set()
    assert run.trials["tool_errors"][0] == 2 and "2 calls to your own tools failed" in repr(run)
    assert f"first in the case {run.trials.case[0]}." in repr(run)
    assert run.calls["error"].tolist() == ["The tool timed out after 0.05 s.", "SystemExit: gone", None]


def test_eager_starts_a_look_up_mid_stream_but_an_effect_runs_once_after_a_retry(run_tools):
    looked_up, seen_mid_stream, paid = threading.Event(), [], []

    def look_up(key: str):
        looked_up.set()

    @evalkit.tool(side_effects=True)
    def pay(cents: int):
        paid.append(cents)

    good = script([("pay", {"cents": 5}), ("look_up", {"key": "a"})], "ok")

    def dropped(request):
        response = good(request)
        response.parts[-3:] = [lambda: seen_mid_stream.append(looked_up.wait(10)), DROP]
        return response

    run = run_tools([look_up, pay], in_turn(dropped, good), tool_mode="eager")
    assert (seen_mid_stream, paid, run.trials["retries"][0], len(run.calls)) == ([True], [5], 1, 2)


def test_the_three_modes_on_the_simulators_clock():
    def tool_s(mode):
        return run_trials(
            models="anthropic@sim", cases="three-cities", strategies="native", tool_mode=mode, stream=True
        ).trials["tool_s"][0]

    assert [tool_s("sequential"), tool_s("parallel")] == pytest.approx([1.8, 0.8])
    assert 0.4 < tool_s("eager") < 0.8


def test_declared_tools_keep_their_limits_and_timeouts(write):
    tool = {"name": "get", "latency_ms": 100, "max_concurrency": 2, "timeout_s": 1}
    steps = [{"tool": "get", "args": {"n": n}} for n in range(10)]
    cases = [
        {"id": "wide", "prompt": "p", "steps": steps},
        {"id": "slow", "prompt": "p", "steps": [{"tool": "get", "latency_ms": 5000}]},
    ]
    run = run_trials(write("d.json", {"tools": [tool], "cases": cases}), models="openai@sim", strategies="native")
    assert run.trials["tool_s"].tolist() == pytest.approx([0.5, 1])
    assert "timed out" in run.calls["error"].iloc[-1]
