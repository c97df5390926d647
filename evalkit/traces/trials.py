"""Makes a trial of a conversation."""

import datetime as dt
import math
from collections import Counter
from collections.abc import Callable, Sequence

from evalkit.effects.names import is_an_answer
from evalkit.json_values import Json, given
from evalkit.messages import Message, ToolResult, ToolUse, all_of
from evalkit.profiling.layout import HistoryEdit, has_possible_usage
from evalkit.protocols.codec import tool_name
from evalkit.rewriting.blocks import BlockReader
from evalkit.rewriting.lists import Lists
from evalkit.text import as_text
from evalkit.traces.broken_loops import faults_in, faults_in_a_log
from evalkit.traces.fingerprints import last_reply
from evalkit.traces.observed import Conversation, ObservedRequest, ToolRun
from evalkit.traces.results import take_results, take_returned, take_runs
from evalkit.trial import Call, Finding, Traced, Trial, Turn, read_block

STRATEGY = "observed"
ToolRuns = Callable[[str | None, list[str], float, float], list[ToolRun]]
_AN_INSTANT_S = 1e-6  # since a wait of zero is one that is not known
_SHORTER = 200  # characters, beyond what a clock or a reworded line can differ by
_CLOCK_SKEW_S = 0.001  # times in a trace may be rounded


class TrialBuilder:
    """Holds two requests at a time, so that a long conversation costs what its bytes do."""

    def __init__(
        self,
        conversation: Conversation,
        tool_runs: ToolRuns,
        tool_names: Callable[[str], frozenset[str]],
        reader_of: Callable[[ObservedRequest], BlockReader] | None = None,
    ) -> None:
        self._conversation, self._tool_runs, self._tool_names = conversation, tool_runs, tool_names
        self._traced = Traced(conversation.source, 0, conversation.conversation_id, has_content=False)
        self._traced.format, self._traced.outcome = conversation.format, conversation.outcome
        self._trial = Trial("", "", STRATEGY, 1, "", "trace", traced=self._traced)
        self._last: ObservedRequest | None = None
        self._last_words, self._blocks_so_far = "", 0
        self._faults: dict[tuple[str, str], int] = {}  # a history repeats its faults
        any_tools = BlockReader([Lists(None)])
        self._reader_of = reader_of or (lambda current: any_tools)
        self._first_attempt: float | None = None  # at the next turn, which a retry does not put off
        self.served_by: list[tuple[str, str]] = []  # each turn's model and provider
        self.beside_results: set[int] = set()  # the turns whose user's text was in a message of results
        self.edits: dict[int, HistoryEdit] = {}  # by turn
        self.was_cut = self._may_hide_calls = False

    def build(self) -> Trial:
        trial, failed_model = self._trial, ""
        for position, current in enumerate(self._conversation.rounds):
            is_joined = position in self._conversation.joins
            self._note_faults(current, is_joined=is_joined)
            self._first_attempt = self._first_attempt or current.start
            if current.turn is None:
                trial.failed_attempts.append(current.failure)
                failed_model = current.model
            else:
                self._add(current, current.turn, is_joined=is_joined)
                self._first_attempt = None
        if self._last:
            self._close(self._last, self._conversation.last_messages, None)
        models = Counter(model for model, _ in self.served_by if model)
        trial.model = max(models, key=models.__getitem__, default=failed_model or "unknown")
        trial.provider = next((provider for _, provider in self.served_by if provider), "")
        trial.origin = "simulated" if trial.model.startswith("simulated-") else "trace"
        if not trial.turns:
            trial.status, trial.detail = "error", "Every request failed."
        if not self._traced.has_content:
            for call in (call for turn in trial.turns for call in turn.calls if not call.arguments):
                call.arguments = None
        if len(trial.turns) == 1 and self._last and not self._conversation.holds_only_news:
            is_unanswered = trial.turns[0].stop == "tool_calls" and not any(
                is_an_answer(c.name) for c in trial.turns[0].calls
            )
            self._traced.is_a_fragment = is_unanswered or (
                bool(self._last.history) and _words_in(self._last.history) is None
            )
        self._traced.lacks_calls = any(turn.stop == "tool_calls" and not turn.blocks for turn in trial.turns) or (
            self._may_hide_calls and not any(turn.calls for turn in trial.turns)
        )
        self._traced.findings = [Finding(turn, *fault) for fault, turn in self._faults.items()]
        return trial

    def _note_faults(self, current: ObservedRequest, *, is_joined: bool) -> None:
        number = len(self._trial.turns) + 1
        if self._conversation.holds_only_news:
            faults = faults_in_a_log(current.history, number)
        else:
            faults = faults_in(current, None if is_joined else self._last, number)
        for fault in faults:
            self._faults.setdefault(fault, number)

    def _add(self, current: ObservedRequest, turn: Turn, *, is_joined: bool) -> None:
        trial, traced, last = self._trial, self._traced, self._last
        number, news = len(trial.turns) + 1, last_reply(current.history)[1]
        said = _words_in(current.history[news:])
        if last is None:
            self._begin(current, news, said)
        else:
            ended = trial.turns[-1]
            self._close(last, [] if is_joined and news else current.history, current)
            is_unrecorded = (
                not (current.history or self._conversation.holds_only_news)
                and ended.stop != "tool_calls"
                and not ended.calls
            )
            is_a_retelling = (
                is_joined and said == self._last_words and bool(ended.calls or not news)
            )  # to another agent
            turn.user = "" if is_unrecorded else None if is_a_retelling else said
            turn.part = ended.part + (turn.user is not None)
            if said and all(each.of(ToolResult) for each in current.history[news:]):
                self.beside_results.add(number)
            if turn.user is None and ended.calls and last.end and self._first_attempt:
                ended.tool_s = round(ended.tool_s + max(self._first_attempt - last.end, _AN_INSTANT_S), 6)
            has_other_tools = current.context != last.context and self._tool_names(current.context) != self._tool_names(
                last.context
            )
            if has_other_tools or (is_joined and current.history):
                traced.handoffs.append(number)
            is_whole = self._conversation.holds_only_news or current.previous_id or not news
            has_its_history = news and not (self._conversation.holds_only_news or current.previous_id)
            if has_its_history and (
                edit := _first_edit(last.history, current.history[: last_reply(current.history)[0]])
            ):
                self.edits[number] = edit
            traced.is_trimmed |= not is_whole and len(all_of(ToolUse, current.history)) < self._blocks_so_far
        reader = self._reader_of(current)
        trial.number_blocks(turn)
        turn.calls = [call for block in turn.blocks for call in reader.read(block).calls]
        if last is None or current.context != last.context:
            traced.contexts.append((number, current.context))
        traced.has_content |= bool(said or turn.text or any(call.arguments for call in turn.calls))
        trial.add_turn(turn)
        if trial.turns[-1] is turn:
            self.served_by.append((current.model, current.provider))
            turn.sent_at = current.start or current.end
        traced.undercounted += current.is_undercounted or not (
            turn.input_tokens is None or turn.only_resumes or has_possible_usage(turn)
        )
        self._last, self._last_words = current, said or self._last_words
        self._blocks_so_far += len(turn.blocks)
        self.was_cut |= current.is_cut
        is_gemini = "gemini" in current.model  # whose finish reason is the same with calls and without
        self._may_hide_calls |= not current.has_reply and (is_gemini or not turn.provider_stop)

    def _begin(self, current: ObservedRequest, news: int, said: str | None) -> None:
        """The first request that was seen may be in the middle of a conversation, or of a part."""
        history = current.history
        if said is None:
            self._traced.history = _as_history(history)
        else:
            self._traced.history = _as_history([*history[:news], *(m for m in history[news:] if m.of(ToolResult))])
        self._trial.prompt = said or ""
        if at := current.start or current.end:
            self._trial.date = dt.datetime.fromtimestamp(at, dt.UTC).date().isoformat()

    def _close(self, last: ObservedRequest, history: Sequence[Message], following: ObservedRequest | None) -> None:
        turn, number = self._trial.turns[-1], len(self._trial.turns)
        if last.returned is not None:
            take_returned(turn, last.returned, last.start)
            return
        take_results(turn, history)
        lacks_its_calls = last.omits_calls or not last.has_reply
        if not last.start or not (turn.calls or lacks_its_calls):
            return
        until = following.start + _CLOCK_SKEW_S if following and following.start else math.inf
        runs = self._tool_runs(
            last.trace, [call.provider_id for call in turn.calls if call.provider_id], last.start, until
        )
        if lacks_its_calls:  # then the tools' spans are all that shows the calls
            for position, run in enumerate(runs, 1):
                block = read_block(run.name, run.arguments if isinstance(run.arguments, dict) else "", run.call_id)
                block.id, turn.stop = f"t{number}b{position}", "tool_calls"
                turn.blocks.append(block)
                turn.calls += self._reader_of(last).read(block).calls
        take_runs(turn, runs, last.start)


