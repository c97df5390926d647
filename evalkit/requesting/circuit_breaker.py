"""Stops a set-up that its host refuses, so that later trials do not send what is sure to fail."""

import asyncio
import re

REFUSALS_THAT_STOP = 5


class CircuitBreaker:
    """Of one model under one strategy. If all of them are refused alike, the set-up is at fault, not the cases."""

    def __init__(self, cases: int) -> None:
        self._cases_needed = min(cases, REFUSALS_THAT_STOP)
        self._refused: dict[str, list[str]] = {}
        self._in_flight: set[asyncio.Event] = set()
        self._has_answered = False
        self._common_refusal: str | None = None

    async def reason_to_stop(self) -> str | None:
        # A refusal comes back sooner than an answer, so those still out may yet show that the set-up works.
        while self._common_refusal and self._in_flight and not self._has_answered:
            await next(iter(self._in_flight)).wait()
        if self._has_answered or not self._common_refusal:
            return None
        return f"{self._common_refusal} (Not sent: this set-up's first requests were all refused so.)"

    def sending(self) -> asyncio.Event:
        self._in_flight.add(ticket := asyncio.Event())
        return ticket

    def returned(self, ticket: asyncio.Event) -> None:
        self._in_flight.discard(ticket)
        ticket.set()

    def answered(self) -> None:
        self._has_answered = True

    def refused(self, case_id: str, message: str) -> None:
        alike = self._refused.setdefault(re.sub(r"\b[\w-]*\d[\w-]*", "", message), [])  # less request ids and counts
        alike.append(case_id)
        if len(alike) >= REFUSALS_THAT_STOP and len(set(alike)) >= self._cases_needed:
            self._common_refusal = message
