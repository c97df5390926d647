"""What counts as stating a fact, and as passing an argument."""

import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evalkit.matching.facts import unstated
from evalkit.matching.matchers import check_form, matches


def celsius(number):
    return {"$number": number, "$unit": "°C"}


def pair(label, value):
    return {"$pair": [label, value]}


def optional(value):
    return {"$optional": value}


DAYS = {"$number": 39, "$unit": "days"}
MAY, JUNE = {"$date": "2025-05-01"}, {"$date": "2025-06-20"}


@pytest.mark.parametrize(
    ("facts", "right", "wrong"),
    [
        (
            [celsius(17)],
            ["17°C", "17 ° C", "17C", "17 degrees", "17 Grad Celsius", "17", r"17^\circ\text{C}", "17. In °F, 63."],
            ["17°F", "17 degrees Fahrenheit", "17 K", "17%", "17 km/h", "17 days", "$17", "In °F: 17", "17/20 °F"],
        ),
        ([celsius(1)], ["one degree", "1°C"], ["one of the coldest"]),
        ([DAYS], ["39 days", "39 more days", "a 39-day wait", "39 Tage", "39"], ["39 weeks", "39 business days"]),
        ([{"$number": 5, "$unit": "EUR"}], ["€5", "5,00 €", "five euros"], ["$5", "5 cents", "5 kg"]),
        ([{"$number": 5, "$unit": "pallets"}], ["5 pallets", "5"], ["5 kg"]),
        ([12], ["12, not 18", "not only 12", "order no 12"], ["It is not 12", "isn't at 12", "18 rather than 12"]),
        ([MAY], ["May 1, which is not a Sunday"], ["not on Thursday, May 1", "1 Mayıs değil", "May 1 or May 2"]),
        ([DAYS], ["39 days, or 5.6 weeks"], ["38, 39 or 40 days", "39, 40 or 41 days", "39 days is wrong"]),
        (["shipped"], ["It has shipped."], ["It has not been shipped.", "It hasn't shipped."]),
        ([{"$not": "refund"}], ["Cancelled.", "There is no refund."], ["Cancelled, with a refund."]),
        ([{"$any_order": ["a1", "b2"]}], ["B2 and A1"], ["A1"]),
        (
            [pair(optional(50), MAY), pair(optional(100), JUNE)],
            ["100 days: June 20. 50 days: May 1.", "May 1 and June 20", "May 1 is 50 days on, and June 20 is 100."],
            ["50 days: June 20. 100 days: May 1.", "June 20 and May 1", "After 100 days it is May 1."],
        ),
        (
            [pair("Oslo", celsius(-4)), pair("Rome", optional(celsius(15)))],
            ["Oslo: -4°C", "Oslo: -4°C, Rome: 15°C", "Oslo is at -4°C, and Rome is above 0°C."],
            ["Oslo: -4°C, Rome: -2°C", "Oslo and Rome: -4°C"],
        ),
        (
            [pair("Paris", celsius(12))],
            ["Paris is at 12°C, up from 9°C.", "Paris is not 18°C, it is 12°C.", "Paris is below 15°C, at 12°C."],
            ["Paris is at 19°C, up from 12°C.", "It is 19°C in Paris, up from 12°C.", "Paris is 12 degrees warmer."],
        ),
        (
            [pair("Oslo", pair("now", 1)), pair("Oslo", pair("later", 2)), pair("Rome", pair("now", 3))],
            ["Oslo: 1 now, 2 later. Rome: 3 now.", "| | Now | Later |\n| Oslo | 1 | 2 |\n| Rome | 3 | 4 |"],
            ["Oslo: 2 now, 1 later. Rome: 3 now.", "| | Now | Later |\n| Rome | 1 | 2 |\n| Oslo | 3 | 4 |"],
        ),
        (
            [pair("A1", "delivered"), pair("B2", "shipped")],
            ["A1 is delivered and B2 shipped.", "Shipped: B2. Delivered: A1.", "A1 and B2 are delivered and shipped."],
            ["A1 is shipped and B2 delivered.", "A1 is not delivered, and B2 is shipped."],
        ),
        (["1,234.50"], ["1234.5", "1.234,50"], ["1234"]),
        (["12,5"], ["12.5"], ["125", "12 and 5"]),
        (["(1,234.50)"], ["-1234.5"], ["1234.5"]),
        (["$1,234.50"], ["1234.5 dollars", "$1234.50"], ["€1,234.50", "1234.5"]),
        (["-$1,234.50"], ["-1234.5 dollars", "-$1234.50"], ["$1,234.50"]),
        (["12,5 %"], ["12.5%"], ["12.5"]),
        (["007"], ["agent 007"], ["7"]),
        (["2025-05-01 00:00:00"], ["On 1 May 2025"], ["2 May 2025"]),
        (["1-May-25"], ["May 1st"], ["May 1, 2026", "May 25"]),
        (["Thursday, May 1, 2025"], ["2025-05-01"], ["Thursday"]),
        (["2025-05-01 09:30:00"], ["May 1 at 9:30 AM"], ["May 1"]),
        (["2:30:00 PM"], ["14:30"], ["2:30 AM"]),
    ],
    ids=lambda value: str(value[0])[:40],
)
def test_right_passes_and_wrong_fails(facts, right, wrong):
    assert [text for text in right + wrong if not unstated(facts, text)] == right


