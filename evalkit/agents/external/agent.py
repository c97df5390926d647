"""Runs a trial in the user's own agent, behind the proxy."""

import asyncio
import contextlib
import signal
import tempfile
import warnings
from collections.abc import AsyncIterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from evalkit.agents.base import Finished
from evalkit.agents.external.environment import command_of, end_state, environment_for, with_the_case
from evalkit.agents.external.playback import AgentPlayback
from evalkit.agents.external.process import MAX_OUTPUT_MEGABYTES, Process
from evalkit.agents.external.trial import read_trial, recorded_trial
from evalkit.agents.external.watching import TrialWatcher
from evalkit.agents.tool_loop import failures_as_status
from evalkit.errors import EvalkitWarning
from evalkit.matching.matchers import NoExample
from evalkit.models.model import Model
from evalkit.models.prices import pricer_for_traced, set_costs
from evalkit.planning.planned import PlannedTrial
from evalkit.proxy.relay import Relay
from evalkit.proxy.server import Proxy
from evalkit.proxy.strategies import applier_for, never_applied, why_not
from evalkit.proxy.upstreams import Upstreams
from evalkit.redaction.recovery import Recovery
from evalkit.requesting.connections import Connections
from evalkit.simulator.behaviours import solve
from evalkit.simulator.for_agents import EndpointForAgents
from evalkit.store.cassette import AgentEnding, Cassette
from evalkit.traces.observed import ObservedRequest
from evalkit.traces.wire import observed_request
from evalkit.transport.exchange import Exchange, Source
from evalkit.trial import Trial

_POLL_S = 0.02
NEVER_CALLED = (
    "The agent sent no request to the proxy. Unless its output shows another cause, look for an address in its code or "
    "in a .env file: its client must take that from OPENAI_BASE_URL, ANTHROPIC_BASE_URL or GOOGLE_GEMINI_BASE_URL."
)


