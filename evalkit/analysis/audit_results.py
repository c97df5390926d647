"""A finished audit, as Python sees it."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from evalkit.analysis.opportunities import Opportunities
from evalkit.analysis.profiles import Profiles
from evalkit.cases.history import PastMessage
from evalkit.json_values import Json
from evalkit.store import frames
from evalkit.store.audit_folder import AuditFolder
from evalkit.store.folder import trial_from
from evalkit.text import dollars
from evalkit.trial import Trial
from evalkit.waste.detector import kind_named

_KEY = ("source", "conversation", "model")
FINDING_COLUMNS = (*_KEY, "turn", "kind", "saveable_round_trips_at_most", "detail", "case")
_TRACED = ("format", "parent", "outcome", "cache_write_tokens", "cost_usd_low", "estimated")
_SUMS = (
    *("user_messages", "saveable_round_trips", "possibly_saveable_round_trips", "tool_errors"),
    *("input_tokens", "output_tokens", "model_s", "cost_usd", "cost_usd_low"),
)
AUDIT_METRICS = (
    *(
        "conversations",
        "round_trips",
        "calls",
        *_SUMS,
        "saveable_round_trips_at_most",
        "saveable_share",
        "broken_loops",
    ),
    *("failed_attempts", "blocks", "messages_with_calls", "calls_per_message", "blocks_per_message"),
    *("round_trips_per_conversation", "round_trips_per_user_message"),
)
_FEWEST_THAT_SPOIL, _SHARE_THAT_SPOILS = 3, 0.2
_TOOL_S = len(_KEY) + frames.TURN_COLUMNS.index("tool_s")


class AuditResults:
    """What an audit's report is made from. It reads the record once, and shows `on_trial` each trial."""

    key = _KEY
    trial_columns = (
        *(*_KEY, "user_messages", "round_trips", "calls", "input_tokens", "output_tokens", "cached_tokens", "cost_usd"),
        *("model_s", "tool_s", "latency_s", "saveable_round_trips", "possibly_saveable_round_trips", "tool_errors"),
        *("retries", "calls_per_message", "batch_blocks", "status", "origin", "date", "case", "conversation_id"),
        *("requests", *_TRACED),
    )

    def __init__(self, path: Path, on_trial: Callable[[Trial], None] = lambda trial: None) -> None:
        self.folder = AuditFolder(path)
        self.manifest = self.folder.manifest()
        self.notes = self.manifest.audit
        self._overview = _Overview()

        def records() -> Iterator[tuple[int, Json]]:
            for offset, record in self.folder.records():
                self._overview.add(trial := trial_from(record))
                on_trial(trial)
                yield offset, record

        self.trials = frames.trials_frame(
            records(), "source", "conversation", "conversation_id", "undercounted", *_TRACED
        )
        self.trials["cost_usd_low"] = self.trials["cost_usd_low"].fillna(self.trials["cost_usd"])

    @staticmethod
    def turn_rows(trial: Trial) -> Iterator[list[Any]]:
        for row, turn in zip(frames.turn_rows(_key_of(trial), trial.turns), trial.turns, strict=True):
            row[_TOOL_S] = turn.tool_s or (None if turn.calls or turn.model_s is None else 0.0)
            yield row

    @staticmethod
    def call_rows(trial: Trial) -> Iterator[list[Any]]:
        return frames.call_rows(_key_of(trial), trial.turns)

    @cached_property
    def opportunities(self) -> pd.DataFrame:
        return self._overview.opportunities.ranked()

    @cached_property
    def profile(self) -> pd.DataFrame:
        return self._overview.profiles.frame()

    @property
    def cost_is_a_range(self) -> bool:
        """As some trace does not say what was cached."""
        return dollars(self.trials["cost_usd_low"].sum()) != dollars(self.trials["cost_usd"].sum())

    @property
    def has_estimated_dollars(self) -> bool:
        return bool((self.trials["estimated"] & self.trials["cost_usd"].notna()).any())

    def could_be_saved(self, confidence: str) -> float:
        """Dollars, with no token counted twice. What is possible comes on top of what is likely."""
        found = self.opportunities
        return max(float(found.loc[found["confidence"] == confidence, "further_usd"].sum()), 0)

    @property
    def broken_loops(self) -> list[Json]:
        """Each kind of fault, with its conversations and one example."""
        return sorted(self._overview.broken_loops.values(), key=lambda each: -each["conversations"])

    @property
    def without_content(self) -> int:
        return sum(counts["without_content"] for counts in self._overview.counts.values())

    @property
    def without_tools(self) -> int:
        """Conversations that made calls, and whose requests do not show what was on offer."""
        return sum(counts["without_tools"] for counts in self._overview.counts.values())

    @property
    def fragments(self) -> int:
        """Where there are so many that the conversations cannot have been joined. A log may start or end in a few."""
        number = sum(counts["fragments"] for counts in self._overview.counts.values())
        return number if _are_too_many(number, len(self.trials)) else 0

    @cached_property
    def summary(self) -> pd.DataFrame:
        by_model = self.trials.groupby("model", sort=False)
        rows = [_summary_row(own, self._overview.counts[str(model)]) | {"model": model} for model, own in by_model]
        frame = pd.DataFrame(rows, columns=["model", *AUDIT_METRICS, "estimated"])
        return frame.astype({name: "float64" for name in AUDIT_METRICS if frame[name].dtype == object})

    @property
    def incomplete(self) -> bool:
        return bool(self.notes.unread)


