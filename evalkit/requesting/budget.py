"""Stops a run before it spends more than `--max-cost`."""

import asyncio

from evalkit.trial import Trial


class Budget:
    """A trial starts only if it would fit even at the cost of its model's dearest trial so far."""

    def __init__(self, limit_usd: float, spent_usd: float) -> None:
        self.stopped_by: str | None = None
        self._limit, self._spent = limit_usd, spent_usd
        self._dearest: dict[str, float] = {}
        self._in_flight: list[str] = []
        self._changed = asyncio.Condition()

    async def admit(self, model: str) -> bool:
        async with self._changed:
            while not self.stopped_by:
                reserved = sum(self._dearest.get(each, 0.0) for each in (*self._in_flight, model))
                # Until one of a model's trials has ended there is nothing to estimate the next from.
                first_is_out = model not in self._dearest and model in self._in_flight
                if not first_is_out and self._spent < self._limit and self._spent + reserved <= self._limit:
                    self._in_flight.append(model)
                    return True
                if not self._in_flight:
                    self.stopped_by = f"The budget of ${self._limit:g} ran out, with ${self._spent:.4f} spent."
                    break
                await self._changed.wait()
            self._changed.notify_all()
            return False

    async def settle(self, trial: Trial) -> None:
        async with self._changed:
            self._in_flight.remove(trial.model)
            cost = cost_so_far(trial)
            self._spent += cost
            if trial.turns:
                self._dearest[trial.model] = max(cost, self._dearest.get(trial.model, 0.0))
            if any(turn.cost_usd is None and turn.stop not in ("malformed", "refused") for turn in trial.turns):
                self.stopped_by = f"{trial.model} reports no token counts, so the budget cannot be kept."
            self._changed.notify_all()


def cost_so_far(trial: Trial) -> float:
    return sum(turn.cost_usd or 0.0 for turn in (*trial.turns, *trial.side_turns)) + (
        trial.scores.judge_cost_usd or 0.0
    )
