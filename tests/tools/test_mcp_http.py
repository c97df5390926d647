"""`--mcp URL`, against the MCP SDK's own server on the loopback."""

import json
import socket
import threading
from pathlib import Path

import pytest
import uvicorn
from mcp.server import MCPServer
from servers import in_turn, script

TOKEN = "tok-51c0ffee7a9d4b20"
HEADER = "Authorization: Bearer ${SHOP_TOKEN}"


class Shop:
    def __init__(self):
        mcp, self.status = MCPServer("shop", log_level="CRITICAL"), None

        @mcp.tool()
        def look() -> str:
            return f"seen with {TOKEN}"

        app = mcp.streamable_http_app()

        async def guarded(scope, receive, send):
            is_let_in = dict(scope.get("headers", ())).get(b"authorization") == f"Bearer {TOKEN}".encode()
            if scope["type"] == "lifespan" or (is_let_in and not self.status):
                return await app(scope, receive, send)
            await send({"type": "http.response.start", "status": self.status or 401})
            return await send({"type": "http.response.body"})

        listening = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{listening.getsockname()[1]}/mcp"
        self.server = uvicorn.Server(uvicorn.Config(guarded, log_config=None, timeout_graceful_shutdown=0))
        self.thread = threading.Thread(target=self.server.run, args=([listening],), daemon=True)
        self.thread.start()

    def stop(self):
        self.server.should_exit = True
        self.thread.join()


@pytest.fixture
def shop(monkeypatch, write):
    monkeypatch.setenv("SHOP_TOKEN", TOKEN)
    write("d.json", [{"id": "a", "prompt": "p", "steps": [{"tool": "look"}]}])
    yield (running := Shop())
    running.stop()


def test_its_tools_run_and_its_key_reaches_no_file(cli, serve, shop):
    model = serve(script([("look", {})], "Done."))
    flags = ("--mcp", shop.url, "--mcp-header", HEADER, "--out", "r", "--record", "tapes")
    assert cli("run", "d.json", "-m", model.model(), *flags, "--require", "accuracy>=1").code == 0
    written = [path.read_text() for path in Path().rglob("*.*") if path.is_file()]
    assert any("seen with" in text for text in written) and not any(TOKEN in text for text in written)
    assert not any(TOKEN in json.dumps(request.headers) for request in model.requests)


@pytest.mark.parametrize("trouble", ["gone", 503, 401])
@pytest.mark.slow
def test_a_server_that_goes_down_makes_errors(cli, serve, shop, trouble):
    def breaking(request):
        shop.stop() if trouble == "gone" else setattr(shop, "status", trouble)
        return answer(request)

    answer = script([("look", {})], "Done.")
    model = serve(in_turn(breaking, answer)).model()
    flags = ("--mcp", shop.url, "--mcp-header", HEADER, "--concurrency", "1", "--out", "r")
    outcome = cli("run", "d.json", "-m", model, *flags)
    trials = [json.loads(line) for line in Path("r/trials.jsonl").read_text().splitlines()]
    assert outcome.code == 3 and [trial["status"] for trial in trials] == ["error"] * 2
    assert "Traceback" not in outcome.text
    assert trials[0]["turns"][0]["calls"][0]["error_kind"] == "unreachable"
    assert trouble == "gone" or f"HTTP {trouble}" in trials[0]["detail"]


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--mcp", "URL"], "HTTP 401. Give it a key"),
        (["--mcp", "URL/other?key=" + TOKEN, "--mcp-header", HEADER], "HTTP 404"),
        (["--mcp", "URL", "--mcp-header", "X-Key: ${UNSET_KEY}"], "UNSET_KEY is not set"),
        (["--mcp", "URL", "--mcp-header", TOKEN], "not a header"),
        (["--mcp", "URL", "--mcp", "URL/2", "--mcp-header", HEADER], "exactly one server"),
    ],
)
def test_what_goes_wrong_is_named(cli, shop, flags, words):
    outcome = cli("check", "d.json", *(flag.replace("URL", shop.url) for flag in flags))
    assert outcome.code == 2 and words in " ".join(outcome.text.split()) and TOKEN not in outcome.text
