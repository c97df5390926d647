"""Advice follows the bill, and neither a cold cache nor one warmed by the same case decides it."""

import re

import pytest
from caching_host import LOOK_UPS, PRICED, CachingHost, billed, next_message, tasks
from evidence import evidence
from harness import run_trials
from servers import batch

import evalkit
from evalkit.stats.intervals import MeanDifference
from evalkit.stats.verdicts import advice, verdict
from evalkit.store.manifest import Margins

LEAN = '[strategies.lean]\nsystem = "Be lean."\n'


def dollars(share, cases):
    """Of two round trips."""
    return MeanDifference.of([share] * cases, unit=0.5, base=1)


@pytest.mark.parametrize(
    ("cases", "trips", "cost", "expected"),
    [
        (150, 0, -0.08, ("better", "adopt")),
        (150, 0, -0.03, ("same", "keep")),
        (150, 0, 0.03, ("same", "keep")),
        (150, 0, 0.08, ("worse", "keep")),
        (150, -1, 0.03, ("better", "adopt")),
        (150, -1, 0.06, ("tradeoff", "your_call")),
        (150, 1, -0.5, ("tradeoff", "your_call")),
        (60, 0, -0.06, ("inconclusive", "more_cases")),
        (20, 0, -0.5, ("inconclusive", "your_call")),
        (20, -1, 5, ("tradeoff", "your_call")),
    ],
)
def test_verdicts_on_cost(cases, trips, cost, expected):
    change = dollars(cost, cases)
    found = evidence([0] * cases, [trips] * cases, cost=change, cost_checked=change)
    assert (said := verdict(found, Margins()), advice(found, said)) == expected


def test_a_large_saving_that_is_not_yet_shown_is_not_given_up():
    change = MeanDifference.of([-1.2, 0.8] * 15, unit=0.5, base=1)
    found = evidence([0] * 30, [0] * 30, cost=change, cost_checked=change)
    assert advice(found, verdict(found, Margins())) == "more_cases"


def test_more_accuracy_for_more_money_is_a_tradeoff():
    assert verdict(evidence([1] * 30 + [0] * 30, [0] * 30, cost=dollars(0.5, 30)), Margins()) == "tradeoff"


@pytest.fixture
def run_on(serve, write):
    def run(answer, dataset, presets="", **options):
        write("evalkit.toml", PRICED.format(serve(answer).model()) + presets)
        return run_trials(write("d.json", dataset), **options)

    return run


@pytest.mark.slow
def test_a_strategy_that_loses_the_cache_is_not_said_to_save(run_on):
    def answer(request):
        if "batch_tool" in str(request.body):
            return billed(next_message(request, [[batch(*LOOK_UPS)], "ok"]), 10_000)
        return billed(next_message(request, [LOOK_UPS[:1], LOOK_UPS[1:], "ok"]), 10_000, 9_900)

    run = run_on(answer, tasks(60))
    row = run.comparison.iloc[0]
    assert (row.verdict, row.advice) == ("tradeoff", "your_call") and row.cost_usd_diff < 0
    assert row.steady_cost_usd_diff == row.billed_cost_usd_diff == pytest.approx(0.05004)
    assert "$50.04 per 1,000 tasks (488%)" in repr(run).partition("adds")[2] and run.ranking.recommended.all()


@pytest.mark.slow
def test_a_strategy_that_only_saves_money_is_adopted(run_on):
    def answer(request):
        return billed(next_message(request), 1000 if "lean" in str(request.body) else 2000)

    run = run_on(answer, tasks(60), LEAN, strategies=["native", "lean"])
    assert run.comparison.advice[0] == "adopt" and "$6.00 per 1,000 tasks (49%)" in repr(run)
    assert run.ranking.reason[1] == "lean is cheaper."


@pytest.mark.slow
def test_what_failures_cost_is_on_the_bill_too(run_on):
    def answer(request):
        is_lean, is_hard = "lean" in str(request.body), "Task 1" in str(request.body)
        if is_hard:
            return billed("I cannot.", 200_000 if is_lean else 1000)
        return billed(next_message(request), 500 if is_lean else 1000)

    run = run_on(answer, tasks(60), LEAN, strategies=["native", "lean"])
    assert run.comparison.advice[0] != "adopt" and "With the trials that failed, its bill is" in repr(run)


@pytest.mark.parametrize(
    "dataset",
    [tasks(8, system_words=4000), tasks(8, 4000, own_words=900), tasks(8, own_words=900), tasks(8, result_words=900)],
    ids=["a long system text", "and long prompts", "only long prompts", "long results"],
)
def test_a_cold_run_and_a_warm_one_cost_the_same_in_steady_use(run_on, dataset):
    host = CachingHost()
    cold, warm = (run_on(host, dataset, strategies="native", concurrency=1).trials for _ in range(2))
    assert warm.cost_usd.sum() < 0.7 * cold.cost_usd.sum()
    assert warm.steady_cost_usd.tolist() == pytest.approx(cold.steady_cost_usd.tolist(), rel=0.06)
    assert (cold.steady_cost_usd - cold.cost_usd).abs().gt(1e-9).sum() <= 1  # only the very first request was cold


def test_a_repeat_does_not_get_its_own_text_from_the_cache(run_on):
    run = run_on(CachingHost(), tasks(6, 4000, own_words=900), strategies="native", repeats=2, concurrency=1)
    first, second = (run.trials[run.trials.repeat == number].steady_cost_usd.tolist() for number in (1, 2))
    assert second == pytest.approx(first, rel=0.06) and "as in steady use" in repr(run)


@pytest.mark.parametrize("concurrency", [1, 16])
def test_a_new_strategy_is_not_charged_for_warming_its_cache(run_on, concurrency):
    def answer(request):
        is_first = len(request.body["messages"]) == 2
        is_cold = "lean" in str(request.body) and is_first and (concurrency > 1 or not seen)
        seen.extend([True] * is_cold)
        return billed(next_message(request), 5000, 0 if is_cold else 4990)

    seen = []
    run = run_on(answer, tasks(8, 4000), LEAN, strategies=["native", "lean"], concurrency=concurrency, record="c")
    for row in (run.comparison.iloc[0], run_trials(replay="c").comparison.iloc[0]):
        assert row.billed_cost_usd_diff > 0.4 * row.billed_cost_usd_base and row.verdict == "inconclusive"
        assert row.steady_cost_usd_new == pytest.approx(row.steady_cost_usd_base, rel=0.01)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("is_priced", "tokens", "words"),
    [
        (True, lambda task: 300_000 if task < 4 else 1000, "higher here, though that could be chance"),
        (False, lambda task: 9000, "At typical prices its tokens cost"),
        (True, lambda task: None, "gave no token counts"),
    ],
    ids=["a few tasks run away", "no price", "no usage"],
)
def test_fewer_round_trips_are_not_adopted_against_a_bill_that_may_be_higher(serve, write, is_priced, tokens, words):
    def answer(request):
        if "batch_tool" not in str(request.body):
            return billed(next_message(request, [LOOK_UPS[:1], LOOK_UPS[1:], "ok"]), 1000)
        used = tokens(int(re.search(r"Task (\d+)", str(request.body))[1]))
        return billed(next_message(request, [[batch(*LOOK_UPS)], "ok"]), used)

    write("evalkit.toml", (PRICED if is_priced else PRICED.partition("price")[0]).format(serve(answer).model()))
    run = evalkit.run(write("d.json", tasks(60)))
    assert run.comparison.advice[0] == "your_call" and words in repr(run)
