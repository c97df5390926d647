"""What a user does with an audit: read it, gate on it, compare it, and draft from it."""

import json
import shlex
import shutil
from pathlib import Path

import pandas as pd
import pytest
from corpora import CORPORA, needs_corpora
from places import TESTS
from sample_traces import as_lines, chat, conversation, spans

import evalkit


def calls(*made):
    """Each is a name, its arguments and its result."""
    return "calls", [
        {"id": f"c{n}", "name": name, "args": args, "result": result} for n, (name, args, result) in enumerate(made)
    ]


@pytest.fixture
def audited(cli, write):
    def run(lines, *flags, out="audit"):
        return cli("audit", write(f"{out}.jsonl", as_lines(lines)), "--out", out, *flags)

    return run


def test_it_opens_with_what_to_do_and_its_commands_work(cli, audited):
    text = audited([line for tag in "ab" for line in spans(conversation(tag), tag=tag)]).text
    advice = (
        "get_order is called one message after another in 2 of 2 conversations. Together they would save "
        "2 round trips (14% of all), an estimated $0.0050 and 4 s."
    )
    assert text.index(advice) < text.index("Conversations") and advice in Path("audit/report.html").read_text()
    assert "Message 2 could have gone with message 1" in cli("show", "audit", "c1").text
    test = (
        text.partition(advice)[2]
        .partition("Test it: ")[2]
        .splitlines()[0]
        .replace("openai:gpt-4o", "openai:one-at-a-time@sim")
    )
    assert [cli(*shlex.split(command)[1:]).code for command in test.split(" && ")] == [0, 0]


