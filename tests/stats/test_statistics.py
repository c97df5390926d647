"""Intervals, verdicts and gates."""

import json
from pathlib import Path

import pytest
from evidence import evidence, lazy_with_batch, look_ups
from harness import run_trials
from hypothesis import given
from hypothesis import strategies as st
from servers import script

from benchmarks import verdict_errors
from evalkit.stats.intervals import MARGIN, SHOWN, MeanDifference, RateDifference
from evalkit.stats.sample_size import cases_to_settle
from evalkit.stats.verdicts import verdict
from evalkit.store.manifest import Margins


@pytest.mark.parametrize(
    ("expected", "accuracy", "trips", "latency"),
    [
        ("same", [0] * 150, [0] * 150, [5] * 150),
        ("worse", [-1] * 20 + [0] * 130, [-3] * 130, None),
        ("worse", [0] * 150, [1] * 150, None),
        ("worse", [-1] * 12, None, None),
        ("tradeoff", [1] * 30 + [0] * 120, [1] * 100, None),
        ("tradeoff", [0] * 150, [-1] * 150, [1] * 150),
        ("better", [1] * 30 + [0] * 120, [0] * 100, None),
        ("better", [0] * 150, [-1] * 150, None),
        ("fewer_trips", [0] * 12, [-2] * 12, None),
        ("fewer_trips", None, [-2] * 150, None),
        ("inconclusive", [0] * 12, [0] * 12, None),
        ("inconclusive", [0], [-5], None),
        ("inconclusive", None, None, None),
    ],
)
def test_verdicts(expected, accuracy, trips, latency):
    assert verdict(evidence(accuracy, trips, latency), Margins()) == expected


def test_equal_differences_are_not_certainty():
    assert MeanDifference.of([-2] * 12).interval(SHOWN) == pytest.approx((-2.306, -1.694), abs=0.001)
    assert RateDifference.of([0] * 12).interval(SHOWN) == pytest.approx((-0.295, 0.295), abs=0.001)
    assert 52 <= cases_to_settle(evidence([0] * 12, [0] * 12), Margins(), 12) <= 58


def test_tangos_interval_agrees_with_mcnemars_test_at_zero():
    """The score test of no difference is McNemar's: (9 - 1) / sqrt(9 + 1) standard errors."""
    from scipy.special import ndtr

    assert RateDifference(50, 9, 1).interval(1 - ndtr(8 / 10**0.5))[0] == pytest.approx(0, abs=1e-6)


@pytest.mark.parametrize(("groups", "worst"), [(5, 0.051), (14, 0.059), (30, 0.053), (52, 0.069)])
def test_how_often_a_loss_as_large_as_the_margin_passes_for_less(groups, worst):
    """Summed over every outcome, for set-ups that disagree on few cases or on most."""
    from scipy.stats import multinomial

    outcomes = [(won, lost, groups - won - lost) for won in range(groups + 1) for lost in range(groups + 1 - won)]
    passing = [each for each in outcomes if RateDifference(groups, *each[:2]).side_of(-0.05, MARGIN) > 0]
    rates = [(gain / 100, (gain + 5) / 100, (95 - 2 * gain) / 100) for gain in range(46)]
    assert max(multinomial.pmf(passing, groups, each).sum() for each in rates) == pytest.approx(worst, abs=0.001)


@given(st.lists(st.sampled_from([-1, -0.5, 0, 1 / 3, 1]), min_size=1, max_size=40))
def test_an_accuracy_interval_holds_its_estimate_and_is_symmetric(differences):
    difference = RateDifference.of(differences)
    low, high = difference.interval(SHOWN)
    assert -1 <= low <= difference.mean <= high <= 1 and low < high
    assert RateDifference.of([-each for each in differences]).interval(SHOWN) == pytest.approx((-high, -low), abs=1e-6)


@pytest.mark.parametrize("cases", [12, 30, 150])
@pytest.mark.slow
def test_error_rates_in_a_small_seeded_simulation(cases):
    for scenario in verdict_errors.SCENARIOS:
        rates = verdict_errors.simulate(scenario, cases, runs=300)
        assert min(rates["accuracy covered"], rates["round trips covered"]) >= 0.93, scenario.name
        assert not scenario.identical or rates["called different"] <= 0.05


def test_a_model_that_gives_up_early_is_never_better(serve, write):
    run = run_trials(write("d.json", look_ups(60)), models=serve(lazy_with_batch).model())
    assert run.comparison["verdict"][0] == "worse" and run.summary["round_trips"].isna().tolist() == [False, True]


@pytest.mark.slow
def test_giving_up_on_unchecked_cases_cannot_borrow_accuracy_from_checked_ones(serve, write):
    dataset = look_ups(30, steps=None)
    dataset["cases"] += [{"id": f"k{n}", "prompt": "control", "answer": ["ok"]} for n in range(60)]
    server = serve(lambda request: (script("ok") if "control" in str(request.body) else lazy_with_batch)(request))
    assert run_trials(write("d.json", dataset), models=server.model()).comparison["verdict"][0] == "fewer_trips"


