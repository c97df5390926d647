"""Each seam of the design holds to what it is for."""

import ast
import dataclasses
import importlib.metadata
import re
import sys
import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from servers import script

import evalkit.strategies.base
from evalkit.agents.base import Finished
from evalkit.analysis.results import Results
from evalkit.api import planned
from evalkit.config import resolve_options
from evalkit.messages import Message, Request, Text, ToolResult, ToolUse
from evalkit.protocols.protocol import protocols
from evalkit.running.execution import Execution
from evalkit.text import as_text
from evalkit.trial import Scores, Turn, read_block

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

    def offer(self, offers, tools):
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


def test_a_new_strategy_is_one_file(write, tmp_path, monkeypatch, converse):
    write("twice.py", TWICE)
    monkeypatch.setattr(evalkit.strategies, "__path__", [*evalkit.strategies.__path__, str(tmp_path)])
    monkeypatch.setattr("evalkit.strategies.base._modules", evalkit.strategies.base._modules.__wrapped__)
    message = [("double_twice", {"n": 5}), ("calculate", {"expression": "30+30"})]
    run, server = converse(script(message, "20 and 60"), "two-small-sums", strategies="twice+nudge", record="c")
    assert [each["content"] for each in server.requests[-1].body["messages"][-2:]] == ["20", '{"result": 60}']
    assert "a doubler" in (run.path / "report.html").read_text(encoding="utf-8")
    assert run.summary.batch_use[0] == 1 and "batch tool" not in (run.path / "report.md").read_text(encoding="utf-8")
    for each in (run, evalkit.run(replay="c")):
        assert each.trials[["correct", "calls", "round_trips"]].to_numpy().tolist() == [[True, 3, 2]]


def files_that_say(pattern):
    root = Path(evalkit.__file__).parent
    sources = (path for path in root.rglob("*") if path.suffix in (".py", ".html", ".js", ".md"))
    return {path.relative_to(root).as_posix() for path in sources if re.search(pattern, path.read_text("utf-8"))}


def test_only_the_strategies_name_the_batch_tool():
    assert files_that_say("(?i)batch_tool") == {"strategies/batch.py"}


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
