"""Advice, the ranking, and the sentences that a report opens with."""

import itertools
from pathlib import Path

import pytest
from evidence import evidence, lazy_with_batch, look_ups
from harness import run_trials
from hypothesis import given
from hypothesis import strategies as st
from places import TESTS
from servers import Response, error, script

import evalkit
from benchmarks import false_winners, verdict_errors
from evalkit.stats.intervals import SHOWN, shared_tails
from evalkit.stats.verdicts import advice, verdict
from evalkit.store.manifest import Margins

AGENTS_CASSETTES = next((TESTS / "format_2").glob("agent*cassettes"))
ONE_BY_ONE = [[("get", {"n": n})] for n in range(3)]


@pytest.mark.parametrize(
    ("expected", "accuracy", "trips", "latency"),
    [
        ("adopt", [0] * 150, [-1] * 150, None),
        ("adopt", [1] * 30 + [0] * 120, [0] * 100, None),
        ("keep", [0] * 150, [2, -2] * 7 + [0] * 136, None),
        ("keep", [-1] * 30 + [0] * 120, [-3] * 120, None),
        ("your_call", [0] * 150, [-1] * 150, [1] * 150),
        ("your_call", [0] * 12, [-2] * 12, None),
        ("more_cases", [0] * 6, [0] * 6, None),
        ("more_cases", [1] * 7 + [-1] + [0] * 142, [0] * 142, None),
    ],
)
def test_advice(expected, accuracy, trips, latency):
    found = evidence(accuracy, trips, latency)
    assert advice(found, verdict(found, Margins())) == expected


@pytest.mark.slow
def test_the_common_outcomes_at_150_cases():
    steady, saves, falls = (
        verdict_errors.simulate(each, 150, runs=400)
        for each in (verdict_errors.STEADY, verdict_errors.SAVES, verdict_errors.FALLS)
    )
    assert steady["keep"] >= 0.9 and saves["adopt"] >= 0.9 and falls["adopt"] == 0


@pytest.mark.slow
@pytest.mark.parametrize("cases", [3, 5, 8, 150])
@pytest.mark.parametrize("shape", [(2, 1), (6, 1), (3, 2)])
def test_a_whole_report_rarely_calls_identical_set_ups_different(shape, cases):
    assert verdict_errors.false_alarms(*shape, runs=600, cases=cases) <= 0.05


def test_three_equal_savings_could_be_chance_and_four_are_shown(cli, write):
    three, four = (write(f"{size}.json", look_ups(size)) for size in (3, 4))
    few, enough = (run_trials(each, models="openai:one-at-a-time@sim") for each in (three, four))
    assert (few.comparison.verdict[0], enough.comparison.verdict[0]) == ("inconclusive", "fewer_trips")
    assert "too little to compare their speed and cost. It saved 2.0 round trips here, which could be" in repr(few)
    assert "at least 4 independent samples, and this has 3" in cli("run", three, "-m", "openai@sim", "--dry-run").text


@given(st.integers(1, 12), st.integers(1, 8))
def test_the_comparisons_of_a_report_share_one_chance_of_a_false_alarm(models, strategies):
    against, pairs = models * (strategies - 1), len(list(itertools.combinations(range(models * strategies), 2)))
    first, other = shared_tails(against, models * strategies)
    assert min(first, other) > 0 and first * against + other * (pairs - against) <= SHOWN + 1e-12


@pytest.mark.slow
@pytest.mark.parametrize("scenario", [verdict_errors.STEADY, verdict_errors.NOISY, verdict_errors.SAVES])
def test_cases_needed_survives_being_followed(scenario):
    given, settled = verdict_errors.followed(scenario, 12, runs=50)
    assert given >= 25 and settled >= 0.8


def test_a_handful_of_cases_is_too_little_to_estimate_from(write):
    few, more = (
        run_trials(write("d.json", look_ups(size)), models="openai:one-at-a-time@sim").comparison for size in (2, 12)
    )
    assert few.cases_needed.isna().all() and "too little" in few.summary[0]
    assert (
        52 <= more.cases_needed_low[0] < more.cases_needed[0] and f"{more.cases_needed_low[0]} to " in more.summary[0]
    )


