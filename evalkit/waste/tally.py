"""Adds up one finding over the conversations that have it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from evalkit.trial import Opportunity, Trial

_MEASURES = ("seconds", "input_tokens", "cost_usd", "further_usd")
_LEAST_KNOWN = 0.9  # of what was found, for its sum to stand for the row


class Key(NamedTuple):
    """What the opportunities of one row share."""

    kind: str
    tools: tuple[str, ...]
    confidence: str
    cause: str = ""


def key_of(found: Opportunity) -> Key:
    return Key(found.kind, tuple(found.tools), found.confidence, found.cause)


@dataclass
class Tally:
    """Its example is the conversation that would save most."""

    conversations: int = 0
    found: int = 0
    round_trips: int = 0
    is_estimated: bool = False
    sums: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))
    known: Counter[str] = field(default_factory=Counter)
    doubts: Counter[str] = field(default_factory=Counter)
    cases: list[str] = field(default_factory=list)
    example: str = ""
    example_turn: int = 0
    example_format: str | None = None
    detail: str = ""
    _example_size: tuple[float, ...] = ()

    def add(self, trial: Trial, found: Sequence[Opportunity]) -> None:
        assert trial.traced is not None
        self.conversations += 1
        self.cases.append(trial.case)
        self.found += len(found)
        self.round_trips += (trips := sum(each.round_trips for each in found))
        self.is_estimated |= trial.traced.estimated
        self.doubts.update(each.doubt for each in found)
        own = {name: [n for each in found if (n := getattr(each, name)) is not None] for name in _MEASURES}
        for name, values in own.items():
            self.sums[name] += sum(values)
            self.known[name] += len(values)
        if (size := (trips, sum(own["cost_usd"]), sum(own["input_tokens"]), sum(own["seconds"]))) > self._example_size:
            self._example_size, self.example_format = size, trial.traced.format
            self.example, self.example_turn, self.detail = trial.case, found[0].turn, found[0].detail

    def measure(self, name: str) -> float | None:
        return round(self.sums[name], 9) if self.known[name] >= _LEAST_KNOWN * self.found else None


Tallies = dict[Key, Tally]
