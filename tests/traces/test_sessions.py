"""Coding agents' sessions: each request counts once, and what else lies in their folders is no error."""

import json
import re
from pathlib import Path

import pandas as pd
import pytest
from sample_traces import as_lines
from session_logs import ClaudeLog, at, codex, two_reads, use

import evalkit


@pytest.fixture
def audit(cli):
    def run(files, *flags, code=0):
        for name, content in files.items():
            (path := Path("in", name)).parent.mkdir(parents=True, exist_ok=True)
            content = content.lines if isinstance(content, ClaudeLog) else content
            text = (
                as_lines(content)
                if isinstance(content, list)
                else json.dumps(content)
                if isinstance(content, dict)
                else content
            )
            path.write_bytes(text if isinstance(text, bytes) else text.encode())
        outcome = cli("audit", "in", "--out", "a", "--overwrite", *flags)
        assert outcome.code == code, outcome.text
        run.said = " ".join(outcome.text.split())
        return evalkit.load("a").trials if code != 2 else None

    return run


def rows(trials, *columns):
    return trials[list(columns)].to_numpy(dtype=object, na_value=None).tolist()


def test_a_result_between_the_lines_of_one_reply_does_not_make_its_calls_serial(audit):
    log = ClaudeLog().user("Read a.py and b.py.").reply("1", "Reading.", use("a"), out=3).result("a")
    log.reply("1", use("b"), out=160).result("b").reply("2", "Done.", read=1000, written=200, out=20)
    columns = "round_trips calls input_tokens cached_tokens cache_write_tokens output_tokens saveable_round_trips"
    trials = audit({"s.jsonl": log})
    assert rows(trials, *columns.split()) == [[2, 2, 2210, 1000, 1200, 180, 0]]
    assert trials.cost_usd[0] == pytest.approx((10 + 100 + 1500 + 900) / 1e6) and "list prices" in audit.said


def test_a_saved_round_trip_saves_only_its_reading_of_the_cache(audit):
    audit({"s.jsonl": two_reads()})
    assert evalkit.load("a").opportunities.cost_usd[0] == pytest.approx((2000 * 0.1 + 5) / 1e6)


def test_what_the_harness_says_is_not_the_user(audit):
    log = ClaudeLog().user("Caveat: local commands.", isMeta=True).user("<command-name>/clear</command-name>")
    log.user("<ide_opened_file>a.py</ide_opened_file>Read a.py and b.py.").reply("1", use("a")).result("a")
    log.user("<system-reminder>Be brief.</system-reminder>").reply("2", use("b")).result("b", "Error: is a word")
    log.reply("3", "Done.").reply("x", "No response requested.", model="<synthetic>")
    log.user("<task-notification>A job ended.</task-notification>").reply("4", "Noted.")
    log.user("<command-name>/review</command-name>").user("Review the change.", isMeta=True).reply("5", "Fine.")
    assert rows(audit({"s.jsonl": log}), "user_messages", "round_trips", "saveable_round_trips", "tool_errors") == [
        [2, 5, 1, 0]
    ]


def test_a_sub_agent_counts_once_in_its_own_row(audit):
    inner = two_reads("s-1", isSidechain=True, agentId="x")
    main = ClaudeLog().user("Explore.").reply("m1", use("t", "Task", prompt="Read."))
    for line in inner.lines[:-1]:
        main.line("progress", data={"type": "agent_progress", "agentId": "x", "message": line})
    main.result("t").reply("m2", "Done.")
    columns = "case", "parent", "round_trips", "user_messages"
    assert rows(audit({"s-1.jsonl": main}), *columns) == [["c1", None, 2, 1], ["c2", "c1", 2, 0]]
    assert rows(audit({"s-1/subagents/agent-x.jsonl": inner}), *columns) == [["c1", "c2", 3, 0], ["c2", None, 2, 1]]


def test_resumed_and_forked_sessions_count_what_they_copied_once(audit):
    def going_on(name, replies):
        log = two_reads()
        log.lines = [line | {"sessionId": name} for line in log.lines]
        for number in range(replies):
            log.user("More.").reply(f"{name}{number}", "Done.")
        return log

    trials = audit({"1.jsonl": two_reads(), "2.jsonl": going_on("resumed", 2), "3.jsonl": going_on("fork", 1)})
    assert rows(trials, "conversation_id", "round_trips") == [["resumed", 5], ["fork", 1]]