def refusing_the_batch_tool(request):
    if "batch_tool" in str(request.body):
        return Response(['{"error": {"message": "nested schemas are not supported"}}'], status=400)
    return script(*ONE_BY_ONE, "ok")(request)


def test_a_refused_strategy_is_unscored_in_the_hosts_words(serve, write):
    run = run_trials(write("d.json", look_ups(12)), models=serve(refusing_the_batch_tool).model())
    assert run.comparison.advice[0] == "unscored" and "nested schemas are not supported" in run.comparison.cause[0]
    assert run.ranking[["strategy", "recommended"]].values.tolist() == [["native", True], ["batch", False]]
    assert run.ranking["rank"].isna().tolist() == [False, True]


def recommended(run):
    return run.ranking[run.ranking.recommended][["model", "strategy"]].values.tolist()


def test_what_quits_early_or_solves_nothing_is_not_recommended(serve, write):
    dataset, model = write("d.json", look_ups(12)), serve(lazy_with_batch).model()
    assert recommended(run_trials(dataset, models=model)) == [[model, "native"]]
    assert recommended(run_trials(dataset, models=model, strategies="batch")) == []


@pytest.mark.slow
def test_what_the_host_mostly_rejects_is_neither_adopted_nor_recommended(serve, write):
    dataset = look_ups(130)
    for case in dataset["cases"][:60]:
        case["prompt"] = "easy"

    def answer(request):
        if "batch_tool" in str(request.body) and "easy" in str(request.body):
            return script([call for message in ONE_BY_ONE for call in message], "ok")(request)
        return refusing_the_batch_tool(request)

    run = run_trials(write("d.json", dataset), models=serve(answer).model(), concurrency=1, max_retries=0)
    assert run.comparison.advice[0] == "keep" and "batch" not in dict(recommended(run)).values()


def test_equal_models_are_tied_and_a_slow_one_comes_after_them(write, unpriced):
    models = ["openai:one-at-a-time@sim", "openai:parallel@sim", "anthropic:parallel@sim"]
    ranking = run_trials(write("d.json", look_ups(30)), models=models, strategies="native").ranking
    assert ranking["rank"].tolist() == [1, 1, 3] and ranking.recommended.tolist() == [True, True, False]
    assert ranking.model[2] == models[0] and "faster" in ranking.reason[2]


PRICED = '[models.m]\nmodel = "openai:one-at-a-time@sim"\nprice = { input = 3, output = 15 }'


def test_every_form_opens_with_the_same_advice_and_its_figures(cli, write):
    write("evalkit.toml", PRICED)
    printed = cli("run", write("d.json", look_ups(60)), "-m", "m", "--out", "r").text
    run = evalkit.load("r")
    row = run.comparison.iloc[0]
    said = (
        "Simulated: batch against native, with the model m, on 60 cases from d.",
        "Adopt batch.",
        f"saves 2.0 round trips (50%), {-row.latency_s_diff:.2f} s",
        f"{-1000 * row.steady_cost_usd_diff:.2f} per 1,000 tasks",
        "60 of 60 right",
        "used the batch tool in 60 of 60 trials",
    )
    pages = [(run.path / name).read_text(encoding="utf-8") for name in ("report.md", "report.html")]
    for text in (printed, *pages, run._repr_html_(), repr(run)):
        assert [each for each in said if each not in text.partition("Minimum")[0]] == []


def test_what_was_not_scored_or_checked_says_so_wherever_a_score_would_be(serve, write):
    model = serve(refusing_the_batch_tool).model()
    run = evalkit.run(write("d.json", look_ups(4, steps=None)), models=model)
    markdown, page = ((run.path / name).read_text(encoding="utf-8") for name in ("report.md", "report.html"))
    assert "batch could not be compared with native." in markdown and "nested schemas" in markdown.partition("|")[0]
    assert "| native | unchecked |" in markdown and "| batch | not scored |" in markdown
    assert "inconclusive" not in markdown and "100%" not in markdown and "no minimum known" in page


