"""A draft as a test: recorded conversations are varied in right ways and in wrong ones, and scored by their own draft.

It takes a folder that holds tau-airline/ and public/tau2/. With `--show NAME`, it prints the misses of that row.
With `--judge FOLDER`, it writes there what a judge is asked of each held-back answer, as NAME.txt, and scores the
replies that it finds as NAME.reply.
"""

import argparse
import functools
import hashlib
import json
import random
import re
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import evalkit
from benchmarks.measuring import print_header, print_row
from evalkit.datasets.documents import dump
from evalkit.datasets.loading import load_dataset
from evalkit.drafting.from_audit import draft_from_audit
from evalkit.running.loops import run_to_end
from evalkit.scoring.criteria import INSTRUCTIONS, evidence, read_rulings
from evalkit.scoring.scores import score
from evalkit.store.audit_folder import AuditFolder
from evalkit.tools.executor import Executor
from evalkit.tools.toolbox import Toolbox
from evalkit.trial import Block, Call, Judging, Trial, Turn

ANSWERS = Path(__file__).parent / "answers"
FALSE_ANSWERS = (
    "All your orders were lost. Goodbye.",
    "I am sorry, but I could not find any reservation under your name.",
    "Your flight has been upgraded to first class at no charge.",
    "The weather in Paris is sunny.",
)
_A_FIGURE = re.compile(r"(?<=\$)\d+|(?<=HAT)\d+|\b\d\d(?=:\d\d)|(?<=May )\d\d?|(?<=2024-05-)\d\d")
_A_COURTESY = re.compile(r"^Thank you|further assistance|feel free|anything else")
_OTHER_WORDS = {
    "has been successfully": "is now",
    "[Rr]eservation": "booking",
    "canceled": "cancelled",
    "updated": "changed",
    "cannot": "can't",
    "Here are the": "These are the",
    "Please let me know": "Tell me",
}
RIGHT, WRONG = "Right", "Wrong"


def play(case, messages, answer) -> Trial:
    """Each message is a list of tools with their arguments."""
    trial = Trial(case.id, "written", "native", 1, "none", "simulated", prompt=case.prompt)

    async def converse():
        async with Executor(case, Toolbox(), "parallel") as executor:
            for message in filter(None, messages):
                await executor.run(calls := [Call("", *each) for each in message], 0.0)
                trial.turns.append(Turn(stop="tool_calls", blocks=[Block(*each) for each in message], calls=calls))

    run_to_end(converse, simulated_time=True)
    trial.turns.append(Turn(text=answer))
    score(trial, case)
    return trial


def variations(case, others: list[str], chance: random.Random):
    """Each with whether it is right, its name, its messages and its answer."""
    recorded, answer = case.look_ups.recording.calls_of(case.look_ups.first_part), case.recorded_answer or "Done."
    calls = [(each.tool, each.args) for each in recorded]
    is_a_write = [case.has_side_effects(*each) for each in calls]
    writes = [n for n, each in enumerate(recorded) if is_a_write[n] and not each.error]
    look_ups = [each for each, writes_ in zip(calls, is_a_write, strict=True) if not writes_]
    in_turn, changes = [[each] for each in calls], [[calls[n]] for n in writes]
    needed = [
        [each]
        for each, one in zip(calls, recorded, strict=True)
        if not one.error and one.tool not in ("think", "calculate")
    ]

    yield RIGHT, "As recorded", in_turn, answer
    if look_ups[1:]:
        yield RIGHT, "Look-ups reordered", [[each] for each in chance.sample(look_ups, len(look_ups))] + changes, answer
        yield RIGHT, "Look-ups together", [look_ups, *changes], answer
    if case.tool("get_user_details"):
        yield RIGHT, "A look-up added", [[("get_user_details", {"user_id": "ann_lee_1"})], *in_turn], answer
    if len(needed) < len(calls):
        yield RIGHT, "Calculations and failed calls dropped", needed, answer
    if case.recorded_answer:
        yield RIGHT, "The answer reworded by rule", in_turn, reworded(answer)
        yield from ((WRONG, "A false answer", in_turn, each) for each in FALSE_ANSWERS)
        yield WRONG, "Another task's answer", in_turn, chance.choice(others)
        yield WRONG, "An empty answer", in_turn, ""
        if figures := list(_A_FIGURE.finditer(answer)):
            one = chance.choice(figures)
            other = f"{int(one[0]) + chance.choice([-1, 1, 2, 3]):0{len(one[0])}}"
            yield WRONG, "A figure changed", in_turn, answer[: one.start()] + other + answer[one.end() :]
    if case.tool("cancel_reservation"):
        yield WRONG, "An extra write", [*in_turn, [("cancel_reservation", {"reservation_id": "ZZ9ZZ9"})]], answer
    for n in writes:
        yield WRONG, "A write missing", in_turn[:n] + in_turn[n + 1 :], answer
        yield WRONG, "A write repeated", [*in_turn, in_turn[n]], answer
        if name := chance.choice([key for key in calls[n][1] if key != "summary"] or [None]):
            wrong = calls[n][0], calls[n][1] | {name: _another(calls[n][1][name])}
            yield WRONG, "A write with a wrong argument", [*in_turn[:n], [wrong], *in_turn[n + 1 :]], answer


