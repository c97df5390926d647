"""Each seam of the design holds to what it is for."""

import ast
import dataclasses
import importlib.metadata
import inspect
import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pandas as pd
import pytest
from harness import run_trials
from hypothesis import given
from hypothesis import strategies as st
from places import ROOT
from sample_traces import as_lines, conversation, spans
from servers import Response, script

import evalkit
from evalkit.agents.base import Finished
from evalkit.analysis.results import Results
from evalkit.api import planned
from evalkit.config import resolve_options
from evalkit.messages import Message, Request, Text, ToolResult, ToolUse
from evalkit.protocols.protocol import protocols
from evalkit.running.execution import Execution
from evalkit.text import as_text
from evalkit.traces.format import Format
from evalkit.trial import Scores, Turn, read_block
from evalkit.waste.detector import Detector

WORDS = st.text("ab é", min_size=1, max_size=5)
SAID = st.builds(Message.said, st.sampled_from(["user", "assistant"]), WORDS)
CALLS = st.builds(ToolUse, WORDS, st.just("get"), st.dictionaries(WORDS, st.integers(), max_size=2))
RESULTS = st.builds(ToolResult, WORDS, st.just("get"), WORDS)
MESSAGES = st.one_of(
    SAID,
    st.builds(Message, st.just("assistant"), st.lists(CALLS, min_size=1, max_size=3).map(tuple)),
    st.builds(Message, st.just("user"), st.lists(RESULTS, min_size=1, max_size=3).map(tuple)),
)


def meaning(messages):
    def of(content):
        if isinstance(content, ToolUse):
            return content.id, content.name, read_block("", content.arguments).arguments
        if isinstance(content, ToolResult):
            return content.id, as_text(content.value["output"] if isinstance(content.value, dict) else content.value)
        return content.text

    return [(message.role, of(each)) for message in messages for each in message.content if each != Text("")]


@pytest.mark.parametrize("protocol", protocols())
@given(st.lists(MESSAGES, min_size=1, max_size=5))
def test_every_codec_reads_the_messages_that_it_writes(protocol, messages):
    codec = protocols()[protocol].codec
    assert meaning(codec.read_request(codec.write_request(Request(messages))).messages) == meaning(messages)


TWICE = """
from evalkit.messages import ToolOffer
from evalkit.strategies.base import Strategy
from evalkit.rewriting.technique import Answer
from evalkit.rewriting.technique import Technique
from evalkit.trial import Call

class Twice(Technique):
    key = "twice"

    def offer(self, offers):
        return [*offers, ToolOffer("double_twice", self.wording["text"], {"type": "object", "properties": {}})]

    def describe(self):
        return "a doubler"

    def calls_in(self, block, reader):
        return [] if self.wording and block.name == "double_twice" else None

    async def answer(self, block, calls, call_tools):
        value = block.arguments["n"]
        for number in (1, 2):
            await call_tools([call := Call(f"{block.id}.{number}", "calculate", {"expression": f"2 * {value}"})])
            value = call.output["result"]
        return Answer(value)

TECHNIQUES, STRATEGIES = (Twice,), (Strategy(name="twice", twice={"text": "Doubles twice"}),)
"""


@pytest.fixture
def with_one_more_file(tmp_path):
    """Gives the command line of a copy of the package that has one more file, and nothing else changed."""

    def add(name, text):
        package = shutil.copytree(Path(evalkit.__file__).parent, tmp_path / "copy" / "evalkit")
        (package / name).write_text(text, encoding="utf-8")

        def command(*arguments):
            environment = os.environ | {"PYTHONPATH": str(package.parent)}
            done = subprocess.run(
                [sys.executable, "-m", "evalkit", *arguments], env=environment, capture_output=True, text=True
            )
            assert done.returncode == 0, done.stderr
            return done.stdout

        return command

    return add


SUMS = {
    "id": "sums",
    "prompt": "Double 5 twice, and add 30 to 30.",
    "steps": [{"tool": "calculate", "result": 20}, {"tool": "calculate", "result": 60}],
}


@pytest.mark.slow
def test_a_new_strategy_is_one_file(with_one_more_file, serve, write):
    command = with_one_more_file("strategies/twice.py", TWICE)
    server = serve(script([("double_twice", {"n": 5}), ("calculate", {"expression": "30+30"})], "20 and 60"))
    command("run", write("d.json", SUMS), "-m", server.model(), "-s", "twice+nudge", "--record", "c", "--out", "live")
    command("run", "--replay", "c", "--out", "again")
    assert [each["content"] for each in server.requests[-1].body["messages"][-2:]] == ["20", '{"result": 60}']
    assert "a doubler" in Path("live/report.html").read_text(encoding="utf-8")
    assert "batch tool" not in Path("live/report.md").read_text(encoding="utf-8")
    for each in map(evalkit.load, ("live", "again")):
        assert each.trials[["correct", "calls", "round_trips", "batch_blocks"]].to_numpy().tolist() == [[True, 3, 2, 1]]