def test_a_report_on_nothing_solved_recommends_nothing(serve, write):
    run = evalkit.run(write("d.json", look_ups(12)), models=serve(script("ok")).model())
    assert "Nothing can be recommended. No trial was correct." in repr(run)


@pytest.mark.slow
def test_many_set_ups_open_with_a_pick_and_a_line_for_each_model(write, unpriced):
    models = ["openai:one-at-a-time@sim", "anthropic:stubborn@sim", "gemini:stubborn@sim"]
    run = evalkit.run(write("d.json", look_ups(60)), models=models, strategies=["native", "batch", "nudge", "serial"])
    _, _, lead, *advice = repr(run).splitlines()
    assert lead.startswith(f"Use {models[0]}") and sum(line.startswith(tuple(models)) for line in advice) == 3
    assert "| anthropic:stubborn@sim | keep native | keep native | keep native |" in (run.path / "report.md").read_text(
        encoding="utf-8"
    )


def test_what_has_no_rank_comes_last_and_is_never_the_next_best(write):
    models = ["gemini:stubborn@sim", "openai:parallel@sim"]
    run = run_trials(write("d.json", look_ups(30)), models=models, strategies=["native", "serial"])
    assert run.ranking["rank"].isna().tolist() == [False, False, False, True]
    assert "gemini:stubborn@sim with native got 30" in repr(run) and "takes fewer round trips." in repr(run)


ALL_AT_ONCE = [call for message in ONE_BY_ONE for call in message]


def numbered(count):
    dataset = look_ups(count)
    for number, case in enumerate(dataset["cases"]):
        case["prompt"] = f"task {number}."
    return dataset


def failing(native, batch):
    """A model that gives up on the first so many cases, under each strategy."""

    def answer(request):
        body = str(request.body)
        gives_up = any(f"task {number}." in body for number in range(batch if "batch_tool" in body else native))
        return script(*[] if gives_up else [ALL_AT_ONCE], "ok")(request)

    return answer


def test_a_gap_that_could_be_chance_is_stated_and_picks_no_model(compare_models):
    opening = repr(compare_models(numbered(14), ["native", "batch"], a=failing(9, 9), b=failing(12, 12)))
    assert "No model is clearly ahead." in opening and "b with native got 2 of 14 right" in opening
    assert "b with native could still be up to" in opening
    assert opening.count("batch offers one tool") == 1


@pytest.mark.parametrize(("cases", "is_in_doubt"), [(20, True), (60, False)])
def test_a_pick_for_speed_says_what_it_could_cost_in_accuracy(write, cases, is_in_doubt):
    models = ["openai:one-at-a-time@sim", "openai:parallel@sim"]
    opening = repr(run_trials(write("d.json", look_ups(cases)), models=models, strategies="native"))
    assert f"Use {models[1]}. {models[1]} got {cases} of {cases} right" in opening
    assert ("less accurate" in opening) == (f"{models[1]} could still be up to 11.9 perc" in opening) == is_in_doubt


def test_a_small_run_does_not_recommend_a_model_that_mostly_quits(compare_models):
    run = compare_models(numbered(5), quitter=failing(4, 4), good=script(*ONE_BY_ONE, "ok"))
    assert recommended(run) == [["good", "native"]] and run.ranking.reason[1] == "good with native is more accurate."


@pytest.mark.slow
def test_the_opening_rarely_picks_one_of_several_identical_models():
    assert false_winners.rates(models=4, strategies=1, cases=12, reports=40)["Any of these"] <= 0.05


def test_models_that_ran_different_cases_say_so_and_the_best_tested_comes_first(cli):
    for out, model, limit in (("a", "anthropic@sim", 3), ("b", "openai@sim", 6)):
        evalkit.run(models=model, limit=limit, out=out)
    text = cli("report", "a", "b", "--out", "both").text
    advised = [line.partition(":")[0] for line in repr(evalkit.load("both")).splitlines() if "@sim: " in line]
    assert "Not every model ran them all (as few as 3)" in text and advised == ["openai@sim", "anthropic@sim"]


