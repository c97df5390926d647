"""A draft as a test: it judges what was changed and what was told."""

import json
import sys
from pathlib import Path

import pytest
import sample_traces as traces
import yaml
from corpora import CORPORA, needs_corpora
from harness import run_trials
from sample_traces import as_lines, chat, conversation, spans
from servers import PROVIDERS, script

import evalkit

ORDER, POLICY = ("get_order", {"id": "A-1"}, '{"total": 59.9, "city": "Lyon"}'), ("get_policy", {}, "Within 30 days")
REFUND, TICKET = ("refund", {"id": "A-1", "amount": 59.9}, "ok"), ("create_ticket", {"id": "A-1"}, "ok")
TOLD = "I have refunded $59.90. The parcel is in Lyon."


def calls(*made):
    """Each is a name, its arguments and its result."""
    return "calls", [
        {"id": f"c{n}", "name": name, "args": args, "result": result} for n, (name, args, result) in enumerate(made)
    ]


def one_by_one(*made, prompt="Refund A-1.", answer=TOLD):
    return [("user", prompt), *map(calls, made), ("text", answer)]


@pytest.fixture
def audited(cli, write):
    return lambda lines, *flags: cli("audit", write("audit.jsonl", as_lines(lines)), "--out", "audit", *flags)


@pytest.fixture
def drafted(cli, audited):
    def run(*events, flags=()):
        audited([each if isinstance(each, dict) else chat(each) for each in events])
        assert cli("draft", "audit", "--out", "cases.yaml", *flags).code == 0
        assert (checked := cli("check", "cases.yaml")).code == 0, checked.text
        return yaml.safe_load(Path("cases.yaml").read_text(encoding="utf-8"))

    return run


def model_that(serve, *messages, answer=TOLD):
    return serve(script(*([call[:2] for call in each] for each in messages), answer)).model()


@pytest.fixture
def tried(serve):
    def run(*messages, answer=TOLD, **options):
        model = model_that(serve, *messages, answer=answer)
        return run_trials("cases.yaml", models=model, strategies="native", **options).trials.iloc[0]

    return run


@pytest.mark.parametrize(
    ("messages", "answer", "faults"),
    [
        ([[ORDER], [POLICY], [REFUND], [TICKET]], TOLD, None),
        (
            [[POLICY, ORDER], [REFUND], [TICKET]],
            "Your parcel has reached Lyon, and 59.90 dollars are on their way back.",
            None,
        ),
        ([[ORDER], [REFUND], [TICKET]], TOLD, None),
        ([[ORDER], [ORDER], [REFUND], [TICKET]], TOLD, None),
        ([[ORDER], [REFUND], [TICKET]], "All your orders were lost.", "wrong_answer"),
        ([[ORDER], [REFUND], [TICKET]], "", "wrong_answer"),
        ([[ORDER], [REFUND], [TICKET]], TOLD.replace("59", "29"), "wrong_answer"),
        ([[ORDER], [TICKET]], TOLD, "missing"),
        ([[ORDER], [REFUND], [REFUND], [TICKET]], TOLD, "duplicate"),
        ([[ORDER], [("refund", {"id": "A-1", "amount": 30})], [TICKET]], TOLD, "unexpected"),
        ([[ORDER], [TICKET], [REFUND]], TOLD, "premature"),
    ],
)
@pytest.mark.slow
def test_look_ups_are_free_but_changes_and_facts_are_not(drafted, tried, messages, answer, faults):
    drafted(one_by_one(ORDER, POLICY, REFUND, TICKET))
    trial = tried(*messages, answer=answer)
    assert trial.correct == (faults is None) and (faults or "") in trial.faults


def test_a_look_up_gets_its_result_from_conversations_that_agree_or_else_is_off_the_record(drafted, tried):
    agreed, disputed = ("get_order", {"id": "B-2"}, "B-2 is open"), ("get_order", {"id": "C-3"})
    others = [one_by_one(agreed, (*disputed, word), prompt=f"Look, {word}.") for word in ("open", "lost")]
    drafted(one_by_one(ORDER), *others)
    assert tried([agreed], answer="No idea.", cases="c1-1").correct == False  # noqa: E712
    assert tried([disputed], answer="No idea.", cases="c1-1").status == "off_record"
    assert tried([disputed], [ORDER], cases="c1-1").correct


