"""Caching that was never asked for, or was lost, and what mending it would save."""

import pytest
from billed_traffic import GPT, SONNET, Traffic, words

RULES, LOOK = words(4000), ("get", {}, "fine")


def found(audit, kind):
    return list(audit.opportunities[audit.opportunities.kind == kind].itertuples())


def test_a_dropped_request_saves_its_reading_where_the_next_one_writes_its_news(audit_of):
    traffic = Traffic("1 and 2", model="claude-haiku-4-5")
    traffic.request(10_000, 0, ("get", {"n": 1}, words(5000)), written=10_000)
    traffic.request(15_000, 10_000, ("get", {"n": 2}, words(5000)), written=5000).request(20_000, 15_000, written=5000)
    assert found(audit_of(traffic), "fan_out")[0].cost_usd == pytest.approx(0.0015)


def uncached(name="a", requests=3, **options):
    traffic = Traffic(name, RULES, {"get": ""}, SONNET, **options)
    for number in range(requests):
        traffic.request(4020 + 20 * number)
    return traffic


def test_no_cache_counts_the_writes_and_what_other_conversations_leave(audit_of):
    (row,) = found(audit_of(uncached()), "no_cache")
    assert row.cost_usd == pytest.approx((4020 + 4040) * 2.7e-6 - 4060 * 0.75e-6) and "abc abc" in row.detail
    (row,) = found(audit_of(*(uncached(str(n), 1, start=10 * n) for n in range(3))), "no_cache")
    assert row.cost_usd == pytest.approx(2 * 4015 * 2.7e-6 - 4030 * 0.75e-6, rel=0.01)


def test_no_cache_is_not_advised_where_it_would_cost_more_or_cannot_work(audit_of):
    assert not found(audit_of(*(uncached(str(n), 1, start=900 * n) for n in range(3))), "no_cache")
    assert not found(audit_of(Traffic(model=SONNET).request(900).request(920).request(940)), "no_cache")
    assert not found(
        audit_of(Traffic(model=GPT).request(4000, None).request(4020, None).request(4040, None)), "no_cache"
    )


def with_a_clock(model=GPT, written=0, line="Time: 10:0{}"):
    traffic = Traffic(model=model, tools={"get": ""})
    for number in range(3):
        traffic.system = f"Be brief.\n{line.format(number)}\n{RULES}"
        traffic.request(4020 + 20 * number, written=written and 4020 + 20 * number)
    return traffic


@pytest.mark.parametrize(("model", "written", "extra"), [(GPT, 0, 2 * 3968 * 1.5e-6), (SONNET, 1, 8060 * 3.45e-6)])
def test_a_break_shows_the_first_text_that_changed(audit_of, model, written, extra):
    (row,) = audit_of(with_a_clock(model, written)).opportunities.itertuples()
    assert (row.kind, row.confidence, row.cause) == ("cache_break", "likely", "line 2 of the system prompt")
    assert row.detail == '"Time: 10:00" became "Time: 10:01".' and row.cost_usd == pytest.approx(extra)


def test_a_clock_and_no_marks_are_one_fix(audit_of):
    (row,) = audit_of(with_a_clock(SONNET)).opportunities.itertuples()
    assert row.kind == "no_cache" and "Caching alone would cost more" in row.fix and "10:01" in row.detail


def test_a_secret_that_changes_is_not_shown(audit_of):
    line = "x" * 45 + " sk-ant-api03-{}" + "Zq8Lm2Xw9Rt4" * 8
    assert found(audit := audit_of(with_a_clock(line=line)), "cache_break")[0].detail.endswith('[REDACTED-2]".')
    assert not any("Zq8L" in path.read_text() for path in audit.path.iterdir())


def test_a_name_in_the_prompt_breaks_the_cache_between_conversations(audit_of):
    names = ("Ann", "Bo", "Cy")
    audit = audit_of(
        *(Traffic(n, f"For {n}.\n{RULES}", {"get": ""}, start=9 * i).request(4020) for i, n in enumerate(names))
    )
    (row,) = found(audit, "cache_break")
    assert row.conversations == 2 and row.cost_usd == pytest.approx(2 * 3968 * 1.5e-6)


def edit_the_prompt(traffic):
    traffic.messages[0]["content"] += " It is 10:01."


@pytest.mark.parametrize(
    ("change", "cause", "confidence", "detail"),
    [
        (lambda each: vars(each).update(clock=4000), "idle time", "possible", "A pause of 67 minutes."),
        (lambda each: vars(each).update(model="gpt-4o"), "another model", "possible", "gpt-4.1 became gpt-4o."),
        (lambda each: each.tools.update(put=""), "the tool put", "possible", "Added put."),
        (edit_the_prompt, "an edit to an earlier message", "likely", '"Help a." became "Help a. It is 10:01.".'),
        (lambda each: None, "something that the trace does not show", "possible", ""),
    ],
)
def test_each_cause(audit_of, change, cause, confidence, detail):
    change(traffic := Traffic(system=RULES, tools={"get": ""}).request(4020).request(4040, 3968))
    (row,) = found(audit_of(traffic.request(4075)), "cache_break")
    assert (row.cause, row.confidence, row.detail, row.example_turn) == (cause, confidence, detail, 3)


def with_a_window(kept):
    """Each result is 1,000 tokens, and only the latest are kept."""
    traffic = Traffic(system=RULES, tools={"get": ""}, model=SONNET)
    for number in range(40):
        del traffic.messages[1 : -2 * kept]
        size, read = 4020 + 1020 * min(number, kept), 3000 + 1020 * number if 0 < number <= kept else 4000
        traffic.request(size, read, ("get", {"n": number}, words(1000, f"{number:03}")), written=size - read)
    return traffic


def test_trimming_is_waste_only_where_it_raises_the_bill(audit_of):
    (row,) = found(audit := audit_of(with_a_window(10)), "cache_break")
    whole = sum((3000 + 1020 * number) * 0.3e-6 + 1020 * 3.75e-6 for number in range(1, 40)) + 0.0013 + 400 * 15e-6
    assert row.cause == "a trimmed history" and row.cost_usd == pytest.approx(
        audit.trials.cost_usd[0] - whole, rel=0.02
    )
    assert not found(audit_of(with_a_window(1)), "cache_break")


def test_a_cache_that_works_has_no_finding(audit_of):
    assert audit_of(
        Traffic(system=RULES).request(4020, 0, LOOK).request(4140, 3968).request(4160, 4096)
    ).opportunities.empty


def test_a_window_over_plain_chat_is_trimming_and_not_an_edit(audit_of):
    traffic = Traffic(system=RULES, tools={"get": ""})
    for number in range(40):
        traffic.messages[-1]["content"] = words(200, f"{number:03}")
        del traffic.messages[:-5]
        traffic.request(4220 + 220 * min(number, 2), 3968)
    assert audit_of(traffic).opportunities.empty