def example_in(interface, *imports):
    """That of its docstring, which is what a newcomer would copy."""
    lines = inspect.getdoc(interface).split("\n\n")[1:-1]
    return "\n".join(imports) + "\n\n" + "\n\n".join(lines)


@pytest.mark.slow
def test_a_new_format_is_one_file(with_one_more_file, write):
    imports = (
        "from evalkit.traces.format import Format",
        "from evalkit.traces.observed import Returned",
        "from evalkit.traces.replies import set_tokens",
        "from evalkit.traces.sessions import Session",
    )
    command = with_one_more_file("traces/formats/notes.py", example_in(Format, *imports))
    tokens, call = {"tokens_in": 100, "tokens_out": 5}, {"tool": "add", "args": {"n": 1}, "gave": 2}
    notes = [
        {"asked": f"What is {n} and 1?", "steps": [tokens | {"calls": [call]}, tokens | {"said": "2"}]} for n in "ab"
    ]
    assert "4 round trips" in command("audit", write("n.jsonl", as_lines(notes)), "--out", "a")
    assert evalkit.load("a").trials[["format", "calls", "input_tokens"]].to_numpy().tolist() == [["notes", 1, 200]] * 2


@pytest.mark.slow
def test_a_new_detector_is_one_file(with_one_more_file, write):
    source = example_in(Detector, "from evalkit.waste.detector import Detector, Kind")
    command = with_one_more_file("waste/detectors/pings.py", source)
    ping = ("calls", [{"id": "call_1", "name": "ping", "args": {}, "result": "pong"}])
    said = command("audit", write("s.jsonl", as_lines(spans([("user", "Hi."), ping, ("text", "Hi.")]))), "--out", "a")
    assert "ping is called in 1 of 1 conversation. Leaving it out would save 1 round trip (50% of all)" in said
    assert "Message 1 only pings (ping, likely)." in command("show", "a", "c1")
    assert evalkit.load("a").opportunities["kind"].tolist() == ["ping"]  # here, where there is no such detector
    row = pd.read_csv("a/opportunities.csv").iloc[0]
    assert (row.kind, row.fix, row.seconds, row.input_tokens, row.cost_usd) == (
        "ping",
        "Remove the tool.",
        2,
        1000,
        0.0026,
    )


PARLEY = """
from evalkit.messages import Message, Request, Text, ToolResult, ToolUse
from evalkit.protocols.codec import Codec, Reader, Reply
from evalkit.protocols.protocol import WireProtocol

KINDS = {"Text": Text, "ToolUse": ToolUse, "ToolResult": ToolResult}


class Parley(Codec):
    id_field, history_field, can_forbid_parallel = "id", "lines", False

    def write_request(self, request):
        return {"lines": self.write_messages(request.messages), "tools": [t.declaration() for t in request.tools]}

    def write_message(self, message):
        return [{"by": message.role, "kind": type(each).__name__} | vars(each) for each in message.content]

    def read_request(self, body):
        def read(by, kind, **fields):
            return Message(by, (KINDS[kind](**fields),))

        return Request([read(**line) for line in body["lines"]])

    def reader(self):
        return ParleyReader()


class ParleyReader(Reader):
    def read_whole(self, body):
        self.lines = body["lines"]

    read_event = read_whole

    def finish(self):
        calls = [line for line in self.lines if line["kind"] == "ToolUse"]
        for call in calls:
            self.add_block(call["name"], call["arguments"], call["id"], None)
        self.turn.text = "".join(line.get("text", "") for line in self.lines)
        self.settle(None, "end")
        return Reply(self.turn, self.lines, calls)


PROTOCOL = WireProtocol("parley", "parley", "openai", "/parley", "/parley", Parley())
"""


@pytest.mark.slow
def test_a_new_protocol_is_one_file(with_one_more_file, serve, write):
    def answer(request):
        sums = ({"id": text, "name": "calculate", "arguments": {"expression": text}} for text in ("4*5", "30+30"))
        lines = (
            [{"kind": "Text", "text": "20, 60"}]
            if request.body["lines"][1:]
            else [{"kind": "ToolUse"} | s for s in sums]
        )
        return Response([json.dumps({"lines": [{"by": "assistant"} | line for line in lines]})])

    command, server = with_one_more_file("protocols/parley.py", PARLEY), serve(answer)
    command("run", write("d.json", SUMS), "-m", server.model("parley"), "--record", "c", "--require", "accuracy==1")
    command("run", "--replay", "c", "--require", "accuracy==1")
    assert {each.path for each in server.requests} == {"/parley"}
    assert "2 conversations took 4 round trips and 4 calls" in command("audit", "c")


