"""`run_async` keeps the caller's loop free, and runs async tools on it."""

import asyncio
import contextvars

import pytest
from servers import script

import evalkit

TENANT = contextvars.ContextVar("tenant")


@pytest.fixture
def options(serve, write):
    dataset = write("d.json", [{"id": "a", "prompt": "Go.", "steps": [{"tool": "ask", "result": "acme"}]}])
    return {"datasets": dataset, "models": serve(script([("ask", {})], "Done.")).model(), "strategies": "native"}


def test_tools_use_what_is_bound_to_the_callers_loop(options):
    async def application():
        TENANT.set("acme")
        requests, loop = asyncio.Queue(), asyncio.get_running_loop()

        async def pool():
            while True:
                reply, tenant = await requests.get()
                reply.set_result(tenant)

        async def ask() -> str:
            await requests.put((reply := loop.create_future(), TENANT.get()))
            return await reply

        serving = asyncio.create_task(pool())
        run = await evalkit.run_async(tools=[ask], repeats=5, **options)
        serving.cancel()
        return run

    assert asyncio.run(application()).trials.correct.tolist() == [True] * 5


def test_cancelling_keeps_the_finished_trials_and_closes_the_toolsets(options):
    events = []

    async def application():
        stuck = asyncio.Event()

        @evalkit.toolset
        class Slow:
            async def ask(self) -> str:
                if events:
                    stuck.set()
                    await asyncio.sleep(600)
                return "acme"

            async def close(self):
                events.append("closed")

        task = asyncio.create_task(evalkit.run_async(tools=Slow, repeats=3, concurrency=1, out="run", **options))
        await stuck.wait()
        task.cancel()
        with pytest.raises(asyncio.CancelledError):
            await task

    asyncio.run(application())
    assert len(evalkit.load("run").trials) == 1 and events == ["closed", "closed"]


def test_bad_input_is_raised_in_the_caller():
    with pytest.raises(evalkit.EvalkitError, match="Unknown option"):
        asyncio.run(evalkit.run_async(models="openai@sim", repeets=2))
