"""Every form of trace gives the same conversation, and whatever cannot be read is named."""

import gzip
import io
import json
import random
import warnings
from pathlib import Path

import pandas as pd
import pytest
import sample_traces as traces
from corpora import CORPORA, needs_corpora
from hypothesis import given
from hypothesis import strategies as st
from sample_traces import as_lines, chat, conversation, exchanges, span, spans

import evalkit
from evalkit.errors import EvalkitWarning
from evalkit.traces import json_stream

COUNTS = [
    "user_messages",
    "round_trips",
    "calls",
    "tool_errors",
    "saveable_round_trips",
    "possibly_saveable_round_trips",
]
WHOLE = [3, 7, 5, 1, 1, 0]


@pytest.fixture
def audit(write):
    warnings.simplefilter("error", EvalkitWarning)  # of what was not read

    def run(*files, **options):
        names = [write(f"{n}.jsonl", each if isinstance(each, str) else as_lines(each)) for n, each in enumerate(files)]
        return evalkit.audit(names, out="audit", overwrite=True, **options)

    return run


def counts(run):
    return run.trials[COUNTS].to_numpy(dtype=object, na_value=None).tolist()


def said(run):
    return (run.path / "report.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("form", traces.LOGS, ids="chat anthropic gemini pydantic bedrock responses lc dumpd".split())
@pytest.mark.slow
def test_message_logs(audit, form):
    messages = form(conversation())
    for entry in (messages, {"any key": messages, "score": 1}, {"state": {"history": json.dumps(messages)}}):
        assert counts(audit([entry])) == [WHOLE]
    assert counts(audit([messages, form(conversation("b"))])) == [WHOLE, WHOLE]
    for one in (json.dumps(messages, indent=1), as_lines(messages), json.dumps({"logs": [{"traj": messages}]})):
        assert counts(run := audit(one)) == [WHOLE]
    assert run.trials[["model_s", "cost_usd"]].isna().all(axis=None) and run.trials.estimated.all()
    assert run.opportunities[["seconds", "cost_usd"]].isna().all(axis=None) and run.turns.input_tokens.isna().all()


@pytest.mark.parametrize("convention", traces.CONVENTIONS, ids=lambda each: each.__name__)
def test_spans_in_any_order_and_any_file(audit, convention):
    lines = [*spans(conversation("a"), convention, "a"), *spans(conversation("b"), convention, "b", start=1)]
    random.Random(0).shuffle(lines)
    run = audit(lines[::2], lines[1::2], lines[:5])  # the third was exported twice
    assert counts(run) == [WHOLE, WHOLE]
    assert run.trials[["model_s", "tool_s", "input_tokens"]].to_numpy().tolist() == [[14, 4, 7000]] * 2
    first = run.opportunities.iloc[1]  # after a failure, which also saves what the model wrote
    assert (first.kind, first.round_trips, first.seconds, first.input_tokens) == ("fan_out", 2, 4, 2000)
    assert first.cost_usd == pytest.approx(2000 * 2.5e-6) and first.share == pytest.approx(2 / 14, abs=1e-6)


def test_the_console_exporter(audit):
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import ConsoleSpanExporter, SimpleSpanProcessor

    provider, printed = TracerProvider(), io.StringIO()
    provider.add_span_processor(SimpleSpanProcessor(ConsoleSpanExporter(out=printed)))
    for before, reply in traces.requests(conversation()):
        provider.get_tracer("test").start_span("chat", attributes=traces.current_attributes(before, reply)[0]).end()
    assert counts(audit(printed.getvalue())) == [WHOLE]


def test_log_records_need_no_spans(audit):
    records = [line for line in spans(conversation(), traces.message_records) if "resourceLogs" in line]
    assert counts(audit(records)) == [WHOLE]


@pytest.mark.parametrize("link", [{"gen_ai.response.id": True}, {"parent": True}])
def test_a_request_that_two_instruments_saw_counts_once(audit, link):
    def second(number):
        attributes = {"gen_ai.operation.name": "chat", "gen_ai.usage.cache_read.input_tokens": 7}
        attributes |= {"gen_ai.usage.input_tokens": 1000}
        if "parent" in link:
            return span(f"sdk{number}", attributes, 3 * number + 0.1, 1, "sdk", f"t{number}", parent=str(number))
        return span(f"sdk{number}", attributes | {"gen_ai.response.id": f"response-{number}"}, 3 * number, 1, "sdk")

    run = audit([*map(second, range(7))], spans(conversation()))
    assert counts(run) == [WHOLE] and run.trials.cached_tokens[0] == 49 and "7 second sightings" in said(run)


def test_conversations_that_are_alike_and_repeat_their_call_ids(audit):
    def same_ids(tag):
        return [
            (kind, [c | {"id": f"call_{n}"} for n, c in enumerate(v)] if kind == "calls" else v)
            for kind, v in conversation(tag)
        ]

    lines = [each for step in zip(*(exchanges(same_ids(tag)) for tag in ("", "", "b")), strict=True) for each in step]
    for line in lines:
        del line["response"]["id"]
    assert counts(audit(lines)) == counts(audit(lines[10:], lines[:10])) == [WHOLE] * 3


def test_a_history_that_is_trimmed_still_joins(audit):
    lines = exchanges(conversation())
    for line in lines:
        messages = line["request"]["messages"]
        start = max((n for n, each in enumerate(messages[:-1]) if each["role"] == "assistant"), default=0)
        del messages[: start - 1 if start and not messages[start].get("tool_calls") else start]
    assert counts(audit(lines)) == [WHOLE]


def test_a_handoff_carries_on_and_a_sub_agent_is_apart(audit):
    def calls(name, result):
        return "calls", [{"id": f"call_{name}_abcdefgh", "name": name, "args": {"id": "A-1"}, "result": result}]

    question = ("user", "Where is A-1?")
    triage = [question, calls("get_owner", "ann"), calls("transfer_to_orders", "{}")]
    orders = [question, calls("get_order", "open"), ("text", "It is open.")]
    for shared in ({"trace": "one"}, {"gen_ai.conversation.id": "one"}):
        run = audit(spans(triage, tag="a", **shared), spans(orders, tag="b", start=10, **shared))
        assert counts(run) == [[1, 4, 3, 0, 0, 1]]
    outer = spans([question, calls("ask_expert", "open"), ("text", "Open.")], tag="a", trace="one")
    outer[1] = spans([question, calls("ask_expert", "open"), ("text", "Open.")], tag="a", start=20, trace="one")[1]
    assert audit(outer, spans(orders, tag="b", start=5, trace="one")).trials.round_trips.tolist() == [2, 2]


def test_one_trace_around_many_conversations_does_not_join_them(audit):
    lines = [*spans(conversation("a"), tag="a", trace="job"), *spans(conversation("b"), tag="b", start=50, trace="job")]
    assert counts(audit(lines)) == [WHOLE, WHOLE]


def test_with_no_messages_at_all_the_tools_spans_give_the_calls(audit):
    def request(name, start, reason):
        attributes = {"gen_ai.operation.name": "chat", "gen_ai.response.finish_reasons": [reason]}
        return span(name, attributes, start, trace="one")

    def tool(name, start, **fields):
        attributes = {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "get_order"}
        return span(name, attributes, start, 0.5, trace="one", **fields)

    requests = [request("a", 0, "tool_calls"), request("b", 3, "tool_calls"), request("c", 6, "stop")]
    run = audit([*requests, tool("x", 2.1), tool("y", 2.2), tool("z", 5.1, status={"code": 2})])
    assert counts(run) == [[1, 3, 3, 1, 0, 1]] and "content was not recorded" in said(run)
    run = audit(requests)
    assert counts(run) == [[1, 3, None, 0, None, None]] and "calls were not recorded" in said(run)


def test_requests_that_cannot_be_joined_flatter_no_figure(audit, cli):
    def only_the_news(before, reply):
        attributes, _ = traces.current_attributes(before, reply)
        news = json.dumps(traces.gen_ai(before)[-1:]).replace("call_", "other_").replace("tool_other_", "tool_call_")
        return attributes | {"gen_ai.input.messages": news}, []

    whole = audit(spans(conversation())).path.rename("whole")
    run = audit(spans(conversation(), only_the_news))
    assert "could not be joined" in said(run) and "None could" not in said(run)
    assert cli("report", run.path, "--require", "saveable_share<=5%").code == 1
    compared = cli("compare", whole, run.path)
    assert compared.code == 3 and "fewer_trips" not in compared.text


def test_geminis_finish_reason_does_not_show_that_there_were_no_calls(audit):
    attributes = {"gen_ai.request.model": "gemini-x", "gen_ai.response.finish_reasons": ["stop"]}
    run = audit([span("a", attributes, 0)])
    assert counts(run) == [[1, 1, None, 0, None, None]] and "what they waste is not known" in said(run)


def test_a_span_that_lost_attributes_is_read_from_its_payloads(audit):
    def cut(before, reply):
        payloads = {
            "input.value": {"messages": chat(before)},
            "output.value": {"choices": [{"message": chat(reply)[0]}]},
        }
        return {"openinference.span.kind": "LLM"} | {name: json.dumps(each) for name, each in payloads.items()}, []

    lines = spans(conversation(), cut)
    for line in lines:
        line["resourceSpans"][0]["scopeSpans"][0]["spans"][0]["droppedAttributesCount"] = 40
    assert counts(audit(lines)) == [WHOLE]


def test_results_pair_by_position_where_an_instrument_mixes_up_ids(audit):
    text = as_lines(spans(conversation())).replace(
        'response\\", \\"id\\": \\"call_', 'response\\", \\"id\\": \\"other_'
    )
    assert "other_" in text and counts(audit(text)) == [WHOLE]


def test_conversations_by_their_ids(audit):
    logs = {tag: chat(conversation(tag)) for tag in "abc"}
    rows = [
        each | {"chat_id": tag}
        for step in zip(*logs.values(), strict=True)
        for tag, each in zip(logs, step, strict=True)
    ]
    wrapped = {tag: {"messages": each} for tag, each in logs.items()}
    for value in (logs, wrapped, {"sessions": wrapped}, rows):
        assert counts(audit([value])) == [WHOLE] * 3


def test_a_failure_that_only_the_tools_span_shows(audit):
    attributes = {"openinference.span.kind": "TOOL", "tool.name": "get_order", "input.value": "B-2"}
    run = audit(
        [*spans(conversation(), trace="one"), span("tool", attributes, 2.1, 0.5, trace="one", status={"code": 2})]
    )
    assert run.calls.error.notna().tolist() == [False, True, False, True, False]


def test_a_failed_request_is_an_attempt(audit):
    attributes = traces.current_attributes(*traces.requests(conversation())[1])[0] | {"gen_ai.output.messages": "[]"}
    run = audit([*spans(conversation()), span("failed", attributes, 2.5, 0.1, status={"code": "STATUS_CODE_ERROR"})])
    assert counts(run) == [WHOLE] and run.trials.retries.tolist() == [1]


def test_a_log_written_after_each_message_counts_once(audit):
    run = audit([chat(conversation()[:end]) for end in (2, 4, 8, 10)])
    assert counts(run) == [WHOLE] and "3 earlier or repeated logs" in said(run)


def test_a_users_own_batch_tool_is_unwrapped(audit):
    inner = [{"tool": "get_order", "args": {"id": order}} for order in ("A-1", "B-2")]
    result = json.dumps([{"result": "open"}, {"error": "no such order"}])
    call = {"id": "c1", "name": "run_many", "args": {"calls": inner}, "result": result}
    run = audit([chat([("user", "A-1, B-2?"), ("calls", [call]), ("text", "One is open.")])])
    assert run.calls[["name", "error"]].fillna("").to_numpy().tolist() == [
        ["get_order", ""],
        ["get_order", "no such order"],
    ]


def test_side_effects_come_from_tools_where_it_states_them(audit, write):
    run = audit(
        [chat(conversation())], tools=write("tools.json", [traces.TOOLS[0] | {"side_effects": True}, traces.TOOLS[1]])
    )
    assert counts(run)[0][-2:] == [0, 1] and "names: cancel\\_order to have side effects." in said(run)


def test_files_as_people_save_them(cli):
    text = json.dumps([{"messages": chat(conversation(tag))} for tag in "ab"], indent="\t")
    Path("in/deeper").mkdir(parents=True)
    Path("in/a.json").write_bytes(b"\xef\xbb\xbf\r\n" + text.replace("\n", "\r\n").encode())
    Path("in/deeper/b.1").write_bytes(gzip.compress(f"\n\n{as_lines(spans(conversation('c')))}\n".encode()))
    Path("in/c.jsonl").write_text("".join(json.dumps(each, indent=2) for each in exchanges(conversation("d"))))
    Path("in/README.md").write_text("Traces.")
    outcome = cli("audit", "in", "in/a.json", "--out", "in/audit")
    assert outcome.code == 0 and "README.md" in outcome.text and counts(evalkit.load("in/audit")) == [WHOLE] * 4
    assert cli("audit", "in", "--out", "in/audit", "--overwrite").code == 0


GOOD = json.dumps({"messages": chat(conversation())}).replace("_abcdefgh", "")  # with no id that marks a copy
HAR = {"log": {"entries": [None]}}


@pytest.mark.parametrize(
    ("content", "words", "read"),
    [
        (f"{GOOD}\n{GOOD[:90]}\n{GOOD}", "line 2: it is cut short", 2),
        (f'{GOOD}\n{{"messages": [\n{GOOD}\n{GOOD}', "line 2: it is cut short", 3),
        (f"{GOOD[90:]}\n{GOOD}", "line 1: it is not", 1),
        (
            f"Starting the agent\nListening\n{GOOD}",
            "line 1: it is not a JSON object or array. Nothing from there to line 2",
            1,
        ),
        (f"[{GOOD}, {GOOD}, {GOOD[:90]}", "cut short", 2),
        (f"[\n{GOOD},\n{GOOD},\n]", "line 4: it is not valid JSON (there is a ',' before the ']')", 2),
        (f"[{GOOD}, null, {GOOD}]", "entry 2: it is only null", 2),
        (f'{GOOD}\n{{"rating": 5}}', "line 2: it is not in the form of the file's other entries", 1),
        (json.dumps(HAR), "is in no format that evalkit reads", 0),
        (json.dumps([*chat(conversation()), {"role": "critic", "content": "No."}]), "unknown role 'critic'", 0),
        (json.dumps({"a": chat(conversation()), "b": chat(conversation())}), "under both 'a' and 'b'", 0),
        (json.dumps({"request": {"messages": []}, "response": ""}), "response was not saved", 0),
        (json.dumps(span("a", {"gen_ai.operation.name": "chat", "gen_ai.input.messages": "[{"}, 0)), "LENGTH_LIMIT", 0),
        ("[" * 100_000, "nested too deeply", 0),
        (GOOD.encode("utf-16"), "not UTF-8", 0),
        (gzip.compress(GOOD.encode())[:-20], "gzip data is cut short", 0),
        (gzip.compress("\n".join([GOOD] * 3).encode())[:-8], "gzip data is cut short", 3),
        ("", "it is empty", 0),
    ],
    ids=range(18),
)
@pytest.mark.slow
def test_what_is_not_read_is_named(cli, write, content, words, read):
    Path("bad.json").write_bytes(content if isinstance(content, bytes) else content.encode())
    outcome = cli("audit", "bad.json", write("good.json", GOOD), "--out", "a")
    assert outcome.code == 3 and "Not read: bad.json" in outcome.text and words in outcome.text
    assert len(pd.read_csv("a/trials.csv")) == read + 1


def test_a_key_in_a_hars_headers_reaches_no_file(cli, write):
    key, (first, second, *_) = "sk-live-4f9a1c77e0b2d35a", exchanges(conversation())
    second["response"]["choices"][0]["message"]["content"] = f"Your key is {key}."
    entries = [
        {
            "request": {
                "url": "https://a.example/v1/chat/completions",
                "postData": {"text": json.dumps(each["request"])},
            },
            "response": {"status": 200, "content": {"text": json.dumps(each["response"])}},
        }
        for each in (second, first)
    ]
    entries[1]["request"]["headers"] = [{"name": "Authorization", "value": f"Bearer {key}"}]
    assert cli("audit", write("t.har", {"log": {"entries": entries}}), "--out", "a").code == 0
    assert "Your key is" in Path("a/turns.csv").read_text()
    assert not any(key in path.read_text() for path in Path("a").iterdir())


json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=3), inner, max_size=4),
    max_leaves=25,
)


