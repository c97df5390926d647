"""Reads a trial from an agent's traffic, and from how its process ended. A live trial and a replay both come here."""

import itertools
from collections import Counter
from collections.abc import Sequence

from evalkit.agents.external.calls import read_calls
from evalkit.agents.external.main_conversation import Thread, has_the_history, says, sort_requests
from evalkit.agents.external.printed import take_what_was_printed
from evalkit.agents.external.sub_agents import side_turns
from evalkit.cases.model import Case
from evalkit.effects.names import is_an_answer
from evalkit.planning.planned import PlannedTrial
from evalkit.profiling.preamble import Preamble
from evalkit.protocols.failures import REJECTIONS
from evalkit.proxy.strategies import never_reached
from evalkit.store.cassette import AgentEnding, Cassette
from evalkit.text import as_text
from evalkit.tools.errors import kind_of_real_failure
from evalkit.traces.observed import Conversation, ObservedRequest
from evalkit.traces.wire import observed_request
from evalkit.trial import Status, Trial, Turn

_LAST_WORDS = 1500
_WITHOUT_THE_HISTORY = (
    "The agent did not send the case's `history`. Have it read that from the file that EVALKIT_CASE names, "
    "or draft whole conversations with `evalkit draft --whole`."
)


def read_trial(planned: PlannedTrial, trial: Trial, observed: Sequence[ObservedRequest], ending: AgentEnding) -> None:
    case, trial.output, trial.state = planned.case, ending.output, ending.state
    requests = sort_requests(observed, case)
    rounds = [each for thread in requests.main for each in thread.rounds]
    answered = [each for each in rounds if each.turn]

    seen = read_calls(planned, Conversation("", rounds, joins=_starts(requests.main) - {0}))
    trial.turns, trial.failed_attempts = seen.turns, seen.failed_attempts
    trial.system = rounds[0].system if rounds else None
    trial.offered = dict(Preamble(tools=rounds[0].tools).definitions) if rounds else None
    _number_the_parts(answered, case)
    _mark_new_contexts(answered)
    _time_the_waits(rounds)
    _mark_outages(trial.turns)
    trial.side_turns = [*requests.discarded, *side_turns(planned, requests.side, answered, trial.turns)]
    _take_an_answer_from_a_call(trial.turns)
    take_what_was_printed(answered, trial.turns, ending)
    trial.status, trial.detail = _outcome(trial, planned, rounds, ending)
    if rounds and trial.status != "error" and not has_the_history(rounds[0], case):
        trial.status, trial.detail = "skipped", _WITHOUT_THE_HISTORY
    elif trial.status == "completed" and (reason := never_reached(planned.strategy, observed)):
        trial.status, trial.detail = "skipped", reason


def recorded_trial(planned: PlannedTrial, cassette: Cassette) -> Trial:
    trial, notes = planned.new_trial("replay"), cassette.notes
    trial.date = notes.date
    if notes.agent is None:  # it was never started
        trial.status, trial.detail = notes.status, notes.detail
        return trial
    observed = list(map(observed_request, cassette.exchanges))
    for current, costs in zip(observed, notes.agent.costs, strict=False):
        if current and current.turn and costs:
            current.turn.cost_usd, current.turn.uncached_cost_usd = costs
    read_trial(planned, trial, list(filter(None, observed)), notes.agent)
    return trial


def _starts(threads: Sequence[Thread]) -> set[int]:
    return {sum(len(each.rounds) for each in threads[:number]) for number in range(len(threads))}


def _number_the_parts(answered: Sequence[ObservedRequest], case: Case) -> None:
    """An agent may also speak as the user, as in a retry. Where it rewords the user, any message will do."""
    part, prompts = 1, [each.prompt for each in case.parts]
    for position, current in enumerate(answered):
        assert current.turn is not None
        if position and current.turn.user is not None and part < len(prompts):
            is_reworded = not any(says(each, prompts[part]) for each in answered[position:])
            previous = answered[position - 1].turn
            part += says(current, prompts[part]) or (is_reworded and bool(previous and not previous.calls))
        current.turn.part = part


def _time_the_waits(rounds: Sequence[ObservedRequest]) -> None:
    """The time that it takes to sum up its history is a wait too, though the agent then speaks as the user."""
    for current, following in itertools.pairwise(rounds):
        if current.turn and current.turn.calls and not current.turn.tool_s and current.end and following.start:
            current.turn.tool_s = round(max(following.start - current.end, 0), 6)


def _mark_new_contexts(answered: Sequence[ObservedRequest]) -> None:
    for last, current in itertools.pairwise(answered):
        if current.turn:
            current.turn.new_context = (last.system, last.tools) != (current.system, current.tools)


def _mark_outages(turns: Sequence[Turn]) -> None:
    for call in (call for turn in turns for call in turn.calls if call.error_kind == "failed"):
        if kind_of_real_failure(RuntimeError(call.error)) == "unavailable":
            call.error_kind = "unavailable"


def _take_an_answer_from_a_call(turns: Sequence[Turn]) -> None:
    """Frameworks get a structured answer by having the model call a tool with it."""
    for turn, following in zip(turns, [*turns[1:], None], strict=False):
        answers = [call for call in turn.calls if is_an_answer(call.name) and not call.error]
        if answers and (following is None or following.part != turn.part):
            turn.text, turn.stop = f"{turn.text}\n{as_text(answers[0].arguments)}".strip(), "end"
            turn.calls = [call for call in turn.calls if call not in answers]
            turn.blocks = [block for block in turn.blocks if not is_an_answer(block.name)]


def _outcome(
    trial: Trial, planned: PlannedTrial, rounds: Sequence[ObservedRequest], ending: AgentEnding
) -> tuple[Status, str | None]:
    case = planned.case
    last_words = f"\nIts output ends:\n{ending.output[-_LAST_WORDS:]}" if ending.output else ""
    if ending.status in ("error", "skipped"):
        return ending.status, ending.reason
    if rounds and rounds[-1].turn is None and ending.status != "max_turns":
        kind, failure = rounds[-1].failure_kind, rounds[-1].failure
        if kind == "too_long" and trial.turns:
            trial.turns[-1].detail = trial.failed_attempts.pop()
            return "overflowed", None
        if kind not in ("malformed", "refused"):  # the host's doing, whatever the agent then did
            trial.rejected = kind in REJECTIONS
            return "error", failure
        trial.turns.append(
            Turn(stop=kind, detail=trial.failed_attempts.pop(), part=trial.turns[-1].part if trial.turns else 1)
        )
    if not trial.turns:
        return "error", f"{ending.reason or 'Every request failed.'}{last_words}"
    last = trial.turns[-1]
    if last.stop in ("truncated", "refused", "malformed"):
        return last.stop, None
    longest_part = max(Counter(turn.part for turn in trial.turns).values())  # a trimmed history hides it on the way
    if ending.status == "max_turns" or longest_part > case.turn_limit(planned.model.settings.max_turns):
        return "max_turns", None
    if ending.status is None and last.stop == "tool_calls":
        last.detail = "The limit was the agent's own: it exited with those calls unanswered."
        return "max_turns", None
    if ending.status == "crashed":
        return "crashed", f"{ending.reason}{last_words}"
    if last.part < len(case.parts):
        return "crashed", f"It exited without sending user message {last.part + 1} to its model.{last_words}"
    return "completed", None
