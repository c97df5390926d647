"""What a trial got wrong and what it wasted, against its case."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from evalkit.cases.model import Case
from evalkit.cases.recordings import answer_among
from evalkit.cases.steps import Step
from evalkit.matching.describing import described
from evalkit.matching.facts import unstated
from evalkit.matching.flow import tokens, values_in
from evalkit.matching.matchers import matcher_name
from evalkit.scoring.assignment import MadeCall, best_assignment, meets
from evalkit.scoring.final_text import answer_in, holds_a_call, without_reasoning
from evalkit.scoring.match_parts import Fit
from evalkit.scoring.min_round_trips import Depths
from evalkit.scoring.mismatches import in_the_state, nearest_calls
from evalkit.scoring.step_index import StepsByKey
from evalkit.text import listing, shorten, without_middle
from evalkit.tools.declared import NO_STEP_MATCHES, NOT_RECORDED
from evalkit.trial import Mismatch, Trial, Turn

WASTEFUL = ("unexpected", "duplicate", "bad_arguments", "unknown_tool", "call_as_text", "asked", "code_error")
FAULTS = ("missing", "premature", "wrong_answer", "wrong_state", *WASTEFUL, "answer_not_printed", "off_record")
_MOST_MISMATCHES = 40
_ENDINGS = {
    "max_turns": "It was still calling tools when it reached the limit of turns.",
    "truncated": "Its message was cut off by the output limit.",
    "refused": "It refused, or the provider blocked the message.",
    "overflowed": "The conversation outgrew the model's context.",
    "crashed": "The agent crashed.",
    "malformed": "Its message was malformed.",
}


@dataclass
class Findings:
    """What the grader makes of a trial."""

    correct: bool = True
    faults: set[str] = field(default_factory=set)
    reasons: list[str] = field(default_factory=list)
    mismatches: list[Mismatch] = field(default_factory=list)
    min_round_trips: int | None = None
    first_message_complete: bool | None = None
    optional_calls: int = 0
    optional_turns: int = 0  # messages that met optional steps and no required one
    unjudged: int = 0
    made_a_stray_change: bool = False

    def note(self, fault: str, reason: str, *, fails: bool) -> None:
        self.faults.add(fault)
        self.reasons.append(reason)
        self.correct &= not fails


def is_checked(trial: Trial, case: Case) -> bool:
    judging = trial.judging
    is_judged = judging is not None and (trial.status != "completed" or bool(judging.rulings))
    return case.checked or (is_judged and bool(case.criteria))


class Grader:
    """Holds one trial to its case."""

    def __init__(self, trial: Trial, case: Case, calls: Sequence[MadeCall], fits: Mapping[int, Fit]) -> None:
        self._trial, self._case, self._calls, self._fits = trial, case, calls, fits
        self._found = Findings(correct=trial.status == "completed")
        self._strays: list[MadeCall] = []  # changes that no step expects

    @cached_property
    def _steps(self) -> StepsByKey:
        return StepsByKey.of(self._case)

    @cached_property
    def _met(self) -> StepsByKey:
        return StepsByKey((fit.part, fit.graph.steps[position]) for fit in self._fits.values() for position in fit.made)

    def findings(self) -> Findings:
        trial, case, found = self._trial, self._case, self._found
        if trial.status in _ENDINGS:
            found.reasons.append(f"{_ENDINGS[trial.status]} {trial.turns[-1].detail or ''}".strip())
        found.reasons += [made.doubt for made in self._calls if made.doubt]
        for fit in self._fits.values():
            self._examine_steps(fit)
        self._count_steps()
        self._examine_other_calls()
        self._examine_messages()
        if trial.status == "completed":
            self._examine_the_end()
        if case.is_drafted:
            self._excuse_what_the_recording_lacks()
        if len(self._fits) == len(case.parts):
            depths = Depths(case, self._fits)
            found.min_round_trips = depths.min_round_trips
            if found.correct:
                found.reasons += depths.wasted(trial.turns)
        return found

    def _excuse_what_the_recording_lacks(self) -> None:
        """The real tool would have answered, so what went wrong afterwards may not be the model's doing."""
        found, lacking = self._found, next((each for each in self._calls if each.call.error == NOT_RECORDED), None)
        found.made_a_stray_change = bool(self._strays)
        found.optional_calls = found.optional_turns = 0  # to reach the same end with fewer look-ups is a saving
        if lacking and not found.correct and all(lacking.moment < each.moment for each in self._strays):
            reason = f"In message {lacking.turn}, {lacking.call.brief} had no recorded result."
            found.note("off_record", f"{reason} So this is neither right nor wrong.", fails=False)

    def _in(self, part: int) -> str:
        return f"After user message {part}: " if self._case.then else ""

    def _examine_steps(self, fit: Fit) -> None:
        was_reached = fit.part <= self._trial.turns[-1].part
        if was_reached and (missed := fit.missing):
            self._note_missing(missed, fit.part)
        for made in fit.hasty_effects:
            self._note_haste(made, fit.part)
        for made, needed in fit.out_of_order:
            reason = (
                f"It called {made.call.brief} in message {made.turn}, before it had the result of {needed.call.brief}."
            )
            self._found.note("premature", reason, fails=True)
        by_id = {fit.graph.steps[position].id: made for position, made in fit.made.items()}
        for position, made in fit.made.items():
            earlier = filter(None, map(by_id.get, fit.graph.steps[position].follows))
            if first := next((each for each in earlier if self._calls.index(each) > self._calls.index(made)), None):
                self._found.note("premature", f"It called {made.call.brief} before {first.call.brief}.", fails=True)

    @cached_property
    def _assigned(self) -> set[MadeCall]:
        return {made for fit in self._fits.values() for made in fit.made.values()}

    def _note_missing(self, missed: Sequence[Step], part: int) -> None:
        found, spare = self._found, [each for each in self._calls if each.part == part and each not in self._assigned]
        room = max(_MOST_MISMATCHES - len(found.mismatches), 0)
        nearest = nearest_calls(self._case, missed[:room], spare)
        for position, step in enumerate(missed):
            wanted = f"{step.tool}({described(step.args)})"
            if step.result is not None:
                wanted += f", or another that gives {described(step.result)}"
            reason = f"{self._in(part)}It never made the call {without_middle(wanted, 240)}."
            if position in nearest:
                made, differences = nearest[position]
                where = f"{step.tool} in message {made.turn}"
                found.mismatches += [replace(each, subject=f"{where}: {each.subject}") for each in differences]
                reason += f" The nearest, in message {made.turn}, differs in {listing(e.subject for e in differences)}."
            elif position < room:
                found.mismatches.append(Mismatch(f"{self._in(part)}A call", wanted, None, is_a_rule=True))
            found.note("missing", reason, fails=True)

    def _note_haste(self, made: MadeCall, part: int) -> None:
        reason = f"It called {made.call.brief} in message {made.turn}, without waiting for user message {part}."
        self._found.note("premature", reason, fails=True)

    def _count_steps(self) -> None:
        made = [
            (position in fit.graph.required, call) for fit in self._fits.values() for position, call in fit.made.items()
        ]
        required = {call for is_required, call in made if is_required}
        optional = {call for _, call in made} - required
        self._found.optional_calls = len(optional)
        self._found.optional_turns = len({call.turn for call in optional} - {call.turn for call in required})
        fit = None if self._case.then else self._fits.get(1)
        if fit and fit.graph.required and not fit.graph.has_an_order:
            first = [call for call in self._calls if call.turn == 1]
            matched = fit.made if len(first) == len(self._calls) else best_assignment(self._case, fit.graph, first)
            self._found.first_message_complete = fit.graph.required <= matched.keys() and len(matched) == len(first)

    def _examine_other_calls(self) -> None:
        for made in self._calls:
            call = made.call
            if made in self._assigned or call.error_kind == "cancelled":
                continue
            if made.by_a_sub_agent and not self._is_a_sub_agents_stray(made):
                continue
            if call.error_kind in ("unknown_tool", "bad_arguments"):
                reason = f"In message {made.turn}, {call.brief} was refused: {shorten(call.error or '', 160)}"
                self._found.note(call.error_kind, reason, fails=False)
            elif later := made.tried_an_effect and self._later_part_with(made):
                self._note_haste(made, later)
            elif made.part in self._fits or (made.had_effect and self._case.checked and self._case.end_state is None):
                self._note_extra(made)

    def _is_a_sub_agents_stray(self, made: MadeCall) -> bool:
        """Its look-ups are its own affair. So is how it does an expected step, if an end state checks that."""
        does_a_step = any(each.turn == made.turn and not each.by_a_sub_agent for each in self._assigned)
        return made.had_effect and not (does_a_step and self._case.end_state is not None)

    def _would_have_had_effect(self, made: MadeCall) -> bool:
        """A declared tool refuses what no step lists. The real one would not, if the call names things that exist."""
        case, call = self._case, made.call
        if not (made.side_effects and call.error == NO_STEP_MATCHES):
            return False
        if case.is_drafted:  # which has a step for each failure that its recording shows
            return True
        steps = [step for step in case.all_steps if step.tool == call.name]
        earlier = (each.held for each in self._calls if each.moment < made.moment)
        known = tokens([part.prompt for part in case.parts]).union(*earlier, *(tokens(step.args) for step in steps))
        return not steps or tokens(list(values_in(call.arguments))) <= known

    def _later_part_with(self, made: MadeCall) -> int | None:
        arguments, near = made.call.arguments, self._steps.near(made.call)
        if made.call.error:
            first = min((part for part, step in near if self._case.accepts(step, arguments)), default=0)
        else:
            first = min((part for part, step in near if meets(self._case, step, made)), default=0)
        return first if first > made.part else None

    def _note_extra(self, made: MadeCall) -> None:
        case, call = self._case, made.call
        steps = [step for part, step in self._steps.near(call) if part <= made.part]
        if call.error and any(case.accepts(step, call.arguments) for step in steps):
            return  # trying a failed call again is no fault
        if case.is_drafted and not made.side_effects:
            return
        is_a_repeat = any(part <= made.part and meets(case, step, made) for part, step in self._met.near(call))
        fault, what = ("duplicate", "repeated") if is_a_repeat else ("unexpected", "made the unexpected call")
        changes = made.had_effect or self._would_have_had_effect(made)
        who = f"After message {made.turn}, a sub-agent" if made.by_a_sub_agent else f"In message {made.turn}, it"
        reason = f"{who} {what} {call.brief}{_what_it_changes(case, call.name) if changes else ''}."
        self._found.note(fault, reason, fails=changes or case.exact_calls)
        if changes:
            self._strays.append(made)

    def _examine_messages(self) -> None:
        turns = self._trial.turns
        for number, turn in enumerate(turns, 1):
            if any(block.error for block in turn.blocks):
                self._found.note("bad_arguments", f"A block of message {number} held no readable call.", fails=False)
            self._examine_programs(number, turn)
            if turn.stop != "end":
                continue
            if number < len(turns) and turns[number].part == turn.part:
                if not self._case.is_for_an_agent:  # whose own prompting is no user's
                    self._found.note("asked", f"After message {number}, it had to be told to go on.", fails=False)
            else:
                self._examine_answer(turn)

    def _examine_programs(self, number: int, turn: Turn) -> None:
        for program in (each for each in turn.programs if each.is_error):
            errors = [call.error for call in turn.calls if call.parent_id == program.id and call.error]
            output = (program.output or "").rstrip()
            if not any(output.endswith(error.rstrip()) for error in errors):  # a call's own fault, if any, covers that
                last_line = shorten(output.rpartition("\n")[2], 200)
                self._found.note("code_error", f"The code of message {number} failed: {last_line}", fails=False)

    def _examine_answer(self, turn: Turn) -> None:
        case, where, note = self._case, self._in(turn.part), self._found.note
        part, written, answer = case.parts[turn.part - 1], without_reasoning(turn.text), answer_in(turn, self._trial)
        if holds_a_call(written, [tool.name for tool in case.tools]):
            reason = (
                "Its last message holds a tool call as text, which was not run. Check the server's tool-call parser."
            )
            note("call_as_text", where + reason, fails=False)
        if case.is_drafted and not part.answer:
            self._compare_with_the_recording(turn, answer)
        elif not answer and is_checked(self._trial, case):
            note("wrong_answer", f"{where}Its last message holds no answer.", fails=True)
        elif part.answer:
            question = f"{case.system or ''}\n{part.prompt}"
            facts = unstated(part.answer, answer, question)
            fault, whose = "wrong_answer", "The answer"
            if facts and answer != written and not unstated(part.answer, written, question):
                fault, whose = "answer_not_printed", "The model's answer was right, but what the agent printed"
            if facts:
                wanted = "\n".join(map(_as_a_demand, facts))
                self._found.mismatches.append(Mismatch(f"{where}The answer", wanted, answer, is_a_rule=True))
            for fact in facts:
                what = f"does not state {described(fact)}"
                if matcher_name(fact) == "$not":
                    what = f"states what it must not: {described(fact['$not'])}"
                note(fault, f"{where}{whose} {shorten(what, 200)}.", fails=True)

    def _compare_with_the_recording(self, turn: Turn, answer: str) -> None:
        case, where, judging = self._case, self._in(turn.part), self._trial.judging
        so_far = [each for each in self._calls if each.part <= turn.part]
        answer = answer_among(
            answer, ((each.call.name, each.call.arguments) for each in so_far if each.part == turn.part)
        )
        if not (recorded := case.recorded_answer_of(turn.part)):
            return
        if not answer:
            self._found.note("wrong_answer", f"{where}Its last message holds no answer.", fails=True)
        elif not (judging and judging.rulings):
            past = [call for each in case.history for call in each.calls]
            held = [
                *(each.output for each in past),
                *(each.call.error or each.call.output for each in so_far),
            ]
            done = [each.call.name for each in so_far if each.had_effect and each.part == turn.part]
            if fault := recorded.fault_in(answer, case.system or "", held, done):
                self._found.mismatches.append(Mismatch(f"{where}The answer", recorded.text, answer, is_a_rule=True))
                self._found.note("wrong_answer", f"{where}The answer {shorten(fault, 200)}.", fails=True)

    def _examine_the_end(self) -> None:
        trial, case, found = self._trial, self._case, self._found
        for number, each in enumerate(() if case.end_state is None else in_the_state(case, trial.state)):
            place, actual = each.subject or "the state", "missing" if each.actual is None else each.actual
            reason = f"At the end, {place} is {without_middle(actual, 300)}, "
            found.note("wrong_state", f"{reason}and should be {without_middle(each.expected, 300)}.", fails=True)
            if number < _MOST_MISMATCHES:
                found.mismatches.append(replace(each, subject=f"At the end: {place}"))
        rulings = {(each.part, each.criterion): each for each in trial.judging.rulings} if trial.judging else {}
        for part, criterion in case.criteria:
            if (ruling := rulings.get((part, criterion))) is None:
                found.unjudged += criterion != case.parts[part - 1].comparison  # for which there are rules
            elif not ruling.met:
                reason = f"The judge finds this not met: {shorten(criterion, 400)} ({shorten(ruling.reason, 300)})"
                found.note("wrong_answer", self._in(part) + reason, fails=True)


def _what_it_changes(case: Case, name: str) -> str:
    if (tool := case.tool(name)) and tool.side_effects:
        return ", which has side effects"
    return ", which is taken to have side effects. If it has none, give the tool `side_effects: false`"


def _as_a_demand(fact: Any) -> str:
    return (
        f"Must not state {described(fact['$not'])}" if matcher_name(fact) == "$not" else f"Must state {described(fact)}"
    )