@given(st.lists(st.lists(json_values, max_size=3), max_size=3), st.sampled_from([None, 2]), st.integers(40, 90))
def test_values_larger_than_the_window_are_read_as_they_are(values, indent, window):
    text = "\n".join(json.dumps(value, indent=indent) for value in values)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_stream, "WINDOW", window)
        assert [found.value for found in json_stream.JsonStream(io.StringIO(text), lambda value: False)] == values


def test_a_file_larger_than_the_window_is_read_an_entry_at_a_time(audit, monkeypatch):
    monkeypatch.setattr(json_stream, "WINDOW", 300)
    one_batch = {"resourceSpans": [line["resourceSpans"][0] for line in spans(conversation("a"))]}
    logs = {"exported": "today", "conversations": [{"messages": chat(conversation(tag))} for tag in "bc"]}
    assert counts(audit([one_batch], [logs], [chat(conversation("d"))])) == [WHOLE] * 4


@pytest.mark.slow
@needs_corpora
def test_every_form_of_the_shop_gives_its_truth():
    folders = [path for path in sorted((CORPORA / "traces/shop").iterdir()) if path.is_dir()]
    truth = json.loads((CORPORA / "traces/shop/truth.json").read_text())
    expected = sorted(
        [each[name] for name in ("user_messages", "round_trips", "calls")] for each in truth["conversations"]
    )
    assert len(folders) == 14
    for folder in folders:
        trials = evalkit.audit(folder, out=folder.name).trials
        likely, possible = trials.saveable_round_trips.sum(), trials.possibly_saveable_round_trips.sum()
        assert sorted(trials[COUNTS[:3]].to_numpy().tolist()) == expected, folder.name
        assert (likely, possible) == (5, 1) or (folder.name.endswith(("default", "no-content")) and not likely), (
            folder.name
        )
