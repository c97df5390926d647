"""The profile adds up to the bill and the time, and puts each in the right part."""

import json
from pathlib import Path

import pandas as pd
import pytest
from billed_traffic import SONNET, Traffic, words
from corpora import CORPORA, needs_corpora
from hypothesis import given
from hypothesis import strategies as st
from sample_traces import chat, conversation
from session_logs import ClaudeLog, use

import evalkit
from evalkit.billing import TokenRates
from evalkit.profiling.bill import Bill, Change
from evalkit.profiling.layout import HistoryEdit, Opening, lay_out
from evalkit.profiling.preamble import Preamble
from evalkit.profiling.profile import profile_of
from evalkit.scoring.scores import count_spending
from evalkit.trial import Call, Trial, Turn

BIG = ("search", {"q": "x"}, words(3000))


def column(profile, name):
    return {f"{row.part} {row.tool}".strip(): getattr(row, name) for row in profile.itertuples() if getattr(row, name)}


def assert_adds_up(audit):
    trials, profile = audit.trials, audit.profile
    for name in ("input_tokens", "output_tokens", "cost_usd", "cost_usd_low"):
        assert profile[name].sum() == pytest.approx(trials[name].sum(), abs=1e-6), name
    waited = trials[trials.parent.isna()]
    assert profile.seconds.sum() == pytest.approx(waited.model_s.sum() + waited.tool_s.sum(), abs=1e-3)
    assert (profile[["input_tokens", "output_tokens", "cost_usd", "seconds"]].fillna(0) >= -1e-9).all(axis=None)


def searching(**options):
    traffic = Traffic(system=words(2000), tools={"search": words(1000)}, **options)
    return traffic.request(3020, 0, BIG, wait=5).request(6034, 3020).request(6050, 6034)


def test_each_part_is_charged_where_it_stands(audit_of):
    assert_adds_up(audit := audit_of(searching()))
    once_and_read_twice, once_and_read_once = (2 + 0.5 + 0.5) / 1e6, (2 + 0.5) / 1e6
    cost = column(audit.profile, "cost_usd")
    assert [cost[part] for part in ("instructions", "definitions search", "results search", "output")] == pytest.approx(
        [2000 * once_and_read_twice, 1014 * once_and_read_twice, 3004 * once_and_read_once, 30 * 8e-6], rel=0.01
    )
    assert "unknown" not in cost and column(audit.profile, "seconds") == {"output": 6, "running search": 5}
    stored = pd.read_csv("a/profile.csv")
    assert list(stored)[:6] == ["part", "tool", "input_tokens", "output_tokens", "cost_usd", "seconds"]
    assert stored.cost_usd.tolist() == pytest.approx(evalkit.load("a").profile.cost_usd.tolist())


def test_a_range_is_drawn_at_its_bottom_as_savings_are(audit_of, cli):
    traffic = Traffic(system=words(2000), tools={"search": words(1000)})
    assert_adds_up(audit := audit_of(traffic.request(3020, None, BIG).request(6034, None).request(6050, None)))
    high, low = (column(audit.profile, name)["instructions"] for name in ("cost_usd", "cost_usd_low"))
    assert (high, low) == pytest.approx((2000 * 3 * 2e-6, 2000 * 3 * 0.5e-6), rel=0.01)
    said = cli("show", "a").text
    assert "went, if cached" in said and f"${low:.4f}" in said and f"${high:.4f}" not in said


def test_what_the_trace_does_not_show_is_unknown_and_growth_tells_the_rest(audit_of, cli):
    audit = audit_of(Traffic().request(9000, None, ("search", {}, "")).request(14_010, None))
    tokens = column(audit.profile, "input_tokens")
    assert (tokens["unknown"], tokens["results search"]) == pytest.approx((18_000, 5000), abs=20)
    said = " ".join(cli("show", "a").text.split())
    assert "do not show what was cached, all the tools on offer" in said and "evalkit proxy" in said


def test_a_compaction_ends_the_carrying(write):
    log = ClaudeLog().user("Go.").reply("1", use("a"), written=9000).result("a", words(4000))
    log.reply("2", "Done.", read=9000, written=4060).line("system", subtype="compact_boundary")
    log.user(words(500), isCompactSummary=True).user("More.").reply("3", "Done.", read=9000, written=520)
    audit = evalkit.audit(write("s.jsonl", "\n".join(map(json.dumps, log.lines))))
    assert column(audit.profile, "input_tokens")["results Read"] == pytest.approx(4000, abs=20)
    assert "cache_break" not in set(audit.opportunities.kind)


def test_no_usage_gives_estimates_that_are_marked_and_can_be_priced(cli, write):
    write("log.json", chat(conversation()))
    said = " ".join(cli("audit", "log.json", "--out", "a", "--price-as", "openai:gpt-4o").text.split())
    assert "cost an estimated $" in said and "priced as gpt-4o" in said
    assert_adds_up(audit := evalkit.load("a"))
    assert all(each.estimated.all() for each in (audit.trials, audit.summary, audit.profile, audit.opportunities))
    assert audit.turns.input_tokens.isna().all() and audit.trials.cost_usd[0] > 0
    refused = cli("audit", "log.json", "--price-as", "no-such-model")
    assert refused.code == 2 and "--price-as: no list price" in refused.text


def test_price_as_leaves_a_model_that_has_a_price(audit_of):
    assert audit_of(searching(), price_as=SONNET).trials.cost_usd[0] == audit_of(searching()).trials.cost_usd[0]