@pytest.mark.parametrize(("how", "likely"), [("nothing", 1), ("compaction", 0), ("rewind", 0)])
def test_a_file_that_left_the_context_is_not_read_again_in_vain(audit, how, likely):
    log = ClaudeLog().user("Read a.py.")
    start = log.parent
    log.reply("1", use("a")).result("a").reply("2", "Done.")
    if how == "compaction":
        log.line("system", subtype="compact_boundary", parentUuid=None, logicalParentUuid=log.parent)
        log.user("A summary.", isCompactSummary=True)
    log.parent = start if how == "rewind" else log.parent
    log.reply("3", use("again", file_path="a.py")).result("again").reply("4", "Done.")
    assert rows(audit({"s.jsonl": log}), "round_trips", "user_messages", "saveable_round_trips") == [[4, 1, likely]]


def test_a_folder_holds_other_files_empty_sessions_and_a_torn_line(audit):
    torn = as_lines(two_reads().lines).encode() + '\n{"type": "user", "message": "é'.encode()[:-1]
    others = {"empty.jsonl": "", "summary.jsonl": [{"type": "summary", "leafUuid": "u"}], "index.json": {"version": 1}}
    others |= {"s/tool-results/1.json": {"tool_calls": [{"id": 1}]}, "notes.txt": "Milk.", "a.db": b"\0\xff"}
    assert rows(audit({"s.jsonl": torn, **others}), "round_trips") == [[3]]


def test_a_failed_attempt_keeps_no_headers(audit):
    log = two_reads().line("system", subtype="api_error", error={"status": 529, "headers": {"x": "plain-words"}})
    assert rows(audit({"s.jsonl": log}), "retries") == [[1]] and "plain-words" not in Path("a/trials.jsonl").read_text()


def test_files_of_an_unknown_form_get_one_message(audit):
    unknown = {f"{n}.json": {"events": [{"kind": "llm", "prompt_tokens": 5}]} for n in range(9)}
    audit({"s.jsonl": two_reads(), **unknown}, code=3)
    assert audit.said.count("no format that evalkit reads") == 1 and "9 files" in audit.said and "codex" in audit.said


@pytest.mark.parametrize(
    ("fields", "words"),
    [({"toolCalls": [{"tool": "a"}]}, "tool calls"), ({"cost": {"inputTokens": 9}}, "token counts")],
)
def test_calls_or_usage_that_were_not_read_are_never_reported_as_none(audit, fields, words):
    audit({"m.json": [{"role": "user", "content": "Hi."}, {"role": "assistant", "content": "Hi.", **fields}]}, code=3)
    assert f"it shows {words}" in audit.said


def test_a_format_can_be_named(audit):
    audit({"s.jsonl": two_reads()}, "--format", "Claude_Code")
    audit({}, "--format", "codex", code=2)
    assert "is not in the format codex" in audit.said
    audit({}, "--format", "claud", code=2)
    assert "claude-code" in audit.said


@pytest.mark.parametrize("order", ["UtTcotTcotTa", "UtcTocToaT", "UcoTcoTaT", "MPUcToaTSUtcTocToaT"])
def test_codex_puts_its_counts_anywhere_and_a_fork_copies_its_parents(audit, order):
    trials = audit({"rollout.jsonl": codex(order, forked_from_id="019d-a")})
    assert rows(
        trials, "user_messages", "round_trips", "calls", "input_tokens", "cached_tokens", "saveable_round_trips"
    ) == [[1, 3, 2, 6000, 3072, 1]]


def test_one_reply_of_geminis_may_be_two_messages_or_be_written_twice(audit):
    tokens = {"input": 100, "cached": 40, "output": 5, "thoughts": 20}
    result = [{"functionResponse": {"response": {"output": "Exit Code: 2"}}}]
    call = {"id": "c", "name": "run_shell_command", "args": {"command": "ls"}, "status": "success", "result": result}
    said = [("user", {}), ("gemini", {"tokens": tokens}), ("gemini", {"toolCalls": [call]}), ("gemini", {})]
    lines = [
        {"id": f"m{n}", "timestamp": at(n), "type": kind, "content": "Hi."} | more
        for n, (kind, more) in enumerate(said)
    ]
    log = [{"sessionId": "s", "projectHash": "p"}, *lines, {"$set": {"messages": [lines[-1] | {"tokens": tokens}]}}]
    assert rows(audit({"session.jsonl": log}), "round_trips", "calls", "tool_errors", "output_tokens") == [
        [2, 1, 1, 50]
    ]


