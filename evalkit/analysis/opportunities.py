"""Adds up the opportunities of all of an audit's conversations, and ranks them."""

from collections import defaultdict

import pandas as pd

from evalkit.json_values import Json
from evalkit.traces.format import coding_agent_of
from evalkit.trial import Trial
from evalkit.waste.detector import detectors, kind_named, kinds
from evalkit.waste.tally import Key, Tallies, Tally, key_of

COLUMNS = (
    *("kind", "tools", "confidence", "conversations", "round_trips", "share", "seconds", "input_tokens", "cost_usd"),
    *("fix", "example", "example_turn", "doubt", "cause", "detail", "further_usd", "estimated"),
)


class Opportunities:
    """Is given each conversation in turn."""

    def __init__(self) -> None:
        self._tallies: defaultdict[Key, Tally] = defaultdict(Tally)
        self._observers = [detector() for detector in detectors()]
        self._round_trips = 0

    def add(self, trial: Trial) -> None:
        self._round_trips += len(trial.turns)
        for observer in self._observers:
            observer.observe(trial)
        own = defaultdict(list)
        assert trial.traced is not None
        for each in trial.traced.opportunities:
            own[key_of(each)].append(each)
        for key, found in own.items():
            self._tallies[key].add(trial, found)

    def ranked(self) -> pd.DataFrame:
        """Call it once. Besides COLUMNS, it has `in_a_coding_agent` and `cases`."""
        reported: Tallies = {key: each for key, each in self._tallies.items() if key.kind not in kinds()}
        for observer in self._observers:
            names = {kind.name for kind in observer.kinds}
            reported |= observer.conclude({key: each for key, each in self._tallies.items() if key.kind in names})
        rows = [_row(key, tally, self._round_trips) for key, tally in reported.items()]
        rows = [row for row in rows if row["round_trips"] or row["cost_usd"] is None or row["cost_usd"] > 0]
        rows.sort(key=_rank)
        counts = dict.fromkeys(("conversations", "round_trips", "input_tokens", "example_turn"), "Int64")
        amounts = dict.fromkeys(("share", "seconds", "cost_usd", "further_usd"), float)
        return pd.DataFrame(rows, columns=[*COLUMNS, "in_a_coding_agent", "cases"]).astype(counts | amounts)


def _rank(row: Json) -> tuple[object, ...]:
    sizes = (-(row[name] or 0) for name in ("cost_usd", "round_trips", "input_tokens"))
    return row["confidence"] != "likely", *sizes, row["kind"], row["tools"], row["cause"]


def _row(key: Key, tally: Tally, all_round_trips: int) -> Json:
    kind, agent = kind_named(key.kind).for_cause(key.cause), coding_agent_of(tally.example_format)
    fix = kind.fix_in_a_coding_agent if agent and kind.fix_in_a_coding_agent else kind.fix
    tokens = tally.measure("input_tokens")
    return {
        "kind": key.kind,
        "tools": " ".join(key.tools),
        "confidence": key.confidence,
        "cause": key.cause,
        "conversations": tally.conversations,
        "round_trips": tally.round_trips,
        "share": round(tally.round_trips / all_round_trips, 6),
        "input_tokens": tokens and round(tokens),
        "fix": fix.format(first=next(iter(key.tools), ""), cause=key.cause, **(vars(agent) if agent else {})),
        "example": tally.example,
        "example_turn": tally.example_turn,
        "detail": tally.detail,
        "doubt": tally.doubts.most_common(1)[0][0],
        "estimated": tally.is_estimated,
        "in_a_coding_agent": bool(agent),
        "cases": " ".join(tally.cases),
    } | {name: tally.measure(name) for name in ("seconds", "cost_usd", "further_usd")}
