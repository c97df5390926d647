"""Each wasted round trip has exactly one note, and the note is true."""

import re

import pytest
from harness import play
from hypothesis import given, settings
from hypothesis import strategies as st

import evalkit
from evalkit.cases.model import Case
from evalkit.cases.steps import Step
from evalkit.cases.tools import OfferedTool


def case_of(after, optional=()):
    steps = [
        Step(id=name, tool="get", args={"x": name}, after=list(earlier), optional=name in optional)
        for name, earlier in after.items()
    ]
    return Case(id="c", prompt="p", tools=[OfferedTool(name="get", returns=0)], steps=steps)


def played(case, messages):
    return play(case, *([("get", {"x": name}) for name in message] for message in messages))


def trip_notes(trial):
    return [reason for reason in trial.reasons if "cost a round trip" in reason]


def test_a_trip_lost_to_an_earlier_late_call_names_that_call():
    trial = played(case_of({"a": "", "b": "a", "c": "", "d": "c"}), ["a", "bc", "d"])
    assert trial.reasons == [
        'Message 3 cost a round trip: get({"x": "d"}) could have gone in message 2, '
        'had get({"x": "c"}) gone in message 1.'
    ]


def test_the_simulators_wasted_trips_each_have_one_note():
    run = evalkit.run(models="openai:one-at-a-time@sim", strategies="native", tags="clock")
    records = (run.path / "trials.jsonl").read_text().splitlines()
    notes = sorted(record.count("cost a round trip") for record in records)
    assert notes == sorted(run.trials["excess_round_trips"])
    assert run.trials.set_index("case").loc["leap-day-tomorrow", "excess_round_trips"] == 2


@st.composite
def solved_graphs(draw):
    names = "abcdefg"[: draw(st.integers(1, 7))]
    after = {name: draw(st.sets(st.sampled_from(names[:n]))) if n else set() for n, name in enumerate(names)}
    optional = draw(st.sets(st.sampled_from(names), max_size=2))
    turn = {}
    for name in names:
        turn[name] = max((turn[each] for each in after[name]), default=0) + draw(st.integers(1, 2))
    left_out = draw(st.sets(st.sampled_from(sorted(optional)))) if optional else set()
    made = [name for name in names if name not in left_out]
    # "z" is no step, and fills a message that would be empty.
    messages = [[name for name in made if turn[name] == number] or ["z"] for number in range(1, max(turn.values()) + 1)]
    return case_of({name: sorted(earlier) for name, earlier in after.items()}, optional), messages


@pytest.mark.slow
@settings(max_examples=200)
@given(solved_graphs())
def test_each_wasted_trip_has_one_true_note(graph):
    case, messages = graph
    trial = played(case, messages)
    notes = trip_notes(trial)
    assert trial.scores.correct
    assert len(notes) == len({note.split()[1] for note in notes}) == trial.scores.excess_round_trips
    for note in notes:
        number = int(note.split()[1])
        moved = re.search(r"could have gone in message (\d+)\.", note)
        assert (messages[number - 1] == ["z"]) == ("met no step" in note)
        if moved:  # a note with no condition is advice that can be followed as it stands
            following = [list(message) for message in messages]
            following[int(moved[1]) - 1] += following.pop(number - 1)
            again = played(case, following)
            assert again.scores.correct
            assert again.scores.excess_round_trips == trial.scores.excess_round_trips - 1


@given(st.lists(st.sampled_from(["look", "think", "skip", "must think"]), min_size=2, max_size=9), st.randoms())
def test_alike_steps_are_met_in_the_order_that_the_model_took_them(chain, chance):
    asked = [f"s{n}" if kind == "look" else "think" for n, kind in enumerate(chain)]
    steps = [
        Step(
            id=f"s{n}",
            tool="get",
            args={"x": asked[n]},
            after=[f"s{n - 1}"] * (n > 0),
            optional=kind in ("think", "skip"),
        )
        for n, kind in enumerate(chain)
    ]
    chance.shuffle(steps)
    case = Case(id="c", prompt="p", tools=[OfferedTool(name="get", returns=0)], steps=steps)
    trial = played(case, [[name] for name, kind in zip(asked, chain, strict=True) if kind != "skip"])
    assert (trial.scores.correct, trial.scores.excess_round_trips, trial.reasons) == (True, 0, [])
