"""Tools that are unused, large, failing, polled or slow, and a plan that costs round trips."""

import json
import math
import shlex

import pytest
from billed_traffic import Traffic, words
from session_logs import ClaudeLog, use

import evalkit
from evalkit.effects.deciding import has_side_effects
from evalkit.trial import Call, Trial, Turn
from evalkit.waste.dependence import Setting
from evalkit.waste.detector import find_waste
from evalkit.waste.examined import Examined

TOOLS = {"get": "", "old": words(1000), "older": words(500)}


def rows(audit):
    return {row.kind: row for row in audit.opportunities.itertuples()}


def offering(count, tool="get", rules=2000, first=0):
    size = rules + 1550
    each = (Traffic(f"n{number}", words(rules), TOOLS) for number in range(first, first + count))
    return [
        one.request(size, size - 20, (tool, {}, "fine"), (tool, {"n": 1}, "ok"), wait=0.1).request(size + 20, size)
        for one in each
    ]


def test_unused_tools_need_twenty_conversations_and_no_call(audit_of, cli, write):
    assert audit_of(*offering(19)).opportunities.empty
    assert rows(audit_of(*offering(20), *offering(1, "old", first=20)))["unused_tools"].tools == "older"
    row = rows(audit_of(*offering(20)))["unused_tools"]
    assert (row.tools, row.confidence) == ("old older", "likely")
    assert row.cost_usd == pytest.approx(20 * 2 * 1526 * 0.5e-6, rel=0.01)
    said = cli("show", "a").text
    write("evalkit.toml", said.partition("evalkit.toml: ")[2].splitlines()[0])
    test = said.partition("Test it: ")[2].splitlines()[0].replace("openai-chat:gpt-4.1", "openai@sim")
    assert [cli(*shlex.split(command)[1:]).code for command in test.split(" && ")] == [0, 0]


def test_a_tool_that_another_audit_calls_is_used_once_they_are_merged(audit_of, cli):
    audit_of(*offering(20), out="one"), audit_of(*offering(1, "old", first=20), out="two")
    cli("report", "one", "two", "--out", "both")
    row = rows(evalkit.load("both"))["unused_tools"]
    assert row.tools == "older" and row.cost_usd == pytest.approx(21 * 2 * 513 * 0.5e-6, rel=0.02)


def test_removing_tools_saves_little_where_the_rest_is_too_short_to_cache(audit_of):
    assert audit_of(*offering(20, rules=800)).opportunities.empty


def test_findings_overlap_and_their_total_does_not(audit_of):
    each = [Traffic(f"{number} or 1 or 2", words(2000), TOOLS) for number in range(20)]
    for one in each:
        one.request(3550, 3530, ("get", {"n": 1}, "a")).request(3570, 3550, ("get", {"n": 2}, "b")).request(3590, 3570)
    found = audit_of(*each).opportunities.query("confidence == 'likely'")
    assert found.cost_usd.sum() - found.further_usd.sum() == pytest.approx(20 * 1526 * 0.5e-6, rel=0.02)


def test_a_large_result_costs_its_excess_while_it_is_carried_and_a_slow_tool_has_seconds(audit_of):
    traffic = Traffic(system=words(2000), tools={"get": ""}).request(2020, 0, ("get", {}, words(5000)), wait=9)
    found = rows(audit_of(traffic.request(7030, 2020).request(7050, 7030)))
    large, slow = found["large_result"], found["slow_tool"]
    assert (large.confidence, large.cost_usd) == ("possible", pytest.approx(3000 * 2.5e-6, rel=0.01))
    assert (slow.tools, slow.seconds) == ("get", 9) and math.isnan(slow.cost_usd)


