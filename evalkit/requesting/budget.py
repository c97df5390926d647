"""Stops a run before it spends more than `--max-cost`."""

import asyncio

from evalkit.models.prices import Pricer
from evalkit.text import BYTES_A_TOKEN
from evalkit.trial import Trial, Turn

_RAN_OUT = "The budget of"  # how the reason begins
_LONG_REPLY, _TO_WRITE_A_CACHE = 1000, 1.25  # tokens; times the price of input


class Budget:
    """A trial starts only if its model's dearest so far would fit, and a request only if the most it can cost would."""

    def __init__(self, limit_usd: float, spent_usd: float) -> None:
        self.stopped_by: str | None = None
        self._limit, self._spent = limit_usd, spent_usd
        self._dearest: dict[str, float] = {}
        self._in_flight: list[str] = []
        self._changed = asyncio.Condition()
        self._replies_usd = spent_usd  # also of the trials that have not ended
        self._longest_reply, self._most_tokens_a_byte = 0, 0.0
        self._held: dict[object, float] = {}  # for each request that is out
        self._returned = asyncio.Event()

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
                    self._run_out()
                    break
                await self._changed.wait()
            self._changed.notify_all()
            return False

    async def hold(self, holder: object, size: int, pricer: Pricer, most_output: int | None) -> bool:
        """For a request of `size` bytes, with nothing cached. False if that much is not left."""
        output = most_output or max(2 * self._longest_reply, _LONG_REPLY)
        tokens = round(size * (self._most_tokens_a_byte * _TO_WRITE_A_CACHE or 1 / BYTES_A_TOKEN))
        most_usd = pricer(Turn(input_tokens=tokens, output_tokens=output)) or 0.0
        while self._paid_usd + sum(self._held.values()) + most_usd > self._limit:
            if not self._held:
                self._run_out(f" The next request could cost ${most_usd:.4f}.")
                return False
            self._returned.clear()
            await self._returned.wait()
        self._held[holder] = most_usd
        return True

    def release(self, holder: object) -> None:
        self._held.pop(holder, None)
        self._returned.set()

    def pay_for(self, turn: Turn, size: int) -> None:
        self._replies_usd += turn.cost_usd or 0.0
        self._longest_reply = max(self._longest_reply, turn.output_tokens or 0)
        self._most_tokens_a_byte = max(self._most_tokens_a_byte, (turn.input_tokens or 0) / size)

    @property
    def _paid_usd(self) -> float:
        return max(self._spent, self._replies_usd)

    def _run_out(self, why: str = "") -> None:
        self.stopped_by = f"{_RAN_OUT} ${self._limit:g} ran out, with ${self._paid_usd:.4f} spent.{why}"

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


def was_cut_off(trial: Trial) -> bool:
    """By the budget, so that a larger one takes it up again."""
    return trial.status == "error" and (trial.detail or "").startswith(_RAN_OUT)


def cost_so_far(trial: Trial) -> float:
    return sum(turn.cost_usd or 0.0 for turn in (*trial.turns, *trial.side_turns)) + (
        trial.scores.judge_cost_usd or 0.0
    )
