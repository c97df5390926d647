"""From traces to a shipped fix, for an agent with planted waste."""

import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from sample_traces import as_lines, chat, conversation

import evalkit
from benchmarks.fix_outcomes import wrap_in
from benchmarks.planted_agent import Host, Planted, traffic

pytestmark = pytest.mark.slow


@pytest.fixture
def planted(write):
    hosts = []

    def start(conversations, **shares):
        hosts.append(host := Host(Planted(**shares)))
        write("evalkit.toml", host.config), write("t.jsonl", traffic(host, range(conversations))[0])
        host.bill_usd = host.requests = 0
        return host

    yield start
    for host in hosts:
        host.server.shutdown()


@pytest.fixture
def fix(cli):
    return lambda usd, *flags: cli("fix", "t.jsonl", "-m", "shop", "--max-cost", usd, *flags)


def test_it_ships_what_saves_and_not_what_harms_and_never_pays_twice(cli, planted, fix):
    host = planted(80, needs_the_end=0.5)
    outcome = fix(100, "--yes")
    assert outcome.code == 0 and "Ship it" in outcome.text and "got more wrong" in outcome.text
    assert "Unproven: Rules checked the answers" in outcome.text and "fix/FIX.md has the CI job" in outcome.text
    screen, confirm = evalkit.load("fix/screen"), evalkit.load("fix/confirm")
    assert confirm.comparison.strategy.tolist() == ["with-batch+no-unused-tools"]
    costs = 1000 * confirm.trials.groupby("strategy").cost_usd.mean()
    assert f"cost ${costs.max():.2f} as it is (native), and ${costs.min():.2f} with the fix" in outcome.text
    assert not set(screen.trials.case) & set(confirm.trials.case)
    assert f"Spent ${host.bill_usd:.2f} " in outcome.text and "wrap(client)" in Path("fix/report.html").read_text()

    sent = host.requests
    again = evalkit.fix("t.jsonl", model="shop", max_cost=100, out="fix")
    assert (again.advice, host.requests) == ("adopt", sent)
    job = yaml.safe_load(Path("fix/FIX.md").read_text().partition("```yaml\n")[2].partition("```")[0])
    assert cli(*shlex.split(job["jobs"]["fix"]["steps"][-1]["run"])[1:]).code == 0 and host.requests == sent

    (_, bill, _), (_, fixed_bill, right) = (
        traffic(host, range(90, 99), *wrap) for wrap in ((), [wrap_in(Path("fix"))])
    )
    assert right == 1 and fixed_bill / bill - 1 == pytest.approx(
        confirm.comparison.steady_cost_usd_diff[0] / confirm.comparison.steady_cost_usd_base[0], abs=0.02
    )


def test_a_winner_that_fails_on_the_other_conversations_is_not_shipped(planted, fix):
    host = planted(84)
    fix(100, "--dry-run")
    Path("fix/evalkit.toml").write_text('[strategies.mine]\nbase = "batch"\n')
    answer = host.answer

    def worsening(raw):
        host.planted = Planted(errs_in_a_batch=0.5 * Path("fix/confirm").exists())
        return answer(raw)

    host.answer = worsening
    outcome = fix(100, "--yes")
    assert outcome.code == 0 and "Keep what you have. mine led, but failed" in outcome.text
    assert not Path("fix/evalkit_fix").exists() and not Path("fix/FIX.md").exists()


def test_it_sends_nothing_unasked_and_names_what_it_would_hide(planted, fix):
    host = planted(30)
    plan, unasked = fix(5, "--dry-run"), fix(5)
    assert (plan.code, unasked.code, host.requests) == (0, 2, 0) and "--yes" in unasked.text
    assert (
        "hides get_coupon, get_plan and get_points" in plan.text and "up to 1 in 10 could still need one" in plan.text
    )
    assert "A fix may not carry over" not in plan.text
    assert "may not carry over" in fix(5, "--dry-run", "-m", "openai@sim").text
    assert "to adopt a fix takes 78" in plan.text and "with-cache" not in plan.text


