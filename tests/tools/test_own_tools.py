"""Python functions and MCP servers as tools."""

import json
import sys
from pathlib import Path

import pytest
from harness import run_trials
from servers import script

import evalkit

MODULE = '''
from __future__ import annotations
import datetime, enum
from os.path import join
from pydantic import BaseModel

class Seat(enum.Enum):
    AISLE = "aisle"

class Guest(BaseModel):
    name: str

def book(day: datetime.date, guests: list[Guest], seat: Seat = Seat.AISLE, schema: int | None = None):
    """Book a table.

    Args:
        day: When to come.
    """
    return {"day": day + datetime.timedelta(1), "first": guests[0].name, "seat": seat}

def _helper(): ...
'''
MCP_SERVER = """
from mcp.server import MCPServer
from mcp.types import ToolAnnotations

server = MCPServer("notes")

@server.tool(annotations=ToolAnnotations(read_only_hint=True))
def read_note(name: str) -> str:
    "Read a note."
    return {"a": "milk"}[name]

@server.tool()
def save_note(name: str) -> bool:
    return True

server.run()
"""
PROMPT = [{"id": "a", "prompt": "p"}]


def outputs(run):
    return [
        call["output"] or call["error"]
        for call in json.loads(Path(run.path, "trials.jsonl").read_text())["turns"][0]["calls"]
    ]


@pytest.mark.parametrize("source", ["booking_tools.py", "booking_tools"])
def test_schemas_come_from_hints_and_docstrings_and_arguments_are_converted(serve, write, source):
    write("booking_tools.py", MODULE)
    server = serve(script([("book", {"day": day, "guests": [{"name": "A"}]}) for day in ("2025-02-28", "soon")], "ok"))
    run = run_trials(write("d.json", PROMPT), tools=source, models=server.model(), strategies="native")
    (offered,) = (tool["function"] for tool in server.requests[0].body["tools"])
    assert (offered["description"], offered["parameters"]["required"]) == ("Book a table.", ["day", "guests"])
    assert offered["parameters"]["properties"]["day"] == {
        "type": "string",
        "format": "date",
        "description": "When to come.",
    }
    good, bad = outputs(run)
    assert good == {"day": "2025-03-01", "first": "A", "seat": "aisle"} and bad.startswith("day:")
    assert run.trials["faults"][0] == "bad_arguments"


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("x = 1\n1 / 0", "t.py, line 2"),
        ("def broken(:", "SyntaxError"),
        ("x = 1", "no public function"),
        ("import socket\ndef f(s: socket.socket): ...", "no JSON form"),
        ("import evalkit\n@evalkit.tool(runs_after=['g'])\ndef f(): ...", "unknown tool 'g'"),
    ],
)
def test_a_bad_tools_file_is_explained(cli, write, code, message):
    outcome = cli("run", write("d.json", PROMPT), "--tools", write("t.py", code), "-m", "openai@sim")
    assert outcome.code == 2 and message in outcome.text


@pytest.mark.slow
def test_a_real_mcp_server(cli, serve, write):
    server = serve(
        script([("read_note", {"name": "a"}), ("read_note", {"name": "b"}), ("save_note", {"name": "c"})], "ok")
    )
    command = f"{sys.executable} {write('notes.py', MCP_SERVER)}"
    outcome = cli(
        "run",
        write("d.json", PROMPT),
        "--mcp",
        command,
        "-m",
        server.model(),
        "-s",
        "native",
        "--out",
        "r",
        "--record",
        "c",
    )
    assert outcome.code == 0 and "have side effects, and may be called in any of 1 trial: save_note." in outcome.text
    run = evalkit.load("r")
    assert outputs(run)[0] == {"result": "milk"} and run.calls["error"].notna().tolist() == [False, True, False]
    read, save = json.loads(Path("r/cases.jsonl").read_text())["tools"]
    assert (read["side_effects"], save["side_effects"], save["parallel_safe"]) == (False, True, False)
    assert "notes.py" not in Path("r/run.json").read_text() and cli("run", "--replay", "c").code == 0


@pytest.mark.parametrize("command", ["no-such-program-here", f"{sys.executable} -c pass"], ids=["missing", "exits"])
def test_an_mcp_server_that_does_not_start(cli, write, command):
    outcome = cli("run", write("d.json", PROMPT), "--mcp", command, "-m", "openai@sim")
    assert outcome.code == 2 and "no MCP server started" in outcome.text


def test_init_overwrites_nothing(cli, write):
    write("tools.py", "mine")
    assert cli("init").code == 2 and Path("tools.py").read_text() == "mine" and not Path("cases.yaml").exists()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "[models.a]\nmodel = 'openai@sim'\ntemprature = 1",
            "models.a.temprature: unknown field. Did you mean 'temperature'?",
        ),
        ("[run\n", "line 1"),
        ("[run]\nrepeats = 0", "repeats"),
    ],
)
def test_a_bad_config_is_explained(cli, write, text, message):
    outcome = cli("run", "--config", write("my.toml", text))
    assert outcome.code == 2 and "my.toml" in outcome.text and message in outcome.text
