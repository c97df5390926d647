"""What the proxy adds to a request, as 16 agents see it, and whether their start is in a latency.

Each agent times its own requests, alternately through the proxy and straight to the same server.
"""

import http.client
import json
import os
import shlex
import statistics
import sys
import tempfile
import time
from pathlib import Path
from urllib.parse import urlsplit

from benchmarks.measuring import EVALKIT, measure, print_header, print_row

AGENTS, TURNS, DELAY_S, START_S = 16, 16, 0.2, 2.0
TOOLS = [{"type": "function", "function": {"name": "get", "description": "x" * 2000, "parameters": {}}}]


def be_an_agent(direct_url: str, log: str, *, stream: bool) -> None:
    time.sleep(START_S)
    urls = {"proxy": os.environ["OPENAI_BASE_URL"], "direct": direct_url}
    connections = {name: http.client.HTTPConnection(urlsplit(url).netloc) for name, url in urls.items()}
    messages, times = [{"role": "user", "content": sys.stdin.read().strip()}], {name: [] for name in urls}
    for turn in range(TURNS):
        body = json.dumps({"model": "m", "messages": messages, "tools": TOOLS, "stream": stream})
        replies = {}
        for name, connection in connections.items():
            began = time.perf_counter()
            connection.request("POST", urlsplit(urls[name]).path + "/chat/completions", body)
            replies[name] = connection.getresponse().read().decode()
            times[name].append(time.perf_counter() - began)
        whole = json.loads(replies["proxy"].removeprefix("data: ").partition("\n")[0])["choices"][0]
        calls = [whole.get("delta", whole.get("message"))["tool_calls"][0]] if turn < TURNS - 1 else []
        messages += [{"role": "assistant", "tool_calls": calls}]
        messages += [{"role": "tool", "tool_call_id": call["id"], "content": "y" * 500} for call in calls]
    with Path(log).open("a") as file:
        print(json.dumps(times), file=file)


def serve() -> None:
    import asyncio
    import socket

    from aiohttp import web

    async def answer(request: web.Request) -> web.Response:
        body = await request.json()
        turn = len(body["messages"]) // 2
        call = {"index": 0, "id": f"c{turn}", "function": {"name": "get", "arguments": json.dumps({"n": turn})}}
        if body["tools"][1:]:
            invocations = [{"name": "get", "arguments": call["function"]["arguments"]}]
            call["function"] = {
                "name": body["tools"][1]["function"]["name"],
                "arguments": json.dumps({"invocations": invocations}),
            }
        said = {"tool_calls": [call]} if turn < TURNS - 1 else {"content": "Done."}
        reply = json.dumps({"choices": [{"delta" if body["stream"] else "message": said, "finish_reason": "stop"}]})
        await asyncio.sleep(DELAY_S)
        if body["stream"]:
            return web.Response(text=f"data: {reply}\n\ndata: [DONE]\n\n", content_type="text/event-stream")
        return web.Response(text=reply, content_type="application/json")

    app, listening = web.Application(), socket.create_server(("127.0.0.1", 0))
    app.router.add_post("/chat/completions", answer)
    print(listening.getsockname()[1], flush=True)
    web.run_app(app, sock=listening, print=None)


def main() -> None:
    import subprocess

    import evalkit

    myself = [sys.executable, "-m", "benchmarks.proxy_overhead"]
    print_header(["Strategy", "Streamed", "Added, median", "Added, p95", "`model_s` of a trial", "True"])
    with (
        subprocess.Popen([*myself, "serve"], stdout=subprocess.PIPE) as server,
        tempfile.TemporaryDirectory() as folder,
    ):
        url = f"http://127.0.0.1:{int(server.stdout.readline())}"
        dataset, log, out = (Path(folder, name) for name in ("cases.json", "times", "run"))
        dataset.write_text(json.dumps([{"id": f"c{n}", "prompt": f"Task {n}."} for n in range(2 * AGENTS)]))
        try:
            for strategy, stream in (("native", "no"), ("native", "yes"), ("batch", "no"), ("batch", "yes")):
                log.write_text("")
                flags = (
                    "-m",
                    f"openai-chat:m@{url}",
                    "-s",
                    strategy,
                    "--concurrency",
                    AGENTS,
                    "--out",
                    out,
                    "--overwrite",
                )
                measure(*EVALKIT, "run", dataset, "--agent", shlex.join([*myself, url, str(log), stream]), *flags)
                timed = map(json.loads, log.read_text().splitlines())
                added = [1000 * (a - b) for each in timed for a, b in zip(each["proxy"], each["direct"], strict=True)]
                median, p95 = (statistics.quantiles(added, n=20)[n] for n in (9, 18))
                trials = evalkit.load(out).trials
                assert (trials.round_trips == TURNS).all()
                assert (
                    trials.latency_s < (2 * TURNS - 1) * DELAY_S + START_S / 2
                ).all()  # the direct requests are its tools
                cells = (
                    f"{median:.1f} ms",
                    f"{p95:.1f} ms",
                    f"{trials.model_s.median():.2f} s",
                    f"{TURNS * DELAY_S:.2f} s",
                )
                print_row(strategy, stream, *cells)
        finally:
            server.terminate()


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["serve"]:
            serve()
        case [url, log, stream]:
            be_an_agent(url, log, stream=stream == "yes")
        case _:
            main()
