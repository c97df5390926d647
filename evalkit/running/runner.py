"""Gets each planned trial from an agent or a cassette, scores it and, if asked, records it."""

import contextlib
from collections import Counter
from collections.abc import AsyncIterator
from typing import TYPE_CHECKING

from evalkit.agents.base import Agent, Finished
from evalkit.agents.judge import Judge, RecordedJudge
from evalkit.agents.live import LiveAgent
from evalkit.agents.replay import ReplayAgent
from evalkit.errors import EvalkitError
from evalkit.planning.planned import PlannedTrial
from evalkit.redaction.redactor import Redactor, found_in
from evalkit.redaction.urls import public_label
from evalkit.requesting.connections import Connections, RequestLimits
from evalkit.running.plan import Plan
from evalkit.scoring.rescore import flag_if_stale, keep_the_verdict, redaction_may_have_changed
from evalkit.scoring.scores import score
from evalkit.store.cassette import Place
from evalkit.store.cassette_folder import Miss
from evalkit.text import as_text
from evalkit.trial import UNSCORED, Judging, Trial

if TYPE_CHECKING:
    from evalkit.agents.external.agent import ExternalAgent


class TrialRunner:
    """Runs one trial at a time. The scheduler decides when."""

    def __init__(self, plan: Plan, agent: Agent | None = None) -> None:
        """Raises EvalkitError for a missing key or price. Nothing is sent."""
        options, models = plan.options, [each.model for each in plan.model_plans]
        if plan.judge:
            models.append(plan.judge)
        limits = RequestLimits(options.concurrency, options.rpm, options.max_retries, options.timeout)
        self.connections = Connections(models, limits, offline=bool(options.replay))
        secrets = [secret for server in options.mcp_servers for secret in server.secrets]
        secrets += [secret for command in (*options.agent, *options.mcp) for secret in found_in(command)]
        self.redact = plan.cassettes.redact if plan.cassettes else Redactor()
        for secret in (*secrets, *(secret for model in models for secret in model.secrets())):
            self.redact.add(secret)
        self._plan, self._cassettes = plan, plan.cassettes
        self._finished: Counter[tuple[str, str]] = Counter()
        self._own_agent = own = self._own() if options.agent else None
        resuming = plan.cassettes if options.record_missing else None
        live = LiveAgent(self.connections, plan.toolbox, seed=options.seed, cases=plan.cases, resuming=resuming)
        self._agent = agent or own or live
        self._replayer = plan.cassettes and ReplayAgent(plan.cassettes, self.connections, own)
        self._judge = plan.judge and Judge(plan.judge, self.connections)
        self._recorded_judge = plan.cassettes and RecordedJudge(plan.cassettes, options.judge)
        for model in models:
            is_made_up = model.simulated and not model.price and not all(each.simulated for each in models)
            if options.max_cost and not options.replay and (is_made_up or self.connections[model].pricer is None):
                raise EvalkitError(
                    f"--max-cost: the price of {model.label} is unknown. Give it a `price` in evalkit.toml."
                )

    def _own(self) -> "ExternalAgent":
        from evalkit.agents.external.agent import ExternalAgent

        options, models = self._plan.options, [each.model for each in self._plan.model_plans]
        return ExternalAgent(
            options.agent_versions or {each.name: options.agent[0] for each in self._plan.strategies},
            models,
            self.connections,
            timeout_s=options.timeout,
            seed=options.seed,
            offline=bool(options.replay),
        )

    @contextlib.asynccontextmanager
    async def opened(self) -> AsyncIterator[None]:
        if self.connections.needs_network and not self._own_agent:
            for model_plan in self._plan.model_plans:
                if planned := next(self._plan.trials([model_plan]), None):
                    await self.connections[planned.model].warm_up(planned.first_request())
        async with (
            self.connections.opened(self._plan.toolbox),
            self._own_agent.opened() if self._own_agent else contextlib.nullcontext(),
        ):
            yield

    async def replay(self, planned: PlannedTrial) -> Trial | None:
        """The trial from its cassette, or None if it has to be run."""
        options, cassettes, replayer = self._plan.options, self._cassettes, self._replayer
        if not (cassettes and replayer and (options.replay or options.record_missing)):
            return None
        try:
            cassette = cassettes.open(planned)
        except Miss as miss:
            missed = Finished.unsent(planned.new_trial("replay"), "error", str(miss)).trial
            return self._scored(planned, missed) if options.replay else None
        trial, planned = (await replayer.play(planned, cassette)).trial, cassette.masking(planned)
        trial.finished_before = cassette.notes.finished_before
        if self._scored(planned, trial, replayed=True).status == "error" and not options.replay:
            return None
        rests_on_a_secret = redaction_may_have_changed(trial, cassette.notes.verdict)
        trial = await self._judged(planned, trial, replayed=True)
        if rests_on_a_secret and trial.status != "error":
            is_edited = as_text(planned.case.stored()) != as_text(cassette.notes.case)
            if is_edited and not options.replay:
                return None
            keep_the_verdict(trial, cassette.notes.verdict, is_stale=is_edited)
        if trial.status != "error" and not options.replay:  # or the folder would hold criteria that its judge never saw
            cassettes.refresh(planned, self._place(planned), cassette)
        return trial

    async def judge_again(self, planned: PlannedTrial, trial: Trial) -> Trial:
        """For a trial that ended well, and whose judge then failed."""
        trial.status, trial.detail, trial.ending, trial.judging = "completed", None, None, None
        return await self._judged(planned, self._scored(planned, trial), replayed=False)

    async def run(self, planned: PlannedTrial) -> Trial:
        set_up = planned.model.label, planned.strategy.name
        finished_before = self._finished[set_up]
        finished = await self._agent.run(planned)
        finished.trial.finished_before = finished_before
        self._finished[set_up] += bool(finished.trial.turns)
        for exchange in finished.exchanges:
            self.redact.learn(exchange.request_headers)
        trial = self._scored(planned, finished.trial)
        if self._cassettes:
            self._cassettes.save(planned, self._place(planned), trial, finished.exchanges, finished.ending)
        return await self._judged(planned, trial, replayed=False)

    async def _judged(self, planned: PlannedTrial, trial: Trial, *, replayed: bool) -> Trial:
        """The trial's own cassette is safe by now, so a judge that fails costs only its own request again."""
        if trial.status in UNSCORED or not planned.case.criteria:
            return trial
        ending = trial.ending if trial.status == "off_record" else trial.status
        if ending != "completed":  # it is incorrect, whatever a judge would say
            named = self._plan.options.judge
            trial.judging = Judging(public_label(named)) if named else None
        else:
            if replayed and self._recorded_judge:
                await self._recorded_judge.rule(planned, trial)
            if self._judge and (trial.judging is None or trial.judging.error):
                await self._ask_the_judge(self._judge, planned, trial)
        return self._scored(planned, trial, replayed=replayed) if trial.judging else trial

    async def _ask_the_judge(self, judge: Judge, planned: PlannedTrial, trial: Trial) -> None:
        asked = await judge.rule(planned, trial)
        for exchange in asked.exchanges:
            self.redact.learn(exchange.request_headers)
        if self._cassettes:
            self._cassettes.save_judges(planned, self._place(planned), judge.model, asked.trial, asked.exchanges)

    def _place(self, planned: PlannedTrial) -> Place:
        plan = self._plan
        model = [each.model.label for each in plan.model_plans].index(planned.model.label)
        strategy = [each.name for each in plan.strategies].index(planned.strategy.name)
        return Place(
            order=(plan.case_index[planned.case.id][0], model, strategy),
            planned_cases=len(plan.cases),
            planned_repeats=plan.options.repeats,
            planned_models={each.model.label: each.model.provider for each in plan.model_plans},
            planned_strategies=[each.name for each in plan.strategies],
            settling_seed=plan.options.seed if plan.options.until_settled else None,
        )

    def _scored(self, planned: PlannedTrial, trial: Trial, *, replayed: bool = False) -> Trial:
        try:
            score(trial, planned.case)
        except Exception as error:  # one odd trial must not cost a paid run
            trial.status, trial.detail = "error", f"evalkit could not score it: {type(error).__name__}: {error}"
            score(trial, planned.case)
        if replayed:
            flag_if_stale(trial, planned.case, planned.model.settings.max_turns)
        return trial
