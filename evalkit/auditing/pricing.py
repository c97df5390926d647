"""Prices a traced conversation, request by request, at the list prices of its day."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import replace

from evalkit.models.prices import pricer_for_traced, set_costs
from evalkit.profiling.caching import caching_of
from evalkit.trial import Trial, Turn

_FEWEST_CHARACTERS_A_TOKEN = 8  # so that the cheapest case is not overstated


class TracedPrices:
    """`served_by` has each turn's model and provider."""

    def __init__(self, trial: Trial, served_by: Sequence[tuple[str, str]]) -> None:
        self._trial, self._models = trial, [model for model, _ in served_by]
        self._pricers = [pricer_for_traced(*each) for each in served_by]
        self._moments = [
            dt.datetime.fromtimestamp(turn.sent_at, dt.UTC) if turn.sent_at else None for turn in trial.turns
        ]

    def price(self, number: int, turn: Turn) -> float | None:
        """Had it been sent as that turn, counting from 1."""
        pricer = self._pricers[number - 1]
        return pricer(turn, self._moments[number - 1]) if pricer else None

    def set_costs(self) -> None:
        for turn, pricer, at in zip(self._trial.turns, self._pricers, self._moments, strict=True):
            set_costs(turn, pricer, at)
            if turn.input_tokens == 0:
                turn.cost_usd = turn.uncached_cost_usd = 0.0

    def of_a_total(self, total: Turn) -> float | None:
        """As so many average requests, since one large request would have dearer rates."""
        requests = len(self._trial.turns)
        sent, received, cached = (
            round((each or 0) / requests) for each in (total.input_tokens, total.output_tokens, total.cached_tokens)
        )
        cost = self.price(1, Turn(input_tokens=sent, output_tokens=received, cached_tokens=cached))
        return cost and round(cost * requests, 9)

    def lowest_cost(self) -> float | None:
        """Where the trace does not say what was cached and the vendor caches unasked, all that could be was."""
        lowest, held = 0.0, None
        for number, (turn, model) in enumerate(zip(self._trial.turns, self._models, strict=True), 1):
            if turn.cost_usd is None or turn.input_tokens is None:
                return None
            caching, cost = caching_of(model), turn.cost_usd
            if turn.cached_tokens is None and caching and caching.is_automatic:
                shared = turn.input_tokens - len(self._trial.prompt) // _FEWEST_CHARACTERS_A_TOKEN  # with others
                cached = min(shared if held is None else held, turn.input_tokens)
                if cached >= caching.minimum:
                    cost = self.price(number, replace(turn, cached_tokens=cached)) or cost
            lowest, held = lowest + cost, turn.input_tokens + (turn.output_tokens or 0)
        return round(lowest, 12)
