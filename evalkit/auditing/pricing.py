"""Prices a traced conversation, request by request, at the list prices of its day."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import replace

from evalkit.billing import TokenRates
from evalkit.models.prices import pricer_for_traced, set_costs
from evalkit.profiling.bill import Bill
from evalkit.profiling.layout import Opening, lay_out
from evalkit.profiling.pieces import written_in
from evalkit.scoring.scores import count_spending
from evalkit.trial import Trial, Turn


class TracedPrices:
    """`served_by` has each turn's model and provider. `price_as` stands in for a model that has no price."""

    def __init__(self, trial: Trial, served_by: Sequence[tuple[str, str]], price_as: str | None = None) -> None:
        if price_as:
            served_by = [each if pricer_for_traced(*each) else (price_as, "") for each in served_by]
        self._trial, self._models = trial, [model for model, _ in served_by]
        self._pricers = [pricer_for_traced(*each) for each in served_by]
        self._moments = [
            dt.datetime.fromtimestamp(turn.sent_at, dt.UTC) if turn.sent_at else None for turn in trial.turns
        ]

    def bill(self, opening: Opening, total: Turn | None) -> Bill | None:
        """Also sets the trial's tokens and dollars. `total` has its tokens, where its requests do not."""
        trial, traced = self._trial, self._trial.traced
        assert traced is not None
        rates = self._set_costs(trial.turns)
        count_spending(trial)
        if trial.scores.input_tokens and trial.scores.output_tokens is not None:
            bill = Bill(trial.turns, lay_out(trial, opening), self._models, rates)
        elif total:
            scores = trial.scores
            scores.input_tokens, scores.output_tokens = total.input_tokens, total.output_tokens
            scores.cached_tokens, scores.cost_usd = total.cached_tokens, self._of_a_total(total)
            return None
        elif traced.has_content and not any(turn.input_tokens or turn.output_tokens for turn in trial.turns):
            bill, traced.estimated = self._estimated(opening), True
        else:
            return None
        if trial.scores.cost_usd is not None:
            traced.cost_usd_low = round(trial.scores.cost_usd - bill.assumed_discount, 12)
        return bill

    def _estimated(self, opening: Opening) -> Bill:
        """The estimates go into the totals alone, which are marked, and not into the turns."""
        trial = self._trial
        layout = lay_out(trial, opening, is_estimating=True)
        turns = [
            replace(
                turn,
                input_tokens=held.size,
                output_tokens=written_in(turn),
                cached_tokens=None,
                cache_write_tokens=None,
            )
            for turn, held in zip(trial.turns, layout, strict=True)
        ]
        rates = self._set_costs(turns)
        count_spending(replace(trial, turns=turns))
        return Bill(turns, layout, self._models, rates, is_estimated=True)

    def _set_costs(self, turns: Sequence[Turn]) -> list[TokenRates | None]:
        rates = list(map(set_costs, turns, self._pricers, self._moments))
        for turn in (each for each in turns if each.input_tokens == 0):
            turn.cost_usd = turn.uncached_cost_usd = 0.0
        return rates

    def _of_a_total(self, total: Turn) -> float | None:
        """As so many average requests, since one large request would have dearer rates."""
        requests, pricer = len(self._trial.turns), self._pricers[0]
        sent, received, cached = (
            round((each or 0) / requests) for each in (total.input_tokens, total.output_tokens, total.cached_tokens)
        )
        cost = (
            pricer(Turn(input_tokens=sent, output_tokens=received, cached_tokens=cached), self._moments[0])
            if pricer
            else None
        )
        return cost and round(cost * requests, 9)
