"""What a trial got wrong and what it wasted, against its case's graph."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from evalkit.cases.describing import described
from evalkit.cases.facts import unstated
from evalkit.cases.matchers import NoExample, example, matcher_name
from evalkit.cases.model import Case
from evalkit.cases.steps import Step
from evalkit.scoring.assignment import Assignment, MadeCall, best_assignment, made_calls, meets, too_early
from evalkit.scoring.final_text import holds_a_call, without_reasoning
from evalkit.scoring.waste import Depths
from evalkit.text import as_text, shorten
from evalkit.trace import Trial

FAULTS = (
    *("missing", "premature", "wrong_answer"),
    *("unexpected", "duplicate", "bad_arguments", "unknown_tool", "call_as_text"),
)
_ENDINGS = {
    "max_turns": "It was still calling tools when it reached the limit of turns.",
    "truncated": "Its message was cut off by the output limit.",
    "refused": "It refused, or the provider blocked the message.",
    "malformed": "Its message was malformed.",
}


@dataclass
class Judgement:
    correct: bool = True
    faults: set[str] = field(default_factory=set)
    reasons: list[str] = field(default_factory=list)
    min_round_trips: int | None = None
    first_message_complete: bool | None = None
    optional_calls: int = 0
    optional_turns: int = 0  # messages that met optional steps and no required one

    def note(self, fault: str, reason: str, *, fails: bool) -> None:
        self.faults.add(fault)
        self.reasons.append(reason)
        self.correct &= not fails


def judge(trial: Trial, case: Case) -> Judgement:
    judgement = Judgement(correct=trial.status == "completed")
    if trial.status in _ENDINGS:
        judgement.reasons.append(f"{_ENDINGS[trial.status]} {trial.turns[-1].detail or ''}".strip())
    calls = made_calls(trial, case)
    judgement.reasons += [made.doubt for made in calls if made.doubt]
    assignment = best_assignment(case, calls)
    depths = Depths(case, calls, assignment)
    if case.steps is not None:
        judgement.min_round_trips = depths.min_round_trips
        _judge_steps(judgement, case, calls, assignment)
    _judge_other_calls(judgement, case, calls, assignment)
    for number, turn in enumerate(trial.turns, 1):
        if any(block.error for block in turn.blocks):
            judgement.note("bad_arguments", f"A batch in message {number} held no readable invocation.", fails=False)
    if trial.status == "completed":
        _judge_answer(judgement, case, without_reasoning(trial.turns[-1].text))
    if judgement.correct and case.steps is not None:
        judgement.reasons += depths.wasted(len(trial.turns))
    return judgement


def _judge_answer(judgement: Judgement, case: Case, answer: str) -> None:
    if holds_a_call(answer, [tool.name for tool in case.tools]):
        reason = "Its last message holds a tool call as text, which was not run. Check the server's tool-call parser."
        judgement.note("call_as_text", reason, fails=False)
    if not answer and case.checked:
        judgement.note("wrong_answer", "Its last message holds no answer.", fails=True)
    elif case.answer:
        for fact in unstated(case.answer, answer, f"{case.system or ''}\n{case.prompt}"):
            what = f"does not state {described(fact)}"
            if matcher_name(fact) == "$not":
                what = f"states what it must not: {described(fact['$not'])}"
            judgement.note("wrong_answer", f"The answer {shorten(what, 200)}.", fails=True)


def _judge_steps(judgement: Judgement, case: Case, calls: Sequence[MadeCall], assignment: Assignment) -> None:
    steps = case.steps or []
    required = {position for position, step in enumerate(steps) if not step.optional}
    for position in sorted(required - assignment.keys()):
        judgement.note("missing", f"It never made the call {_step_text(steps[position])}.", fails=True)
    for step, earlier in dict(too_early(case, calls, assignment)).items():
        made, needed = calls[assignment[step]], calls[assignment[earlier]].call
        reason = f"It called {made.call.brief} in message {made.turn}, before it had the result of {needed.brief}."
        judgement.note("premature", reason, fails=True)

    turn_of = {position: calls[number].turn for position, number in assignment.items()}
    optional_turns = [turn for position, turn in turn_of.items() if position not in required]
    judgement.optional_calls = len(optional_turns)
    judgement.optional_turns = len(set(optional_turns) - {turn_of.get(position) for position in required})
    if required and not any(step.after for step in steps):
        first = [made for made in calls if made.turn == 1]
        matched = assignment if len(first) == len(calls) else best_assignment(case, first)
        judgement.first_message_complete = required <= matched.keys() and len(matched) == len(first)


def _judge_other_calls(judgement: Judgement, case: Case, calls: Sequence[MadeCall], assignment: Assignment) -> None:
    assigned, steps = set(assignment.values()), case.steps or []
    for number, made in enumerate(calls):
        call = made.call
        if number in assigned or call.error_kind == "cancelled":
            continue
        where = f"In message {made.turn}"
        if call.error_kind in ("unknown_tool", "bad_arguments"):
            reason = f"{where}, {call.brief} was refused: {shorten(call.error or '', 160)}"
            judgement.note(call.error_kind, reason, fails=False)
        elif case.steps is not None or (case.answer and made.had_effect):
            twins = [step for step in steps if meets(case, step, made)]
            if call.error and any(s.tool == call.name and case.accepts(s, call.arguments) for s in steps):
                continue  # trying a failed call again is no fault
            fault, what = ("duplicate", "repeated") if twins else ("unexpected", "made the unexpected call")
            effect = ", which has side effects" if made.had_effect else ""
            judgement.note(
                fault, f"{where}, it {what} {call.brief}{effect}.", fails=made.had_effect or case.exact_calls
            )


def _step_text(step: Step) -> str:
    return f"{step.tool}({_shown(step.args)})"


def _shown(expected: object) -> str:
    try:
        return shorten(as_text(example(expected)), 140)
    except NoExample:
        return shorten(as_text(expected), 140)
