"""What a command prints by default, and what a page shows before any scrolling."""

import textwrap
from pathlib import Path

import pytest
from corpora import CORPORA, needs_corpora
from evidence import look_ups
from servers import error, script
from test_advice import ALL_AT_ONCE, ONE_BY_ONE
from test_explorer import browser, rows_of, visit  # noqa: F401

import evalkit
from benchmarks.planted_agent import Host, Planted, traffic

THREE = ["-m", "openai:parallel@sim", "-m", "anthropic:one-at-a-time@sim", "-m", "gemini:sloppy@sim"]


def size_of(text):
    """Its words, and its lines at 100 columns."""
    return len(text.split()), sum(len(textwrap.wrap(line, 100)) or 1 for line in text.splitlines())


@pytest.fixture
def audited(cli, write):
    host = Host(Planted())
    write("t.jsonl", traffic(host, range(12))[0])
    host.server.shutdown()
    return lambda *flags: cli("audit", "t.jsonl", "--price-as", "gpt-4.1", "--workers", 1, "--out", "r", *flags).text


def test_an_audit_gives_the_total_the_bars_and_one_next_step(audited, briefly):
    text = audited()
    words, lines = size_of(text)
    assert words <= 160 and lines <= 40 and text.startswith("12 conversations cost $")
    order = ["could be saved", "results of search_help", "Send the calls to get_order together", "evalkit fix r "]
    assert sorted(order, key=text.index) == order and "Example:" in audited("--overwrite", "--verbose")


@pytest.mark.slow
def test_a_run_of_three_models_is_one_table_that_agrees_with_the_files(cli, briefly):
    text = cli("run", *THREE, "--limit", 24, "--out", "r").text
    words, lines = size_of(text)
    assert words <= 180 and lines <= 40 and "Simulated: batch against native" in text
    best = evalkit.load("r").ranking.iloc[0]
    assert f"{best.latency_s:.1f} s a task and ${1000 * best.cost_per_correct_usd:.2f} per 1,000 correct" in text
    for row in evalkit.load("r").comparison.itertuples():
        line = next(each for each in text.splitlines() if each.startswith(f"  {row.model}"))
        assert row.advice.replace("_", " ") in line and f"{row.round_trips_base:.1f}→{row.round_trips_new:.1f}" in line


@pytest.mark.slow
def test_a_warning_comes_first(cli, serve, briefly):
    text = cli("run", "-m", serve(lambda request: error(400)).model(), "-m", "openai@sim", "--limit", 2).text
    assert text.startswith("Ended in an error") and "not scored" in text.partition("against native")[2]


@pytest.mark.slow
def test_an_open_run_says_how_many_cases_would_settle_it_and_how_to_run_them(cli, serve, write, briefly):
    def answer(request):
        return script(*[ALL_AT_ONCE] if "batch_tool" in str(request.body) else ONE_BY_ONE, "ok")(request)

    text = cli("run", write("d.json", look_ups(30)), "-m", serve(answer).model(), "--limit", 12, "--out", "r").text
    needed = evalkit.load("r").comparison.cases_needed[0]
    assert f"to {needed} cases in all should settle it" in text and f"--limit {needed}." in text
    assert f"--limit {needed}." in Path("r/report.html").read_text(encoding="utf-8")


@pytest.mark.slow
def test_a_set_up_that_is_cheaper_only_by_caching_is_named_beside_the_best(cli, briefly):
    models = ["-m", "anthropic:parallel@sim", "-m", "openai:stubborn@sim"]
    text = cli("run", *models, "-s", "list", "-s", "native", "--limit", 40).text
    assert "Cheapest, if caching counts: openai:stubborn@sim with list" in text and "not asked to cache" in text


@pytest.mark.slow
def test_many_set_ups_open_with_each_models_best_as_billed(cli, briefly):
    strategies = [word for each in ("native", "batch", "list", "cache") for word in ("-s", each)]
    text = cli("run", *THREE, *strategies, "--limit", 40, "--out", "r").text
    rows = [line.split() for line in text.splitlines() if line.startswith("  ") and "@sim" in line]
    assert {row[0]: row[1] for row in rows} == dict(zip(THREE[1::2], ["list", "batch", "native"], strict=True))
    costs = evalkit.load("r").summary.set_index(["model", "strategy"]).cost_per_correct_usd
    assert all(f"${1000 * costs[row[0], row[1]]:.2f}" in " ".join(row) for row in rows)
    assert "to get it cached: that saved 53%" in text


def test_a_note_that_does_not_fit_goes_below_its_row(cli, briefly, monkeypatch):
    monkeypatch.setattr("evalkit.cli.terminal._WIDTH_OFF_A_TERMINAL", 60)
    assert "\n      never called batch\n" in cli("run", "-m", "openai:stubborn@sim", "--limit", 4).text


def test_help_groups_commands_and_flags(cli):
    assert "Others" not in (commands := cli("--help").text) and "Cut your own agent's bill:" in commands
    assert "Others" not in (flags := cli("run", "--help").text) and "Spending and pace:" in flags