def test_skipping_optional_calls_is_not_credited_to_batching(serve, write):
    row = run_trials(
        write("d.json", look_ups(60, optional=True)), models=serve(lazy_with_batch).model()
    ).comparison.iloc[0]
    assert row[["verdict", "credited_round_trips_diff", "round_trips_saved_by_skipping"]].tolist() == [
        "inconclusive",
        0,
        3,
    ]
    assert "skips optional calls" in row["summary"] and "latency" not in row["summary"]
    assert row["reverse_verdict"] == "worse"  # making them, one at a time, does cost round trips


def test_unchecked_trials_that_stop_finishing_are_worse(serve, write):
    server = serve(lambda request: script([("get", {})] if "batch_tool" in str(request.body) else "ok")(request))
    run = run_trials(write("d.json", look_ups(12, steps=None)), models=server.model(), max_turns=2)
    assert run.comparison["verdict"][0] == "worse" and "fails to finish" in run.comparison["summary"][0]


@pytest.mark.slow
def test_repeats_and_near_duplicates_add_no_samples(write):
    def row(dataset, repeats):
        return run_trials(write("d.json", dataset), models="openai:one-at-a-time@sim", repeats=repeats).comparison.iloc[
            0
        ]

    assert row(look_ups(6), 1)["round_trips_low"] == row(look_ups(6), 10)["round_trips_low"]
    assert row(look_ups(60, group="one"), 1)[["groups", "verdict"]].tolist() == [1, "inconclusive"]


def test_pass_k_is_the_share_of_cases_that_never_failed():
    run = run_trials(models="openai:sloppy@sim", tags="quick", strategies="native", repeats=4)
    summary = run.summary.iloc[0]
    assert (
        summary["pass_k"] == run.trials.groupby("case")["correct"].all().mean() < summary["accuracy"]
        and summary["k"] == 4
    )


@pytest.fixture
def run_as(cli, write):
    def run(behaviour, out, *more):
        write("evalkit.toml", f'[models.m]\nmodel = "openai:{behaviour}@sim"')
        cli("run", "-s", "native", "--out", out, *(more or ("--tag", "quick")))
        return out

    return run


def test_compare_fails_on_worse_and_names_the_cases(cli, run_as):
    outcome = cli("compare", run_as("parallel", "a", "--limit", "20"), run_as("stubborn", "b", "--limit", "20"))
    assert outcome.code == 1 and "month-end-invoices: round trips 2 → 4" in outcome.text
    assert cli("compare", "b", "a").code == cli("compare", "b", "a", "--fail-on", "any-regression").code == 0


@pytest.mark.slow
def test_a_small_suite_can_be_held_to_more(cli, run_as):
    run_as("parallel", "a", "--tag", "weather", "--limit", "12")
    run_as("sloppy", "b", "--tag", "weather", "--limit", "12")
    assert cli("compare", "a", "b").code == cli("compare", "a", "a", "--fail-on", "any-regression").code == 0
    assert (
        cli("compare", "a", "b", "--fail-on", "any-regression").code
        == cli("compare", "a", "a", "--fail-on", "inconclusive").code
        == 1
    )


@pytest.mark.slow
def test_what_is_missing_never_passes_a_gate(cli, run_as):
    run_as("parallel", "a")
    assert cli("compare", "a", run_as("parallel", "fewer", "--case", "three-cities")).code == 3
    assert cli("compare", "a", run_as("parallel", "other", "--case", "five-cities")).code == 2
    cli("run", "-m", "gemini@sim", "-s", "native", "--tag", "quick", "--out", "renamed")
    assert (
        cli("compare", "a", "renamed").code == 2 and cli("compare", "a", "renamed", "--pair", "m=gemini@sim").code == 0
    )
    lines = Path(run_as("parallel", "b"), "trials.jsonl").read_text().splitlines()
    Path("b/trials.jsonl").write_text(
        "\n".join([json.dumps(json.loads(lines[0]) | {"status": "error", "detail": "down"}), *lines[1:]]) + "\n"
    )
    assert cli("compare", "a", "b").code == cli("compare", "b", "a").code == 3


def test_require(unpriced, cli):
    common = ("run", "-m", "openai:one-at-a-time@sim", "--tag", "quick", "--require", "accuracy>=90%", "--require")
    assert cli(*common, "excess_round_trips<=0.2", "-s", "batch").code == 0
    outcome = cli(*common, "excess_round_trips<=0.2")
    assert outcome.code == 1 and "under native" in outcome.text
    outcome = cli(*common, "cost_usd<=100")
    assert outcome.code == 1 and "cost_usd is empty" in outcome.text
