"""evalkit's own tool loop. It is the same for a live trial and a replay; the line and the tools are what differ."""

import contextlib
import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import Protocol

from evalkit.agents.answering import answer_all
from evalkit.errors import EvalkitError
from evalkit.json_values import Json
from evalkit.messages import Message
from evalkit.models.senders import Sender
from evalkit.planning.planned import PlannedTrial
from evalkit.protocols.codec import Reply
from evalkit.protocols.failures import REJECTIONS, AttemptFailed
from evalkit.requesting.model_client import GaveUp, HistoryRefused, Line, ModelClient
from evalkit.rewriting.blocks import BlockReader, ReadBlock
from evalkit.rewriting.technique import Answer
from evalkit.trial import Block, Call, Trial

_MOST_RESUMPTIONS = 200  # of one turn's programs


class Tools(Protocol):
    """What runs a trial's calls: the executor, or a cassette."""

    starts_early: bool
    part: int

    def start_early(self, call: Call) -> None: ...

    def abandon(self) -> None: ...

    async def run(self, calls: Sequence[Call], start_s: float) -> None: ...


class User(Protocol):
    """The scripted other side of the conversation."""

    def has_to_ask(self, trial: Trial) -> bool:
        """Whether the part that has just ended gets the case's `if_asked`. Asked once of each, until it says yes."""


@contextlib.contextmanager
def failures_as_status(trial: Trial) -> Iterator[None]:
    try:
        yield
    except (GaveUp, EvalkitError) as reason:
        trial.status, trial.detail = "error", str(reason)
    except Exception as error:  # one odd trial must not cost a paid run
        trial.status, trial.detail = "error", f"evalkit failed: {type(error).__name__}: {error}"


def _end_of(calls: Sequence[Call]) -> float:
    return max((call.ended_s or 0.0 for call in calls), default=0.0)