@pytest.mark.slow
def test_the_demo_shows_both_jobs(cli, briefly):
    text = cli("demo", "--out", "r").text
    words, lines = size_of(text)
    assert words <= 260 and lines <= 40 and "never used batch in 68" in text and "Simulated: 74% cheaper" in text
    assert Path("r/fix/evalkit_fix/__init__.py").exists()


@pytest.mark.slow
def test_a_runs_page_opens_with_the_advice_and_a_point_for_each_set_up(cli, visit):  # noqa: F811
    cli("run", *THREE, "--limit", 20, "--out", "r")
    page = visit()
    tool = evalkit.load("r").calls.name[0]
    chart = page.locator(".opening figure").bounding_box()
    assert page.locator(".point").count() == 6 and chart["y"] + chart["height"] < 800
    page.click("#more")
    page.fill("#search", tool)
    found = rows_of(page).count()
    page.click("nav a[href='#method']")
    assert 0 < found == rows_of(page).count() and page.input_value("#search") == tool
    page.fill("#search", "")
    page.click("#more")
    rows_of(page).nth(60).click()
    page.mouse.click(2, 2)
    page.reload()
    assert rows_of(page).count() == 120 and page.locator("dialog[open]").count() == 0
    page.emulate_media(media="print")
    sizes = "nodes => nodes.map(node => parseFloat(getComputedStyle(node).fontSize))"
    assert min(page.locator("main :is(td, th, p, small)").evaluate_all(sizes)) * 0.75 >= 8


@pytest.mark.slow
def test_a_findings_bar_opens_its_fix_its_example_and_its_conversations(audited, visit):  # noqa: F811
    audited()
    page = visit()
    bar = page.locator(".finding", has_text="Have search_help return less")
    bar.locator("summary").press("Enter")
    bar.get_by_text("List 12 conversations").click()
    assert rows_of(page).count() == 12 and "search_help" in page.locator("#finding :checked").inner_text()
    page.locator("#trials th", has_text="Conversation").click()
    assert rows_of(page).locator("a").all_inner_texts()[:3] == ["c1", "c2", "c3"]
    bar.get_by_text("message 1").click()
    page.wait_for_selector("dialog[open]")
    assert page.locator(".context button").count() == 5 and page.locator(".context b").all_inner_texts() == ["L"]


@needs_corpora
def test_a_coding_agents_dollars_are_called_list_prices(cli, briefly):
    text = cli("audit", CORPORA / "traces/public/claude-code", "--out", "r").text
    assert "subscription does not pay" in " ".join(text.split()) and size_of(text)[0] <= 160
    costs = evalkit.load("r").trials.cost_usd
    assert f"is {costs.max() / costs.sum():.0%} of the bill" in text
    assert "Send TodoWrite" in text and "The cache expires" in text  # the largest likely and possible savings


def first_screen(cli, models, strategies, limit):
    flags = [word for flag, names in (("-m", models), ("-s", strategies)) for e in names.split() for word in (flag, e)]
    return cli("run", *flags, "--limit", limit, "--out", "r").text


@pytest.mark.slow
def test_a_model_never_wins_by_a_saving_that_its_bill_does_not_have(cli, briefly):
    text = first_screen(cli, "openai:parallel@sim anthropic:one-at-a-time@sim", "native batch list", 20)
    assert "Use anthropic" not in text and ": openai:parallel@sim with list, 1.3 s" in text


@pytest.mark.slow
def test_a_crowded_table_gives_no_advice_that_the_run_does_not(cli, briefly):
    text = first_screen(cli, " ".join(THREE[1::2]), "native batch nudge list", 3)
    advice = evalkit.load("r").comparison.groupby("model").advice.agg(set)
    rows = [line for line in text.splitlines() if line.startswith("  ") and "@sim" in line]
    assert [("keep native" in row) for row in rows] == [advice[row.split()[0]] == {"keep"} for row in rows] != []


@pytest.mark.slow
def test_strategies_share_a_sentence_only_if_it_is_true_of_each(cli, briefly):
    text = first_screen(cli, "anthropic:one-at-a-time@sim", "native batch list", 20)
    assert "the whole bill may rise" in text and "With batch: " in text and "batch or list" not in text


@pytest.mark.slow
def test_a_cheaper_set_up_that_ties_with_the_best_is_named(cli, briefly):
    text = first_screen(cli, "anthropic:one-at-a-time@sim", "native batch list cache batch+cache", 60)
    assert "others: list, " in text and "Cheapest of the tied: batch" in text


@pytest.mark.slow
def test_only_what_the_lead_adopts_is_offered_for_shipping(cli, serve, write, briefly):
    def slow(request):
        has_the_tool = "batch_tool" in str(request.body)
        return script(*[ALL_AT_ONCE[:2], ALL_AT_ONCE[2:]] if has_the_tool else ONE_BY_ONE, "ok")(request)

    models = ["-m", serve(slow).model(), "-m", serve(script(ALL_AT_ONCE, "ok")).model()]
    text = cli("run", write("d.json", look_ups(60)), *models).text
    assert "adopt" in text and "Keep native." in text and "evalkit ship" not in text
