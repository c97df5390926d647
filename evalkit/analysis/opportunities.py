"""Adds up the opportunities of all of an audit's conversations, and ranks them."""

import itertools
from collections import Counter, defaultdict
from dataclasses import dataclass, field

import pandas as pd

from evalkit.json_values import Json
from evalkit.trial import Opportunity, Trial
from evalkit.waste.detector import detectors, kind_named

COLUMNS = (
    *("kind", "tools", "confidence", "conversations", "round_trips", "share", "seconds", "input_tokens", "cost_usd"),
    *("fix", "example", "example_turn", "doubt"),
)
_MEASURES = ("seconds", "input_tokens", "cost_usd")
_LEAST_KNOWN = 0.9  # of a row's trips, for their sum to stand for the row


@dataclass
class _Tally:
    conversations: int = 0
    found: int = 0
    round_trips: int = 0
    sums: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))
    known: Counter[str] = field(default_factory=Counter)
    doubts: Counter[str] = field(default_factory=Counter)
    example: tuple[int, str, int] = (0, "", 0)  # its trips, its conversation and its first turn

    def add(self, trial: Trial, found: list[Opportunity]) -> None:
        self.conversations += 1
        self.found += len(found)
        self.round_trips += sum(each.round_trips for each in found)
        self.doubts.update(each.doubt for each in found)
        if len(found) > self.example[0]:
            self.example = len(found), trial.case, found[0].turn
        for each, name in itertools.product(found, _MEASURES):
            self.sums[name] += getattr(each, name) or 0
            self.known[name] += getattr(each, name) is not None

    def measure(self, name: str) -> float | None:
        return round(self.sums[name], 9) if self.known[name] >= _LEAST_KNOWN * self.found else None


class Opportunities:
    """Is given each conversation in turn."""

    def __init__(self) -> None:
        self._tallies: defaultdict[tuple[str, tuple[str, ...], str], _Tally] = defaultdict(_Tally)
        self._observers = [detector() for detector in detectors()]
        self._round_trips = 0

    def add(self, trial: Trial) -> None:
        self._round_trips += len(trial.turns)
        for observer in self._observers:
            observer.observe(trial)
        own = defaultdict(list)
        assert trial.traced is not None
        for each in trial.traced.opportunities:
            own[each.kind, tuple(each.tools), each.confidence].append(each)
        for key, found in own.items():
            self._tallies[key].add(trial, found)

    def ranked(self) -> pd.DataFrame:
        by_kind = {kind.name: observer for observer in self._observers for kind in observer.kinds}
        return _ranked(
            [
                _row(*key, tally, self._round_trips)
                for key, tally in self._tallies.items()
                if key[0] not in by_kind or by_kind[key[0]].is_borne_out(key[1], tally.conversations)
            ]
        )


def _ranked(rows: list[Json]) -> pd.DataFrame:
    rows.sort(key=lambda row: (row["confidence"] != "likely", -row["round_trips"], row["kind"], row["tools"]))
    counts = dict.fromkeys(("conversations", "round_trips", "input_tokens", "example_turn"), "Int64")
    return pd.DataFrame(rows, columns=COLUMNS).astype(counts | dict.fromkeys(("share", "seconds", "cost_usd"), float))


def _row(kind: str, tools: tuple[str, ...], confidence: str, tally: _Tally, all_round_trips: int) -> Json:
    return {
        "kind": kind,
        "tools": " ".join(tools),
        "confidence": confidence,
        "conversations": tally.conversations,
        "round_trips": tally.round_trips,
        "share": round(tally.round_trips / all_round_trips, 6),
        "fix": kind_named(kind).fix.format(first=next(iter(tools), "")),
        "example": tally.example[1],
        "example_turn": tally.example[2],
        "doubt": tally.doubts.most_common(1)[0][0],
    } | {name: tally.measure(name) for name in _MEASURES}
