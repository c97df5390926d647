"""Puts a finished trial's criteria to a judge, or replays its rulings. None of this is the trial's time or cost."""

import contextlib
import json
from dataclasses import replace

from evalkit.agents.base import Finished
from evalkit.agents.tool_loop import failures_as_status
from evalkit.messages import Message, Request
from evalkit.models.model import Model, request_body
from evalkit.models.senders import Sender
from evalkit.planning.planned import PlannedTrial
from evalkit.redaction.urls import public_label
from evalkit.requesting.circuit_breaker import REFUSALS_THAT_STOP, CircuitBreaker
from evalkit.requesting.connections import Connections
from evalkit.requesting.lines import LiveLine, ReplayLine
from evalkit.requesting.model_client import GaveUp, Line, ModelClient
from evalkit.scoring.criteria import INSTRUCTIONS, evidence, read_rulings
from evalkit.simulator.behaviours import ruling_on
from evalkit.simulator.endpoint import SimulatedEndpoint
from evalkit.store.cassette import Cassette
from evalkit.store.cassette_folder import CassetteFolder
from evalkit.text import shorten
from evalkit.trial import Judging, Trial


class Judge:
    """The model that checks a case's criteria."""

    def __init__(self, model: Model, connections: Connections) -> None:
        self.model, self._connections = model, connections
        self._breakers = CircuitBreaker(REFUSALS_THAT_STOP)

    async def rule(self, planned: PlannedTrial, trial: Trial) -> Finished:
        """Sets the trial's `judging`. Returns the judge's own conversation."""
        connection, source = self._connections[self.model], self._connections.network
        if self.model.simulated:
            answers = [turn.text for turn in trial.turns if turn.stop == "end"]
            source = SimulatedEndpoint("parallel", ruling_on(answers, len(planned.case.criteria)), "")
        assert source is not None
        line = LiveLine(connection, source, self._breakers, planned.case.id)
        may_hold_its_lane = connection.limiter is self._connections[planned.model].limiter
        async with contextlib.nullcontext() if may_hold_its_lane else connection.limiter:
            return Finished(await _ask(planned, trial, self.model, connection.sender, line), line.sent)


class RecordedJudge:
    """Gives the rulings that a cassette folder holds."""

    def __init__(self, cassettes: CassetteFolder, wanted: str | None) -> None:
        self._cassettes, self._wanted = cassettes, wanted and public_label(wanted)
        self._senders: dict[str, Sender] = {}

    async def rule(self, planned: PlannedTrial, trial: Trial) -> None:
        """With no judge recorded and none asked for, the criteria are left unchecked."""
        path = self._cassettes.judges_path(planned)
        if not (self._wanted or path.is_file()):
            return
        with failures_as_status(opening := planned.new_trial("replay")):
            cassette = Cassette.read(path) if path.is_file() else None
            if cassette is None or (problem := self._change(planned, cassette)):
                why = problem if cassette else "no judge was recorded for this trial"
                raise GaveUp(f"Cassette miss: {why}. Record it with --judge MODEL --record DIR --record-missing.")
            model = cassette.notes.model
            if (key := json.dumps(model.stored())) not in self._senders:
                self._senders[key] = Sender(model, offline=True)
            line = ReplayLine(cassette, model, lambda: self._cassettes.advice(planned))
            await _ask(planned, trial, model, self._senders[key], line)
        if opening.detail:
            trial.judging = Judging(self._wanted or "", error=opening.detail)

    def _change(self, planned: PlannedTrial, cassette: Cassette) -> str | None:
        if self._wanted not in (None, public_label(cassette.notes.model.label)):
            return f"the recorded judge is {cassette.notes.model.label}"
        return "its criteria changed" if self._cassettes.criteria_of(cassette) != planned.case.criteria else None


async def _ask(planned: PlannedTrial, trial: Trial, model: Model, sender: Sender, line: Line) -> Trial:
    asking, judging = replace(planned, model=model).new_trial("live"), Judging(model.label)
    with failures_as_status(asking):
        request = Request([Message.said("user", evidence(trial, planned.case))], system=INSTRUCTIONS)
        asking.turns.append(
            turn := (await ModelClient(sender, model.codec, line).ask(request_body(request, model))).turn
        )
        judging.cost_usd = turn.cost_usd
        try:
            judging.rulings = read_rulings(turn.text, planned.case)
        except ValueError as error:
            raise GaveUp(f"{error}: {shorten(turn.text or turn.detail or f'it was {turn.stop}', 200)}") from None
    judging.error, trial.judging = asking.detail, judging
    return asking