def test_impossible_usage_is_unknown_and_partial_usage_is_not_guessed(audit_of):
    audit = audit_of(Traffic(system=words(2000), tools={"search": ""}).request(2000, 2000).request(2020, written=9000))
    assert_adds_up(audit)
    assert column(audit.profile, "input_tokens")["unknown"] == 2020 and "1 request is missing, cut short" in repr(audit)
    audit = audit_of(Traffic().request(900, 0, BIG).request(0, usage={}).request(4000))
    assert audit.profile[["input_tokens", "cost_usd"]].isna().all(axis=None) and not audit.trials.estimated.any()


def test_calls_that_overlap_share_their_time():
    calls = [Call("", "slow", {}, started_s=1, ended_s=5), Call("", "quick", {}, started_s=1, ended_s=3)]
    trial = Trial("c", "m", "s", 1, "", "live", turns=[Turn(calls=calls, model_s=1, tool_s=5)])
    trial.scores.model_s, trial.scores.tool_s = 1, 5
    seconds = {each.tool or each.part: each.seconds for each in profile_of(trial, None)}
    assert seconds == {"output": 1, "slow": 3, "quick": 1, "unknown": 1}


COUNT = st.integers(0, 9000)
REQUESTS = st.tuples(COUNT, COUNT, COUNT, COUNT, st.none() | COUNT, st.sampled_from([0, 0, 0, 1, 99]), st.booleans())


@given(st.lists(REQUESTS, min_size=1, max_size=8), st.sets(st.integers(1, 8)), st.booleans())
def test_any_usage_adds_up_and_no_change_saves_more_than_the_bill(requests, dropped, is_trimmed):
    rates, trial, preambles = TokenRates(3, 15, 0.3, 3.75, 6, 6), Trial("c", "m", "s", 1, "", "live", "Go."), {}
    for number, (fresh, read, written, out, result, forgets, changes) in enumerate(requests, 1):
        calls = [Call("", "get", {}, output=result and words(result))]
        turn = Turn("", "end", None, None, [], calls, fresh + read + written, out, read, written, forgets=forgets)
        turn.cost_usd = fresh * 3 + read * 0.3 + written * 3.75 + out * 15
        trial.turns.append(turn)
        if changes or number == 1:
            preambles[number] = Preamble(f"{number} {words(out)}", [{"name": "get"}])
    count_spending(trial)
    layout = lay_out(trial, Opening(preambles, edits=dict.fromkeys(dropped, HistoryEdit("", "", is_trimmed))))
    bill = Bill(trial.turns, layout, [SONNET] * len(layout), [rates] * len(layout))
    assert [each.size for each in layout] == [turn.input_tokens for turn in trial.turns]
    shares = profile_of(trial, bill)
    assert sum(each.cost_usd or 0 for each in shares) == pytest.approx(trial.scores.cost_usd, abs=1e-6)
    assert all((each.cost_usd or 0) > -1e-6 and (each.input_tokens or 0) >= 0 for each in shares)
    assert bill.saved_by(Change(kept={("user", "", 0, 0): 10**9})) == pytest.approx((0, 0), abs=1e-6)
    tokens, dollars = bill.saved_by(Change(dropped, dropped, {("results", "get", 1, 0): 5}))
    assert 0 <= tokens <= trial.scores.input_tokens and dollars <= trial.scores.cost_usd + 1e-6


def test_a_run_has_one_for_each_set_up():
    run = evalkit.run(models="anthropic:one-at-a-time@sim", tags="quick")
    by_set_up = run.profile.groupby("strategy")
    assert by_set_up.cost_usd.sum().to_dict() == pytest.approx(run.trials.groupby("strategy").cost_usd.sum().to_dict())
    assert by_set_up.seconds.sum().to_dict() == pytest.approx(run.trials.groupby("strategy").latency_s.sum().to_dict())
    assert run.profile[run.profile.tool == "batch_tool"].strategy.tolist() == ["batch"]
    assert (run.path / "profile.csv").exists() and "tool definitions" in (run.path / "report.html").read_text()


def test_compare_says_what_moved(audit_of, cli):
    audit_of(*(searching(name=name) for name in "abcdef"), out="before")
    lean = [Traffic(name, words(2000), {"search": words(1000)}) for name in "abcdef"]
    audit_of(*(each.request(3020, 0, ("search", {}, "none")).request(3034, 3020).request(3050, 3034) for each in lean))
    said = " ".join(cli("compare", "before", "a").text.split())
    assert "Seconds 5.5 3.5 -2 (-2 to -2)" in said and "Dollars 0.008" in said
    assert "results of search Dollars 0.0037" in said and "running search Seconds 2.5 0.5 -2" in said
    assert "instructions" not in said


def test_an_audit_of_the_last_release_has_one_that_adds_up():
    audit = evalkit.load(Path(__file__).parent.parent / "format_2" / "audit")
    assert_adds_up(audit)
    assert audit.profile.part.tolist() == ["unknown"]


@needs_corpora
@pytest.mark.slow
def test_every_public_trace_adds_up_and_the_breaks_of_one_are_found():
    public = CORPORA / "traces/public"
    folders = [each for each in public.iterdir() if each.is_dir() and each.name != "licences"]
    assert_adds_up(evalkit.audit(folders))
    audit = evalkit.audit(public / "claude-code/v2.1-cache-breaks.jsonl")
    (breaks,) = audit.opportunities[audit.opportunities.kind == "cache_break"].itertuples()
    assert (round(audit.profile.cost_usd.sum(), 2), breaks.cause, round(breaks.cost_usd, 2)) == (
        9.87,
        "idle time",
        3.33,
    )
