"""Which round trips could have been saved, from the calls alone."""

import pytest
from harness import run_trials
from hypothesis import given
from hypothesis import strategies as st

from evalkit.effects.deciding import has_side_effects
from evalkit.effects.names import sounds_like_a_look_up
from evalkit.trial import Call, Trial, Turn
from evalkit.waste.dependence import Setting
from evalkit.waste.detector import find_waste
from evalkit.waste.examined import Examined
from evalkit.waste.origins import instruction_tokens

FAILS = object()


def call(name, output="fine", /, **arguments):
    return Call("", name, arguments, **{"error": "it failed"} if output is FAILS else {"output": output})


def found(prompt, *messages, system="", **setting):
    """A message is a call, a list of calls, or what the user says after an answer."""
    trial, user = Trial("c", "m", "s", 1, "", "trace", prompt), None
    for message in messages:
        calls = [] if isinstance(message, str) else message if isinstance(message, list) else [message]
        trial.turns.append(Turn(calls=calls, user=user))
        user = message if isinstance(message, str) else None
    setting = Setting(has_side_effects, instruction_tokens(system, ""), **setting)
    return [f"{each.turn} {each.kind} {each.confidence}" for each in find_waste(Examined(trial, setting))]


def order(name, output=None):
    return call("get_order", output or {"id": name, "item": f"item-of-{name}"}, id=name)


LISTED = call("list_orders", ["A-1", "B-2", "C-3"])
THINK = call("think", "", thought="Hm.")

LS = call("bash", "api.py\ndb.py\nweb.py", command="ls src")


def sh(command, output="x = 1"):
    return call("bash", output, command=command)


def edit(path):
    return call("search_replace", file_path=path, old="a", new="b")


@pytest.mark.parametrize(
    ("messages", "expected"),
    [
        ([LS, sh("cat src/api.py"), sh("sed -n '1,80p' src/db.py")], ["3 fan_out likely"]),
        ([sh("git status"), sh("git log --oneline")], ["2 fan_out likely"]),
        ([LS, call("Read", file_path="/w/src/api.py"), call("Read", file_path="/w/src/web.py")], ["3 fan_out likely"]),
        ([LS, sh("cat src/api.py", "import db"), sh("cat src/db.py")], ["3 fan_out possible"]),
        ([LS, sh("cat src/api.py"), sh("sed -n '200,260p' src/db.py")], ["3 fan_out possible"]),
        ([sh("cat api.py"), sh("rg -n timeout")], ["2 fan_out possible"]),
        ([sh("cat api.py", "call_database()"), sh("rg -n call_database")], []),
        ([sh("cat api.py"), edit("api.py"), sh("pytest"), sh("git diff")], []),
        ([edit("api.py"), edit("db.py")], ["2 fan_out possible"]),
        ([sh("cat api.py"), sh("cat api.py")], ["2 repeat likely"]),
        ([sh("cat api.py"), edit("api.py"), sh("cat api.py")], []),
        ([sh("cat api.py"), "I changed it.", sh("cat api.py")], ["3 repeat possible"]),
    ],
)
def test_among_files_only_a_plain_look_at_a_known_file_is_likely(messages, expected):
    assert found("Fix the bug.", *messages) == expected