@pytest.mark.parametrize("usd", [0.01, 1])
def test_it_never_passes_its_budget_over_several_tries_and_says_what_more_would_cost(planted, fix, usd):
    host = planted(30)
    for _ in range(2):
        outcome = fix(usd, "--yes")
        assert outcome.code == 3 and "The budget ran out" in outcome.text and "again with --max-cost" in outcome.text
    assert host.bill_usd <= usd and (host.requests > 0) == (usd == 1)


def test_a_prompts_rule_against_parallel_calls_is_a_candidate(cli, write):
    system = {"role": "system", "content": "Be kind. Make one tool call at a time, always. Be brief."}
    write("t.jsonl", as_lines([system, *chat(conversation(tag))[1:]] for tag in "abc"))
    assert cli("fix", "t.jsonl", "-m", "openai@sim", "--max-cost", 1, "--dry-run").code == 0
    assert 'remove_system = ["Make one tool call at a time, always."]' in Path("fix/evalkit.toml").read_text()


def test_it_replaces_nothing_of_the_users_or_of_another_search(cli, planted, fix, write):
    planted(9)
    assert "no search wrote" in fix(1, "--out", ".", "--dry-run", "--overwrite").text and Path("evalkit.toml").exists()
    fix(1, "--dry-run")
    write("u.jsonl", Path("t.jsonl").read_text())
    assert "other traces" in cli("fix", "u.jsonl", "-m", "shop", "--max-cost", 1, "--dry-run").text
    for wrong in ("missing.jsonl", write("empty.jsonl", "")):
        assert cli("fix", wrong, "-m", "shop", "--max-cost", 1, "--dry-run", "--overwrite").code == 2
    assert Path("fix/cases.yaml").exists() and fix(1, "--dry-run").code == 0


def test_a_batch_tool_that_went_unused_is_not_a_tool_to_hide(cli):
    cli("run", "-m", "openai:parallel@sim", "-s", "batch", "--limit", 30, "--record", "tapes")
    outcome = cli("fix", "tapes", "-m", "openai@sim", "--max-cost", 1, "--dry-run")
    assert outcome.code == 0 and "batch_tool" not in Path("fix/evalkit.toml").read_text()


def test_after_a_kill_only_the_request_that_was_out_is_paid_again(planted, fix):
    host = planted(30)
    answer, seen = host.answer, []
    command = [sys.executable, "-m", "evalkit", "fix", "t.jsonl", "-m", "shop", "--max-cost", "50", "--yes"]

    def answering(raw):
        seen.append(raw)
        if len(seen) == 3:  # the first trial runs alone, and is now halfway
            process.kill()
        return answer(raw)

    host.answer = answering
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        assert process.wait() < 0 and len(list(Path("fix/cassettes").rglob("*.unfinished"))) == 1
    fix(50, "--yes")
    assert [seen.count(each) for each in seen[1:3]] == [1, 2] and not list(Path("fix").rglob("*.unfinished"))


def test_a_trial_that_failed_in_screening_does_not_cost_the_fix_on_a_second_run(planted, fix):
    planted(80)
    assert "Ship it" in fix(100, "--yes").text
    for each in list(Path("fix/cassettes/screen").glob("*/native/*.json")):
        each.unlink()
    assert "Ship it" in fix(100, "--yes").text and Path("fix/evalkit_fix").exists()


def test_a_screening_that_the_budget_cut_short_is_not_taken_further_by_the_same_command(planted, fix):
    host = planted(90)
    assert "error" not in fix(8, "--yes").text and Path("fix/confirm").exists()
    assert "budget" in Path("fix/screen/run.json").read_text()
    recorded = set(Path("fix/cassettes/screen").rglob("*.json"))
    fix(8, "--yes")
    assert set(Path("fix/cassettes/screen").rglob("*.json")) == recorded and host.bill_usd <= 8