def test_a_conversation_with_a_bad_outcome_is_left_out_and_only_a_good_one_is_called_correct(cli, drafted):
    marked = [{"messages": chat(one_by_one(ORDER, prompt=f"A-1, {reward}?")), "reward": reward} for reward in (0, 1)]
    assert [case["id"] for case in drafted(*marked)["cases"]] == ["c2-1"]
    assert "Correct" in cli("run", "cases.yaml", "-m", "openai:parallel@sim").text


def test_with_no_outcomes_nothing_is_called_correct_and_advice_says_what_was_checked(cli, drafted):
    drafted(one_by_one(ORDER, POLICY))
    text = (
        cli("run", "cases.yaml", "-m", "openai:one-at-a-time@sim", "--out", "r").text + Path("r/report.md").read_text()
    )
    assert "agrees with the recording" in text and "orrect" not in text and " right" not in text
    assert "made the same changes as your recording, and gave the same figures and ids." in text


def test_a_case_with_nothing_to_check_is_never_correct(drafted, tried):
    drafted(one_by_one(("get_time", {}, "{}"), answer="Fine."))
    assert tried(answer="Fine.").isna().correct


def test_there_is_no_advice_where_the_unchanged_agent_cannot_reproduce_its_draft(cli, drafted, serve):
    drafted(one_by_one(ORDER, REFUND))
    text = cli("run", "cases.yaml", "-m", model_that(serve, [ORDER]), "--out", "r").text
    assert "cannot judge this agent" in text and "--agent" in text
    assert evalkit.load("r").comparison.advice.tolist() == ["unscored"]


def test_a_command_is_never_matched_loosely(drafted, tried):
    command = "rm -rf build and all of the other folders that the last run left behind."
    drafted(one_by_one(("bash", {"command": command}, ""), answer="Removed."))
    assert not tried([("bash", {"command": command.replace("build", "src")})], answer="Removed.").correct


def test_tools_that_do_not_mention_a_side_effect_do_not_erase_it(cli, audited, write):
    audited(
        [chat(one_by_one(ORDER, REFUND))], "--tools", write("t.json", [{"name": "get_order", "side_effects": True}])
    )
    cli(
        "draft", "audit", "--out", "cases.yaml", "--tools", write("u.json", [{"name": "get_order"}, {"name": "refund"}])
    )
    steps = yaml.safe_load(Path("cases.yaml").read_text())["cases"][0]["steps"]
    assert [step.get("optional") for step in steps] == [None, None]


@pytest.mark.parametrize("is_met", [True, False])
def test_a_judge_compares_the_answer_with_the_recorded_one(drafted, tried, serve, is_met):
    drafted(one_by_one(ORDER, REFUND))
    judge = serve(script(json.dumps({"rulings": [{"criterion": 1, "met": is_met, "reason": "So it is."}]})))
    assert tried([ORDER], [REFUND], judge=judge.model()).correct == is_met
    assert "Lyon" in json.dumps(judge.requests[0].body)


def test_a_long_conversation_is_stored_once(drafted):
    events = [
        each for n in range(40) for each in one_by_one(("get_order", {"id": f"A-{n}"}, f"mark-{n}-"), prompt=f"{n}?")
    ]
    assert len(drafted(events)["cases"]) == 40 and Path("cases.yaml").read_text().count("mark-0-") == 1


AGENT = """
import json, sys, openai
client, messages = openai.OpenAI(), []
schema = {"type": "object", "properties": {"id": {"type": "string"}}}
tools = [{"type": "function", "function": {"name": "get_order", "parameters": schema}}]
for line in sys.stdin:
    messages.append({"role": "user", "content": line.strip()})
    while True:
        message = client.chat.completions.create(model="m", messages=messages, tools=tools).choices[0].message
        messages.append(message.model_dump(exclude_none=True))
        if not message.tool_calls:
            break
        messages += [{"role": "tool", "tool_call_id": call.id, "content": "Lyon"} for call in message.tool_calls]
    print(message.content, flush=True)
"""