def _first_edit(earlier: Sequence[Message], later: Sequence[Message]) -> HistoryEdit | None:
    """`later` is without the reply to `earlier`, and what followed that."""
    start = next((n for n, pair in enumerate(zip(earlier, later, strict=False)) if pair[0] != pair[1]), None)
    start = min(len(earlier), len(later)) if start is None else start
    old, new = (list(map(_all_text, each[start:])) for each in (earlier, later))
    if not old or old == new[: len(old)]:
        return None
    return HistoryEdit(
        old[0], new[0] if new else "", len(new) < len(old) or sum(map(len, old)) > sum(map(len, new)) + _SHORTER
    )


def _all_text(message: Message) -> str:
    calls = (f"{use.name}({as_text(use.arguments)})" for use in message.of(ToolUse))
    return "\n".join(filter(None, (message.text, *calls, *(as_text(each.value) for each in message.of(ToolResult)))))


def _words_in(messages: Sequence[Message]) -> str | None:
    """None if the user did not speak, and empty if the words were not recorded."""
    spoken = [each.text for each in messages if each.role == "user" and (each.text.strip() or not each.of(ToolResult))]
    return "\n\n".join(filter(str.strip, spoken)) if spoken else None


def _as_history(messages: Sequence[Message]) -> list[Json]:
    history: list[Json] = []
    start = 0
    while start < len(messages):
        end = next((n for n in range(start, len(messages)) if messages[n].role != "assistant"), len(messages))
        following = next((n for n in range(end, len(messages)) if messages[n].role == "assistant"), len(messages))
        turn = Turn("".join(each.text for each in messages[start:end]))
        for position, use in enumerate(all_of(ToolUse, messages[start:end])):
            turn.blocks.append(block := read_block(use.name or "", use.arguments or "", use.id))
            block.id = str(position)
            turn.calls.append(Call(block.id, block.name, block.arguments))
        take_results(turn, messages[start:following])
        history += as_past(turn)
        if said := _words_in(messages[end:following]):
            history.append({"user": said})
        start = following
    return history


def as_past(turn: Turn) -> list[Json]:
    """As a case's history has it."""
    calls = [{"tool": tool_name(call.name), "args": call.arguments or {}} | outcome_of(call) for call in turn.calls]
    past = given(assistant=turn.text if turn.text.strip() else None, calls=calls or None)
    return [past] if past else []


def outcome_of(call: Call) -> Json:
    return {"error": call.error} if call.error else given(returns=call.output)
