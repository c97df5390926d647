"""The tools of LangChain, pydantic-ai and the Agents SDK, as they are."""

import json
import subprocess
import sys

import pytest
from servers import script

import evalkit

HEADS = {
    "langchain": "from langchain_core.tools import tool as wrap",
    "pydantic-ai": "from pydantic_ai import Tool as wrap",
    "agents": "from agents import function_tool as wrap",
}
BODY = '''
import datetime, evalkit

@wrap
def weekday(day: datetime.date) -> dict:
    """Name a date's weekday."""
    return {"name": day.strftime("%A")}

@evalkit.tool(side_effects=True)
@wrap
async def book(seat: int) -> str:
    """Book a seat."""
    if seat == 13:
        raise ConnectionError("refused")
    return f"booked {seat}"

@evalkit.tool(max_concurrency=2)
def plain(n: int) -> int:
    """Wrapped further down."""
    return {1: 2}[n]

TOOLS = [weekday, wrap(plain)]
'''
each_framework = pytest.mark.parametrize("framework", HEADS)


@pytest.fixture
def call(serve, write):
    def run(source, *calls):
        server = serve(script(list(calls), "Done."))
        dataset = write("d.json", [{"id": "a", "prompt": "Go."}])
        run = evalkit.run(dataset, tools=write("theirs.py", source), models=server.model(), strategies="native")
        trial, case = (json.loads((run.path / name).read_text()) for name in ("trials.jsonl", "cases.jsonl"))
        return trial, {tool["name"]: tool for tool in case["tools"]}

    return run


@each_framework
@pytest.mark.slow
def test_they_are_offered_and_run(call, framework):
    calls = [("weekday", {"day": "2025-03-12"}), ("book", {"seat": 4}), ("plain", {"n": 1})]
    trial, tools = call(HEADS[framework] + BODY, *calls)
    assert [each["output"] for each in trial["turns"][0]["calls"]] == [{"name": "Wednesday"}, "booked 4", 2]
    assert list(tools) == ["weekday", "book", "plain"] and tools["weekday"]["description"] == "Name a date's weekday."
    assert tools["book"]["side_effects"] and tools["plain"]["max_concurrency"] == 2
    assert tools["book"]["parameters"]["properties"]["seat"]["type"] == "integer"


@pytest.mark.slow
@each_framework
def test_their_failures_are_told_apart(call, framework):
    calls = [("weekday", {"day": "soon"}), ("book", {"seat": 13}), ("plain", {"n": 5})]
    trial, _ = call(HEADS[framework] + BODY, *calls)
    assert [each["error_kind"] for each in trial["turns"][0]["calls"]] == ["bad_arguments", "unavailable", "failed"]
    assert trial["status"] == "error"


@pytest.mark.slow
def test_pydantic_ais_toolset_retry_and_flags(call):
    source = """
from pydantic_ai import FunctionToolset, ModelRetry, ToolReturn
shop = FunctionToolset()
@shop.tool_plain(sequential=True, requires_approval=True)
async def pay(cents: int):
    if cents < 0:
        raise ModelRetry("Give a positive amount.")
    return ToolReturn("paid")
"""
    trial, tools = call(source, ("pay", {"cents": -1}), ("pay", {"cents": 1}))
    outcomes = [(each["output"], each["error"]) for each in trial["turns"][0]["calls"]]
    assert outcomes == [(None, "Give a positive amount."), ("paid", None)]
    assert tools["pay"]["side_effects"] and not tools["pay"]["parallel_safe"]


def test_a_mark_on_a_toolset_holds_for_its_tools_and_a_wrapper_is_refused(call):
    source = "import evalkit\nfrom pydantic_ai import FunctionToolset\ndef pay(): ...\nshop = "
    assert call(source + "evalkit.tool(side_effects=True)(FunctionToolset([pay]))", ("pay", {}))[1]["pay"][
        "side_effects"
    ]
    with pytest.raises(evalkit.EvalkitError, match="PrefixedToolset works only inside its agent"):
        call(source + "FunctionToolset([pay]).prefixed('shop')")


@pytest.mark.slow
def test_langchains_error_handler_hides_no_failure(call):
    source = """
from langchain_core.tools import StructuredTool, ToolException
def pay():
    "Pay."
    raise ToolException("no such order")
paying = StructuredTool.from_function(pay, handle_tool_error=True)
"""
    assert "no such order" in call(source, ("pay", {}))[0]["turns"][0]["calls"][0]["error"]


def test_langchains_other_forms(call):
    source = """
from langchain_core.tools import BaseTool, Tool
class Doubler(BaseTool):
    name: str = "double"
    description: str = "Double it."
    def _run(self, n: int):
        return 2 * n
doubler = Doubler()
shout = Tool("shout", str.upper, "Shout it.")
"""
    trial, _ = call(source, ("double", {"n": 4}), ("shout", {"__arg1": "hi"}))
    assert [each["output"] for each in trial["turns"][0]["calls"]] == [8, "HI"]


@pytest.mark.parametrize(
    ("imports", "hint"),
    [
        ("from pydantic_ai import RunContext, Tool as wrap", "RunContext[int]"),
        ("from pydantic_ai import Agent, RunContext; wrap = Agent().tool", "RunContext[int]"),
        ("from agents import RunContextWrapper, function_tool as wrap", "RunContextWrapper[int]"),
        ("from langchain_core.tools import InjectedToolArg, tool as wrap", "Annotated[str, InjectedToolArg]"),
        (HEADS["langchain"] + "; from langchain_core.runnables import RunnableConfig", "RunnableConfig"),
    ],
)
def test_one_that_needs_a_context_is_shown_the_way(call, imports, hint):
    source = f"from typing import Annotated\n{imports}\n@wrap\ndef whoami(context: {hint}):\n    'Say who.'\n"
    with pytest.raises(evalkit.EvalkitError, match=r"(?s)'whoami' needs its framework's context.*@evalkit.toolset"):
        call(source)


def test_no_framework_is_imported_unasked(write):
    code = (
        "import sys; from evalkit.tools.toolbox import open_toolbox\n"
        "with open_toolbox(['mine.py']): print(*{'langchain_core', 'pydantic_ai', 'agents'} & set(sys.modules))"
    )
    write("mine.py", "def add(a: int): ...")
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "\n"