def test_a_harbor_trial_is_one_conversation_with_its_reward(audit):
    def step(number, **fields):
        return {
            "step_id": number,
            "source": "agent",
            "message": "Hm.",
            "metrics": {"prompt_tokens": 10, "completion_tokens": 1},
        } | fields

    head = {"schema_version": "ATIF-v1.7", "session_id": "s", "steps": [{"source": "user", "message": "Go."}, step(2)]}
    files = {
        "t/agent/trajectory.json": head | {"continued_trajectory_ref": "trajectory.cont-1.json"},
        "t/agent/trajectory.cont-1.json": head | {"steps": [step(1, is_copied_context=True), step(3)]},
        "t/agent/sessions/own.jsonl": two_reads(),
        "t/verifier/reward.txt": "1\n",
    }
    assert rows(audit(files), "round_trips", "input_tokens", "outcome") == [[2, 20, "good"]]


@pytest.mark.parametrize("since", ["2026-09-05", "2026/09/05", "2026-09-05T12:00+02:00"])
def test_since_takes_recent_conversations(audit, since):
    trials = audit({"old.jsonl": two_reads("old"), "new.jsonl": two_reads("new", day=9)}, "--since", since)
    assert rows(trials, "conversation_id") == [["new"]] and "1 earlier conversation" in audit.said


@pytest.mark.parametrize(("since", "words"), [("05/09/2026", "is not a date like"), ("2126-01-01", "as recent as")])
def test_a_since_that_gives_nothing_says_why(audit, since, words):
    audit({"s.jsonl": two_reads()}, "--since", since, code=2)
    assert words in audit.said


@pytest.mark.parametrize(
    "table",
    [
        "conversation,outcome\na,good\nc2,bad\nz,bad",
        "Results\n\nOutcome;Conversation ID\nPASS;a\n\n0;b.jsonl\n;c\nno;z",
    ],
)
def test_outcomes_from_a_table(audit, write, table):
    trials = audit({f"{name}.jsonl": two_reads(name) for name in "abc"}, "--outcomes", write("o.csv", table))
    assert rows(trials, "outcome") == [["good"], ["bad"], [None]] and "that this audit lacks: z" in audit.said


def test_an_outcome_of_an_unknown_scale_is_refused(audit, write):
    audit({"a.jsonl": two_reads()}, "--outcomes", write("o.csv", "conversation,outcome\na,4"), code=2)
    assert "o.csv, row 2" in audit.said


def test_audits_of_separate_folders_merge_into_the_audit_of_all(audit, cli):
    inner = ClaudeLog("b", isSidechain=True, agentId="x").user("Look.").reply("inner", "Done.")
    whole = audit({"1/a.jsonl": two_reads("a"), "2/b.jsonl": two_reads("b"), "2/x.jsonl": inner})
    for name in "12":
        cli("audit", f"in/{name}", "--out", name)
    assert cli("report", "1", "2", "2", "--out", "both").code == 0
    pd.testing.assert_frame_equal(evalkit.load("both").trials, whole)
    assert Path("both/opportunities.csv").read_text() == Path("a/opportunities.csv").read_text()
    assert cli("report", "1", "2", "--out", "1", "--overwrite").code == 2


@pytest.mark.slow
def test_several_processes_give_what_one_does(audit, monkeypatch):
    monkeypatch.setattr("evalkit.auditing.auditor._BYTES_FOR_A_WORKER", 1)
    monkeypatch.setattr("evalkit.workers._BATCH_BYTES", 5000)
    audit({f"{n}.jsonl": two_reads(f"s{n}") for n in range(20)} | {"r.jsonl": codex("UcoTaT")}, "--workers", "1")
    alone = Path("a/trials.jsonl").read_text()
    audit({}, "--workers", "3")
    assert Path("a/trials.jsonl").read_text() == alone


def test_counts_that_are_written_as_text_are_added_and_not_joined(audit):
    text = re.sub(r'(_tokens": )(\d+)', r'\1"\2"', as_lines(two_reads().lines))
    assert audit({"s.jsonl": text}).input_tokens[0] == 6015
