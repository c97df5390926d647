"""Runs a trial in evalkit's own loop, against an endpoint or the simulator, with tools that really run."""

from collections import defaultdict

from evalkit.agents.base import Finished
from evalkit.agents.connections import Connections
from evalkit.agents.health import FirstRequests
from evalkit.agents.lines import LiveLine
from evalkit.agents.tool_loop import ToolLoop, failures_as_status
from evalkit.cases.matchers import NoExample
from evalkit.cases.model import Case
from evalkit.scoring.assignment import made_calls
from evalkit.scoring.fitting import Fitter
from evalkit.simulator.behaviours import solve
from evalkit.simulator.endpoint import SimulatedEndpoint
from evalkit.store.planned import PlannedTrial
from evalkit.tools.executor import Executor
from evalkit.tools.toolbox import Toolbox
from evalkit.trace import Trial


class _User:
    def __init__(self, case: Case) -> None:
        self._case, self._fitter = case, Fitter(case)
        self._turns_seen = 0

    def has_to_ask(self, trial: Trial) -> bool:
        fit = self._fitter.fit(trial.turns[-1].part, made_calls(trial, self._case, self._turns_seen))
        self._turns_seen = len(trial.turns)
        return bool(fit and fit.missing)


class LiveAgent:
    def __init__(self, connections: Connections, toolbox: Toolbox, *, seed: int, cases: int) -> None:
        self._connections, self._toolbox, self._seed = connections, toolbox, seed
        self._first_requests = defaultdict[tuple[str, str], FirstRequests](lambda: FirstRequests(cases))

    async def run(self, planned: PlannedTrial) -> Finished:
        model, case, trial = planned.model, planned.case, planned.new_trial("live")
        if obstacle := planned.strategy.obstacle(model):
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
        line = LiveLine(connection, source, self._first_requests[model.label, planned.strategy.name], case.id)
        with failures_as_status(trial):
            async with Executor(case, self._toolbox, model.settings.tool_mode) as executor:
                await ToolLoop(planned, trial, connection.sender, line, executor, _User(case)).run()
                trial.state = await executor.snapshot()
        return Finished(trial, line.sent)