class ExternalAgent:
    """Starts the user's command for each trial, and reads the trial from its traffic."""

    def __init__(
        self,
        commands: Mapping[str, str],  # by strategy
        models: Sequence[Model],
        connections: Connections,
        *,
        timeout_s: float,
        seed: int,
        offline: bool,
    ) -> None:
        """Raises EvalkitError for a command or a key that is missing."""
        self._commands, self._connections = {name: command_of(each) for name, each in commands.items()}, connections
        self._timeout_s, self._seed, self._proxy = timeout_s, seed, Proxy()
        self._upstreams = {each.label: Upstreams(each if each.name else None, offline=offline) for each in models}
        self._secrets = [secret for model in models for secret in model.own_keys()]
        self._stopped_by: dict[str, str] = {}  # by model
        self._has_answered: set[str] = set()
        self._warned_of: set[str] = set()

    @contextlib.asynccontextmanager
    async def opened(self) -> AsyncIterator[None]:
        """Agents are in groups of their own, which a signal to evalkit's does not reach. So it must end them."""
        async with contextlib.AsyncExitStack() as stack:
            with contextlib.suppress(ValueError):  # not on the main thread
                for number in (signal.SIGTERM, signal.SIGHUP):
                    if signal.getsignal(number) is not signal.SIG_IGN:  # as under nohup
                        stack.callback(signal.signal, number, signal.signal(number, _as_ctrl_c))
            await stack.enter_async_context(self._proxy.serving())
            yield

    async def run(self, planned: PlannedTrial) -> Finished:
        model, trial = planned.model, planned.new_trial("live")
        if reason := why_not(planned.strategy, model.protocol if model.name else None):
            return Finished.unsent(trial, "skipped", reason)
        if reason := self._stopped_by.get(model.label):
            return Finished.unsent(trial, "error", reason)
        source: Source | None = self._connections.network
        try:
            if model.simulated:
                seed = f"{self._seed} {planned.case.id} {planned.strategy.name} {planned.repeat}"
                source = EndpointForAgents(model.name, solve(planned.case, planned.strategy.hide_tools), seed)
        except NoExample as problem:
            return Finished.unsent(trial, "skipped", f"The simulator cannot solve this case: {problem}.")
        assert source is not None
        watcher, finished = (
            TrialWatcher(planned, source, self._connections[model].limiter.wait_to_send),
            Finished(trial),
        )
        with failures_as_status(trial):
            finished.ending = ending = await self._run(planned, watcher)
            finished.exchanges = [each for each in watcher.exchanges if each.url]
            observed = [self._priced(each, model) for each in finished.exchanges]
            ending.costs = [
                (each.turn.cost_usd, each.turn.uncached_cost_usd) if each and each.turn else None for each in observed
            ]
            read_trial(planned, trial, seen := list(filter(None, observed)), ending)
            self._learn_from(planned, trial, seen)
        return finished

    async def play(self, planned: PlannedTrial, cassette: Cassette, advice: str) -> Finished:
        """The agent really runs, against the recorded responses. The times are the recorded ones."""
        if cassette.notes.agent is None or cassette.notes.status == "skipped":
            return Finished(recorded_trial(planned, cassette))
        trial, recorded = planned.new_trial("replay"), cassette.notes.agent
        trial.date = cassette.notes.date
        masked = replace(planned, case=planned.case.masked_like(cassette.notes.case, secrets := Recovery()))
        playback = AgentPlayback(cassette.exchanges, secrets, lambda why: watcher.stop("error", f"{why}\n{advice}"))
        watcher = TrialWatcher(planned, playback, lambda: asyncio.sleep(0))
        with failures_as_status(trial):
            ending = AgentEnding(**secrets.hidden((await self._run(planned, watcher)).model_dump()))
            ending.printed = [
                (each.start or 0, text) for each, (_, text) in zip(playback.played, ending.printed, strict=False)
            ]
            played = set(map(id, playback.played))
            kept = [
                (each, cost)
                for each, cost in zip(cassette.exchanges, recorded.costs, strict=True)
                if id(each) in played
            ]
            ending.costs = [cost for _, cost in kept]
            if ending.status is None and any(
                cost for each, cost in zip(cassette.exchanges, recorded.costs, strict=True) if id(each) not in played
            ):
                ending.status, ending.reason = (
                    "error",
                    f"Cassette miss: the agent made fewer requests than were recorded.\n{advice}",
                )
            notes = cassette.notes.model_copy(update={"agent": ending})
            trial = recorded_trial(masked, Cassette(notes, [each for each, _ in kept]))
        return Finished(trial)

    async def _run(self, planned: PlannedTrial, watcher: TrialWatcher) -> AgentEnding:
        applier = applier_for(planned.strategy, planned.case.tools, strict=planned.model.settings.strict)
        relay = Relay(self._upstreams[planned.model.label], applier, watcher)

        def on_flood() -> None:
            watcher.stop("crashed", f"It was stopped after it had printed {MAX_OUTPUT_MEGABYTES} MB.")

        with tempfile.TemporaryDirectory(prefix="evalkit-") as name, self._proxy.address_for(relay) as address:
            command, stdin = with_the_case(self._commands[planned.strategy.name], planned.case, folder := Path(name))
            try:
                process = Process(command, stdin, environment_for(address, folder, self._secrets), on_flood)
            except (OSError, ValueError) as error:
                return AgentEnding(status="error", reason=f"The agent could not be started ({error}).")
            watcher.on_request = process.note_a_request
            try:
                await self._until_it_ends(process, watcher)
            finally:
                await process.end()
            status, reason = watcher.ending or (None, "")
            if not watcher.exchanges and status not in ("skipped", "error"):
                silence = f"{reason} {NEVER_CALLED}".strip()
                status, reason = "crashed", next(iter(watcher.refusals), None) or silence
            elif status == "crashed" and watcher.refusals:  # it may only have passed the refusal on
                status, reason = "error", watcher.refusals[-1]
            elif status is None and (unchanged := never_applied(planned.strategy, applier)):
                status, reason = "skipped", unchanged
            output = process.output.replace(address, "PROXY")
            printed = [(each.start or 0, text) for each, text in zip(watcher.exchanges, process.printed, strict=True)]
            return AgentEnding(status=status, reason=reason, output=output, printed=printed, state=end_state(folder))

    async def _until_it_ends(self, process: Process, watcher: TrialWatcher) -> None:
        while (code := process.exit_code) is None and not watcher.ending:
            if watcher.idle_s > self._timeout_s:
                watcher.stop("crashed", f"It was stopped after {self._timeout_s:g} s without a request. See --timeout.")
            await asyncio.sleep(_POLL_S)
        if code:
            watcher.stop("crashed", f"It exited with {f'code {code}' if code > 0 else f'signal {-code}'}.")

    def _priced(self, exchange: Exchange, model: Model) -> ObservedRequest | None:
        current = observed_request(exchange)
        if current and current.turn:
            pricer = (
                self._connections[model].pricer if model.name else pricer_for_traced(current.model, current.provider)
            )
            set_costs(current.turn, pricer)
        return current

    def _learn_from(self, planned: PlannedTrial, trial: Trial, observed: Sequence[ObservedRequest]) -> None:
        label, limiter = planned.model.label, self._connections[planned.model].limiter
        kinds = [each.failure_kind for each in observed if not each.turn]
        if "rate_limit" in kinds:
            limiter.slow_down(None)
        else:
            limiter.speed_up()
        if trial.turns:
            self._has_answered.add(label)
        never_worked = label not in self._has_answered and (not observed or {"access", "unreachable"} & set(kinds))
        if trial.status == "error" and (never_worked or "quota" in kinds):
            self._stopped_by.setdefault(label, trial.detail or "")
        offered = {tool["name"] for each in observed for tool in each.tools}
        for name in {step.tool for step in planned.case.all_steps if offered} - offered - self._warned_of:
            self._warned_of.add(name)
            message = f"The case '{planned.case.id}' expects the tool '{name}', which the agent did not offer."
            warnings.warn(message, EvalkitWarning, stacklevel=1)


def _as_ctrl_c(*_: object) -> None:
    if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:  # as in a shell's background job
        asyncio.get_running_loop().call_soon_threadsafe(signal.default_int_handler, signal.SIGINT, None)
    else:
        signal.raise_signal(signal.SIGINT)