def test_failures_are_told_apart_by_their_message_and_not_by_their_values(audit_of):
    def failing(name, message):
        traffic = Traffic(name).request(100, 0, ("get", {"id": f"#{name}"}, message))
        return traffic.request(150, 0, ("get", {"id": f"ORD-{name}"}, "fine")).request(200)

    unknown = (failing(name, f"Error: no order '#{name}'") for name in ("1201", "1302"))
    found = audit_of(*unknown, failing("1403", "Error: timed out")).opportunities.query("kind == 'failure'")
    assert found[["cause", "round_trips"]].to_numpy().tolist() == [["no order …", 2], ["timed out", 1]]


def call(name, output="fine", error=None, kind="failed", **arguments):
    return Call("", name, arguments, output=None if error else output, error=error, error_kind=error and kind)


def bash(command, output="fine", **more):
    return call("Bash", output, command=command, **more)


RUNNING, DONE = call("get_job", {"status": "running"}, id=1), call("get_job", {"status": "done"}, id=1)
STDIN = call("write_stdin", "Process running with session ID 7", session_id=7, chars="")


@pytest.mark.parametrize(
    ("calls", "expected"),
    [
        ([RUNNING, call("sleep", seconds=5), RUNNING, DONE], ["1 poll", "2 poll", "3 poll"]),
        ([RUNNING, call("get_job", {"status": "running"}, id=2)], []),
        ([call("get_order", {"status": "pending"}, id=1), "And now?", call("get_order", "sent", id=1)], []),
        ([call("start_job", "queued"), call("start_job", "queued")], []),
        ([bash("sleep 30 && cat log", "1"), bash("sleep 60; cat log", "2")], ["1 poll"]),
        ([STDIN, STDIN], ["1 poll"]),
        ([call("TodoWrite"), bash("ls"), call("update_plan"), bash("make")], ["1 bookkeeping", "3 bookkeeping"]),
        ([[call("TodoWrite"), bash("ls")], call("create_task"), call("update_todo"), bash("make")], []),
        ([bash("pytest", error="1 failed"), bash("pytest -x")], []),
        ([bash("rg x", error="Exit code 1"), bash("rg y")], []),
        ([bash("python x", error="python: command not found"), bash("python3 x")], ["1 failure"]),
        ([call("Edit", error="The user said no", kind="cancelled", path="a"), call("Edit", path="a")], []),
        (
            [call("Edit", error="Read it first", path="a"), call("Read", path="a"), call("Edit", path="a")],
            ["1 failure"],
        ),
        ([call("book", error="Sold out"), "Try Monday.", call("book", day="Monday")], []),
    ],
)
def test_what_is_a_poll_bookkeeping_or_a_failure(calls, expected):
    trial, user = Trial("c", "m", "s", 1, "", "trace", "Go."), None
    for each in (*calls, ""):
        trial.turns.append(
            Turn(calls=[] if isinstance(each, str) else each if isinstance(each, list) else [each], user=user)
        )
        user = each if isinstance(each, str) else None
    found = find_waste(Examined(trial, Setting(has_side_effects)))
    assert [f"{each.turn} {each.kind}" for each in found if each.kind in ("poll", "bookkeeping", "failure")] == expected


def test_a_coding_agents_user_is_told_what_they_can_change(cli, write):
    log = ClaudeLog().user("Read a.py and b.py.").reply("1", use("t", "TodoWrite", todos=[]), written=9000).result("t")
    log.reply("2", use("a"), read=9000, written=60).result("a", words(5000))
    log.reply("3", use("b"), read=9060, written=5060).result("b").reply("4", "Done.", read=14_120, written=60)
    said = cli("audit", write("s.jsonl", "\n".join(map(json.dumps, log.lines))), "--out", "a").text
    assert all("CLAUDE.md" in row.fix for row in evalkit.load("a").opportunities.itertuples())
    assert {"fan_out", "large_result", "bookkeeping"} <= rows(evalkit.load("a")).keys()
    assert "MAX_MCP_OUTPUT_TOKENS" in said and "batch" not in said and "evalkit draft" not in said