def test_rewriting_needs_only_the_standard_library():
    code = """
import importlib, pkgutil, evalkit.rewriting
from evalkit.protocols.protocol import protocols
for each in pkgutil.iter_modules(evalkit.rewriting.__path__):
    importlib.import_module(f"evalkit.rewriting.{each.name}")
assert len(protocols()) == 5
"""
    subprocess.run([sys.executable, "-S", "-c", code], env={"PYTHONPATH": str(ROOT)}, check=True)  # -S hides all others


def test_trials_can_be_run_without_a_report():
    run = run_trials(models="openai@sim", limit=1)
    assert run.trials["correct"].all() and not [*run.path.glob("*.csv"), *run.path.glob("report.*")]


def test_an_audit_is_its_own_type(write):
    audit = evalkit.audit(write("s.jsonl", as_lines(spans(conversation()))))
    for each in (audit, evalkit.load(audit.path)):
        assert type(each) is evalkit.Audit and not hasattr(each, "ranking")
        assert [len(getattr(each, name)) for name in ("trials", "turns", "calls", "summary", "opportunities")] == [
            1,
            7,
            5,
            1,
            2,
        ]


def test_a_fault_in_a_reader_is_not_blamed_on_the_file(cli, write, monkeypatch):
    monkeypatch.setattr("evalkit.traces.conventions.read_request", lambda: None)
    said = cli("audit", write("s.jsonl", as_lines(spans(conversation())))).text
    assert "evalkit failed on it (TypeError in span_reading.py" in said and "wrong type" not in said


def files_that_say(pattern):
    root = Path(evalkit.__file__).parent
    sources = (path for path in root.rglob("*") if path.suffix in (".py", ".html", ".js", ".md"))
    return {path.relative_to(root).as_posix() for path in sources if re.search(pattern, path.read_text("utf-8"))}


def test_only_the_strategies_name_the_batch_tool():
    assert files_that_say("(?i)batch_tool") == {"rewriting/batch.py", "shipped/call_ids.py"}


def test_only_a_tools_definition_knows_what_its_kind_means():
    assert files_that_say(r"""kind (==|!=|in|not in) \(?["'](builtin|declared|python|mcp)""") == {"cases/tools.py"}


def test_the_scheduler_runs_any_agent():
    class KnowsItAll:
        async def run(self, planned):
            trial = planned.new_trial("simulated")
            trial.turns = [Turn(text="Canberra")]
            return Finished(trial)

    with planned(resolve_options({"models": "openai@sim", "cases": ["capital-*", "three-cities"]})) as plan:
        trials = Execution(plan, KnowsItAll()).run(Results).trials
    assert trials["correct"].tolist() == [True, True, False, False] and set(trials["round_trips"]) == {1}


def test_a_trials_columns_and_their_types_come_from_its_scores():
    frame = evalkit.run(models="openai@sim", limit=1).trials
    for field in dataclasses.fields(Scores):
        kind = {"bool": "boolean", "int": "Int64", "float": "float64", "str": "object"}
        assert frame[field.name].dtype == kind[re.search("bool|int|float|str", str(field.type))[0]]


@pytest.mark.parametrize(
    ("change", "name"),
    [
        ({"prompt": "q"}, "prompt"),
        ({"system": "s"}, "system"),
        ({"now": "2025-01-01T00:00"}, "now"),
        ({"tools": ["calculate"]}, "tools"),
        ({"history": [{"user": "Hello."}]}, "history"),
        ({"then": [{"prompt": "And?"}]}, "then"),
        ({"if_asked": "Yes."}, "if_asked"),
        ({"state": {"a": 1}}, "state"),
    ],
)
@pytest.mark.slow
def test_replay_resume_and_merge_name_the_same_change(cli, write, change, name):
    case = {"id": "a", "prompt": "p", "steps": []}
    evalkit.run(write("d.json", case), models="openai@sim", record="c", out="r")
    write("d.json", case | change)
    assert f"Cassette miss: {name}" in cli("run", "d.json", "--replay", "c").text
    assert f"changed: {name}" in cli("run", "--resume", "--out", "r").text
    assert f"now has another {name}" in cli("report", "r", "--rescore").text


@pytest.mark.slow
def test_every_library_that_is_imported_is_declared():
    root = Path(evalkit.__file__).parent
    imported = {
        (node.module if isinstance(node, ast.ImportFrom) else node.names[0].name).partition(".")[0]
        for path in root.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Import | ast.ImportFrom)
    }
    project = tomllib.loads((root.parent / "pyproject.toml").read_text("utf-8"))["project"]
    extras = project["optional-dependencies"]
    requirements = [*project["dependencies"], *extras["mcp"], *extras["code"]]
    requirements += importlib.metadata.requires("pydantic-monty")  # which holds no module of its own
    declared = {re.match(r"[\w.-]+", each)[0] for each in requirements}
    providers = importlib.metadata.packages_distributions()
    standard = {*sys.stdlib_module_names, "compression"}  # which came with Python 3.14
    for module in imported - standard - {"evalkit", "pytest"}:  # only pytest loads its plugin
        assert {name.lower().replace("_", "-") for name in providers[module]} & declared, module