LAYOUTS = [
    "It's warmer in Rome ({}°C) than in Oslo ({}°C), or in Bern ({}°C).",
    "Rome, Oslo and Bern are at {}°C, {}°C and {}°C respectively, so Rome is warmest.",
    "{}°C, {}°C and {}°C in Rome, Oslo and Bern respectively.",
    "{}°C Rome · {}°C Oslo · {}°C Bern",
    "rome / oslo / bern: {}/{}/{} °C",
    "Rome leads at {}°C, followed by {}°C in Oslo and {}°C in Bern.",
    "{}°C in Rome, Oslo {}°C, Bern {}°C",
    "For Rome, Oslo and Bern:\n- {}°C\n- {}°C\n- {}°C",
    "Rome, the warmest, is {}°C ahead of Oslo ({}°C) and Bern ({}°C).",
]


@pytest.mark.slow
@pytest.mark.parametrize("layout", LAYOUTS)
@given(st.lists(st.integers(-30, 45), min_size=3, max_size=3, unique=True))
def test_only_the_right_order_of_values_passes(layout, numbers):
    facts = [pair(city, celsius(number)) for city, number in zip(("Rome", "Oslo", "Bern"), numbers, strict=True)]
    passing = [order for order in itertools.permutations(numbers) if not unstated(facts, layout.format(*order))]
    assert passing == [tuple(numbers)]


@given(st.lists(st.integers(0, 3), min_size=1, max_size=5), st.lists(st.integers(0, 3), max_size=5))
def test_any_order_takes_just_the_same_items(expected, actual):
    assert matches({"$any_order": expected}, actual) == (sorted(expected) == sorted(actual))
    assert matches({"$any_order": expected}, expected[::-1])


NINE = {"$date": "2025-03-13T09:00"}


@pytest.mark.parametrize(
    ("expected", "actual", "result"),
    [
        ({"$any_order": [{"$any_of": [1, 2]}, 1]}, [1, 2], True),
        ({"a": {"$not": "x"}}, {"a": "X"}, False),
        ({"a": {"$not": "x"}}, {"a": "y"}, True),
        ({"a": {"$not": "x"}}, {}, True),
        ({"a": 1}, {"a": 1, "b": None}, True),
        ({"a": 1}, {"a": 1, "b": 0}, False),
        ({"a": {"b": None}}, {"a": {}}, True),
        ({"a": 1}, {"a": None}, False),
        (celsius(34), "Dubai: 34 °C", True),
        (celsius(34), "Dubai: 34 °F", False),
        (NINE, "2025-03-13T11:00:00+02:00", True),
        (NINE, "2025-03-12T23:00:00-10:00", True),
        (NINE, "2025-03-13T09:00:00-05:00", False),
        ({"$date": "2025-03-13T10:00+01:00"}, "2025-03-13T09:00", True),
    ],
)
def test_exact_arguments(expected, actual, result):
    assert matches(expected, actual, exact=True) is result


@pytest.mark.parametrize(
    ("fact", "message"),
    [
        ({"$number": 1, "$unit": 5}, "unit's name"),
        ({"$any_order": "a"}, "takes a list"),
        (pair("a", {"$not": "b"}), "outside it"),
        ({"$not": optional("a")}, "never match"),
    ],
)
def test_a_matcher_that_cannot_work_is_refused(fact, message):
    with pytest.raises(ValueError, match=message):
        check_form(fact, in_answer=True)