def with_unchecked(checked, unchecked):
    dataset = look_ups(checked)
    dataset["cases"] += [{"id": f"u{n}", "prompt": "open-ended"} for n in range(unchecked)]
    return dataset


def test_a_model_that_does_not_finish_unchecked_cases_is_not_recommended(compare_models):
    def quitter(request):
        return script(*([ALL_AT_ONCE] * 9 if "open-ended" in str(request.body) else [ALL_AT_ONCE, "ok"]))(request)

    run = compare_models(with_unchecked(12, 12), quitter=quitter, good=script(*ONE_BY_ONE, "ok"))
    assert recommended(run) == [["good", "native"]] and "finishes more" in run.ranking.reason[1]


def test_giving_up_on_unchecked_cases_is_not_in_the_stated_gain(compare_models):
    def answer(request):
        if "batch_tool" not in str(request.body):
            return script(*ONE_BY_ONE, "ok")(request)
        return script(*[] if "open-ended" in str(request.body) else [ALL_AT_ONCE[:2], ALL_AT_ONCE[2:]], "ok")(request)

    run = compare_models(with_unchecked(12, 24), ["native", "batch"], m=answer)
    assert "On an average checked task, batch saves 1.0 round trips (25%)" in repr(run)


def test_errors_are_named_beside_the_score_that_they_flatter(compare_models):
    dataset = look_ups(20)
    for case in dataset["cases"][::4]:
        case["prompt"] = "hard"

    def answer(request):
        is_down = "hard" in str(request.body) and "batch_tool" in str(request.body)
        return error(503) if is_down else script(ALL_AT_ONCE, "ok")(request)

    opening = repr(compare_models(dataset, ["native", "batch"], m=answer))
    assert "15 of 15 right" in opening and "Only 15 of the 20 trials of batch could be scored: HTTP 503" in opening


def test_a_simulated_model_is_not_recommended_because_the_real_one_is_down(serve, write):
    models = [serve(refusing_the_batch_tool).model(), "openai@sim"]
    assert recommended(run_trials(write("d.json", look_ups(3)), models=models, strategies="batch")) == []


def test_models_with_no_case_in_common_are_not_called_tied(cli):
    for out, model, tag in (("a", "openai@sim", "three-cities"), ("b", "gemini@sim", "five-cities")):
        evalkit.run(models=model, cases=tag, strategies="native", out=out)
    assert "shares no checked case" in cli("report", "a", "b", "--out", "both").text
    assert recommended(evalkit.load("both")) == []


def test_fewer_round_trips_for_many_more_tokens_is_your_call_though_there_is_no_price(write, unpriced):
    dataset = look_ups(60)
    dataset["tools"] += [{"name": f"get_other_{n}", "description": "Unused."} for n in range(60)]
    for case in dataset["cases"]:
        case["steps"] = case["steps"][:2]
    run = run_trials(write("d.json", dataset), models="openai:one-at-a-time@sim", strategies=["native", "list"])
    assert run.comparison.advice[0] == "your_call" and len(recommended(run)) == 2
    assert run.comparison.input_tokens_diff[0] > 0 and "but adds" in repr(run) and "input tokens (" in repr(run)


def test_a_saving_is_also_given_case_by_case_where_groups_change_it(write):
    dataset = look_ups(30)
    for case in dataset["cases"][:18]:
        case |= {"group": "alike", "steps": case["steps"][:1]}
    opening = repr(run_trials(write("d.json", dataset), models="openai:one-at-a-time@sim"))
    assert "saves 1.8 round trips" in opening and "Counting every case, it saves 0.8 round trips" in opening


def test_a_run_says_what_it_did_not_check_and_where_to_see_a_failure(cli, write):
    calls_only = cli("run", write("d.json", look_ups(1)), "-m", "openai@sim").text
    assert "Only the calls were checked" in calls_only and "Incorrect" not in calls_only
    sloppy = cli("run", "-m", "openai:sloppy@sim", "--tag", "quick", "--out", "r").text
    assert "Missing: a required call was never made." in Path("r/report.md").read_text(encoding="utf-8")
    assert "Only the calls" not in sloppy and "To see why: evalkit show r " in sloppy


