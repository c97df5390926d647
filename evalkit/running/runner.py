"""Performs one trial: skipped, replayed, simulated or live, then scored and, if asked, recorded."""

import warnings

from evalkit.agents.drivers import LiveDriver, ReplayDriver
from evalkit.agents.health import FirstRequests, Health
from evalkit.agents.pacing import Lane
from evalkit.agents.tool_loop import Conversation, Driver
from evalkit.cases.matchers import NoExample
from evalkit.errors import EvalkitError, WireDriftWarning
from evalkit.providers.prices import pricer_for
from evalkit.providers.senders import Sender
from evalkit.running.plan import Plan
from evalkit.scoring.scores import score
from evalkit.scoring.staleness import flag_if_stale
from evalkit.simulator.endpoint import SimulatedEndpoint
from evalkit.store.planned import PlannedTrial, digest
from evalkit.store.recordings import Miss, Recordings, drift
from evalkit.tools.executor import Executor
from evalkit.trace import Json, Trial
from evalkit.transport.cassette import Cassette
from evalkit.transport.exchange import Exchange, Source
from evalkit.transport.redaction import Redactor


class _NoServer:
    async def respond(self, exchange: Exchange) -> None:
        exchange.status = 200


class TrialRunner:
    def __init__(self, plan: Plan) -> None:
        """Raises EvalkitError for a missing key or price. Nothing is sent."""
        options, models = plan.options, [each.model for each in plan.model_plans]
        self._plan, self._recordings = plan, plan.recordings
        self._senders = {m.label: Sender(m, offline=bool(options.replay) or m.simulated) for m in models}
        self._pricers = {m.label: None if options.replay else pricer_for(m) for m in models}
        self._health = {m.label: Health() for m in models}
        self._first_requests = {
            (m.label, s.name): FirstRequests(len(plan.cases)) for m in models for s in plan.strategies
        }
        self._digests = {(m.label, s.name): digest([m.stored(), dict(s)]) for m in models for s in plan.strategies}
        self._positions = {m.label: n for n, m in enumerate(models)}, {s.name: n for n, s in enumerate(plan.strategies)}
        self._has_warned = False
        self.redact = Redactor(secret for model in models for secret in model.secrets())
        for label, pricer in self._pricers.items():
            if options.max_cost and not options.replay and pricer is None:
                raise EvalkitError(f"--max-cost: the price of {label} is unknown. Give it a `price` in evalkit.toml.")

    def fingerprint(self, planned: PlannedTrial) -> str:
        return self._plan.case_index[planned.case.id][1] + self._digests[planned.model.label, planned.strategy.name]

    async def warm_up(self) -> None:
        """Pay each SDK's first-call costs now. The request goes to no server."""
        for model_plan in self._plan.model_plans:
            if planned := None if model_plan.model.cloud else next(self._plan.trials([model_plan]), None):
                await self._senders[planned.model.label].send(planned.first_request(), _NoServer(), Exchange())

    async def replay(self, planned: PlannedTrial) -> Trial | None:
        """The trial from its cassette, or None if it has to be run."""
        options, recordings = self._plan.options, self._recordings
        if recordings is None or not (options.replay or options.record_missing):
            return None
        trial = planned.new_trial("replay")
        try:
            cassette = recordings.open(planned)
        except Miss as miss:
            trial.status, trial.detail = "error", str(miss)
            return self._scored(planned, trial) if options.replay else None
        await self._play(planned, trial, cassette, recordings)
        flag_if_stale(self._scored(planned, trial), planned.case)
        if options.record_missing:
            if trial.status == "error":
                return None
            recordings.refresh(planned, self._place(planned), cassette, self.redact)
        return trial

    async def _play(self, planned: PlannedTrial, trial: Trial, cassette: Cassette, recordings: Recordings) -> None:
        recorded = cassette.metadata
        trial.date = recorded["date"]
        if recorded["status"] == "skipped":
            trial.status, trial.detail = "skipped", recorded["detail"]
            return
        driver = ReplayDriver(cassette, planned.model, lambda: recordings.advice(planned))
        await self._converse(planned, trial, driver)
        for then, now in () if self._has_warned else driver.playback.differing:
            if shown := drift(cassette, then, self.redact(now.decode())):
                self._has_warned = True
                message = f"{recordings.path(planned)}: a request differs from the recorded one. The scores stand."
                warnings.warn(f"{message}\n{shown}", WireDriftWarning, stacklevel=1)
                break

    async def run(self, planned: PlannedTrial, lane: Lane, network: Source | None) -> Trial:
        model, trial, exchanges = planned.model, planned.new_trial("live"), []
        try:
            source = SimulatedEndpoint(model.name, planned.case, self._seed(planned)) if model.simulated else network
        except NoExample as reason:
            source, trial.detail = None, f"The simulator cannot solve this case: {reason}."
        if planned.strategy.serial and not model.codec.can_forbid_parallel:
            source, trial.detail = None, "Gemini has no switch to turn parallel calls off."
        if source is None:
            trial.status = "skipped"
        elif outage := self._plan.toolbox.outage(planned.case.tools):
            trial.status, trial.detail = "error", f"Not sent. {outage}"
        else:
            driver = LiveDriver(
                source,
                executor := Executor(planned.case, self._plan.toolbox, model.settings.tool_mode),
                lane,
                self._health[model.label],
                self._first_requests[model.label, planned.strategy.name],
                self._pricers[model.label],
                case_id=planned.case.id,
                max_retries=self._plan.options.max_retries,
                starts_early=model.settings.tool_mode == "eager",
            )
            async with executor:
                await self._converse(planned, trial, driver)
            exchanges = [exchange for exchange in driver.exchanges if exchange.url]
            for exchange in exchanges:
                self.redact.learn(exchange)
        self._scored(planned, trial)
        if self._recordings:
            self._recordings.save(planned, self._place(planned), trial, exchanges, self.redact)
        return trial

    def _place(self, planned: PlannedTrial) -> Json:
        models, strategies = self._positions
        order = [
            self._plan.case_index[planned.case.id][0],
            models[planned.model.label],
            strategies[planned.strategy.name],
        ]
        return {"order": order, "planned_cases": len(self._plan.cases)}

    def _seed(self, planned: PlannedTrial) -> str:
        return f"{self._plan.options.seed} {planned.case.id} {planned.strategy.name} {planned.repeat}"

    async def _converse(self, planned: PlannedTrial, trial: Trial, driver: Driver) -> None:
        try:
            await Conversation(planned, trial, self._senders[planned.model.label], driver).run()
        except Exception as error:  # one odd trial must not cost a paid run
            why = str(error) if isinstance(error, EvalkitError) else f"evalkit failed: {type(error).__name__}: {error}"
            trial.status, trial.detail = "error", why

    def _scored(self, planned: PlannedTrial, trial: Trial) -> Trial:
        trial.fingerprint = self.fingerprint(planned)
        try:
            score(trial, planned.case)
        except Exception as error:  # as in `_converse`
            trial.status, trial.detail = "error", f"evalkit could not score it: {type(error).__name__}: {error}"
            score(trial, planned.case)
        trial.detail = trial.detail and self.redact(trial.detail)
        return trial