@pytest.mark.skipif(not shutil.which("chromium"), reason="there is no chromium on PATH")
@pytest.mark.slow
def test_an_example_opens_its_conversation_in_a_browser(audited):
    from playwright.sync_api import sync_playwright

    audited(spans(conversation()))
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page, errors = browser.new_page(viewport={"width": 390, "height": 800}), []
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(Path("audit/report.html").resolve().as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        page.locator(".finding", has_text="get_order together").first.locator("summary").click()
        page.get_by_text("Conversation c1, message 2").first.click()
        dialog = page.locator("dialog").inner_text()
        assert "Cancel the first." in dialog and "Message 2 could have gone with message 1" in dialog and not errors
        browser.close()


def test_its_folder_opens_as_a_runs_does(cli, audited):
    audited(spans(conversation(), **{"session.id": "ticket-7"}))
    run = evalkit.load("audit")
    for name in ("trials", "turns", "calls", "summary", "opportunities"):
        assert list(getattr(run, name).columns) == list(pd.read_csv(f"audit/{name}.csv").columns)
    assert list(run.turns.columns[:4]) == ["source", "conversation", "model", "turn"]
    assert "can likely be saved" in repr(run) and "get_order" in run._repr_html_()
    assert "Cancel the first." in cli("show", "audit", "ticket-7").text and cli("show", "audit").code == 0
    Path("audit/report.html").unlink()
    assert cli("report", "audit").code == 0 and Path("audit/report.html").exists()
    assert cli("run", "-m", "openai@sim", "--out", "audit", "--overwrite").code == 2


def test_a_chain_must_hold_in_most_conversations_that_have_the_pair(audited):
    def chained(order, listed):
        return chat(
            [
                ("user", f"Mine, such as {order}?"),
                calls(("list_orders", {}, listed)),
                calls(("get_order", {"id": listed}, "open")),
            ]
        )

    audited([chained("", "A-1"), chained("", "B-2"), chained("C-3", "C-3")], out="most")
    audited([chained("", "A-1"), chained("B-2", "B-2"), chained("C-3", "C-3")], out="few")
    most, few = evalkit.load("most"), evalkit.load("few")
    assert most.opportunities[["kind", "tools", "round_trips"]].to_numpy().tolist() == [
        ["independent", "get_order list_orders", 1],
        ["chain", "list_orders get_order", 2],
    ]
    assert few.opportunities.kind.tolist() == ["independent"] and most.trials.possibly_saveable_round_trips.sum() == 0


@pytest.mark.parametrize(
    ("requirement", "code"),
    [("saveable_share<=15%", 0), ("saveable_round_trips==0", 1), ("cost_usd<1", 1), ("accuracy>0", 2)],
)
def test_require(audited, requirement, code):
    assert audited([chat(conversation())], "--require", requirement).code == code


def test_compare_is_unpaired_and_says_so(cli, audited):
    def fan_out(width, *, together):
        made = [("get_order", {"id": f"A-{n}"}, "open") for n in range(width)]
        messages = [calls(*made)] if together else list(map(calls, made))
        return chat([("user", " ".join(args["id"] for _, args, _ in made)), *messages, ("text", "All open.")])

    audited([fan_out(2 + n % 3, together=False) for n in range(12)], out="before")
    audited([fan_out(2 + n % 3, together=True) for n in range(9)], out="after")
    audited([fan_out(2, together=True)] * 2, out="tiny")
    better, worse, unsure = (cli("compare", *pair.split()) for pair in ("before after", "after before", "before tiny"))
    assert (better.code, worse.code, unsure.code) == (0, 1, 0) and "unpaired" in better.text
    assert "[fewer_trips] Round trips for each user message went from 4.00 to 2.00" in better.text
    assert "[inconclusive]" in unsure.text and cli("compare", "before", "tiny", "--fail-on", "inconclusive").code == 1
    assert cli("compare", "before", TESTS / "format_1" / "run").code == 2


def test_text_from_a_trace_stays_text(audited):
    name, words = "get_<img src=x>", "=1+1</script><script>alert(1)</script>\x1b[2J"
    made = [calls((name, {"id": order}, words)) for order in ("A-1", "B-2")]
    text = audited([{"model": words, "messages": chat([("user", f"A-1 B-2 {words}"), *made, ("text", words)])}]).text
    page = Path("audit/report.html").read_text()
    assert "\x1b" not in text and "<img" not in page and "<script>alert" not in page
    assert "<img" not in Path("audit/report.md").read_text() and pd.read_csv("audit/turns.csv").text[2].startswith("'=")


@needs_corpora
@pytest.mark.slow
def test_tau_benchs_airline(cli):
    run = evalkit.audit(CORPORA / "traces/tau-airline", out="audit")
    assert run.summary[["conversations", "round_trips", "calls"]].to_numpy().tolist() == [[100, 1229, 572]]
    assert run.opportunities.iloc[0][["tools", "confidence", "round_trips"]].tolist() == [
        "get_reservation_details",
        "likely",
        90,
    ]
    for trial in map(json.loads, Path("audit/trials.jsonl").read_text().splitlines()):
        for each in (each for each in trial["traced"]["opportunities"] if each["confidence"] == "likely"):
            if each["kind"] not in ("fan_out", "independent", "repeat"):
                continue
            earlier = trial["turns"][each["other_turn"] - 1]["calls"][0]
            assert (
                all(name.startswith(("get_", "search_", "calculate")) for name in each["tools"])
                and not earlier["error"]
            )
    assert cli("draft", "audit", "--out", "cases.json").code == cli("check", "cases.json").code == 0
    trials = evalkit.run("cases.json", models="openai-chat:one-at-a-time@sim").trials
    trips, good = trials.groupby("strategy").round_trips.sum(), run.trials[run.trials.outcome == "good"]
    likely, possible = good.saveable_round_trips.sum(), good.possibly_saveable_round_trips.sum()
    assert trials.correct.all() and 0 < likely <= trips["native"] - trips["batch"] <= likely + possible


@pytest.mark.slow
@needs_corpora
def test_one_command_compares_four_strategies_on_the_tau_draft(cli):
    cli("audit", CORPORA / "traces/tau-airline", "--out", "audit")
    cli("draft", "audit", "--out", "cases.yaml")
    strategies = [each for name in ("native", "batch", "list", "code") for each in ("-s", name)]
    outcome = cli("run", "cases.yaml", "-m", "openai-chat:one-at-a-time@sim", *strategies, "--limit", 40, "--out", "r")
    run = evalkit.load("r")
    assert outcome.code == 0 and run.trials.correct.all() and (run.comparison.round_trips_diff < 0).all()
    assert run.comparison.strategy.tolist() == ["batch", "list", "code"] and (run.summary.batch_use[1:] > 0).all()


@pytest.mark.parametrize(
    ("system", "is_quoted"),
    [
        ("You should only make one tool call at a time.", True),
        ("Never call tools in parallel.", True),
        ("You may make more than one tool call at a time.", False),
        ("Help one user at a time.", False),
    ],
)
def test_a_system_prompt_that_forbids_parallel_calls_is_quoted(write, system, is_quoted):
    messages = [{"role": "system", "content": system}, {"role": "user", "content": "Where are A-1 and B-2?"}]
    for order in ("A-1", "B-2"):
        call = {"id": order, "function": {"name": "get_order", "arguments": f'{{"id": "{order}"}}'}}
        messages += [
            {"role": "assistant", "tool_calls": [call]},
            {"role": "tool", "tool_call_id": order, "content": "sent"},
        ]
    assert ("A system prompt says" in repr(evalkit.audit(write("log.json", {"messages": messages})))) == is_quoted
