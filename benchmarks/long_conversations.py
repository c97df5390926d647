"""The time that scoring takes, by a conversation's length and by its number of plans."""

import timeit

from benchmarks.measuring import print_header, print_row
from evalkit.cases.model import Case
from evalkit.scoring.scores import score
from evalkit.trial import Block, Call, Trial, Turn


def conversation(user_messages: int, plans: int) -> tuple[Trial, Case]:
    """Each part takes two round trips, and follows its last plan."""
    trial, parts = Trial("long", "written", "native", 1, "none", "simulated"), []
    for part in range(1, user_messages + 1):
        options = [[{"tool": "get", "args": {"id": f"{part}-{plan}-{n}"}} for n in range(2)] for plan in range(plans)]
        parts.append({"prompt": f"Part {part}.", "plans": options, "answer": ["done"]})
        calls = [Call(f"{part}.{n}", "get", step["args"]) for n, step in enumerate(options[-1])]
        blocks = [Block("get", call.arguments) for call in calls]
        trial.turns += [Turn(stop="tool_calls", blocks=blocks, calls=calls, part=part), Turn("Done.", part=part)]
    return trial, Case.model_validate({"id": "long", "tools": [{"name": "get"}], "then": parts[1:]} | parts[0])


if __name__ == "__main__":
    print_header(["User messages", "Round trips", "Plans in each part", "Scoring"])
    for user_messages, plans in ((30, 1), (300, 1), (30, 20), (300, 20)):
        trial, case = conversation(user_messages, plans)
        seconds = min(timeit.repeat(lambda trial=trial, case=case: score(trial, case), number=1, repeat=5))
        assert trial.scores.correct and trial.scores.excess_round_trips == 0
        print_row(user_messages, len(trial.turns), plans, f"{1000 * seconds:.0f} ms")