class ToolLoop:
    """Asks the model, runs its calls and sends back their results, until each user message is answered."""

    def __init__(
        self,
        planned: PlannedTrial,
        trial: Trial,
        sender: Sender,
        line: Line,
        tools: Tools,
        user: User,
        as_recorded: Callable[[ReadBlock], ReadBlock] = lambda block: block,
    ) -> None:
        self._as_recorded = as_recorded
        self._planned, self._trial, self._tools, self._user = planned, trial, tools, user
        self._codec, self._settings = planned.model.codec, planned.model.settings
        offered = {offer.name: offer.description for offer in planned.offers}
        shown = planned.strategy.shown(planned.case.tools)
        techniques = [type(each)(each.wording, shown) for each in planned.strategy.techniques]
        self._blocks = BlockReader(techniques, offered, strict=self._settings.strict)
        self._has_programs = any(each.runs_code for each in techniques)  # which wait for each result
        on_block = self._start_early if tools.starts_early and not self._has_programs else None
        self._client = ModelClient(sender, self._codec, line, self._note_failure, on_block)
        self._request: Json = {}
        self._turns_left = 0  # in this part

    async def run(self) -> None:
        """Fill in the trial's turns and status. Raises GaveUp."""
        try:
            await self._converse()
        except HistoryRefused as reason:
            last = self._trial.turns[-1]
            self._trial.status = last.stop = "malformed"
            last.detail = f"The host refused the history that holds its broken arguments. {reason}"
        except GaveUp as reason:
            kind = reason.failure.kind if reason.failure else None
            if kind != "too_long" or not self._trial.turns:
                self._trial.rejected = kind in REJECTIONS
                raise
            self._trial.status, self._trial.turns[-1].detail = "overflowed", self._trial.failed_attempts.pop()
        finally:
            self._tools.abandon()
            del self._client  # it refers back here, and collecting such cycles stops the loop that times other trials

    async def _converse(self) -> None:
        case, trial = self._planned.case, self._trial
        self._request, if_asked, last = self._planned.first_request(), case.if_asked, None
        for number, part in enumerate(case.parts, 1):
            self._tools.part, self._turns_left = number, case.turn_limit(self._settings.max_turns)
            last = await self._until_it_stops(last, part.prompt)
            if last and if_asked and self._turns_left and self._user.has_to_ask(trial):
                last, if_asked = await self._until_it_stops(last, if_asked), None
            if last is None:
                return

    async def _until_it_stops(self, last: Reply | None, said: str) -> Reply | None:
        """The message that ends the model's turn, or None if the trial ends there, with its status set."""
        if last:
            self._request = self._codec.next_request(self._request, last, Message.said("user", said))
        user, sends_broken_arguments = said if last else None, False
        while self._may_go_on():
            reply = await self._client.ask(self._as_sent(), sends_broken_arguments=sends_broken_arguments)
            turn = reply.turn
            turn.part, turn.user, user = self._tools.part, user, None
            blocks = self._record(reply)
            if turn.stop != "tool_calls":
                for call in turn.calls:
                    call.fail("cancelled", f"Cancelled, because the message was {turn.stop.replace('end', 'final')}.")
            if turn.stop == "end":
                return reply
            if turn.stop not in ("tool_calls", "paused"):
                self._trial.status = turn.stop
                return None
            self._request = self._codec.next_request(self._request, reply, await self._results(reply, blocks))
            sends_broken_arguments = reply.echoes_broken_arguments
        self._trial.status = "max_turns"
        return None

    def _as_sent(self) -> Json:
        rewriter = self._planned.model.protocol.rewriter
        return rewriter.with_cache_marks(self._request) if rewriter and self._planned.strategy.cache else self._request

    def _may_go_on(self) -> bool:
        turns = self._trial.turns
        if turns and turns[-1].requests > _MOST_RESUMPTIONS:
            turns[-1].detail = f"Its program was stopped after {_MOST_RESUMPTIONS} requests."
            return False
        return self._turns_left > 0

    def _start_early(self, block: Block) -> None:
        for call in self._blocks.read(block).calls:
            self._tools.start_early(call)

    def _note_failure(self, failure: AttemptFailed) -> None:
        self._tools.abandon()
        self._trial.failed_attempts.append(str(failure))

    def _record(self, reply: Reply) -> list[ReadBlock]:
        turn = reply.turn
        turns_before = len(self._trial.turns)
        self._codec.give_missing_ids(reply, turns_before + 1)
        self._trial.number_blocks(turn)
        blocks = [self._blocks.read(block) for block in turn.blocks]
        turn.calls = [call for block in blocks for call in block.calls]
        self._trial.add_turn(turn)
        self._turns_left -= len(self._trial.turns) - turns_before
        return blocks

    async def _results(self, reply: Reply, blocks: list[ReadBlock]) -> Message:
        turn = self._trial.turns[-1]  # which holds the reply's calls, even if that only resumed its program
        message_end_s = turn.model_s or 0.0
        waves = itertools.count(max((call.wave for call in turn.calls), default=0))

        cut = self._planned.strategy.edits.result_for

        async def run_together(calls: Sequence[Call]) -> None:
            known, wave = set(map(id, turn.calls)), next(waves)
            for call in calls:
                call.wave = wave
            turn.calls += [call for call in calls if id(call) not in known]
            await self._tools.run(calls, message_end_s + turn.tool_s)
            turn.tool_s = round(max(message_end_s, _end_of(turn.calls)) - message_end_s, 6)
            if not self._has_programs:  # which get whole results, and have what they print cut instead
                for call in calls:
                    call.output, call.error = cut(call.output), cut(call.error)

        blocks = list(map(self._as_recorded, blocks))
        answers = await answer_all(blocks, run_together)
        if programs := [answer.program for answer in answers if answer.program]:
            turn.programs += programs
            for program in programs:
                program.output = cut(program.output)
            answers = [Answer.of(each.program) if each.program else each for each in answers]
            if self._planned.model.simulated:
                for program in programs:
                    program.ran_s = 0.0  # all of a simulation's times are made up, and the same in every run
            turn.tool_s = round(turn.tool_s + max(program.ran_s for program in programs), 6)
        order = list(range(len(blocks)))
        if self._settings.reply_order == "completion" and self._codec.id_field:
            order.sort(key=lambda position: _end_of(blocks[position].calls))
        results = (self._codec.result_for(reply, n, answers[n].value, is_error=answers[n].is_error) for n in order)
        return Message("user", tuple(results))
