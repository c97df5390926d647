"""Puts a finished trial's criteria to a judge, or replays its rulings. None of this is the trial's time or cost."""

import contextlib
import json
from dataclasses import replace

from evalkit.agents.base import Finished
from evalkit.agents.circuit_breaker import REFUSALS_THAT_STOP, FirstRequests
from evalkit.agents.connections import Connections
from evalkit.agents.lines import LiveLine, ReplayLine
from evalkit.agents.model_client import Asker, GaveUp, Line
from evalkit.agents.tool_loop import failures_as_status
from evalkit.messages import Message, Request
from evalkit.providers.models import Model
from evalkit.providers.senders import Sender
from evalkit.redaction.urls import public_label
from evalkit.scoring.criteria import INSTRUCTIONS, evidence, read_rulings
from evalkit.simulator.behaviours import ruling_on
from evalkit.simulator.endpoint import SimulatedEndpoint
from evalkit.store.cassette import Recording
from evalkit.store.cassette_folder import Recordings
from evalkit.store.planned import PlannedTrial, written
from evalkit.text import shorten
from evalkit.trial import Judging, Trial


class Judge:
    def __init__(self, model: Model, connections: Connections) -> None:
        self.model, self._connections = model, connections
        self._first_requests = FirstRequests(REFUSALS_THAT_STOP)

    async def rule(self, planned: PlannedTrial, trial: Trial) -> Finished:
        """Sets the trial's `judging`. Returns the judge's own conversation."""
        connection, source = self._connections[self.model], self._connections.network
        if self.model.simulated:
            answers = [turn.text for turn in trial.turns if turn.stop == "end"]
            source = SimulatedEndpoint("parallel", ruling_on(answers, len(planned.case.criteria)), "")
        assert source is not None
        line = LiveLine(connection, source, self._first_requests, planned.case.id)
        may_hold_its_lane = connection.lane is self._connections[planned.model].lane
        async with contextlib.nullcontext() if may_hold_its_lane else connection.lane:
            return Finished(await _ask(planned, trial, self.model, connection.sender, line), line.sent)


class RecordedJudge:
    def __init__(self, recordings: Recordings, wanted: str | None) -> None:
        self._recordings, self._wanted = recordings, wanted and public_label(wanted)
        self._senders: dict[str, Sender] = {}

    async def rule(self, planned: PlannedTrial, trial: Trial) -> None:
        """With no judge recorded and none asked for, the criteria are left unchecked."""
        path = self._recordings.judges_path(planned)
        if not (self._wanted or path.is_file()):
            return
        with failures_as_status(opening := planned.new_trial("replay")):
            recording = Recording.read(path) if path.is_file() else None
            if recording is None or (problem := self._change(planned, recording)):
                why = problem if recording else "no judge was recorded for this trial"
                raise GaveUp(f"Cassette miss: {why}. Record it with --judge MODEL --record DIR --record-missing.")
            model = recording.notes.model
            if (key := json.dumps(model.stored())) not in self._senders:
                self._senders[key] = Sender(model, offline=True)
            line = ReplayLine(recording, model, lambda: self._recordings.advice(planned))
            await _ask(planned, trial, model, self._senders[key], line)
        if opening.detail:
            trial.judging = Judging(self._wanted or "", error=opening.detail)

    def _change(self, planned: PlannedTrial, recording: Recording) -> str | None:
        if self._wanted not in (None, public_label(recording.notes.model.label)):
            return f"the recorded judge is {recording.notes.model.label}"
        return "its criteria changed" if self._recordings.criteria_of(recording) != planned.case.criteria else None


async def _ask(planned: PlannedTrial, trial: Trial, model: Model, sender: Sender, line: Line) -> Trial:
    asking, judging = replace(planned, model=model).new_trial("live"), Judging(model.label)
    with failures_as_status(asking):
        request = Request([Message.said("user", evidence(trial, planned.case))], system=INSTRUCTIONS)
        asking.turns.append(turn := (await Asker(sender, model.codec, line).ask(written(request, model))).turn)
        judging.cost_usd = turn.cost_usd
        try:
            judging.rulings = read_rulings(turn.text, planned.case)
        except ValueError as error:
            raise GaveUp(f"{error}: {shorten(turn.text or turn.detail or f'it was {turn.stop}', 200)}") from None
    judging.error, trial.judging = asking.detail, judging
    return asking
