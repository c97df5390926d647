"""Gets each planned trial from an agent or a cassette, scores it and, if asked, records it."""

import contextlib
from collections.abc import AsyncIterator

from evalkit.agents.base import Agent
from evalkit.agents.connections import Connections, Limits
from evalkit.agents.live import LiveAgent
from evalkit.agents.replay import ReplayAgent
from evalkit.errors import EvalkitError
from evalkit.running.plan import Plan
from evalkit.scoring.scores import score
from evalkit.scoring.staleness import flag_if_stale
from evalkit.store.planned import PlannedTrial
from evalkit.store.recording import Place
from evalkit.store.recordings import Miss
from evalkit.trace import Trial
from evalkit.transport.redaction import Redactor


class TrialRunner:
    def __init__(self, plan: Plan, agent: Agent | None = None) -> None:
        """Raises EvalkitError for a missing key or price. Nothing is sent."""
        options, models = plan.options, [each.model for each in plan.model_plans]
        limits = Limits(options.concurrency, options.rpm, options.max_retries, options.timeout)
        self.connections = Connections(models, limits, offline=bool(options.replay))
        self.redact = Redactor(secret for model in models for secret in model.secrets())
        self._plan, self._recordings = plan, plan.recordings
        self._agent = agent or LiveAgent(self.connections, plan.toolbox, seed=options.seed, cases=len(plan.cases))
        self._replayer = plan.recordings and ReplayAgent(plan.recordings, self.connections, self.redact)
        for model in models:
            if options.max_cost and not options.replay and self.connections[model].pricer is None:
                raise EvalkitError(
                    f"--max-cost: the price of {model.label} is unknown. Give it a `price` in evalkit.toml."
                )

    @contextlib.asynccontextmanager
    async def opened(self) -> AsyncIterator[None]:
        for model_plan in self._plan.model_plans if self.connections.needs_network else ():
            if planned := next(self._plan.trials([model_plan]), None):
                await self.connections[planned.model].warm_up(planned.first_request())
        async with self.connections.opened(self._plan.toolbox):
            yield

    async def replay(self, planned: PlannedTrial) -> Trial | None:
        """The trial from its cassette, or None if it has to be run."""
        options, recordings, replayer = self._plan.options, self._recordings, self._replayer
        if not (recordings and replayer and (options.replay or options.record_missing)):
            return None
        if options.replay:
            return self._scored(planned, (await replayer.run(planned)).trial, replayed=True)
        try:
            recording = recordings.open(planned)
        except Miss:
            return None
        trial = self._scored(planned, (await replayer.play(planned, recording)).trial, replayed=True)
        if trial.status == "error":
            return None
        recordings.refresh(planned, self._place(planned), recording, self.redact)
        return trial

    async def run(self, planned: PlannedTrial) -> Trial:
        finished = await self._agent.run(planned)
        for exchange in finished.exchanges:
            self.redact.learn(exchange)
        trial = self._scored(planned, finished.trial)
        if self._recordings:
            self._recordings.save(planned, self._place(planned), trial, finished.exchanges, self.redact)
        return trial

    def _place(self, planned: PlannedTrial) -> Place:
        plan = self._plan
        model = [each.model.label for each in plan.model_plans].index(planned.model.label)
        strategy = [each.name for each in plan.strategies].index(planned.strategy.name)
        return Place(order=(plan.case_index[planned.case.id][0], model, strategy), planned_cases=len(plan.cases))

    def _scored(self, planned: PlannedTrial, trial: Trial, *, replayed: bool = False) -> Trial:
        try:
            score(trial, planned.case)
        except Exception as error:  # one odd trial must not cost a paid run
            trial.status, trial.detail = "error", f"evalkit could not score it: {type(error).__name__}: {error}"
            score(trial, planned.case)
        if replayed:
            flag_if_stale(trial, planned.case)
        trial.detail = trial.detail and self.redact(trial.detail)
        return trial
