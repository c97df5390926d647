"""A run's ways to its models: a sender for each, and a rate limiter for each host."""

import contextlib
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from evalkit.json_values import Json
from evalkit.models.model import Model
from evalkit.models.prices import Pricer, pricer_for
from evalkit.models.senders import Sender
from evalkit.requesting.budget import Budget
from evalkit.requesting.pacing import Governor, RateLimiter
from evalkit.store.manifest import Clock
from evalkit.tools.toolbox import Toolbox
from evalkit.transport.exchange import Exchange, Source

_DEFAULT_CONCURRENCY, _SIMULATED_CONCURRENCY, _AGENTS_AT_ONCE = 8, 64, 4


@dataclass(frozen=True)
class RequestLimits:
    """How hard a run may press each endpoint."""

    concurrency: int | None
    rpm: float | None
    max_retries: int
    timeout_s: float


class _NoServer:
    async def respond(self, exchange: Exchange) -> None:
        exchange.status = 200


@dataclass
class Connection:
    """What all the trials of one model share."""

    model: Model
    offline: bool
    pricer: Pricer | None
    max_retries: int
    limiter: RateLimiter = field(init=False)
    has_answered: bool = False
    stopped_by: str | None = None
    budget: Budget | None = None

    @cached_property
    def sender(self) -> Sender:
        return Sender(self.model, offline=self.offline or self.model.simulated)

    async def warm_up(self, request: Json) -> None:
        """Pay the SDK's first-call costs now. The request goes to no server."""
        if not self.model.cloud:
            await self.sender.send(request, _NoServer(), Exchange())


class Connections:
    """The connection of each model in a run."""

    def __init__(self, models: Sequence[Model], limits: RequestLimits, *, offline: bool) -> None:
        """Raises EvalkitError for a missing key. Nothing is sent."""
        self.needs_network = not offline and not all(model.simulated for model in models)
        self.network: Source | None = None
        self.clock: Clock | None = None
        self._limits, self._offline = limits, offline
        self._by_model = {  # by identity, since a judge may have the label of a model under test
            id(model): Connection(
                model,
                offline,
                None if offline else pricer_for(model),
                limits.max_retries,
            )
            for model in models
        }
        for connection in self._by_model.values():
            if not connection.model.behind_agent:
                connection.sender  # noqa: B018  (it is made now, so that a missing key stops the run before it starts)

    def __getitem__(self, model: Model) -> Connection:
        return self._by_model[id(model)]

    def keep_within(self, budget: Budget) -> None:
        for connection in self._by_model.values():
            connection.budget = budget

    @contextlib.asynccontextmanager
    async def opened(self, toolbox: Toolbox) -> AsyncIterator[None]:
        if not self.needs_network:
            self._make_lanes(None)
            yield
            return
        from evalkit.transport.network import Network

        self.network = network = Network(self._limits.timeout_s)
        has_async_tools = any(tool.invoker.is_async for tool in toolbox.real.values())
        governor = Governor(toolbox.async_loop() if has_async_tools else None)
        self._make_lanes(governor)
        try:
            yield
        finally:
            self.clock = governor.stop()
            await network.aclose()

    def _make_lanes(self, governor: Governor | None) -> None:
        limiters: dict[str, RateLimiter] = {}
        for connection in self._by_model.values():
            model, limits = connection.model, self._limits
            usual = _SIMULATED_CONCURRENCY if model.simulated else _DEFAULT_CONCURRENCY
            concurrency = 1 if self._offline else limits.concurrency or usual
            if model.behind_agent:  # holding a request back would only keep its process waiting
                limiter = RateLimiter(limits.concurrency or _AGENTS_AT_ONCE, limits.rpm, None)
            else:
                limiter = RateLimiter(concurrency, limits.rpm, None if model.simulated else governor)
            connection.limiter = limiters.setdefault("" if self._offline else model.host, limiter)
