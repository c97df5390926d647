"""Adds up the opportunities of all of an audit's conversations, and ranks them."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

import pandas as pd

from evalkit.json_values import Json
from evalkit.trial import Opportunity, Trial

COLUMNS = (
    *("kind", "tools", "confidence", "conversations", "round_trips", "share", "seconds", "input_tokens", "cost_usd"),
    *("fix", "example", "example_turn", "doubt"),
)
_MEASURES = ("seconds", "input_tokens", "cost_usd")
_LEAST_KNOWN = 0.9  # of a row's trips, for their sum to stand for the row
_FIXES = {
    "fan_out": "Have the model send these calls in one message: allow parallel calls, offer a batch tool, "
    "or let {0} take a list.",
    "independent": "Have the model send these calls in one message: allow parallel calls, or offer a batch tool.",
    "repeat": "Say in the prompt that an earlier result still holds, and need not be fetched again.",
    "chain": "Offer one tool that does both, or let the model write code that calls them.",
}
Pair = tuple[str, ...]


@dataclass
class _Tally:
    conversations: int = 0
    round_trips: int = 0
    sums: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))
    known: Counter[str] = field(default_factory=Counter)
    doubts: Counter[str] = field(default_factory=Counter)
    example: tuple[int, str, int] = (0, "", 0)  # its trips, its conversation and its first turn

    def add(self, trial: Trial, found: list[Opportunity]) -> None:
        self.conversations += 1
        self.round_trips += len(found)
        self.doubts.update(each.doubt for each in found)
        if len(found) > self.example[0]:
            self.example = len(found), trial.case, found[0].turn
        for each in found:
            turn = trial.turns[each.turn - 1]  # the request that would not have been sent
            for name, value in zip(_MEASURES, (turn.model_s, turn.input_tokens, each.cost_usd), strict=True):
                self.sums[name] += value or 0
                self.known[name] += value is not None

    def measure(self, name: str) -> float | None:
        return round(self.sums[name], 9) if self.known[name] >= _LEAST_KNOWN * self.round_trips else None


def ranked_opportunities(trials: Iterable[Trial]) -> pd.DataFrame:
    tallies: defaultdict[tuple[str, Pair, str], _Tally] = defaultdict(_Tally)
    with_the_pair: Counter[Pair] = Counter()
    round_trips = 0
    for trial in trials:
        round_trips += len(trial.turns)
        with_the_pair.update(_pairs(trial))
        own = defaultdict(list)
        for each in trial.traced.opportunities if trial.traced else ():
            own[each.kind, tuple(each.tools), each.confidence].append(each)
        for key, found in own.items():
            tallies[key].add(trial, found)
    rows = [
        _row(*key, tally, round_trips)
        for key, tally in tallies.items()
        if key[0] != "chain" or tally.conversations > with_the_pair[key[1]] / 2
    ]
    rows.sort(key=lambda row: (row["confidence"] != "likely", -row["round_trips"], row["kind"], row["tools"]))
    counts = dict.fromkeys(("conversations", "round_trips", "input_tokens", "example_turn"), "Int64")
    return pd.DataFrame(rows, columns=COLUMNS).astype(counts | dict.fromkeys(("share", "seconds", "cost_usd"), float))


def _pairs(trial: Trial) -> set[Pair]:
    """Of tools of which one is called in the message after the other."""
    return {
        (one.name, other.name)
        for turn, following in itertools.pairwise(trial.turns)
        if following.user is None
        for one, other in itertools.product(turn.calls[:1], following.calls[:1])
    }


def _row(kind: str, tools: Pair, confidence: str, tally: _Tally, all_round_trips: int) -> Json:
    return {
        "kind": kind,
        "tools": " ".join(tools),
        "confidence": confidence,
        "conversations": tally.conversations,
        "round_trips": tally.round_trips,
        "share": round(tally.round_trips / all_round_trips, 6),
        "fix": _FIXES[kind].format(*tools),
        "example": tally.example[1],
        "example_turn": tally.example[2],
        "doubt": tally.doubts.most_common(1)[0][0],
    } | {name: tally.measure(name) for name in _MEASURES}