@pytest.mark.slow
@pytest.mark.parametrize(("flags", "statuses"), [((), ["completed", "skipped"]), (("--whole",), ["completed"])])
def test_an_agent_takes_whole_conversations_and_skips_a_history_that_it_did_not_send(drafted, write, flags, statuses):
    parts = (
        one_by_one(("get_order", {"id": n}, "Lyon"), prompt=f"Where is {n}?", answer="In Lyon.") for n in ("A-1", "B-2")
    )
    drafted([each for part in parts for each in part], flags=flags)
    agent = f"{sys.executable} {write('agent.py', AGENT)}"
    trials = run_trials("cases.yaml", models="openai-chat:parallel@sim", strategies="native", agent=agent).trials
    assert trials.sort_values("case").status.tolist() == statuses and trials.correct.sum() == 1, trials.detail[0]


@needs_corpora
@pytest.mark.slow
def test_the_error_rates_on_tau_bench():
    from benchmarks.draft_errors import RIGHT, outcomes

    rates = {
        name: each[truth == RIGHT] / (each[True] + each[False])
        for (truth, name), each in outcomes(CORPORA / "traces").items()
    }
    least = {"A figure changed": 0.8, "The answer reworded by rule": 0.9}
    assert all(
        rate >= least.get(name, 1 if "write" in name else 0.95) for name, rate in rates.items() if ":" not in name
    )


@pytest.mark.parametrize("provider", PROVIDERS)
@pytest.mark.slow
def test_a_draft_runs_as_it_stands_and_saves_what_was_promised(cli, audited, provider):
    audited(spans(conversation()))
    assert "users' own text" in cli("draft", "audit", "--out", "cases.yaml").text
    dataset = yaml.safe_load(Path("cases.yaml").read_text())
    assert dataset["system"] == traces.SYSTEM and "users' own text" in dataset["description"]
    assert [(case["id"], case["group"], case["message"]) for case in dataset["cases"]] == [
        ("c1-1", "c1", 1),
        ("c1-2", "c1", 2),
    ]
    run = evalkit.run("cases.yaml", models=f"{provider}:one-at-a-time@sim")
    assert run.trials.correct.all() and run.trials.round_trips.tolist() == [4, 2, 2, 2]


def test_a_draft_expects_neither_prose_nor_scratchpads(drafted, serve):
    look, think = ("get_order", {"id": "A-1"}, "open"), ("think", {"thought": "It is still open, so I may."}, "")
    mail = ("send_mail", {"to": "ann@example.com", "body": "We have seen to your order, thank you."}, "sent")
    drafted([("user", "Check A-1, then tell ann@example.com."), *map(calls, (look, think, mail)), ("text", "Done.")])
    other_mail = ("send_mail", {"to": "ann@example.com", "body": "Hello."})

    def faults(*messages):
        return run_trials(
            "cases.yaml", models=serve(script(*messages, "Done.")).model(), strategies="native"
        ).trials.faults[0]

    assert (faults([look[:2]], [other_mail]), faults([look[:2]])) == ("", "missing")


def test_a_draft_copes_with_calls_that_no_dataset_could_hold_as_they_are(drafted, write):
    made = [("db.find", {"filter": {"$gt": n}, "tags": ["007", 1.50], "when": None}, f"row {n}") for n in range(25)]
    tools = write("tools.json", [{"name": "db_find", "parameters": {"properties": {"filter": {"type": "string"}}}}])
    drafted([("user", "All of them."), *map(calls, made), ("text", "Here.")], flags=("--tools", tools))
    assert run_trials("cases.yaml", models="anthropic:one-at-a-time@sim").trials.correct.all()


def test_a_large_audit_is_drafted_in_part(cli, drafted):
    assert len(drafted(*map(conversation, "abcdef"), flags=("--limit", 5))["cases"]) == 5
    assert "3 of 12 cases" in cli("draft", "audit", "--limit", 3).text


def test_there_is_nothing_to_draft_without_content(cli, audited):
    audited([traces.span("a", {"gen_ai.operation.name": "chat"}, 0)])
    assert "nothing to draft" in cli("draft", "audit").text