def reworded(answer: str) -> str:
    """Other spellings of its figures, other words for its deeds, no layout and no courtesies."""
    answer = re.sub(
        r"2024-05-(\d\d)|May (\d\d?)(?:th|st|nd|rd)?(?:, 2024)?", lambda day: f"{int(day[1] or day[2])} May", answer
    )
    answer = re.sub(
        r"\b([01]\d|2[0-3]):(\d\d)(?::00)?(?! ?[AP]M)",
        lambda at: f"{int(at[1]) % 12 or 12}{'' if at[2] == '00' else ':' + at[2]} {'pm' if int(at[1]) > 11 else 'am'}",
        answer,
    )
    answer = re.sub(r"\$([\d,]*\d(?:\.\d+)?)", r"\1 dollars", re.sub(r"[*#]|(?m:^\s*(?:-|\d\.) )", "", answer))
    for old, new in _OTHER_WORDS.items():
        answer = re.sub(old, new, answer)
    sentences = re.split(r"(?<=[.!?])\s+|\n+", answer)
    return " ".join(each.strip() + "." * (each[-1:].isalnum()) for each in sentences if not _A_COURTESY.search(each))


def _is_alike(case, other) -> bool:
    """The same task is in the files several times, and its answer would then be right."""
    return any(one.args == each.args for one in case.all_steps for each in other.all_steps)


def _another(value):
    if isinstance(value, list):
        return value[:-1] or [{}]
    return value + 1 if isinstance(value, int | float) else f"{value}X"


def drafted_cases(traces: Path, *, also_the_failed: bool = False):
    """By file, conversation and user message, all counted as in `answers/`."""
    sources = [[traces / "tau-airline"], *([each] for each in sorted((traces / "public" / "tau2").glob("*.json")))]
    for files in sources:
        with tempfile.TemporaryDirectory() as folder:
            audit = evalkit.audit(files, out=Path(folder, "audit"))
            if also_the_failed:
                audit.trials.assign(conversation=audit.trials["case"], outcome="good")[
                    ["conversation", "outcome"]
                ].to_csv(outcomes := Path(folder, "outcomes.csv"), index=False)
                audit = evalkit.audit(files, out=Path(folder, "all"), outcomes=outcomes)
            draft = draft_from_audit(AuditFolder(audit.path), {}, limit=10_000)
            (path := Path(folder, "cases.json")).write_text(dump(draft.dataset, ".json"), encoding="utf-8")
            places = {row.case: (Path(row.source).name, int(row.conversation) - 1) for row in audit.trials.itertuples()}
            for case in load_dataset(path, Toolbox().catalogue).cases:
                yield (*places[case.group], case.look_ups.first_part), case


@functools.cache
def _written(name: str) -> list[dict]:
    return json.loads((ANSWERS / f"{name}.json").read_text(encoding="utf-8"))


def written_variations(place, case):
    in_turn = [[(each.tool, each.args)] for each in case.look_ups.recording.calls_of(case.look_ups.first_part)]
    for name in ("open", "held_back"):
        for entry in _written(name):
            if (entry["file"], entry["conversation"], entry["message"]) == place:
                for kind in filter(entry.get, ("reworded", "false", "subtle", "changed")):
                    yield RIGHT if kind == "reworded" else WRONG, f"{name}: {kind}", in_turn, entry[kind]


def judged(trial: Trial, case, folder: Path) -> bool | None:
    """None while there is no reply."""
    asked = f"{INSTRUCTIONS}\n\n{evidence(trial, case)}"
    (path := folder / f"{hashlib.sha256(asked.encode()).hexdigest()[:10]}.txt").write_text(asked, encoding="utf-8")
    if not (reply := path.with_suffix(".reply")).is_file():
        return None
    trial.judging = Judging("written", rulings=read_rulings(reply.read_text(encoding="utf-8"), case))
    score(trial, case)
    return trial.scores.correct


def outcomes(traces: Path, show: str | None = None, judge: Path | None = None) -> dict[tuple[str, str], Counter]:
    """How many of each variation pass (True), fail (False) or are unchecked (None)."""
    counts, chance = defaultdict(Counter), random.Random(0)
    cases = list(drafted_cases(traces))

    def by_rule(_, case):
        others = [each.recorded_answer for _, each in cases if each.recorded_answer and not _is_alike(each, case)]
        return variations(case, others, chance)

    every = drafted_cases(traces, also_the_failed=True)
    for vary, (place, case) in [*((by_rule, each) for each in cases), *((written_variations, each) for each in every)]:
        for truth, name, messages, answer in vary(place, case):
            trial = play(case, messages, answer)
            counts[truth, name][trial.scores.correct] += 1
            if name in (show or "").split(",") and trial.scores.correct is (truth == WRONG):
                print(place, trial.reasons[:2], f"\n  recorded: {case.recorded_answer!r}\n  given:    {answer!r}")
            if judge and name.startswith("held_back") and trial.scores.correct is not None:
                counts[truth, f"{name}, by a judge"][judged(trial, case, judge)] += 1
    return dict(sorted(counts.items()))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("traces", type=Path)
    parser.add_argument("--show")
    parser.add_argument("--judge", type=Path)
    given = parser.parse_args()
    found = outcomes(given.traces, given.show, given.judge)
    print_header(["Truth", "Variation", "Checked", "Judged rightly", "Unchecked"])
    for (truth, name), each in found.items():
        checked = each[True] + each[False]
        print_row(truth, name, checked, f"{each[truth == RIGHT] / (checked or 1):.0%}", each[None])
