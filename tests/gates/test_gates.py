"""A gate fails on a loss or a larger bill, and never passes what it could not check."""

import json
import re
from pathlib import Path

import pytest
from caching_host import PRICED, CachingHost, billed, next_message, tasks
from harness import run_trials
from servers import script

import evalkit
from benchmarks import gate_errors

JUDGED = {"id": "a", "prompt": "Get it.", "steps": [{"tool": "get", "args": {}}], "judge": ["It is polite."]}


@pytest.fixture
def gate(serve, write, cli):
    """Runs the same cases against each of two hosts, and compares the runs."""

    def compare(dataset, before, after, config=PRICED):
        for out, answer, settings in (("base", before, PRICED), ("new", after, config)):
            write("evalkit.toml", settings.format(serve(answer).model()))
            evalkit.run(write("d.json", dataset), strategies="native", out=out, concurrency=1)
        return cli("compare", "base", "new")

    return compare


def solving(cases=1000, tokens=1000):
    def answer(request):
        number = int(re.search(r"Task (\d+)", str(request.body))[1])
        return billed(next_message(request) if number < cases else "I cannot.", tokens)

    return answer


@pytest.mark.parametrize(("cases", "solved", "code"), [(5, 5, 0), (5, 4, 0), (5, 1, 1), (3, 0, 1), (10, 2, 1)])
@pytest.mark.slow
def test_a_collapse_never_passes(gate, cases, solved, code):
    assert gate(tasks(cases), solving(), solving(solved)).code == code


@pytest.mark.parametrize(("cases", "tokens", "code"), [(40, 1080, 0), (40, 1200, 1), (40, 500, 0), (3, 6000, 3)])
@pytest.mark.slow
def test_a_bill_that_rises_by_over_a_tenth_fails(gate, cases, tokens, code):
    outcome = gate(tasks(cases), solving(), solving(tokens=tokens))
    assert outcome.code == code and (code != 1 or "its bill rose 19%, from $6.30 to $7.50 per 1,000" in outcome.text)


def test_a_bill_that_a_few_cases_multiply_does_not_pass(gate):
    def runs_away(request):
        return solving(tokens=50_000 if re.search(r"Task [012]\b", str(request.body)) else 1000)(request)

    outcome = gate(tasks(12), solving(), runs_away)
    assert outcome.code == 3 and "may cost more" in outcome.text


def test_a_bill_that_is_mostly_unknown_does_not_pass(gate):
    def rarely_counts(request):
        return solving(tokens=1000 if re.search(r"Task [012]\b", str(request.body)) else None)(request)

    assert gate(tasks(12), solving(), rarely_counts).code == 3


def test_a_run_that_lost_its_checks_does_not_pass(cli, write, serve):
    model = serve(script("It is 42.")).model()
    for out, case in (("base", {"answer": [42]}), ("new", {})):
        dataset = write("d.json", {"tools": [{"name": "get"}], "cases": [{"id": "a", "prompt": "Get it.", **case}]})
        cli("run", dataset, "-m", model, "-s", "native", "--out", out)
    outcome = cli("compare", "base", "new")
    assert outcome.code == 3 and "no longer checks 1 case" in outcome.text


def test_a_cache_that_the_base_run_found_warm_does_not_fail_the_new_one(gate, cli):
    host = CachingHost()
    gate(tasks(12, 4000, own_words=900), host, host)
    cold, warm = (evalkit.load(name).trials.cost_usd.sum() for name in ("base", "new"))
    assert cold > 1.5 * warm and cli("compare", "new", "base").code == 0


def test_a_cost_on_one_side_only_cannot_pass(gate):
    outcome = gate(tasks(3), solving(), solving(), config=PRICED.partition("price")[0])
    assert outcome.code == 3 and "cost in only one of the runs" in outcome.text


@pytest.fixture
def audit(cli, write):
    def of(out, conversations, cached):
        def exchange(number):
            usage = {"prompt_tokens": 10_000 + 99 * number, "completion_tokens": 9}
            return {
                "request": {"model": "gpt-4o", "messages": [{"role": "user", "content": f"Hello, {number}."}]},
                "response": {
                    "model": "gpt-4o",
                    "choices": [{"message": {"role": "assistant", "content": "Hi."}, "finish_reason": "stop"}],
                    "usage": usage | {"prompt_tokens_details": {"cached_tokens": cached}},
                },
            }

        lines = "\n".join(json.dumps(exchange(number)) for number in range(conversations))
        assert cli("audit", write(f"{out}.jsonl", lines), "--out", out).code == 0
        return out

    return of


@pytest.mark.parametrize(("cached", "code"), [(9000, 0), (8500, 0), (0, 1)])
def test_an_audit_whose_bill_rose_fails(cli, audit, cached, code):
    outcome = cli("compare", audit("before", 20, 9000), audit("after", 20, cached))
    assert outcome.code == code and ("The new audit costs more" in outcome.text) == bool(code)


def test_unjudged_criteria_pass_no_gate(cli, write):
    dataset = write("d.json", {"tools": [{"name": "get"}], "cases": [JUDGED]})
    assert cli("run", dataset, "-m", "openai@sim", "-s", "native", "--out", "r").code == 0
    outcome = cli("report", "r", "--require", "accuracy>=1")
    assert outcome.code == 3 and "Add --judge" in outcome.text and "Every requirement holds" not in outcome.text
    assert cli("compare", "r", "r").code == 3 and cli("report", "r", "--require", "accuracy>1").code == 1
    assert cli("report", "r", "--require", "accuracy>=1", "--require", "unjudged<=1").code == 0
    assert '<skipped message="unjudged">' in Path("r/junit.xml").read_text(encoding="utf-8")


@pytest.mark.slow
def test_unjudged_criteria_fail_under_pytest(pytester, write):
    dataset = write("d.json", {"tools": [{"name": "get"}], "cases": [JUDGED]})
    run_trials(dataset, models="openai@sim", strategies="native", record="c")
    pytester.runpytest_subprocess("--evalkit-replay", "c").assert_outcomes(failed=1)


@pytest.mark.slow
def test_skipped_trials_pass_no_gate_unless_it_allows_them(cli):
    cli("run", "-m", "gemini@sim", "-s", "native", "-s", "serial", "--limit", "2", "--out", "r")
    assert cli("report", "r", "--require", "errors==0").code == 3
    assert cli("report", "r", "--require", "skipped<=2").code == 0


@pytest.mark.slow
@pytest.mark.parametrize(("set_ups", "cases"), [(1, 12), (2, 40)])
def test_identical_noisy_set_ups_pass_nine_gates_in_ten(set_ups, cases):
    assert 0 < gate_errors.stopped_runs(set_ups, cases, gates=100) <= 0.1
