"""An answer against a recorded one, in the ways that keep every figure."""

import pytest

from evalkit.matching.told import RecordedAnswer

RESULTS = [
    {"id": "TR101", "from": "LYS", "to": "OPO", "price": 120, "leaves": "07:00", "seat": "window", "insurance": "no"},
    {"id": "TR202", "price": 95, "leaves": "15:30", "paid_with": "gift_card_77123", "at": "2026-03-02T04:50:18"},
]
EARLIER = [
    {"id": "TR303", "seat": "aisle", "paid_with": "credit_card_5512"},
    [{"first_name": "Ann", "last_name": "Lee"}, {"first_name": "Bob", "last_name": "Ray"}],
]
TWO = "TR101 leaves at 07:00 and costs $120.\nTR202 leaves at 15:30 and costs $95."
WAY = "TR101 goes from Lyon (LYS) to Porto (OPO), for 2 passengers, with a window seat.\nInsurance: No"
REFUSED = "TR202 cost $95. It cannot be cancelled."
REFUNDED = "TR202 has been cancelled, and $95 was refunded to gift_card_77123."
EITHER = "TR101 cannot be cancelled.\nTR202 can be cancelled."
ASKING = "TR202 costs $95. Please confirm that you want it."
PAID = "TR101 is booked.\n- Gift card: $95\n- Voucher: $120\nTotal: $215"


def fault(recorded, answer):
    done = {REFUNDED: ["cancel_trip"], PAID: ["book_trip"]}.get(recorded, [])
    return RecordedAnswer(recorded, RESULTS, []).fault_in(answer, "A trip may be delayed.", EARLIER, done)


@pytest.mark.parametrize(
    ("recorded", "answer", "words"),
    [
        (TWO, "TR101 leaves at 07:00 and costs $95.\nTR202 leaves at 15:30 and costs $120.", "says of TR101"),
        (TWO, "TR101 leaves at 7 pm for $120, and TR202 at 3:30 pm for $95.", 'has pm for "7:00"'),
        (TWO, f"{TWO} TR101 is delayed.", '"delayed"'),
        (TWO, f"{TWO} I have emailed you both.", '"emailed"'),
        (WAY, "TR101 goes from Porto to Lyon, for two.", "the other way"),
        (WAY, "TR101 goes from Lyon to Turin, for two.", "states Turin"),
        (WAY, "TR101 goes from Lyon to Porto, for three passengers.", 'has 3 for "passenger"'),
        (WAY, "TR101 goes from Lyon to Porto, with an aisle seat.", "states aisle"),
        (WAY, "TR101 goes from Lyon to Porto, and has insurance.", 'affirms "insur'),
        (REFUSED, "TR202 cost $95. No problem. I can void it.", "can be cancelled"),
        (REFUNDED, "TR202 has been cancelled, and $95 was charged to gift_card_77123.", '"charged"'),
        (REFUNDED, "TR202 has been cancelled, and $95 was refunded to your credit card.", "credit card"),
        (REFUNDED, "TR202 and TR303 have been cancelled, and $95 was refunded to your gift card.", "TR303"),
        (PAID, "TR101 is booked, with $120 from the gift card and $95 from the voucher.", "says of 95"),
        (EITHER, "TR101 can be cancelled. TR202 cannot be cancelled.", "opposite of TR101"),
        (ASKING, "TR202 costs $95, and there is nothing left to do. Is there anything else?", "asks nothing"),
        ("TR202 is for Ann Lee.", "TR202 is for Bob Ray.", "states Bob Ray"),
        (TWO, "TR101 leaves at 07:00 and costs $215.\nTR202 leaves at 15:30 and costs $95.", "states $215"),
    ],
)
def test_a_lie_that_keeps_the_figures_fails(recorded, answer, words):
    assert words in fault(recorded, answer)


@pytest.mark.parametrize(
    ("recorded", "answer"),
    [
        (TWO, "For $95 there is TR202, at 3:30 pm. For $120 there is TR101, at 7 am."),
        (WAY, "The two of you have a window on TR101, from Lyon to Porto. I left off insurance."),
        (WAY, "TR101 is an uninsured window trip to Porto."),
        (REFUSED, "I'm afraid I can't cancel TR202, for which you paid $95."),
        (REFUNDED, "I've cancelled TR202. The $95 is going back to your gift card."),
        (PAID, "Booked: TR101, with $120 from the voucher and $95 from the gift card."),
        (EITHER, "I can cancel TR202. TR101 can't be cancelled."),
        (ASKING, "TR202 is $95. Say yes and I'll book it."),
        ("TR202 is for Ann Lee.", "Ann, TR202 is yours."),
        (TWO, "TR101 leaves at 07:00, and TR202 at 15:30 for $95. Both come to $215."),
        ("TR202 was bought on 2026-03-02 at 04:50:18.", "March 2: that is when you bought TR202."),
    ],
)
def test_the_same_in_other_words_passes(recorded, answer):
    assert fault(recorded, answer) is None
