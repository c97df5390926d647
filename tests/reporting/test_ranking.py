"""One report tells one story: the ranking, the opening and the charts follow the verdicts."""

import re

import pytest
from evidence import look_ups
from harness import run_trials
from servers import error, script
from test_advice import ALL_AT_ONCE, ONE_BY_ONE, numbered, recommended, with_unchecked

import evalkit


def section(run, title):
    text = (run.path / "report.md").read_text(encoding="utf-8").partition(f"<summary>{title}")[2]
    rows = [line.split("|")[1:-1] for line in text.partition("</details>")[0].splitlines() if line.startswith("|")]
    return [[cell.strip() for cell in row] for row in rows[2:]]


@pytest.mark.slow
@pytest.mark.parametrize("limit", [20, 60])
def test_a_reader_can_make_the_ranking_from_the_verdicts_on_the_page(limit):
    models = ["openai:parallel@sim", "anthropic:one-at-a-time@sim", "gemini:sloppy@sim", "openai:stubborn@sim"]
    run = evalkit.run(models=models, limit=limit)
    names, *_ = zip(*(rows := section(run, "Each set-up")), strict=True)

    def beats(one, other):
        mine, theirs = rows[one][1 + other], rows[other][1 + one]
        return names[one].endswith("native") if mine == "keep native" else mine == "better" or theirs == "worse"

    left, ranks = set(range(len(rows))), []
    while left:
        unbeaten = {each for each in left if not any(beats(other, each) for other in left)}
        ranks, left = ranks + [len(ranks) + 1] * len(unbeaten), left - unbeaten
    assert ranks == run.ranking["rank"].tolist() and len(set(ranks)) > 2
    rank = run.ranking.set_index(["model", "strategy"])["rank"]
    worse = run.model_comparison[run.model_comparison.verdict == "worse"]
    assert len(worse) and all(rank[r.model, r.strategy] > rank[r.baseline, r.strategy] for r in worse.itertuples())


def test_the_opening_picks_the_model_that_the_other_is_worse_than():
    run = run_trials(models=["openai:parallel@sim", "anthropic:stubborn@sim"], limit=20)
    assert set(run.model_comparison.verdict) == {"worse"} and "Use openai:parallel@sim. Keep native." in repr(run)


def test_a_dearer_model_that_got_more_right_is_not_worse(write):
    priced = '[models.{}]\nmodel = "openai:{}@sim"\nprice = {{ input = {}, output = 1 }}\n'
    write("evalkit.toml", priced.format("cheap", "sloppy", 1) + priced.format("dear", "parallel", 9))
    run = run_trials(strategies="native", limit=24)
    assert run.ranking[["correct", "rank"]].values.tolist() == [[24, 1], [23, 1]]
    assert run.model_comparison.verdict[0] == "inconclusive" and "cheap could still be up to" in repr(run)


def test_trials_that_were_not_scored_are_not_called_unsolved(compare_models):
    def flaky(request):
        return error(503) if re.search(r"task 1?0\.", str(request.body)) else script(ALL_AT_ONCE, "ok")(request)

    opening = repr(compare_models(numbered(20), flaky=flaky, slow=script(*ONE_BY_ONE, "ok")))
    assert "flaky got 18 of 18 right (2 more not scored)" in opening


def test_a_model_whose_rival_has_no_score_is_not_picked(compare_models):
    opening = repr(compare_models(numbered(3), up=script(ALL_AT_ONCE, "ok"), down=lambda request: error(503)))
    assert "up could not be compared with down: 0 of its 3 trials" in opening
    assert "Use up" not in opening


def test_the_chart_shows_the_saving_that_the_sentence_states(compare_models):
    def answer(request):
        if "batch_tool" not in str(request.body):
            return script(*ONE_BY_ONE, "ok")(request)
        return script(*[] if "open-ended" in str(request.body) else [ALL_AT_ONCE[:2], ALL_AT_ONCE[2:]], "ok")(request)

    run = compare_models(with_unchecked(10, 10), ["native", "batch"], m=answer)
    page = (run.path / "report.html").read_text(encoding="utf-8")
    assert "batch, on 10 checked cases</span><span>-1.00 (" in page and "n=20, 10 unchecked" in page
    assert "batch saves 1.0 round trips" in repr(run) and "batch saves 1.0 round trips" in run.comparison.summary[0]


def test_the_page_says_which_faults_make_a_trial_incorrect():
    run = evalkit.run(models="anthropic:one-at-a-time@sim", limit=20, max_turns=2)
    assert "A trial fails with Max turns." in (run.path / "report.html").read_text(encoding="utf-8")


def test_a_tool_that_the_model_never_uses_needs_no_more_cases(write):
    run = run_trials(write("d.json", look_ups(6)), models="openai:stubborn@sim")
    assert run.comparison.advice[0] == "keep" and "in 0 of 6 trials" in repr(run) and "settle" not in repr(run)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("failure", "from_the_start", "advice"),
    [
        (error(400, "This model's maximum context length is 8192 tokens."), False, "keep"),
        (error(400, "This model's maximum context length is 8192 tokens."), True, "keep"),
        (error(400, "Invalid value for messages[2].content."), False, "keep"),
        (error(503), False, "more_cases"),
    ],
)
def test_failures_under_one_strategy_alone_count_against_it(compare_models, failure, from_the_start, advice):
    def answer(request):
        if "batch_tool" not in (body := str(request.body)):
            return script(*ONE_BY_ONE, "ok")(request)
        fails = re.search(r"task \d*[147]\.", body) and (from_the_start or len(request.body["messages"]) > 1)
        return failure if fails else script(ALL_AT_ONCE, "ok")(request)

    run = compare_models(numbered(80), ["native", "batch"], m=answer)
    assert run.comparison.advice[0] == advice and ["m", "native"] in recommended(run)
    assert run.summary.accuracy[1] == (0.7 if advice == "keep" else 1)
