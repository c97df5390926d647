"""An MCP result reaches the model whole, and a server that misbehaves is named."""

import json
import shlex
import sys
from pathlib import Path

import pytest
from places import SUPPORT

import evalkit

SERVER = SUPPORT / "scripted_mcp.py"


def text(words):
    return {"type": "text", "text": words}


@pytest.fixture
def run_server(cli, write):
    def run(*flags, step=None, **script):
        write("d.json", [{"id": "a", "prompt": "p", "steps": [{"tool": "look"} | (step or {})]}])
        command = shlex.join([sys.executable, str(SERVER), json.dumps(script)])
        return cli("run", "d.json", "--mcp", command, "-m", "openai@sim", "-s", "native", "--out", "r", *flags)

    return run


@pytest.mark.slow
@pytest.mark.parametrize(
    ("result", "output"),
    [
        (
            {"content": [text("Got it."), {"type": "resource", "resource": {"uri": "x://a", "text": "Body"}}]},
            "Got it.\n[resource: x://a]\nBody",
        ),
        (
            {"content": [{"type": "resource", "resource": {"uri": "x://a", "mimeType": "text/csv", "blob": "YSxi"}}]},
            "[resource: x://a]\na,b",
        ),
        ({"content": [{"type": "resource_link", "uri": "x://a", "name": "table"}]}, "[link: x://a (table)]"),
        ({"content": [text("Stale.")], "structuredContent": {"n": 7}}, {"n": 7, "text": "Stale."}),
        ({"content": [text('{"n": 7}')], "structuredContent": {"n": 7}}, {"n": 7}),
        ({"content": [text("1"), text("2")], "structuredContent": {"result": [1, 2]}}, {"result": [1, 2]}),
    ],
)
def test_a_result_is_passed_on_whole_and_once(run_server, result, output):
    assert run_server(result=result).code == 0
    assert json.loads(Path("r/trials.jsonl").read_text())["turns"][0]["calls"][0]["output"] == output


def test_what_is_not_text_is_said_to_the_model_and_once_to_the_user(run_server):
    outcome = run_server("--repeats", "3", result={"content": [{"type": "image", "data": "", "mimeType": "image/png"}]})
    assert outcome.text.count("which is not text") == 1
    assert "image (image/png): left out" in Path("r/trials.jsonl").read_text()


def test_a_stuck_cursor_and_stray_output_are_one_warning_each(run_server):
    outcome = run_server(result={"content": []}, cursor="1", stray="Starting up\n")
    assert outcome.code == 0 and "Traceback" not in outcome.text
    assert (outcome.text.count("never ends"), outcome.text.count("not MCP")) == (1, 1)


@pytest.mark.slow
@pytest.mark.parametrize("step", [{}, {"error": "not found"}])
def test_a_dead_server_makes_errors_and_nothing_more_is_sent(run_server, step):
    assert run_server("--repeats", "5", "--concurrency", "1", "--require", "errors>=0", step=step).code == 3
    run = evalkit.load("r")
    assert run.trials["status"].tolist() == ["error"] * 5 and len(run.calls) == 1
