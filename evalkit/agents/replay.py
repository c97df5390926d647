"""Runs a trial from its cassette. No tool of evalkit's runs, and nothing can reach a model."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from evalkit.agents.base import Finished
from evalkit.agents.external.trial import recorded_trial
from evalkit.agents.tool_loop import ToolLoop, failures_as_status
from evalkit.errors import WireDriftWarning
from evalkit.planning.planned import PlannedTrial
from evalkit.requesting.connections import Connections
from evalkit.requesting.lines import ReplayLine
from evalkit.rewriting.blocks import ReadBlock
from evalkit.store.cassette import Cassette, Notes
from evalkit.store.cassette_folder import CassetteFolder, drift
from evalkit.store.migrations import as_it_was_offered
from evalkit.trial import Call, Trial

if TYPE_CHECKING:
    from evalkit.agents.external.agent import ExternalAgent


class _Recorded:
    """The tools and the user, as they were."""

    part = 1
    starts_early = False  # early starts are in the recorded times

    def __init__(self, notes: Notes, line: ReplayLine) -> None:
        self._outcomes = {call_id: outcome for turn in notes.turns for call_id, outcome in turn.calls.items()}
        self._line, self._parts = line, [turn.part for turn in notes.turns]
        self._programs = {each.program.id: each for turn in notes.turns for each in turn.programs}

    def as_recorded(self, block: ReadBlock) -> ReadBlock:
        if recorded := self._programs.get(block.block.id):
            return replace(block, calls=list(map(replace, recorded.calls)), recorded=replace(recorded.program))
        if block.technique and block.technique.runs_code and not block.block.error:  # its trial ended in the middle
            raise self._line.ended()
        return block

    def has_to_ask(self, trial: Trial) -> bool:
        following = self._parts[len(trial.turns) : len(trial.turns) + 1]
        # With no turn after it, a request that is still on the tape is one that failed.
        return following == [self.part] or (not following and not self._line.playback.exhausted)

    def start_early(self, call: Call) -> None:
        """Nothing runs."""

    def abandon(self) -> None:
        """Nothing runs."""

    async def run(self, calls: Sequence[Call], start_s: float) -> None:
        for call in calls:
            if call.id not in self._outcomes:
                raise self._line.diverged()
            vars(call).update(self._outcomes[call.id])


class ReplayAgent:
    """The agent of a replay."""

    def __init__(self, cassettes: CassetteFolder, connections: Connections, agent: "ExternalAgent | None") -> None:
        """Only the user's own agent, if there is one, really runs."""
        self._agent = agent
        self._cassettes, self._connections = cassettes, connections
        self._has_warned = False

    async def play(self, planned: PlannedTrial, cassette: Cassette) -> Finished:
        if planned.model.behind_agent:
            advice = self._cassettes.advice(planned)
            return (
                await self._agent.play(planned, cassette, advice)
                if self._agent
                else Finished(recorded_trial(cassette.masking(planned), cassette))
            )
        planned = as_it_was_offered(cassette.masking(planned), twins_by_name=cassette.notes.twins_by_name)
        trial, notes = planned.new_trial("replay"), cassette.notes
        trial.date = notes.date
        if notes.status == "skipped":
            trial.status, trial.detail = "skipped", notes.detail
            return Finished(trial)
        line = ReplayLine(cassette, planned.model, lambda: self._cassettes.advice(planned))
        recorded, sender = _Recorded(notes, line), self._connections[planned.model].sender
        with failures_as_status(trial):
            await ToolLoop(planned, trial, sender, line, recorded, recorded, recorded.as_recorded).run()
        trial.state = notes.state
        if trial.status == "completed" and notes.status == "error" and not notes.ending:  # as where a snapshot failed
            trial.status, trial.detail = "error", notes.detail
        self._warn_of_drift(planned, cassette, line)
        return Finished(trial, cassette.exchanges)

    def _warn_of_drift(self, planned: PlannedTrial, cassette: Cassette, line: ReplayLine) -> None:
        for then, now in line.playback.differing:
            if not self._has_warned and (shown := drift(cassette, then, now)):
                self._has_warned = True
                path = self._cassettes.path(planned)
                message = f"{path}: a request differs from the recorded one. The scores stand.\n{shown}"
                warnings.warn(self._cassettes.redact(message), WireDriftWarning, stacklevel=1)
                return