def past_of(trial: Trial) -> list[PastMessage]:
    return [PastMessage.model_validate(past) for past in (trial.traced.history if trial.traced else ())]


def _key_of(trial: Trial) -> tuple[str, int, str]:
    assert trial.traced is not None
    return trial.traced.source, trial.traced.conversation, trial.model


class _Overview:
    """All that needs the transcripts, from one pass over them."""

    def __init__(self) -> None:
        self.counts: defaultdict[str, Counter[str]] = defaultdict(Counter)  # by model
        self.broken_loops: dict[str, Json] = {}
        self.opportunities, self.profiles = Opportunities(), Profiles()

    def add(self, trial: Trial) -> None:
        assert trial.traced is not None
        findings, counts = trial.traced.findings, self.counts[trial.model]
        counts["blocks"] += sum(len(turn.blocks) for turn in trial.turns)
        counts["messages_with_calls"] += sum(bool(turn.blocks) for turn in trial.turns)
        counts["broken_loops"] += bool(findings)
        counts["fragments"] += trial.traced.is_a_fragment
        counts["without_tools"] += trial.traced.lacks_tools
        counts["without_content"] += bool(trial.turns) and not trial.traced.has_content
        for each in {each.kind: each for each in reversed(findings)}.values():
            example = vars(each) | {"case": trial.case, "conversations": 0}
            self.broken_loops.setdefault(each.kind, example)["conversations"] += 1
        self.opportunities.add(trial)
        self.profiles.add(trial.traced.profile, is_estimated=trial.traced.estimated)


def _are_too_many(fragments: int, conversations: int) -> bool:
    return fragments >= _FEWEST_THAT_SPOIL and fragments > _SHARE_THAT_SPOILS * conversations


def _summary_row(trials: pd.DataFrame, counts: Counter[str]) -> Json:
    answered = trials[trials["round_trips"].notna()]

    def total(name: str) -> Any:
        return answered[name].sum().item() if answered[name].notna().all() and len(answered) else None

    def ratio(part: str, whole: str) -> float | None:
        return row[part] / row[whole] if row[whole] and row[part] is not None else None

    row: Json = {name: total(name) for name in (*_SUMS, "calls")}
    row |= {name: counts[name] for name in ("blocks", "messages_with_calls", "broken_loops")}
    row |= {"conversations": len(answered), "round_trips": total("round_trips") or 0}
    likely, possible = row["saveable_round_trips"], row["possibly_saveable_round_trips"]
    if _are_too_many(counts["fragments"], len(answered)):  # a zero would pass a gate
        likely = row["user_messages"] = row["saveable_round_trips"] = row["possibly_saveable_round_trips"] = None
    elif counts["without_content"] > _SHARE_THAT_SPOILS * len(answered):
        row["saveable_round_trips"] = None
    return row | {
        "estimated": bool(trials["estimated"].any()),
        "failed_attempts": int(trials["retries"].sum()),
        "saveable_round_trips_at_most": None if likely is None else likely + possible,
        "round_trips_per_conversation": ratio("round_trips", "conversations"),
        "round_trips_per_user_message": ratio("round_trips", "user_messages"),
        "calls_per_message": ratio("calls", "messages_with_calls"),
        "blocks_per_message": ratio("blocks", "messages_with_calls"),
        "saveable_share": ratio("saveable_round_trips", "round_trips"),
    }


def finding_rows(trial: Trial) -> list[list[Any]]:
    """The broken loops, and each run of messages that could have been fewer."""
    assert trial.traced is not None
    found = [(each.turn, each.kind, 0, each.detail) for each in trial.traced.findings]
    listed = [
        (describe, each) for each in trial.traced.opportunities if (describe := kind_named(each.kind).as_a_finding)
    ]
    for (describe, _), group in itertools.groupby(listed, lambda pair: (pair[0], pair[1].other_turn)):
        finding = describe(trial, in_a_row := [each for _, each in group])
        found.append((finding.turn, finding.kind, len(in_a_row), finding.detail))
    return [[*_key_of(trial), *each, trial.case] for each in sorted(found, key=lambda each: each[0])]