def test_a_replay_without_the_agent_says_that_it_did_not_run():
    assert "Your agent was not run" in repr(run_trials(replay=AGENTS_CASSETTES))


def test_a_difference_with_no_range_says_why(write):
    run = evalkit.run(write("d.json", look_ups(3)), models="openai:one-at-a-time@sim")
    assert "-2.00 (too few cases)" in (run.path / "report.html").read_text(encoding="utf-8")
    assert "They solved 3 cases in common" in repr(run) and "Allowing for chance, batch could still" in repr(run)


@pytest.mark.parametrize(("other", "tied", "picked"), [("parallel", 2, 0), ("stubborn", 0, 1)])
def test_the_ranking_tells_a_tie_from_a_pick(write, unpriced, other, tied, picked):
    models = ["openai:parallel@sim", f"anthropic:{other}@sim"]
    run = evalkit.run(write("d.json", look_ups(12)), models=models, strategies="native")
    page = (run.path / "report.md").read_text(encoding="utf-8")
    assert (page.count("Tied: none is shown"), page.count("Recommended.")) == (tied, picked)


def test_a_model_that_had_easier_cases_is_also_scored_on_those_that_all_ran(cli, serve, write):
    for name, limit in (("few", 4), ("all", 10)):
        write("evalkit.toml", f'[models.{name}]\nmodel = "{serve(failing(3, 3)).model()}"\n')
        evalkit.run(write("d.json", numbered(10)), strategies="native", limit=limit, out=name)
    cli("report", "few", "all", "--out", "both")
    both, alone = (Path(name, "report.md").read_text(encoding="utf-8").replace("\\", "") for name in ("both", "all"))
    assert both.count("On 4 shared cases") == both.count("70% (7/10) | 25% (1/4)") == 2
    assert "shared cases" not in alone


def test_a_tie_between_a_cheap_model_and_an_accurate_one_gives_the_figures_of_each(write):
    priced = '[models.{}]\nmodel = "openai:{}@sim"\nprice = {{ input = {}, output = 1 }}\n'
    write("evalkit.toml", priced.format("cheap", "sloppy", 1) + priced.format("dear", "parallel", 9))
    run = run_trials(strategies="native", limit=12)
    lead = repr(run).splitlines()[2]
    assert lead.startswith("No model is clearly ahead.") and run.ranking.correct.nunique() == 2
    for row in run.ranking.itertuples():
        assert f"{row.model} got {row.correct} of 12" in lead and f"${1000 * row.cost_per_correct_usd:.2f} per" in lead


def test_a_models_note_comes_before_the_advice_and_says_whose_it_is(cli, write):
    write("evalkit.toml", PRICED + '\nnote = "Quantized."\n' + PRICED.replace("models.m", "models.n"))
    dataset = write("d.json", look_ups(2))
    assert "from d. m: Quantized.\n" in repr(evalkit.run(dataset))
    assert "from d. Quantized.\n" in repr(evalkit.run(dataset, models="m", out="r"))
    assert cli("compare", "r", "r").text.count("Quantized.") == 1


@pytest.mark.parametrize(("failures", "warns"), [(2, False), (3, True)])
def test_a_report_warns_where_even_the_best_fails_most_cases(compare_models, failures, warns):
    run = compare_models(numbered(4), a=failing(4, 4), b=failing(failures, failures))
    assert ("No set-up got half of its checked trials right" in repr(run)) == warns


@pytest.mark.parametrize(("model", "times"), [("parallel", 1), ("stubborn", 0)])
def test_keep_says_where_there_is_no_waste_to_remove(write, model, times):
    run = run_trials(
        write("d.json", look_ups(16)), models=f"openai:{model}@sim", strategies=["native", "batch", "list"]
    )
    assert set(run.comparison.advice) == {"keep"} and repr(run).count("native already takes the fewest") == times
