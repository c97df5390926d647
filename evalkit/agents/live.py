"""Runs a trial in evalkit's own loop, against an endpoint or the simulator, with tools that really run."""

from collections import defaultdict
from collections.abc import Sequence

from evalkit.agents.base import Finished
from evalkit.agents.tool_loop import ToolLoop, failures_as_status
from evalkit.cases.model import Case
from evalkit.matching.matchers import NoExample
from evalkit.planning.planned import PlannedTrial
from evalkit.requesting.budget import was_cut_off
from evalkit.requesting.circuit_breaker import CircuitBreaker
from evalkit.requesting.connections import Connections
from evalkit.requesting.lines import LiveLine
from evalkit.rewriting.lists import NO_LOOK_UPS
from evalkit.scoring.assignment import made_calls
from evalkit.scoring.match_parts import Fitter
from evalkit.simulator.behaviours import solve
from evalkit.simulator.endpoint import SimulatedEndpoint
from evalkit.store.cassette_folder import CassetteFolder
from evalkit.strategies.base import Strategy
from evalkit.tools.executor import Executor
from evalkit.tools.toolbox import Toolbox
from evalkit.trial import Trial


class _User:
    def __init__(self, case: Case) -> None:
        self._case, self._fitter = case, Fitter(case)
        self._turns_seen = 0

    def has_to_ask(self, trial: Trial) -> bool:
        fit = self._fitter.fit(trial.turns[-1].part, made_calls(trial, self._case, self._turns_seen))
        self._turns_seen = len(trial.turns)
        return bool(fit and fit.missing)


class LiveAgent:
    """The agent of an ordinary run."""

    def __init__(
        self,
        connections: Connections,
        toolbox: Toolbox,
        *,
        seed: int,
        cases: Sequence[Case],
        resuming: CassetteFolder | None = None,
    ) -> None:
        """`resuming` keeps the replies of a trial until it has ended."""
        self._resuming = None if toolbox.real else resuming  # whose times would be off, beside instant replies
        self._connections, self._toolbox, self._seed = connections, toolbox, seed
        self._breakers = defaultdict[tuple[str, str], CircuitBreaker](lambda: CircuitBreaker(len(cases)))
        self._cases, self._has_something_to_offer = cases, dict[str, bool]()

    async def run(self, planned: PlannedTrial) -> Finished:
        model, case, trial = planned.model, planned.case, planned.new_trial("live")
        if obstacle := planned.strategy.obstacle(model) or self._nothing_to_offer(planned.strategy):
            return Finished.unsent(trial, "skipped", obstacle)
        try:
            seed = f"{self._seed} {case.id} {planned.strategy.name} {planned.repeat}"
            solution = solve(case, planned.strategy.hide_tools) if model.simulated else None
            source = SimulatedEndpoint(model.name, solution, seed) if solution else self._connections.network
        except NoExample as reason:
            return Finished.unsent(trial, "skipped", f"The simulator cannot solve this case: {reason}.")
        if outage := self._toolbox.outage(case.tools):
            return Finished.unsent(trial, "error", f"Not sent. {outage}")
        assert source is not None
        connection = self._connections[model]
        unfinished = self._resuming.unfinished(planned, source) if self._resuming and not solution else None
        source = unfinished or source
        line = LiveLine(connection, source, self._breakers[model.label, planned.strategy.name], case.id)
        with failures_as_status(trial):
            async with Executor(case, self._toolbox, model.settings.tool_mode) as executor:
                await ToolLoop(planned, trial, connection.sender, line, executor, _User(case)).run()
                trial.state = await executor.snapshot()
        met_an_outage = trial.status == "error" and trial.failed_attempts and not trial.rejected
        if unfinished and not (was_cut_off(trial) or met_an_outage):
            unfinished.forget()
        return Finished(trial, line.sent)

    def _nothing_to_offer(self, strategy: Strategy) -> str | None:
        """Then its trials would be the baseline's under another name."""
        if strategy.name not in self._has_something_to_offer:
            plain = Strategy(**strategy.model_dump(exclude=set(strategy.wordings)))
            differs = (strategy.offers(case.tools) != plain.offers(case.tools) for case in self._cases)
            has_tools = any(case.tools for case in self._cases)
            self._has_something_to_offer[strategy.name] = not (strategy.wordings and has_tools) or any(differs)
        if self._has_something_to_offer[strategy.name]:
            return None
        return f"{strategy.name} would never reach the model. {NO_LOOK_UPS}"