@pytest.mark.parametrize(
    ("prompt", "messages", "expected"),
    [
        (
            "C-7, X-5",
            [call("get_user", {"is_member": True}, id="C-7"), call("get_price", id="X-5", member=True)],
            ["2 independent possible"],
        ),
        ("A-1, B-2", [order("A-1"), order("B-2")], ["2 fan_out likely"]),
        ("A-1, B-2, C-3", [[order("A-1"), order("B-2")], order("C-3")], ["2 fan_out likely"]),
        ("A-1, B-2, C-3", [order("A-1"), [order("B-2"), order("C-3")]], ["2 fan_out likely"]),
        ("Mine", [LISTED, order("A-1"), order("B-2")], ["2 chain possible", "3 fan_out likely"]),
        ("A-1 and returns", [order("A-1"), call("get_policy", topic="returns")], ["2 independent likely"]),
        ("A-1 on May 20th", [order("A-1"), call("get_slots", day="2025-05-20")], ["2 independent likely"]),
        (
            "東京と大阪の天気",
            [call("get_weather", city="東京"), call("get_weather", city="大阪")],
            ["2 fan_out likely"],
        ),
        ("A-1", [order("A-1"), "What is in it?", order("A-1")], ["3 repeat likely"]),
        ("A-1", [order("A-1"), "Check again.", order("A-1")], ["3 repeat possible"]),
        ("A-1, and only if it is late B-2", [order("A-1"), order("B-2")], ["2 fan_out possible"]),
        # The result may have decided the call.
        ("A-1", [order("A-1"), call("cancel_order", id="A-1")], ["2 independent possible"]),
        ("A-1, B-2", [call("cancel_order", id="A-1"), order("B-2")], ["2 independent possible"]),
        ("A-1", [order("A-1"), order("Z-9")], ["2 fan_out possible"]),
        ("Oslo or Bern", [call("search", [], q="Oslo"), call("search", q="Bern")], ["2 fan_out possible"]),
        ("Oslo or Bern", [call("search", {"hits": []}, q="Oslo"), call("search", q="Bern")], ["2 fan_out possible"]),
        ("1 or 2 of them", [call("list_all", page=1), call("list_all", page=2)], ["2 fan_out possible"]),
        ("A-1, B-2", [order("A-1", FAILS), order("B-2")], ["2 fan_out possible"]),
        (
            "J-1",
            [call("get_job", "queued", id="J-1")] * 2 + [call("get_job", "done", id="J-1")],
            ["1 poll likely", "2 poll likely"],
        ),
        (
            "Oslo or Bern",
            [call("find", {"detail": "Not Found"}, q="Oslo"), call("find", q="Bern")],
            ["2 fan_out possible"],
        ),
        ("All", [call("list_all", {"items": [1], "has_more": True}), call("get_next")], ["2 independent possible"]),
        ("J-1", [call("get_job", {"done": False, "id": "J-1"}, id="J-1")] * 2, ["1 poll likely"]),
        ("Update t set a", [call("query", sql="UPDATE t SET a"), call("get_t")], ["2 independent possible"]),
        (
            "50 to A-1, B-2",
            [call("transfer_to_account", id=each, cents=50) for each in ("A-1", "B-2")],
            ["2 fan_out possible"],
        ),
        # Not findings.
        ("A-1", [order("A-1", FAILS), order("A-1")], ["1 failure likely"]),
        ("A-1", [order("a1", FAILS), order("A-1")], ["1 failure likely"]),
        ("A-1, B-2", [order("A-1"), THINK, order("B-2")], []),
        ("A-1, B-2", [order("A-1"), "And the other?", order("B-2")], []),
        ("A-1", [order("A-1"), call("final_result", text="A-1")], []),
        ("A-1", [order("A-1"), "Pay.", call("pay", id="A-1"), "Again?", order("A-1")], []),
        ("A-1", [order("A-1"), "Again?", order("A-1", {"item": "another"})], []),
        ("Pay", [call("pay", {"ref": "RF-9"}), call("send_mail", body="Your reference is RF-9, thank you.")], []),
    ],
)
def test_kinds_and_confidences(prompt, messages, expected):
    assert found(prompt, *messages) == expected


def test_two_chains_that_take_turns_lose_two_trips():
    users = [call("get_user", f"team-{n}", name=name) for n, name in enumerate(("ann", "bob"))]
    teams = [call("get_team", id=f"team-{n}") for n in range(2)]
    assert found("ann and bob", users[0], teams[0], users[1], teams[1])[1:] == ["3 fan_out likely", "4 fan_out likely"]


def test_a_word_that_the_instructions_also_have_may_still_come_from_a_result():
    messages = [order("A-1", {"category": "tents"}), call("get_policy", topic="tents")]
    assert found("A-1", *messages, system="We sell tents.") == ["2 independent possible"]


def test_without_content_nothing_is_likely():
    assert found("", Call("", "get_a", None), Call("", "get_a", None), has_content=False) == ["2 fan_out possible"]


def test_nothing_crosses_a_handoff():
    assert found("A-1, B-2", order("A-1"), order("B-2"), order("A-1"), handoffs=[2, 3]) == []


@given(st.lists(st.sets(st.integers(0, 7), max_size=2), min_size=1, max_size=8))
def test_look_ups_made_one_at_a_time_lose_all_but_their_longest_chain(wanted):
    calls, depths = [], []
    for number, earlier in enumerate(wanted):
        earlier = [each for each in earlier if each < number]
        calls.append(call(f"get_{number}", f"value-{number}", inputs=[f"value-{each}" for each in earlier]))
        depths.append(1 + max((depths[each] for each in earlier), default=0))
    lost = [each for each in found("Go.", *calls) if "chain" not in each]
    assert len(lost) == len(calls) - max(depths) and all("likely" in each for each in lost)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        *((name, True) for name in ("get_refund_status", "orderLookup", "mcp__shop__list-orders", "weather")),
        *(
            (name, False)
            for name in (
                "order_cancel",
                "get_or_create_user",
                "check_in",
                "bash",
                "price_update",
                "shopping_list_remove",
            )
        ),
    ],
)
def test_a_name_that_tells_nothing_may_change_things(name, expected):
    assert sounds_like_a_look_up(name) == expected


@pytest.mark.slow
def test_on_the_built_in_cases_the_true_waste_lies_within_the_estimate():
    trials = run_trials(models="openai-chat:one-at-a-time@sim", strategies="native").trials
    likely, possible = trials.saveable_round_trips, trials.possibly_saveable_round_trips
    assert likely.sum() > trials.excess_round_trips.sum() / 2
    assert trials.excess_round_trips.between(likely, likely + possible).all()
